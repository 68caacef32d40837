//! The broad phase: proxies with new boxes look for new neighbours.

use jostle2d_base::NONE;
use jostle2d_parallel::dispatch;
use jostle2d_parallel::lanes::Simd;

use super::{Marks, Mobility, Outbox, Searches, Space, outboxes};
use crate::rules::Traits;

/// About twenty microseconds of searching.
const PROXIES_PER_TASK: usize = 128;

/// Enough to keep the processor busy, and few enough for their queue to stay in its nearest cache.
const PROXIES_PER_BATCH: usize = 32;

/// Tasks whose pairs are made before the next are run, so that the lists of them stay short.
const TASKS_PER_WAVE: usize = 16;

/// This many take 17 GB, and further ones are not made.
const MOST_PAIRS: usize = 1 << 28;

/// Marks the key of a pair that exists.
const KNOWN: u64 = 1 << 63;

/// A proxy's walk through its pairs, in search of those that it has found again.
#[derive(Clone, Copy, Default)]
struct Walk {
    link: u32,
    /// A Bloom filter of the proxies that it has found.
    filter: u64,
    /// Where their keys are.
    start: u32,
    length: u32,
    /// How many of them have not turned up yet.
    unknown: u32,
}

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
            dispatch!(self.executor.backend(), simd => {
                for proxies in proxies.chunks(PROXIES_PER_BATCH) {
                    self.search_moving(simd, proxies, outbox);
                    self.search_fixed(simd, proxies, outbox);
                }
                outbox.pairs.retain(|&key| self.may_pair((key >> 32) as u32, key as u32));
                self.drop_known(simd, &mut outbox.pairs);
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
    fn search_moving<S: Simd>(&self, simd: S, proxies: &[u32], Outbox { pairs, queue, visits, .. }: &mut Outbox) {
        let bounds = |proxy: u32| &self.bounds[proxy as usize];
        let searching = proxies.iter().copied().filter(|&proxy| bounds(proxy).searches.contains(Searches::MOVING));
        visits[1] += self.trees[1].search_many(
            simd,
            searching,
            |proxy| bounds(proxy).padded,
            queue,
            #[inline(always)]
            |proxy, other| {
                let (own, theirs) = (bounds(proxy), bounds(other));
                // When both are searching, only one of them reports the pair.
                let is_theirs = if own.mobility == Mobility::Fixed {
                    theirs.searches.contains(Searches::FIXED)
                } else {
                    theirs.searches.contains(Searches::MOVING) & (other <= proxy)
                };
                pairs.push(key(proxy, other));
                pairs.truncate(pairs.len() - usize::from(is_theirs | own.searched.overlaps(&theirs.searched)));
            },
        );
    }

    #[inline(always)]
    fn search_fixed<S: Simd>(&self, simd: S, proxies: &[u32], Outbox { pairs, queue, visits, .. }: &mut Outbox) {
        let bounds = |proxy: u32| &self.bounds[proxy as usize];
        // Only a sensor pairs with a fixed piece while neither is pushed.
        let searching = proxies.iter().copied().filter(|&proxy| {
            bounds(proxy).searches.contains(Searches::FIXED)
                && (bounds(proxy).mobility.is_pushed() || self.sensing_pieces > 0)
        });
        visits[0] += self.trees[0].search_many(
            simd,
            searching,
            |proxy| bounds(proxy).swept,
            queue,
            #[inline(always)]
            |proxy, other| {
                let is_fixed = bounds(proxy).mobility == Mobility::Fixed;
                if !(is_fixed && other <= proxy && bounds(other).searches.contains(Searches::FIXED)) {
                    pairs.push(key(proxy, other));
                }
            },
        );
    }

    /// Sorts what each proxy of a task has found, and takes out the pairs that it has already.
    ///
    /// The order of the pairs decides the order of the contacts, and must not hang on the trees' shapes. The proxies' lists
    /// are walked side by side, since each link of one list would have to wait for memory.
    #[inline(always)]
    fn drop_known<S: Simd>(&self, simd: S, keys: &mut Vec<u64>) {
        let (mut walks, mut count, mut start) = ([Walk::default(); 2 * PROXIES_PER_TASK], 0, 0);
        for found in keys.chunk_by_mut(|a, b| a >> 32 == b >> 32) {
            found.sort_unstable();
            let (link, length) = (self.proxies[(found[0] >> 32) as u32].first_pair, found.len() as u32);
            let filter = found.iter().fold(0, |filter, key| filter | 1 << (key % 64));
            walks[count] = Walk { link, filter, start, length, unknown: length };
            (count, start) = (count + usize::from(link != NONE), start + length);
        }
        while count > 0 {
            for index in 0..std::mem::take(&mut count) {
                let mut walk = walks[index];
                let (pair, side) = (&self.pairs[walk.link / 2], walk.link as usize % 2);
                let partner = pair.proxies[1 - side];
                walk.link = pair.next[side];
                simd.prefetch(self.pairs.slots().as_ptr().wrapping_add(walk.link as usize / 2));
                if walk.filter >> (partner % 64) & 1 != 0 {
                    let found = &mut keys[walk.start as usize..][..walk.length as usize];
                    if let Ok(index) = found.binary_search_by_key(&partner, |&key| key as u32) {
                        (found[index], walk.unknown) = (found[index] | KNOWN, walk.unknown - 1);
                    }
                }
                walks[count] = walk;
                count += usize::from((walk.link != NONE) & (walk.unknown > 0));
            }
        }
        keys.retain(|key| key & KNOWN == 0);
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
            && !(a.traits & b.traits).contains(Traits::INTERIOR)
            && (!(a.traits & b.traits).contains(Traits::SENSOR) || traits.contains(Traits::SEES_SENSORS))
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
