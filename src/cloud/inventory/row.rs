//! What a table needs to know of the resources that it holds.

use std::hash::Hash;

use super::index::Key;

pub trait Row: PartialEq {
    type Id: Clone + Ord + Hash;

    fn id(&self) -> &Self::Id;

    /// What it can be looked up by, besides its id.
    fn keys(&self) -> Vec<Key> {
        Vec::new()
    }
}

/// Implements [`Row`] for each `Type by field: IdType`.
macro_rules! rows {
    ($($kind:ident by $id:ident: $id_type:ty),*) => {$(
        impl $crate::cloud::inventory::row::Row for $kind {
            type Id = $id_type;

            fn id(&self) -> &$id_type {
                &self.$id
            }
        }
    )*};
}
pub(super) use rows;
