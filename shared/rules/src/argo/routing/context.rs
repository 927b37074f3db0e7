//! What the rules that read other objects share.

use super::mode::IngressApi;
use crate::argo::model::Rollout;
use crate::{Findings, Lookups, Severity};

pub(super) struct Context<'a, 'c> {
    pub(super) rollout: &'a Rollout<'a>,
    pub(super) namespace: &'a str,
    pub(super) api: IngressApi,
    pub(super) on_missing_reference: Severity,
    pub(super) on_mismatch: Severity,
    pub(super) lookups: Lookups<'c>,
    pub(super) findings: &'c mut Findings,
}
