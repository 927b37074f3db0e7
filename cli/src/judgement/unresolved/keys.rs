//! What the key above a string says about it.

/// How the keys end whose values name something. Rules compare such values with each other.
const NAME_KEYS: [&str; 9] =
    ["name", "names", "namespace", "service", "ingress", "ingresses", "host", "subset", "routes"];

/// The nearest key above a string. A string that is itself a key has none.
pub(super) type Key<'a> = Option<&'a str>;

pub(super) fn is_name(key: Key) -> bool {
    key.map(str::to_ascii_lowercase).is_some_and(|key| NAME_KEYS.iter().any(|end| key.ends_with(end)))
}
