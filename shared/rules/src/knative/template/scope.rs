//! What each of the two templates may refer to.

use super::tree::Value;
use crate::knative::metadata::TextMap;

/// Which template it is, and what it may refer to.
pub(in crate::knative) enum Scope<'s, 't> {
    /// Its argument is `.Tag`.
    Tag { route_name: &'t str },
    /// Its argument is `.Name`, a short name.
    Domain {
        namespace: &'t str,
        domain: &'t str,
        annotations: &'s TextMap<'t>,
        labels: &'s TextMap<'t>,
        /// Knative takes the visibility label out of `.Labels`.
        hidden_label: &'s str,
    },
}

impl<'t> Scope<'_, 't> {
    pub(super) fn field(&self, field: &str) -> Option<Value<'t>> {
        match (self, field) {
            (Self::Tag { .. }, ".Tag") | (Self::Domain { .. }, ".Name") => Some(Value::Argument),
            (Self::Tag { route_name: text }, ".Name")
            | (Self::Domain { namespace: text, .. }, ".Namespace")
            | (Self::Domain { domain: text, .. }, ".Domain") => Some(Value::Fixed(text)),
            _ => None,
        }
    }

    pub(super) fn index(&self, map: &str, key: &str) -> Option<Value<'t>> {
        match (self, map) {
            (Self::Domain { annotations, .. }, ".Annotations") => {
                Some(Value::Fixed(annotations.get(key).copied().unwrap_or_default()))
            }
            (Self::Domain { hidden_label, .. }, ".Labels") if key == *hidden_label => Some(Value::Fixed("")),
            (Self::Domain { labels, .. }, ".Labels") => {
                Some(Value::Fixed(labels.get(key).copied().unwrap_or_default()))
            }
            _ => None,
        }
    }

    pub(super) fn config_key(&self) -> &'static str {
        match self {
            Self::Tag { .. } => "tag-template",
            Self::Domain { .. } => "domain-template",
        }
    }
}
