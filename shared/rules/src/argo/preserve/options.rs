//! The settings of `rollout-ingress-preserve`.

use crate::{InvalidSettings, Settings, Severity};

const USERS_SETTING: &str = "controllerUsers";
const PARTS_SETTING: &str = "parts";

/// Who may change what a Rollout owns, and what is put back for everyone else.
#[derive(Clone, Debug)]
pub struct Options {
    controller_users: Vec<String>,
    pub(super) parts: Parts,
    pub(super) migrate_legacy_record: bool,
    pub(super) on_lookup_error: Severity,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Parts {
    pub(super) annotations: bool,
    pub(super) labels: bool,
    pub(super) spec: bool,
}

impl Options {
    /// Reads the settings.
    pub fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        let users = settings.list(
            USERS_SETTING,
            &["system:serviceaccount:*:*argo-rollouts*"],
            "Usernames whose writes pass untouched. `*` is any run of characters without `:`. If the controller is not matched, its weight changes are undone.",
        )?;
        if users.is_empty() {
            return Err(InvalidSettings::new(
                USERS_SETTING,
                "must name the controller, or its writes are undone",
            ));
        }
        Ok(Self {
            controller_users: users.into_iter().map(str::to_owned).collect(),
            parts: Parts::read(&settings.list(
                PARTS_SETTING,
                &["annotations"],
                "What is put back: any of `annotations`, `labels` and `spec`.",
            )?)?,
            migrate_legacy_record: settings.flag(
                "migrateLegacyRecord",
                false,
                "Moves live Rollouts' entries from `managed-alb-actions` to `managed-alb-annotations`.",
            )?,
            on_lookup_error: settings.on_lookup_error()?,
        })
    }

    pub(super) fn is_controller(&self, username: &str) -> bool {
        self.controller_users.iter().any(|pattern| matches_username(pattern, username))
    }
}

impl Parts {
    fn read(names: &[&str]) -> Result<Self, InvalidSettings> {
        let refusal =
            || InvalidSettings::new(PARTS_SETTING, "expected one or more of `annotations`, `labels`, `spec`");
        let mut parts = Self::default();
        for name in names {
            match *name {
                "annotations" => parts.annotations = true,
                "labels" => parts.labels = true,
                "spec" => parts.spec = true,
                _ => return Err(refusal()),
            }
        }
        if names.is_empty() { Err(refusal()) } else { Ok(parts) }
    }
}

fn matches_username(pattern: &str, username: &str) -> bool {
    let mut segments = username.split(':');
    pattern.split(':').all(|pattern| segments.next().is_some_and(|segment| matches_segment(pattern, segment)))
        && segments.next().is_none()
}

/// Taking each piece at its first occurrence leaves the most room for the rest, so nothing backtracks.
fn matches_segment(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    let mut pieces = middle.split('*').filter(|piece| !piece.is_empty());
    between.and_then(|text| pieces.try_fold(text, |text, piece| Some(text.split_once(piece)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::exact("a:b", "a:b", true)]
    #[case::whole_name("a:b", "a:bc", false)]
    #[case::empty_run("a:*b*", "a:b", true)]
    #[case::star_stops_at_a_colon("a:*", "a:b:c", false)]
    #[case::fewer_segments("a:*", "a", false)]
    #[case::ends_do_not_overlap("ab*bc", "abc", false)]
    #[case::pieces_in_order("*a*b*", "xbxax", false)]
    #[case::several_pieces("*a**b*c", "bacbc", true)]
    fn usernames(#[case] pattern: &str, #[case] username: &str, #[case] expected: bool) {
        assert_eq!(matches_username(pattern, username), expected);
    }
}
