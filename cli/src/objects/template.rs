//! Tells a template, such as Jinja's or Go's, from a manifest that is broken.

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
