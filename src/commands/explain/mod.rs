//! `explain`: all that the controller knows of one Service or Node.
//!
//! `service` and `node` are the two reports. A Service's has the `tree` of its load balancer and its `ownership`. Both
//! begin and end with the `outlook`: what is wrong, and what happens next.

mod command;
mod node;
mod outlook;
mod ownership;
mod service;
mod tree;

pub use command::run;
