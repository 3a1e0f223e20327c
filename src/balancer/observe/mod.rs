//! Gathers what the planner needs: from the inventory where it can, and from the cloud where it must. It only reads.
//!
//! [`observer`] has the order of the work. Each other file finds one part, and keeps what it decides on the way in
//! functions that do no I/O.

mod backends;
mod certificates;
mod children;
mod hosts;
mod load_balancers;
mod member_health;
mod networks;
pub mod observer;
mod outside;
mod pods;
mod right_project;
mod security_group_list;
mod security_groups;
mod served;
pub mod sources;
pub mod stored_certificates;
#[cfg(test)]
mod testing;
mod topology;
mod untagged;
