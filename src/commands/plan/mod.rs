//! `plan`: the steps that the daemon's own planners would take next. Nothing opens its clients' write gates.

mod command;
mod gate;
mod report;

pub use command::run;
pub use report::change_rows;
