//! From the program's arguments to what it was asked to do.

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser};

use super::daemon::DaemonFlags;
use super::ignored;
use super::operator::Command;
use super::syntax::{self, PROGRAM};

const EXAMPLE: &str = "\
Example:
  openstack-cloud-controller-manager --cloud-provider=openstack \\
      --cloud-config=/etc/config/cloud.conf --cluster-name=production

The Go controller's other flags are accepted too; docs/reference/flags.md lists them all.";

/// Of the flags that all commands share.
const NOT_FOR_INIT: [&str; 7] = [
    "cloud-name",
    "cluster-id",
    "take-over-until",
    "adopt-after",
    "adopt-until",
    "load-balancer-class-only",
    "controllers",
];

/// Connects a Kubernetes cluster to OpenStack: Nodes, pod routes and Octavia load balancers. Without a
/// command, runs the controller
#[derive(Debug, Parser)]
#[command(name = PROGRAM, bin_name = PROGRAM, after_help = EXAMPLE, max_term_width = 120)]
#[command(args_override_self = true, args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
struct CommandLine {
    /// Print the version
    #[arg(long, value_name = "raw", value_parser = ["true", "false", "raw"], hide_possible_values = true)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    version: Option<String>,
    #[command(flatten)]
    daemon: DaemonFlags,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug)]
pub enum Invocation {
    Version,
    Daemon(Box<DaemonFlags>),
    Command(Box<Command>),
}

/// Every flag and command, for parsing, help and completions.
pub fn definition() -> clap::Command {
    let definition = syntax::with_go_booleans(CommandLine::command().args(ignored::flags()));
    definition.mut_subcommand("init", |init| {
        init.mut_args(|flag| {
            let is_without_effect = flag.get_long().is_some_and(|name| NOT_FOR_INIT.contains(&name));
            if is_without_effect { flag.hide(true) } else { flag }
        })
    })
}

/// `arguments` start with the program's name. A request for help is an error that does not use stderr.
pub fn parse(arguments: impl IntoIterator<Item = OsString>) -> Result<Invocation, clap::Error> {
    let mut definition = definition();
    let canonical = syntax::canonical(&definition, arguments.into_iter().skip(1))
        .map_err(|error| definition.error(ErrorKind::InvalidValue, error))?;
    let matches = definition.try_get_matches_from_mut(canonical)?;
    let mut command_line = CommandLine::from_arg_matches(&matches)?;

    if command_line.version.is_some_and(|version| version != "false") {
        return Ok(Invocation::Version);
    }
    let problems = match &mut command_line.command {
        Some(command) => command.flags_mut().map(|flags| flags.cluster.problems()).unwrap_or_default(),
        None => command_line.daemon.problems(),
    };
    if !problems.is_empty() {
        // Each further problem lines up under the first, which follows clap's "error: ".
        return Err(definition.error(ErrorKind::ValueValidation, problems.join("\n       ")));
    }
    Ok(match command_line.command {
        Some(command) => Invocation::Command(Box::new(command)),
        None => Invocation::Daemon(Box::new(command_line.daemon)),
    })
}
