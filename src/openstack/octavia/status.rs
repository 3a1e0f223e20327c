//! The `provisioning_status` that every resource of Octavia has.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Status {
    #[default]
    Active,
    Error,
    PendingCreate,
    PendingUpdate,
    PendingDelete,
    Deleted,
    /// Not a status of Octavia's: the object could not be decoded, and only its name and its tags are known.
    Unreadable,
    #[serde(other)]
    Unknown,
}

impl Status {
    /// Octavia is at work on it, and accepts no write.
    pub fn is_locked(self) -> bool {
        !matches!(self, Self::Active | Self::Error | Self::Deleted)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Active => "ACTIVE",
            Self::Error => "ERROR",
            Self::PendingCreate => "PENDING_CREATE",
            Self::PendingUpdate => "PENDING_UPDATE",
            Self::PendingDelete => "PENDING_DELETE",
            Self::Deleted => "DELETED",
            Self::Unreadable => "UNREADABLE",
            Self::Unknown => "UNKNOWN",
        }
    }
}
