//! What counts as a cloud's failure, and that in a few words for the Nodes and Services that wait for it.
//!
//! The words follow the cloud's name in a sentence. They stay the same from one attempt to the next, so that a
//! condition is written once, and they name no credential. The log and `/readyz` have the details.

use crate::openstack::Error;

pub const NO_ANSWER: &str = "does not answer";
pub const NOT_CONFIGURED: &str = "lacks its credentials or its region";

pub fn in_words(error: &Error) -> String {
    if error.is_refused_login() {
        return "refuses the login".to_owned();
    }
    if error.is_missing_endpoint() {
        return "lacks a service in its region".to_owned();
    }
    match error.status() {
        Some(status) => format!("answers with status {status}"),
        None => NO_ANSWER.to_owned(),
    }
}

/// For what many clouds do not show, by policy, by access rules or for lack of the call. That is no failure.
pub fn unless_hidden<T: Default>(read: Result<T, Error>) -> Result<T, Error> {
    match read {
        Err(error) if error.is_forbidden() || error.is_missing_endpoint() || error.status() == Some(404) => {
            Ok(T::default())
        }
        read => read,
    }
}
