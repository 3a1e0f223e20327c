//! The clouds that a cluster runs on: each one's credentials, its scope and its inventory.
//!
//! What was learnt in one scope says nothing about another, so every cache of cloud resources lives in a
//! [`CloudScope`] and ends with it. Nothing here knows a Kubernetes type; the Nodes and the Secret come in as data.

pub mod credentials;
pub mod failure;
pub mod inventory;
pub mod quotas;
mod registry;
mod scope;

pub use registry::{Cloud, CloudState, Clouds, NodeRecords, Opening};
pub use scope::{CloudScope, INVENTORY_READINESS_PART};
