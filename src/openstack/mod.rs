//! OpenStack on the wire.
//!
//! A [`Call`] goes through the [`OpenStackClient`] (paging, retries), the session (token, catalog), the service's
//! limiter and the transport (TLS, deadline, redirects, metrics). Three promises hold throughout: a write is sent
//! twice only when the first provably did nothing, a list is whole or an error, and "not found" comes from the service
//! itself.

mod access_rules;
mod attempts;
pub mod barbican;
mod call;
mod catalog;
mod client;
mod error;
mod fault;
mod http_client;
mod keystone;
mod limiter;
mod lockout;
mod login;
mod needed_rules;
pub mod neutron;
mod new_credential;
pub mod nova;
mod nova_path;
pub mod octavia;
mod odd_objects;
mod precondition;
pub mod quotas;
mod reply;
mod requests;
mod retry;
mod scope;
mod service;
mod session;
mod token;
mod transport;
mod wire;

pub use access_rules::AccessRule;
pub use call::Call;
pub use catalog::Endpoint;
pub use client::{ClientOptions, OpenStackClient};
pub use error::Error;
pub use keystone::{Identity, Named};
pub use lockout::PasswordRecord;
pub use new_credential::NewCredential;
pub use precondition::Precondition;
pub use scope::{ScopeChange, TokenScope};
pub use service::Service;

#[cfg(test)]
mod tests;
