//! Dense typed ids, and the tables that they index.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

pub trait Id: Copy {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Declares an id type. It stores its index plus one, so that `Option<Id>` takes four bytes.
macro_rules! define_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(std::num::NonZeroU32);

        impl $name {
            pub const fn at(index: usize) -> Self {
                Self(std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }
        }

        impl $crate::ir::Id for $name {
            fn from_index(index: usize) -> Self {
                Self::at(index)
            }

            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({})", stringify!($name), $crate::ir::Id::index(*self))
            }
        }
    };
}
pub(crate) use define_id;

/// A vector indexed by one id type.
#[derive(Clone, Debug)]
pub struct IdVec<I, T>(Vec<T>, PhantomData<fn(I)>);

impl<I, T> IdVec<I, T> {
    pub const EMPTY: Self = Self(Vec::new(), PhantomData);
}

impl<I, T> Default for IdVec<I, T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<I: Id, T> IdVec<I, T> {
    pub fn filled(len: usize, value: T) -> Self
    where
        T: Clone,
    {
        Self(vec![value; len], PhantomData)
    }

    /// Refills the table, keeping its allocation.
    pub fn reset(&mut self, len: usize, value: T)
    where
        T: Clone,
    {
        self.0.clear();
        self.0.resize(len, value);
    }

    #[inline(always)]
    pub fn push(&mut self, value: T) -> I {
        self.0.push(value);
        I::from_index(self.0.len() - 1)
    }

    pub fn reserve_exact(&mut self, additional: usize) {
        self.0.reserve_exact(additional);
    }

    pub fn shrink_to(&mut self, capacity: usize) {
        self.0.shrink_to(capacity);
    }

    pub fn append(&mut self, other: &mut Self) {
        self.0.append(&mut other.0);
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, id: I) -> Option<&T> {
        self.0.get(id.index())
    }

    /// The entry for `id`, growing the table with defaults to reach it.
    pub fn entry(&mut self, id: I) -> &mut T
    where
        T: Default,
    {
        if id.index() >= self.0.len() {
            self.0.resize_with(id.index() + 1, T::default);
        }
        &mut self.0[id.index()]
    }

    /// The ids present now. The iterator does not borrow the table.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + use<I, T> {
        (0..self.0.len()).map(I::from_index)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (I, &T)> {
        self.0
            .iter()
            .enumerate()
            .map(|(index, value)| (I::from_index(index), value))
    }

    pub fn values(&self) -> std::slice::Iter<'_, T> {
        self.0.iter()
    }

    pub fn values_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.0.iter_mut()
    }
}

impl<I, T> IntoIterator for IdVec<I, T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<I, T> FromIterator<T> for IdVec<I, T> {
    fn from_iter<V: IntoIterator<Item = T>>(values: V) -> Self {
        Self(values.into_iter().collect(), PhantomData)
    }
}

impl<I: Id, T> Index<I> for IdVec<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for IdVec<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}

/// Clearing costs as much as a table is large, which one huge function must not make all later ones pay.
pub fn clear_for_reuse<K: Hash + Eq, V, S: BuildHasher>(table: &mut HashMap<K, V, S>) {
    table.shrink_to(2 * table.len());
    table.clear();
}

/// A table in which equal values share one id. Ids follow the order of first use.
#[derive(Clone, Debug)]
pub struct Interner<I, T> {
    values: IdVec<I, T>,
    /// Each id with its value's hash, so that growing the table does not visit the values.
    lookup: HashTable<(I, u32)>,
    hasher: DefaultHashBuilder,
}

impl<I, T> Default for Interner<I, T> {
    fn default() -> Self {
        Self {
            values: IdVec::default(),
            lookup: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
        }
    }
}

/// The table reads both ends of a hash.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<I: Id, T: Hash + Eq> Interner<I, T> {
    pub fn intern(&mut self, value: T) -> I {
        let hash = self.hasher.hash_one(&value) as u32;
        let Self { values, lookup, .. } = self;
        let is_equal = |&(id, other): &(I, u32)| other == hash && values[id] == value;
        match lookup.entry(widen(hash), is_equal, |&(_, hash)| widen(hash)) {
            Entry::Occupied(entry) => entry.get().0,
            Entry::Vacant(entry) => entry.insert((values.push(value), hash)).get().0,
        }
    }

    /// Gives an id another value, which must be new.
    pub fn replace(&mut self, id: I, value: T) {
        let old_hash = self.hasher.hash_one(&self.values[id]) as u32;
        let is_own = |&(found, _): &(I, u32)| found.index() == id.index();
        if let Ok(entry) = self.lookup.find_entry(widen(old_hash), is_own) {
            entry.remove();
        }
        let hash = self.hasher.hash_one(&value) as u32;
        self.lookup
            .insert_unique(widen(hash), (id, hash), |&(_, hash)| widen(hash));
        self.values[id] = value;
    }

    /// Adds a value that is known to be new, and that is never looked up.
    pub fn add_unlisted(&mut self, value: T) -> I {
        self.values.push(value)
    }

    /// Gives an id another value, which no id has. The id keeps only its place, and no lookup finds it.
    pub fn redefine(&mut self, id: I, value: T) {
        self.values[id] = value;
    }

    pub fn into_values(self) -> IdVec<I, T> {
        self.values
    }

    pub fn find(&self, value: &T) -> Option<I> {
        let hash = self.hasher.hash_one(value) as u32;
        self.lookup
            .find(widen(hash), |&(id, _)| self.values[id] == *value)
            .map(|&(id, _)| id)
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn values(&self) -> std::slice::Iter<'_, T> {
        self.values.values()
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.values.iter()
    }
}

impl<I: Id, T> Index<I> for Interner<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.values[id]
    }
}
