//! What a release made public and has since been replaced. Each item forwards to its replacement,
//! and is re-exported from the module that used to hold it. Nothing else in this crate uses them.

#![allow(deprecated, reason = "these items are written in terms of each other")]

pub(crate) mod argo_alb;
pub(crate) mod argo_preserve;
pub(crate) mod argo_routing;
pub(crate) mod cluster_api;
pub(crate) mod gardener;
pub(crate) mod knative;
pub mod knative_rules;
pub(crate) mod kruise;
mod kube;
pub(crate) mod shape;

use crate::{Rule, RuleSet};

/// Declares the constants by which a release named the rules of a policy, and its list of them.
macro_rules! released_rules {
    ($list:ident of $policy:ty: $($name:ident = $id:literal,)+) => {
        $(
            #[doc = concat!("The rule `", $id, "`.")]
            #[deprecated = "look for its id in the policy's `Rulebook::RULES`"]
            pub const $name: $crate::Rule = super::rule_with_id(<$policy as $crate::Rulebook>::RULES, $id);
        )+
        /// Some of the rules of a policy.
        #[deprecated = "use the policy's `Rulebook::RULES`"]
        pub const $list: &[$crate::Rule] = &[$($name),+];
    };
}
use released_rules;

#[expect(clippy::panic, reason = "it runs in the compiler, so a released id that is gone stops the build")]
const fn rule_with_id(mut sets: &[RuleSet], id: &str) -> Rule {
    while let [set, later_sets @ ..] = sets {
        let mut rules = set.rules;
        while let [rule, later_rules @ ..] = rules {
            if rule.id.eq_ignore_ascii_case(id) {
                return Rule { id: rule.id, summary: rule.summary };
            }
            rules = later_rules;
        }
        sets = later_sets;
    }
    panic!("a released rule is gone")
}
