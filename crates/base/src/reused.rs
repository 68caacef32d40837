use std::ops::{Deref, DerefMut};

use crate::{Persist, Real, Result};

/// A list of items that own memory. Where a copy makes it shorter, it keeps the surplus items for when it grows again.
#[derive(Debug)]
pub struct Reused<T> {
    items: Vec<T>,
    length: usize,
}

impl<T> Default for Reused<T> {
    fn default() -> Self {
        Self { items: Vec::new(), length: 0 }
    }
}

impl<T: Clone> Reused<T> {
    /// Appends a copy of an item.
    pub fn push(&mut self, item: &T) {
        match self.items.get_mut(self.length) {
            Some(spare) => spare.clone_from(item),
            None => self.items.push(item.clone()),
        }
        self.length += 1;
    }
}

impl<T: Clone> Clone for Reused<T> {
    fn clone(&self) -> Self {
        Self { items: self.to_vec(), length: self.length }
    }

    fn clone_from(&mut self, source: &Self) {
        self.length = 0;
        source.iter().for_each(|item| self.push(item));
    }
}

impl<T> Deref for Reused<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.length]
    }
}

impl<T> DerefMut for Reused<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.length]
    }
}

impl<T: Persist> Persist for Reused<T> {
    fn save(&self, bytes: &mut Vec<u8>) {
        crate::persist::save_list(self, bytes);
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        Vec::load(bytes).map(|items| Self { length: items.len(), items })
    }

    fn all_floats(&self, passes: fn(Real) -> bool) -> bool {
        self.iter().all(|item| item.all_floats(passes))
    }
}
