//! What to do about one Node, given what was observed. No I/O and no clock.
//!
//! `planner` puts the plan together. `deletion` has every condition for deleting a Node, and `addresses` and `labels`
//! say what a Node should have. `step` and `edit` are the writes.

mod addresses;
mod deletion;
mod edit;
mod labels;
mod messages;
mod planner;
mod step;
#[cfg(test)]
mod tests;

pub use deletion::{CONFIRMATION_DELAY, WhyKept};
pub use edit::Initialisation;
pub use planner::{NodePlan, Status, plan, while_the_cloud_fails};
pub use step::{Step, node_after};
