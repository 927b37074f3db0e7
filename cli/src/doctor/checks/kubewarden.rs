//! Kubewarden's controller, and the PolicyServers that run the pack.

use crate::doctor::diagnosis::{Outcome, Section};
use crate::doctor::survey::{DEFAULT_SERVER, Server, Survey, Version, Workloads};

const TITLE: &str = "Kubewarden";
const OLDEST: Version = Version::OLDEST_SUPPORTED;

pub(super) fn absent() -> Section {
    let mut section = Section::new(TITLE);
    section.add(Outcome::fault(
        "the cluster does not serve Kubewarden's API, so nothing else was checked",
        format!("install Kubewarden {OLDEST} or later, or name another cluster with `--kube-context`"),
    ));
    section
}

pub(super) fn check(survey: &Survey) -> Section {
    let mut section = Section::new(TITLE);
    section.add(controller(&survey.workloads));
    if survey.workloads.scanner_account.is_none() {
        section.add(Outcome::note("no CronJob runs the audit scanner, so stored objects are not audited"));
    }
    let default = survey.server(DEFAULT_SERVER);
    for server in survey.servers_in_use() {
        section.add(image(server, survey.workloads.controller_version));
        if let Some(fault) = default.and_then(|default| missing_pull_settings(server, default)) {
            section.add(fault);
        }
    }
    section
}

fn controller(workloads: &Workloads) -> Outcome {
    match (&workloads.namespace, workloads.controller_version) {
        (None, _) => Outcome::fault(
            "Kubewarden's CRDs are there, but no Deployment of its controller or of a policy server is",
            format!("install the controller, version {OLDEST} or later"),
        ),
        (Some(namespace), None) => Outcome::not_checked(
            format!(
                "Kubewarden runs in the namespace `{namespace}`, but no label or image tag gives its version"
            ),
            format!("make sure that it is {OLDEST} or later"),
        ),
        (Some(namespace), Some(version)) if version < OLDEST => Outcome::fault(
            format!("Kubewarden {version}, in the namespace `{namespace}`, is too old"),
            format!("upgrade it to {OLDEST} or later"),
        ),
        (Some(namespace), Some(version)) => {
            Outcome::ok(format!("Kubewarden {version} runs in the namespace `{namespace}`"))
        }
    }
}

fn image(server: &Server, controller: Option<Version>) -> Outcome {
    let runs = format!("the PolicyServer `{}` runs `{}`", server.metadata.name, server.spec.image);
    let field = if server.is_made_by_our_chart() { "`policyServer.image`" } else { "its `spec.image`" };
    let repair = format!("set {field} to the policy server of the controller's release");
    match (Version::of_image(&server.spec.image), controller) {
        (Some(version), _) if version < OLDEST => {
            Outcome::fault(format!("{runs}, which is older than {OLDEST}"), repair)
        }
        (Some(version), Some(controller)) if version.is_too_new_for(controller) => Outcome::fault(
            format!("{runs}, which refuses every lookup under a controller of {controller}"),
            repair,
        ),
        (Some(_), Some(_)) => Outcome::ok(runs),
        _ => Outcome::not_checked(
            format!("{runs}, and its version cannot be compared with the controller's"),
            "make sure that the two are of one release",
        ),
    }
}

fn missing_pull_settings(server: &Server, default: &Server) -> Option<Outcome> {
    let missing = server.spec.pull.clone().fill_from(&default.spec.pull);
    let place =
        if server.is_made_by_our_chart() { "`policyServer.extraSpec`, as the values do" } else { "its spec" };
    (!missing.is_empty()).then(|| {
        Outcome::fault(
            format!(
                "the PolicyServer `{}` lacks what `{DEFAULT_SERVER}` has in `{}`",
                server.metadata.name,
                missing.join("`, `")
            ),
            format!("a server inherits nothing, so copy that into {place}"),
        )
    })
}
