//! The controller: it logs in, serves health and metrics, and runs the controllers for as long as it leads.
//!
//! `process` starts up and stops, `leadership` decides when the controllers run, `cloud_runner` in which scope of each
//! cloud, and `controllers` starts them. Nothing that was learnt in one term of leadership, or in one scope, is
//! believed in the next.

mod clients;
mod cloud_runner;
mod controllers;
mod error;
mod leadership;
mod process;

pub use process::main;
