//! A Kubernetes cloud controller manager for OpenStack. `docs/architecture.md` has the data flow and the invariants.

pub mod change;
pub mod commands;
pub mod config;
pub mod context;
pub mod endpoint;
pub mod inventory;
pub mod kubernetes;
pub mod load_balancers;
pub mod nodes;
pub mod openstack;
pub mod routes;
pub mod telemetry;
pub mod write_gate;
