//! Prometheus metrics, as free functions over one registry.
//!
//! `series` declares the metrics. `record`, `troubles` and `dry_run` have a function for each thing that is measured,
//! and `docs/reference/metrics.md` lists them for users. A test keeps that page true.

mod ages;
mod dry_run;
mod family;
mod record;
mod series;
mod troubles;

pub use dry_run::{DryRunCount, dry_run_planned};
pub use prometheus_client::encoding::prometheus_text::CONTENT_TYPE;
pub use record::{
    Operation, Outcome, Role, ServiceStatus, api_call_finished, api_concurrency_limit, cloud_stopped,
    controller_started, controllers_stopped, drift_repaired, inventory_not_needed, inventory_refreshed,
    kubernetes_request, load_balancers, load_balancers_listed, login_works, member_sync_finished, node_initialised,
    openstack_call_finished, queue_added, queue_finished, queue_started, reconcile_finished, render, role, route_sync,
    service_statuses, unmatched_nodes,
};
pub use troubles::{
    NodeTrouble, QuotaUse, ServiceTrouble, certificate_expiries, credential_expiry, node_troubles, quotas,
    routes_held_back, service_troubles,
};

#[cfg(test)]
mod tests;
