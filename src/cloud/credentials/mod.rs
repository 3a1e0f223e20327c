//! From `--cloud-config` to a configuration and a logged-in client, for the daemon and the operator's commands alike.
//!
//! Each cloud has its own of everything here. [`CloudSource`] reads the files and the Secret, and [`Rotation`] follows
//! them from then on. Where the files leave the project or the region open, the choice falls on the one that holds the
//! Nodes' servers. All that is needed from Kubernetes comes through a [`ClusterReader`].

mod cluster;
mod error;
mod files;
mod health;
mod node_sample;
mod project;
mod region;
mod reload;
mod rotation;
mod secret;
mod source;
mod warning_log;

pub use cluster::ClusterReader;
pub use error::{ChoiceError, ClusterError, Error};
pub use health::{expiry_warning, project_warning};
pub use node_sample::SampledNode;
pub use region::RegionChooser;
pub use rotation::Rotation;
pub use secret::{SecretRead, SecretSink};
pub use source::{Caller, CloudOptions, CloudSource, CloudSources, Opened};

/// The parts of `/readyz` that each cloud has on a standby too.
pub const LOGIN_READINESS_PARTS: [&str; 2] = [reload::READINESS_PART, health::READINESS_PART];
