//! Which cloud each Node is in. The answer is kept in [`NodeInfo::cloud`](crate::kubernetes::node::NodeInfo::cloud),
//! and only that cloud's controllers then act on the Node. One that is in none stays as it is.
//!
//! - `rules` decides, with no I/O and no clock.
//! - `evidence` takes what the rules need from the inventories, without a call.
//! - `search` asks the clouds about new Nodes, each by itself, so that one that hangs holds up no other.
//! - `report` tells a Node why it is in no cloud.

mod evidence;
mod report;
mod rules;
mod search;
#[cfg(test)]
mod tests;

pub use search::{find_clouds_for_ever, find_clouds_once};
