//! `--dry-run`: after each refresh of a cloud, `rounds` plans everything in it, and `log` says what would be done.
//!
//! No controller runs and the write gate stays closed.

mod log;
mod rounds;

pub use rounds::run;
