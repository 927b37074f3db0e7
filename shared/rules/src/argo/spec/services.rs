//! The Services whose selectors the controller rewrites.

use super::manifest::{BLUE_GREEN, Spec};
use super::pods::{HASH_LABEL, Pods};
use crate::argo::model::CANARY;
use crate::argo::review::Context;
use crate::cluster::Resource;
use crate::kube::ObjectMeta;
use crate::lookups::Reference;
use crate::rule::rules;
use crate::{Json, Path, kinds};

rules! {
    /// Each Service that the strategy names exists.
    ///
    /// The controller creates none of them, and does not start the Rollout until they are there.
    /// `onMissingReference` decides whether that rejects.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary: null
    /// -    blueGreen: {activeService: website}
    /// +    blueGreen: {activeService: web}
    ///  ---
    ///  apiVersion: v1
    ///  kind: Service
    ///  metadata: {name: web}
    /// ```
    SERVICE_EXISTS = "argo/service-exists";

    /// Each Service selects only labels that the Pod template has.
    ///
    /// The controller does not start the Rollout otherwise. Labels that pods get later do not count, not
    /// even those of `canaryMetadata` and its like. `onMismatch` decides whether that rejects.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    template:
    ///      metadata: {labels: {app: web}}
    ///    strategy:
    ///      canary: {stableService: web}
    ///  ---
    ///  apiVersion: v1
    ///  kind: Service
    ///  metadata: {name: web}
    ///  spec:
    /// -  selector: {app: web, role: stable}
    /// +  selector: {app: web}
    /// ```
    SERVICE_SELECTOR = "argo/service-selector";

    /// No other Rollout manages a Service that this one names.
    ///
    /// The controller writes a Rollout's name on each Service that it takes over, and does not start a
    /// second Rollout that names it. `onMismatch` decides whether that rejects.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    /// -    canary: {stableService: checkout}
    /// +    canary: {stableService: web}
    ///  ---
    ///  apiVersion: v1
    ///  kind: Service
    ///  metadata:
    ///    name: checkout
    ///    annotations: {argo-rollouts.argoproj.io/managed-by-rollouts: checkout}
    /// ```
    SERVICE_MANAGER = "argo/service-manager";
}

const SERVICE: Resource = kinds::SERVICE.reading(&["spec.selector"]);
const MANAGER_ANNOTATION: &str = "argo-rollouts.argoproj.io/managed-by-rollouts";

pub(super) fn check(spec: &Spec, rollout_name: &str, pods: &Pods, context: &mut Context) {
    let (blue_green, canary) = (spec.blue_green(), spec.canary());
    let ping_pong = canary.and_then(|canary| canary.ping_pong);
    for (at, name) in [
        (BLUE_GREEN.field("activeService"), blue_green.map(|strategy| strategy.active_service)),
        (BLUE_GREEN.field("previewService"), blue_green.map(|strategy| strategy.preview_service)),
        (CANARY.field("stableService"), canary.map(|strategy| strategy.stable_service)),
        (CANARY.field("canaryService"), canary.map(|strategy| strategy.canary_service)),
        (CANARY.field("pingPong.pingService"), ping_pong.map(|services| services.ping_service)),
        (CANARY.field("pingPong.pongService"), ping_pong.map(|services| services.pong_service)),
    ] {
        if let Some(name) = name.filter(|name| !name.is_empty())
            && let Some(service) = look_up(name, &at, context)
        {
            check_selector(service, pods, &at, context);
            check_manager(ObjectMeta::of(service), rollout_name, &at, context);
        }
    }
}

/// Returns `None` if the Service was not found; a finding already says why.
fn look_up<'c>(name: &str, at: &Path, context: &mut Context<'_, 'c>) -> Option<Json<'c>> {
    let service = context.lookups.get(&SERVICE, context.namespace, name, at, context.findings);
    if matches!(service, Reference::Absent) {
        let severity = context.severity_of_absence(&SERVICE);
        context
            .findings
            .not_found(
                &SERVICE_EXISTS,
                at,
                format_args!("there is no Service `{name}`, and the Rollout does not start without it"),
            )
            .severity(severity)
            .help("create it in the Rollout's namespace, or correct the name");
    }
    service.found()
}

fn check_selector(service: Json, pods: &Pods, at: &Path, context: &mut Context) {
    let Some(labels) = pods.labels else { return };
    let name = ObjectMeta::of(service).name();
    let selected =
        service.at("spec.selector").members().filter_map(|(key, value)| Some((key, value.as_text()?)));
    let labels = labels.among(selected.clone().map(|(key, _)| key));
    for (key, value) in selected.filter(|(key, value)| *key != HASH_LABEL && labels.get(key) != Some(value)) {
        context
            .findings
            .invalid(
                &SERVICE_SELECTOR,
                at,
                format_args!(
                    "Service `{name}` selects `{key}: {value}`, which the Pod template lacks, so the Rollout would not start"
                ),
            )
            .severity(context.on_mismatch)
            .help("take the label out of the Service's selector, or give it to the Pod template");
    }
}

fn check_manager(service: ObjectMeta, rollout_name: &str, at: &Path, context: &mut Context) {
    let Some(manager) = service.annotation(MANAGER_ANNOTATION).filter(|name| *name != rollout_name) else {
        return;
    };
    context
        .findings
        .forbidden(
            &SERVICE_MANAGER,
            at,
            format_args!("Rollout `{manager}` manages Service `{}`, so this one would not start", service.name()),
        )
        .severity(context.on_mismatch)
        .help(format_args!(
            "use another Service; if that Rollout is gone, remove the Service's annotation `{MANAGER_ANNOTATION}`"
        ));
}
