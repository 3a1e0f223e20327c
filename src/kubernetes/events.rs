//! Core `v1` Events, the only kind that the Go controller's RBAC lets us write.
//!
//! A lost Event must not fail the work that it reports, and slow storage must not hold that work up. So Events are sent
//! in the background, and those past a limit are dropped. While storage is quick the caller waits for its Event, which
//! then comes before the condition that records it.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use jiff::Timestamp;
use k8s_openapi::api::core::v1::{Event, EventSource, ObjectReference};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time};
use kube::api::{Patch, PatchParams, PostParams};
use kube::{Api, Client};
use parking_lot::Mutex;
use serde_json::json;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout};

use super::error::{describe, status_code};
use super::object::ObjectId;
use crate::model::ids::Uid;
use crate::model::problem::without_request_ids;

/// Events expire after an hour, and `kubectl describe` shows no conditions of a Service.
pub const REMINDER_PERIOD: Duration = Duration::from_secs(30 * 60);
const LONGEST_MESSAGE: usize = 2048;
/// Leaves room for the suffix that makes an Event's name unique.
const LONGEST_NAME_PREFIX: usize = 200;
/// As in client-go.
const MOST_WAITING: usize = 1000;
const SENT_AT_ONCE: usize = 32;
/// Storage that takes longer for an Event counts as slow.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// For each object. Beyond it the oldest is forgotten, as each failure may read differently.
const MOST_SERIES: usize = 8;

pub struct Events {
    component: &'static str,
    shared: Arc<Shared>,
}

struct Shared {
    client: Client,
    waiting: Arc<Semaphore>,
    sending: Semaphore,
    is_slow: AtomicBool,
    /// The Events about each object whose cause still holds, the oldest first.
    lasting: Mutex<HashMap<Uid, Vec<Event>>>,
}

impl Events {
    pub fn new(client: Client, component: &'static str) -> Self {
        let shared = Shared {
            client,
            waiting: Arc::new(Semaphore::new(MOST_WAITING)),
            sending: Semaphore::new(SENT_AT_ONCE),
            is_slow: AtomicBool::new(false),
            lasting: Mutex::default(),
        };
        Self { component, shared: Arc::new(shared) }
    }

    pub async fn normal(&self, object: &ObjectId, reason: &'static str, message: &str) {
        self.send(self.new_event(object, "Normal", reason, message)).await;
    }

    /// Also logs the message.
    pub async fn warning(&self, object: &ObjectId, reason: &'static str, message: &str) {
        log_warning(object, message);
        self.send(self.new_event(object, "Warning", reason, message)).await;
    }

    /// Reports a state that lasts: once, and again only when its message changes, after [`Self::resolved`], or if the
    /// Event was lost.
    pub async fn warn_once(&self, object: &ObjectId, reason: &'static str, message: &str) {
        let event = self.new_event(object, "Warning", reason, message);
        {
            let mut lasting = self.shared.lasting.lock();
            let of_object = lasting.entry(object.uid.clone()).or_default();
            if of_object.iter().any(|earlier| is_repeated_by(earlier, &event)) {
                return;
            }
            of_object.retain(|earlier| earlier.reason != event.reason);
            of_object.push(event.clone());
        }
        log_warning(object, message);
        self.send(event).await;
    }

    /// Reports one failed attempt. Those that fail alike are one Event, with a rising count and the latest request id.
    pub async fn failure(&self, object: &ObjectId, reason: &'static str, message: &str) {
        let new = self.new_event(object, "Warning", reason, message);
        let due = count_in(self.shared.lasting.lock().entry(object.uid.clone()).or_default(), new);
        let Some(event) = due else { return };
        if event.count == Some(1) {
            log_warning(object, message);
        }
        self.send(event).await;
    }

    pub fn resolved(&self, object: &ObjectId, reason: &'static str) {
        if let Some(of_object) = self.shared.lasting.lock().get_mut(&object.uid) {
            of_object.retain(|event| event.reason.as_deref() != Some(reason));
        }
    }

    /// Call when the object is gone.
    pub fn forget(&self, object: &ObjectId) {
        self.shared.lasting.lock().remove(&object.uid);
    }

    pub fn forget_all(&self) {
        self.shared.lasting.lock().clear();
    }

    fn new_event(&self, object: &ObjectId, event_type: &str, reason: &str, message: &str) -> Event {
        let now = Timestamp::now();
        let namespace = if object.namespace.is_empty() { "default" } else { &object.namespace };
        Event {
            metadata: ObjectMeta {
                name: Some(event_name(&object.name, now)),
                namespace: Some(namespace.to_owned()),
                ..ObjectMeta::default()
            },
            involved_object: reference_to(object),
            type_: Some(event_type.into()),
            reason: Some(reason.into()),
            message: Some(message.chars().take(LONGEST_MESSAGE).collect()),
            source: Some(EventSource { component: Some(self.component.into()), host: None }),
            reporting_component: Some(self.component.into()),
            first_timestamp: Some(Time(now)),
            last_timestamp: Some(Time(now)),
            count: Some(1),
            ..Event::default()
        }
    }

    async fn send(&self, event: Event) {
        let shared = self.shared.clone();
        let Ok(place) = shared.waiting.clone().try_acquire_owned() else {
            return shared.note_loss(&event, "too many Events are waiting");
        };
        let stored = tokio::spawn(async move {
            shared.store(&event).await;
            drop(place);
        });
        let is_slow = &self.shared.is_slow;
        if !is_slow.load(Ordering::Relaxed) && timeout(LONGEST_WAIT, stored).await.is_err() {
            is_slow.store(true, Ordering::Relaxed);
        }
    }
}

impl Shared {
    async fn store(&self, event: &Event) {
        let queued = Instant::now();
        // The semaphore is never closed.
        let _turn = self.sending.acquire().await;
        if let Err(error) = self.create_or_count(event).await {
            self.note_loss(event, &describe(&error));
        }
        self.is_slow.store(queued.elapsed() >= LONGEST_WAIT, Ordering::Relaxed);
    }

    async fn create_or_count(&self, event: &Event) -> kube::Result<()> {
        let ObjectMeta { name, namespace, .. } = &event.metadata;
        let events = Api::<Event>::namespaced(self.client.clone(), namespace.as_deref().unwrap_or_default());
        if event.count != Some(1) {
            let patch = json!({"count": event.count, "lastTimestamp": event.last_timestamp, "message": event.message});
            match events.patch(name.as_deref().unwrap_or_default(), &PatchParams::default(), &Patch::Merge(patch)).await
            {
                // Events expire after an hour.
                Err(error) if status_code(&error) == Some(404) => {}
                outcome => return outcome.map(drop),
            }
        }
        match events.create(&PostParams::default(), event).await {
            Err(error) if status_code(&error) == Some(409) => Ok(()),
            outcome => outcome.map(drop),
        }
    }

    /// A first Event that was lost is forgotten, so that the next report sends it again.
    fn note_loss(&self, event: &Event, why: &str) {
        let object = &event.involved_object;
        let reason = event.reason.as_deref().unwrap_or_default();
        tracing::debug!("Event {reason} about {} was not stored: {why}", object.name.as_deref().unwrap_or_default());
        let uid = Uid::from(object.uid.as_deref().unwrap_or_default());
        if event.count == Some(1)
            && let Some(of_object) = self.lasting.lock().get_mut(&uid)
        {
            of_object.retain(|earlier| earlier.metadata.name != event.metadata.name);
        }
    }
}

fn log_warning(object: &ObjectId, message: &str) {
    object.span().in_scope(|| tracing::warn!("{object}: {message}"));
}

fn is_repeated_by(earlier: &Event, new: &Event) -> bool {
    let wording = |event: &Event| without_request_ids(event.message.as_deref().unwrap_or_default());
    earlier.reason == new.reason && wording(earlier) == wording(new)
}

/// Adds a failure to its series. Returns the Event to store, unless this very request has been counted.
fn count_in(lasting: &mut Vec<Event>, new: Event) -> Option<Event> {
    let Some(series) = lasting.iter_mut().find(|earlier| is_repeated_by(earlier, &new)) else {
        if lasting.len() >= MOST_SERIES {
            lasting.remove(0);
        }
        lasting.push(new.clone());
        return Some(new);
    };
    let message = new.message.as_deref().unwrap_or_default();
    let has_a_request_id = without_request_ids(message) != message;
    if has_a_request_id && series.message == new.message {
        return None;
    }
    series.count = series.count.map(|count| count.saturating_add(1));
    series.last_timestamp = new.last_timestamp;
    series.message = new.message;
    Some(series.clone())
}

/// A name that was cut must not end in a character that cannot come before a dot.
fn event_name(object_name: &str, now: Timestamp) -> String {
    let prefix = object_name.get(..LONGEST_NAME_PREFIX).unwrap_or(object_name);
    format!("{}.{:x}", prefix.trim_end_matches(['.', '-']), now.as_nanosecond())
}

fn reference_to(object: &ObjectId) -> ObjectReference {
    let api_version = if object.kind == "Lease" { "coordination.k8s.io/v1" } else { "v1" };
    let namespace = if object.namespace.is_empty() { None } else { Some(object.namespace.clone()) };
    ObjectReference {
        api_version: Some(api_version.into()),
        kind: Some(object.kind.into()),
        namespace,
        name: Some(object.name.clone()),
        uid: Some(object.uid.to_string()),
        ..ObjectReference::default()
    }
}

#[cfg(test)]
mod tests {
    use http::{Request, Response};
    use kube::client::Body;

    use super::*;

    /// The API server takes `delay` over each call, answers with `status`, and lists the methods that reached it.
    fn events(delay: Duration, status: impl Fn(&str) -> u16 + Send + 'static) -> (Events, Arc<Mutex<Vec<String>>>) {
        let methods = Arc::new(Mutex::new(Vec::new()));
        let log = methods.clone();
        let server = tower::service_fn(move |request: Request<Body>| {
            let code = status(request.method().as_str());
            log.lock().push(request.method().to_string());
            async move {
                tokio::time::sleep(delay).await;
                Response::builder().status(code).body(Body::from(json!({"code": code}).to_string().into_bytes()))
            }
        });
        (Events::new(Client::new(server, "default"), "test"), methods)
    }

    fn node() -> ObjectId {
        ObjectId { kind: "Node", name: "a".into(), uid: "u".into(), ..ObjectId::default() }
    }

    #[tokio::test]
    async fn failures_that_read_alike_are_one_event() {
        let (events, _) = events(Duration::ZERO, |_| 200);
        let mut lasting = Vec::new();
        for (message, count) in [
            ("over quota (request id req-1)", Some(1)),
            ("over quota (request id req-1)", None),
            ("over quota (request id req-2)", Some(2)),
            ("no answer", Some(1)),
            ("no answer", Some(2)),
            ("over quota (request id req-3)", Some(3)),
        ] {
            let due = count_in(&mut lasting, events.new_event(&node(), "Warning", "Failed", message));
            assert_eq!(due.as_ref().and_then(|event| event.count), count, "{message}");
            assert!(due.is_none_or(|event| event.message.as_deref() == Some(message)));
        }
    }

    #[tokio::test]
    async fn a_repeat_is_a_patch_and_an_event_that_expired_or_was_lost_is_made_again() {
        for (post, patch, expected) in [
            (201, 200, "POST PATCH PATCH"),
            (201, 403, "POST PATCH PATCH"),
            (201, 404, "POST PATCH POST PATCH POST"),
            (500, 200, "POST POST POST"),
        ] {
            let (events, methods) = events(Duration::ZERO, move |method| if method == "POST" { post } else { patch });
            for _ in 0..3 {
                events.failure(&node(), "Failed", "no answer").await;
            }
            assert_eq!(methods.lock().join(" "), expected);
        }
    }

    #[tokio::test]
    async fn a_lasting_state_is_said_once_if_that_was_stored() {
        for (status, posts) in [(201, 1), (500, 2)] {
            let (events, methods) = events(Duration::ZERO, move |_| status);
            events.warn_once(&node(), "Odd", "it is odd (request id req-1)").await;
            events.warn_once(&node(), "Odd", "it is odd (request id req-2)").await;
            assert_eq!(methods.lock().len(), posts);
        }
    }

    #[tokio::test(start_paused = true)]
    async fn slow_storage_holds_up_only_the_first_caller_and_the_excess_is_dropped() {
        let (events, methods) = events(Duration::from_secs(20), |_| 201);
        let began = Instant::now();
        for _ in 0..MOST_WAITING + 50 {
            events.normal(&node(), "Synced", "synced").await;
        }
        assert_eq!(began.elapsed(), LONGEST_WAIT);
        let _all_sent = events.shared.waiting.acquire_many(MOST_WAITING as u32).await.unwrap();
        assert_eq!(methods.lock().len(), MOST_WAITING);
    }
}
