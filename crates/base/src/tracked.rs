//! A list that knows which of its parts have changed, so that copying it over an earlier copy costs only those.
//!
//! Items come in chunks, and chunks in pages of 64. A write sets its chunk's bit. A copy first gives the chunks whose
//! bits are set a *stamp* that has never been used, and clears the bits. So wherever two lists have the same stamp and
//! no bit, they have the same items, however the two are related: by one save, or by diverging timelines.

use std::ops::{Deref, Index, IndexMut, Range};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::growth::{append, make_room};
use crate::{Persist, Real, Result};

/// A chunk's size, roughly: a few cache lines, beside which a stamp is small.
const CHUNK_BYTES: usize = 512;

const CHUNKS_PER_PAGE: usize = 64;

/// Stamps are only compared, so their order does not reach any result.
static NEXT_STAMP: AtomicU64 = AtomicU64::new(1);

/// A `Vec` whose `clone_from` skips what is the same already.
///
/// ```
/// use jostle2d_base::Tracked;
///
/// let mut heights: Tracked<f32> = Tracked::default();
/// heights.grow_with(10_000, || 0.0);
/// let snapshot = heights.clone();
/// heights[7] = 1.5;
/// heights.clone_from(&snapshot); // copies only the chunk that was written
/// assert_eq!(heights[7], 0.0);
/// ```
pub struct Tracked<T> {
    items: Vec<T>,
    pages: Vec<Page>,
    stamps: Vec<[AtomicU64; CHUNKS_PER_PAGE]>,
}

/// Atomic, because a copy stamps its source, which several threads may be copying from. Whichever stamp wins, it
/// stands for the same items.
struct Page {
    written: AtomicU64,
    stamp: AtomicU64,
}

impl<T> Default for Tracked<T> {
    fn default() -> Self {
        Self { items: Vec::new(), pages: Vec::new(), stamps: Vec::new() }
    }
}

impl<T> Tracked<T> {
    const CHUNK: usize = match CHUNK_BYTES.checked_div(size_of::<T>()) {
        Some(count) => count.next_power_of_two(),
        None => CHUNK_BYTES,
    };
    const PAGE: usize = Self::CHUNK * CHUNKS_PER_PAGE;

    #[inline(always)]
    fn note(&mut self, index: usize) {
        *self.pages[index / Self::PAGE].written.get_mut() |= 1 << (index / Self::CHUNK % CHUNKS_PER_PAGE);
    }

    #[inline]
    fn note_range(&mut self, range: Range<usize>) {
        if range.is_empty() {
            return;
        }
        let (first, last) = (range.start / Self::CHUNK, (range.end - 1) / Self::CHUNK);
        for page in first / CHUNKS_PER_PAGE..=last / CHUNKS_PER_PAGE {
            let from_first = u64::MAX << first.saturating_sub(page * CHUNKS_PER_PAGE);
            let to_last = u64::MAX >> ((page + 1) * CHUNKS_PER_PAGE - 1).saturating_sub(last);
            *self.pages[page].written.get_mut() |= from_first & to_last;
        }
    }

    /// Pages are never given up, so that a list that shrinks and grows allocates nothing.
    #[inline]
    fn cover(&mut self, length: usize) {
        if length > self.pages.len() * Self::PAGE {
            self.add_pages(length.div_ceil(Self::PAGE));
        }
    }

    #[cold]
    fn add_pages(&mut self, count: usize) {
        make_room(&mut self.stamps, count);
        self.pages.resize_with(count, || Page { written: u64::MAX.into(), stamp: 0.into() });
        self.stamps.resize_with(count, || [const { AtomicU64::new(0) }; CHUNKS_PER_PAGE]);
    }

    /// Appends an item.
    #[inline]
    pub fn push(&mut self, item: T) {
        append(&mut self.items, item);
        self.cover(self.items.len());
        self.note(self.items.len() - 1);
    }

    /// Takes the last item off.
    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        let item = self.items.pop()?;
        self.note(self.items.len());
        Some(item)
    }

    /// Removes an item, and puts the last in its place.
    #[inline]
    pub fn swap_remove(&mut self, index: usize) -> T {
        self.note(index);
        self.note(self.items.len() - 1);
        self.items.swap_remove(index)
    }

    /// Removes all items.
    pub fn clear(&mut self) {
        self.note_range(0..self.items.len());
        self.items.clear();
    }

    /// Appends items until there are at least `length`.
    #[inline]
    pub fn grow_with(&mut self, length: usize, mut item: impl FnMut() -> T) {
        if self.items.len() < length {
            make_room(&mut self.items, length);
            (self.items.len()..length).for_each(|_| self.push(item()));
        }
    }

    /// All items, any of which may be written.
    pub fn all_mut(&mut self) -> &mut [T] {
        self.note_range(0..self.items.len());
        &mut self.items
    }

    /// All items, of which only those with a bit in `words` may be written.
    #[inline]
    pub fn some_mut(&mut self, words: &[u64]) -> &mut [T] {
        self.note_words(0, words);
        &mut self.items
    }

    /// Notes that the items with a bit in `words`, counted from `first`, have been written.
    #[inline]
    pub fn note_words(&mut self, first: usize, words: &[u64]) {
        for (start, &word) in (first..).step_by(64).zip(words).filter(|(_, word)| **word != 0) {
            self.note_range(start + word.trailing_zeros() as usize..start + 64 - word.leading_zeros() as usize);
        }
    }

    fn stamp(&self) {
        let mut fresh = None;
        for (page, stamps) in self.pages.iter().zip(&self.stamps) {
            let written = page.written.load(Acquire);
            if written != 0 {
                let fresh = *fresh.get_or_insert_with(|| NEXT_STAMP.fetch_add(1, Relaxed));
                crate::bit_set::ones(&[written]).for_each(|chunk| stamps[chunk as usize].store(fresh, Relaxed));
                page.stamp.store(fresh, Relaxed);
                page.written.store(0, Release);
            }
        }
    }
}

impl<T: Clone> Clone for Tracked<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        source.stamp();
        self.cover(source.pages.len() * Self::PAGE);
        self.items.truncate(source.len());
        let shared = self.items.len();
        make_room(&mut self.items, source.len());
        self.items.extend_from_slice(&source.items[shared..]);
        self.pages[source.pages.len()..].iter_mut().for_each(|page| *page.written.get_mut() = u64::MAX);
        for (index, (own, theirs)) in self.pages.iter_mut().zip(&source.pages).enumerate() {
            let (mut stale, stamp) = (std::mem::take(own.written.get_mut()), theirs.stamp.load(Relaxed));
            if std::mem::replace(own.stamp.get_mut(), stamp) != stamp {
                for (chunk, (own, theirs)) in self.stamps[index].iter_mut().zip(&source.stamps[index]).enumerate() {
                    let stamp = theirs.load(Relaxed);
                    stale |= u64::from(std::mem::replace(own.get_mut(), stamp) != stamp) << chunk;
                }
            }
            while stale != 0 {
                let first = stale.trailing_zeros();
                let end = first + (stale >> first).trailing_ones();
                stale &= u64::MAX.checked_shl(end).unwrap_or(0);
                let [from, to] =
                    [first, end].map(|chunk| (index * Self::PAGE + chunk as usize * Self::CHUNK).min(shared));
                self.items[from..to].clone_from_slice(&source.items[from..to]);
            }
        }
    }
}

impl<T> From<Vec<T>> for Tracked<T> {
    fn from(items: Vec<T>) -> Self {
        let mut tracked = Self { items, ..Self::default() };
        tracked.cover(tracked.items.len());
        tracked
    }
}

impl<T> Deref for Tracked<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> Index<usize> for Tracked<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        &self.items[index]
    }
}

impl<T> IndexMut<usize> for Tracked<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        self.note(index);
        &mut self.items[index]
    }
}

impl<T: std::fmt::Debug> std::fmt::Debug for Tracked<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.items.fmt(f)
    }
}

impl<T: Persist> Persist for Tracked<T> {
    fn save(&self, bytes: &mut Vec<u8>) {
        self.items.save(bytes);
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        Vec::load(bytes).map(Self::from)
    }

    fn all_floats(&self, passes: fn(Real) -> bool) -> bool {
        self.items.all_floats(passes)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn copies_among_diverging_lists_are_always_whole() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut lists = [(); 4].map(|()| (Tracked::<[u64; 16]>::default(), Vec::new()));
        for _ in 0..30_000 {
            let (own, other) = (random.usize(..4), random.usize(..4));
            if let (Ok([to, from]), 0) = (lists.get_disjoint_mut([own, other]), random.u8(..4)) {
                to.0.clone_from(&from.0);
                to.1.clone_from(&from.1);
                assert!(*to.0 == to.1);
            }
            let ((tracked, plain), item) = (&mut lists[own], [random.u64(..); 16]);
            let index = random.usize(..plain.len().max(1));
            match random.u16(..400) {
                0 => (tracked.clear(), plain.clear()).0,
                1..5 => (tracked.grow_with(index + 200, || item), plain.resize(plain.len().max(index + 200), item)).0,
                5..100 => (tracked.push(item), plain.push(item)).0,
                _ if plain.is_empty() => {}
                100..160 => assert_eq!(tracked.pop(), plain.pop()),
                160..220 => assert_eq!(tracked.swap_remove(index), plain.swap_remove(index)),
                220..300 => {
                    let mut words = vec![0; index / 64 + 1];
                    words[index / 64] = 1 << (index % 64);
                    (tracked.some_mut(&words)[index], plain[index]) = (item, item);
                }
                _ => (tracked[index], plain[index]) = (item, item),
            }
        }
    }

    #[test]
    fn a_copy_costs_what_has_changed_on_either_side() {
        struct Counted<'a>(&'a Cell<usize>);
        impl Clone for Counted<'_> {
            fn clone(&self) -> Self {
                self.0.set(self.0.get() + 1);
                Self(self.0)
            }
        }
        let copies = Cell::new(0);
        let mut world = Tracked::from(vec![Counted(&copies); 100_000]);
        let mut snapshot = world.clone();
        (world[5], snapshot[70_000]) = (Counted(&copies), Counted(&copies));
        copies.set(0);
        snapshot.clone_from(&world);
        world.clone_from(&snapshot);
        assert_eq!(copies.get(), 2 * Tracked::<Counted<'_>>::CHUNK);
    }
}
