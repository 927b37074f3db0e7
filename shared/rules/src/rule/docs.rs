//! Reads a rule's docs out of the comment on its declaration.

use super::Rule;

/// Why a rule matters, with a bad example and its repair.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RuleDoc {
    /// The rule, whose summary says what must hold.
    pub rule: &'static Rule,
    /// What goes wrong without it, in Markdown.
    pub reason: String,
    /// YAML with only the fields that matter, as a diff. A line that starts with `-` is in the bad
    /// example, one with `+` is in the repair, and one with a space is in both.
    pub example: String,
}

impl RuleDoc {
    pub(super) fn new(rule: &'static Rule, comment: &str) -> Self {
        let lines: Vec<_> = comment.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
        let text = lines.join("\n");
        let (reason, fenced) = text.split_once("```diff\n").unwrap_or((&text, ""));
        let example = fenced.trim_end().trim_end_matches("```");
        Self { rule, reason: reason.trim().to_owned(), example: example.to_owned() }
    }

    /// The example before its repair.
    pub fn bad_example(&self) -> String {
        self.example_without('+')
    }

    /// The example after its repair.
    pub fn repaired_example(&self) -> String {
        self.example_without('-')
    }

    fn example_without(&self, marker: char) -> String {
        let kept = self.example.lines().filter(|line| !line.starts_with(marker));
        kept.flat_map(|line| [line.get(1..).unwrap_or_default(), "\n"]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::WRONG_TYPE;

    #[test]
    fn a_comment_gives_the_reason_and_both_examples() {
        let doc = RuleDoc::new(&WRONG_TYPE, "\n It hurts.\n\n ```diff\n  a:\n -- 1\n +- 2\n ```\n");
        assert_eq!(doc.reason, "It hurts.");
        assert_eq!([doc.bad_example(), doc.repaired_example()], ["a:\n- 1\n", "a:\n- 2\n"]);
    }
}
