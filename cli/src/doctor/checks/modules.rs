//! Whether each module can be pulled. One that cannot keeps its whole policy server from starting.

use std::time::Duration;

use rayon::prelude::*;

use crate::doctor::diagnosis::{Outcome, Section};
use crate::doctor::oras::{self, Answer};
use crate::doctor::plan::{Plan, RELEASE_TAG};
use crate::doctor::reference::Reference;
use crate::doctor::survey::{PullSettings, Survey};

/// A module that a policy server pulls, or is about to.
struct Pull<'a> {
    module: Reference<'a>,
    settings: &'a PullSettings,
    /// Whether the cluster has shown that it reaches the registry.
    is_running: bool,
}

pub(super) fn check(survey: &Survey, plan: &Plan, timeout: Duration) -> Section {
    let mut section = Section::new("Modules");
    let mut pulls = Vec::new();
    for (policy, _) in &survey.installed {
        let settings =
            survey.server(&policy.spec.policy_server).map_or(&plan.pull, |server| &server.spec.pull);
        pulls.push(Pull {
            module: policy.module(),
            settings,
            is_running: policy.why_not_running().is_none(),
        });
    }
    if let Some(folder) = plan.registry {
        // An upgrade also moves the policies that the operator has switched on.
        let installed = survey.installed.iter().map(|&(_, entry)| entry);
        for policy in plan.enabled.iter().copied().chain(installed) {
            let module =
                Reference { folder, name: policy.name, tag: plan.tag.or(Some(RELEASE_TAG)), digest: None };
            if !pulls.iter().any(|pull| pull.module == module) {
                pulls.push(Pull { module, settings: &plan.pull, is_running: false });
            }
        }
    } else if pulls.is_empty() {
        section.add(Outcome::not_checked("no registry is known", "name it with `--registry`"));
    }
    let outcomes: Vec<_> = pulls.par_iter().map(|pull| pull.outcome(timeout)).collect();
    pulls.iter().zip(outcomes).for_each(|(pull, outcome)| section.add_for(pull.module.name, outcome));
    section
}

impl Pull<'_> {
    fn outcome(&self, timeout: Duration) -> Outcome {
        let Self { module, settings, .. } = *self;
        if !module.is_in_a_registry() {
            return Outcome::not_checked(
                format!("`{}` is not a registry", module.folder),
                "make sure that the policy server can read the module there",
            );
        } else if module.is_an_example() {
            return Outcome::fault(
                format!(
                    "`{}` is only an example, and a server that is sent there cannot start",
                    module.folder
                ),
                "push the modules with `make push REGISTRY=...`, and set `registry` to that",
            );
        }
        self.judge(oras::ask(module, settings, timeout))
    }

    /// No text names the module, so that modules with the same outcome share a line.
    fn judge(&self, answer: Answer) -> Outcome {
        let (host, folder) = (self.module.host(), self.module.folder);
        let place =
            Reference { name: "<policy>", digest: self.module.digest.map(|_| "<digest>"), ..self.module };
        let push =
            format!("push it with `make push REGISTRY={folder}`, or correct `registry`, `tag` or `digest`");
        let add_to = |field| {
            format!(
                "add `{host}` to the PolicyServer's `{field}`, in `policyServer.extraSpec` for the chart's own"
            )
        };
        match (answer, &self.settings.image_pull_secret) {
            (Answer::Module, None) => Outcome::ok(format!("`{place}` can be pulled")),
            (Answer::Module, Some(secret)) => Outcome::ok(format!(
                "`{place}` can be pulled with your login; the server's, in the Secret `{secret}`, was not read"
            )),
            (Answer::Absent, _) => Outcome::fault(
                format!("`{place}` is not in the registry, and a server cannot start without it"),
                push,
            ),
            (Answer::NotAModule, _) => Outcome::fault(format!("`{place}` is not a Wasm module"), push),
            (Answer::Denied, None) => Outcome::fault(
                format!("the registry refuses `{place}` to a server that has no login"),
                "correct `registry`, make the modules public, or give the PolicyServer an `imagePullSecret`",
            ),
            (Answer::Denied, Some(secret)) => Outcome::not_checked(
                format!(
                    "the registry refuses you `{place}`, and the server's login, in the Secret `{secret}`, was not read"
                ),
                format!("run `oras login {host}`, and try again"),
            ),
            (Answer::PlainHttp, _) => {
                Outcome::fault(format!("`{host}` has no TLS"), add_to("insecureSources"))
            }
            (Answer::UntrustedCertificate, _) => Outcome::fault(
                format!("the certificate of `{host}` is not trusted"),
                add_to("sourceAuthorities"),
            ),
            (Answer::Unreachable(reason), _) if self.is_running || self.module.is_inside_the_cluster() => {
                Outcome::not_checked(
                    format!("`{host}` cannot be reached from here: {reason}"),
                    "try again from the cluster's network",
                )
            }
            (Answer::Unreachable(reason), _) => Outcome::fault(
                format!("`{host}` cannot be reached: {reason}"),
                "correct `registry`, or try again from the cluster's network if only that reaches it",
            ),
            (Answer::NotAsked(reason), _) => {
                Outcome::not_checked(reason, "install oras, which asks the registry")
            }
        }
    }
}
