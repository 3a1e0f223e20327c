//! The tables of the parser and of the planner, which start from real Services.

mod addresses;
mod adoption_window;
mod certificates;
mod clouds;
mod doubts;
mod edits;
mod exposure;
mod features;
pub(super) mod fixture;
mod gated_pods;
mod large_pools;
mod manifests;
mod members_elsewhere;
mod membership;
mod networks;
mod nodes;
mod ovn;
mod ownership;
mod replacement;
mod reports;
mod security_groups;
mod spec;
mod tags;
mod vanished;
