//! Flat stores whose items keep their slots.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use crate::bit_set::BitSet;
use crate::id::Key;
use crate::persist::DAMAGED;
use crate::tracked::Tracked;
use crate::{Persist, Real, Result, copied};

/// Items in stable slots, for an owner that knows which slots are live. A freed slot keeps its item until reused.
#[derive(Debug)]
pub struct Pool<T> {
    items: Tracked<T>,
    free: Tracked<u32>,
}

copied!(Pool<T> where [T: Clone] { items, free });

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { items: Tracked::default(), free: Tracked::default() }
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

    /// The live slots. It takes a pass over all.
    pub fn live(&self) -> BitSet {
        let mut live: BitSet = (0..self.items.len() as u32).collect();
        self.free.iter().for_each(|&slot| _ = live.remove(slot));
        live
    }
}

impl<T: Persist> Persist for Pool<T> {
    fn save(&self, bytes: &mut Vec<u8>) {
        self.items.save(bytes);
        self.free.save(bytes);
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        let pool = Self { items: Persist::load(bytes)?, free: Persist::load(bytes)? };
        // A free slot that does not exist, or is listed twice, leaves too many live.
        if pool.live().count() + pool.free.len() == pool.items.len() { Ok(pool) } else { Err(DAMAGED) }
    }

    fn all_floats(&self, passes: fn(Real) -> bool) -> bool {
        self.items.all_floats(passes)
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
#[derive(Debug)]
pub struct Arena<K, T> {
    pool: Pool<T>,
    /// Odd while the slot is live.
    generations: Tracked<u32>,
    key: PhantomData<K>,
}

copied!(Arena<K, T> where [K, T: Clone] { pool, generations, key });

impl<K, T> Default for Arena<K, T> {
    fn default() -> Self {
        Self { pool: Pool::default(), generations: Tracked::default(), key: PhantomData }
    }
}

impl<K: Key, T> Arena<K, T> {
    /// Stores `item` and returns its id.
    pub fn insert(&mut self, item: T) -> K {
        let slot = self.pool.insert(item);
        self.generations.grow_with(self.pool.slots().len(), || 0);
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
        self.generations.get(slot as usize).is_some_and(|generation| generation % 2 == 1)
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

impl<K: Key, T> Arena<K, T> {
    /// Saves what decides all ids, those to come too, and then each live item in the order of the slots.
    pub fn save_with(&self, bytes: &mut Vec<u8>, mut save_item: impl FnMut(u32, &mut Vec<u8>)) {
        self.generations.save(bytes);
        self.pool.free.save(bytes);
        self.live().for_each(|slot| save_item(slot, bytes));
    }

    /// Reads what [`Arena::save_with`] wrote. `item` is called for every slot, and given the bytes for a live one.
    pub fn load_with(bytes: &mut &[u8], mut item: impl FnMut(Option<&mut &[u8]>) -> Result<T>) -> Result<Self> {
        let (generations, free) = <(Vec<u32>, Vec<u32>)>::load(bytes)?;
        let mut sorted = free.clone();
        sorted.sort_unstable();
        if !(0..).zip(&generations).filter(|(_, generation)| *generation % 2 == 0).map(|(slot, _)| slot).eq(sorted) {
            return Err(DAMAGED);
        }
        let items = generations.iter().map(|generation| item((generation % 2 == 1).then_some(&mut *bytes)));
        let pool = Pool { items: items.collect::<Result<Vec<_>>>()?.into(), free: free.into() };
        Ok(Self { pool, generations: generations.into(), key: PhantomData })
    }
}

/// Every slot as it is, the free ones too: for a cache.
impl<K: Key, T: Persist> Persist for Arena<K, T> {
    fn save(&self, bytes: &mut Vec<u8>) {
        self.pool.save(bytes);
        self.generations.save(bytes);
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        let arena = Self { pool: Persist::load(bytes)?, generations: Persist::load(bytes)?, key: PhantomData };
        let agrees = arena.generations.len() == arena.slots().len() && arena.live().eq(arena.pool.live().iter());
        if agrees { Ok(arena) } else { Err(DAMAGED) }
    }

    fn all_floats(&self, passes: fn(Real) -> bool) -> bool {
        self.pool.all_floats(passes)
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
