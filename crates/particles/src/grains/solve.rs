//! One pass over the pairs in each sub-step.
//!
//! n · (v_b − v_a) ≥ −gap / h where there is a gap, and ≥ 0 where not; |friction| ≤ coefficient · the normal impulse.
//!
//! Each pair starts from its last impulse, so at rest a heap of any depth is carried exactly. An overlap is mended by
//! moving the points, which gives them no speed.

use jostle2d_base::refill;
use jostle2d_math::{Real, Vector, length, max, min};
use jostle2d_parallel::dispatch;
use jostle2d_parallel::lanes::{Backend, Quad, Simd, Wide};

use super::GrainScratch;
use super::pairs::{CHUNK, PairBlock, PairKinds, Pairs, SPARES};
use crate::solver::{Conditions, SolverPoints, WidePoints, scattered_directions};

/// As a share of the sum of the radii: an overlap that is let be, so that resting pairs stay in touch.
const SLOP: Real = 0.01;

/// The share of a deep overlap that is mended in a sub-step, and the share of a diameter that is deep. Shallow ones
/// are mended more slowly: they come and go as a heap rings, and lifting it each time would keep it ringing.
const MENDING: Real = 0.5;
const DEEP: Real = 0.2;

/// A point flies free if the square of its remembered impulses is below this share of that of a blow.
const FLYING: Real = 1e-4;

/// The upper of two points takes this much more than half of the mending: all of it. Evenly shared, the time that a squeezed heap
/// takes to rise would grow with the square of its depth.
const LIFT: Real = 0.5;

/// A heap gets one sub-step for each such share of a diameter by which its points overlap, up to the most. The number
/// falls by no more than the factor in a step.
const OVERLAP_PER_SUBSTEP: Real = 0.018;
const MOST_SUBSTEPS: Real = 32.0;
const RELAXING: Real = 0.95;

/// Mending lifts a heap, and a deep or smooth one that is too soft falls back and boils for ever. So for every so many steps
/// in which it has been mended by more than this share of a diameter, and has neither gone anywhere nor been stirred, it gets
/// another sub-step, up to the most. The first few do not count, since most heaps settle by themselves.
const BOILING_STEPS: Real = 20.0;
const BOILING_DEPTH: Real = 0.002;
pub(super) const MOST_CALMING: Real = 64.0;
pub(super) const PATIENCE: Real = 8.0;

/// Friction settles a heap too. For each unit of it, those steps are so many times as many again.
const ROUGHNESS: Real = 15.0;

/// As a share of its width: how far a heap that boils may heave without having gone anywhere.
const HEAVING: Real = 0.15;

/// The spare places, too far apart to meet.
const FAR_APART: [Quad; SPARES] = [[0.0; 4], [1e18, 0.0, 0.0, 0.0]];

#[derive(Clone, Copy)]
struct Tuning {
    backend: Backend,
    h: Real,
    bounce_speed: Real,
    has_fleeting: bool,
    /// Against gravity, as long as [`LIFT`].
    lift: Vector,
    inverse_deep: Real,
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
    pub(crate) fn solve(
        &mut self,
        pairs: &mut Pairs,
        points: &mut SolverPoints,
        conditions: &Conditions<'_>,
        is_first: bool,
    ) {
        if !self.is_active || pairs.blocks.is_empty() {
            return;
        }
        let (backend, bounce_speed) = (conditions.executor.backend(), conditions.bounce_speed());
        let lift = conditions.gravity.try_normalize(0.0).unwrap_or_default() * -LIFT;
        let inverse_deep = 1.0 / (DEEP * self.diameter);
        let tuning =
            Tuning { backend, h: points.h, bounce_speed, has_fleeting: pairs.has_fleeting, lift, inverse_deep };
        let boundary_start = pairs.ends.last().map_or(0, |&end| end as usize);
        let (inner, boundary) = pairs.blocks.split_at_mut(boundary_start);
        let kinds_from = |start: usize| &pairs.kinds[if pairs.kinds.len() == 1 { 0 } else { start }..];
        let (state, support) = (&mut self.state, &mut self.support);
        if is_first {
            state.resize(pairs.ids.len(), [0.0; 4]);
            self.crushes.resize(pairs.ends.len(), [0.0; 2]);
            refill(support, pairs.ids.len(), [0.0; 4]);
            Task { blocks: boundary, kinds: kinds_from(boundary_start), state, support }.sum_impulses(tuning);
        }
        let places = state.chunks_mut(CHUNK).zip(support.chunks_mut(CHUNK)).zip(pairs.ids.chunks(CHUNK));
        let tasks = Cut { blocks: inner, start: 0, ends: &pairs.ends }.zip(places).zip(&mut self.crushes);
        conditions.executor.for_each(tasks, |(((start, blocks), ((state, support), own_ids)), crush)| {
            let mut task = Task { blocks, kinds: kinds_from(start), state, support };
            let by_id = &points.state[..];
            if is_first {
                task.sum_impulses(tuning);
            }
            for ((quad, support), &id) in task.state.iter_mut().zip(&*task.support).zip(own_ids) {
                *quad = std::array::from_fn(|i| by_id[id as usize][i] + support[i]);
            }
            task.state[..SPARES].copy_from_slice(&FAR_APART);
            *crush = task.solve(tuning);
        });
        Task { blocks: boundary, kinds: kinds_from(boundary_start), state, support }.solve(tuning);

        points.is_nudged = true;
        let (by_id, nudges) = (&mut points.state[..], &mut points.nudges[..]);
        for ((state, support), own_ids) in
            state.chunks(CHUNK).zip(support.chunks_mut(CHUNK)).zip(pairs.ids.chunks(CHUNK))
        {
            for ((quad, support), &id) in state[SPARES..].iter().zip(&mut support[SPARES..]).zip(&own_ids[SPARES..]) {
                let before = &mut by_id[id as usize];
                let change: Quad = std::array::from_fn(|i| quad[i] - before[i]);
                // The points move only once the shapes have had their say.
                nudges[id as usize] += Vector::new(change[0], change[1]);
                *support = [0.0, 0.0, change[2] - support[0], change[3] - support[1]];
                *before = [before[0], before[1], quad[2], quad[3]];
            }
        }
    }

    /// After a step: notes how many sub-steps the next should have. A blow travels about one point in each, so a heap
    /// that is struck faster than that is crushed.
    pub(crate) fn review(&self, pairs: &mut Pairs, friction: Real, is_stirred: bool) {
        let crushes = if self.is_active && !pairs.blocks.is_empty() { &self.crushes[..] } else { &[] };
        // The depth of a typical deep overlap. The two diameters keep a single one from counting much.
        let depths = crushes.iter().map(|[sum, squares]| squares / (sum + 2.0 * self.diameter) / self.diameter);
        let depth = depths.fold(0.0, max);
        if is_stirred
            || length(self.center - pairs.center) > self.diameter * (1.0 + HEAVING * (pairs.ids.len() as Real).sqrt())
        {
            (pairs.center, pairs.boiling) = (self.center, 0.0);
        }
        let steps = BOILING_STEPS * (1.0 + ROUGHNESS * friction);
        let boiling = pairs.boiling + if depth > BOILING_DEPTH { 1.0 / steps } else { -1.0 / BOILING_STEPS };
        pairs.boiling = boiling.clamp(0.0, MOST_CALMING + PATIENCE);
        let needed = max(min(depth / OVERLAP_PER_SUBSTEP, MOST_SUBSTEPS), pairs.boiling - PATIENCE);
        pairs.substeps = max(needed, pairs.substeps * RELAXING);
    }
}

impl Task<'_> {
    /// Adds up what the remembered impulses do to each point. Later sub-steps get that from the change of velocity.
    fn sum_impulses(&mut self, tuning: Tuning) {
        dispatch!(tuning.backend, simd => for (index, block) in self.blocks.iter().enumerate() {
            let (kinds, impulse) = (&self.kinds[index.min(self.kinds.len() - 1)], block.impulse.load(simd));
            for (side, sign) in [-1.0, 1.0].into_iter().enumerate() {
                let mut sums = WidePoints::gather(simd, self.support, &block.places[side]);
                sums.velocity = sums.velocity + impulse * (kinds.shares[side].load(simd) * sign);
                sums.scatter(simd, self.support, &block.places[side]);
            }
        });
    }

    /// Returns the sums of the overlaps and of their squares.
    fn solve(&mut self, tuning: Tuning) -> [Real; 2] {
        if tuning.has_fleeting {
            dispatch!(tuning.backend, simd => pass::<_, true>(simd, self, tuning))
        } else {
            dispatch!(tuning.backend, simd => pass::<_, false>(simd, self, tuning))
        }
    }
}

/// A *fleeting* impulse is not remembered: a bounce, or one on a point that links hold.
#[inline(always)]
fn pass<S: Simd, const HAS_FLEETING: bool>(simd: S, task: &mut Task<'_>, tuning: Tuning) -> [Real; 2] {
    let (zero, one, inverse_h) = (Wide::splat(simd, 0.0), Wide::splat(simd, 1.0), 1.0 / tuning.h);
    let (state, last) = (&mut *task.state, task.kinds.len().saturating_sub(1));
    let mut sums = [zero; 2];
    for (index, block) in task.blocks.iter_mut().enumerate() {
        let kinds = &task.kinds[index.min(last)];
        let (mut a, mut b) =
            (WidePoints::gather(simd, state, &block.places[0]), WidePoints::gather(simd, state, &block.places[1]));
        let (normal, distance) = (b.position - a.position).normalized_or(scattered_directions(simd));
        let (reach, old) = (kinds.reach.load(simd), block.impulse.load(simd));
        // The relative velocity as it would be without this pair.
        let (unaided, gap) = (b.velocity - a.velocity - old, distance - reach);
        let (approach, room) = (-normal.dot(unaided), gap.max(zero));
        let overlap = (-gap - reach * SLOP).max(zero);
        sums = [sums[0] + overlap, sums[1] + overlap * overlap];
        let mut nudge = overlap * (overlap * tuning.inverse_deep).min(one) * MENDING;
        let mut pressure = approach - room * inverse_h;
        let mut memory = one;
        if HAS_FLEETING {
            let (restitution, remembers) = (kinds.restitution.load(simd), kinds.memory.load(simd));
            let is_blow = restitution.is_positive() & pressure.is_positive() & old.dot(old).le(zero);
            let mut is_blow = is_blow & approach.gt(zero.constant(tuning.bounce_speed));
            if is_blow.any() {
                // One of the two must be flying free. Within a heap, bounces would only keep it boiling.
                let first = WidePoints::gather(simd, task.support, &block.places[0]).velocity;
                let second = WidePoints::gather(simd, task.support, &block.places[1]).velocity;
                is_blow = is_blow & first.dot(first).min(second.dot(second)).le(approach * approach * FLYING);
            }
            // Without memory, only a push can carry a load. A bounce is early by the gap, and the nudge makes up for it.
            pressure = is_blow.select(approach * (restitution + 1.0), pressure + nudge * (one - remembers) * inverse_h);
            nudge = nudge * remembers - is_blow.keep(room * (restitution + 1.0));
            memory = is_blow.select(zero, remembers);
        }
        let pressure = pressure.max(zero);
        let grip = pressure * kinds.friction.load(simd);
        let impulse = normal * pressure + normal.perp() * (-normal.cross(unaided)).clamp(-grip, grip);
        let (change, lifted) = (impulse - old, (normal.x * tuning.lift.x + normal.y * tuning.lift.y) * nudge.max(zero));
        let (share_a, share_b) = (kinds.shares[0].load(simd), kinds.shares[1].load(simd));
        let lifted = lifted * share_a.min(share_b) * 2.0;
        (a.velocity, a.position) = (a.velocity - change * share_a, a.position - normal * (nudge * share_a - lifted));
        (b.velocity, b.position) = (b.velocity + change * share_b, b.position + normal * (nudge * share_b + lifted));
        a.scatter(simd, state, &block.places[0]);
        b.scatter(simd, state, &block.places[1]);
        block.impulse = if HAS_FLEETING { impulse * memory } else { impulse }.store();
        if HAS_FLEETING && (pressure * (one - memory)).is_positive().any() {
            for (side, share) in [-share_a, share_b].into_iter().enumerate() {
                let mut own = WidePoints::gather(simd, task.support, &block.places[side]);
                own.position = own.position + impulse * ((one - memory) * share);
                own.scatter(simd, task.support, &block.places[side]);
            }
        }
    }
    sums.map(
        #[inline(always)]
        |sum| sum.store().0.iter().sum(),
    )
}
