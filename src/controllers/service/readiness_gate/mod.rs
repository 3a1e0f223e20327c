//! The readiness gate `loadbalancer.openstack.org/member-ready`, which holds a pod until it is a working member.
//!
//! - A pod that only this gate keeps from being Ready is made a member. Each reconcile says which of those work.
//! - `gates` lets a pod pass once all its Services have said so. It needs no cloud, so no broken Service or cloud holds
//!   a pod past its time-out.
//! - `rules` decides, with no I/O.

mod gates;
mod rules;

pub use gates::Gates;
pub use rules::has_as_a_member;
