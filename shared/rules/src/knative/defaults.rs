//! What `knative-route-defaults` writes into a Route.

use super::annotations::{Annotation, CERTIFICATE_CLASS, CREATOR, INGRESS_CLASS, LAST_MODIFIER};
use super::config::Config;
use super::route::{ANNOTATIONS_AT, Change, Route, TRAFFIC_AT};
use super::rules::TOO_MANY_TARGETS;
use super::target::Target;
use crate::json::Shape;
use crate::{Cluster, Findings, InvalidSettings, Lookups, Patch, Settings};

/// With their defaults, more entries than this pass the 2 MiB that the API server can send to etcd.
/// Editing them would only exhaust the module's memory.
const MAX_TARGETS: usize = 2 * 1024 * 1024 / r#"{"latestRevision":true,"percent":0},"#.len();

/// The settings of `knative-route-defaults`.
pub struct Defaults {
    records_user: bool,
    pins_ingress_class: bool,
    pins_certificate_class: bool,
    config: Config,
}

impl Defaults {
    /// Reads the settings.
    pub fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self {
            records_user: settings.flag("recordUser", true, "Record who created a Route and who last changed its spec.")?,
            pins_ingress_class: settings.flag(
                "pinIngressClass",
                false,
                "Write the cluster's ingress class on a new Route, so that a later change of the default does not move it.",
            )?,
            pins_certificate_class: settings.flag("pinCertificateClass", false, "Write the cluster's certificate class on a new Route, likewise.")?,
            config: Config::configure(settings)?,
        })
    }

    /// The Route with its defaults, if it lacks any.
    pub fn apply<'a>(
        &self,
        change: &Change<'a>,
        cluster: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        let mut patch = Patch::of(change.new.object);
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
            [INGRESS_CLASS, CERTIFICATE_CLASS].map(|class| class.value_on(old).unwrap_or_default())
        } else {
            network = self.config.network(&mut Lookups::new(cluster, self.config.on_lookup_error), findings);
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

fn default_traffic(route: &Route, patch: &mut Patch, findings: &mut Findings) {
    if route.traffic.items().nth(MAX_TARGETS).is_some() {
        return findings
            .not_checked(
                &TOO_MANY_TARGETS,
                &TRAFFIC_AT,
                format_args!("more than {MAX_TARGETS} targets would be too large to store with their defaults, so none were added"),
            )
            .help("remove the targets that are not in use");
    }
    for (index, entry) in route.traffic.items().enumerate().filter(|(_, entry)| entry.is_object()) {
        let at = TRAFFIC_AT.index(index);
        if entry.get("percent").is_absent() {
            patch.set(&at.field("percent"), 0);
        }
        if entry.get("latestRevision").is_absent() {
            patch.set(&at.field("latestRevision"), Target::read(entry).follows_latest);
        }
    }
}

fn record_user(change: &Change, patch: &mut Patch) {
    let keys: &[&str] = match &change.old {
        _ if change.user.is_empty() => &[],
        None => &[CREATOR, LAST_MODIFIER],
        Some(old) if change.new.has_spec_of(old) => &[],
        Some(_) => &[LAST_MODIFIER],
    };
    for key in keys {
        annotate(&change.new, key, change.user, patch);
    }
}

/// A value of the wrong type is not unset: it is left for validation to report.
fn is_unset(annotation: &Annotation, route: &Route) -> bool {
    annotation.written_on(route).is_none_or(|(_, value)| value.is_absent() || value.as_text() == Some(""))
}

fn annotate(route: &Route, key: &str, value: &str, patch: &mut Patch) {
    let written = route.meta.annotations().get(key);
    if Shape::Text.fits(written) && written.text() != value {
        patch.set(&ANNOTATIONS_AT.key(key), value.to_owned());
    }
}
