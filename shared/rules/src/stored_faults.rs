//! Lets an update keep a fault that is already stored, so that nobody is locked out of a rollback.

use std::collections::BTreeSet;

use crate::collect::InsertAll;
use crate::{Finding, Findings, Json, Severity};

/// Faults beyond this many in one object stay errors, which bounds the memory of a request.
const MAX_COMPARED: usize = 1000;

/// What makes a fault of the new object the one that is stored.
#[derive(Clone, Copy)]
pub(crate) enum Same {
    RuleAndPath,
    /// The message too, which quotes the values.
    Wording,
}

impl Same {
    fn key(self, finding: &Finding) -> [&str; 3] {
        let message = match self {
            Self::RuleAndPath => "",
            Self::Wording => &finding.message,
        };
        [finding.rule.id, &finding.path, message]
    }

    /// Runs `check` on the new object. Each error that it also finds in the stored one is only a warning.
    pub(crate) fn spare_stored<'a>(
        self,
        new: Json<'a>,
        stored: Option<Json<'a>>,
        findings: &mut Findings,
        mut check: impl FnMut(Json<'a>, &mut Findings),
    ) {
        let Some(stored) = stored else { return check(new, findings) };
        let (mut in_new, mut in_stored) = (Findings::keeping(MAX_COMPARED), Findings::keeping(MAX_COMPARED));
        check(new, &mut in_new);
        if in_new.rejects() {
            check(stored, &mut in_stored);
        }
        let errors = in_stored.kept().iter().filter(|finding| finding.severity == Severity::Error);
        let known: BTreeSet<_> = errors.map(|finding| self.key(finding)).insert_all();
        findings.append_softening(in_new, |finding| known.contains(&self.key(finding)));
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::Path;
    use crate::rule::WRONG_TYPE;
    use crate::testing::yaml;

    fn no_negatives(list: Json, findings: &mut Findings) {
        for (index, number) in
            list.items().filter_map(Json::int).enumerate().filter(|(_, number)| *number < 0)
        {
            findings.invalid(&WRONG_TYPE, &Path::ROOT.index(index), number).help("negate it");
        }
    }

    #[rstest]
    #[case::a_create(Same::RuleAndPath, None, [Severity::Error, Severity::Error])]
    #[case::only_the_stored_fault(Same::RuleAndPath, Some("[-9, 1]"), [Severity::Warning, Severity::Error])]
    #[case::only_the_same_value(Same::Wording, Some("[-9, -2]"), [Severity::Error, Severity::Warning])]
    fn sparing(#[case] same: Same, #[case] stored: Option<&str>, #[case] expected: [Severity; 2]) {
        let mut findings = Findings::keeping(9);
        same.spare_stored(yaml("[-1, -2]"), stored.map(yaml), &mut findings, no_negatives);
        assert_eq!(findings.kept().iter().map(|finding| finding.severity).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_new_fault_cannot_hide_behind_many_stored_ones() {
        let faults = |count| yaml(&format!("{:?}", vec![-1; count]));
        let rejects = |new, stored| {
            let mut findings = Findings::keeping(50);
            Same::RuleAndPath.spare_stored(faults(new), Some(faults(stored)), &mut findings, no_negatives);
            findings.rejects()
        };
        assert_eq!([rejects(60, 60), rejects(61, 60), rejects(1001, 1000)], [false, true, true]);
    }
}
