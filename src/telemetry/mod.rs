//! What the process tells the outside about itself. Any module may use this one; it uses none of them.

mod cloud_label;
mod json_log;
pub mod logs;
pub mod metrics;
pub mod readiness;
pub mod redact;
mod unprintable;

pub use cloud_label::CloudLabel;
pub use unprintable::is_unprintable;
