//! Knative Serving: Routes, and the Services that make them.
//!
//! Knative's webhook checks the form of a traffic list. Whether its targets exist, its names are
//! free and its hosts get certificates shows only later, in the reconciler. These rules do both.

mod annotations;
pub(crate) mod change;
mod cluster_config;
mod config_map;
mod defaults;
mod domain_mapping;
mod domains;
mod features;
mod form;
mod metadata;
mod network;
mod own_metadata;
mod placeholder;
mod revision;
mod route_settings;
mod scaling;
mod status;
mod target;
mod template;
mod tls;
mod validation;

pub use cluster_config::KnativeConfig;
pub use defaults::KnativeRouteDefaults;
pub use domains::parse_domain_entry;
pub use revision::KnativeRevision;
pub use template::{sample_host, sample_short_name};
pub use tls::KnativeRouteTls;
pub use validation::KnativeRoute;

#[allow(deprecated, reason = "a release had them at this path")]
pub use crate::deprecated::{
    knative::{Change, Defaults, Kind, Tls, Validation},
    knative_rules as rules,
};
