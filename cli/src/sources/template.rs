//! Tells a template, such as Jinja's or Go's, from a manifest that is broken.

/// What cloud-init and Argo fill in once an object is in the cluster. Until then it is plain text.
const FILLED_IN_LATER: [&str; 6] = ["ds.", "v1.", "local_hostname", "instance_id", "args.", "templates."];

/// Whether text that is not YAML may be meant for a template engine: outside block scalars, some line
/// has an action that could be why, or is nothing but a variable.
pub(crate) fn looks_like_template(text: &str) -> bool {
    has_template_mark(text)
        && outside_block_scalars(text).any(|line| line.trim_start().starts_with("${") || breaks_yaml(line))
}

pub(crate) fn has_template_mark(text: &str) -> bool {
    ["{{", "{%", "${"].iter().any(|mark| text.contains(mark))
}

/// Within a value an action is only text, so it breaks YAML only where a key or a value starts, or
/// through the quotes and colons that it holds.
fn breaks_yaml(line: &str) -> bool {
    let Some(start) = ["{{", "{%"].iter().filter_map(|mark| line.find(mark)).min() else { return false };
    let Some((before, action)) = line.split_at_checked(start) else { return false };
    let inside = action.trim_start_matches(['{', '%', '-', ' ']);
    if before.ends_with('$')
        || before.contains('#')
        || FILLED_IN_LATER.iter().any(|name| inside.starts_with(name))
    {
        return false;
    }
    let inside = inside.split("}}").next().unwrap_or_default();
    if let Some(quote) = before.chars().find(|c| "\"'".contains(*c)) {
        return inside.contains(quote);
    }
    let is_after_dashes = before.trim_matches([' ', '\t', '-']).is_empty();
    let is_after_key = before.split_once(':').is_some_and(|(_, value)| value.trim().is_empty());
    is_after_dashes || is_after_key || before.contains(['[', '{']) || inside.contains(": ")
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
