//! The members that a pool should have, and the steps that give them to it.
//!
//! - While it is unknown what they should be, or no Node is eligible, the present members stay.
//! - A member starts from its present state, so that other people's edits survive.
//! - A Node joins only while it is Ready.
//! - One that leaves is drained first, and one that is down goes at once, unless no other would take its traffic.

mod advice;
mod backends;
mod desired;
mod draining;
mod other_clouds;
mod rotation;
mod steps;

pub(super) use desired::{MonitorPort, desired};
pub(super) use other_clouds::leaves_out_pod;
pub(super) use steps::{Destination, MOST_SINGLE_DELETIONS, deletions, steps};
