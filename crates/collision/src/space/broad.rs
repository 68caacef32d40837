//! The broad phase: proxies with new boxes look for new neighbours.

use jostle2d_parallel::dispatch;
use jostle2d_parallel::internal::{Simd, backend};

use super::{Marks, Mobility, Outbox, Searches, Space, outboxes};
use crate::conduct::Traits;

/// About twenty microseconds of searching.
const PROXIES_PER_TASK: usize = 128;

/// Tasks whose pairs are made before the next are run, so that the lists of them stay short.
const TASKS_PER_WAVE: usize = 16;

/// This many take 17 GB, and further ones are not made.
const MOST_PAIRS: usize = 1 << 28;

/// Marks the key of a pair that exists.
const KNOWN: u64 = 1 << 63;

#[inline]
fn key(proxy: u32, other: u32) -> u64 {
    u64::from(proxy) << 32 | u64::from(other)
}

impl Space {
    /// Makes a pair of every two proxies whose boxes have come to overlap, and that may collide.
    pub fn find_pairs(&mut self) {
        if self.searching.count() == 0 {
            return;
        }
        self.trees.iter_mut().for_each(|tree| tree.tend(&|proxy| self.bounds[proxy as usize].padded));
        let (searching, mut all) = (std::mem::take(&mut self.searching), std::mem::take(&mut self.outboxes));
        let (mut waiting, mut wave) = (searching.iter(), std::mem::take(&mut self.slots));
        for _ in 0..searching.count().div_ceil(TASKS_PER_WAVE * PROXIES_PER_TASK) {
            wave.clear();
            wave.extend(waiting.by_ref().take(TASKS_PER_WAVE * PROXIES_PER_TASK));
            self.pair_up(&wave, outboxes(&mut all, wave.len().div_ceil(PROXIES_PER_TASK)));
        }
        drop(waiting);
        searching.iter().for_each(|proxy| {
            let bounds = &mut self.bounds[proxy as usize];
            (bounds.searched, bounds.searches) = (bounds.padded, Searches::empty());
        });
        (self.searching, self.outboxes, self.slots) = (searching, all, wave);
        self.searching.clear();
    }

    fn pair_up(&mut self, proxies: &[u32], outboxes: &mut [Outbox]) {
        self.executor.for_each(proxies.chunks(PROXIES_PER_TASK).zip(outboxes.iter_mut()), |(proxies, outbox)| {
            dispatch!(backend(&self.executor), simd => for &proxy in proxies {
                self.search(simd, proxy, outbox);
            });
        });
        for outbox in outboxes {
            self.trees
                .iter_mut()
                .zip(std::mem::take(&mut outbox.visits))
                .for_each(|(tree, visits)| tree.charge(visits));
            outbox.pairs.truncate(MOST_PAIRS - self.pairs.count());
            outbox.pairs.drain(..).for_each(|key| self.add_pair([(key >> 32) as u32, key as u32]));
        }
    }

    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, proxy: u32, outbox: &mut Outbox) {
        let (own, first) = (&self.bounds[proxy as usize], outbox.pairs.len());
        let mut offer = |other: u32| {
            if self.may_pair(proxy, other) {
                outbox.pairs.push(key(proxy, other));
            }
        };
        let is_fixed = own.mobility == Mobility::Fixed;
        if own.searches.contains(Searches::MOVING) {
            outbox.visits[1] += self.trees[1].search(simd, &own.padded, |other| {
                let theirs = &self.bounds[other as usize];
                // When both are searching, only one of them reports the pair.
                let is_theirs = if is_fixed {
                    theirs.searches.contains(Searches::FIXED)
                } else {
                    theirs.searches.contains(Searches::MOVING) & (other <= proxy)
                };
                if !(is_theirs | own.searched.overlaps(&theirs.searched)) {
                    offer(other);
                }
            });
        }
        // Only a sensor pairs with a fixed piece while neither is pushed.
        if own.searches.contains(Searches::FIXED) && (own.mobility.is_pushed() || self.sensing_pieces > 0) {
            outbox.visits[0] += self.trees[0].search(simd, &own.swept, |other| {
                if !(is_fixed && other <= proxy && self.bounds[other as usize].searches.contains(Searches::FIXED)) {
                    offer(other);
                }
            });
        }
        if outbox.pairs.len() > first {
            self.drop_known(proxy, &mut outbox.pairs, first);
        }
    }

    /// Sorts what a proxy has found, from the `first` on, and takes out the pairs that it has already.
    ///
    /// The order of the pairs decides the order of the contacts, and must not hang on the trees' shapes.
    #[inline]
    fn drop_known(&self, proxy: u32, pairs: &mut Vec<u64>, first: usize) {
        let found = &mut pairs[first..];
        found.sort_unstable();
        let mut unknown = found.len();
        for partner in self.partners(proxy) {
            if let Ok(index) = found.binary_search_by_key(&partner, |&key| key as u32) {
                (found[index], unknown) = (found[index] | KNOWN, unknown - 1);
            }
            if unknown == 0 {
                return pairs.truncate(first);
            }
        }
        pairs.extract_if(first.., |key| *key & KNOWN != 0).for_each(drop);
    }

    #[inline]
    pub(super) fn may_pair(&self, first: u32, second: u32) -> bool {
        let (a, b) = (&self.bounds[first as usize], &self.bounds[second as usize]);
        let may_push = || (a.mobility.is_pushed() || b.mobility.is_pushed()) && !self.are_excluded(a.owner, b.owner);
        let traits = a.traits | b.traits;
        if !traits.intersects(Traits::TEAMED | Traits::SENSOR | Traits::INTERIOR) {
            return (a.owner != b.owner) & (a.group & b.mask != 0) & (b.group & a.mask != 0) && may_push();
        }
        a.owner != b.owner
            && self.filter_of(first).collides_with(self.filter_of(second))
            && !(a.traits & b.traits).intersects(Traits::SENSOR | Traits::INTERIOR)
            && (!traits.contains(Traits::INTERIOR) || traits.intersects(Traits::SENSING))
            && (traits.contains(Traits::SENSOR) || may_push())
    }

    #[inline]
    fn are_excluded(&self, a: u32, b: u32) -> bool {
        self.frames[a as usize].marks.contains(Marks::HAS_EXCLUSIONS) && {
            let (of_a, of_b) = (&self.exclusions[a], &self.exclusions[b]);
            if of_a.len() <= of_b.len() { of_a.contains(&b) } else { of_b.contains(&a) }
        }
    }
}
