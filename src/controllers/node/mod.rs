//! The Node controller: which server each Node is, its labels and addresses, the shutdown taint and its deletion.
//!
//! **To find why a Node was or was not deleted, read `plan/deletion.rs`.** It lists every condition.
//!
//! `controller` says when a Node is reconciled, with `triggers`, `monitor` and `requeue`. `reconcile` ties the four
//! phases together:
//!
//! 1. `observe` reads what the cloud says of the Node, and `matching` tells which server it is.
//! 2. `plan` decides, with no I/O and no clock.
//! 3. `apply` makes one write to the Node.
//! 4. `report` sends the Events and sets the metrics.
//!
//! Each cloud has a controller of its own, for the Nodes that `which_cloud` has found in it.
//!
//! `preview` runs the first two for the operator's commands. This controller never writes to the cloud. What must
//! survive a restart is on the Node itself; `docs/reference/stored-formats.md` has the formats.

mod apply;
mod controller;
mod error;
mod matching;
mod monitor;
mod node_ip;
mod observe;
mod observed;
mod observed_server;
mod plan;
mod preview;
mod problems;
mod reconcile;
mod report;
mod requeue;
mod settings;
mod shared;
mod state;
#[cfg(test)]
mod testing;
mod triggers;
mod which_cloud;

pub use controller::run;
pub use matching::Evidence;
pub use plan::WhyKept;
pub use preview::{Inspection, Match, NodeMatch, inspect};
pub use problems::{CLOUD_UNKNOWN, server_not_found, why_held_back};
pub use settings::Settings;
pub use which_cloud::{find_clouds_for_ever, find_clouds_once};
