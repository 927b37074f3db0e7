//! Which policies run, with what settings, and on which objects.

use std::collections::BTreeSet;

use anyhow::{Context, Result, anyhow, ensure};
use tidegate_catalog::admission::{Target, resource_name};
use tidegate_catalog::{Entry, MatchRule};
use tidegate_rules::cluster::Resource;
use tidegate_rules::kube::{NAME_LABEL, ObjectMeta, Selector, split_api_version};
use tidegate_rules::{Document, Json, Policy};

use crate::common::{Notice, NoticeKind};
use crate::objects::Object;

/// It would repair what `webhook-safety` is there to find, so it runs only when asked for.
const OFF_BY_DEFAULT: &str = "webhook-remediation";
const KUBEWARDEN_NAMESPACE: &str = "kubewarden";

/// Namespace selectors read these, whatever the policies look up.
pub(super) const NAMESPACE: Resource = Resource { api_version: "v1", kind: "Namespace", fields: &[] };

/// The policies that run.
pub(crate) struct Policies(Vec<Deployed>);

/// A policy with the settings, rules and selectors that it has in the cluster.
pub(super) struct Deployed {
    pub(super) entry: Entry,
    pub(super) policy: Box<dyn Policy>,
    rules: Vec<MatchRule>,
    /// The `spec` of its ClusterAdmissionPolicy, if it has one.
    spec: Json<'static>,
}

/// Whether a policy's selectors let an object through.
pub(super) enum Selection {
    Selected,
    Excluded,
    /// It depends on the labels of a Namespace that is not among the manifests.
    Unknown,
}

impl Policies {
    /// The policies of the `--policies` manifests, or else the default ones, narrowed by name.
    pub(crate) fn choose(
        manifests: Option<&[Object]>,
        only: &[String],
        skip: &[String],
        notices: &mut Vec<Notice>,
    ) -> Result<Self> {
        only.iter().chain(skip).try_for_each(|name| Entry::named(name).map(drop))?;
        let is_among = |names: &[String], entry: &Entry| names.iter().any(|name| name == entry.name);
        let mut policies = if let Some(manifests) = manifests {
            from_manifests(manifests, notices)?
        } else {
            let by_default = Entry::all()?
                .into_iter()
                .filter(|entry| entry.name != OFF_BY_DEFAULT || is_among(only, entry));
            by_default.map(|entry| Deployed::new(entry, Json::ABSENT)).collect::<Result<_>>()?
        };
        for name in only {
            ensure!(
                policies.iter().any(|deployed| deployed.entry.name == name),
                "`--only {name}` is not among the `--policies`"
            );
        }
        policies.retain(|deployed| {
            (only.is_empty() || is_among(only, &deployed.entry)) && !is_among(skip, &deployed.entry)
        });
        Ok(Self(policies))
    }

    /// Whether the rules of any policy match a CREATE or an UPDATE of the object.
    pub(crate) fn cover(&self, object: &Object) -> bool {
        self.0.iter().any(|policy| policy.matches(object, "CREATE") || policy.matches(object, "UPDATE"))
    }

    pub(super) fn matching(&self, object: &Object, operation: &str) -> impl Iterator<Item = &Deployed> {
        self.0.iter().filter(move |policy| policy.matches(object, operation))
    }

    /// The group and the name of each kind that may be looked up.
    pub(super) fn kinds_looked_up(&self) -> BTreeSet<(&str, &str)> {
        let granted = self.0.iter().flat_map(|policy| &policy.entry.metadata.context_aware_resources);
        granted
            .map(|kind| (&*kind.api_version, &*kind.kind))
            .chain([(NAMESPACE.api_version, NAMESPACE.kind)])
            .map(|(api_version, kind)| (split_api_version(api_version).0, kind))
            .collect()
    }
}

fn from_manifests(manifests: &[Object], notices: &mut Vec<Notice>) -> Result<Vec<Deployed>> {
    let mut policies = Vec::new();
    for manifest in manifests
        .iter()
        .filter(|object| object.id.group == "policies.kubewarden.io" && object.id.kind != "PolicyServer")
    {
        // Leaking gives them a static lifetime. They are few, and are needed until the program ends.
        let document = Box::leak(Box::new(Document::parse(manifest.json.get().to_owned().leak())?));
        let spec = document.root().get("spec");
        let mut notice = |message: &str| {
            notices.push(manifest.notice(NoticeKind::Info, &format!("{}: {message}", manifest.id)))
        };
        let entry = Entry::named(module_name(spec.get("module").text()))
            .ok()
            .filter(|_| manifest.id.kind == "ClusterAdmissionPolicy");
        let Some(entry) = entry else {
            notice("not run, because it is not a ClusterAdmissionPolicy with a tidegate module");
            continue;
        };
        if !spec.get("matchConditions").is_empty() {
            notice("`matchConditions` are not evaluated, so the policy runs as if they held");
        }
        if !spec.at("namespaceSelector.matchLabels").is_empty()
            && !spec.get("allowInsideAdmissionControllerNamespace").is_true()
        {
            notice(
                "Kubewarden drops `namespaceSelector.matchLabels`, and so does this check; write `matchExpressions`",
            );
        }
        policies.push(
            Deployed::new(entry, spec).with_context(|| format!("{}: {}", manifest.origin(), manifest.id))?,
        );
    }
    ensure!(!policies.is_empty(), "`--policies` holds no ClusterAdmissionPolicy with a tidegate module");
    Ok(policies)
}

/// The policy that a URL such as `registry://host/path/name:tag@digest` or `file:///name.wasm` holds.
fn module_name(url: &str) -> &str {
    let last = url.rsplit('/').next().unwrap_or_default();
    last.split([':', '@']).next().unwrap_or_default().trim_end_matches(".wasm")
}

impl Deployed {
    fn new(entry: Entry, spec: Json<'static>) -> Result<Self> {
        let policy = entry
            .definition
            .with_settings(spec.get("settings"))
            .map_err(|fault| anyhow!("invalid settings: {fault}"))?;
        let rules = match spec.get("rules") {
            rules if rules.is_absent() => entry.metadata.rules.clone(),
            rules => serde_json::from_value(serde_json::to_value(rules)?).context("invalid rules")?,
        };
        Ok(Self { entry, policy, rules, spec })
    }

    fn matches(&self, object: &Object, operation: &str) -> bool {
        let (group, version) = split_api_version(&object.api_version);
        if !self.rules.iter().flat_map(|rule| &rule.api_groups).any(|listed| listed == group || listed == "*")
        {
            return false;
        }
        if !self.policy.concerns(&object.id.kind, &object.id.namespace, &object.id.name) {
            return false;
        }
        let resource = &resource_name(group, &object.id.kind);
        let target = Target {
            group,
            version,
            resource,
            subresource: "",
            operation,
            namespaced: !object.id.namespace.is_empty(),
        };
        self.rules.iter().any(|rule| rule.matches(&target))
    }

    /// Applies the selectors of the webhook that Kubewarden would generate. Either version of the
    /// object may satisfy the object selector.
    pub(super) fn selects<'a>(
        &self,
        versions: [Json; 2],
        namespace: &str,
        namespace_object: impl FnOnce() -> Option<Json<'a>>,
    ) -> Selection {
        let objects = Selector::read(self.spec.get("objectSelector"));
        if !versions
            .iter()
            .any(|object| object.is_present() && objects.selects(&|key| ObjectMeta::of(*object).label(key)))
        {
            return Selection::Excluded;
        }
        if namespace.is_empty() || self.spec.is_absent() {
            return Selection::Selected;
        }
        let namespaces = Selector::generated_for(self.spec, KUBEWARDEN_NAMESPACE);
        let known = namespace_object();
        let guessed = std::cell::Cell::new(false);
        let is_selected = namespaces.selects(&|key| {
            guessed.set(key != NAME_LABEL && known.is_none());
            if key == NAME_LABEL { Some(namespace) } else { ObjectMeta::of(known?).label(key) }
        });
        match (is_selected, guessed.get()) {
            (true, _) => Selection::Selected,
            (false, false) => Selection::Excluded,
            (false, true) => Selection::Unknown,
        }
    }
}
