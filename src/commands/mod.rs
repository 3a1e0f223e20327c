//! The program's entry point: the daemon and the operator's commands.

mod check;
mod cluster_reader;
mod command_clouds;
mod daemon;
mod diagnosis;
mod discovery;
mod entry;
mod exit;
mod explain;
mod flags;
mod init;
mod member_states;
mod operator;
mod orphans;
mod output;
mod plan;
mod planners;
mod status;
mod survey;

pub use entry::main;
