//! Counts and lists in messages.

use std::fmt::Display;

/// `1 Node`, `2 Nodes`.
pub fn count(number: usize, noun: &str) -> String {
    let plural_ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{plural_ending}")
}

/// A list short enough for an Event.
pub fn short_list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    const MOST_SHOWN: usize = 8;
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(MOST_SHOWN).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        hidden => format!("{} and {hidden} more", shown.join(", ")),
    }
}
