//! Reads what the cloud says of one Node, with as few calls as the question allows. It never writes.
//!
//! - The inventory can show that nothing needs doing. Whatever is hard to undo is planned on fresh reads.
//! - Only a direct read shows that a server is missing. A list proves no absence.
//!
//! `fresh_enough` chooses how fresh the reads must be, and `observer` makes them with the help of the other files.

mod absences;
mod flavors;
mod fresh_enough;
mod freshness;
mod name_index;
mod node_index;
mod observer;
mod other_clusters;
mod ports;
mod servers;

pub use fresh_enough::fresh_enough_to_write;
pub use freshness::Freshness;
pub use name_index::NameIndex;
pub use node_index::NodeIndex;
pub use observer::Observer;
