//! Kubewarden's guest protocol for tidegate's policies.
//!
//! Only [`export!`] and the `wapc` module know waPC. The rest runs natively too, so that tests can
//! hold a module and its native build to the same bytes. That needs the default feature `native`.

#[cfg(any(target_family = "wasm", feature = "native"))]
mod host_cluster;
#[cfg(any(target_family = "wasm", feature = "native"))]
mod host_error;
#[cfg(any(target_family = "wasm", feature = "native"))]
mod protocol;
#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub mod wapc;

#[cfg(any(target_family = "wasm", feature = "native"))]
pub use host_cluster::HostCall;
#[cfg(any(target_family = "wasm", feature = "native"))]
pub use protocol::{findings, validate, validate_settings};

/// Exports a policy: as `DEFINITION` and `RULE_SETS` for native programs, and as a waPC guest on Wasm.
///
/// It takes a type that implements `Policy` and `Rulebook`, and the policy's name. The older form, with
/// lists of rules as a third argument, still works, but its rules have no docs.
#[macro_export]
macro_rules! export {
    ($policy:ty, $name:literal) => {
        /// The rules that this policy can report, with their docs.
        pub const RULE_SETS: &[::tidegate_rules::RuleSet] = <$policy as ::tidegate_rules::Rulebook>::RULES;

        $crate::export!(@with $policy, $name, &::tidegate_rules::RuleSet::lists::<{ RULE_SETS.len() + 1 }>(RULE_SETS));
    };
    ($policy:ty, $name:literal, [$($rules:expr),* $(,)?]) => {
        $crate::export!(@with $policy, $name, &[$($rules,)* ::tidegate_rules::rule::READING]);
    };
    (@with $policy:ty, $name:literal, $rules:expr) => {
        /// This policy, for programs that link it natively.
        pub const DEFINITION: ::tidegate_rules::Definition = ::tidegate_rules::Definition {
            name: $name,
            rules: $rules,
            metadata: include_str!("../metadata.yml"),
            deployment: include_str!("../deployment.yml"),
            readme: include_str!("../README.md"),
            configure: ::tidegate_rules::policy::boxed::<$policy>,
        };

        #[cfg(target_family = "wasm")]
        #[unsafe(no_mangle)]
        extern "C" fn wapc_init() {
            $crate::wapc::register::<$policy>();
        }
    };
}
