//! cloud.conf, clouds.yaml and the Secret's contents, parsed into types.

mod sections;

pub use sections::{LoadBalancerConfig, NetworkingConfig, Placement, RouteConfig};
