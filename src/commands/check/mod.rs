//! `check`: will the controller work here?
//!
//! [`command`] has the order of the checks. [`cloud`] and [`cluster`] are the two halves of the report, and each other
//! file is one check. A failure is a finding and not an error, and it ends only the checks that depend on it.

mod access;
mod annotated_ids;
mod choices;
mod cloud;
mod cluster;
mod command;
mod daemon_set;
mod demand;
mod findings;
mod networks;
mod nodes;
mod permissions;
mod quotas;
mod references;
mod scheduling;
mod services;

pub use access::probe;
pub use command::run;
pub use nodes::of_match as describe_match;
pub use references::providers;
