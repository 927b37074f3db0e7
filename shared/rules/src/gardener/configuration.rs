//! An object that holds webhooks, and which requests for one are looked at.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::WARNING_ANNOTATION;
use super::profile::{Model, Profile};
use super::webhook::{self, Dialect, Webhook};
use crate::json::Shape::{self, List, Object};
use crate::kube::{ObjectMeta, names, split_api_version};
use crate::settings::Choices;
use crate::{Findings, InvalidSettings, Json, Path, Request, Settings};

const WEBHOOKS: Path = Path::new("webhooks");
const NATIVE: Shape = Object(&[("webhooks", List(&webhook::SHAPE))]);
const KUBEWARDEN: Shape = Object(&[("spec", webhook::SHAPE)]);

/// The settings of the two policies that are sent webhooks.
#[derive(Debug)]
pub struct Scope {
    pub(super) model: Model,
    kubewarden_namespace: String,
}

impl Scope {
    /// Reads the [`Model`]'s settings and `kubewardenNamespace`.
    pub fn configure(settings: &mut Settings, profiles: &Choices<Profile>) -> Result<Self, InvalidSettings> {
        let model = Model::configure(settings, profiles)?;
        let namespace =
            settings.text("kubewardenNamespace", "kubewarden", "Where Kubewarden's controller runs.")?;
        if !names::is_dns_label(namespace) {
            return Err(InvalidSettings::new("kubewardenNamespace", names::DNS_LABEL_HELP));
        }
        Ok(Self { model, kubewarden_namespace: namespace.to_owned() })
    }

    /// The configuration that a request writes, unless it is one that both policies leave alone.
    pub fn configuration<'a>(
        &'a self,
        request: &Request<'a>,
        findings: &mut Findings,
    ) -> Option<Configuration<'a>> {
        let (group, version, kind) = match request.object.get("kind").non_empty() {
            Some(kind) => {
                let (group, version) = split_api_version(request.object.get("apiVersion").text());
                (group, version, kind)
            }
            None => (request.kind.group, request.kind.version, request.kind.kind),
        };
        let dialect = match (group, kind) {
            _ if !request.subresource.is_empty() => return None,
            (
                "admissionregistration.k8s.io",
                "ValidatingWebhookConfiguration" | "MutatingWebhookConfiguration",
            ) => {
                if version == "v1beta1" {
                    Dialect::V1beta1
                } else {
                    Dialect::V1
                }
            }
            ("policies.kubewarden.io", "ClusterAdmissionPolicy" | "ClusterAdmissionPolicyGroup") => {
                Dialect::Kubewarden(&self.kubewarden_namespace)
            }
            _ => return None,
        };
        let write = request.write(findings)?;
        let configuration = Configuration::new(write.new, write.old, dialect);
        // Kubewarden's controller must always be able to write the webhooks that it generates.
        let is_generated = configuration.is_native() && self.is_kubewarden(request.username());
        let meta = configuration.meta();
        (!is_generated && !meta.is_being_deleted() && !self.model.exempts(meta.name()))
            .then_some(configuration)
    }

    fn is_kubewarden(&self, username: &str) -> bool {
        let account =
            username.strip_prefix("system:serviceaccount:").and_then(|account| account.split_once(':'));
        account.is_some_and(|(namespace, _)| namespace == self.kubewarden_namespace)
    }
}

/// A webhook configuration, or a Kubewarden policy that becomes one webhook.
#[derive(Debug)]
pub struct Configuration<'a> {
    object: Json<'a>,
    old: Option<Json<'a>>,
    dialect: Dialect<'a>,
    old_webhooks: OnceCell<BTreeSet<Vec<u8>>>,
}

impl<'a> Configuration<'a> {
    pub(super) fn new(object: Json<'a>, old: Option<Json<'a>>, dialect: Dialect<'a>) -> Self {
        Self { object, old, dialect, old_webhooks: OnceCell::new() }
    }

    pub(super) fn meta(&self) -> ObjectMeta<'a> {
        ObjectMeta::of(self.object)
    }

    fn is_native(&self) -> bool {
        !matches!(self.dialect, Dialect::Kubewarden(_))
    }

    /// Gardener sees only the generated configuration, which gets none of a Kubewarden policy's metadata.
    fn meta_seen_by_gardener(&self, model: &Model) -> ObjectMeta<'a> {
        if self.is_native() && model.profile == Profile::Gardener {
            self.meta()
        } else {
            ObjectMeta(Json::ABSENT)
        }
    }

    pub(super) fn is_managed_by_gardener(&self, model: &Model) -> bool {
        self.meta_seen_by_gardener(model).label("resources.gardener.cloud/managed-by") == Some("gardener")
    }

    /// Whether Gardener leaves it out of its own check.
    pub(super) fn is_trusted(&self, model: &Model) -> bool {
        self.is_managed_by_gardener(model)
            || self.meta_seen_by_gardener(model).label("app") == Some("gardener-resource-manager")
    }

    pub(super) fn is_marked_remediated(&self, model: &Model) -> bool {
        self.meta_seen_by_gardener(model).annotation(WARNING_ANNOTATION).is_some_and(|note| !note.is_empty())
    }

    /// Reports each field of the wrong type. True if there is none.
    pub(super) fn is_readable(&self, findings: &mut Findings) -> bool {
        (if self.is_native() { NATIVE } else { KUBEWARDEN }).check(self.object, &Path::ROOT, findings)
    }

    /// Each webhook, with its path.
    pub(super) fn webhooks(&self) -> impl Iterator<Item = (Path<'static>, Webhook<'a>)> {
        self.webhooks_of(self.object)
    }

    fn webhooks_of(&self, object: Json<'a>) -> impl Iterator<Item = (Path<'static>, Webhook<'a>)> {
        let (listed, spec) = if self.is_native() {
            (object.get("webhooks"), None)
        } else {
            (Json::ABSENT, Some(object.get("spec")))
        };
        let listed = listed
            .items()
            .enumerate()
            .map(|(index, json)| (WEBHOOKS.index(index), json.get("name").text(), json));
        let spec = spec.map(|json| (Path::new("spec"), ObjectMeta::of(object).name(), json));
        listed.chain(spec).map(|(at, name, json)| (at, Webhook::read(name, json, self.dialect)))
    }

    /// Whether the stored object already has this very webhook, at any index.
    pub(super) fn already_had(&self, webhook: &Webhook) -> bool {
        let Some(old) = self.old else { return false };
        let identities = || {
            let mut identities = BTreeSet::new();
            identities.extend(self.webhooks_of(old).map(|(_, webhook)| webhook.identity()));
            identities
        };
        self.old_webhooks.get_or_init(identities).contains(&webhook.identity())
    }
}
