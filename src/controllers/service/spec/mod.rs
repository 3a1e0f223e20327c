//! Parses a Service and cloud.conf into a [`crate::balancer::spec::LoadBalancerSpec`].
//!
//! It never fails. A malformed value becomes a problem and a frozen setting, so the rest of the Service goes on.

mod limits;
mod networks;
mod port;
mod precautions;
mod service;
mod tags;
mod tls;

pub use port::names as port_names;
pub use service::{member_ready_timeout, parse_spec};
