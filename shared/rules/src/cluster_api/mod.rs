//! Cluster API: KubeadmControlPlane.
//!
//! `model` reads an object of either API version as one of two releases of Cluster API would, with
//! its defaults filled in. [`apply_defaults`] writes those defaults back, and [`validate`] runs the
//! `checks`, each of which is written once for all versions.

mod checks;
mod defaults;
mod model;
mod options;
pub mod rules;
mod scale;
mod validation;
mod version;

pub use defaults::apply_defaults;
pub use options::{Options, Release};
pub use scale::validate_scale;
pub use validation::validate;

const GROUP: &str = "controlplane.cluster.x-k8s.io";
const KIND: &str = "KubeadmControlPlane";
