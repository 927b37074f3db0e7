//! The rules that only a ReplicaSet's template has. The tables of `knative-revision` cover the shared ones.

use rstest::rstest;

use super::check_template;
use crate::testing::yaml;
use crate::{Findings, Path};

/// Each finding on a Pod spec, as its severity, rule and path below `spec`.
fn findings_on(spec: &str) -> Vec<String> {
    let mut findings = Findings::keeping(usize::MAX);
    check_template(yaml(&format!("{{spec: {spec}}}")), &Path::ROOT, &mut findings);
    let lines = findings.kept().iter().map(|finding| {
        format!("{:?} {} {}", finding.severity, finding.rule.id, finding.path.trim_start_matches("spec."))
    });
    lines.collect()
}

#[rstest]
#[case::ports_at_their_limits("ports: [{containerPort: 1}, {containerPort: 65535, hostPort: 0, protocol: SCTP}]", &[])]
#[case::ports_beyond_them("ports: [{containerPort: 0}, {containerPort: 65536, protocol: tcp}]", &[
    "Error pod/port containers[0].ports[0].containerPort",
    "Error pod/port containers[0].ports[1].containerPort",
    "Error pod/port containers[0].ports[1].protocol",
])]
#[case::repeated_port_name("ports: [{name: a, containerPort: 1}, {name: a, containerPort: 2}]", &[
    "Error pod/port containers[0].ports[1].name",
])]
#[case::declared_port_name("ports: [{name: a, containerPort: 1}], livenessProbe: {tcpSocket: {port: a}}", &[])]
#[case::undeclared_port_name("livenessProbe: {tcpSocket: {port: a}}", &[
    "Warning pod/handler-port containers[0].livenessProbe.tcpSocket.port",
])]
#[case::unreadable_ports_may_hold_the_name("ports: 80, livenessProbe: {tcpSocket: {port: a}}", &[
    "Error common/wrong-type containers[0].ports",
])]
#[case::no_port("startupProbe: {grpc: {}}", &["Error pod/handler-port containers[0].startupProbe.grpc.port"])]
#[case::no_action("readinessProbe: {}, lifecycle: {postStart: {}}", &[
    "Error pod/handler containers[0].readinessProbe",
    "Error pod/handler containers[0].lifecycle.postStart",
])]
#[case::sleep_for_the_grace_period("lifecycle: {preStop: {sleep: {seconds: 30}}}", &[])]
#[case::sleep_beyond_it("lifecycle: {preStop: {sleep: {seconds: 31}}}", &[
    "Error pod/hook-sleep containers[0].lifecycle.preStop.sleep.seconds",
])]
fn containers(#[case] fields: &str, #[case] expected: &[&str]) {
    assert_eq!(findings_on(&format!("{{containers: [{{name: web, image: web, {fields}}}]}}")), expected);
}

#[rstest]
#[case::deadline("restartPolicy: Always, activeDeadlineSeconds: 0", &["Error pod/restart activeDeadlineSeconds"])]
#[case::unnamed("initContainers: [{image: a}]", &["Error pod/containers initContainers[0].name"])]
#[case::an_unreadable_name_is_not_missing("initContainers: [{name: 1, image: a}]", &[
    "Error common/wrong-type initContainers[0].name",
])]
#[case::hook_of_an_init_container("initContainers: [{name: a, image: a, lifecycle: {}}]", &[
    "Error pod/init-container initContainers[0].lifecycle",
])]
#[case::no_source_is_an_empty_directory("volumes: [{name: a}, {name: b, emptyDir: null}]", &[])]
#[case::misspelt_source("volumes: [{name: a, configmap: {name: a}}]", &["Warning pod/volume-source volumes[0]"])]
#[case::two_sources("volumes: [{name: a, emptyDir: {}, nfs: {server: a, path: /}}]", &[
    "Error pod/volume-source volumes[0]",
])]
fn pods(#[case] fields: &str, #[case] expected: &[&str]) {
    assert_eq!(findings_on(&format!("{{containers: [{{name: web, image: web}}], {fields}}}")), expected);
}
