//! The fields of a Rollout that `rollout-spec` reads, apart from its Pod template.
//!
//! They are not in [`crate::argo::model`], since a policy rejects a wrong type in every field that it decodes.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::Path;
use crate::argo::model::{HeaderRoute, PingPong, StringMatch};
use crate::json::{AnyObject, Part};

pub(super) const SPEC: Path = Path::new("spec");
pub(super) const BLUE_GREEN: Path = Path::new("spec.strategy.blueGreen");

pub(super) type TextMap<'a> = BTreeMap<&'a str, &'a str>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Spec<'a> {
    pub(super) replicas: Part<Option<i32>>,
    pub(super) min_ready_seconds: Part<Option<i32>>,
    pub(super) revision_history_limit: Part<Option<i32>>,
    pub(super) progress_deadline_seconds: Part<Option<i32>>,
    pub(super) selector: Part<Option<LabelSelector>>,
    #[serde(borrow)]
    pub(super) workload_ref: Option<Part<WorkloadRef<'a>>>,
    pub(super) strategy: Part<Strategy<'a>>,
}

impl<'a> Spec<'a> {
    /// Returns `None` if there is none, or if it has a wrong type; a finding already says so.
    pub(super) fn canary(&self) -> Option<&Canary<'a>> {
        self.strategy.readable()?.canary.as_ref()?.readable()
    }

    /// Returns `None` if there is none, or if it has a wrong type; a finding already says so.
    pub(super) fn blue_green(&self) -> Option<&BlueGreen<'a>> {
        self.strategy.readable()?.blue_green.as_ref()?.readable()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct WorkloadRef<'a> {
    pub(super) api_version: &'a str,
    pub(super) kind: &'a str,
    pub(super) name: &'a str,
    pub(super) scale_down: &'a str,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Strategy<'a> {
    #[serde(borrow)]
    pub(super) canary: Option<Part<Canary<'a>>>,
    pub(super) blue_green: Option<Part<BlueGreen<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct BlueGreen<'a> {
    pub(super) active_service: &'a str,
    pub(super) preview_service: &'a str,
    pub(super) auto_promotion_enabled: Part<Option<bool>>,
    pub(super) auto_promotion_seconds: Part<i32>,
    pub(super) scale_down_delay_revision_limit: Part<Option<i32>>,
    pub(super) anti_affinity: Part<Option<AntiAffinity>>,
    pub(super) active_metadata: Part<PodMetadata<'a>>,
    pub(super) preview_metadata: Part<PodMetadata<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[expect(clippy::struct_field_names, reason = "the fields are named as in a Rollout")]
pub(super) struct Canary<'a> {
    pub(super) stable_service: &'a str,
    pub(super) canary_service: &'a str,
    pub(super) ping_pong: Option<PingPong<'a>>,
    pub(super) traffic_routing: Option<Routers>,
    pub(super) max_surge: Part<Option<IntOrString>>,
    pub(super) max_unavailable: Part<Option<IntOrString>>,
    pub(super) scale_down_delay_seconds: Part<Option<i32>>,
    pub(super) dynamic_stable_scale: Part<bool>,
    pub(super) anti_affinity: Part<Option<AntiAffinity>>,
    pub(super) stable_metadata: Part<PodMetadata<'a>>,
    pub(super) canary_metadata: Part<PodMetadata<'a>>,
    steps: Part<Vec<Part<Step<'a>>>>,
}

impl<'a> Canary<'a> {
    /// Each step that has no wrong type, with its index. A finding already names the others.
    pub(super) fn readable_steps(&self) -> impl Iterator<Item = (usize, &Step<'a>)> {
        let steps = self.steps.readable().into_iter().flatten();
        steps.enumerate().filter_map(|(index, step)| Some((index, step.readable()?)))
    }
}

/// The routers that `rollout-ingress` answers for.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Routers {
    pub(super) nginx: Option<IgnoredAny>,
    pub(super) alb: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct AntiAffinity {
    #[serde(rename = "preferredDuringSchedulingIgnoredDuringExecution")]
    pub(super) preferred: Option<Preference>,
    #[serde(rename = "requiredDuringSchedulingIgnoredDuringExecution")]
    pub(super) required: Option<AnyObject>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Preference {
    pub(super) weight: i32,
}

/// What the controller adds to pods for as long as they have some role.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct PodMetadata<'a> {
    #[serde(borrow)]
    pub(super) labels: TextMap<'a>,
    pub(super) annotations: TextMap<'a>,
}

/// It has every field of the model's step too, so that decoding it reports their wrong types.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Step<'a> {
    pub(super) set_weight: Option<i32>,
    pub(super) pause: Option<Pause>,
    #[serde(borrow)]
    pub(super) experiment: Option<ExperimentStep<'a>>,
    pub(super) analysis: Option<IgnoredAny>,
    pub(super) set_canary_scale: Option<AnyObject>,
    pub(super) set_header_route: Option<HeaderRoute<'a>>,
    pub(super) set_mirror_route: Option<MirrorRoute<'a>>,
    pub(super) plugin: Option<AnyObject>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Pause {
    pub(super) duration: Option<IntOrString>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ExperimentStep<'a> {
    pub(super) duration: &'a str,
    pub(super) templates: Vec<StepTemplate<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct StepTemplate<'a> {
    pub(super) name: &'a str,
    pub(super) spec_ref: &'a str,
    pub(super) weight: Option<i32>,
    pub(super) service: Option<TemplateService<'a>>,
    pub(super) metadata: PodMetadata<'a>,
}

/// Asks for a Service in front of the pods of an experiment's template.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TemplateService<'a> {
    pub(super) name: &'a str,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct MirrorRoute<'a> {
    #[serde(rename = "name")]
    _name: &'a str,
    #[serde(rename = "match")]
    pub(super) matches: Vec<MirrorMatch<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct MirrorMatch<'a> {
    #[serde(borrow)]
    pub(super) method: Option<StringMatch<'a>>,
    pub(super) path: Option<StringMatch<'a>>,
}
