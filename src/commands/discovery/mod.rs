//! What lets a command run without flags: it finds the controller in the cluster, and uses its flags and its Secret.
//!
//! `setup` decides where the flags and the configuration come from. `search` finds the controller's `workload`, whose
//! `variables` and `volumes` are then read, into memory only.

mod error;
mod search;
mod setup;
mod variables;
mod volumes;
mod workload;

pub use setup::complete;
