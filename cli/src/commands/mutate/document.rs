//! Writes one document back with other values, and makes sure that it says them.

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tidegate_yaml::Chunk;

use super::edit;
use super::layout::Layout;
use super::notation::Notation;
use crate::objects::placeholder;

pub(super) enum Rewritten {
    /// Only the values that change are touched.
    Edited(String),
    /// Its comments and anchors are lost, since no edit gave the right values.
    Anew(String),
}

/// The values in a document's text.
pub(super) fn values(text: &str) -> Result<Vec<Value>> {
    let nodes = placeholder::parse_with_variables(Chunk { text, first_line: 1 })?.values;
    Ok(nodes.iter().map(serde_json::to_value).collect::<Result<_, _>>()?)
}

pub(super) fn rewrite(text: &str, after: &[Value]) -> Result<Rewritten> {
    let text = &without_byte_order_mark(text);
    let layout = Layout::of(text).context("the document's layout cannot be read")?;
    let notation = Notation::of(text, &layout.is_bare);
    // The last line needs its end before anything can follow it.
    let text = if text.ends_with('\n') { text.to_owned() } else { text.to_owned() + &notation.new_line(0) };
    let is_right = |text: &String| values(text).is_ok_and(|values| values == after);
    if let Some(edited) =
        edit::edited(&text, &layout.documents, &values(&text)?, after, &notation).filter(is_right)
    {
        return Ok(Rewritten::Edited(edited));
    }
    let line_break = notation.new_line(0);
    let anew = after
        .iter()
        .flat_map(|value| ["---".to_owned(), notation.block(value, 0)])
        .map(|part| part + &line_break)
        .collect();
    ensure!(is_right(&anew), "the changed document does not read back the same");
    Ok(Rewritten::Anew(anew))
}

/// Files that were joined with `cat` have one after their `---`. It would count as part of the first key.
fn without_byte_order_mark(text: &str) -> String {
    match text.split_once('\n').filter(|(first_line, _)| first_line.starts_with("---")) {
        Some((separator, rest)) => format!("{separator}\n{}", rest.trim_start_matches('\u{feff}')),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    /// Each case is a text, and what it must become to have the values of that second text.
    #[rstest]
    #[case::quotes_stay("a: '1' # c\nb: \"1\"  # d\nc: 1\n", "a: 'v''1' # c\nb: \"v1\"  # d\nc: \"no\"\n")]
    #[case::a_member_is_added(
        "a:\n    b: 1 # c\n\n# d\ne: 2\n",
        "a:\n    b: 1 # c\n    f:\n      - g: 1\n\n# d\ne: 2\n"
    )]
    #[case::two_levels_end_together("a:\n  b: 1\n", "a:\n  b: 1\n  c: 2\nd: 3\n")]
    #[case::after_a_block("a:\n  b: |\n    x\n    # y\nc: 1\n", "a:\n  b: |\n    x\n    # y\n  d: 1\nc: 1\n")]
    #[case::after_a_block_that_keeps_lines("- b: |+\n    x\n\n- c\n", "- b: |+\n    x\n\n  d: 1\n- c\n")]
    #[case::after_an_empty_block("a:\n  b: |\nc: 1\n", "a:\n  b: |\n  d: 1\nc: 1\n")]
    #[case::after_no_value("a:\n  b:\nc: 1\n", "a:\n  b:\n  d: 1\nc: 1\n")]
    #[case::a_block_is_replaced("a: >-\n  x\n  y\nb: 1\n", "a: z\nb: 1\n")]
    #[case::no_value_gets_one("a: # c\nb:\nc: ~\n", "a: # c\n  d: 1\nb: 2\nc:\n  - 1\n")]
    #[case::a_tag_goes_with_its_value("a: !!str 1\n", "a: 2\n")]
    #[case::members_are_removed("a:\n  b: 1\n  c: [2] # c\n  d:\n  - 3\ne: {f: 1}\n", "a:\n  b: 1\ne: {}\n")]
    #[case::the_member_after_a_dash_is_removed("- a: 1\n  b: 2\n", "-\n  b: 2\n")]
    #[case::items_at_both_ends(
        "a:\n- 1 # - c\nb: # - d\n  - 2\n",
        "a:\n- 1 # - c\n- x: 1\n  z: 2\nb: # - d\n  - 0\n  - 2\n"
    )]
    #[case::an_item_is_removed("- 1\n- a: 2\n- 3 # c\n", "- 1\n- 3 # c\n")]
    #[case::flow("a: {b: [1], c: {}, d: [ ] } # e\n", "a: {b: [0, 1], c: {x: z}, d: [1, 2 ], f: 1 } # e\n")]
    #[case::flow_loses_entries("{a: 1, b: 2, c: 3, d: 4, e: 5}\n", "{c: 3, f: 6}\n")]
    #[case::variables_in_flow("a: [${A}, \"${B}\"]\n${C}: 1\n", "a: [${A}, \"${B}\", 1]\n${C}: 2\n")]
    #[case::json(
        "{\n  \"a\": {\"b\": 1}\n}\n",
        "{\n  \"a\": {\"b\": 1, \"c\": \"d\"},\n  \"e\": [\"f\"]\n}\n"
    )]
    #[case::crlf(
        "a:\r\n  b: 1 # c\r\n  x: |\r\n    y\r\nz: 1\r\n",
        "a:\r\n  b: 1 # c\r\n  x: |\r\n    y\r\n  d:\r\n    e: 1\r\n"
    )]
    #[case::wide_characters("é: 日本 # ü\nb: 1\n", "é: 日本 # ü\nb: 2\n")]
    #[case::an_alias_follows_its_anchor("a: &x {b: 1}\nc: *x\n", "a: &x {b: 2}\nc: *x\n")]
    #[case::an_alias_keeps_the_old_value(
        "a: &x {b: 1, q: '${Q}'}\nc: *x\n",
        "a: &x {b: 2, q: '${Q}'}\nc:\n  b: 1\n  q: \"${Q}\"\n"
    )]
    #[case::only_the_alias_changes("a: &x\n  m: ${N}\nc: *x\n", "a: &x\n  m: ${N}\nc:\n  m: ${N}\n  b: 1\n")]
    #[case::the_anchor_is_removed("k: 0\na: &x 1\nc: *x\n", "k: 0\nc: 1\n")]
    #[case::a_merge_is_overridden(
        "a: &x {b: 1, d: 1}\nc:\n  <<: *x\n",
        "a: &x {b: 1, d: 1}\nc:\n  <<: *x\n  b: 2\n"
    )]
    #[case::a_merge_keeps_the_old_value(
        "a: &x {b: 1}\nc:\n  d: 1\n  <<: *x\n",
        "a: &x {b: 2}\nc:\n  d: 1\n  b: 1\n"
    )]
    fn only_what_changes_is_touched(#[case] text: &str, #[case] expected: &str) {
        let (Rewritten::Edited(edited) | Rewritten::Anew(edited)) =
            rewrite(text, &values(expected).unwrap()).unwrap();
        assert_eq!(edited, expected);
    }

    #[test]
    fn a_comment_may_touch_a_value() {
        let layout = Layout::of("---# c\na: 'x'# d\nb: [1]# e\n").unwrap();
        let values: Vec<_> =
            layout.documents[0].entries().iter().map(|entry| entry.value.bytes.clone()).collect();
        assert_eq!(values, [10..13, 20..23]);
    }

    #[test]
    fn an_edit_that_reads_back_wrong_is_not_used() {
        let after = values("{l: [{a: 1, b: 2}], q: '${Q}'}").unwrap();
        let rewritten = rewrite("l: [a: 1] # c\nq: '${Q}'\n", &after).unwrap();
        assert!(
            matches!(rewritten, Rewritten::Anew(text) if text == "---\nl:\n  - a: 1\n    b: 2\nq: \"${Q}\"\n")
        );
    }
}
