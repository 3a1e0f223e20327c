//! The name of one of the clouds that a cluster runs on.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

/// What the cloud of the unnamed `[Global]` section is called. It is stored on Nodes and Services.
const DEFAULT: &str = "default";

/// The `west` of `[Global "west"]`. [`CloudName::default`] is the cloud of the unnamed section.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct CloudName(Arc<str>);

impl CloudName {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_default(&self) -> bool {
        self.as_str() == DEFAULT
    }

    /// Whether it can be the value of a Node's label.
    pub fn is_valid(&self) -> bool {
        const LONGEST_LABEL_VALUE: usize = 63;
        let is_allowed = |character: char| character.is_ascii_alphanumeric() || matches!(character, '-' | '_' | '.');
        let name = self.as_str();
        name.len() <= LONGEST_LABEL_VALUE
            && name.chars().all(is_allowed)
            && name.starts_with(|first: char| first.is_ascii_alphanumeric())
            && name.ends_with(|last: char| last.is_ascii_alphanumeric())
    }

    /// The header of this cloud's section in cloud.conf, such as `[Global]` or `[Global "west"]`.
    pub fn header(&self, section: &str) -> String {
        if self.is_default() { format!("[{section}]") } else { format!("[{section} {:?}]", self.as_str()) }
    }
}

impl Default for CloudName {
    fn default() -> Self {
        Self::from(DEFAULT)
    }
}

impl From<&str> for CloudName {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

/// A name from an annotation is anyone's text, so one that no cloud can have is quoted and cut short.
impl fmt::Display for CloudName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_valid() {
            return f.write_str(self.as_str());
        }
        let beginning: String = self.as_str().chars().take(100).collect();
        write!(f, "{beginning:?}")
    }
}
