//! The view of the cloud that all controllers share.
//!
//! Paged lists fill it once a period, and the replies to our own writes correct it in between. It is good enough
//! to find that nothing needs doing; a create or a deletion is first confirmed by a direct read.

pub mod balancers;
pub mod certificates;
pub mod compute;
pub mod forbidden_read;
pub mod index;
pub mod network;
mod row;
pub mod snapshot;
pub mod subnets;
pub mod table;
