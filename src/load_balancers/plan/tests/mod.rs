mod addresses;
mod doubts;
mod edits;
mod exposure;
mod features;
pub(in crate::load_balancers) mod fixture;
mod ownership;
mod reports;
mod vanished;
