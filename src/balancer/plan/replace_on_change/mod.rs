//! Replaces a load balancer to change what Octavia cannot change in place, and keeps its floating IP.
//!
//! 1. A second load balancer is built beside the first, which stays the target and goes on following the Service.
//! 2. Once it serves, the floating IP moves to it in one call. Nothing before that touches a client.
//! 3. It is then the target, and the first is left like any that a Service has moved away from.
//!
//! The tag `occm.replaces` and the floating IP show which step is next, so any step can be the last.
//!
//! [`pair`] finds the two, [`refusals`] says what rules a replacement out, [`readiness`] when it may get the clients,
//! and [`steps`] plans the rest.

mod pair;
mod readiness;
mod refusals;
mod steps;

pub(super) use pair::{Pair, rules_of_both};
pub(super) use steps::plan;
