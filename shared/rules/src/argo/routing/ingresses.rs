//! Whether the controller can work with each referenced Ingress.

use super::references::{MAX_FOLLOWED, References};
use super::{
    CANARY_OWNER, CONTROLLER_CRASH, Context, INGRESS_EXISTS, INGRESS_RECORD, INGRESS_SERVICE, USE_ANNOTATION,
};
use crate::Path;
use crate::argo::ingress::Ingress;
use crate::argo::record::{RECORD, Record};
use crate::argo::rollout::controlling_rollout;
use crate::kube::ObjectMeta;
use crate::lookups::Reference;

pub(super) fn check(references: &References, context: &mut Context) {
    references.nginx.for_each(MAX_FOLLOWED, &mut |name, at| {
        if let Some(ingress) = context.find_ingress(name, at) {
            context.check_nginx(ingress, at);
        }
        context.check_canary_owner(name, at);
    });
    references.alb.for_each(MAX_FOLLOWED, &mut |name, at| {
        if let Some(ingress) = context.find_ingress(name, at) {
            context.check_alb(ingress, at);
        }
    });
}

impl<'c> Context<'_, 'c> {
    fn get_ingress(&mut self, name: &str, at: &Path) -> Reference<'c> {
        self.lookups.get(self.options.api.resource(), self.namespace, name, at, self.findings)
    }

    fn find_ingress(&mut self, name: &str, at: &Path) -> Option<Ingress<'c>> {
        let (answer, api) = (self.get_ingress(name, at), self.options.api.resource().api_version);
        if matches!(answer, Reference::Absent) {
            self.findings
                .not_found(
                    &INGRESS_EXISTS,
                    at,
                    format_args!("Ingress `{name}` ({api}) does not exist, and the Rollout stays degraded until it does"),
                )
                .severity(self.options.on_missing_reference)
                .help(format_args!("create it in namespace `{}`, or correct the name", self.namespace));
        }
        answer.found().map(|object| Ingress::new(object, api))
    }

    fn check_nginx(&mut self, ingress: Ingress, at: &Path) {
        if let Some(service) = self.rollout.stable_service() {
            self.check_service(ingress, service, at);
        }
        self.check_backends(ingress, at);
        self.check_rules(ingress, "copies the Ingress", at);
    }

    fn check_alb(&mut self, ingress: Ingress, at: &Path) {
        let name = ingress.meta.name();
        if let Some(service) = self.rollout.action_service()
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
        if self.rollout.has_managed_routes() {
            self.check_rules(ingress, "adds or cleans up managed routes", at);
            self.check_has_annotations(ingress, at);
        }
        if let Err(fault) = Record::parse(ingress.meta.annotation(RECORD).unwrap_or_default()) {
            self.findings
                .invalid(
                    &INGRESS_RECORD,
                    at,
                    format_args!("no weight could be written to Ingress `{name}`, whose `{RECORD}` is malformed: {fault}"),
                )
                .severity(self.options.on_mismatch)
                .help("remove that annotation, and the controller writes it anew");
        }
    }

    fn check_service(&mut self, ingress: Ingress, service: &str, at: &Path) -> Naming {
        let mut naming = Naming::Nowhere;
        ingress.for_each_path_backend(&mut |backend, _| {
            if backend.service == service && naming != Naming::ThroughAction {
                naming = if backend.uses_annotation { Naming::ThroughAction } else { Naming::Directly };
            }
        });
        if naming == Naming::Nowhere {
            let name = ingress.meta.name();
            self.findings
                .invalid(
                    &INGRESS_SERVICE,
                    at,
                    format_args!("no path of Ingress `{name}` names service `{service}`, so there is no traffic to shift"),
                )
                .severity(self.options.on_mismatch)
                .help("point a path at that service, since the default backend does not count");
        }
        naming
    }

    fn check_backends(&mut self, ingress: Ingress, at: &Path) {
        let name = ingress.meta.name();
        ingress.for_each_path_backend(&mut |backend, place| {
            if !ingress.is_legacy && backend.json.get("service").is_absent() {
                self.findings
                    .invalid(
                        &CONTROLLER_CRASH,
                        at,
                        format_args!(
                            "Ingress `{name}` has no `service` at `{place}`, which crashes the controller"
                        ),
                    )
                    .severity(self.options.on_mismatch)
                    .help("move that path to another Ingress");
            }
        });
    }

    fn check_rules(&mut self, ingress: Ingress, when: &str, at: &Path) {
        let name = ingress.meta.name();
        for (index, _) in ingress.rules().enumerate().filter(|(_, rule)| rule.get("http").is_absent()) {
            self.findings
                .invalid(
                    &CONTROLLER_CRASH,
                    at,
                    format_args!("Ingress `{name}` has no `http` in rule {index}, which crashes the controller when it {when}"),
                )
                .severity(self.options.on_mismatch)
                .help("give that rule a path, or move it to another Ingress");
        }
    }

    /// The controller cleans up routes before it writes its first weight, and only the latter makes a map.
    /// It only warns, because most tools add an annotation of their own when they apply a file.
    fn check_has_annotations(&mut self, ingress: Ingress, at: &Path) {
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
                .severity(self.options.on_mismatch)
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

/// How the paths of an Ingress name a service.
#[derive(Clone, Copy, PartialEq)]
enum Naming {
    Nowhere,
    Directly,
    ThroughAction,
}
