//! What rules have to say, kept structured until it reaches a user.

use std::fmt::{self, Display, Write};

use crate::{Path, Rule};

/// A path, message or fix is cut here, so that hostile input cannot blow up an answer.
const MAX_TEXT_BYTES: usize = 2048;

/// What a finding does to a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Rejects it.
    Error,
    /// Lets it through, with a warning.
    Warning,
    /// Says that something could not be checked without a cluster.
    Note,
}

/// The kind of problem, after Kubernetes' own field errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Problem {
    /// A value is missing.
    Required,
    /// A value is malformed or out of range.
    Invalid,
    /// A well-formed value or change is not allowed here.
    Forbidden,
    /// A value is already in use.
    Duplicate,
    /// A value names something that does not exist.
    NotFound,
    /// The value is legal, but will not do what its author means.
    Risky,
    /// The policy changed the value.
    Changed,
    /// The policy could not judge the value.
    NotChecked,
}

impl Problem {
    /// The problem as a message names it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Required => "required",
            Self::Invalid => "invalid",
            Self::Forbidden => "forbidden",
            Self::Duplicate => "duplicate",
            Self::NotFound => "not found",
            Self::Risky => "risky",
            Self::Changed => "changed",
            Self::NotChecked => "not checked",
        }
    }
}

/// One fault or warning. It displays as `path: problem: what is wrong; how to fix it`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The rule that found it.
    pub rule: &'static Rule,
    /// What it does to the request.
    pub severity: Severity,
    /// The kind of problem.
    pub problem: Problem,
    /// The field, in the API version that was sent.
    pub path: String,
    /// What is wrong.
    pub message: String,
    /// How to fix it.
    pub help: String,
    /// The HTTP status of a rejection.
    pub code: u16,
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // One piece, so that a `String` that takes it grows only once.
        f.write_str(&[&self.path, ": ", self.problem.name(), ": ", &self.message, "; ", &self.help].concat())
    }
}

/// Collects findings in the order found. Beyond its limit it only counts, and formats nothing.
#[derive(Debug)]
pub struct Findings {
    kept: Vec<Finding>,
    limit: usize,
    errors: usize,
    others: usize,
    code: Option<u16>,
}

macro_rules! drafts {
    ($($method:ident: $problem:ident, $severity:ident;)+) => {$(
        #[doc = concat!("Starts a [`Problem::", stringify!($problem), "`], by default a [`Severity::", stringify!($severity), "`].")]
        pub fn $method<'f, M: Display>(&'f mut self, rule: &'static Rule, at: &'f Path<'f>, message: M) -> Draft<'f, M> {
            let head = Head { rule, at, problem: Problem::$problem, severity: Some(Severity::$severity), code: 422 };
            Draft { findings: self, head, message }
        }
    )+};
}

impl Findings {
    /// Keeps up to `limit` errors, and as many other findings.
    pub fn keeping(limit: usize) -> Self {
        Self { kept: Vec::new(), limit, errors: 0, others: 0, code: None }
    }

    drafts! {
        required: Required, Error;
        invalid: Invalid, Error;
        forbidden: Forbidden, Error;
        duplicate: Duplicate, Error;
        not_found: NotFound, Error;
        risky: Risky, Warning;
        changed: Changed, Warning;
        not_checked: NotChecked, Warning;
    }

    /// An empty collection with the same limit, for findings that may or may not be appended later.
    pub fn deferred(&self) -> Self {
        Self::keeping(self.limit)
    }

    /// Adds the findings that another collection kept.
    pub fn append(&mut self, other: Self) {
        for Finding { rule, severity, problem, path, message, help, code } in other.kept {
            let head = Head { rule, at: &Path::new(&path), problem, severity: Some(severity), code };
            self.add(&head, &message, &help);
        }
    }

    /// The status code of the rejection, if there is an error. Of several codes the highest wins.
    pub fn rejection_code(&self) -> Option<u16> {
        self.code
    }

    /// Whether there is an error.
    pub fn rejects(&self) -> bool {
        self.code.is_some()
    }

    /// The findings that were kept.
    pub fn kept(&self) -> &[Finding] {
        &self.kept
    }

    /// How many errors were only counted.
    pub fn omitted_errors(&self) -> usize {
        self.errors.saturating_sub(self.limit)
    }

    /// How many warnings and notes were only counted.
    pub fn omitted_warnings(&self) -> usize {
        self.others.saturating_sub(self.limit)
    }

    fn add(&mut self, head: &Head, message: &dyn Display, help: &dyn Display) {
        let &Head { rule, at, problem, severity: Some(severity), code } = head else { return };
        let count = if severity == Severity::Error {
            self.code = self.code.max(Some(code));
            &mut self.errors
        } else {
            &mut self.others
        };
        *count += 1;
        if *count <= self.limit {
            let (path, message, help) = (clipped(at), clipped(message), clipped(help));
            self.kept.push(Finding { rule, severity, problem, path, message, help, code });
        }
    }
}

struct Head<'f> {
    rule: &'static Rule,
    at: &'f Path<'f>,
    problem: Problem,
    severity: Option<Severity>,
    code: u16,
}

/// A finding that lacks its fix. It counts only once it has one.
#[must_use = "a finding is recorded by `help`"]
pub struct Draft<'f, M> {
    findings: &'f mut Findings,
    head: Head<'f>,
    message: M,
}

impl<M: Display> Draft<'_, M> {
    /// Sets the severity, as a setting may. `None` drops the finding.
    pub fn severity(mut self, severity: impl Into<Option<Severity>>) -> Self {
        self.head.severity = severity.into();
        self
    }

    /// Sets a status code other than 422.
    pub fn code(mut self, code: u16) -> Self {
        self.head.code = code;
        self
    }

    /// Says how to fix it, and records the finding.
    pub fn help(self, help: impl Display) {
        self.findings.add(&self.head, &self.message, &help);
    }
}

fn clipped(text: &dyn Display) -> String {
    struct Bounded(String);

    impl Write for Bounded {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            let room = MAX_TEXT_BYTES.saturating_sub(self.0.len());
            let fitting = piece.get(..piece.floor_char_boundary(room)).unwrap_or_default();
            self.0.push_str(fitting);
            if fitting.len() < piece.len() { Err(fmt::Error) } else { Ok(()) }
        }
    }

    let mut bounded = Bounded(String::with_capacity(128));
    if write!(bounded, "{text}").is_err() {
        bounded.0.push('…');
    }
    bounded.0
}

/// Shows text with its control characters escaped, so that a user's value cannot add lines to a
/// message or drive a terminal.
pub struct Printable<'t>(pub &'t str);

impl Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if is_plain_ascii(self.0) {
            return f.write_str(self.0);
        }
        self.0.chars().try_for_each(|c| {
            // Separators, marks that reorder text, and what XML forbids.
            let is_unsafe =
                matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
            if c.is_control() || is_unsafe { c.escape_default().fmt(f) } else { f.write_char(c) }
        })
    }
}

/// Tests eight bytes at a time, since every byte of every answer passes here. Adding 0x60 sets a
/// byte's top bit unless it is below a space, and adding 1 sets it only for DEL.
fn is_plain_ascii(text: &str) -> bool {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let (words, rest) = text.as_bytes().as_chunks();
    let is_plain =
        |word: u64| (word | !word.wrapping_add(0x60 * EACH) | word.wrapping_add(EACH)) & (0x80 * EACH) == 0;
    words.iter().all(|word| is_plain(u64::from_le_bytes(*word)))
        && rest.iter().all(|byte| matches!(byte, b' '..=b'~'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::WRONG_TYPE;

    const AT: Path = Path::new("spec.x");

    #[test]
    fn errors_beyond_the_limit_still_decide_the_code() {
        let mut findings = Findings::keeping(1);
        findings.risky(&WRONG_TYPE, &AT, "odd").help("look");
        findings.invalid(&WRONG_TYPE, &AT, "bad").help("mend");
        findings.invalid(&WRONG_TYPE, &AT, "worse").code(500).help("mend");
        findings.invalid(&WRONG_TYPE, &AT, "ignored").severity(None).help("mend");
        let shown: Vec<_> = findings.kept().iter().map(Finding::to_string).collect();
        assert_eq!(shown, ["spec.x: risky: odd; look", "spec.x: invalid: bad; mend"]);
        assert_eq!((findings.omitted_errors(), findings.rejection_code()), (1, Some(500)));
    }

    #[test]
    fn long_text_is_cut_between_characters() {
        assert_eq!(clipped(&format!("a{}", "é".repeat(5000))), format!("a{}…", "é".repeat(1023)));
    }

    #[test]
    fn plain_text_is_told_at_every_place_in_a_word() {
        for (c, before) in ('\0'..='\u{ff}').flat_map(|c| (0..10).map(move |before| (c, before))) {
            let text = format!("{}{c}{}", " ".repeat(before), "~".repeat(9 - before));
            assert_eq!(is_plain_ascii(&text), matches!(c, ' '..='~'), "{text:?}");
        }
    }

    #[test]
    fn control_characters_are_escaped() {
        assert_eq!(Printable("a\n\u{1b}[0m\u{202e}é").to_string(), r"a\n\u{1b}[0m\u{202e}é");
    }
}
