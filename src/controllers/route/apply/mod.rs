//! Makes a plan's writes in the cloud. The Nodes' conditions are set later, by `report`.
//!
//! [`batches`] decides which steps go together, and [`applier`] sends them, through [`ports`] where they edit a port.

pub mod applier;
pub mod batches;
mod many_ports;
mod ports;
