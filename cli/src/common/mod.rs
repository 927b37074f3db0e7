//! What several stages share.

mod notice;
pub(crate) mod paths;

pub(crate) use notice::{Notice, NoticeKind};
