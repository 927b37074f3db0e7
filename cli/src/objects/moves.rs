//! Guesses where files went, from how their paths end. That survives the renaming of a folder.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// The file that each one that is gone has become. Two match if no other's path ends as theirs do.
pub(super) fn find(gone: &[PathBuf], added: &[PathBuf]) -> HashMap<PathBuf, PathBuf> {
    let mut moves = HashMap::new();
    let mut pending =
        vec![(1, [gone, added].map(|paths| paths.iter().map(PathBuf::as_path).collect::<Vec<_>>()))];
    while let Some((depth, sides)) = pending.pop() {
        let mut by_name: HashMap<&OsStr, [Vec<&Path>; 2]> = HashMap::new();
        for (side, paths) in sides.into_iter().enumerate() {
            for path in paths {
                let group = path
                    .iter()
                    .nth_back(depth - 1)
                    .and_then(|name| by_name.entry(name).or_default().get_mut(side));
                group.into_iter().for_each(|group| group.push(path));
            }
        }
        for [gone, added] in by_name.into_values() {
            match (gone.as_slice(), added.as_slice()) {
                ([from], [to]) => _ = moves.insert(from.to_path_buf(), to.to_path_buf()),
                ([], _) | (_, []) => {}
                _ => pending.push((depth + 1, [gone, added])),
            }
        }
    }
    moves
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::renamed_folder("old/a/k old/b/k", "new/b/k new/a/k new/c/k", &["old/a/k new/a/k", "old/b/k new/b/k"])]
    #[case::one_file("a/x", "b/c/x b/y", &["a/x b/c/x"])]
    #[case::split_in_two("app/k", "dev/k prod/k", &[])]
    fn moves(#[case] gone: &str, #[case] added: &str, #[case] expected: &[&str]) {
        let paths = |text: &str| text.split(' ').map(PathBuf::from).collect::<Vec<_>>();
        let moves = find(&paths(gone), &paths(added));
        let mut moves: Vec<_> =
            moves.iter().map(|(from, to)| format!("{} {}", from.display(), to.display())).collect();
        moves.sort();
        assert_eq!(moves, expected);
    }
}
