//! How many machines there are, and how they are replaced.

use crate::cluster_api::Release;
use crate::cluster_api::model::{ControlPlane, Defaulted, ROLLING_UPDATE};
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// There is at least one replica, and an odd number of them unless etcd is external.
    ///
    /// Unless etcd is external, each control plane machine runs one of its members, and etcd works only
    /// while a majority of them is up. An even count survives no more failures than the odd count below
    /// it, so Cluster API refuses it. The rule also holds for `kubectl scale`.
    ///
    /// ```diff
    ///  kind: KubeadmControlPlane
    ///  spec:
    /// -  replicas: 2
    /// +  replicas: 3
    /// ```
    REPLICAS = "kubeadm/replicas";

    /// A rolling update surges by 1, or by 0 with at least 3 replicas.
    ///
    /// Cluster API replaces control plane machines one at a time. With `maxSurge: 0` it removes a
    /// machine before it creates the next, and with fewer than three, etcd would lose its majority. A
    /// percentage counts as 0. With `release: v1.2`, the surge must be a number and the strategy's
    /// `type` must be `RollingUpdate`.
    ///
    /// ```diff
    ///  kind: KubeadmControlPlane
    ///  spec:
    ///    replicas: 1
    ///    rollout:
    ///      strategy:
    /// -      rollingUpdate: {maxSurge: 0}
    /// +      rollingUpdate: {maxSurge: 1}
    /// ```
    ROLLOUT_STRATEGY = "kubeadm/rollout-strategy";
}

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
            .invalid(&REPLICAS, at, format_args!("a control plane cannot run on {replicas} machines"))
            .help("use 1 or more");
    } else if replicas % 2 == 0 && is_etcd_stacked(findings) {
        findings
            .forbidden(&REPLICAS, at, format_args!("stacked etcd needs an odd count, not {replicas}"))
            .help(format_args!("use {} or {}", replicas - 1, replicas + 1));
    }
}

pub(super) fn check_strategy(control_plane: &ControlPlane, findings: &mut Findings) {
    if let Defaulted { field, value: Some(strategy) } = control_plane.strategy_type()
        && strategy != ROLLING_UPDATE
    {
        findings
            .invalid(&ROLLOUT_STRATEGY, &field.path, format_args!("there is no strategy `{strategy}`"))
            .help("use `RollingUpdate`");
    }

    let Defaulted { field, value } = control_plane.max_surge();
    let surge = match (field.json().as_text(), control_plane.release()) {
        (None, _) => value,
        (Some(text), Release::V1_14) => Some(parse_surge(text)),
        (Some(_), Release::V1_2) => {
            return findings
                .invalid(&ROLLOUT_STRATEGY, &field.path, "the surge cannot be a string")
                .help("use 0 or 1, without quotes");
        }
    };
    match surge {
        None | Some(1) => {}
        Some(0) => check_spare_replicas(control_plane, findings),
        Some(_) => findings
            .invalid(&ROLLOUT_STRATEGY, &field.path, "machines are replaced one at a time")
            .help("use 0 or 1"),
    }
}

fn check_spare_replicas(control_plane: &ControlPlane, findings: &mut Findings) {
    if let Some(replicas @ ..MIN_REPLICAS_WITHOUT_SURGE) = control_plane.replicas().value {
        findings
            .forbidden(
                &ROLLOUT_STRATEGY,
                &control_plane.rolling_update().path,
                format_args!(
                    "a surge of 0 needs at least {MIN_REPLICAS_WITHOUT_SURGE} replicas, not {replicas}"
                ),
            )
            .help("set `maxSurge` to 1, or add replicas; a percentage counts as 0");
    }
}

/// Upstream ignores the error of reading a string as a number, so `25%` is 0.
fn parse_surge(text: &str) -> i64 {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    if is_number { text.parse().unwrap_or(i64::MAX) } else { 0 }
}
