//! What tells one cloud's metrics, log lines and parts of `/readyz` from another's.

use std::sync::Arc;

use tracing::Span;

/// The name of the span, which the text log shows at every level.
pub(super) const SPAN: &str = "cloud";

/// The default has no name, and adds nothing. It is for a process with one cloud, and for what belongs to no cloud.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct CloudLabel(Option<Arc<str>>);

impl CloudLabel {
    pub const NONE: Self = Self(None);

    pub fn named(name: &str) -> Self {
        Self(Some(name.into()))
    }

    pub fn name(&self) -> Option<&str> {
        self.0.as_deref()
    }

    /// Such as `west/inventory`.
    pub fn readiness_part(&self, part: &str) -> String {
        match self.name() {
            Some(name) => format!("{name}/{part}"),
            None => part.to_owned(),
        }
    }

    /// Whether `--cloud-name` is given.
    pub fn is_one_of_several(&self) -> bool {
        self.name().is_some()
    }

    /// For all that is done in this cloud. It has the highest level, so that no filter hides it from a warning.
    pub fn span(&self) -> Span {
        match self.name() {
            Some(name) => tracing::error_span!(parent: None, SPAN, name = %name),
            None => Span::none(),
        }
    }
}
