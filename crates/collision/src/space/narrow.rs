//! The narrow phase: one dense pass over the awake pairs, which measures again those that have shifted.

use jostle2d_base::{NONE, ones};
use jostle2d_geometry::internal::{Manifold, Margins, Proximity, collide};
use jostle2d_math::{Real, cross, length, max, min};
use jostle2d_parallel::dispatch;
use jostle2d_parallel::lanes::{LANES, Simd};

use super::continuous::{PairSweep, Sought, fineness, thickness};
use super::leeway::LEEWAY_SHARE;
use super::recycling::{AwakePair, Flags, expired};
use super::{Frame, Marks, Mobility, Outbox, Space, outboxes};
use crate::rules::Traits;

/// From two microseconds of work, when every pair is recycled, to fifty.
pub(super) const PAIRS_PER_TASK: usize = 512;

/// Tasks whose news is taken in before the next are run. So it is still in the cache, and takes a fixed amount of memory.
const TASKS_PER_WAVE: usize = 12;

/// A contact is recycled for at most this share of the thinner piece's inner radius.
const RECYCLE_SHARE: Real = 0.5;

/// As a share of its inner radius: a piece that is this deep in a fixed one is swept in each step, lest it be pushed through.
const PRESSED: Real = 0.25;

/// In steps: how far ahead a solver may begin to brake for a contact.
const LOOKAHEAD: Real = 2.0;

/// A pair's news.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    /// The pair has this contact now.
    Contact {
        /// Where the pieces touch, or will touch within the step.
        manifold: Manifold,
        /// How far the points will slide along the reference face, counter-clockwise, before they touch it.
        lead: Real,
    },
    /// The pair's contact is gone.
    Parted,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Outcome {
    awake_index: u32,
    change: Change,
    is_pressed: bool,
}

impl Space {
    /// How many pairs are awake. Waking an owner appends its pairs.
    pub fn awake_pair_count(&self) -> usize {
        self.awake_pairs.len()
    }

    /// Tests the awake pairs from the `first` on, and tells `changed` the news, with the pair's tag, owners and
    /// shapes. For a contact it must return a tag: the one it was given, unless that is [`NONE`].
    pub fn update_contacts(
        &mut self,
        first: usize,
        mut changed: impl FnMut(u32, &Change, [u32; 2], &dyn Fn() -> [u32; 2]) -> u32,
    ) {
        const WAVE: usize = TASKS_PER_WAVE * PAIRS_PER_TASK;
        let (count, mut all) = (self.awake_pairs.len(), std::mem::take(&mut self.outboxes));
        for start in (first..count).step_by(WAVE) {
            for outbox in self.run_wave(start..count.min(start + WAVE), &mut all) {
                outbox.changes.iter().for_each(|outcome| self.take_in(outcome, &mut changed));
                outbox.changes.clear();
            }
        }
        // Removing a pair moves another, so it waits until all have been tested.
        for outbox in all.iter_mut().take(TASKS_PER_WAVE) {
            outbox.lost.drain(..).for_each(|pair| self.remove_pair(pair));
        }
        self.outboxes = all;
    }

    fn run_wave<'a>(&mut self, wave: std::ops::Range<usize>, all: &'a mut Vec<Outbox>) -> &'a mut [Outbox] {
        let mut awake_pairs = std::mem::take(&mut self.awake_pairs);
        let tasks = awake_pairs.some_mut(&[])[wave.clone()].chunks_mut(PAIRS_PER_TASK);
        let (starts, outboxes) = (wave.step_by(PAIRS_PER_TASK), outboxes(all, tasks.len()));
        self.executor.for_each(tasks.zip(starts.clone()).zip(outboxes.iter_mut()), |((awake_pairs, start), outbox)| {
            let mut masks = [0; PAIRS_PER_TASK / LANES];
            dispatch!(self.executor.backend(), simd => {
                let (blocks, rest) = awake_pairs.as_chunks();
                let last = rest.first().map(|first| std::array::from_fn(|lane| *rest.get(lane).unwrap_or(first)));
                for (mask, block) in masks.iter_mut().zip(blocks.iter().chain(&last)) {
                    *mask = expired(simd, block, &self.frames) as u8;
                }
                if last.is_some() {
                    masks[blocks.len()] &= (1 << rest.len()) - 1;
                }
                outbox.measured = std::array::from_fn(|word| u64::from_le_bytes(masks.as_chunks().0[word]));
                // These loads do not wait for each other, as they would between the branches of measuring.
                for index in ones(&outbox.measured) {
                    for proxy in self.pairs[awake_pairs[index as usize].pair()].proxies {
                        simd.prefetch(&self.proxies[proxy]);
                    }
                }
            });
            for index in ones(&{ outbox.measured }) {
                self.measure(start as u32 + index, &mut awake_pairs[index as usize], outbox);
            }
        });
        starts.zip(&*outboxes).for_each(|(start, outbox)| awake_pairs.note_words(start, &outbox.measured));
        self.awake_pairs = awake_pairs;
        outboxes
    }

    #[inline]
    fn take_in(
        &mut self,
        Outcome { awake_index, change, is_pressed }: &Outcome,
        changed: &mut impl FnMut(u32, &Change, [u32; 2], &dyn Fn() -> [u32; 2]) -> u32,
    ) {
        let (pair, owners) =
            (self.awake_pairs[*awake_index as usize].pair(), self.awake_pairs[*awake_index as usize].owners);
        let gap = if let Change::Contact { manifold, .. } = change { manifold.gap() } else { Real::MAX };
        if !self.make_room(pair, gap) {
            return self.awake_pairs[*awake_index as usize].start_afresh();
        }
        if *is_pressed {
            let pushed = owners[usize::from(self.frames[owners[1] as usize].mobility.is_pushed())];
            self.frames[pushed as usize].marks.insert(Marks::IS_PRESSED);
        }
        let before = self.pairs[pair].tag;
        let tag = changed(before, change, owners, &|| self.shapes_of(pair));
        let tag = if matches!(change, Change::Parted) { NONE } else { tag };
        if tag != before {
            self.retag(pair, owners, tag);
        }
    }

    #[inline(always)]
    fn measure(&self, index: u32, awake_pair: &mut AwakePair, outbox: &mut Outbox) {
        let (pair, had_contact) = (&self.pairs[awake_pair.pair()], awake_pair.has(Flags::HAS_CONTACT));
        // Pieces that were in contact a step ago have hardly left their boxes, and it would cost two loads to see.
        if !had_contact {
            if !self.bounds[pair.proxies[0] as usize].is_near(&self.bounds[pair.proxies[1] as usize]) {
                return outbox.lost.push(awake_pair.pair());
            }
            if self.are_crowded(pair.proxies) {
                return awake_pair.start_afresh();
            }
        }
        let (mut contact, mut recycle_distance) = self.find_contact(pair.proxies, awake_pair);
        if pair.traits.intersects(Traits::ONE_WAY | Traits::HOOKED) && !self.admits(awake_pair, contact.as_ref()) {
            (contact, recycle_distance) = (None, 0.0);
        }
        let is_pressed =
            matches!(&contact, Some(Change::Contact { manifold, .. }) if self.is_pressed(awake_pair, manifold.gap()));
        awake_pair.conclude(contact.is_some(), if is_pressed { 0.0 } else { recycle_distance });
        if let Some(change) = contact.or(had_contact.then_some(Change::Parted)) {
            outbox.changes.push(Outcome { awake_index: index, change, is_pressed });
        }
    }

    #[inline(always)]
    fn is_pressed(&self, awake_pair: &AwakePair, gap: Real) -> bool {
        let frames = awake_pair.owners.map(|owner| &self.frames[owner as usize]);
        frames[0].mobility.min(frames[1].mobility) == Mobility::Fixed && {
            let radii = self.pairs[awake_pair.pair()].proxies.map(|proxy| self.proxies[proxy].piece.inner_radius());
            gap < -PRESSED * thickness(radii, frames)
        }
    }

    #[cold]
    fn admits(&self, awake_pair: &mut AwakePair, contact: Option<&Change>) -> bool {
        let Some(Change::Contact { manifold, .. }) = contact else {
            awake_pair.set(Flags::IS_PASSING, false);
            return true;
        };
        let pair = &self.pairs[awake_pair.pair()];
        if self.is_dropping(pair.proxies) && manifold.gap() < self.tolerances.contact {
            awake_pair.set(Flags::IS_PASSING, true);
        }
        let [first, second] = awake_pair.owners.map(|owner| &self.frames[owner as usize]);
        let view = first.view_of(second);
        let normal =
            if manifold.flipped { second.rotation * -manifold.normal } else { first.rotation * manifold.normal };
        let unswept = min(max(normal.dot(&(first.shift - second.shift)), 0.0), min(first.leeway, second.leeway));
        let slack = if awake_pair.has(Flags::HAS_CONTACT) { Real::MAX } else { unswept };
        !awake_pair.has(Flags::IS_PASSING) && !pair.is_vetoed && self.blocks(pair.proxies, manifold, &view, slack)
    }

    /// Returns the contact, and how far the pair may shift before that is stale.
    #[inline(always)]
    fn find_contact(&self, proxies: [u32; 2], awake_pair: &mut AwakePair) -> (Option<Change>, Real) {
        let tolerances = &self.tolerances;
        let frames @ [first, second] =
            [&self.frames[awake_pair.owners[0] as usize], &self.frames[awake_pair.owners[1] as usize]];
        let [a, b] = [&self.proxies[proxies[0]].piece, &self.proxies[proxies[1]].piece];
        let thickness = thickness([a.inner_radius(), b.inner_radius()], frames);
        let fineness = fineness(a, thickness);
        let thinner = max(min(a.inner_radius(), b.inner_radius()), min(tolerances.graze, fineness));
        let (recycle, half_margin) = (min(tolerances.recycle, RECYCLE_SHARE * thinner), 0.5 * tolerances.contact);
        let turning = a.reach() * first.turn.abs() + b.reach() * second.turn.abs();
        let (travel, leeway) = (length(second.shift - first.shift) + turning, min(first.leeway, second.leeway));
        let leeway = if fineness < thickness { min(leeway, LEEWAY_SHARE * fineness) } else { leeway };
        // A piece that pivots on one point may bring the other down within the step.
        let second_point = half_margin + recycle + max(turning - leeway, 0.0);
        let margins = Margins { contact: tolerances.contact, second_point, graze: tolerances.graze_of(fineness) };
        let view = first.view_of(second);
        let proximity = collide(a, b, &view, &margins);
        awake_pair.note(&view, second.position - first.position, [a.reach(), b.reach()]);

        match proximity {
            Proximity::Apart(gap, parting) if travel > max(gap, leeway) => {
                // Most fast pairs only slide past each other, along the axis that parts them.
                let closing =
                    parting.normal(&view).map(|normal| (first.rotation * normal).dot(&(first.shift - second.shift)));
                (
                    closing
                        .is_none_or(|closing| closing + turning > gap)
                        .then(|| self.sweep(awake_pair, frames))
                        .flatten(),
                    0.0,
                )
            }
            Proximity::Apart(gap, _) => (None, max(gap - half_margin, min(recycle, tolerances.graze))),
            // A contact across a gap stands for an endless face, and would deflect what only passes by.
            Proximity::Near(near)
                if travel > max(near.gap() / LOOKAHEAD, leeway) && near.gap() > 2.0 * tolerances.touch_of(fineness) =>
            {
                (self.sweep(awake_pair, frames), 0.0)
            }
            Proximity::Near(manifold) if self.is_ghost(proxies, awake_pair.owners, &manifold, &view) => (None, 0.0),
            Proximity::Near(manifold) => (Some(Change::Contact { manifold, lead: 0.0 }), recycle),
        }
    }

    /// The speculative contact of a pair: the one that it will have when it meets within the step, if it does.
    ///
    /// A frame that swerves gets none. Its pairs are swept after the solver.
    #[inline(never)]
    fn sweep(&self, awake_pair: &AwakePair, [first, second]: [&Frame; 2]) -> Option<Change> {
        if first.swerves(first.turn) || second.swerves(second.turn) {
            return None;
        }
        let paths = [first.path(second.position), second.path(second.position)];
        let (meeting, mut manifold) =
            PairSweep::new(self, awake_pair.pair(), awake_pair.owners, paths).meeting(0.0, Sought::Blow(0.0))?;
        let (then, now) = (paths[0].at(meeting.time).inverse() * paths[1].at(meeting.time), first.view_of(second));
        let [then, now] = if manifold.flipped { [then.inverse(), now.inverse()] } else { [then, now] };
        manifold.radial = false;
        manifold.measure(&now);
        Some(Change::Contact { manifold, lead: cross(manifold.normal, then.position - now.position) })
    }
}
