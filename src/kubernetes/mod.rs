//! The Kubernetes API: clients, watches, work queues, Events and the Lease. Nothing here knows OpenStack's types.

pub mod client;
pub mod error;
pub mod events;
pub mod field_owners;
pub mod heartbeats;
pub mod identity;
pub mod lease;
pub mod lenient;
pub mod node;
pub mod object;
pub mod permission;
pub mod pod;
pub mod provider_id;
pub mod queue;
pub mod secret;
pub mod service;
pub mod store;
pub mod substitutes;
pub mod watch;

pub use error::Error;
