mod edits;
mod features;
pub(in crate::load_balancers) mod fixture;
mod ownership;
