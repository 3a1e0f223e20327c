//! Leader election on the Lease that the Go controller uses, with only get, create and update.
//!
//! Every write carries the version that was read, so two candidates cannot both win. The write gate is opened only
//! until a moment before any rival may take over, counted from before the renewal was sent.

mod election;
mod leader;
mod lock;
mod rules;
mod watchdog;

pub use election::Election;
pub use leader::{Leader, read_leader};
pub use rules::{LeaseSettings, Timings};
pub use watchdog::Watchdog;
