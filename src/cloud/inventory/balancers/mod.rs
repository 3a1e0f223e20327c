//! The project's load balancers with their children, and the one poller that waits for Octavia's locks.
//!
//! - Octavia locks a load balancer after each write. However many are locked, one call a round finds those that are
//!   free again.
//! - What is read of the children during a lock may be half-made, so it is read again when the lock ends.
//! - Members are read only where their pool has changed. Those that we wrote are assumed, and read back later.

mod children;
mod deletions;
mod keys;
mod list_schedule;
mod locks;
mod members;
mod pace;
mod poller;
mod read_back;
mod tables;

pub use children::Children;
pub use keys::key_of_name;
pub use locks::{AfterLock, EndedLock};
pub use members::Members;
pub use tables::Balancers;
