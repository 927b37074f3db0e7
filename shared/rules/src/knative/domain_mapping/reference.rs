//! What a DomainMapping sends its requests to.

use serde::Deserialize;

use crate::cluster::Resource;
use crate::kinds::{self, KnownKind};
use crate::knative::change::{Change, Object};
use crate::knative::placeholder::CORE_SERVICE;
use crate::kube::split_api_version;
use crate::lookups::Reference;
use crate::rule::rules;
use crate::{Findings, Lookups, Path, Severity};

rules! {
    /// A DomainMapping's `ref` has an `apiVersion`, a `kind` and a `name`, and stays in its namespace.
    ///
    /// Knative refuses a reference that is incomplete, that names a `group`, or that would expose another
    /// namespace's Service.
    ///
    /// ```diff
    ///  kind: DomainMapping
    ///  spec:
    ///    ref:
    ///      name: web
    /// -    namespace: billing
    /// ```
    DOMAIN_REF = "knative/domain-ref";

    /// The Service or Route that a DomainMapping refers to exists, in a version that Knative serves.
    ///
    /// Knative admits the mapping, but it is not ready until its target has an address. `apiVersion: v1` means
    /// a core Service, and `serving.knative.dev/v1` a Knative one. Other kinds are not looked up, but one that
    /// never has an address, such as a Deployment, is reported. `onMissingReference` decides whether this rejects.
    ///
    /// ```diff
    ///  kind: DomainMapping
    ///  spec:
    ///    ref:
    /// -    name: website
    /// +    name: web
    ///  ---
    ///  apiVersion: serving.knative.dev/v1
    ///  kind: Service
    ///  metadata: {name: web}
    /// ```
    DOMAIN_TARGET = "knative/domain-target";
}

const REF_AT: Path = Path::new("spec.ref");

const TARGETS: [&Resource; 3] = [
    &kinds::KNATIVE_SERVICE.reading(&["metadata"]),
    &kinds::KNATIVE_ROUTE.reading(&["metadata"]),
    &CORE_SERVICE,
];

/// Kinds that people take for a target, but that have no address.
const WITHOUT_ADDRESS: [KnownKind; 3] =
    [kinds::KNATIVE_REVISION, kinds::KNATIVE_CONFIGURATION, kinds::DEPLOYMENT];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Spec<'a> {
    #[serde(borrow, rename = "ref")]
    target: Ref<'a>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Ref<'a> {
    api_version: &'a str,
    group: &'a str,
    kind: &'a str,
    name: &'a str,
    namespace: &'a str,
}

impl<'a> Ref<'a> {
    /// The reference of an object, with the namespace that Knative fills in.
    fn of(object: &Object<'a>, namespace: &'a str) -> Self {
        let target = object.json.get("spec").decode_leniently::<Spec>().target;
        Self { namespace: if target.namespace.is_empty() { namespace } else { target.namespace }, ..target }
    }
}

fn has_same_target(change: &Change, old: &Object) -> bool {
    Ref::of(old, change.namespace) == Ref::of(&change.new, change.namespace)
}

pub(in crate::knative) fn has_same_spec(change: &Change, old: &Object) -> bool {
    let secret = "spec.tls.secretName";
    has_same_target(change, old) && old.json.at(secret).as_text() == change.new.json.at(secret).as_text()
}

pub(in crate::knative) fn check_form(change: &Change, findings: &mut Findings) {
    let Some(Spec { target }) = change.new.json.get("spec").decode(&Path::new("spec"), findings) else {
        return;
    };
    for (field, value, example) in [
        ("apiVersion", target.api_version, "`serving.knative.dev/v1` for a Knative Service"),
        ("kind", target.kind, "`Service` or `Route`"),
        ("name", target.name, "the name of the target"),
    ] {
        if value.is_empty() {
            findings
                .required(&DOMAIN_REF, &REF_AT.field(field), "Knative cannot find the target without it")
                .help(format_args!("set it to {example}"));
        }
    }
    if !target.group.is_empty() {
        findings
            .forbidden(
                &DOMAIN_REF,
                &REF_AT.field("group"),
                "Knative Serving takes the group only from `apiVersion`",
            )
            .help("remove it");
    }
    if !["", change.namespace].contains(&target.namespace) {
        findings
            .forbidden(
                &DOMAIN_REF,
                &REF_AT.field("namespace"),
                format_args!(
                    "the mapping is in `{}`, and cannot expose a target in `{}`",
                    change.namespace, target.namespace
                ),
            )
            .help("create the mapping in the target's namespace");
    }
}

pub(in crate::knative) fn check_target(
    change: &Change,
    on_missing: Severity,
    lookups: &mut Lookups,
    findings: &mut Findings,
) {
    if change.old.as_ref().is_some_and(|old| has_same_target(change, old)) {
        return;
    }
    let Ref { api_version, kind, name, namespace, .. } = Ref::of(&change.new, change.namespace);
    // A bare `serving.knative.dev` is a version to Kubernetes, but was meant as the group.
    let group = if api_version == kinds::KNATIVE_SERVICE.group() {
        api_version
    } else {
        split_api_version(api_version).0
    };
    let is_meant =
        |target: &&Resource| target.kind == kind && split_api_version(target.api_version).0 == group;
    match TARGETS.into_iter().find(is_meant) {
        Some(target) if target.api_version == api_version => {
            let at = REF_AT.field("name");
            if lookups.get(target, namespace, name, &at, findings) == Reference::Absent {
                findings
                    .not_found(
                        &DOMAIN_TARGET,
                        &at,
                        format_args!("{kind} `{name}` of `{api_version}` does not exist, so the mapping would not become ready"),
                    )
                    .severity(lookups.severity_of_absence(target, on_missing))
                    .help("create it, or correct the reference");
            }
        }
        Some(target) => findings
            .not_found(
                &DOMAIN_TARGET,
                &REF_AT.field("apiVersion"),
                format_args!("`{api_version}` has no {kind}"),
            )
            .severity(on_missing)
            .help(format_args!("use `{}`", target.api_version)),
        None if WITHOUT_ADDRESS.iter().any(|known| known.name == kind && known.group() == group) => findings
            .invalid(
                &DOMAIN_TARGET,
                &REF_AT.field("kind"),
                format_args!("a {kind} has no address to send requests to"),
            )
            .severity(on_missing)
            .help("refer to a Service or a Route"),
        None => {}
    }
}
