//! Prometheus metrics, as free functions over one registry.
//!
//! `series` declares the metrics, `record` has a function for each thing that happens, and `docs/metrics.md` lists
//! them for users. A test keeps that page true.

mod ages;
mod family;
mod record;
mod series;

pub use prometheus_client::encoding::prometheus_text::CONTENT_TYPE;
pub use record::{
    Operation, Outcome, Role, ServiceStatus, cloud_stopped, controller_started, controllers_stopped, drift_repaired,
    inventory_not_needed, inventory_refreshed, kubernetes_request, load_balancers, load_balancers_listed, login_works,
    member_sync_finished, node_initialised, openstack_call_finished, queue_added, queue_finished, queue_started,
    reconcile_finished, render, role, route_sync, service_statuses, unmatched_nodes,
};

#[cfg(test)]
mod tests;
