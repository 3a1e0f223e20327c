//! Finds a table's rows by something other than their ids.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::net::IpAddr;

/// Stands for a value by which rows are looked up. Two values may share one, so callers check what they get.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(u64);

impl Key {
    pub fn text(text: &str) -> Self {
        Self::of(text)
    }

    pub fn address(address: IpAddr) -> Self {
        Self::of(address)
    }

    fn of(value: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        Self(hasher.finish())
    }
}

#[derive(Debug)]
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
        keys.iter().flat_map(|key| self.with(*key)).collect()
    }

    pub fn with(&self, key: Key) -> impl Iterator<Item = &Id> {
        self.0.get(&key).into_iter().flatten()
    }
}
