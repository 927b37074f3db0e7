//! YAML means here what it means to kubectl.

#![cfg(test)]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rstest::rstest;
use serde_json::{Value, json};
use tidegate_yaml::{MAX_DEPTH, Position, chunks, from_str, from_stream, to_string};

#[rstest]
#[case::booleans("[yes, No, on, OFF, y, 'yes', tRue]", json!([[true, false, true, false, true, "yes", "tRue"]]))]
#[case::integers("[0644, 0o17, 0x1F, 0b11, 1_000, -012, +5, 089]", json!([[420, 15, 31, 3, 1000, -10, 5, 89]]))]
#[case::floats("[1.5, 3.0, 1e3, .5, 1.2.3, 1:30, -inf]", json!([[1.5, 3, 1000, 0.5, "1.2.3", "1:30", "-inf"]]))]
#[case::dates_stay_text("2024-01-02", json!(["2024-01-02"]))]
#[case::tags("[!!str 5, !!int '5', !!binary aGk=, !Ref x]", json!([["5", 5, "hi", "x"]]))]
#[case::keys_become_text("{1: a, on: b}", json!([{"1": "a", "true": "b"}]))]
#[case::last_key_wins("{a: 1, b: 2, a: 3}", json!([{"a": 3, "b": 2}]))]
#[case::merge("a: &a {k: 1, j: 1}\nb: {<<: *a, j: 2}", json!([{"a": {"k": 1, "j": 1}, "b": {"k": 1, "j": 2}}]))]
#[case::first_merge_source_wins("<<: [{k: 1}, {k: 2, j: 2}]", json!([{"k": 1, "j": 2}]))]
#[case::empty_documents("---\n# c\n---\na: 1\n--- # c\n---\nb: 2\n...\n", json!([{"a": 1}, {"b": 2}]))]
#[case::bom_and_crlf("\u{feff}a: |\r\n  x\r\n  y\r\n---\r\nb: 1\r\n", json!([{"a": "x\ny\n"}, {"b": 1}]))]
#[case::bom_after_a_separator("a: 1\n---\n\u{feff}b: 2\n\u{feff}---\nc: 3", json!([{"a": 1}, {"b": 2}, {"c": 3}]))]
#[case::comment_touching_a_separator("a: 1\n---# c\nb: 2", json!([{"a": 1}, {"b": 2}]))]
#[case::comments_touching_values("é: \"x\"# c\nb: ['#']# c\nc: a#b\nd: |# c\n  '#'#\n", json!([{"é": "x", "b": ["#"], "c": "a#b", "d": "'#'#\n"}]))]
#[case::json_stream_after_a_separator("---\n{\"a\": 1}\n{\"b\": 2}\n", json!([{"a": 1}, {"b": 2}]))]
#[case::directive("%YAML 1.1\n---\na: 1", json!([{"a": 1}]))]
#[case::json_with_tabs("{\n\t\"a\":\t[1,\n2]\n}", json!([{"a": [1, 2]}]))]
#[case::json_with_a_surrogate_pair(r#"{"a": "\ud83d\ude00\/"}"#, json!([{"a": "😀/"}]))]
#[case::json_stream("{\"a\": 1}\n{\"b\": 2}\n", json!([{"a": 1}, {"b": 2}]))]
#[case::flow_list_closed_at_the_parent_indent("a:\n  b: [\n    1,\n  ]\n", json!([{"a": {"b": [1]}}]))]
#[case::flow_items_at_the_parent_indent("a:\n  b: [\n  1,\n  2]\n", json!([{"a": {"b": [1, 2]}}]))]
#[case::quoted_text_continued_at_the_parent_indent("a:\n  b: \"x\n  y\"\n", json!([{"a": {"b": "x y"}}]))]
fn reading(#[case] text: &str, #[case] expected: Value) {
    assert_eq!(Value::from(from_stream::<Value>(text).unwrap()), expected);
}

#[rstest]
#[case::line_in_a_later_document("a: 1\n---\nb: 1\nc: {{x}}: 1", "line 4, column 5: a key must be a string")]
#[case::too_many_touching_comments(&"- 'x'# c\n".repeat(101), "line 101, column 6: comments must be separated")]
#[case::self_reference("&a [*a]", "an alias refers to itself")]
#[case::merging_a_scalar("<<: 1", "`<<` needs a mapping")]
#[case::too_deep(&format!("{}x", "- ".repeat(MAX_DEPTH + 1)), "nesting is deeper than 100 levels")]
#[case::too_deep_through_an_alias(&format!("a: &a\n  {0}x\nb:\n  {0}*a", "- ".repeat(60)), "nesting is deeper than 100 levels")]
#[case::alias_bomb(&alias_bomb(), "anchors and aliases expand to more than 8 MiB")]
fn refusals(#[case] text: &str, #[case] expected: &str) {
    let error = from_stream::<Value>(text).unwrap_err().to_string();
    assert!(error.contains(expected), "{error}");
}

fn alias_bomb() -> String {
    let level = |n: u8| format!("k{n}: &a{n} [{}]", format!("*a{}, ", n - 1).repeat(10));
    std::iter::once("k0: &a0 x".to_owned()).chain((1..20).map(level)).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_broken_document_leaves_the_next_readable_and_in_place() {
    let parsed: Vec<_> = chunks("a: [\n---\nb:\n  é: 1\n").map(|chunk| chunk.parse()).collect();
    assert!(parsed[0].is_err());
    let value = parsed[1].as_ref().unwrap()[0].get("b").unwrap().get("é").unwrap();
    assert_eq!(value.position, Position { line: 4, column: 6 });
}

#[rstest]
#[case::two_values("a: 1\nb: 2\na: 3", &[(1, 3)])]
#[case::three_values("a: 1\na: 2\na: 3", &[(1, 3), (2, 3)])]
#[case::one_value_twice("a: {x: 1, j: 2}\na: {j: 2, x: 1}", &[])]
#[case::in_json("{\"a\": 1,\n\"a\": 2}", &[(1, 2)])]
#[case::overriding_a_merge("x: &x {a: 1}\nz:\n  <<: *x\n  a: 2", &[])]
#[case::beside_a_merge("<<: {b: 1}\na: 1\na: 2", &[(2, 3)])]
fn repeated_keys(#[case] text: &str, #[case] expected: &[(usize, usize)]) {
    let repeats = chunks(text).next().unwrap().parse_with_repeats().unwrap().repeated_keys;
    assert_eq!(repeats.iter().map(|key| (key.lost.line, key.kept.line)).collect::<Vec<_>>(), expected);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn text_stays_text(text in "yes|on|y|<<|~|[-+0-9._xeo:]{0,6}|[ -~\n\t\ré\u{85}\u{2028}]{0,20}|[a-z \n#]{70,200}") {
        let value = json!({text.clone(): [text]});
        prop_assert_eq!(from_str::<Value>(&to_string(&value).unwrap()).unwrap(), value);
    }
}
