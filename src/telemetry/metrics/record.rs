//! One function for each thing that is measured, and the page that a scrape gets.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use prometheus_client::encoding::prometheus_text;

use super::ages::StartTimes;
use super::series::{Calls, SERIES};
use crate::telemetry::CloudLabel;

/// Also held while a set of gauges is replaced, so that no scrape sees half of one.
pub(super) static START_TIMES: Mutex<BTreeMap<CloudLabel, StartTimes>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Succeeded,
    Failed,
}

impl Outcome {
    pub fn of<T, E>(result: &Result<T, E>) -> Self {
        match result {
            Ok(_) => Self::Succeeded,
            Err(_) => Self::Failed,
        }
    }
}

/// What a reconcile did to a load balancer, in the Go controller's terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Ensure,
    UpdateMembers,
    Delete,
}

impl Operation {
    fn label(self) -> &'static str {
        match self {
            Self::Ensure => "loadbalancer_ensure",
            Self::UpdateMembers => "loadbalancer_update",
            Self::Delete => "loadbalancer_delete",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Leader,
    Standby,
}

/// The health of one Service's load balancer.
#[derive(Clone, Debug)]
pub struct ServiceStatus {
    pub namespace: String,
    pub name: String,
    /// As Octavia reports it, such as `ONLINE`.
    pub operating_status: String,
}

/// `request` is the Go controller's name for the call, such as `server_list`.
pub fn openstack_call_finished(cloud: &CloudLabel, request: &'static str, took: Duration, outcome: Outcome) {
    record_call(&SERIES.openstack_requests, cloud, request, took, outcome);
}

pub fn reconcile_finished(cloud: &CloudLabel, operation: Operation, took: Duration, outcome: Outcome) {
    record_call(&SERIES.reconciles, cloud, operation.label(), took, outcome);
}

fn record_call(calls: &Calls, cloud: &CloudLabel, label: &str, took: Duration, outcome: Outcome) {
    calls.total.in_cloud(cloud, &[label]).inc();
    calls.seconds.in_cloud(cloud, &[label]).observe(took.as_secs_f64());
    if outcome == Outcome::Failed {
        calls.errors.in_cloud(cloud, &[label]).inc();
    }
}

/// `api` is such as `nova`.
pub fn api_call_finished(cloud: &CloudLabel, api: &'static str, is_served: bool) {
    // Both series start together, as Prometheus sees no increase in a series' first sample.
    SERIES.api_calls.in_cloud(cloud, &[api, "served"]).inc_by(is_served.into());
    SERIES.api_calls.in_cloud(cloud, &[api, "failed"]).inc_by((!is_served).into());
}

pub fn api_concurrency_limit(cloud: &CloudLabel, api: &'static str, limit: usize) {
    SERIES.api_concurrency_limit.in_cloud(cloud, &[api]).set(limit as f64);
}

pub fn login_works(cloud: &CloudLabel, works: bool) {
    SERIES.login_works.in_cloud(cloud, &[]).set(works.into());
}

pub fn drift_repaired(cloud: &CloudLabel, kind: &'static str) {
    SERIES.drift_repairs.in_cloud(cloud, &[kind]).inc();
}

/// Replaces the previous figures.
pub fn load_balancers(cloud: &CloudLabel, count_by_state: &[(String, u64)], oldest_pending: Duration) {
    let _no_scrape = START_TIMES.lock();
    SERIES.load_balancers.clear(cloud);
    for (state, count) in count_by_state {
        SERIES.load_balancers.in_cloud(cloud, &[state]).set(*count as f64);
    }
    SERIES.oldest_pending.in_cloud(cloud, &[]).set(oldest_pending.as_secs_f64());
}

/// Replaces the previous figures.
pub fn service_statuses(cloud: &CloudLabel, services: &[ServiceStatus]) {
    let _no_scrape = START_TIMES.lock();
    SERIES.service_status.clear(cloud);
    for service in services {
        SERIES.service_status.in_cloud(cloud, &[&service.namespace, &service.name, &service.operating_status]).set(1.0);
    }
}

pub fn unmatched_nodes(cloud: &CloudLabel, count: u64) {
    SERIES.unmatched_nodes.in_cloud(cloud, &[]).set(count as f64);
}

/// The age of the inventory counts from now: its servers have been listed, or this process has begun to lead.
pub fn inventory_refreshed(cloud: &CloudLabel) {
    START_TIMES.lock().entry(cloud.clone()).or_default().servers_listed = Some(Instant::now());
}

/// Another cloud does this one's work.
pub fn inventory_not_needed(cloud: &CloudLabel) {
    START_TIMES.lock().remove(cloud);
    SERIES.inventory_age.clear(cloud);
}

/// An attempt to list what the Services have in the cloud has ended.
pub fn load_balancers_listed(cloud: &CloudLabel, outcome: Outcome) {
    let mut start_times = START_TIMES.lock();
    let failing_since = &mut start_times.entry(cloud.clone()).or_default().balancers_failing_since;
    *failing_since = match outcome {
        Outcome::Succeeded => None,
        Outcome::Failed => failing_since.or(Some(Instant::now())),
    };
}

pub fn node_initialised(cloud: &CloudLabel, since_creation: Duration) {
    SERIES.taint_removal_delay.in_cloud(cloud, &[]).observe(since_creation.as_secs_f64());
    SERIES.initial_node_sync_delay.in_cloud(cloud, &[]).observe(since_creation.as_secs_f64());
}

pub fn route_sync(cloud: &CloudLabel) {
    SERIES.route_syncs.in_cloud(cloud, &[]).inc();
}

/// An attempt to bring one load balancer's members in line with the Nodes has ended.
pub fn member_sync_finished(cloud: &CloudLabel, took: Duration, outcome: Outcome) {
    SERIES.member_syncs.in_cloud(cloud, &[]).inc();
    SERIES.node_sync_latency.in_cloud(cloud, &[]).observe(took.as_secs_f64());
    SERIES.update_host_latency.in_cloud(cloud, &[]).observe(took.as_secs_f64());
    // Asking for the series makes it appear, at 0.
    let errors = SERIES.node_sync_errors.in_cloud(cloud, &[]);
    if outcome == Outcome::Failed {
        errors.inc();
    }
}

pub fn queue_added(cloud: &CloudLabel, queue: &'static str, depth: usize, is_retry: bool) {
    SERIES.queue_adds.in_cloud(cloud, &[queue]).inc();
    // Asking for the series makes it appear, at 0.
    let retries = SERIES.queue_retries.in_cloud(cloud, &[queue]);
    if is_retry {
        retries.inc();
    }
    SERIES.queue_depth.in_cloud(cloud, &[queue]).set(depth as f64);
}

pub fn queue_started(cloud: &CloudLabel, queue: &'static str, depth: usize, waited: Duration) {
    SERIES.queue_depth.in_cloud(cloud, &[queue]).set(depth as f64);
    SERIES.queue_wait.in_cloud(cloud, &[queue]).observe(waited.as_secs_f64());
    START_TIMES.lock().entry(cloud.clone()).or_default().work_started(queue, Instant::now());
}

pub fn queue_finished(cloud: &CloudLabel, queue: &'static str, took: Duration) {
    SERIES.queue_work.in_cloud(cloud, &[queue]).observe(took.as_secs_f64());
    let mut start_times = START_TIMES.lock();
    start_times.entry(cloud.clone()).or_default().work_finished(queue, took, Instant::now());
    // The next scrape sets these again if the queue has other objects in hand.
    SERIES.queue_unfinished.in_cloud(cloud, &[queue]).set(0.0);
    SERIES.queue_longest_running.in_cloud(cloud, &[queue]).set(0.0);
}

/// `status` is `None` if the API server did not answer.
pub fn kubernetes_request(method: &str, host: &str, status: Option<u16>, took: Duration) {
    let code = match status {
        Some(status) => status.to_string(),
        None => "<error>".to_owned(),
    };
    SERIES.kubernetes_requests.with(&[&code, host, method]).inc();
    SERIES.kubernetes_request_seconds.with(&[host, method]).observe(took.as_secs_f64());
}

pub fn role(role: Role) {
    let is_leader = role == Role::Leader;
    SERIES.leader.with(&[]).set(is_leader.into());
}

/// It counts as running until [`controllers_stopped`].
pub fn controller_started(name: &'static str) {
    SERIES.running_controllers.with(&["cloud-controller-manager", name]).set(1.0);
}

/// Drops the gauges that only a leader keeps up to date, which would otherwise go stale on a standby.
pub fn controllers_stopped() {
    cloud_stopped(&CloudLabel::NONE);
    SERIES.running_controllers.clear(&CloudLabel::NONE);
    for gauge in SERIES.of_services_in_trouble().into_iter().chain(SERIES.of_nodes_in_trouble()) {
        gauge.clear(&CloudLabel::NONE);
    }
    START_TIMES.lock().clear();
    SERIES.inventory_age.clear(&CloudLabel::NONE);
}

/// The same for the controllers of one cloud. Its inventory goes on ageing.
pub fn cloud_stopped(cloud: &CloudLabel) {
    let mut start_times = START_TIMES.lock();
    start_times.entry(cloud.clone()).or_default().forget_work();
    for gauge in [
        &SERIES.load_balancers,
        &SERIES.oldest_pending,
        &SERIES.service_status,
        &SERIES.unmatched_nodes,
        &SERIES.routes_held_back,
        &SERIES.quota_used,
        &SERIES.quota_limit,
        &SERIES.certificate_expiry,
        &SERIES.dry_run_pending,
        &SERIES.dry_run_unplanned,
        &SERIES.queue_depth,
        &SERIES.queue_unfinished,
        &SERIES.queue_longest_running,
    ] {
        gauge.clear(cloud);
    }
}

/// Everything recorded so far, in Prometheus's text format.
pub fn render() -> Result<String, std::fmt::Error> {
    let by_cloud = START_TIMES.lock();
    for (cloud, start_times) in by_cloud.iter() {
        if let Some(age) = start_times.inventory_age(Instant::now()) {
            SERIES.inventory_age.in_cloud(cloud, &[]).set(age.as_secs_f64());
        }
        for (queue, running) in start_times.running_time_by_queue(Instant::now()) {
            SERIES.queue_unfinished.in_cloud(cloud, &[queue]).set(running.total.as_secs_f64());
            SERIES.queue_longest_running.in_cloud(cloud, &[queue]).set(running.longest.as_secs_f64());
        }
    }
    let mut page = String::new();
    prometheus_text::encode(&mut page, &SERIES.registry)?;
    Ok(page)
}
