//! What is kept about each Node between its reconciles. Losing it costs only a few reads.

use std::collections::HashMap;
use std::time::Instant;

use parking_lot::Mutex;

use super::settings::Settings;
use crate::kubernetes::node::NodeInfo;

/// A settled Node has the default state.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NodeState {
    /// The Node is uninitialised, and its next reconcile must see the cloud as it has been since this instant.
    pub needs_read_since: Option<Instant>,
    /// The retries of a Node that could not be initialised, which do not wait for a refresh.
    pub early_retries: Option<Retries>,
    /// Its addresses were set since the last refresh. A kubelet that is not run with `--cloud-provider=external` sets
    /// them back, and must not be answered each time.
    pub addresses_written: bool,
    /// No server could be identified for it.
    pub unmatched: bool,
    /// Its last write failed. The monitor's polls must not defeat its backoff.
    pub write_failed: bool,
    /// Its deletion was refused. Refreshes wait for the next retry too.
    pub deletion_retries: Option<Retries>,
}

impl NodeState {
    pub fn may_set_addresses(&self, node: &NodeInfo, settings: &Settings) -> bool {
        settings.should_initialise(node) || !self.addresses_written
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Retries {
    pub count: u32,
    pub next_due: Instant,
}

#[derive(Default)]
pub struct NodeStates {
    table: Mutex<Table>,
}

/// The counts are kept up to date, as every reconcile asks for them.
#[derive(Default)]
struct Table {
    /// A Node in the default state has no entry.
    by_name: HashMap<String, NodeState>,
    needing_a_read: usize,
    unmatched: usize,
}

impl NodeStates {
    pub fn get(&self, name: &str) -> NodeState {
        self.table.lock().by_name.get(name).copied().unwrap_or_default()
    }

    /// Returns what `edit` returns.
    pub fn update<T>(&self, name: &str, edit: impl FnOnce(&mut NodeState) -> T) -> T {
        let mut table = self.table.lock();
        let old = table.by_name.get(name).copied().unwrap_or_default();
        let mut new = old;
        let result = edit(&mut new);
        if new != old {
            table.replace(name, old, new);
        }
        result
    }

    pub fn forget(&self, name: &str) {
        self.update(name, |state| *state = NodeState::default());
    }

    /// After a refresh, each Node's addresses may be set once more.
    pub fn allow_address_writes(&self) {
        let mut table = self.table.lock();
        for state in table.by_name.values_mut() {
            state.addresses_written = false;
        }
        table.by_name.retain(|_, state| *state != NodeState::default());
    }

    pub fn count_needing_a_read(&self) -> usize {
        self.table.lock().needing_a_read
    }

    pub fn count_unmatched(&self) -> usize {
        self.table.lock().unmatched
    }
}

/// Why the monitor could not read each Node's server, by the Node's name.
#[derive(Default)]
pub struct CloudFailures(Mutex<HashMap<String, String>>);

impl CloudFailures {
    /// The first reason stands until a read succeeds, so that a cloud that fails in several ways causes one write.
    pub fn record(&self, name: &str, failure: Option<String>) {
        let mut failures = self.0.lock();
        if let Some(why) = failure {
            failures.entry(name.to_owned()).or_insert(why);
        } else {
            failures.remove(name);
        }
    }

    pub fn get(&self, name: &str) -> Option<String> {
        self.0.lock().get(name).cloned()
    }
}

impl Table {
    fn replace(&mut self, name: &str, old: NodeState, new: NodeState) {
        self.needing_a_read += usize::from(new.needs_read_since.is_some());
        self.needing_a_read -= usize::from(old.needs_read_since.is_some());
        self.unmatched += usize::from(new.unmatched);
        self.unmatched -= usize::from(old.unmatched);
        if new == NodeState::default() {
            self.by_name.remove(name);
        } else {
            self.by_name.insert(name.to_owned(), new);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_counts_follow_the_states_and_a_forgotten_node_leaves_nothing() {
        let states = NodeStates::default();
        let counts = || [states.count_needing_a_read(), states.count_unmatched()];
        for name in ["a", "b", "a"] {
            states.update(name, |state| state.needs_read_since = Some(Instant::now()));
        }
        states.update("a", |state| state.unmatched = true);
        states.update("c", |state| state.addresses_written = true);
        assert_eq!(counts(), [2, 1]);

        states.allow_address_writes();
        assert_eq!(states.get("c"), NodeState::default());
        states.update("b", |state| state.needs_read_since = None);
        assert_eq!(counts(), [1, 1]);

        states.forget("a");
        assert_eq!(counts(), [0, 0]);
        assert!(states.table.lock().by_name.is_empty());
    }
}
