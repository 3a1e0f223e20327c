//! A Kubernetes cloud controller manager for OpenStack. `docs/architecture.md` has the data flow and the invariants.

pub mod config;
pub mod openstack;
pub mod telemetry;
pub mod write_gate;
