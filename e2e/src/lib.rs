//! The policy server's Wasm host, and the fixtures of the tests and benchmarks that need built modules.

pub mod api_server;
pub mod case;
pub mod host;
pub mod judge;
pub mod policy_server;
pub mod timing;

pub use tidegate_harness::files::{entries_of, in_repository, read_document, read_documents};
pub use tidegate_harness::{example, manifests, programs, response, session};

/// The JSON pointer of a value and of everything within it, parents first.
pub fn pointers(value: &serde_json::Value) -> Vec<String> {
    let items =
        value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
    let members = value
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, member)| (key.replace('~', "~0").replace('/', "~1"), member));
    let below = items
        .chain(members)
        .flat_map(|(step, child)| pointers(child).into_iter().map(move |rest| format!("/{step}{rest}")));
    std::iter::once(String::new()).chain(below).collect()
}
