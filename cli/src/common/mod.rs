//! What several stages share.

mod notice;
pub(crate) mod paths;
pub(crate) mod repository;

pub(crate) use notice::{Notice, NoticeKind};
