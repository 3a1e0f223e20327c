//! The clouds that one process works in, and how far it has got with each.

use std::sync::Arc;

use tokio::sync::watch;

use super::scope::CloudScope;
use crate::model::cloud_name::CloudName;
use crate::model::ids::ServerId;

pub struct Clouds {
    /// Never empty, and in the order of [`crate::config::EnabledClouds`].
    all: Vec<Cloud>,
    changes: watch::Sender<u64>,
}

pub struct Cloud {
    pub name: CloudName,
    state: watch::Sender<CloudState>,
}

#[derive(Clone)]
pub enum CloudState {
    /// The first login has not ended.
    Starting,
    /// There is no login, or no region. `why` follows the cloud's name in a sentence, and names no credential.
    Unavailable { why: String },
    /// It has a scope. Its services may still be down.
    Open(Arc<CloudScope>),
    /// It leads to the project and region of this earlier cloud, which does the work of both.
    SameAs(CloudName),
}

impl Clouds {
    pub fn new(names: impl IntoIterator<Item = CloudName>) -> Arc<Self> {
        let starting = |name| Cloud { name, state: watch::Sender::new(CloudState::Starting) };
        Arc::new(Self { all: names.into_iter().map(starting).collect(), changes: watch::Sender::new(0) })
    }

    /// Whether `--cloud-name` is given.
    pub fn are_named(&self) -> bool {
        self.all.iter().any(|cloud| !cloud.name.is_default())
    }

    pub fn all(&self) -> &[Cloud] {
        &self.all
    }

    /// `None` for a cloud that is not enabled.
    pub fn get(&self, name: &CloudName) -> Option<&Cloud> {
        self.all.iter().find(|cloud| cloud.name == *name)
    }

    pub fn scopes(&self) -> impl Iterator<Item = Arc<CloudScope>> {
        self.all.iter().filter_map(Cloud::scope)
    }

    /// Whether a cloud other than `own` has the server, or has not said yet which servers it has.
    pub fn may_another_have(&self, own: &CloudName, server_id: &ServerId) -> bool {
        let mut others = self.all.iter().filter(|cloud| cloud.name != *own);
        others.any(|cloud| match cloud.state() {
            CloudState::Open(scope) => {
                scope.compute.servers.listed().is_none() || scope.own_server(server_id).is_some()
            }
            CloudState::Starting | CloudState::Unavailable { .. } => true,
            CloudState::SameAs(_) => false,
        })
    }

    /// Two clouds in one scope would each serve every Node and Service, so only the first is open. Returns that one's
    /// name if it is another.
    pub fn open(&self, scope: &Arc<CloudScope>) -> Option<CloudName> {
        let is_the_same = |cloud: &&Cloud| cloud.scope().is_some_and(|other| other.location == scope.location);
        let mut earlier = self.all.iter().take_while(|cloud| cloud.name != scope.name);
        if let Some(first) = earlier.find(is_the_same) {
            let is_news = self
                .get(&scope.name)
                .is_some_and(|own| !matches!(own.state(), CloudState::SameAs(name) if name == first.name));
            if is_news {
                self.set(&scope.name, CloudState::SameAs(first.name.clone()));
            }
            return Some(first.name.clone());
        }
        for later in self.all.iter().filter(|cloud| cloud.name != scope.name).filter(is_the_same) {
            self.set(&later.name, CloudState::SameAs(scope.name.clone()));
        }
        self.set(&scope.name, CloudState::Open(scope.clone()));
        None
    }

    pub fn set_unavailable(&self, name: &CloudName, why: String) {
        self.set(name, CloudState::Unavailable { why });
    }

    fn set(&self, name: &CloudName, state: CloudState) {
        if let Some(cloud) = self.get(name) {
            cloud.state.send_replace(state);
            self.note_change();
        }
    }

    /// Call after an attempt to list a cloud's servers or load balancers.
    pub fn note_change(&self) {
        self.changes.send_modify(|count| *count += 1);
    }

    /// Does that after each refresh of the scope's servers. Never returns.
    pub async fn note_refreshes_of(self: Arc<Self>, scope: Arc<CloudScope>) {
        let mut refreshes = scope.refreshes();
        self.note_change();
        while refreshes.changed().await.is_ok() {
            self.note_change();
        }
    }

    /// Counts whatever may have changed which cloud a Node or a Service is in.
    pub fn count_changes(&self) -> u64 {
        *self.changes.borrow()
    }

    pub fn changes(&self) -> watch::Receiver<u64> {
        self.changes.subscribe()
    }
}

impl Cloud {
    pub fn state(&self) -> CloudState {
        self.state.borrow().clone()
    }

    pub fn scope(&self) -> Option<Arc<CloudScope>> {
        match self.state() {
            CloudState::Open(scope) => Some(scope),
            _ => None,
        }
    }

    pub async fn wait_until_open(&self) -> Arc<CloudScope> {
        let mut states = self.state.subscribe();
        loop {
            if let Some(scope) = self.scope() {
                return scope;
            }
            // The sender lives in `self`, so the wait cannot fail.
            let _ = states.changed().await;
        }
    }

    /// Returns once this is no longer the cloud's scope.
    pub async fn wait_until_it_leaves(&self, scope: &Arc<CloudScope>) {
        let has_left = |state: &CloudState| !matches!(state, CloudState::Open(open) if Arc::ptr_eq(open, scope));
        // The sender lives in `self`, so the wait cannot fail.
        let _ = self.state.subscribe().wait_for(has_left).await;
    }
}
