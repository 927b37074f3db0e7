//! Knative Serving: Routes, and the Services that make them.
//!
//! Knative's webhook checks the form of a traffic list. Whether its targets exist, its names are
//! free and its hosts get certificates shows only later, in the reconciler. These rules do both.

mod annotations;
mod config;
mod defaults;
mod domains;
mod network;
mod placeholder;
mod route;
pub mod rules;
mod target;
mod template;
mod tls;
mod validation;

pub use defaults::Defaults;
pub use domains::parse_domain_entry;
pub use route::{Change, Kind};
pub use template::{sample_host, sample_short_name};
pub use tls::Tls;
pub use validation::Validation;

const GROUP: &str = "serving.knative.dev";
const SERVICE_LABEL: &str = "serving.knative.dev/service";
const ROUTE_LABEL: &str = "serving.knative.dev/route";
