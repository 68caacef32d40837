//! Two points that belong together, both rows at once.
//!
//! ```text
//! error = (x_b + r_b) − (x_a + r_a)        rate = (v_b + ω_b × r_b) − (v_a + ω_a × r_a)
//! K = Σ M⁻¹ + I⁻¹ · [r_y², −r_x r_y; −r_x r_y, r_x²]
//! ```
//!
//! A rigid pair gives a little under load. Impulses at two points that are apart would make a couple, which drains a
//! spin. So both arms reach to one point: the anchor of the body that is harder to turn, or between the two.

use jostle2d_parallel::lanes::{Lanes, Simd, VectorLanes, Wide, WideVector};

use super::law::{Progress, Span, soft_gains, stiff_share};
use super::{GoalKind, RowBlock, RowKind};
use crate::bodies::{InverseMass, Twist};
use crate::tuning::Tuning;

/// A determinant below this share of the diagonal's product is rounding noise.
const SINGULAR: f32 = 1e-6;

/// An impulse that was scaled down to its cap comes to at least this share of it, after rounding.
const AT_CAP: f32 = 1.0 - 1e-5;

/// As a share of the arms: the widest gap that they reach across. Longer arms would make an overloaded chain flail.
const LARGEST_SHIFT: f32 = 0.1;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PointsWork {
    arms: [VectorLanes; 2],
    /// The symmetric matrix xx, xy, yy: K⁻¹ if rigid, and (1 + drag · K)⁻¹ if soft.
    matrix: [Lanes; 3],
    /// Times the pull if soft, and the firmness if rigid.
    error: VectorLanes,
    pub(super) span: Span,
    drag: Lanes,
    pub(super) stiff_share: Lanes,
}

impl PointsWork {
    #[inline(always)]
    pub(super) fn evaluate<S: Simd>(
        &mut self,
        simd: S,
        kind: RowKind,
        row: &RowBlock,
        now: &Progress<S>,
        tuning: &Tuning,
    ) {
        let ([mut a, mut b], mut error) = self.span.now(simd, now);
        let ([mass_a, mass_b], gap) = (now.split_masses, error.dot(error));
        if !(kind.is_soft || kind.is_capped) {
            let reach = (a.dot(a) + b.dot(b)) * (LARGEST_SHIFT * LARGEST_SHIFT);
            let shift = error * (reach * ((reach + gap) * (mass_a.angular + mass_b.angular)).recip_or_zero());
            (a, b) = (a + shift * mass_a.angular, b - shift * mass_b.angular);
        }
        let (turned_a, turned_b, linear) = (a * mass_a.angular, b * mass_b.angular, mass_a.linear + mass_b.linear);
        let mut xx = linear.x + (turned_a.y * a.y + turned_b.y * b.y);
        let mut yy = linear.y + (turned_a.x * a.x + turned_b.x * b.x);
        let mut minus_xy = turned_a.x * a.y + turned_b.x * b.y;
        if kind.is_soft {
            let (pull, drag) =
                soft_gains(simd, kind, row, [mean_inverse_mass([a, b], &now.masses), (xx + yy) * 0.5], now);
            self.stiff_share = stiff_share(pull, (xx + yy) * 0.5, now.h).store();
            (xx, yy, minus_xy) = (xx * drag + 1.0, yy * drag + 1.0, minus_xy * drag);
            (error, self.drag) = (error * pull, drag.store());
        } else {
            error = error * (tuning.firmness(gap, false) * kind.split_firmness(now));
        }
        // With axes locked the bodies may have only one way to answer. The pseudo-inverse is then K / trace².
        let (determinant, trace) = (xx * yy - minus_xy * minus_xy, xx + yy);
        let is_regular = determinant.gt(xx * yy * SINGULAR);
        let scale = is_regular.select(determinant, trace * trace).recip_or_zero();
        self.matrix = [
            (is_regular.select(yy, xx) * scale).store(),
            (is_regular.select(minus_xy, -minus_xy) * scale).store(),
            (is_regular.select(xx, yy) * scale).store(),
        ];
        (self.arms, self.error) = ([a.store(), b.store()], error.store());
    }

    /// The mean of K's diagonal.
    #[inline(always)]
    pub(super) fn inverse_mass<S: Simd>(&self, simd: S, masses: &[InverseMass<S>; 2]) -> Wide<S> {
        mean_inverse_mass([self.arms[0].load(simd), self.arms[1].load(simd)], masses)
    }

    /// The angular impulses on A and B that go with this impulse.
    #[inline(always)]
    pub(super) fn moments<S: Simd>(&self, simd: S, impulse: WideVector<S>) -> [Wide<S>; 2] {
        [impulse.cross(self.arms[0].load(simd)), self.arms[1].load(simd).cross(impulse)]
    }

    #[inline(always)]
    pub(super) fn apply<S: Simd>(
        &self,
        simd: S,
        [a, b]: &mut [Twist<S>; 2],
        masses: &[InverseMass<S>; 2],
        impulse: WideVector<S>,
    ) {
        a.pull(&masses[0], impulse, self.arms[0].load(simd).cross(impulse));
        b.push(&masses[1], impulse, self.arms[1].load(simd).cross(impulse));
    }

    /// The change of impulse that one pass asks for. It is added to the row's.
    #[inline(always)]
    pub(super) fn solve<S: Simd>(
        &self,
        simd: S,
        (kind, row): (RowKind, &mut RowBlock),
        [a, b]: &[Twist<S>; 2],
        tuning: &Tuning,
        is_relaxing: bool,
    ) -> WideVector<S> {
        let turning = self.arms[1].load(simd) * b.angular - self.arms[0].load(simd) * a.angular;
        let between = b.linear - a.linear;
        let rate = WideVector { x: between.x - turning.y, y: between.y + turning.x };
        let (impulse, error) = (row.impulse.load(simd), self.error.load(simd));
        let (excess, kept) = if is_relaxing && kind.is_partly_relaxed() {
            (rate * (self.drag.load(simd) * self.stiff_share.load(simd)), impulse)
        } else if kind.is_soft {
            (rate * self.drag.load(simd) + error + impulse, impulse)
        } else if is_relaxing || kind.goal == GoalKind::Speed {
            (rate, impulse)
        } else {
            let gains = kind.gains(tuning);
            let share = Wide::splat(simd, gains.rate);
            (rate * share + error * Wide::splat(simd, gains.error), impulse * share)
        };
        let [xx, xy, yy] = [self.matrix[0].load(simd), self.matrix[1].load(simd), self.matrix[2].load(simd)];
        let mut total = kept - WideVector { x: xx * excess.x + xy * excess.y, y: xy * excess.x + yy * excess.y };
        if kind.is_capped {
            let (size, limit) = (total.dot(total).sqrt(), row.force_bounds[1].load(simd) * tuning.h);
            total = total * size.gt(limit).select(limit / size, size.constant(1.0));
            if is_relaxing && kind.goal != GoalKind::Speed {
                // As for one row, the speed that a force at its cap gave is real.
                let has_reserve = impulse.dot(impulse).sqrt().lt(limit * AT_CAP);
                total =
                    WideVector { x: has_reserve.select(total.x, impulse.x), y: has_reserve.select(total.y, impulse.y) };
            }
        }
        row.impulse = total.store();
        total - impulse
    }
}

#[inline(always)]
fn mean_inverse_mass<S: Simd>([a, b]: [WideVector<S>; 2], [mass_a, mass_b]: &[InverseMass<S>; 2]) -> Wide<S> {
    let linear = mass_a.linear + mass_b.linear;
    (linear.x + linear.y + mass_a.angular * a.dot(a) + mass_b.angular * b.dot(b)) * 0.5
}
