//! cloud.conf, clouds.yaml and the Secret's contents, parsed into types.

mod access;
mod sections;

pub use access::{Access, Credential, InDomain, Interface, Login, Reference, Scope, Secret, Tls};
pub use sections::{LoadBalancerConfig, NetworkingConfig, Placement, RouteConfig};
