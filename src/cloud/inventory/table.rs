//! One kind of cloud resource, by id: filled by lists, corrected by direct reads and by our own writes.
//!
//! No answer replaces what was learnt after its call began.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use super::index::{Index, Key};
use super::row::Row;
use super::snapshot::Snapshot;
use crate::openstack::Error;

pub struct Table<T: Row> {
    state: Mutex<State<T>>,
    /// Held while a list is read. It remembers the last one if that failed.
    listing: tokio::sync::Mutex<Option<FailedList>>,
}

struct FailedList {
    error: Error,
    ended: Instant,
}

struct State<T: Row> {
    rows: BTreeMap<T::Id, Arc<T>>,
    index: Index<T::Id>,
    changes: u64,
    /// Dropped by each change.
    snapshot: Option<Snapshot<T>>,
    /// When rows were last set or removed singly. A list that began earlier knows less about them.
    corrected: HashMap<T::Id, Instant>,
    listed: Option<Instant>,
}

impl<T: Row> Default for Table<T> {
    fn default() -> Self {
        let state = State {
            rows: BTreeMap::new(),
            index: Index::default(),
            changes: 0,
            snapshot: None,
            corrected: HashMap::new(),
            listed: None,
        };
        Self { state: Mutex::new(state), listing: tokio::sync::Mutex::default() }
    }
}

impl<T: Row> Table<T> {
    pub fn get(&self, id: &T::Id) -> Option<Arc<T>> {
        self.state.lock().rows.get(id).cloned()
    }

    pub fn matching(&self, wanted: impl Fn(&T) -> bool) -> Vec<Arc<T>> {
        self.state.lock().rows.values().filter(|row| wanted(row)).cloned().collect()
    }

    /// In the order of their ids. It may hold a row that has none of the values behind `keys`.
    pub fn with_any_of(&self, keys: &[Key]) -> Vec<Arc<T>> {
        let state = self.state.lock();
        state.index.with_any_of(keys).into_iter().filter_map(|id| state.rows.get(id).cloned()).collect()
    }

    pub fn snapshot(&self) -> Snapshot<T> {
        let State { rows, snapshot, .. } = &mut *self.state.lock();
        snapshot.get_or_insert_with(|| Vec::from_iter(rows.values().cloned()).into()).clone()
    }

    pub fn all(&self) -> Vec<Arc<T>> {
        self.matching(|_| true)
    }

    /// The rows set singly from `since` on, as far as no list has begun after that.
    pub fn corrected_since(&self, since: Instant) -> Vec<Arc<T>> {
        let state = self.state.lock();
        let ids = state.corrected.iter().filter(|(_, at)| **at >= since);
        ids.filter_map(|(id, _)| state.rows.get(id).cloned()).collect()
    }

    /// While this count stays the same, so does whatever was worked out from the rows.
    pub fn changes(&self) -> u64 {
        self.state.lock().changes
    }

    /// When the last refresh that succeeded began.
    pub fn listed(&self) -> Option<Instant> {
        self.state.lock().listed
    }

    /// Stores the reply to a write.
    pub fn put(&self, row: T) -> Arc<T> {
        let row = Arc::new(row);
        self.state.lock().correct(row.id(), Some(row.clone()), Instant::now());
        row
    }

    pub fn remove(&self, id: &T::Id) {
        self.state.lock().correct(id, None, Instant::now());
    }

    /// Bounds the memory of a table that no list replaces.
    pub fn prune(&self, unused: impl Fn(&T) -> bool) {
        let mut state = self.state.lock();
        let ids: Vec<T::Id> = state.rows.values().filter(|row| unused(row)).map(|row| row.id().clone()).collect();
        for id in ids {
            state.set(&id, None);
        }
        state.corrected.clear();
    }

    /// Stores what a direct read says, unless something newer was learnt while it was under way.
    pub async fn read(
        &self,
        id: &T::Id,
        read: impl Future<Output = Result<Option<T>, Error>>,
    ) -> Result<Option<Arc<T>>, Error> {
        let began = Instant::now();
        let row = read.await?.map(Arc::new);
        let mut state = self.state.lock();
        state.correct(id, row, began);
        Ok(state.rows.get(id).cloned())
    }

    /// Lists only if that has never succeeded.
    pub async fn load(&self, list: impl Future<Output = Result<Vec<T>, Error>>) -> Result<(), Error> {
        self.list_unless(|| self.listed().is_some(), list).await
    }

    /// Makes the table at least as fresh as `since`. Concurrent callers share one list.
    pub async fn refresh(
        &self,
        since: Instant,
        list: impl Future<Output = Result<Vec<T>, Error>>,
    ) -> Result<(), Error> {
        self.list_unless(|| self.listed().is_some_and(|began| began >= since), list).await
    }

    async fn list_unless(
        &self,
        is_fresh_enough: impl Fn() -> bool,
        list: impl Future<Output = Result<Vec<T>, Error>>,
    ) -> Result<(), Error> {
        if is_fresh_enough() {
            return Ok(());
        }
        let asked = Instant::now();
        let mut last_failure = self.listing.lock().await;
        if is_fresh_enough() {
            return Ok(());
        }
        // Those who queued behind a failure share it, instead of each waiting out a timeout of their own.
        if let Some(failure) = last_failure.as_ref()
            && failure.ended >= asked
        {
            return Err(failure.error.clone());
        }
        let began = Instant::now();
        match list.await {
            Ok(rows) => {
                self.state.lock().replace_all(rows, began);
                *last_failure = None;
                Ok(())
            }
            Err(error) => {
                *last_failure = Some(FailedList { error: error.clone(), ended: Instant::now() });
                Err(error)
            }
        }
    }
}

impl<T: Row> State<T> {
    /// Sets or removes one row as of `at`, unless it was corrected later than that.
    fn correct(&mut self, id: &T::Id, row: Option<Arc<T>>, at: Instant) {
        if self.corrected.get(id).is_some_and(|newer| *newer > at) {
            return;
        }
        self.corrected.insert(id.clone(), at);
        self.set(id, row);
    }

    /// The one place where rows change, so that the index follows.
    fn set(&mut self, id: &T::Id, row: Option<Arc<T>>) {
        self.changes += 1;
        self.snapshot = None;
        if let Some(old) = self.rows.remove(id) {
            self.index.remove(id, old.keys());
        }
        if let Some(row) = row {
            self.index.add(id, row.keys());
            self.rows.insert(id.clone(), row);
        }
    }

    fn replace_all(&mut self, listed: Vec<T>, began: Instant) {
        self.corrected.retain(|_, at| *at >= began);
        let ids: HashSet<&T::Id> = listed.iter().map(Row::id).collect();
        let is_gone = |id: &&T::Id| !self.corrected.contains_key(id) && !ids.contains(id);
        let gone: Vec<T::Id> = self.rows.keys().filter(is_gone).cloned().collect();
        for id in gone {
            self.set(&id, None);
        }
        for row in listed {
            // Keeping the rows that are unchanged lets the list's memory be freed in one piece.
            if !self.corrected.contains_key(row.id()) && self.rows.get(row.id()).is_none_or(|known| **known != row) {
                self.set(&row.id().clone(), Some(Arc::new(row)));
            }
        }
        self.listed = Some(began);
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    impl Row for (&'static str, u32) {
        type Id = &'static str;

        fn id(&self) -> &Self::Id {
            &self.0
        }

        fn keys(&self) -> Vec<Key> {
            vec![Key::text(&self.1.to_string())]
        }
    }

    #[tokio::test]
    async fn the_index_follows_every_change() {
        let table: Table<(&str, u32)> = Table::default();
        let with = |value: u32| {
            let key = Key::text(&value.to_string());
            let found: String = table.with_any_of(&[key]).iter().map(|row| row.0).collect();
            assert_eq!(table.snapshot().with(key).map(|row| row.0).collect::<String>(), found);
            found
        };
        table.refresh(Instant::now(), async { Ok(vec![("a", 1), ("b", 1), ("c", 1), ("d", 1)]) }).await.unwrap();
        let changes = table.changes();
        assert_eq!(with(1), "abcd");
        table.put(("a", 2));
        table.remove(&"b");
        assert_ne!(table.changes(), changes);
        assert_eq!([with(1), with(2)], ["cd", "a"]);
        table.refresh(Instant::now(), async { Ok(vec![("c", 2), ("d", 1), ("e", 1)]) }).await.unwrap();
        table.prune(|row| row.0 == "d");
        assert_eq!([with(1), with(2)], ["e", "c"]);
    }

    #[tokio::test]
    async fn a_list_does_not_undo_writes_made_while_it_was_under_way() {
        let table = Table::default();
        table.put(("dropped", 1));
        let slow_list = async {
            table.put(("changed", 2));
            table.put(("created", 1));
            table.remove(&"deleted");
            Ok(vec![("changed", 1), ("deleted", 1), ("listed", 1)])
        };
        table.refresh(Instant::now(), slow_list).await.unwrap();
        let rows: Vec<_> = table.all().iter().map(|row| **row).collect();
        assert_eq!(rows, [("changed", 2), ("created", 1), ("listed", 1)]);
    }

    #[tokio::test]
    async fn callers_share_a_list_only_if_it_began_after_they_asked() {
        let table = Table::default();
        let lists = Cell::new(0);
        let list = || async {
            lists.set(lists.get() + 1);
            tokio::task::yield_now().await;
            Ok(vec![("a", 1)])
        };
        let asked = Instant::now();
        futures::future::try_join_all((0..5).map(|_| table.refresh(asked, list()))).await.unwrap();
        assert_eq!(lists.get(), 1);
        table.refresh(Instant::now(), list()).await.unwrap();
        assert_eq!(lists.get(), 2);
    }
}
