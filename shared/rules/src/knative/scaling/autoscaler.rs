//! The part of the ConfigMap `config-autoscaler` that decides what a template may ask for.

use crate::go::parse_bool;
use crate::knative::config_map::Content;
use crate::knative::metadata::TextMap;

pub(super) const KPA: &str = "kpa.autoscaling.knative.dev";
pub(super) const HPA: &str = "hpa.autoscaling.knative.dev";

#[derive(Clone, Debug)]
pub(in crate::knative) struct Autoscaler {
    /// The class of a template that names none.
    pub(super) class: String,
    /// 0 is no limit.
    pub(super) max_scale_limit: i32,
    pub(super) allows_zero_initial_scale: bool,
}

impl Default for Autoscaler {
    fn default() -> Self {
        Self { class: KPA.to_owned(), max_scale_limit: 0, allows_zero_initial_scale: false }
    }
}

impl Content for Autoscaler {
    const CONFIG_MAP: &'static str = "config-autoscaler";
    const SETTING: &'static str = "configAutoscaler";

    fn read(data: &TextMap) -> Result<Self, String> {
        let mut autoscaler = Self::default();
        if let Some(class) = data.get("pod-autoscaler-class") {
            class.trim().clone_into(&mut autoscaler.class);
        }
        if let Some(text) = data.get("max-scale-limit") {
            autoscaler.max_scale_limit = (text.parse().ok().filter(|limit| *limit >= 0))
                .ok_or_else(|| format!("`max-scale-limit` is `{text}`, not a whole number from 0"))?;
        }
        if let Some(text) = data.get("allow-zero-initial-scale") {
            autoscaler.allows_zero_initial_scale = parse_bool(text)
                .ok_or_else(|| format!("`allow-zero-initial-scale` is `{text}`, not `true` or `false`"))?;
        }
        Ok(autoscaler)
    }
}
