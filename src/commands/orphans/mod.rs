//! `orphans`: the cloud resources that are this cluster's and that nothing needs.
//!
//! [`command`] has the steps, and [`connect`] gives it one scope for each cloud. [`search`] reads, [`classify`]
//! decides, and [`routes`] asks the route planner about routes and address pairs.
//!
//! - The cloud's write gate opens only once the operator has agreed.
//! - Each resource is read and classified again just before it is deleted.
//! - [`removal`] deletes with the planners' own steps, and has no write of its own.
//! - What is in use by running servers that do not report to this cluster is never deleted.

mod addresses;
mod api_server;
mod backend;
mod classify;
mod clone_check;
mod command;
mod connect;
mod error;
mod item;
mod listing;
mod read_topology;
mod removal;
mod removal_steps;
mod resource;
mod routes;
mod scope;
mod search;
mod selection;
mod snapshot;
mod tagged;
mod teardown;
mod topology;
mod usage;

pub use command::run;
