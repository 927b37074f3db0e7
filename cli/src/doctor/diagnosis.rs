//! What the checks found, and its text.

use std::fmt::{self, Display};

use tidegate_rules::finding::Printable;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Ok,
    Note,
    NotChecked,
    Fault,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Outcome {
    status: Status,
    message: String,
    help: Option<String>,
}

impl Outcome {
    pub(super) fn ok(message: impl Into<String>) -> Self {
        Self { status: Status::Ok, message: message.into(), help: None }
    }

    pub(super) fn note(message: impl Into<String>) -> Self {
        Self { status: Status::Note, ..Self::ok(message) }
    }

    pub(super) fn not_checked(reason: impl Into<String>, help: impl Into<String>) -> Self {
        Self { status: Status::NotChecked, message: reason.into(), help: Some(help.into()) }
    }

    pub(super) fn fault(problem: impl Into<String>, repair: impl Into<String>) -> Self {
        Self { status: Status::Fault, message: problem.into(), help: Some(repair.into()) }
    }
}

/// The outcomes of one check. Each is there once, with all that it holds for.
pub(super) struct Section {
    title: &'static str,
    outcomes: Vec<(Outcome, Vec<String>)>,
}

impl Section {
    pub(super) fn new(title: &'static str) -> Self {
        Self { title, outcomes: Vec::new() }
    }

    pub(super) fn add(&mut self, outcome: Outcome) {
        self.outcomes.push((outcome, Vec::new()));
    }

    pub(super) fn add_for(&mut self, subject: &str, outcome: Outcome) {
        match self.outcomes.iter_mut().find(|(known, _)| *known == outcome) {
            Some((_, subjects)) if subjects.iter().any(|known| known == subject) => {}
            Some((_, subjects)) => subjects.push(subject.to_owned()),
            None => self.outcomes.push((outcome, vec![subject.to_owned()])),
        }
    }
}

impl Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.title)?;
        let mut line = |label: &str, text: &str| writeln!(f, "  {label:<11}  {}", Printable(text));
        for (Outcome { status, message, help }, subjects) in &self.outcomes {
            let label = match status {
                Status::Ok => "ok",
                Status::Note => "note",
                Status::NotChecked => "not checked",
                Status::Fault => "FAULT",
            };
            line(label, message)?;
            match subjects.len() {
                0 => {}
                count @ 4.. if *status == Status::Ok => line("", &format!("for: {count} policies"))?,
                _ => line("", &format!("for: {}", subjects.join(", ")))?,
            }
            if let Some(help) = help {
                line("", &format!("help: {help}"))?;
            }
        }
        Ok(())
    }
}

pub(crate) struct Diagnosis(pub(super) Vec<Section>);

impl Diagnosis {
    pub(crate) fn count(&self, status: Status) -> usize {
        let outcomes = self.0.iter().flat_map(|section| &section.outcomes);
        outcomes.filter(|(outcome, _)| outcome.status == status).count()
    }

    pub(crate) fn summary(&self) -> String {
        let faults = self.count(Status::Fault);
        let noun = if faults == 1 { "fault" } else { "faults" };
        format!("{faults} {noun}, {} not checked", self.count(Status::NotChecked))
    }
}

impl Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0
            .iter()
            .filter(|section| !section.outcomes.is_empty())
            .try_for_each(|section| writeln!(f, "{section}"))
    }
}
