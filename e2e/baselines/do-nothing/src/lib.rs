//! A module that accepts everything unread. What it costs is the host's own share.

#![cfg(target_family = "wasm")]

#[unsafe(no_mangle)]
extern "C" fn wapc_init() {
    wapc_guest::register_function("protocol_version", |_| Ok(br#""v1""#.to_vec()));
    wapc_guest::register_function("validate_settings", |_| Ok(br#"{"valid":true}"#.to_vec()));
    wapc_guest::register_function("validate", |_| Ok(br#"{"accepted":true}"#.to_vec()));
}
