//! A trimmed in-memory copy of one kind of object, kept current by one watch.
//!
//! Subscribers hear only of changes to the fields that are kept. Neither a late event nor a late reply to one of our
//! writes replaces a newer version of an object. An object that cannot be decoded stays as it was last read, so that it
//! is never taken for deleted.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::sync::Arc;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::api::ListParams;
use kube::{Api, Client, Resource};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use tokio::sync::{mpsc, watch};

use super::error::{Error, describe, status_code};
use super::lenient::Lenient;
use super::object::ObjectId;

/// Small pages bound the memory that untrimmed objects take while a list is read.
const PAGE_SIZE: u32 = 250;

/// The part of a Kubernetes object that the planners use.
pub trait Trimmed: PartialEq + Sized {
    type Source: Resource<DynamicType = ()> + Clone + Debug + DeserializeOwned + Send + 'static;

    /// `None` for an object that is of no interest.
    fn trim(source: Self::Source) -> Option<Self>;

    fn id(&self) -> &ObjectId;

    /// Takes over from an earlier version of the same object what [`Store::amend`] has added to it.
    fn keep_from(&mut self, _previous: &Self) {}
}

/// One object appeared, went, or changed in a field that is kept.
pub struct Changed<T> {
    pub old: Option<Arc<T>>,
    pub new: Option<Arc<T>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    Starting,
    /// The first list has not succeeded yet, for this reason.
    Failing(String),
    /// The same, for want of a permission.
    Forbidden(String),
    Complete,
    /// It was complete, and is still in use, but its lists or watches keep failing.
    Stale(String),
}

impl Progress {
    pub fn has_been_complete(&self) -> bool {
        matches!(self, Self::Complete | Self::Stale(_))
    }
}

pub struct Store<T> {
    state: Mutex<State<T>>,
    progress: watch::Sender<Progress>,
}

struct State<T> {
    objects: BTreeMap<String, Arc<T>>,
    /// Why these objects cannot be decoded.
    unreadable: BTreeMap<String, String>,
    changes: u64,
    subscribers: Vec<mpsc::UnboundedSender<Changed<T>>>,
}

impl<T> Default for Store<T> {
    fn default() -> Self {
        let state =
            State { objects: BTreeMap::new(), unreadable: BTreeMap::new(), changes: 0, subscribers: Vec::new() };
        Self { state: Mutex::new(state), progress: watch::Sender::new(Progress::Starting) }
    }
}

impl<T: Trimmed> Store<T> {
    pub fn get(&self, key: &str) -> Option<Arc<T>> {
        self.state.lock().objects.get(key).cloned()
    }

    /// In the order of their keys.
    pub fn all(&self) -> Vec<Arc<T>> {
        self.state.lock().objects.values().cloned().collect()
    }

    /// While this count stays the same, so does whatever was worked out from the objects.
    pub fn changes(&self) -> u64 {
        self.state.lock().changes
    }

    pub fn in_namespace(&self, namespace: &str) -> Vec<Arc<T>> {
        let prefix = format!("{namespace}/");
        let state = self.state.lock();
        let within = state.objects.range(prefix.clone()..).take_while(|(key, _)| key.starts_with(&prefix));
        within.map(|(_, object)| object.clone()).collect()
    }

    /// Every change from now on. Subscribe first and call [`Self::all`] second, so that nothing is missed.
    pub fn subscribe(&self) -> mpsc::UnboundedReceiver<Changed<T>> {
        let (sender, receiver) = mpsc::unbounded_channel();
        self.state.lock().subscribers.push(sender);
        receiver
    }

    pub fn progress(&self) -> watch::Receiver<Progress> {
        self.progress.subscribe()
    }

    /// Waits for the first complete list.
    pub async fn complete(&self) {
        // The sender lives in `self`, so the wait cannot fail.
        let _ = self.progress().wait_for(Progress::has_been_complete).await;
    }

    pub fn is_complete(&self) -> bool {
        self.progress.borrow().has_been_complete()
    }

    /// Takes in the reply to a write of ours, so that the next reconcile does not make that write again.
    pub fn record(&self, reply: Lenient<T::Source>) {
        let Some(reply) = reply.readable() else { return };
        let id = ObjectId::new("", reply.meta());
        let mut state = self.state.lock();
        let Some(known) = state.objects.get(&id.key()) else { return };
        if known.id().is_older_than(&id) {
            state.set(id.key(), T::trim(reply));
        }
    }

    /// Adds to an object what this process has found out about it. Subscribers hear of that as of any change.
    pub fn amend(&self, id: &ObjectId, edit: impl FnOnce(&mut T))
    where
        T: Clone,
    {
        let mut state = self.state.lock();
        let Some(known) = state.objects.get(&id.key()).filter(|known| known.id().uid == id.uid) else { return };
        let mut amended = T::clone(known);
        edit(&mut amended);
        state.replace(id.key(), Some(amended));
    }

    /// Reads one object from the API server, not from the copy. It lists, as `get` may not be granted.
    pub async fn read_afresh(&self, client: &Client, id: &ObjectId) -> Result<Option<T>, Error> {
        let mut selector = format!("metadata.name={}", id.name);
        if !id.namespace.is_empty() {
            selector = format!("{selector},metadata.namespace={}", id.namespace);
        }
        let api = Api::<Lenient<T::Source>>::all(client.clone());
        let failed = |source| Error::new(format!("read {id}"), source);
        let found = api.list(&ListParams::default().fields(&selector)).await.map_err(failed)?;
        match found.items.into_iter().next() {
            None => Ok(None),
            Some(Lenient::Read(object)) => Ok(T::trim(object)),
            Some(Lenient::Unreadable { why, .. }) => Err(failed(kube::Error::Service(why.into()))),
        }
    }

    /// Fills the copy once, for a command that does not watch.
    pub async fn list_once(&self, client: &Client) -> Result<(), Error> {
        let Err(error) = self.list(client).await else { return Ok(()) };
        self.note_failure(&error);
        Err(Error::new(format!("list {}s", T::Source::kind(&())), error))
    }

    /// The same for a caller who takes what no object names for unused, and so must know every object.
    pub async fn list_without_gaps(&self, client: &Client) -> Result<(), Error> {
        self.list_once(client).await?;
        let state = self.state.lock();
        let Some((key, why)) = state.unreadable.first_key_value() else { return Ok(()) };
        Err(Error::new(format!("read {} {key}", T::Source::kind(&())), kube::Error::Service(why.as_str().into())))
    }

    /// Replaces the copy with every page of a list, and returns the list's version.
    pub(super) async fn list(&self, client: &Client) -> kube::Result<String> {
        let api = Api::<Lenient<T::Source>>::all(client.clone());
        let mut listed = Listed::default();
        let mut page = ListParams::default().limit(PAGE_SIZE);
        loop {
            let list = api.list(&page).await?;
            for object in list.items {
                listed.add(object);
            }
            let continue_token = list.metadata.continue_.unwrap_or_default();
            if continue_token.is_empty() {
                self.replace_all(listed);
                return Ok(list.metadata.resource_version.unwrap_or_default());
            }
            page = page.continue_token(&continue_token);
        }
    }

    /// Replaces the copy, for a command that plans on how the objects will be.
    pub fn assume(&self, objects: &[Arc<T>]) {
        let mut state = self.state.lock();
        state.objects = objects.iter().map(|object| (object.id().key(), object.clone())).collect();
        state.changes += 1;
    }

    pub(super) fn apply(&self, object: Lenient<T::Source>) {
        let id = ObjectId::new("", object.meta());
        let mut state = self.state.lock();
        let source = match object {
            Lenient::Read(source) => source,
            Lenient::Unreadable { why, .. } => return state.note_unreadable(id.key(), why),
        };
        state.unreadable.remove(&id.key());
        let is_outdated = state.objects.get(&id.key()).is_some_and(|known| id.is_older_than(known.id()));
        if !is_outdated {
            state.set(id.key(), T::trim(source));
        }
    }

    pub(super) fn remove(&self, metadata: &ObjectMeta) {
        let key = ObjectId::new("", metadata).key();
        let mut state = self.state.lock();
        state.unreadable.remove(&key);
        state.set(key, None);
    }

    fn replace_all(&self, listed: Listed<T>) {
        let mut state = self.state.lock();
        let is_listed = |key: &String| listed.objects.contains_key(key) || listed.unreadable.contains_key(key);
        let gone: BTreeSet<String> = state.objects.keys().filter(|key| !is_listed(key)).cloned().collect();
        for key in gone {
            state.set(key, None);
        }
        state.unreadable.retain(|key, _| listed.unreadable.contains_key(key));
        for (key, why) in listed.unreadable {
            state.note_unreadable(key, why);
        }
        for (key, object) in listed.objects {
            state.set(key, Some(object));
        }
        // A stale copy stays so until a watch works.
        if !self.is_complete() {
            self.set_progress(Progress::Complete);
        }
    }

    pub(super) fn note_current(&self) {
        self.set_progress(Progress::Complete);
    }

    pub(super) fn note_failure(&self, error: &kube::Error) {
        let why = describe(error);
        self.set_progress(if self.is_complete() {
            Progress::Stale(why)
        } else if status_code(error) == Some(403) {
            Progress::Forbidden(why)
        } else {
            Progress::Failing(why)
        });
    }

    fn set_progress(&self, new: Progress) {
        self.progress.send_if_modified(|progress| std::mem::replace(progress, new.clone()) != new);
    }
}

/// The pages of a list that have been read so far.
struct Listed<T> {
    objects: BTreeMap<String, T>,
    unreadable: BTreeMap<String, String>,
}

impl<T> Default for Listed<T> {
    fn default() -> Self {
        Self { objects: BTreeMap::new(), unreadable: BTreeMap::new() }
    }
}

impl<T: Trimmed> Listed<T> {
    fn add(&mut self, object: Lenient<T::Source>) {
        match object {
            Lenient::Read(source) => self.objects.extend(T::trim(source).map(|object| (object.id().key(), object))),
            Lenient::Unreadable { metadata, why } => {
                self.unreadable.insert(ObjectId::new("", &metadata).key(), why);
            }
        }
    }
}

impl<T: Trimmed> State<T> {
    fn note_unreadable(&mut self, key: String, why: String) {
        if self.unreadable.get(&key) != Some(&why) {
            tracing::warn!("{} {key} cannot be read, so its changes are ignored: {why}", T::Source::kind(&()));
            self.unreadable.insert(key, why);
        }
    }

    /// For a version from the API server.
    fn set(&mut self, key: String, mut object: Option<T>) {
        if let (Some(new), Some(known)) = (&mut object, self.objects.get(&key))
            && new.id().uid == known.id().uid
        {
            new.keep_from(known);
        }
        self.replace(key, object);
    }

    fn replace(&mut self, key: String, object: Option<T>) {
        let new = object.map(Arc::new);
        let old = match &new {
            Some(object) => self.objects.insert(key, object.clone()),
            None => self.objects.remove(&key),
        };
        if old == new {
            return;
        }
        self.changes += 1;
        self.subscribers.retain(|subscriber| !subscriber.is_closed());
        for subscriber in &self.subscribers {
            // It fails only for a subscriber that has just gone.
            let _ = subscriber.send(Changed { old: old.clone(), new: new.clone() });
        }
    }
}

#[cfg(test)]
mod tests {
    use k8s_openapi::api::core::v1::Node;
    use serde_json::json;

    use super::*;
    use crate::kubernetes::node::NodeInfo;

    fn node(version: u32, zone: &str, heartbeat: &str) -> Lenient<Node> {
        let node = json!({
            "metadata": {"name": "a", "uid": "u", "resourceVersion": version.to_string(), "labels": {"zone": zone}},
            "status": {"conditions": [{"type": "Ready", "status": "True", "lastHeartbeatTime": heartbeat}]},
        });
        serde_json::from_str(&node.to_string()).unwrap()
    }

    #[test]
    fn a_heartbeat_wakes_nobody_but_moves_the_version() {
        let store = Store::<NodeInfo>::default();
        store.apply(node(1, "x", "2026-01-01T00:00:00Z"));
        let mut changes = store.subscribe();
        store.apply(node(2, "x", "2026-01-01T00:00:10Z"));
        assert!(changes.try_recv().is_err() && store.changes() == 1);
        assert_eq!(store.get("a").unwrap().id.resource_version, "2");
        store.apply(node(3, "y", "2026-01-01T00:00:10Z"));
        assert!(changes.try_recv().is_ok() && store.changes() == 2);
    }

    #[test]
    fn an_object_that_cannot_be_read_stays_as_it_was_until_it_is_deleted() {
        let odd = || serde_json::from_str::<Lenient<Node>>(r#"{"metadata": {"name": "a"}, "spec": 1}"#).unwrap();
        let store = Store::<NodeInfo>::default();
        store.apply(node(1, "x", "2026-01-01T00:00:00Z"));
        store.apply(odd());
        let mut listed = Listed::default();
        listed.add(odd());
        store.replace_all(listed);
        assert_eq!(store.get("a").unwrap().labels["zone"], "x");
        store.remove(odd().meta());
        assert!(store.get("a").is_none());
    }

    #[test]
    fn a_late_event_does_not_undo_our_write_and_a_late_reply_revives_nothing() {
        let store = Store::<NodeInfo>::default();
        let at = "2026-01-01T00:00:00Z";
        store.apply(node(1, "x", at));
        store.record(node(3, "z", at));
        store.apply(node(2, "y", at));
        assert_eq!(store.get("a").unwrap().labels["zone"], "z");
        store.replace_all(Listed::default());
        store.record(node(4, "z", at));
        assert!(store.get("a").is_none());
    }
}
