//! The names that follow from a new policy's name and its add-on's.

use anyhow::{Result, ensure};
use tidegate_catalog::Entry;

use crate::generate::latest_edition;

/// The add-on of a policy whose name suggests none.
const DEFAULT_ADD_ON: &str = "custom";

pub(super) struct Names<'a> {
    pub(super) policy: &'a str,
    pub(super) add_on: &'a str,
    /// The add-on's last policy, or `None` if the add-on is new.
    pub(super) sibling: Option<&'a Entry>,
    /// The next one, so that no upgrade enforces the policy unseen.
    edition: u32,
}

impl<'a> Names<'a> {
    /// Without an add-on, it takes that of a policy whose name starts with the same word.
    pub(super) fn new(policy: &'a str, add_on: Option<&'a str>, existing: &'a [Entry]) -> Result<Self> {
        let namesake = existing.iter().find(|other| other.name.split('-').next() == policy.split('-').next());
        let add_on = add_on.or(namesake.map(|other| &*other.deployment.add_on)).unwrap_or(DEFAULT_ADD_ON);
        for name in [policy, add_on] {
            ensure!(
                name.split('-').all(is_word),
                "`{name}` must be lower-case words joined by `-`, such as `knative-revision`"
            );
        }
        let sibling = existing.iter().rfind(|other| other.deployment.add_on == add_on);
        Ok(Self { policy, add_on, sibling, edition: latest_edition(existing) + 1 })
    }

    /// The add-on's folder in `shared/rules/src`.
    pub(super) fn add_on_module(&self) -> String {
        match self.add_on {
            "argo-rollouts" => "argo".to_owned(),
            "openkruise" => "kruise".to_owned(),
            other => other.replace('-', "_"),
        }
    }

    /// The policy's file in that folder. It gets a suffix where it could clash with a keyword or the folder.
    pub(super) fn module(&self) -> String {
        let module = self.policy.replace('-', "_");
        if module.contains('_') && module != self.add_on_module() {
            module
        } else {
            format!("{module}_policy")
        }
    }

    pub(super) fn type_name(&self) -> String {
        let capitalised = |word: &str| {
            let (first, rest) = word.split_at_checked(1).unwrap_or_default();
            first.to_uppercase() + rest
        };
        self.module().split('_').map(capitalised).collect()
    }

    /// A template with its placeholders replaced.
    pub(super) fn fill(&self, template: &str) -> String {
        let category = self.sibling.map(|sibling| sibling.annotation("io.kubewarden.policy.category"));
        template
            .replace("__name__", self.policy)
            .replace("__add-on__", self.add_on)
            .replace("__add_on_module__", &self.add_on_module())
            .replace("__category__", category.unwrap_or(self.add_on))
            .replace("__edition__", &self.edition.to_string())
            .replace("__Type__", &self.type_name())
    }
}

fn is_word(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_lowercase())
        && word.chars().all(|letter| letter.is_ascii_lowercase() || letter.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_suggests_the_add_on_unless_one_is_given() {
        let existing = Entry::all().unwrap();
        let path = |policy, add_on| {
            let names = Names::new(policy, add_on, &existing).unwrap();
            format!("{}::{}::{}", names.add_on_module(), names.module(), names.type_name())
        };
        assert_eq!(path("rollout-pause", None), "argo::rollout_pause::RolloutPause");
        assert_eq!(path("rollout-pause", Some("openkruise")), "kruise::rollout_pause::RolloutPause");
        assert_eq!(path("match", None), "custom::match_policy::MatchPolicy");
        assert_eq!(path("a-b", Some("a-b")), "a_b::a_b_policy::ABPolicy");
    }

    #[test]
    fn a_name_that_cannot_be_a_folder_and_a_crate_is_refused() {
        for name in ["", "Route", "a_b", "a--b", "a-", "2a", "../a"] {
            assert!(Names::new(name, None, &[]).is_err(), "{name}");
            assert!(Names::new("a", Some(name), &[]).is_err(), "{name}");
        }
    }
}
