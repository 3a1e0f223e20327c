//! A Kubernetes cloud controller manager for OpenStack.
//!
//! `docs/explanation/architecture.md` follows a Service through the code, and has the invariants.
//! Each module may use only those that are named before it here.
//!
//! - [`model`] and [`telemetry`]: ids, plans and problems; logs and metrics.
//! - [`outbound`]: proxies and TLS, for both clients.
//! - [`config`]: cloud.conf and clouds.yaml.
//! - [`openstack`] and [`kubernetes`]: the two APIs. Neither knows the other.
//! - [`cloud`]: each cloud's credentials, scope and inventory.
//! - [`balancer`]: makes a load balancer match its owner's spec.
//! - [`controllers`]: the Node, route and Service controllers.
//! - [`server`]: health and metrics over HTTPS.
//! - [`commands`]: flags, the daemon and the operator's commands.

pub mod balancer;
pub mod cloud;
pub mod commands;
pub mod config;
pub mod controllers;
pub mod kubernetes;
pub mod model;
pub mod openstack;
pub mod outbound;
pub mod server;
pub mod telemetry;
