use crate::{Persist, Real, Result, copied};

/// A map in one sorted list. It keeps its memory, is copied in one go, and lists its keys in order.
///
/// An insertion moves the later entries, which up to some tens of thousands is cheaper than a tree's allocations.
#[derive(Debug)]
pub struct FlatMap<K, V> {
    entries: Vec<(K, V)>,
}

copied!(FlatMap<K, V> where [K: Clone, V: Clone] { entries });

impl<K, V> Default for FlatMap<K, V> {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}

impl<K: Copy + Ord, V: Copy> FlatMap<K, V> {
    fn find(&self, key: K) -> Result<usize, usize> {
        self.entries.binary_search_by_key(&key, |entry| entry.0)
    }

    /// Removes every entry.
    pub fn clear(&mut self) {
        self.entries.clear();
    }

    /// The value of a key.
    pub fn get(&self, key: K) -> Option<V> {
        self.find(key).ok().map(|index| self.entries[index].1)
    }

    /// Sets the value of a key, and returns the one that it had.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match self.find(key) {
            Ok(index) => Some(std::mem::replace(&mut self.entries[index].1, value)),
            Err(index) => {
                self.entries.insert(index, (key, value));
                None
            }
        }
    }

    /// Takes a key out, and returns its value.
    pub fn remove(&mut self, key: K) -> Option<V> {
        self.find(key).ok().map(|index| self.entries.remove(index).1)
    }

    /// Visits every entry in order, and keeps those for which `keeps` says so.
    pub fn retain(&mut self, mut keeps: impl FnMut(K, &mut V) -> bool) {
        self.entries.retain_mut(|(key, value)| keeps(*key, value));
    }

    /// Every key with its value, in rising order.
    pub fn entries(&self) -> &[(K, V)] {
        &self.entries
    }

    /// The keys from `first` on, in rising order.
    pub fn keys_from(&self, first: K) -> impl Iterator<Item = K> + '_ {
        self.entries[self.entries.partition_point(|entry| entry.0 < first)..].iter().map(|entry| entry.0)
    }
}

impl<K: Copy + Ord> FlatMap<K, u32> {
    /// Whether this holds, for just these keys, how often each is among them.
    pub fn counts(&self, mut keys: Vec<K>) -> bool {
        keys.sort_unstable();
        keys.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u32)).eq(self.entries().iter().copied())
    }
}

impl<K: Persist + Ord, V: Persist> Persist for FlatMap<K, V> {
    fn save(&self, bytes: &mut Vec<u8>) {
        self.entries.save(bytes);
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        let entries = Vec::<(K, V)>::load(bytes)?;
        if entries.is_sorted_by(|a, b| a.0 < b.0) { Ok(Self { entries }) } else { Err(crate::persist::DAMAGED) }
    }

    fn all_floats(&self, passes: fn(Real) -> bool) -> bool {
        self.entries.all_floats(passes)
    }
}
