//! An id type for each kind of resource, so that passing one kind for another does not compile.
//!
//! An id is opaque text, and a clone shares it. It compares only with an id of its own kind, and exactly: where a
//! person may have typed it, the caller chooses `eq_ignore_ascii_case` or `to_lowercase`.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(Arc<str>);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }

            pub fn is_empty(&self) -> bool {
                self.0.is_empty()
            }

            pub fn eq_ignore_ascii_case(&self, other: &Self) -> bool {
                self.0.eq_ignore_ascii_case(&other.0)
            }

            pub fn to_lowercase(&self) -> Self {
                Self(lowercase(&self.0))
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.into())
            }
        }

        impl From<String> for $name {
            fn from(text: String) -> Self {
                Self(text.into())
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.0, f)
            }
        }

        /// Prints as a `str` does, because messages quote ids with `{:?}`.
        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(&self.0, f)
            }
        }
    )*};
}

ids! {
    ServerId,
    /// Of a flavor of Nova or of Octavia.
    FlavorId,
    ProjectId,
    NetworkId,
    SubnetId,
    PortId,
    RouterId,
    FloatingIpId,
    SecurityGroupId,
    /// Of a security group's rule.
    RuleId,
    LoadBalancerId,
    ListenerId,
    PoolId,
    MonitorId,
    /// Of a secret in Barbican.
    SecretId,
    /// Of a Kubernetes object.
    Uid,
    /// The identity that a cluster writes into its ownership tags.
    ClusterId,
}

/// Nearly every id is in lower case already, and is then shared and not copied.
fn lowercase(text: &Arc<str>) -> Arc<str> {
    if text.is_ascii() && !text.bytes().any(|byte| byte.is_ascii_uppercase()) {
        return text.clone();
    }
    text.to_lowercase().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_printed_serialised_and_lowered_as_its_text_is() {
        for text in ["", "ab-1", "AB-1", "É \"b\"\n"] {
            let id = ServerId::from(text);
            assert_eq!(format!("{id} {id:?} {id:>8}"), format!("{text} {text:?} {text:>8}"));
            assert_eq!(serde_json::to_value(&id).unwrap(), text);
            assert_eq!(serde_json::from_value::<ServerId>(text.into()).unwrap(), id);
            assert_eq!(id.to_lowercase().as_str(), text.to_lowercase());
        }
    }
}
