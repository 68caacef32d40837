//! What the kernels of all equations share.

use jostle2d_dynamics::SYMPLECTIC_LIMIT;
use jostle2d_dynamics::lanes::BodyLanes;
use jostle2d_math::Real;
use jostle2d_parallel::lanes::{Lanes, Simd, VectorLanes, Wide, WideVector};

use super::{GoalKind, MeasureKind, RowBlock, RowKind};
use crate::bodies::InverseMass;
use crate::tuning::{Gains, Tuning};

/// The most that a soft row's drag may be, as a multiple of the row's mass. That is a thousand times as stiff as a
/// rigid row, and more would be lost to rounding.
const LARGEST_DRAG: Real = 1e4;

/// The most (hω)² that a soft row gets: about that of a rigid one. A string of stiffer rows tears itself apart.
pub(crate) const LARGEST_STRAIN: Real = 2.5;

/// A very stiff row takes at least this many sub-steps to mend an error, about as a rigid one does.
const MENDING_SUBSTEPS: Real = 4.0;

/// The (hω)² of a hinge over that of a weld. Split rows of either come to the same stiffness.
const WELD_LEEWAY: Real = 2.0;

/// Eight pairs of bodies, part of the way through the step.
pub(super) struct Progress<S: Simd> {
    pub(super) shifts: [WideVector<S>; 2],
    pub(super) rotations: [WideVector<S>; 2],
    /// The rotations as angles. Zero unless an equation needs them.
    pub(super) turns: [Wide<S>; 2],
    pub(super) masses: [InverseMass<S>; 2],
    /// What rows take the masses to be: a hub is split among its joints.
    pub(super) split_masses: [InverseMass<S>; 2],
    /// The share of their stiffness that the rows keep, for being split.
    pub(super) split_firmness: Wide<S>,
    /// The larger count of springs on either body.
    pub(super) crowd: Wide<S>,
    pub(super) h: Real,
}

/// The way from a point to an anchor, or between two anchors, as the step began. Later it is found from the bodies'
/// small displacements, which keeps it exact far from the origin.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub(super) arms: [VectorLanes; 2],
    /// From A's anchor to B's; or for a pulley, from each wheel to its anchor.
    pub(super) starts: [VectorLanes; 2],
}

impl Span {
    #[inline(always)]
    pub(super) fn between<S: Simd>(&mut self, simd: S, row: &RowBlock, [a, b]: &[BodyLanes<S>; 2]) {
        let arms = self.set_arms(simd, row, [a, b]);
        self.starts[0] = (((b.center - a.center) - arms[0]) + arms[1] + (b.remainder - a.remainder)).store();
    }

    #[inline(always)]
    pub(super) fn over_wheels<S: Simd>(&mut self, simd: S, row: &RowBlock, [a, b]: &[BodyLanes<S>; 2]) {
        let arms = self.set_arms(simd, row, [a, b]);
        self.starts[0] = ((a.center - row.extras[0].load(simd)) + arms[0] + a.remainder).store();
        self.starts[1] = ((b.center - row.extras[1].load(simd)) + arms[1] + b.remainder).store();
    }

    #[inline(always)]
    fn set_arms<S: Simd>(&mut self, simd: S, row: &RowBlock, [a, b]: [&BodyLanes<S>; 2]) -> [WideVector<S>; 2] {
        let arms = [row.anchors[0].load(simd).rotated(a.rotation), row.anchors[1].load(simd).rotated(b.rotation)];
        self.arms = [arms[0].store(), arms[1].store()];
        arms
    }

    /// One side's arm now, and how far its anchor has moved.
    #[inline(always)]
    pub(super) fn end<S: Simd>(&self, simd: S, side: usize, now: &Progress<S>) -> (WideVector<S>, WideVector<S>) {
        let start = self.arms[side].load(simd);
        let arm = start.rotated(now.rotations[side]);
        (arm, now.shifts[side] + (arm - start))
    }

    /// Both arms now, and the way from A's anchor to B's.
    #[inline(always)]
    pub(super) fn now<S: Simd>(&self, simd: S, now: &Progress<S>) -> ([WideVector<S>; 2], WideVector<S>) {
        let ((arm_a, moved_a), (arm_b, moved_b)) = (self.end(simd, 0, now), self.end(simd, 1, now));
        ([arm_a, arm_b], self.starts[0].load(simd) + (moved_b - moved_a))
    }
}

/// A soft row's pull and drag: impulse = −pull · error − drag · the rate afterwards.
///
/// For a spring this is `Softness::spring_gains`, in lanes. As a row gets very stiff, it turns into a rigid one.
/// Its law goes by its whole inverse mass, and how stiff it may be by the split one.
#[inline(always)]
pub(super) fn soft_gains<S: Simd>(
    simd: S,
    kind: RowKind,
    row: &RowBlock,
    [whole, inverse_mass]: [Wide<S>; 2],
    now: &Progress<S>,
) -> (Wide<S>, Wide<S>) {
    let (mass, zero, one) = (whole.recip_or_zero(), Wide::splat(simd, 0.0), Wide::splat(simd, 1.0));
    let pull = (row.softness[0].load(simd) + row.softness[1].load(simd) * mass) * now.h;
    let damping = (row.softness[2].load(simd) + row.softness[3].load(simd) * mass) * now.h;
    let (pull, drag) = match kind.goal {
        GoalKind::Speed => (zero, damping),
        GoalKind::Hold | GoalKind::Range => (pull, damping + pull * now.h),
        GoalKind::Spring => {
            let strain = pull * whole * now.crowd * (now.h / SYMPLECTIC_LIMIT);
            (pull, damping + (strain - 1.0).clamp(zero, one) * pull * now.h)
        }
    };
    let excess = (drag * (1.0 / LARGEST_DRAG)).max(pull * (now.h / LARGEST_STRAIN) / now.split_firmness) * inverse_mass;
    let scale = one / excess.max(one);
    let pull = pull * scale;
    (pull, (drag * scale).max(stiff_share(pull, inverse_mass, now.h) * pull * (now.h * MENDING_SUBSTEPS)))
}

/// How far a soft row is treated as a rigid one, from zero to one, given its pull and its inverse mass.
///
/// A soft row that holds a position has had its say before the bodies moved, and relaxing it would damp it. But once
/// (hω)² is above one, a single pass leaves its carried impulse so far behind that a string of such rows swings ever
/// wider. Those are damped and relaxed as rigid ones are.
#[inline(always)]
pub(super) fn stiff_share<S: Simd>(pull: Wide<S>, inverse_mass: Wide<S>, h: Real) -> Wide<S> {
    (pull * inverse_mass * (h / SYMPLECTIC_LIMIT) - 1.0).clamp(pull.constant(0.0), pull.constant(1.0))
}

impl RowKind {
    /// The share of its stiffness that a rigid row keeps for being split. Those of a weld are softer to begin with.
    #[inline(always)]
    pub(super) fn split_firmness<S: Simd>(self, now: &Progress<S>) -> Wide<S> {
        if self.is_welded {
            (now.split_firmness * WELD_LEEWAY).min(now.split_firmness.constant(1.0))
        } else {
            now.split_firmness
        }
    }

    /// Those of a rigid row.
    #[inline(always)]
    pub(super) fn gains(self, tuning: &Tuning) -> &Gains {
        match self.measure {
            MeasureKind::Angle => &tuning.angle,
            MeasureKind::Offset => &tuning.beam,
            _ if self.is_welded => &tuning.beam,
            _ => &tuning.joint,
        }
    }

    /// Whether the row's relaxation goes by its [`stiff_share`].
    #[inline(always)]
    pub(super) fn is_partly_relaxed(self) -> bool {
        self.is_soft && self.goal != GoalKind::Speed
    }

    #[inline(always)]
    pub(super) fn is_relaxed(self, shares: &Lanes) -> bool {
        !self.is_partly_relaxed() || shares.0.iter().any(|&share| share > 0.0)
    }
}
