//! Logs and counts a change when it appears, and logs when it has gone, so that a run of days stays readable.

use std::collections::{HashMap, HashSet};

use crate::model::change::{Change, Object, Place, Preview};
use crate::model::ids::LoadBalancerId;
use crate::model::problem::without_request_ids;
use crate::telemetry::metrics::DryRunCount;

/// One object's plan.
pub struct Entry {
    pub preview: Preview,
    pub load_balancer: Option<LoadBalancerId>,
}

impl From<Preview> for Entry {
    fn from(preview: Preview) -> Self {
        Self { preview, load_balancer: None }
    }
}

/// What makes two changes the same. Their fields are left out, as some hold the time.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    object: Object,
    summary: String,
    place: Place,
    destructive: bool,
}

/// What has been logged, and still holds.
#[derive(Default)]
pub struct Log {
    changes: HashMap<Key, Option<LoadBalancerId>>,
    problems: HashSet<(Object, String)>,
}

impl Log {
    /// `entries` are one whole plan.
    pub fn record(&mut self, entries: &[Entry]) -> Vec<DryRunCount> {
        let earlier = std::mem::take(self);
        let mut pending = Vec::new();
        let mut summaries = HashSet::new();
        for Entry { preview, load_balancer } in entries {
            let object = &preview.object;
            let _in_span = span_of(object, load_balancer.as_ref()).entered();
            for change in &preview.changes {
                let Change { place, destructive, .. } = *change;
                let key = Key { object: object.clone(), summary: change.summary.clone(), place, destructive };
                let is_new = !earlier.changes.contains_key(&key);
                if is_new {
                    tracing::info!(place = place.as_str(), destructive, "{object}: would {change}");
                }
                pending.push((change, is_new));
                summaries.insert((object, &change.summary));
                self.changes.insert(key, load_balancer.clone());
            }
            for message in preview.error.iter().chain(preview.warnings.iter().map(|problem| &problem.message)) {
                let key = (object.clone(), without_request_ids(message));
                if !earlier.problems.contains(&key) {
                    tracing::warn!("{object}: {message}");
                }
                self.problems.insert(key);
            }
        }
        let previews = entries.iter().map(|entry| &entry.preview);
        let failed: Vec<&Object> = previews.filter(|it| it.error.is_some()).map(|it| &it.object).collect();
        for (key @ Key { object, summary, place, destructive }, load_balancer) in &earlier.changes {
            if failed.iter().any(|failed| hides(failed, object)) {
                self.changes.insert(key.clone(), load_balancer.clone());
            } else if !summaries.contains(&(object, summary)) {
                let _in_span = span_of(object, load_balancer.as_ref()).entered();
                tracing::info!(place = place.as_str(), destructive, "{object}: would no longer {summary}");
            }
        }
        count(&pending)
    }
}

/// Whether the failure to plan `failed` may be why the object's changes are missing from the plan.
fn hides(failed: &Object, object: &Object) -> bool {
    match (failed, object) {
        (Object::AllServices, Object::Service { .. }) | (Object::Router { .. }, Object::Node { .. }) => true,
        _ => failed == object,
    }
}

/// Each change comes with whether it is new.
fn count(pending: &[(&Change, bool)]) -> Vec<DryRunCount> {
    let mut counts = Vec::new();
    for place in Place::ALL {
        for destructive in [false, true] {
            let of_kind = || pending.iter().filter(|(it, _)| it.place == place && it.destructive == destructive);
            let new = of_kind().filter(|(_, is_new)| *is_new).count();
            counts.push(DryRunCount { place: place.as_str(), destructive, pending: of_kind().count(), new });
        }
    }
    counts
}

fn span_of(object: &Object, load_balancer: Option<&LoadBalancerId>) -> tracing::Span {
    match object {
        Object::Node { name } => tracing::info_span!("dry_run", node = %name),
        Object::Service { namespace, name } => {
            let load_balancer = load_balancer.map(LoadBalancerId::as_str);
            tracing::info_span!("dry_run", service = %format!("{namespace}/{name}"), load_balancer)
        }
        Object::Router { id } => tracing::info_span!("dry_run", router = %id),
        Object::AllServices | Object::Cloud { .. } => tracing::info_span!("dry_run"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_counted_once_through_an_outage_and_again_when_it_turns_destructive() {
        let service = Object::Service { namespace: "shop".into(), name: "web".into() };
        let pending =
            Preview { changes: vec![Change::new(Place::Cloud, "add a member")], ..Preview::empty(service.clone()) };
        let harmful = Preview { changes: vec![pending.changes[0].clone().destructive()], ..pending.clone() };
        let outage = Preview::failed(Object::AllServices, "Octavia is down");
        let settled = Preview::empty(service);

        let mut log = Log::default();
        for (preview, expected) in [
            (&pending, 1),
            (&pending, 0),
            (&outage, 0),
            (&pending, 0),
            (&settled, 0),
            (&pending, 1),
            (&harmful, 1),
            (&harmful, 0),
        ] {
            let counts = log.record(&[preview.clone().into()]);
            assert_eq!(counts.iter().map(|count| count.new).sum::<usize>(), expected);
            assert_eq!(counts.iter().map(|count| count.pending).sum::<usize>(), preview.changes.len());
        }
    }
}
