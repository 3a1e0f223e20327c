//! Something that the operator should know about an object. It becomes an Event, and a line of a condition.

use serde::Serialize;

/// The message stays the same for as long as the trouble does, or a settled cluster would see writes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Problem {
    /// The reason of the Event and of the condition, such as `InvalidAnnotation`.
    pub reason: &'static str,
    pub message: String,
    pub severity: Severity,
}

/// In ascending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Everything is as asked, but may not be as meant.
    Advice,
    /// Something that was asked for is not in effect.
    Warning,
    /// The same, and nothing new is set up for the object until it has ended.
    Blocker,
}

impl Problem {
    pub fn advice(reason: &'static str, message: impl Into<String>) -> Self {
        Self { reason, message: message.into(), severity: Severity::Advice }
    }

    pub fn warning(reason: &'static str, message: impl Into<String>) -> Self {
        Self { reason, message: message.into(), severity: Severity::Warning }
    }

    pub fn blocker(reason: &'static str, message: impl Into<String>) -> Self {
        Self { reason, message: message.into(), severity: Severity::Blocker }
    }

    pub fn is_advice(&self) -> bool {
        self.severity == Severity::Advice
    }

    pub fn blocks(&self) -> bool {
        self.severity == Severity::Blocker
    }
}

/// Adds a problem unless it is there already, as several ports often have the same to say.
pub fn add_once(problems: &mut Vec<Problem>, problem: Problem) {
    if !problems.contains(&problem) {
        problems.push(problem);
    }
}

/// What stays the same when a refusal repeats. Each request to OpenStack has an id of its own.
pub fn without_request_ids(message: &str) -> String {
    let mut pieces = message.split(" (request id ");
    let mut wording = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        wording.push_str(piece.split_once(')').map_or("", |(_id, rest)| rest));
    }
    wording
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_request_id_is_taken_out_even_one_that_was_cut_short() {
        for (message, expected) in [
            ("refused (twice)", "refused (twice)"),
            ("refused (request id req-1); again (request id req-2)", "refused; again"),
            ("refused (request id req-", "refused"),
        ] {
            assert_eq!(without_request_ids(message), expected);
        }
    }
}
