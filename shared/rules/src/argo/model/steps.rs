//! The steps of a canary strategy.

use serde::Deserialize;

use crate::Path;

pub(crate) const STEPS: Path = Path::new("spec.strategy.canary.steps");

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Step<'a> {
    pub(crate) set_weight: Option<i32>,
    pub(crate) experiment: Option<Experiment>,
    #[serde(borrow)]
    pub(crate) set_header_route: Option<HeaderRoute<'a>>,
    pub(crate) set_mirror_route: Option<MirrorRoute<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Experiment {
    pub(crate) templates: Vec<ExperimentTemplate>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct ExperimentTemplate {
    pub(crate) weight: Option<i32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct HeaderRoute<'a> {
    pub(crate) name: &'a str,
    /// A step without matches takes the route away.
    #[serde(rename = "match")]
    pub(crate) matches: Vec<HeaderMatch<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct HeaderMatch<'a> {
    #[serde(borrow)]
    pub(crate) header_value: StringMatch<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct StringMatch<'a> {
    pub(crate) exact: &'a str,
    pub(crate) regex: &'a str,
    pub(crate) prefix: &'a str,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct MirrorRoute<'a> {
    pub(crate) name: &'a str,
}
