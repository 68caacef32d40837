use std::ops::{Index, IndexMut};

use crate::tracked::Tracked;
use crate::{Persist, copied, persist};

/// A list by slot, for what most slots lack. It reaches only to the last slot ever written, and is blank beyond.
#[derive(Debug, Default)]
pub struct Sparse<T> {
    items: Tracked<T>,
    blank: T,
}

copied!(Sparse<T> where [T: Clone + Default] { items, ..blank });

impl<T: Default + PartialEq> Sparse<T> {
    /// Writes a slot. A blank takes no memory.
    #[inline]
    pub fn set(&mut self, slot: u32, item: T) {
        if (slot as usize) < self.items.len() || item != self.blank {
            self[slot] = item;
        }
    }

    /// Leaves a slot blank, and returns what it held.
    #[inline]
    pub fn take(&mut self, slot: u32) -> T {
        if (slot as usize) < self.items.len() { std::mem::take(&mut self[slot]) } else { T::default() }
    }

    /// The slots up to the last that was ever written.
    #[inline]
    pub fn written(&self) -> &[T] {
        &self.items
    }
}

impl<T> Index<u32> for Sparse<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: u32) -> &T {
        self.items.get(slot as usize).unwrap_or(&self.blank)
    }
}

impl<T: Default> IndexMut<u32> for Sparse<T> {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut T {
        self.items.grow_with(slot as usize + 1, T::default);
        &mut self.items[slot as usize]
    }
}

persist!(Sparse<T> where [T: Persist + Default] { items, ..blank });

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blanks_take_no_memory() {
        let mut list = Sparse::<u32>::default();
        list.set(1000, 0);
        list.set(2, 7);
        assert_eq!((list.take(500), list[2], list[1000], list.written()), (0, 7, 0, &[0, 0, 7][..]));
        list.set(2, 0);
        assert_eq!(list[2], 0);
    }
}
