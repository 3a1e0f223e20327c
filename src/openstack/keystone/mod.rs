//! Keystone on the wire: the login request, its reply, and when a credential expires.

mod auth_request;
mod expiry;
mod grant;
mod identity;

pub(super) use auth_request::login_call;
pub(super) use grant::Grant;
pub use identity::{Identity, Named};
