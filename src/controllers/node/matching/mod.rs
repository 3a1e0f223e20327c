//! Which server is this Node? All of it is pure, and `docs/explanation/nodes.md` has the rules with examples.
//!
//! Ids come before names, and a Node with a providerID is never matched in another way. Where there is no way to
//! choose between servers, none is chosen.

mod by_name;
mod hostname;
mod identify;
mod identity;
#[cfg(test)]
mod tests;

pub use by_name::{NoMatch, has_the_nodes_ip, match_by_name};
pub use hostname::{host_label, hostnames, likeness};
pub use identify::{NameMatching, has_same_ids, identify};
pub use identity::{Evidence, Identity};
