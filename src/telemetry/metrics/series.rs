//! Every metric's name, labels and buckets. Those shared with the Go controller feed existing dashboards and alerts,
//! so they must not change. A series appears at its first observation.

use std::sync::LazyLock;

use prometheus_client::registry::Registry;

use super::family::{Counters, Gauges, Histograms, RegistryBuilder};

pub static SERIES: LazyLock<Series> = LazyLock::new(Series::new);

const OPENSTACK_BUCKETS: &[f64] = &[0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0];
const RECONCILE_BUCKETS: &[f64] = &[
    0.01, 0.05, 0.1, 0.5, 1.0, 2.5, 5.0, 7.5, 10.0, 12.5, 15.0, 17.5, 20.0, 22.5, 25.0, 27.5, 30.0, 50.0, 75.0, 100.0,
    1000.0,
];
const NODE_SYNC_BUCKETS: &[f64] =
    &[1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0, 256.0, 512.0, 1024.0, 2048.0, 4096.0, 8192.0, 16384.0];
const NODE_DELAY_BUCKETS: &[f64] = &[1.0, 4.0, 16.0, 64.0, 256.0, 1024.0];
const QUEUE_BUCKETS: &[f64] = &[1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1.0, 10.0];
const KUBERNETES_BUCKETS: &[f64] = &[0.005, 0.025, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 15.0, 30.0, 60.0];

pub struct Series {
    pub openstack_requests: Calls,
    pub reconciles: Calls,
    pub member_syncs: Counters,
    pub node_sync_errors: Counters,
    pub node_sync_latency: Histograms,
    pub update_host_latency: Histograms,
    pub taint_removal_delay: Histograms,
    pub initial_node_sync_delay: Histograms,
    pub route_syncs: Counters,
    pub running_controllers: Gauges,
    pub queue_depth: Gauges,
    pub queue_adds: Counters,
    pub queue_retries: Counters,
    pub queue_wait: Histograms,
    pub queue_work: Histograms,
    pub queue_unfinished: Gauges,
    pub queue_longest_running: Gauges,
    pub kubernetes_requests: Counters,
    pub kubernetes_request_seconds: Histograms,
    pub leader: Gauges,
    pub login_works: Gauges,
    pub load_balancers: Gauges,
    pub oldest_pending: Gauges,
    pub service_status: Gauges,
    pub unmatched_nodes: Gauges,
    pub drift_repairs: Counters,
    pub inventory_age: Gauges,
    pub api_calls: Counters,
    pub api_concurrency_limit: Gauges,
    pub service_without_address: Gauges,
    pub service_not_configured: Gauges,
    pub service_held_back: Gauges,
    pub node_uninitialised: Gauges,
    pub node_not_routed: Gauges,
    pub node_held_back: Gauges,
    pub routes_held_back: Gauges,
    pub quota_used: Gauges,
    pub quota_limit: Gauges,
    pub credential_expiry: Gauges,
    pub certificate_expiry: Gauges,
    pub dry_run_plans: Counters,
    pub dry_run_changes: Counters,
    pub dry_run_pending: Gauges,
    pub dry_run_unplanned: Gauges,
    pub registry: Registry,
    #[cfg(test)]
    pub declarations: Vec<super::family::Declaration>,
}

/// How many there were of something that can fail, how many failed, and how long they took.
pub struct Calls {
    pub total: Counters,
    pub errors: Counters,
    pub seconds: Histograms,
}

impl Series {
    pub fn of_services_in_trouble(&self) -> [&Gauges; 3] {
        [&self.service_without_address, &self.service_not_configured, &self.service_held_back]
    }

    pub fn of_nodes_in_trouble(&self) -> [&Gauges; 3] {
        [&self.node_uninitialised, &self.node_not_routed, &self.node_held_back]
    }

    // A table: rustfmt would give each metric six lines.
    #[rustfmt::skip]
    fn new() -> Self {
        let mut add = RegistryBuilder::default();
        add.gauge("cloudprovider_openstack_build_info", &["version"], "Always 1; the label is the controller's version")
            .with(&[env!("CARGO_PKG_VERSION")]).set(1.0);
        Self {
            openstack_requests: Calls {
                total: add.counter("openstack_api_requests", &["request"], "OpenStack calls, failed ones included"),
                errors: add.counter("openstack_api_request_errors", &["request"], "OpenStack calls that failed"),
                seconds: add.histogram("openstack_api_request_duration_seconds", &["request"], OPENSTACK_BUCKETS,
                    "Time that an OpenStack call took; each page and each retry is a call"),
            },
            reconciles: Calls {
                total: add.counter("cloudprovider_openstack_reconcile", &["operation"],
                    "Load balancer reconciles, failed ones included"),
                errors: add.counter("cloudprovider_openstack_reconcile_errors", &["operation"],
                    "Load balancer reconciles that failed"),
                seconds: add.histogram("cloudprovider_openstack_reconcile_duration_seconds", &["operation"],
                    RECONCILE_BUCKETS, "Time that a load balancer reconcile took"),
            },
            member_syncs: add.counter("service_controller_loadbalancer_sync", &[],
                "Updates of a load balancer's members after the Nodes changed"),
            node_sync_errors: add.counter("service_controller_nodesync_error", &[], "Updates of members that failed"),
            node_sync_latency: add.histogram("service_controller_nodesync_latency_seconds", &[], NODE_SYNC_BUCKETS,
                "Time to update one load balancer's members"),
            update_host_latency: add.histogram("service_controller_update_loadbalancer_host_latency_seconds", &[],
                NODE_SYNC_BUCKETS, "Time to update one load balancer's members"),
            taint_removal_delay: add.histogram("node_controller_cloud_provider_taint_removal_delay_seconds", &[],
                NODE_DELAY_BUCKETS, "Time from a Node's creation to the removal of its uninitialized taint"),
            initial_node_sync_delay: add.histogram("node_controller_initial_node_sync_delay_seconds", &[],
                NODE_DELAY_BUCKETS, "Time from a Node's creation to the end of its initialisation"),
            route_syncs: add.counter("route_controller_route_sync", &[], "Reconciles of the routes"),
            running_controllers: add.gauge("running_managed_controllers", &["manager", "name"],
                "1 for each controller that this process runs as leader"),
            queue_depth: add.gauge("workqueue_depth", &["name"], "Objects waiting for a worker"),
            queue_adds: add.counter("workqueue_adds", &["name"], "Objects queued"),
            queue_retries: add.counter("workqueue_retries", &["name"], "Objects queued again after a failure"),
            queue_wait: add.histogram("workqueue_queue_duration_seconds", &["name"], QUEUE_BUCKETS,
                "Time that an object waited for a worker"),
            queue_work: add.histogram("workqueue_work_duration_seconds", &["name"], QUEUE_BUCKETS,
                "Time that a worker spent on an object"),
            queue_unfinished: add.gauge("workqueue_unfinished_work_seconds", &["name"],
                "Time spent so far on all objects in progress"),
            queue_longest_running: add.gauge("workqueue_longest_running_processor_seconds", &["name"],
                "Time spent so far on the oldest object in progress"),
            kubernetes_requests: add.counter("rest_client_requests", &["code", "host", "method"],
                "Calls to the API server"),
            kubernetes_request_seconds: add.histogram("rest_client_request_duration_seconds", &["host", "verb"],
                KUBERNETES_BUCKETS, "Time until the API server's whole reply was read, or until a watch began"),
            leader: add.gauge("cloudprovider_openstack_leader", &[], "1 on the leader, 0 on a standby"),
            login_works: add.gauge("cloudprovider_openstack_login_ok", &[],
                "1 if the last login to Keystone succeeded, else 0"),
            load_balancers: add.gauge("cloudprovider_openstack_load_balancers", &["state"],
                "This cluster's load balancers, by provisioning status"),
            oldest_pending: add.gauge("cloudprovider_openstack_load_balancer_oldest_pending_seconds", &[],
                "Longest time that any load balancer has been in its current PENDING state"),
            service_status: add.gauge("cloudprovider_openstack_service_operating_status",
                &["namespace", "name", "status"], "1 for the operating status of each Service's load balancer"),
            unmatched_nodes: add.gauge("cloudprovider_openstack_unmatched_nodes", &[],
                "Nodes for which no single server was found"),
            drift_repairs: add.counter("cloudprovider_openstack_drift_repairs", &["kind"],
                "Repairs of changes that others made in the cloud"),
            inventory_age: add.gauge("cloudprovider_openstack_inventory_age_seconds", &[],
                "Time since the OpenStack resources were last listed, or since this replica became leader"),
            api_calls: add.counter("cloudprovider_openstack_api_calls", &["api", "result"],
                "Calls to each OpenStack service, by whether the service was working"),
            api_concurrency_limit: add.gauge("cloudprovider_openstack_api_concurrency_limit", &["api"],
                "Current limit on concurrent calls to each OpenStack service"),
            service_without_address: add.gauge("cloudprovider_openstack_service_without_address",
                &["namespace", "name"], "1 for each Service that waits for its address"),
            service_not_configured: add.gauge("cloudprovider_openstack_service_not_configured",
                &["namespace", "name", "reason"], "1 for each Service with a setting that is not in effect"),
            service_held_back: add.gauge("cloudprovider_openstack_service_held_back", &["namespace", "name", "reason"],
                "1 for each Service whose load balancer is left alone for safety"),
            node_uninitialised: add.gauge("cloudprovider_openstack_node_uninitialised", &["node"],
                "1 for each Node that waits to be initialised"),
            node_not_routed: add.gauge("cloudprovider_openstack_node_not_routed", &["node"],
                "1 for each Node that waits for its pod routes"),
            node_held_back: add.gauge("cloudprovider_openstack_node_held_back", &["node", "reason"],
                "1 for each Node that is not deleted or not routed for safety"),
            routes_held_back: add.gauge("cloudprovider_openstack_routes_held_back", &["router"],
                "Routes and address pairs that no Node needs, and that are kept for safety"),
            quota_used: add.gauge("cloudprovider_openstack_quota_used", &["api", "resource"],
                "How many of a limited resource the project has"),
            quota_limit: add.gauge("cloudprovider_openstack_quota_limit", &["api", "resource"],
                "The project's quota for a resource"),
            credential_expiry: add.gauge("cloudprovider_openstack_credential_expiry_timestamp_seconds", &[],
                "When the application credential expires, if it does"),
            certificate_expiry: add.gauge("cloudprovider_openstack_certificate_expiry_timestamp_seconds",
                &["namespace", "secret"], "When the certificate in a Service's TLS Secret expires"),
            dry_run_plans: add.counter("cloudprovider_openstack_dry_run_plans", &[], "Plans that a dry run has made"),
            dry_run_changes: add.counter("cloudprovider_openstack_dry_run_changes", &["place", "destructive"],
                "Changes that a dry run would have made, each counted when it first appears"),
            dry_run_pending: add.gauge("cloudprovider_openstack_dry_run_pending_changes", &["place", "destructive"],
                "Changes in the latest plan of a dry run"),
            dry_run_unplanned: add.gauge("cloudprovider_openstack_dry_run_errors", &[],
                "Errors in the latest plan of a dry run"),
            registry: add.registry,
            #[cfg(test)]
            declarations: add.declarations,
        }
    }
}
