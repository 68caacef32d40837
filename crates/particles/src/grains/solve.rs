//! One pass over the pairs in each sub-step.
//!
//! n · (v_b − v_a) ≥ −gap / h where there is a gap, and ≥ 0 where not; |friction| ≤ coefficient · the normal impulse.
//!
//! Each pair starts from its last impulse, so at rest a heap of any depth is carried exactly. An overlap is mended by
//! moving the points, which gives them no speed.

use jostle2d_math::{Real, Vector};
use jostle2d_parallel::dispatch;
use jostle2d_parallel::internal::{Backend, Quad, Simd, Wide, backend};

use super::{CHUNK, GrainScratch, PairBlock, PairKinds, Pairs, SPARES};
use crate::step::{Conditions, Motes, Seats, scattered_directions};

/// As a share of the sum of the radii: an overlap that is let be, so that resting pairs stay in touch.
const SLOP: Real = 0.005;

/// The share of an overlap that is mended in a sub-step.
const MENDING: Real = 0.5;

/// The spare places, too far apart to meet.
const FAR_APART: [Quad; SPARES] = [[0.0; 4], [1e18, 0.0, 0.0, 0.0]];

#[derive(Clone, Copy)]
struct Tuning {
    backend: Backend,
    h: Real,
    bounce_speed: Real,
    has_fleeting: bool,
}

/// Some blocks, and the places that they count from.
struct Task<'a> {
    blocks: &'a mut [PairBlock],
    kinds: &'a [PairKinds],
    state: &'a mut [Quad],
    support: &'a mut [Quad],
}

/// Cuts the blocks into those of each chunk, from either end.
struct Cut<'a> {
    blocks: &'a mut [PairBlock],
    start: usize,
    ends: &'a [u32],
}

impl<'a> Iterator for Cut<'a> {
    type Item = (usize, &'a mut [PairBlock]);

    fn next(&mut self) -> Option<Self::Item> {
        let end = *self.ends.split_off_first()? as usize;
        let start = std::mem::replace(&mut self.start, end);
        Some((start, self.blocks.split_off_mut(..end - start)?))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ends.len(), Some(self.ends.len()))
    }
}

impl DoubleEndedIterator for Cut<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.ends.split_off_last()?;
        let start = self.ends.last().map_or(self.start, |&end| end as usize);
        Some((start, self.blocks.split_off_mut(start - self.start..)?))
    }
}

impl ExactSizeIterator for Cut<'_> {}

impl GrainScratch {
    pub(crate) fn solve(&mut self, pairs: &mut Pairs, seats: &mut Seats, conditions: &Conditions<'_>, is_first: bool) {
        if !self.is_active || pairs.blocks.is_empty() {
            return;
        }
        let (backend, bounce_speed) = (backend(conditions.executor), conditions.bounce_speed());
        let tuning = Tuning { backend, h: seats.h, bounce_speed, has_fleeting: pairs.has_fleeting };
        let seam_start = pairs.ends.last().map_or(0, |&end| end as usize);
        let (inner, seam) = pairs.blocks.split_at_mut(seam_start);
        let kinds_from = |start: usize| &pairs.kinds[if pairs.kinds.len() == 1 { 0 } else { start }..];
        let (state, support) = (&mut self.state, &mut self.support);
        if is_first {
            state.resize(pairs.seats.len(), [0.0; 4]);
            support.clear();
            support.resize(pairs.seats.len(), [0.0; 4]);
            Task { blocks: seam, kinds: kinds_from(seam_start), state, support }.sum_impulses(tuning);
        }
        let places = state.chunks_mut(CHUNK).zip(support.chunks_mut(CHUNK)).zip(pairs.seats.chunks(CHUNK));
        let tasks = Cut { blocks: inner, start: 0, ends: &pairs.ends }.zip(places);
        conditions.executor.for_each(tasks, |((start, blocks), ((state, support), own_seats))| {
            let mut task = Task { blocks, kinds: kinds_from(start), state, support };
            if is_first {
                task.sum_impulses(tuning);
            }
            for ((quad, support), &seat) in task.state.iter_mut().zip(&*task.support).zip(own_seats) {
                *quad = std::array::from_fn(|i| seats.state[seat as usize][i] + support[i]);
            }
            task.state[..SPARES].copy_from_slice(&FAR_APART);
            task.solve(tuning);
        });
        Task { blocks: seam, kinds: kinds_from(seam_start), state, support }.solve(tuning);

        for ((state, support), own_seats) in
            state.chunks(CHUNK).zip(support.chunks_mut(CHUNK)).zip(pairs.seats.chunks(CHUNK))
        {
            for ((quad, support), &seat) in state.iter().zip(support).zip(own_seats).skip(SPARES) {
                let before = &mut seats.state[seat as usize];
                let change: Quad = std::array::from_fn(|i| quad[i] - before[i]);
                // The points move only once the shapes have had their say.
                seats.nudges[seat as usize] = Vector::new(change[0], change[1]);
                *support = [0.0, 0.0, change[2] - support[0], change[3] - support[1]];
                (before[2], before[3]) = (quad[2], quad[3]);
            }
        }
    }
}

impl Task<'_> {
    /// Adds up what the remembered impulses do to each point. Later sub-steps get that from the change of velocity.
    fn sum_impulses(&mut self, tuning: Tuning) {
        dispatch!(tuning.backend, simd => for (index, block) in self.blocks.iter().enumerate() {
            let (kinds, impulse) = (&self.kinds[index.min(self.kinds.len() - 1)], block.impulse.load(simd));
            for (side, sign) in [-1.0, 1.0].into_iter().enumerate() {
                let mut sums = Motes::gather(simd, self.support, &block.places[side]);
                sums.velocity = sums.velocity + impulse * (kinds.shares[side].load(simd) * sign);
                sums.scatter(simd, self.support, &block.places[side]);
            }
        });
    }

    fn solve(&mut self, tuning: Tuning) {
        if tuning.has_fleeting {
            dispatch!(tuning.backend, simd => pass::<_, true>(simd, self, tuning));
        } else {
            dispatch!(tuning.backend, simd => pass::<_, false>(simd, self, tuning));
        }
    }
}

/// A *fleeting* impulse is not remembered: a bounce, or one on a point that links hold.
#[inline(always)]
fn pass<S: Simd, const HAS_FLEETING: bool>(simd: S, task: &mut Task<'_>, tuning: Tuning) {
    let (zero, one, inverse_h) = (Wide::splat(simd, 0.0), Wide::splat(simd, 1.0), 1.0 / tuning.h);
    let (state, last) = (&mut *task.state, task.kinds.len().saturating_sub(1));
    for (index, block) in task.blocks.iter_mut().enumerate() {
        let kinds = &task.kinds[index.min(last)];
        let (mut a, mut b) =
            (Motes::gather(simd, state, &block.places[0]), Motes::gather(simd, state, &block.places[1]));
        let (normal, distance) = (b.position - a.position).normalized_or(scattered_directions(simd));
        let (reach, old) = (kinds.reach.load(simd), block.impulse.load(simd));
        // The relative velocity as it would be without this pair.
        let (unaided, gap) = (b.velocity - a.velocity - old, distance - reach);
        let (approach, room) = (-normal.dot(unaided), gap.max(zero));
        let mut nudge = (-gap - reach * SLOP).max(zero) * MENDING;
        let mut pressure = approach - room * inverse_h;
        let mut memory = one;
        if HAS_FLEETING {
            let (restitution, remembers) = (kinds.restitution.load(simd), kinds.memory.load(simd));
            let is_blow = restitution.is_positive() & pressure.is_positive() & old.dot(old).le(zero);
            let is_blow = is_blow & approach.gt(zero.constant(tuning.bounce_speed));
            // Without memory, only a push can carry a load. A bounce is early by the gap, and the nudge makes up for it.
            pressure = is_blow.select(approach * (restitution + 1.0), pressure + nudge * (one - remembers) * inverse_h);
            nudge = nudge * remembers - is_blow.keep(room * (restitution + 1.0));
            memory = is_blow.select(zero, remembers);
        }
        let pressure = pressure.max(zero);
        let grip = pressure * kinds.friction.load(simd);
        let impulse = normal * pressure + normal.perp() * (-normal.cross(unaided)).clamp(-grip, grip);
        let (change, nudge) = (impulse - old, normal * nudge);
        let (share_a, share_b) = (kinds.shares[0].load(simd), kinds.shares[1].load(simd));
        (a.velocity, a.position) = (a.velocity - change * share_a, a.position - nudge * share_a);
        (b.velocity, b.position) = (b.velocity + change * share_b, b.position + nudge * share_b);
        a.scatter(simd, state, &block.places[0]);
        b.scatter(simd, state, &block.places[1]);
        block.impulse = if HAS_FLEETING { impulse * memory } else { impulse }.store();
        if HAS_FLEETING && (pressure * (one - memory)).is_positive().any() {
            for (side, share) in [-share_a, share_b].into_iter().enumerate() {
                let mut sums = Motes::gather(simd, task.support, &block.places[side]);
                sums.position = sums.position + impulse * ((one - memory) * share);
                sums.scatter(simd, task.support, &block.places[side]);
            }
        }
    }
}
