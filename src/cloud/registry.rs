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
    /// It leads to the project and region of this other cloud, which does the work of both.
    SameAs(CloudName),
}

/// Each name is that of the cloud which works in the same project and region.
#[derive(Clone, Debug, PartialEq)]
pub enum Opening {
    Open,
    SameAs(CloudName),
    WrongCredentials(CloudName),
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

    /// Two clouds in one scope would each serve every Node and Service, so only one is open. That is the earlier one,
    /// unless it alone `has_left_its_nodes`: they record its name with another project or region.
    pub fn open(&self, scope: &Arc<CloudScope>, has_left_its_nodes: impl Fn(&CloudScope) -> bool) -> Opening {
        let Some(twin) = self.scopes().find(|other| other.name != scope.name && other.location == scope.location)
        else {
            self.set(&scope.name, CloudState::Open(scope.clone()));
            return Opening::Open;
        };
        let position = |name: &CloudName| self.all.iter().position(|cloud| cloud.name == *name);
        let rank = |cloud: &CloudScope| (has_left_its_nodes(cloud), position(&cloud.name));
        if rank(scope) < rank(&twin) {
            self.give_way(&twin.name, &scope.name, has_left_its_nodes(&twin));
            self.set(&scope.name, CloudState::Open(scope.clone()));
            return Opening::Open;
        }
        self.give_way(&scope.name, &twin.name, has_left_its_nodes(scope))
    }

    fn give_way(&self, name: &CloudName, other: &CloudName, has_left_its_nodes: bool) -> Opening {
        let old = self.get(name).map(Cloud::state);
        if has_left_its_nodes {
            let why = format!("has the credentials and the region of cloud {other}");
            if !matches!(old, Some(CloudState::Unavailable { why: old }) if old == why) {
                self.set_unavailable(name, why);
            }
            return Opening::WrongCredentials(other.clone());
        }
        if !matches!(old, Some(CloudState::SameAs(old)) if old == *other) {
            self.set(name, CloudState::SameAs(other.clone()));
        }
        Opening::SameAs(other.clone())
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

    /// Notes a change after each refresh of the scope's servers. Never returns.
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
