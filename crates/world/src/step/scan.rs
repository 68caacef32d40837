//! Picks the few contacts that need a closer look out of many, eight at a time and on all threads.

use jostle2d_base::{BitSet, NONE, ones, refill};
use jostle2d_dynamics::lanes::{ContactLanes, ContactSource};
use jostle2d_parallel::dispatch;
use jostle2d_parallel::lanes::{LANES, Simd};

use crate::contacts::Contacts;
use crate::graph::Graph;

/// Words of a set of slots to a task: some ten microseconds of work.
const WORDS_PER_TASK: usize = 16;

/// How many blocks ahead bodies are asked for: about as long as memory takes to answer.
const BLOCKS_AHEAD: usize = 3;

/// Fewer contacts than this are not worth a second thread.
const FEWEST_TO_SHARE: usize = 2000;

pub(super) trait ContactScan {
    /// Whether contacts between two bodies at rest are of no interest.
    const SKIPS_RESTING: bool;

    /// A bit for each lane that may be of interest. The slot of an unused lane is [`NONE`].
    fn suspects<S: Simd>(sets: &Graph<'_>, simd: S, slots: &[u32; LANES], lanes: &ContactLanes<S>) -> u32;

    /// The last word on one of those.
    fn is_confirmed<S: Simd>(sets: &Graph<'_>, slot: u32, lanes: &ContactLanes<S>, lane: usize) -> bool;
}

impl Graph<'_> {
    /// Lists those of a `set` of contacts that pass a scan, in the order of their slots.
    pub(super) fn scan_contacts<T: ContactScan>(&mut self, set: fn(&Contacts) -> &BitSet, found: &mut Vec<u32>) {
        if set(self.contacts).count() == 0 {
            return;
        }
        self.bodies.note_restless();
        let mut picks = std::mem::take(&mut self.contacts.picks);
        let (set, executor) = (set(self.contacts), self.space.executor());
        refill(&mut picks, set.words().len(), 0);
        let tasks = set.words().chunks(WORDS_PER_TASK).zip(picks.chunks_mut(WORDS_PER_TASK)).enumerate();
        executor.for_each_if(set.count() >= FEWEST_TO_SHARE, tasks, |(task, (words, picks))| {
            if words.iter().any(|&word| word != 0) {
                dispatch!(executor.backend(), simd => self.scan::<T, _>(simd, task * WORDS_PER_TASK * 64, words, picks));
            }
        });
        found.extend(ones(&picks));
        self.contacts.picks = picks;
    }

    #[inline(always)]
    fn scan<T: ContactScan, S: Simd>(&self, simd: S, first: usize, words: &[u64], picks: &mut [u64]) {
        let (mut slots, mut count) = ([NONE; WORDS_PER_TASK * 64], 0);
        let source = ContactSource::new(self.contacts.all.slots(), &self.bodies.states);
        // No branch in this loop hangs on what it loads, so its loads overlap.
        ones(words).for_each(|index| {
            let slot = first as u32 + index;
            let is_wanted = !(T::SKIPS_RESTING && self.bodies.are_at_rest(source.get(slot).bodies));
            (slots[count], count) = (slot, count + usize::from(is_wanted));
        });
        slots[count..count.next_multiple_of(LANES)].fill(NONE);
        let blocks = &slots.as_chunks::<LANES>().0[..count.div_ceil(LANES)];
        for (index, slots) in blocks.iter().enumerate() {
            for &slot in blocks.get(index + BLOCKS_AHEAD).map_or(&[][..], |ahead| ahead) {
                for body in source.get(slot).bodies {
                    simd.prefetch(self.bodies.states.as_ptr().wrapping_add(body as usize));
                }
            }
            let lanes = ContactLanes::gather(simd, &source, slots, true);
            let mut suspects = T::suspects(self, simd, slots, &lanes);
            while suspects != 0 {
                let lane = suspects.trailing_zeros() as usize % LANES;
                suspects &= suspects - 1;
                let slot = slots[lane];
                if slot != NONE && T::is_confirmed(self, slot, &lanes, lane) {
                    picks[(slot as usize - first) / 64] |= 1 << (slot % 64);
                }
            }
        }
    }
}
