//! cloud.conf, clouds.yaml and the Secret's contents, parsed into types.
//!
//! [`Draft::read`] takes in cloud.conf. [`Draft::finish`] lays the Secret over it, fills the gaps from clouds.yaml,
//! reads the TLS files and chooses the logins. Problems are collected on the way, and none of them quotes a secret.

mod access;
mod changes;
mod clouds_yaml;
mod draft;
mod files;
mod gcfg;
mod global;
mod keys;
mod logins;
mod near_miss;
mod problems;
mod readings;
mod sections;
mod tls;
mod values;

pub use access::{Access, Credential, InDomain, Interface, Login, Reference, Scope, SecondReading, Secret, Tls};
pub use draft::{CloudConfig, Draft, Loaded, SecretReference};
pub use files::{Environment, SecretData};
pub use problems::{Problem, Problems};
pub use sections::{LoadBalancerConfig, NetworkingConfig, Placement, RouteConfig};
pub use values::parse_duration;

#[cfg(test)]
mod tests;
