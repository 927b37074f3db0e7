//! How many machines there are, and how they are replaced.

use crate::cluster_api::model::{ControlPlane, Defaulted, ROLLING_UPDATE};
use crate::cluster_api::{Release, rules};
use crate::{Findings, Path};

/// Without a surge a machine goes before its successor comes, and etcd must keep its quorum meanwhile.
const MIN_REPLICAS_WITHOUT_SURGE: i64 = 3;

pub(super) fn check_replicas(control_plane: &ControlPlane, findings: &mut Findings) {
    let Defaulted { field, value: Some(replicas) } = control_plane.replicas() else { return };
    check_replica_count(replicas, &field.path, |_| control_plane.external_etcd().is_unset(), findings);
}

/// `is_etcd_stacked` may cost a lookup, so it is asked only when the answer matters.
pub(crate) fn check_replica_count(
    replicas: i64,
    at: &Path,
    is_etcd_stacked: impl FnOnce(&mut Findings) -> bool,
    findings: &mut Findings,
) {
    if replicas <= 0 {
        findings
            .invalid(&rules::REPLICAS, at, format_args!("a control plane cannot run on {replicas} machines"))
            .help("use 1 or more");
    } else if replicas % 2 == 0 && is_etcd_stacked(findings) {
        findings
            .forbidden(&rules::REPLICAS, at, format_args!("stacked etcd needs an odd count, not {replicas}"))
            .help(format_args!("use {} or {}", replicas - 1, replicas + 1));
    }
}

pub(super) fn check_strategy(control_plane: &ControlPlane, findings: &mut Findings) {
    if let Defaulted { field, value: Some(strategy) } = control_plane.strategy_type()
        && strategy != ROLLING_UPDATE
    {
        findings
            .invalid(&rules::ROLLOUT_STRATEGY, &field.path, format_args!("there is no strategy `{strategy}`"))
            .help("use `RollingUpdate`");
    }

    let Defaulted { field, value } = control_plane.max_surge();
    let surge = match (field.json().as_text(), control_plane.release()) {
        (None, _) => value,
        (Some(text), Release::V1_14) => Some(surge_in(text)),
        (Some(_), Release::V1_2) => {
            return findings
                .invalid(&rules::ROLLOUT_STRATEGY, &field.path, "the surge cannot be a string")
                .help("use 0 or 1, without quotes");
        }
    };
    match surge {
        None | Some(1) => {}
        Some(0) => check_spare_replicas(control_plane, findings),
        Some(_) => findings
            .invalid(&rules::ROLLOUT_STRATEGY, &field.path, "machines are replaced one at a time")
            .help("use 0 or 1"),
    }
}

fn check_spare_replicas(control_plane: &ControlPlane, findings: &mut Findings) {
    if let Some(replicas @ ..MIN_REPLICAS_WITHOUT_SURGE) = control_plane.replicas().value {
        findings
            .forbidden(
                &rules::ROLLOUT_STRATEGY,
                &control_plane.rolling_update().path,
                format_args!(
                    "a surge of 0 needs at least {MIN_REPLICAS_WITHOUT_SURGE} replicas, not {replicas}"
                ),
            )
            .help("set `maxSurge` to 1, or add replicas; a percentage counts as 0");
    }
}

/// Upstream ignores the error of reading a string as a number, so `25%` is 0.
fn surge_in(text: &str) -> i64 {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    if is_number { text.parse().unwrap_or(i64::MAX) } else { 0 }
}
