//! `spec.kubeadmConfigSpec`: what is put on a machine as it boots. Contents are never quoted.

use std::collections::BTreeMap;

use crate::cluster_api::model::Field;
use crate::cluster_api::rules;
use crate::{Findings, Rule};

pub(super) fn check(config: &Field, findings: &mut Findings) {
    let files = config.at("files");
    for file in files.items() {
        check_source(&rules::FILES, &file, "content", "contentFrom", findings);
    }
    check_distinct_paths(&files, findings);
    for user in config.at("users").items() {
        check_source(&rules::USERS, &user, "passwd", "passwdFrom", findings);
    }
    for partition in config.at("diskSetup.partitions").items() {
        check_disk_layout(&partition.at("diskLayout"), findings);
    }
    check_discovery_user(&config.at("joinConfiguration.discovery.file.kubeConfig.user"), findings);
    check_health_timeouts(config, findings);
}

/// A value is written inline, or comes from one key of a Secret.
fn check_source(
    rule: &'static Rule,
    owner: &Field,
    inline: &str,
    from_secret: &str,
    findings: &mut Findings,
) {
    let source = owner.at(from_secret);
    if !source.is_set() {
        return;
    }
    if owner.at(inline).is_set() {
        findings
            .invalid(rule, &owner.path, format_args!("both `{inline}` and `{from_secret}` are set"))
            .help("remove one of them");
    }
    for part in [source.at("secret.name"), source.at("secret.key")] {
        if part.is_unset() {
            findings
                .required(rule, &part.path, "the reference to a Secret is incomplete")
                .help("give both its `name` and a `key` in it");
        }
    }
}

fn check_distinct_paths(files: &Field, findings: &mut Findings) {
    let mut first_with_path = BTreeMap::new();
    for (index, file) in files.items().enumerate() {
        let field = file.at("path");
        let Some(path) = field.text() else { continue };
        let first = *first_with_path.entry(path).or_insert(index);
        if first != index {
            findings
                .duplicate(
                    &rules::FILES,
                    &field.path,
                    format_args!("`{path}` is also the path of file {first}"),
                )
                .help("merge the two files, or rename one");
        }
    }
}

fn check_disk_layout(layout: &Field, findings: &mut Findings) {
    let total: i64 = layout.items().filter_map(|part| part.at("percentage").json().int()).sum();
    if total > 100 {
        findings
            .invalid(&rules::DISK_LAYOUT, &layout.path, format_args!("percentages add up to {total}"))
            .help("lower them to 100 in all");
    }
}

fn check_discovery_user(user: &Field, findings: &mut Findings) {
    if user.at("authProvider").is_set() && user.at("exec").is_set() {
        findings
            .invalid(&rules::DISCOVERY_USER, &user.path, "both `authProvider` and `exec` are set")
            .help("remove one of them");
    }
}

/// Older versions of kubeadm have one setting for both.
fn check_health_timeouts(config: &Field, findings: &mut Findings) {
    let init = config.at("initConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds");
    let join = config.at("joinConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds");
    if init.is_readable() && join.is_readable() && init.json().int() != join.json().int() {
        for timeout in [init, join] {
            findings
                .invalid(
                    &rules::HEALTH_CHECK_TIMEOUT,
                    &timeout.path,
                    "the timeout differs between init and join",
                )
                .help("give both the same value, or leave both out");
        }
    }
}
