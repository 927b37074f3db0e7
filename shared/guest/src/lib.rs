//! Kubewarden's guest protocol for tidegate's policies.
//!
//! Only [`export!`] and the `wapc` module know waPC. The rest runs natively too, so that tests can
//! hold a module and its native build to the same bytes.

mod host_cluster;
mod host_error;
mod protocol;
#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub mod wapc;

pub use host_cluster::HostCall;
pub use protocol::{validate, validate_settings};

/// Exports a policy: as `DEFINITION` for native programs, and as a waPC guest on Wasm.
///
/// It takes the policy's type, its name, and the lists of rules that it can report.
#[macro_export]
macro_rules! export {
    ($policy:ty, $name:literal, [$($rules:expr),* $(,)?]) => {
        /// This policy, for programs that link it natively.
        pub const DEFINITION: ::tidegate_rules::Definition = ::tidegate_rules::Definition {
            name: $name,
            rules: &[$($rules,)* ::tidegate_rules::rule::READING],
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
