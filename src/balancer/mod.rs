//! Makes an Octavia load balancer, with its floating IP and security group, match what its owner asks for.
//!
//! ```text
//! Owner, with its spec ─┐
//! Cluster (a trait) ────┼─> observe ─> plan ─> steps ─> apply
//! CloudScope ───────────┘                └───> status, for the owner's controller to publish
//! ```
//!
//! - Nothing here knows a Kubernetes type. An [`owner::Owner`] is a Service today, and the Service controller
//!   translates both ways.
//! - Only what is provably this cluster's is changed: [`tags`], [`ownership`] and [`served_cluster`] decide that.
//! - [`names`] keeps the forms that the Go controller needs to take over again.
//! - [`reconcile`] chooses the next step of a plan, and reads afresh what a create or a deletion rests on.

pub mod apply;
pub mod capabilities;
pub mod certificate;
pub mod cluster;
pub mod deferred;
mod digest;
pub mod endpoints;
pub mod error;
pub mod host;
pub mod keys;
pub mod names;
pub mod node;
mod observe;
pub mod observed;
pub mod observed_load_balancer;
pub mod owner;
pub mod ownership;
pub mod plan;
pub mod reasons;
pub mod reconcile;
pub mod recorded;
pub mod refusals;
pub mod served_cluster;
pub mod spec;
pub mod stored_certificate;
pub mod tags;
#[cfg(test)]
mod testing;
pub mod user_tags;
