//! The policy `knative-route-defaults`, and what it writes into a Route.

use super::annotations::{Annotation, CERTIFICATE_CLASS, CREATOR, INGRESS_CLASS, LAST_MODIFIER};
use super::change::{Change, Object};
use super::config_map;
use super::metadata::ANNOTATIONS_AT;
use super::route_settings::RouteSettings;
use super::target::{TRAFFIC_AT, Target, have_same_traffic, traffic_entries};
use crate::kube::ObjectMeta;
use crate::rule::{LOOKUP_RULES, rules};
use crate::{Cluster, Findings, InvalidSettings, Patch, Policy, Request, RuleSet, Rulebook, Settings, kinds};

rules! {
    /// With its defaults, the traffic list fits in an object of 2 MiB.
    ///
    /// The API server cannot store a larger object. The policy warns, and leaves such a list as it is.
    ///
    /// ```diff
    ///  kind: Route
    ///  spec:
    ///    traffic:
    ///      - {configurationName: web}
    /// ---- # spec.traffic has 70000 such entries
    /// ```
    TOO_MANY_TARGETS = "knative/too-many-targets";
}

/// With their defaults, more entries than this pass the 2 MiB that the API server can send to etcd.
/// Editing them would only exhaust the module's memory.
const MAX_TARGETS: usize = 2 * 1024 * 1024 / r#"{"latestRevision":true,"percent":0},"#.len();

/// Fills in a Route's traffic defaults, records its author, and can pin its classes.
pub struct KnativeRouteDefaults {
    records_user: bool,
    pins_ingress_class: bool,
    pins_certificate_class: bool,
    shared: RouteSettings,
}

impl Rulebook for KnativeRouteDefaults {
    const RULES: &'static [RuleSet] = &[RULES, config_map::RULES, LOOKUP_RULES];
}

impl Policy for KnativeRouteDefaults {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self {
            records_user: settings.flag("recordUser", true, "Record who created a Route and who last changed its spec.")?,
            pins_ingress_class: settings.flag(
                "pinIngressClass",
                false,
                "Write the cluster's ingress class on a new Route, so that a later change of the default does not move it.",
            )?,
            pins_certificate_class: settings.flag("pinCertificateClass", false, "Write the cluster's certificate class on a new Route, likewise.")?,
            shared: RouteSettings::configure(settings)?,
        })
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        cluster: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        self.apply(&Change::of(request, &[kinds::KNATIVE_ROUTE], findings)?, cluster, findings)
    }

    #[cfg(not(target_family = "wasm"))]
    fn applies_to(&self, request: &Request) -> bool {
        Change::of(request, &[kinds::KNATIVE_ROUTE], &mut Findings::keeping(0)).is_some()
    }
}

impl KnativeRouteDefaults {
    /// The Route with its defaults, if it lacks any.
    pub(crate) fn apply<'a>(
        &self,
        change: &Change<'a>,
        cluster: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        let mut patch = Patch::of(change.new.json);
        default_traffic(&change.new, &mut patch, findings);
        // An owner's controller writes the annotations, and would undo ours for ever.
        if !change.new.has_owners() {
            if self.records_user {
                record_user(change, &mut patch);
            }
            self.pin_classes(change, cluster, &mut patch, findings);
        }
        patch.finish()
    }

    fn pin_classes(
        &self,
        change: &Change,
        cluster: &dyn Cluster,
        patch: &mut Patch,
        findings: &mut Findings,
    ) {
        let pins_ingress = self.pins_ingress_class && is_unset(&INGRESS_CLASS, &change.new);
        let pins_certificate = self.pins_certificate_class && is_unset(&CERTIFICATE_CLASS, &change.new);
        if !pins_ingress && !pins_certificate {
            return;
        }
        let network;
        let [ingress_class, certificate_class] = if let Some(old) = &change.old {
            [INGRESS_CLASS, CERTIFICATE_CLASS].map(|class| class.value_on(&old.metadata).unwrap_or_default())
        } else {
            network = self.shared.network(&mut self.shared.lookups(cluster), findings);
            let Some(network) = &network else { return };
            [network.ingress_class.as_str(), network.certificate_class.as_str()]
        };
        for (pins, annotation, class) in [
            (pins_ingress, INGRESS_CLASS, ingress_class),
            (pins_certificate, CERTIFICATE_CLASS, certificate_class),
        ] {
            if pins && !class.is_empty() {
                annotate(&change.new, annotation.key, class, patch);
            }
        }
    }
}

fn default_traffic(route: &Object, patch: &mut Patch, findings: &mut Findings) {
    if traffic_entries(route).nth(MAX_TARGETS).is_some() {
        return findings
            .not_checked(
                &TOO_MANY_TARGETS,
                &TRAFFIC_AT,
                format_args!("more than {MAX_TARGETS} targets would be too large to store with their defaults, so none were added"),
            )
            .help("remove the targets that are not in use");
    }
    for (index, entry) in traffic_entries(route).enumerate().filter(|(_, entry)| entry.is_object()) {
        let (target, at): (Target, _) = (entry.decode_leniently(), TRAFFIC_AT.index(index));
        if target.percent.is_none() {
            patch.set(&at.field("percent"), target.share());
        }
        if target.latest_revision.is_none() {
            // A name of the wrong type decodes as empty, but its author did mean a Revision.
            patch.set(&at.field("latestRevision"), entry.get("revisionName").is_empty());
        }
    }
}

fn record_user(change: &Change, patch: &mut Patch) {
    let keys: &[&str] = match &change.old {
        _ if change.user.is_empty() => &[],
        None => &[CREATOR, LAST_MODIFIER],
        Some(old) if have_same_traffic(&change.new, old) => &[],
        Some(_) => &[LAST_MODIFIER],
    };
    for key in keys {
        annotate(&change.new, key, change.user, patch);
    }
}

fn is_unset(annotation: &Annotation, route: &Object) -> bool {
    let written = annotation.written_on(&route.metadata);
    written.is_none_or(|(key, value)| value.is_empty() && !has_wrong_type(route, key))
}

fn annotate(route: &Object, key: &str, value: &str, patch: &mut Patch) {
    if route.metadata.annotations.get(key) != Some(&value) && !has_wrong_type(route, key) {
        patch.set(&ANNOTATIONS_AT.key(key), value.to_owned());
    }
}

/// Such an annotation is left as it is, for `knative-route` to report.
fn has_wrong_type(route: &Object, key: &str) -> bool {
    let written = ObjectMeta::of(route.json).annotations().get(key);
    written.is_present() && written.as_text().is_none()
}
