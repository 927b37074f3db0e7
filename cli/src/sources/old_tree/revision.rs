//! Which tree `--base` means.

use anyhow::Result;

use crate::common::{Notice, NoticeKind};
use crate::sources::git::Git;

/// The tree that the change started from, or `None` before a repository's first commit. That is the
/// merge base, since what the other branch has gained in the meantime is not this change's doing.
pub(super) fn starting_tree(git: Git, base: &str, notices: &mut Vec<Notice>) -> Result<Option<String>> {
    let head = git.resolve("HEAD").ok();
    if base == "HEAD" && head.is_none() {
        return Ok(None);
    }
    let (Some(head), Ok(commit)) = (head, git.resolve(&format!("{base}^{{commit}}"))) else {
        return git.resolve(&format!("{base}^{{tree}}")).map(Some);
    };
    // During a merge, the working tree already holds what is being merged in.
    let merged = git.resolve("MERGE_HEAD").ok();
    let merge_base = git.line(["merge-base", &commit, &head].into_iter().chain(merged.as_deref()));
    if merge_base.is_err() {
        let message = format!(
            "this clone has no commit that {base} and HEAD share, so the change is compared with the tip of {base}; fetch more history"
        );
        notices.push(Notice::general(NoticeKind::Info, message));
    }
    Ok(Some(merge_base.unwrap_or(commit)))
}
