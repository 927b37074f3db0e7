//! A Rollout's canary strategy.

use serde::Deserialize;

use super::steps::Step;
use super::traffic_routing::TrafficRouting;
use crate::Path;
use crate::json::Part;

pub(crate) const CANARY: Path = Path::new("spec.strategy.canary");

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[expect(clippy::struct_field_names, reason = "the fields are named as in the API")]
pub(crate) struct Canary<'a> {
    pub(crate) stable_service: &'a str,
    pub(crate) canary_service: &'a str,
    pub(crate) ping_pong: Option<PingPong<'a>>,
    pub(crate) traffic_routing: TrafficRouting<'a>,
    pub(crate) steps: Part<Vec<Part<Step<'a>>>>,
}

/// Two Services that take turns at being the stable one.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct PingPong<'a> {
    pub(crate) ping_service: &'a str,
    pub(crate) pong_service: &'a str,
}

impl<'a> Canary<'a> {
    /// Each step that has no wrong type, with its index. A finding already names the others.
    pub(crate) fn readable_steps(&self) -> impl Iterator<Item = (usize, &Step<'a>)> {
        let steps = self.steps.readable().into_iter().flatten();
        steps.enumerate().filter_map(|(index, step)| Some((index, step.readable()?)))
    }

    /// The service whose ALB `actions.` annotation carries the weights.
    pub(crate) fn action_service(&self) -> Option<&'a str> {
        let stable_service = Some(self.stable_service).filter(|name| !name.is_empty());
        self.traffic_routing.root_service().or(stable_service)
    }
}
