//! The planner: from an owner and what was observed to the steps that are left. It does no I/O and reads no clock.
//!
//! - Each step leaves a state from which the next plan goes on, so any step can be the last before a crash.
//! - What restricts comes first, then what builds, then what exposes, and last what cannot be undone.
//! - Whether a floating IP is released is decided in one place: [`floating_ip::release`].
//!
//! [`planner`] is the way in. Its tables start from real Services, and so are in `controllers/service/tests`.

mod action;
mod address;
mod asked_tags;
mod body_limit;
mod certificate_copies;
mod certificates;
mod choice;
mod cidrs;
mod create;
mod deferring;
pub mod deletion;
mod desired_listener;
mod difference;
mod emptying;
mod exposure;
mod failover;
mod fixed_settings;
mod floating_ip;
mod gated_pods;
mod input;
mod maintenance;
mod member_addresses;
mod members;
mod moving;
mod naming;
mod new_balancer;
mod octavia_write;

mod ovn;
mod planner;
mod ports;
mod protection;
mod removal;
mod replace_on_change;
mod replace_on_error;
mod security_group;
mod serving;
mod status;
mod step;
mod subnets;
mod vanished;

pub use action::Action;

pub use octavia_write::Write;
pub use planner::plan;
pub use status::{FinalizerRemoval, GateStatus, Plan, PodMembership, Readiness, Status};
pub use step::{Cause, Stage, Step, StepGroup};
