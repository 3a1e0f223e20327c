//! cloud.conf, clouds.yaml and the Secret's contents, parsed into types.
//!
//! A [`ConfigSource`] is a file or a shell's login, and [`EnabledClouds`] says which clouds it has. Each is then read
//! by itself, so that a mistake in one leaves the others alone.
//!
//! [`Draft::read`] takes in cloud.conf. [`Draft::finish`] lays the Secret over it, fills the gaps from
//! clouds.yaml, reads the TLS files and chooses the logins.
//!
//! On its way, a file is found by `files`, decoded by `text`, split into lines by `gcfg`, and sorted into its sections
//! by `entries`, with the tables in `keys`.
//!
//! The rules:
//! - A file that starts the Go controller starts this one, and leads to the same project.
//! - Problems are collected, so that one run reports them all.
//! - No message quotes a secret, or text that may be part of one.

mod access;
mod auth_url;
mod cloud_config;
mod clouds_yaml;
mod draft;
mod drain_taint;
mod duration;
mod entries;
mod environment;
mod file_system;
mod files;
mod gcfg;
mod global;
mod keys;
mod kubernetes_secret;
mod logins;
mod named_clouds;
mod near_miss;
mod problems;
mod reading;
mod sections;
mod shell;
mod source;
mod text;
mod tls;
mod typos;
mod values;

pub use access::{Access, Credential, InDomain, Interface, Login, Reference, Scope, SecondReading, Secret, Tls};
pub use cloud_config::CloudConfig;
pub use draft::{Draft, Loaded};
pub use drain_taint::DrainTaint;
pub use duration::{DurationError, parse_duration};
pub use environment::Environment;
pub use file_system::PodFiles;
pub use kubernetes_secret::{SecretData, SecretReference};
pub use named_clouds::EnabledClouds;
pub use problems::{Problem, Problems};
pub use sections::{LoadBalancerConfig, NetworkingConfig, Placement, RouteConfig};
pub use shell::ShellLogin;
pub use source::ConfigSource;

#[cfg(test)]
mod tests;
