//! `status`: the whole cluster on one screen, with its problems first.
//!
//! `command` gathers, `report` is what was found and the shape of the JSON, and `text` lays it out.

mod clouds;
mod command;
mod our_class;
mod report;
mod text;

pub use command::run;
