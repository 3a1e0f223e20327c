//! What must still be true when a write is sent, which can be long after it was decided: it may wait for its turn, or
//! for a `Retry-After`.

use std::fmt;
use std::sync::Arc;

/// The default always holds.
#[derive(Clone, Default)]
pub struct Precondition(Option<Arc<dyn Fn() -> bool + Send + Sync>>);

impl Precondition {
    /// `holds` is asked just before each attempt.
    pub fn new(holds: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(holds)))
    }

    pub(super) fn holds(&self) -> bool {
        self.0.as_ref().is_none_or(|holds| holds())
    }
}

impl fmt::Debug for Precondition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Precondition").finish_non_exhaustive()
    }
}
