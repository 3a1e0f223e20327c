//! Which of the project's load balancers, floating IPs, security groups and certificates are orphans. It makes no call.
//!
//! - Only our tag makes an orphan. A name makes a lookalike.
//! - What a Service uses, or another cluster has tagged, is not listed.
//! - A tag can be copied with a backup, so the servers behind a resource can overrule it: see [`doubt`].
//! - A floating IP, a security group and a certificate stay if their load balancer stays.

mod certificates;
mod classification;
mod doubt;
mod floating_ips;
mod input;
mod items;
mod load_balancers;
mod own_parts;
mod security_groups;
#[cfg(test)]
mod tests;

pub use input::ClassifyInput;
pub use items::classify;
pub use own_parts::OwnParts;
