//! Finds a table's rows by something other than their ids, so that no reconcile walks them all.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

/// Stands for a value by which rows are looked up. Two values may share one, so callers check what they get.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(u64);

impl Key {
    pub fn of(value: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        Self(hasher.finish())
    }
}

pub(super) struct Index<Id>(HashMap<Key, BTreeSet<Id>>);

impl<Id> Default for Index<Id> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<Id: Clone + Ord> Index<Id> {
    pub fn add(&mut self, id: &Id, keys: Vec<Key>) {
        for key in keys {
            self.0.entry(key).or_default().insert(id.clone());
        }
    }

    pub fn remove(&mut self, id: &Id, keys: Vec<Key>) {
        for key in keys {
            let Some(ids) = self.0.get_mut(&key) else { continue };
            ids.remove(id);
            if ids.is_empty() {
                self.0.remove(&key);
            }
        }
    }

    pub fn with_any_of(&self, keys: &[Key]) -> BTreeSet<&Id> {
        keys.iter().filter_map(|key| self.0.get(key)).flatten().collect()
    }
}
