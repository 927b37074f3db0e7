//! Keeps a user's text from driving a terminal or a CI runner, and from looking like other text.

use std::fmt::Write;

/// Text for people, on one line.
pub(crate) fn line(text: &str) -> String {
    escape(text, |c| {
        if c.is_ascii_graphic() { c.escape_unicode().to_string() } else { c.escape_default().to_string() }
    })
}

/// JSON that reads back as the same value.
pub(crate) fn json(serialized: &str) -> String {
    escape_each_line(serialized, |c| {
        c.encode_utf16(&mut [0; 2]).iter().fold(String::new(), |mut escaped, unit| {
            _ = write!(escaped, "\\u{unit:04x}");
            escaped
        })
    })
}

/// JSON that reads back as the same value in YAML, which has no surrogate pairs.
pub(crate) fn yaml(serialized: &str) -> String {
    escape_each_line(serialized, |c| match u32::from(c) {
        code @ ..=0xffff => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    })
}

fn escape_each_line(text: &str, notation: fn(char) -> String) -> String {
    text.split('\n').map(|line| escape(line, notation)).collect::<Vec<_>>().join("\n")
}

fn escape(text: &str, notation: fn(char) -> String) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        if is_invisible(c) || text.get(at..).is_some_and(starts_a_command) {
            escaped.push_str(&notation(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// Control characters, line separators, marks that reorder or hide text, and what XML forbids.
fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}' | '\u{e0000}'..='\u{e007f}')
}

/// GitHub obeys `::error::` after any indentation, and `##[error]` anywhere in a line. Azure Pipelines and
/// TeamCity have such commands too.
fn starts_a_command(text: &str) -> bool {
    let Some(rest) = text.strip_prefix("::") else {
        return ["##[", "##vso[", "##teamcity["].iter().any(|start| text.starts_with(start));
    };
    let after_name = rest.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '-');
    after_name.len() < rest.len() && (after_name.starts_with("::") || after_name.starts_with(' '))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::{Value, json};

    #[rstest]
    #[case::a_command("::error file=a::b", r"\u{3a}:error file=a::b")]
    #[case::an_older_command("a ##[error]b", r"a \u{23}#[error]b")]
    #[case::invisible("a\u{202e}\u{200b}\n", r"a\u{202e}\u{200b}\n")]
    #[case::colons_of_an_address(
        "arn:aws:iam::1:role git::https://a ::1",
        "arn:aws:iam::1:role git::https://a ::1"
    )]
    fn escaping_a_line(#[case] text: &str, #[case] expected: &str) {
        assert_eq!(super::line(text), expected);
    }

    #[test]
    fn data_reads_back_the_same() {
        let value = json!({"a\u{202e}": "\\::error::\u{e0041}\u{85}##[x]\n"});
        let (json, yaml) = (super::json(&format!("{value:#}")), super::yaml(&value.to_string()));
        assert!(json.is_ascii() && yaml.is_ascii(), "{json}");
        assert_eq!(serde_json::from_str::<Value>(&json).unwrap(), value);
        assert_eq!(tidegate_yaml::from_str::<Value>(&yaml).unwrap(), value);
    }
}
