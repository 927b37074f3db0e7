//! The second stage: from text to Kubernetes objects, each with its place and its old version.

mod base;
mod input;
mod left_out;
mod manifests;
mod object;
mod outline;
mod pairing;
pub(crate) mod placeholder;
mod template;

pub(crate) use base::Base;
pub(crate) use input::{Input, Loader};
pub(crate) use manifests::Manifests;
pub(crate) use object::{Identity, Object};
pub(crate) use pairing::Pairs;
