//! The types that every other module shares. Nothing here does I/O, or knows a type of Kubernetes or OpenStack.

pub mod backoff;
pub mod change;
pub mod cloud_name;
pub mod ids;
pub mod kubelet;
pub mod plan;
pub mod problem;
pub mod words;
pub mod write_gate;
