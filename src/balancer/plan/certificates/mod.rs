//! The copies of a Service's TLS Secrets in Barbican.
//!
//! - A listener gets only a copy that exists. Until the first one does, the port's TLS is frozen, so it is not opened.
//! - A Secret that cannot be used leaves its last copy in use.
//! - A copy is deleted once no listener has it and the Service has a better one, or no longer names its Secret.
//!
//! [`copies`] chooses the copy for each Secret, and [`steps`] stores and deletes.

mod copies;
mod steps;

pub(super) use copies::put_into_spec;
pub(super) use steps::{delete_all, plan};
