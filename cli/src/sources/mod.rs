//! The first stage: from paths on the command line to text. It knows nothing of Kubernetes objects.

mod discover;
mod exclude;
mod kustomization;
mod old_tree;
mod owners;
mod renderer;
mod root;
mod source;

pub(crate) use discover::{Discovered, File, discover};
pub(crate) use old_tree::{OldTree, is_stream};
pub(crate) use root::{Root, files_read_by};
pub(crate) use source::Source;
