//! The clouds that one process works in, and how far it has got with each.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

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
    /// A login has shown, at some time, which project and region it leads to.
    has_logged_in: AtomicBool,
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
    /// That one has not logged in, so it may still lead here.
    WaitsFor(CloudName),
}

/// What the Nodes record of one cloud and of the project and region that it now leads to.
#[derive(Default)]
pub struct NodeRecords {
    /// Some Node records the cloud's name together with another project or region.
    pub has_nodes_elsewhere: bool,
    /// The names of the clouds in which the Nodes of this project and region were matched.
    pub names_here: BTreeSet<CloudName>,
}

impl Clouds {
    pub fn new(names: impl IntoIterator<Item = CloudName>) -> Arc<Self> {
        let starting = |name| Cloud {
            name,
            state: watch::Sender::new(CloudState::Starting),
            has_logged_in: AtomicBool::new(false),
        };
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

    /// The first cloud other than `own` that cannot say at present which servers it has.
    pub fn silent_other(&self, own: &CloudName) -> Option<CloudName> {
        let is_silent = |cloud: &&Cloud| match cloud.state() {
            CloudState::Open(scope) => scope.compute.servers.listed().is_none() || scope.refresh_failure().is_some(),
            CloudState::Starting | CloudState::Unavailable { .. } => true,
            CloudState::SameAs(_) => false,
        };
        self.all.iter().filter(|cloud| cloud.name != *own).find(is_silent).map(|cloud| cloud.name.clone())
    }

    /// Two clouds in one scope would each serve every Node and Service, so only one is open. That is the earlier one,
    /// unless it alone has Nodes elsewhere.
    pub fn open(&self, scope: &Arc<CloudScope>, records_of: impl Fn(&CloudScope) -> NodeRecords) -> Opening {
        self.note_login(&scope.name);
        let has_nodes_elsewhere = |cloud: &CloudScope| records_of(cloud).has_nodes_elsewhere;
        let Some(twin) = self.scopes().find(|other| other.name != scope.name && other.location == scope.location)
        else {
            if let Some(other) = self.cloud_to_wait_for(&scope.name, &records_of(scope).names_here) {
                self.set_unavailable(&scope.name, leads_to_that_of(&other));
                return Opening::WaitsFor(other);
            }
            self.set(&scope.name, CloudState::Open(scope.clone()));
            return Opening::Open;
        };
        let position = |name: &CloudName| self.all.iter().position(|cloud| cloud.name == *name);
        let rank = |cloud: &CloudScope| (has_nodes_elsewhere(cloud), position(&cloud.name));
        if rank(scope) < rank(&twin) {
            self.give_way(&twin.name, &scope.name, has_nodes_elsewhere(&twin));
            self.set(&scope.name, CloudState::Open(scope.clone()));
            return Opening::Open;
        }
        self.give_way(&scope.name, &twin.name, has_nodes_elsewhere(scope))
    }

    fn note_login(&self, name: &CloudName) {
        if let Some(cloud) = self.get(name) {
            cloud.has_logged_in.store(true, Ordering::Relaxed);
        }
    }

    /// A pasted credential would otherwise serve the other cloud's Services, with the wrong settings, for as long as
    /// that one cannot log in. A Node of its own ends the wait, so that one forged record cannot stop a cloud.
    fn cloud_to_wait_for(&self, name: &CloudName, names_here: &BTreeSet<CloudName>) -> Option<CloudName> {
        if names_here.contains(name) {
            return None;
        }
        let mut recorded = self.all.iter().filter(|cloud| names_here.contains(&cloud.name));
        recorded.find(|cloud| !cloud.has_logged_in.load(Ordering::Relaxed)).map(|cloud| cloud.name.clone())
    }

    fn give_way(&self, name: &CloudName, other: &CloudName, has_nodes_elsewhere: bool) -> Opening {
        if has_nodes_elsewhere {
            self.set_unavailable(name, leads_to_that_of(other));
            return Opening::WrongCredentials(other.clone());
        }
        let old = self.get(name).map(Cloud::state);
        if !matches!(old, Some(CloudState::SameAs(old)) if old == *other) {
            self.set(name, CloudState::SameAs(other.clone()));
        }
        Opening::SameAs(other.clone())
    }

    pub fn set_unavailable(&self, name: &CloudName, why: String) {
        let old = self.get(name).map(Cloud::state);
        if !matches!(old, Some(CloudState::Unavailable { why: old }) if old == why) {
            self.set(name, CloudState::Unavailable { why });
        }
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

fn leads_to_that_of(other: &CloudName) -> String {
    format!("has the credentials and the region of cloud {other}")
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cloud_waits_for_the_login_of_the_one_whose_nodes_it_would_take() {
        for (case, names_here, logged_in, expected) in [
            ("an empty project", &[][..], "", None),
            ("its own Nodes", &["west"], "", None),
            ("a pasted credential", &["default"], "", Some("default")),
            ("a third cloud's login says nothing", &["default"], "east", Some("default")),
            ("the two have changed places", &["default"], "default", None),
            ("it was renamed", &["north"], "", None),
            ("one Node forges its record", &["default", "west"], "", None),
        ] {
            let clouds = Clouds::new(["default", "west", "east"].map(CloudName::from));
            clouds.note_login(&logged_in.into());
            let names_here = names_here.iter().copied().map(CloudName::from).collect();
            assert_eq!(clouds.cloud_to_wait_for(&"west".into(), &names_here), expected.map(CloudName::from), "{case}");
        }
    }
}
