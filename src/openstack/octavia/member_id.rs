//! A member's id. A cluster may have hundreds of thousands, so one that is a UUID takes no memory of its own.

use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use uuid::Uuid;
use uuid::fmt::Hyphenated;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "String")]
pub enum MemberId {
    /// The member is only planned, or was not read back.
    #[default]
    Unknown,
    Uuid(Uuid),
    Other(Arc<str>),
}

impl From<String> for MemberId {
    fn from(text: String) -> Self {
        // Any other spelling would not be sent back as it came.
        let has_the_usual_spelling = text.len() == Hyphenated::LENGTH && !text.contains(char::is_uppercase);
        match Uuid::try_parse(&text) {
            Ok(uuid) if has_the_usual_spelling => Self::Uuid(uuid),
            _ => Self::Other(text.into()),
        }
    }
}

impl fmt::Display for MemberId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => Ok(()),
            Self::Uuid(uuid) => uuid.fmt(f),
            Self::Other(text) => text.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_written_as_it_was_read() {
        let usual = "0b9a6f0e-5a51-4c3b-9d57-7f1f3f1f6a11";
        for text in [usual, &usual.to_uppercase(), &usual.replace('-', ""), "member-1", ""] {
            let id = MemberId::from(text.to_owned());
            assert_eq!(id.to_string(), text);
            assert_eq!(matches!(id, MemberId::Uuid(_)), text == usual);
        }
    }
}
