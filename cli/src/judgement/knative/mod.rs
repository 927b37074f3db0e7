//! What Knative's operator and controllers would make of the manifests.

mod history;
mod operator;
mod serving;

pub(super) use history::History;
pub(super) use operator::config_maps;
pub(super) use serving::{CERTIFICATE, CONFIGURATION, REVISION, implied_objects, previous_revisions};
