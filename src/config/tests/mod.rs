//! Whole files, loaded as the daemon loads them.

mod clouds_yaml;
mod encodings;
mod logins;
mod mounts;
mod named_clouds;
mod near_misses;
mod properties;
mod reference;
mod sources;
mod support;
mod syntax;
