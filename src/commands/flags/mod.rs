//! The command line. Whatever starts the Go controller starts this one, so the syntax is that of Go's pflag.
//!
//! `command_line` is the way in: it has `syntax` rewrite the arguments for clap, and `values` parse each value.
//! `inheriting` adds a running controller's flags to a command's. The other files each declare a group of flags.
//! A test holds `docs/reference/flags.md` to their names, defaults and help.

mod cluster;
mod command_line;
mod controllers;
mod daemon;
mod election;
mod ignored;
mod inheriting;
mod operator;
mod serving;
mod syntax;
mod values;

pub use cluster::{ClusterFlags, Found, FoundWorkload, NoCloudConfig};
pub use command_line::{Invocation, definition, parse};
pub use controllers::Controller;
pub use daemon::DaemonFlags;
pub use election::{CLASS_ONLY_LEASE, SHARED_LEASE};
pub use inheriting::ControllerArguments;
pub use operator::{Command, CommandFlags, ExplainFlags, InitFlags, OrphansFlags, PlanFlags, StatusFlags};
pub use syntax::PROGRAM;
pub use values::WorkloadChoice;

#[cfg(test)]
mod tests;
