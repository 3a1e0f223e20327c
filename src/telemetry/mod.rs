//! What the process tells the outside about itself. Any module may use this one; it uses none of them.

pub mod logs;
pub mod metrics;
pub mod readiness;
pub mod redact;
