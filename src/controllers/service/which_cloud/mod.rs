//! Which cloud serves each Service. Only that cloud's controller acts on it, and one that no cloud serves stays as it
//! is.
//!
//! - `record` is what is stored on the Service before anything is made for it.
//! - `rules` decides, with no I/O.
//! - `lookup` applies the rules to the clouds as they are, and remembers the answers.
//! - `report` tells a Service why no cloud serves it.

mod lookup;
mod record;
mod report;
mod rules;
#[cfg(test)]
mod tests;

pub use lookup::Lookup;
pub use record::{CloudRecord, must_be_recorded};
pub use report::report_for_ever;
pub use rules::{Finding, Request, may_have_resources};
