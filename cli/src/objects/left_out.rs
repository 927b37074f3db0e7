//! Files that were left to the renderers, but that none of them read.

use rayon::prelude::*;

use super::input::Input;
use super::manifests::Manifests;
use super::object::Object;
use crate::args::Reading;
use crate::common::paths::canonical;
use crate::common::{Notice, NoticeKind};
use crate::sources::{File, files_read_by};

impl Input {
    /// A notice for each such file with an object that matters. It is not judged, because it may be
    /// a patch that was dropped, or a base that its overlay would mend.
    pub(crate) fn left_out(
        &self,
        reading: &Reading,
        matters: impl Fn(&Object) -> bool + Sync,
    ) -> Vec<Notice> {
        let read = files_read_by(self.rendered_roots());
        let notice = |object: &Object| {
            let message = format!(
                "{} is not checked, because no folder that was rendered lists this file; name the file to check it as it is",
                object.id.kind
            );
            object.notice(NoticeKind::Info, &message)
        };
        self.whole_files_left
            .par_iter()
            .filter(|file| !read.contains(&canonical(file)))
            .filter_map(|file| {
                Manifests::of_file(&File { path: file.clone(), is_named: false }, reading)
                    .objects
                    .iter()
                    .find(|object| matters(object))
                    .map(notice)
            })
            .collect()
    }
}
