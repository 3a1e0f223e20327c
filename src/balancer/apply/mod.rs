//! Makes one planned write, and tells the inventory what came of it. A write that is already done counts as success.
//!
//! The Service controller and the `orphans` command both write through here.

mod actions;
mod applied;
mod assumptions;
mod certificates;
mod floating_ips;
mod missing_router;
mod octavia;
mod races;
mod security_groups;

pub use actions::apply;
pub use applied::Applied;
