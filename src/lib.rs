//! A Kubernetes cloud controller manager for OpenStack. `docs/architecture.md` has the data flow and the invariants.

pub mod change;
pub mod config;
pub mod context;
pub mod inventory;
pub mod openstack;
pub mod kubernetes;
pub mod telemetry;
pub mod write_gate;
