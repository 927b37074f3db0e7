//! What several stages share.

mod notice;
pub(crate) mod paths;
pub(crate) mod spelling;
pub(crate) mod text;

pub(crate) use notice::{Notice, NoticeKind};
