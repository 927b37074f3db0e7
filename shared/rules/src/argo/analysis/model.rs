//! The fields that templates and their uses have in common.

use std::fmt::{self, Display};

use serde::Deserialize;

use crate::json::AnyObject;
use crate::{Path, kinds};

pub(super) const SPEC: Path = Path::new("spec");

/// The name of a template. It displays with its kind.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TemplateRef<'a> {
    pub(super) template_name: &'a str,
    pub(super) cluster_scope: bool,
}

impl Display for TemplateRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kind =
            if self.cluster_scope { kinds::CLUSTER_ANALYSIS_TEMPLATE } else { kinds::ANALYSIS_TEMPLATE };
        write!(f, "{} `{}`", kind.name, self.template_name)
    }
}

/// An argument, as a template declares it or as a use passes it.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Argument<'a> {
    pub(super) name: &'a str,
    /// Unlike most fields, it counts as set when it is empty.
    pub(super) value: Option<&'a str>,
    pub(super) value_from: Option<ValueFrom<'a>>,
}

impl Argument<'_> {
    pub(super) fn is_from_a_secret(&self) -> bool {
        self.value_from.is_some_and(|source| source.secret_key_ref.is_some())
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct ValueFrom<'a> {
    secret_key_ref: Option<AnyObject>,
    pub(super) pod_template_hash_value: Option<&'a str>,
    pub(super) field_ref: Option<FieldRef<'a>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct FieldRef<'a> {
    pub(super) field_path: &'a str,
}

/// An entry of `dryRun` or `measurementRetention`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct MetricPattern<'a> {
    /// A regular expression that may match any part of a name.
    pub(super) metric_name: &'a str,
}

/// An entry of which only the name is read.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Named<'a> {
    pub(super) name: &'a str,
}
