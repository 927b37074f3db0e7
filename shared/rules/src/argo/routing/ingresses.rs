//! Whether the controller can work with each referenced Ingress.

use std::sync::Arc;

use super::context::Context;
use super::ingress_facts::{IngressFacts, Naming, RecordFault};
use super::references::{MAX_FOLLOWED, References};
use crate::argo::ingress::INGRESS_RULES;
use crate::argo::model::controlling_rollout;
use crate::argo::record::RECORD;
use crate::kube::ObjectMeta;
use crate::lookups::Reference;
use crate::rule::rules;
use crate::{Json, Path};

rules! {
    /// Each Ingress that a router names exists.
    ///
    /// The Rollout stays degraded until it does. Objects that are applied together arrive in any order, so
    /// this only warns unless `onMissingReference` is `deny`.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    /// -      trafficRouting: {nginx: {stableIngress: pubilc}}
    /// +      trafficRouting: {nginx: {stableIngress: public}}
    ///  ---
    ///  kind: Ingress
    ///  metadata: {name: public}
    /// ```
    INGRESS_EXISTS = "argo/ingress-exists";

    /// A path of the Ingress names the stable service (nginx) or the action service (ALB).
    ///
    /// The controller shifts only the traffic of such paths, and the default backend does not count. ALB's
    /// action service is `rootService`, or else `stableService`. The setting `onMismatch` decides whether
    /// this rejects or warns.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        stableService: web
    ///        trafficRouting: {nginx: {stableIngress: public}}
    ///  ---
    ///  kind: Ingress
    ///  metadata: {name: public}
    ///  spec:
    ///    rules:
    ///      - http:
    ///          paths:
    /// -          - {path: /, pathType: Prefix, backend: {service: {name: shop, port: {number: 80}}}}
    /// +          - {path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
    /// ```
    INGRESS_SERVICE = "argo/ingress-service";

    /// A path of an ALB Ingress names the action service with the port `use-annotation`.
    ///
    /// With any other port the load balancer sends traffic straight to that Service, and the weights do
    /// nothing. This only warns.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        stableService: web
    ///        trafficRouting: {alb: {ingress: public, servicePort: 80}}
    ///  ---
    ///  kind: Ingress
    ///  metadata: {name: public}
    ///  spec:
    ///    rules:
    ///      - http:
    ///          paths:
    /// -          - {path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
    /// +          - {path: /, pathType: Prefix, backend: {service: {name: web, port: {name: use-annotation}}}}
    /// ```
    USE_ANNOTATION = "argo/use-annotation";

    /// The Ingress has no `resource` backend or rule without `http` that would crash the controller.
    ///
    /// A crash stops every Rollout in the cluster. The setting `onMismatch` decides whether this rejects or
    /// warns. An ALB Ingress with no annotations crashes it too if the Rollout has `managedRoutes`. That
    /// only warns, because most tools add an annotation when they apply a file.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting: {nginx: {stableIngress: public}}
    ///  ---
    ///  kind: Ingress
    ///  metadata: {name: public}
    ///  spec:
    ///    rules:
    /// -    - host: old.example.com
    ///      - http:
    ///          paths:
    ///            - {path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
    /// ```
    CONTROLLER_CRASH = "argo/controller-crash";

    /// An ALB Ingress's `managed-alb-annotations` record is well formed.
    ///
    /// The controller notes in this annotation which keys each Rollout wrote, and writes no weight while it
    /// cannot read it. The setting `onMismatch` decides whether this rejects or warns.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting: {alb: {ingress: public, servicePort: 80}}
    ///  ---
    ///  kind: Ingress
    ///  metadata:
    ///    name: public
    /// -  annotations:
    /// -    rollouts.argoproj.io/managed-alb-annotations: web
    /// ```
    INGRESS_RECORD = "argo/ingress-record";

    /// An Ingress that has the canary name belongs to this Rollout.
    ///
    /// The controller copies an nginx Ingress to `<rollout>-<ingress>-canary`, and sets no weight if an
    /// Ingress of that name is not its own. The setting `onMismatch` decides whether this rejects or warns.
    /// One that an earlier Rollout of this name left only warns, since it goes by itself.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  metadata: {name: web}
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting: {nginx: {stableIngress: public}}
    ///  ---
    ///  kind: Ingress
    /// -metadata: {name: web-public-canary}
    /// +metadata: {name: web-preview}
    /// ```
    CANARY_OWNER = "argo/canary-owner";
}

pub(super) fn check(references: &References, context: &mut Context) {
    let followed = context.lookups.limit().max(MAX_FOLLOWED);
    references.nginx.for_each(followed, &mut |name, at| {
        if let Some(ingress) = context.find_ingress(name, at) {
            context.check_nginx(&ingress, at);
        }
        context.check_canary_owner(name, at);
    });
    references.alb.for_each(followed, &mut |name, at| {
        if let Some(ingress) = context.find_ingress(name, at) {
            context.check_alb(&ingress, at);
        }
    });
}

/// An Ingress that was found.
struct Ingress<'c> {
    object: Json<'c>,
    meta: ObjectMeta<'c>,
    facts: Arc<IngressFacts>,
}

impl<'c> Context<'_, 'c> {
    fn get_ingress(&mut self, name: &str, at: &Path) -> Reference<'c> {
        self.lookups.get(self.api.resource(), self.namespace, name, at, self.findings)
    }

    fn find_ingress(&mut self, name: &str, at: &Path) -> Option<Ingress<'c>> {
        let (answer, api) = (self.get_ingress(name, at), self.api.resource().api_version);
        if matches!(answer, Reference::Absent) {
            let severity =
                self.lookups.severity_of_absent_name(self.api.resource(), name, self.on_missing_reference);
            self.findings
                .not_found(
                    &INGRESS_EXISTS,
                    at,
                    format_args!("Ingress `{name}` ({api}) does not exist, and the Rollout stays degraded until it does"),
                )
                .severity(severity)
                .help(format_args!("create it in namespace `{}`, or correct the name", self.namespace));
        }
        let object = answer.found()?;
        let facts = self.lookups.derive(object, || IngressFacts::of(object, api));
        Some(Ingress { object, meta: ObjectMeta::of(object), facts })
    }

    fn check_nginx(&mut self, ingress: &Ingress, at: &Path) {
        let service = self.rollout.canary.stable_service;
        if !service.is_empty() {
            self.check_service(ingress, service, at);
        }
        self.check_backends(ingress, at);
        self.check_rules(ingress, "copies the Ingress", at);
    }

    fn check_alb(&mut self, ingress: &Ingress, at: &Path) {
        let name = ingress.meta.name();
        if let Some(service) = self.rollout.canary.action_service()
            && self.check_service(ingress, service, at) == Naming::Directly
        {
            self.findings
                .risky(
                    &USE_ANNOTATION,
                    at,
                    format_args!("Ingress `{name}` sends traffic straight to `{service}`, so the weights would do nothing"),
                )
                .help("give that backend the port name `use-annotation`");
        }
        self.check_backends(ingress, at);
        if !self.rollout.canary.traffic_routing.managed_routes.is_empty() {
            self.check_rules(ingress, "adds or cleans up managed routes", at);
            self.check_has_annotations(ingress, at);
        }
        if let RecordFault(Some(fault)) =
            &*self.lookups.derive(ingress.object, || RecordFault::of(ingress.meta))
        {
            self.findings
                .invalid(
                    &INGRESS_RECORD,
                    at,
                    format_args!("no weight could be written to Ingress `{name}`, whose `{RECORD}` is malformed: {fault}"),
                )
                .severity(self.on_mismatch)
                .help("remove that annotation, and the controller writes it anew");
        }
    }

    fn check_service(&mut self, ingress: &Ingress, service: &str, at: &Path) -> Naming {
        let naming = ingress.facts.naming_of(service);
        if naming == Naming::Nowhere {
            let name = ingress.meta.name();
            self.findings
                .invalid(
                    &INGRESS_SERVICE,
                    at,
                    format_args!("no path of Ingress `{name}` names service `{service}`, so there is no traffic to shift"),
                )
                .severity(self.on_mismatch)
                .help("point a path at that service, since the default backend does not count");
        }
        naming
    }

    fn check_backends(&mut self, ingress: &Ingress, at: &Path) {
        let name = ingress.meta.name();
        for (rule, path) in &ingress.facts.serviceless_paths {
            self.findings
                    .invalid(
                        &CONTROLLER_CRASH,
                        at,
                        format_args!(
                            "Ingress `{name}` has no `service` at `{INGRESS_RULES}[{rule}].http.paths[{path}].backend`, which crashes the controller"
                        ),
                    )
                    .severity(self.on_mismatch)
                    .help("move that path to another Ingress");
        }
    }

    fn check_rules(&mut self, ingress: &Ingress, when: &str, at: &Path) {
        let name = ingress.meta.name();
        for index in &ingress.facts.rules_without_http {
            self.findings
                .invalid(
                    &CONTROLLER_CRASH,
                    at,
                    format_args!("Ingress `{name}` has no `http` in rule {index}, which crashes the controller when it {when}"),
                )
                .severity(self.on_mismatch)
                .help("give that rule a path, or move it to another Ingress");
        }
    }

    /// The controller's clean-up writes to the map of annotations, which is nil until it has set a weight.
    fn check_has_annotations(&mut self, ingress: &Ingress, at: &Path) {
        if ingress.meta.annotations().is_empty() {
            let name = ingress.meta.name();
            self.findings
                .risky(
                    &CONTROLLER_CRASH,
                    at,
                    format_args!("Ingress `{name}` has no annotations, which crashes the controller when it cleans up managed routes"),
                )
                .help("give it any annotation");
        }
    }

    fn check_canary_owner(&mut self, ingress: &str, at: &Path) {
        let canary = self.rollout.canary_name(ingress);
        let existing = self.get_ingress(&canary, at).found().map(ObjectMeta::of);
        let Some(existing) = existing.filter(|meta| !meta.is_being_deleted()) else { return };
        let subject = format_args!("the canary of Ingress `{ingress}` is named `{canary}`");
        match controlling_rollout(existing).filter(|owner| owner.get("name").text() == self.rollout.name) {
            None => self
                .findings
                .duplicate(
                    &CANARY_OWNER,
                    at,
                    format_args!("{subject}, which exists and is not this Rollout's, so no weight could be set"),
                )
                .severity(self.on_mismatch)
                .help("delete or rename that Ingress"),
            Some(owner) if self.rollout.has_other_uid_than(owner) => self
                .findings
                .risky(
                    &CANARY_OWNER,
                    at,
                    format_args!("{subject}, which an earlier Rollout of this name left, and no weight is set until it goes"),
                )
                .help("wait for the garbage collector, or delete it"),
            Some(_) => {}
        }
    }
}
