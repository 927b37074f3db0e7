//! Keys that Knative does not read, but that were surely meant for it.

use std::collections::BTreeMap;

use super::data::{Data, Key, Keys};
use crate::rule::rules;

rules! {
    /// No key of Knative's ConfigMaps is a near miss of a known one, or belongs in another of them.
    ///
    /// Knative ignores a key that it does not know, so the setting silently keeps its default. This is a
    /// warning. A key that resembles none is left alone, because a newer release or an extension may read it.
    ///
    /// ```diff
    ///  kind: ConfigMap
    ///  metadata: {name: config-autoscaler}
    ///  data:
    /// -  minScale: "1"
    /// +  min-scale: "1"
    /// ```
    IGNORED_CONFIG_KEY = "knative/ignored-config-key";
}

const MAX_EDITS: usize = 2;

/// `maps` has each ConfigMap's name without its prefix, and its keys.
pub(super) fn check(data: &mut Data, own: &Keys, maps: impl Iterator<Item = (&'static str, &'static Keys)>) {
    let is_unknown = |name: &&&str| {
        **name != "_example" && !own.iter().flat_map(Key::spellings).any(|known| known == **name)
    };
    let mut unknown = data.entries.keys().filter(is_unknown).peekable();
    if unknown.peek().is_none() {
        return;
    }
    let homes: BTreeMap<_, _> =
        maps.flat_map(|(map, keys)| keys.iter().map(move |key| (key.name, map))).collect();
    let own: Vec<_> = own.iter().map(|key| (key.name, folded(key.name))).collect();
    for name in unknown {
        let at = data.at.key(name);
        let message = "Knative does not read this key here";
        if let Some(map) = homes.get(name) {
            data.findings
                .risky(&IGNORED_CONFIG_KEY, &at, message)
                .help(format_args!("move it to `config-{map}`"));
        } else if let Some(known) = near_miss_of(&folded(name), &own) {
            data.findings
                .risky(&IGNORED_CONFIG_KEY, &at, message)
                .help(format_args!("rename it to `{known}`"));
        }
    }
}

/// The name without what people most often get wrong: letter case, and what stands between its words.
fn folded(name: &str) -> Vec<u8> {
    name.bytes().filter(|byte| !b"-_".contains(byte)).map(|byte| byte.to_ascii_lowercase()).collect()
}

fn near_miss_of(name: &[u8], known: &[(&'static str, Vec<u8>)]) -> Option<&'static str> {
    let near = known.iter().filter(|(_, known)| is_within(MAX_EDITS, name, known));
    near.min_by_key(|(_, known)| (0..MAX_EDITS).filter(|edits| !is_within(*edits, name, known)).count())
        .map(|(key, _)| *key)
}

/// Whether this many edits turn one text into the other. Unlike a full edit distance it takes linear time,
/// which matters for a ConfigMap of a hundred thousand keys.
fn is_within(edits: usize, left: &[u8], right: &[u8]) -> bool {
    if left.len().abs_diff(right.len()) > edits {
        return false;
    }
    let shared = left.iter().zip(right).take_while(|(left, right)| left == right).count();
    match (left.get(shared..), right.get(shared..)) {
        (Some(left @ [_, left_rest @ ..]), Some(right @ [_, right_rest @ ..])) => {
            let after_one_edit = [(left_rest, right_rest), (left_rest, right), (left, right_rest)];
            edits > 0 && after_one_edit.iter().any(|(left, right)| is_within(edits - 1, left, right))
        }
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bounded_distance_agrees_with_the_full_one_on_all_short_words() {
        let word = |bits: u32| format!("{bits:b}").split_off(1);
        for (left, right) in (1..64).flat_map(|left| (1..64).map(move |right| (word(left), word(right)))) {
            for edits in 0..=MAX_EDITS {
                let expected = strsim::levenshtein(&left, &right) <= edits;
                assert_eq!(
                    is_within(edits, left.as_bytes(), right.as_bytes()),
                    expected,
                    "{left} {right} {edits}"
                );
            }
        }
    }
}
