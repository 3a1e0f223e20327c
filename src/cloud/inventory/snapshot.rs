//! A table's rows at one moment, for a plan. All plans share it until the table changes.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::index::{Index, Key};
use super::row::Row;

/// It derefs to its rows, which are in the order of their ids.
#[derive(Debug)]
pub struct Snapshot<T> {
    rows: Arc<Vec<Arc<T>>>,
    /// Of positions in `rows`. It is built by the first lookup.
    index: Arc<OnceLock<Index<usize>>>,
}

impl<T: Row> Snapshot<T> {
    /// It may give a row that does not have the value behind `key`.
    pub fn with(&self, key: Key) -> impl Iterator<Item = &T> {
        let index = self.index.get_or_init(|| {
            let mut index = Index::default();
            for (position, row) in self.rows.iter().enumerate() {
                index.add(&position, row.keys());
            }
            index
        });
        index.with(key).filter_map(|position| self.rows.get(*position)).map(Arc::as_ref)
    }
}

impl<T> From<Vec<Arc<T>>> for Snapshot<T> {
    fn from(rows: Vec<Arc<T>>) -> Self {
        Self { rows: Arc::new(rows), index: Arc::default() }
    }
}

impl<T> Default for Snapshot<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T> Clone for Snapshot<T> {
    fn clone(&self) -> Self {
        Self { rows: self.rows.clone(), index: self.index.clone() }
    }
}

impl<T> Deref for Snapshot<T> {
    type Target = Vec<Arc<T>>;

    fn deref(&self) -> &Self::Target {
        &self.rows
    }
}

/// The planners' tests edit what was observed.
#[cfg(test)]
impl<T> std::ops::DerefMut for Snapshot<T> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.index = Arc::default();
        Arc::make_mut(&mut self.rows)
    }
}
