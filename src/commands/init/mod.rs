//! `init`: from an OpenStack login to a cloud.conf or Helm values that work.
//!
//! `command` has the order. `placement` finds the networks and the provider, with a `question` wherever there are
//! several. `credential` creates the login, `contents` renders the file, and `output_file` writes it.

mod command;
mod contents;
mod credential;
mod error;
mod output_file;
mod placement;
mod question;

pub use command::run;
