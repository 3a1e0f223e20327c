//! Tells the Services that no cloud serves why. It sends Events only, as such a Service is left as it is.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::lookup::Lookup;
use super::rules::Finding;
use crate::balancer::reasons;
use crate::controllers::service::class::ClassFilter;
use crate::kubernetes::events::{Events, REMINDER_PERIOD};
use crate::kubernetes::service::ServiceInfo;
use crate::kubernetes::store::Store;
use crate::model::ids::Uid;
use crate::model::problem::Problem;

const LOOK_PERIOD: Duration = Duration::from_secs(2);
/// At each start, every cloud is unavailable for a moment.
const PATIENCE: Duration = Duration::from_secs(10);

struct Report {
    service: Arc<ServiceInfo>,
    problem: Problem,
    /// `None` once a Service has been told that has an address and is not being deleted.
    due: Option<Instant>,
}

pub async fn report_for_ever(services: &Store<ServiceInfo>, lookup: &Lookup, filter: ClassFilter, events: Events) {
    let mut reports: HashMap<Uid, Report> = HashMap::new();
    let mut looked_at = None;
    loop {
        tokio::time::sleep(LOOK_PERIOD).await;
        let changes = Some((services.changes(), lookup.count_changes()));
        if looked_at != changes {
            looked_at = changes;
            reports = current_reports(services, lookup, filter, reports);
        }

        let now = Instant::now();
        for report in reports.values_mut().filter(|report| report.due.is_some_and(|due| due <= now)) {
            let id = &report.service.id;
            events.warning(id, report.problem.reason, &report.problem.message).await;
            let is_waiting = report.service.ingress.is_empty() || report.service.deleting;
            report.due = is_waiting.then(|| now + REMINDER_PERIOD);
        }
    }
}

fn current_reports(
    services: &Store<ServiceInfo>,
    lookup: &Lookup,
    filter: ClassFilter,
    mut earlier: HashMap<Uid, Report>,
) -> HashMap<Uid, Report> {
    let mut reports = HashMap::new();
    for service in services.all().into_iter().filter(|service| filter.handles(service)) {
        let Finding::NotFound(problem) = lookup.cloud_of(&service) else { continue };
        let uid = service.id.uid.clone();
        let due = match earlier.remove(&uid) {
            Some(report) if report.problem == problem && report.service.deleting == service.deleting => report.due,
            // The load balancer may yet turn up in a cloud's first list.
            _ if problem.reason == reasons::CLOUD_UNAVAILABLE || !service.ingress.is_empty() => {
                Some(Instant::now() + PATIENCE)
            }
            _ => Some(Instant::now()),
        };
        reports.insert(uid, Report { service, problem, due });
    }
    reports
}
