//! The controller: it logs in, serves health and metrics, and runs the controllers for as long as it leads.
//!
//! `process` starts up and stops, `leadership` decides when the controllers run, `cloud_runner` in which scope of each
//! cloud, and `controllers` starts them. Nothing that was learnt in one term of leadership, or in one scope, is
//! believed in the next. With `--dry-run`, `dry_run` takes the controllers' place.

mod clients;
mod cloud_runner;
mod controllers;
mod dry_run;
mod error;
mod gauges;
mod leadership;
mod process;

pub use process::main;
