//! Flat stores whose items keep their slots.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use crate::id::Key;

/// Items in stable slots, for an owner that knows which slots are live. A freed slot keeps its item until reused.
#[derive(Clone, Debug)]
pub struct Pool<T> {
    items: Vec<T>,
    free: Vec<u32>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { items: Vec::new(), free: Vec::new() }
    }
}

impl<T> Pool<T> {
    /// Stores `item` and returns its slot.
    #[inline]
    pub fn insert(&mut self, item: T) -> u32 {
        if let Some(slot) = self.free.pop() {
            self.items[slot as usize] = item;
            return slot;
        }
        self.items.push(item);
        self.items.len() as u32 - 1
    }

    /// Lets a live slot be used again.
    #[inline]
    pub fn free(&mut self, slot: u32) {
        self.free.push(slot);
    }

    /// Frees every slot.
    pub fn clear(&mut self) {
        self.items.clear();
        self.free.clear();
    }

    /// How many slots are live.
    pub fn count(&self) -> usize {
        self.items.len() - self.free.len()
    }

    /// Every slot, live or not.
    #[inline]
    pub fn slots(&self) -> &[T] {
        &self.items
    }

    /// Every slot, live or not.
    #[inline]
    pub fn slots_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T> Index<u32> for Pool<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: u32) -> &T {
        &self.items[slot as usize]
    }
}

impl<T> IndexMut<u32> for Pool<T> {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut T {
        &mut self.items[slot as usize]
    }
}

/// A [`Pool`] that hands out generational ids.
#[derive(Clone, Debug)]
pub struct Arena<K, T> {
    pool: Pool<T>,
    /// Odd while the slot is live.
    generations: Vec<u32>,
    key: PhantomData<K>,
}

impl<K, T> Default for Arena<K, T> {
    fn default() -> Self {
        Self { pool: Pool::default(), generations: Vec::new(), key: PhantomData }
    }
}

impl<K: Key, T> Arena<K, T> {
    /// Stores `item` and returns its id.
    pub fn insert(&mut self, item: T) -> K {
        let slot = self.pool.insert(item);
        self.generations.resize(self.pool.slots().len(), 0);
        self.generations[slot as usize] += 1;
        self.id(slot)
    }

    /// Frees a live slot, and makes its id stale.
    pub fn free(&mut self, slot: u32) {
        let generation = &mut self.generations[slot as usize];
        *generation = generation.wrapping_add(1);
        self.pool.free(slot);
    }

    /// The slot that `id` names, unless it is stale.
    #[inline]
    pub fn find(&self, id: K) -> Option<u32> {
        let live = id.generation() % 2 == 1 && self.generations.get(id.slot() as usize) == Some(&id.generation());
        live.then_some(id.slot())
    }

    /// The id of a live slot.
    #[inline]
    pub fn id(&self, slot: u32) -> K {
        K::from_parts(slot, self.generations[slot as usize])
    }

    /// Whether the slot holds an item.
    #[inline]
    pub fn is_live(&self, slot: u32) -> bool {
        self.generations[slot as usize] % 2 == 1
    }

    /// The live slots, in rising order.
    pub fn live(&self) -> impl Iterator<Item = u32> + '_ {
        (0..self.generations.len() as u32).filter(|&slot| self.is_live(slot))
    }

    /// How many slots are live.
    pub fn count(&self) -> usize {
        self.pool.count()
    }

    /// Every slot, live or not.
    #[inline]
    pub fn slots(&self) -> &[T] {
        self.pool.slots()
    }
}

impl<K, T> Index<u32> for Arena<K, T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: u32) -> &T {
        &self.pool[slot]
    }
}

impl<K, T> IndexMut<u32> for Arena<K, T> {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut T {
        &mut self.pool[slot]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::BodyId;

    #[test]
    fn a_stale_or_forged_id_finds_nothing() {
        let mut arena = Arena::<BodyId, char>::default();
        let first = arena.insert('a');
        arena.free(first.slot());
        assert_eq!(arena.find(BodyId::from_parts(0, 2)), None);
        let second = arena.insert('b');
        assert_eq!((arena.find(first), arena.find(second)), (None, Some(first.slot())));
        assert_eq!(arena.find(BodyId::from_bits(second.to_bits())), Some(0));
        assert_eq!(arena.find(BodyId::from_bits(u64::MAX)), None);
    }
}
