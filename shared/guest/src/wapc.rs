//! Binds the protocol to waPC.

use kubewarden_policy_sdk::protocol_version_guest;
use tidegate_rules::Policy;
use tidegate_rules::policy::boxed;
use wapc_guest::{host_call, register_function};

use crate::{validate, validate_settings};

/// Registers the three functions that Kubewarden calls.
pub fn register<P: Policy + 'static>() {
    register_function("protocol_version", protocol_version_guest);
    register_function("validate_settings", |payload| Ok(validate_settings(boxed::<P>, payload)?));
    register_function("validate", |payload| Ok(validate(boxed::<P>, payload, &kubernetes)?));
}

fn kubernetes(operation: &str, payload: &[u8]) -> Result<Vec<u8>, String> {
    host_call("kubewarden", "kubernetes", operation, payload).map_err(|error| error.to_string())
}
