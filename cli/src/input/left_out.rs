//! Files that were left to the renderers, but that none of them read.

use std::collections::HashSet;

use rayon::prelude::*;

use super::kustomization::Kustomization;
use super::{Input, Manifests, Object, canonical};
use crate::args::Reading;
use crate::report::{Notice, NoticeKind};

impl Input {
    /// A notice for each such file with an object that matters. It is not judged, because it may be
    /// a patch that was dropped, or a base that its overlay would mend.
    pub(crate) fn left_out(
        &self,
        reading: &Reading,
        matters: impl Fn(&Object) -> bool + Sync,
    ) -> Vec<Notice> {
        let rendered = self.rendered_roots().filter_map(|root| Kustomization::in_folder(root.folder()));
        let read: HashSet<_> =
            Kustomization::with_included(rendered).iter().flat_map(Kustomization::named_files).collect();
        let notice = |object: &Object| {
            let message = format!(
                "{} is not checked, because no folder that was rendered lists this file; name the file to check it as it is",
                object.id.kind
            );
            Notice::at(NoticeKind::Info, object, message)
        };
        self.owned_files
            .par_iter()
            .filter(|file| !read.contains(&canonical(file)))
            .filter_map(|file| {
                Manifests::of_file(file, false, reading)
                    .objects
                    .iter()
                    .find(|object| matters(object))
                    .map(notice)
            })
            .collect()
    }
}
