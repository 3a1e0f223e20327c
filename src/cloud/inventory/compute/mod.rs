//! The project's servers and their ports.
//!
//! Lists fill the tables, direct reads correct single rows, and a port is edited under a revision check.

mod deleted;
mod lists;
mod port_edits;
mod reads;
mod tables;

pub use deleted::DeletedServers;
pub use port_edits::PortEdit;
pub use tables::{Compute, ServerPorts};
