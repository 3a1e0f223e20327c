//! Keystone on the wire: the login request, its reply, and application credentials.

mod auth_request;
mod credentials;
mod expiry;
mod grant;
mod identity;

pub(super) use auth_request::login_call;
pub use credentials::NewCredential;
pub(super) use grant::Grant;
pub use identity::{Identity, Named};
