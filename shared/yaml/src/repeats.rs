//! Keys that a mapping holds more than once.

use std::collections::HashMap;
use std::ops::Range;

use crate::{Content, Member, Node, Position};

/// A key that is written twice in one mapping, with different values. As in kubectl, the last counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RepeatedKey {
    /// Where the key whose value is lost stands.
    pub lost: Position,
    /// Where the key whose value counts stands.
    pub kept: Position,
}

/// Keeps the last member of each key, and records the values that are lost. The members in the ranges
/// `merged` came from `<<`, and are meant to be overridden.
pub(crate) fn last_of_each_key(
    members: Vec<Member>,
    merged: &[Range<usize>],
    repeats: &mut Vec<RepeatedKey>,
) -> Vec<Member> {
    let last: HashMap<&str, (usize, &Member)> =
        members.iter().enumerate().map(|(index, member)| (&*member.key, (index, member))).collect();
    if last.len() == members.len() {
        return members;
    }
    let is_written = |index: usize| {
        let next = merged.partition_point(|range| range.end <= index);
        merged.get(next).is_none_or(|range| !range.contains(&index))
    };
    let mut is_kept = Vec::new();
    for (index, member) in members.iter().enumerate() {
        let winner = last.get(&*member.key).filter(|(last_index, _)| *last_index != index);
        is_kept.push(winner.is_none());
        if let Some((last_index, kept)) = winner
            && is_written(index)
            && is_written(*last_index)
            && differ(&member.value, &kept.value)
        {
            repeats.push(RepeatedKey { lost: member.position, kept: kept.position });
        }
    }
    members.into_iter().zip(is_kept).filter_map(|(member, is_kept)| is_kept.then_some(member)).collect()
}

/// It stops at the first difference, so it never takes longer than the smaller value is large.
fn differ(one: &Node, other: &Node) -> bool {
    match (&one.content, &other.content) {
        (Content::Scalar(one), Content::Scalar(other)) => one != other,
        (Content::List(one), Content::List(other)) => {
            one.len() != other.len() || one.iter().zip(other).any(|(one, other)| differ(one, other))
        }
        (Content::Map(one), Content::Map(other)) if one.len() == other.len() => {
            let other: HashMap<_, _> = other.iter().map(|member| (&member.key, &member.value)).collect();
            one.iter().any(|member| other.get(&member.key).is_none_or(|value| differ(&member.value, value)))
        }
        _ => true,
    }
}
