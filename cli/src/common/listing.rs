//! Lists in a notice.

use std::fmt::Display;

/// Names the first few items and counts the rest, as in `a, b and 3 more`.
pub(crate) fn first_few(items: impl ExactSizeIterator<Item = impl Display>, limit: usize) -> String {
    let more = items.len().saturating_sub(limit);
    let names = items.take(limit).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    if more == 0 { names } else { format!("{names} and {more} more") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_beyond_the_limit_is_counted() {
        assert_eq!([first_few(1..3, 2), first_few(1..4, 2)], ["1, 2", "1, 2 and 1 more"]);
    }
}
