//! The Service controller: a thin front end of [`crate::balancer`], which knows no Kubernetes type.
//!
//! ```text
//! Service ─> translate ─> Owner ─┐                   ┌─> cloud steps ─> balancer
//!                                ├─> balancer's plan ┤
//! Nodes, slices ─> observe ──────┘                   └─> finalizer, annotations, status, Events
//! ```
//!
//! - `controller` and `triggers` say when a Service is reconciled, and `reconcile` runs one reconcile.
//! - Each cloud has a controller of its own, for the Services that `which_cloud` gives it. They share `watches`.
//! - `annotations` declares each annotation, and `spec` reads them. Nothing further in sees their text.
//! - `preview`, `membership` and `setting_sources` tell the commands what would be done, and why.
//! - Only this module writes to a Service. The finalizer comes before the first write to the cloud, and goes only
//!   when fresh lists show that nothing is left.

mod adoption_window;
pub mod annotations;
mod apply;
mod class;
mod conditions;
mod controller;
mod endpoints;
mod finalized;
mod gauges;
mod manifest;
mod membership;
mod node_cache;
mod node_signs;
mod observe;
mod operation;
mod patch;
mod plan;
mod precondition;
mod preview;
mod readiness_gate;
mod reconcile;
mod remembered;
mod report;
mod run_state;
mod servers_down;
mod setting_sources;
mod setting_values;
mod shared;
mod spec;
mod status;
#[cfg(test)]
mod tests;
mod tls_secrets;
mod translate;
mod triggers;
mod watches;
mod which_cloud;

pub use adoption_window::{ADOPTION_PUT_OFF, adoption_time};
pub use class::ClassFilter;
pub use conditions::show_that_we_served;
pub use controller::{READINESS_PART, run};
pub use gauges::trouble_of;
pub use membership::Membership;
pub use preview::{Inspection, Inspector, Planned, inspect_without_cloud};
pub use setting_sources::{SettingInEffect, Source, settings_in_effect};
pub use shared::{Clients, Settings};
pub use spec::parse_spec;
pub use translate::to_owner;
pub use watches::Watches;
pub use which_cloud::{CloudRecord, Finding as ServiceCloud, Request as CloudRequest};
