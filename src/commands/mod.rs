//! The program's entry point: the daemon and the operator's commands.

mod check;
mod cluster_reader;
mod command_clouds;
mod daemon;
mod entry;
mod exit;
mod flags;
mod operator;
mod orphans;
mod output;
mod plan;

pub use entry::main;
