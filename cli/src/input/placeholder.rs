//! Values that are filled in after Git: `${VAR}`, and SOPS ciphertext.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;
use tidegate_rules::Json;
use tidegate_yaml::{Chunk, Content, Error, Node};

/// Private-use characters that stand in for a variable's braces while YAML is parsed.
const MASKS: [char; 2] = ['\u{e000}', '\u{e001}'];

/// The place and name of each `${NAME}`, with or without a default such as `${NAME:=x}`.
fn variables(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.match_indices("${").filter_map(|(start, _)| {
        let rest = text.get(start + 2..)?;
        let inside = rest
            .split(['}', '{', '\n'])
            .next()
            .filter(|inside| rest.as_bytes().get(inside.len()) == Some(&b'}'))?;
        let name = inside
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .next()
            .filter(|name| !name.is_empty())?;
        Some((start..start + inside.len() + 3, name))
    })
}

fn replace_variables(text: &str, replacement: impl Fn(&str, &str) -> Option<String>) -> Cow<'_, str> {
    let (mut replaced, mut done) = (String::new(), 0);
    for (place, name) in variables(text) {
        if let Some(value) = text.get(place.clone()).and_then(|whole| replacement(whole, name)) {
            replaced.extend([text.get(done..place.start).unwrap_or_default(), &value]);
            done = place.end;
        }
    }
    if done == 0 { text.into() } else { (replaced + text.get(done..).unwrap_or_default()).into() }
}

/// Fills in `--var` as text, as envsubst and Flux do, so that a value can be a number.
pub(crate) fn substitute<'t>(text: &'t str, values: &[(String, String)]) -> Cow<'t, str> {
    replace_variables(text, |_, name| {
        values.iter().rfind(|(known, _)| known == name).map(|(_, value)| value.clone())
    })
}

/// Parses a document even where a variable's braces would end a flow collection, as in `[${A}]`.
pub(crate) fn parse(chunk: Chunk) -> Result<Vec<Node>, Error> {
    chunk.parse().or_else(|error| {
        let mask = |whole: &str, _: &str| {
            Some(whole.replace('{', &MASKS[0].to_string()).replace('}', &MASKS[1].to_string()))
        };
        let Cow::Owned(text) = replace_variables(chunk.text, mask) else { return Err(error) };
        let mut nodes = Chunk { text: &text, ..chunk }.parse()?;
        nodes.iter_mut().for_each(unmask);
        Ok(nodes)
    })
}

fn unmask(node: &mut Node) {
    let restore = |text: &mut String| *text = text.replace(MASKS[0], "{").replace(MASKS[1], "}");
    match &mut node.content {
        Content::Scalar(Value::String(text)) => restore(text),
        Content::Scalar(_) => {}
        Content::List(items) => items.iter_mut().for_each(unmask),
        Content::Map(members) => {
            for member in members {
                restore(&mut member.key);
                unmask(&mut member.value);
            }
        }
    }
}

/// Whether text that is not YAML may be meant for a template engine: some line has an action
/// outside quotes and block scalars, or is nothing but a variable.
pub(super) fn looks_like_template(text: &str) -> bool {
    let has_action = |line: &str| {
        let unquoted = line.split(['"', '\'', '#']).next().unwrap_or_default();
        unquoted.contains("{%")
            || unquoted
                .match_indices("{{")
                .any(|(at, _)| !unquoted.get(..at).unwrap_or_default().ends_with('$'))
    };
    has_template_mark(text)
        && outside_block_scalars(text).any(|line| line.trim_start().starts_with("${") || has_action(line))
}

pub(super) fn has_template_mark(text: &str) -> bool {
    ["{{", "{%", "${"].iter().any(|mark| text.contains(mark))
}

/// Scripts and alert texts have actions of their own, which do not make their manifest a template.
fn outside_block_scalars(text: &str) -> impl Iterator<Item = &str> {
    let mut header_indent = None;
    text.lines().filter(|line| !line.trim().is_empty()).filter(move |line| {
        let indent_before = |skipped: &[char]| line.len() - line.trim_start_matches(skipped).len();
        if header_indent.is_some_and(|header| indent_before(&[' ']) > header) {
            return false;
        }
        let before_header = line.trim_end().trim_end_matches(['+', '-']).strip_suffix(['|', '>']);
        header_indent = match before_header.map(str::trim_end) {
            Some(key) if key.ends_with(':') => Some(indent_before(&[' ', '-'])),
            Some(item) if item.ends_with('-') => Some(item.len() - 1),
            _ => None,
        };
        true
    })
}

/// Whether text holds something that is filled in later.
pub(crate) fn is_in(text: &str) -> bool {
    text.contains("ENC[AES256_GCM,") || variables(text).next().is_some()
}

/// Whether any key or one-line value does. Longer values are scripts, whose variables are the shell's.
pub(crate) fn is_below(value: Json) -> bool {
    let text = value.text();
    (is_in(text) && !text.trim_end().contains('\n'))
        || value.items().any(is_below)
        || value.members().any(|(key, member)| is_in(key) || is_below(member))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::plain("a: ${N}-${N}", "a: 3-3")]
    #[case::with_a_default("${N:=1} ${N:-1}", "3 3")]
    #[case::unknown_stays("${M} ${NN} ${M:=1}", "${M} ${NN} ${M:=1}")]
    #[case::not_variables("$N ${} ${N ${{ N }}", "$N ${} ${N ${{ N }}")]
    fn substituting_n(#[case] text: &str, #[case] expected: &str) {
        assert_eq!(substitute(text, &[("N".into(), "3".into())]), expected);
    }
}
