//! Solves a strand that is under a heavy load, or in the grip of a body.
//!
//! A taut strand vibrates sideways faster than a sub-step can follow. The cure is geometric stiffness (Tournier and
//! others, 2015). With t across a link, T its tension and L its length, it gets a second equation:
//!
//! t · p = −κ · t · (Δv_b − Δv_a), where κ is in proportion to h² T / L.
//!
//! That acts between the two points, so it keeps momentum, and it vanishes in steady motion. The impulses are now
//! vectors, and the sweep carries a 2 × 2 inverse mass: that of a point with all the strand before it.

use jostle2d_math::{Real, max};
use jostle2d_parallel::lanes::{Lanes, Quad, Simd, VectorLanes, Wide, WideVector, gather};

use super::strands::{Demand, Rung};

/// The most h² T / (L m) that a strand bears with no sideways stiffness. It is stable to a third.
pub(super) const SLACK_LIMIT: Real = 0.3;

/// Above this it gets the stiffness, a little before it needs it.
const TAUT_FROM: Real = 0.25;

/// κ over h² T / L. Three quarters would be stable; the rest is room for the tension to rise.
const MARGIN: Real = 2.0;

/// κ over the mass of a point, at most. More is lost in rounding.
const STIFFEST: Real = 1e6;

/// What the sweep along the strand leaves for the sweep back.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TautSweep {
    /// If the rest of the strand did nothing.
    impulse: VectorLanes,
    /// Of the link, and the inverse one of its point.
    mass: [Lanes; 3],
    mobility: [Lanes; 3],
    sideways: Lanes,
}

/// Eight symmetric matrices.
#[derive(Clone, Copy)]
struct Symmetric<S: Simd> {
    xx: Wide<S>,
    xy: Wide<S>,
    yy: Wide<S>,
}

impl<S: Simd> Symmetric<S> {
    #[inline(always)]
    fn load(simd: S, [xx, xy, yy]: &[Lanes; 3]) -> Self {
        Self { xx: xx.load(simd), xy: xy.load(simd), yy: yy.load(simd) }
    }

    #[inline(always)]
    fn store(self) -> [Lanes; 3] {
        [self.xx.store(), self.xy.store(), self.yy.store()]
    }

    #[inline(always)]
    fn times(self, v: WideVector<S>) -> WideVector<S> {
        WideVector { x: self.xx * v.x + self.xy * v.y, y: self.xy * v.x + self.yy * v.y }
    }

    /// The matrix that takes `first` and `second` as the rows of R to R · self · Rᵀ.
    #[inline(always)]
    fn between(self, first: WideVector<S>, second: WideVector<S>) -> Self {
        let image = self.times(first);
        Self { xx: first.dot(image), xy: second.dot(image), yy: second.dot(self.times(second)) }
    }
}

/// Says whether the answer can stand, and whether the bundle is still taut. If it cannot, another call will do better.
#[inline(always)]
pub(super) fn solve<S: Simd>(
    simd: S,
    rungs: &mut [Rung],
    demands: &mut [Demand],
    sweeps: &mut [TautSweep],
    mobilities: Option<&[Quad]>,
    damping: Real,
    h: Real,
) -> (bool, bool) {
    let (zero, one) = (Wide::splat(simd, 0.0), Wide::splat(simd, 1.0));
    let nothing = WideVector { x: zero, y: zero };
    let (mut before, mut change) = (Symmetric { xx: zero, xy: zero, yy: zero }, nothing);
    let (margin, mut last_velocity) = (max(MARGIN, damping), nothing);
    let taut_from = zero.constant(if damping > 0.0 { 0.0 } else { TAUT_FROM });
    for ((rung, demand), sweep) in rungs.iter().zip(&*demands).zip(&mut *sweeps) {
        let own = match mobilities {
            Some(mobilities) => {
                let [xx, xy, yy, _] = gather(simd, &rung.ids, |id| mobilities[id as usize]);
                Symmetric { xx, xy, yy }
            }
            None => Symmetric { xx: rung.inverse_mass.load(simd), xy: zero, yy: rung.inverse_mass.load(simd) },
        };
        let (along, give) = (demand.direction.load(simd), demand.give.load(simd));
        let (tension, inverse_mass) = (rung.tension.load(simd), demand.inverse_mass.load(simd));
        let geometric = tension.max(-tension) * demand.inverse_length.load(simd) * (h * h);
        let sideways = (geometric * margin).min(zero.constant(STIFFEST) / inverse_mass);
        let sideways = (geometric * inverse_mass).gt(taut_from).keep(sideways);

        // The inverse of [nn + give, nt; nt, tt + 1/κ], in the link's axes, written so that κ may be zero.
        let sum = Symmetric { xx: before.xx + own.xx, xy: before.xy + own.xy, yy: before.yy + own.yy };
        let local = sum.between(along, along.perp());
        let (lengthways, across) = (local.xx.max(zero) + give, sideways * local.yy + one);
        let determinant = (lengthways * across - sideways * local.xy * local.xy).max(give);
        let scale = zero.le(give).keep(one / determinant);
        let local =
            Symmetric { xx: across * scale, xy: -(sideways * local.xy) * scale, yy: sideways * lengthways * scale };
        let mass = local.between(WideVector { x: along.x, y: -along.y }, WideVector { x: along.y, y: along.x });

        let velocity = demand.velocity.load(simd);
        let turning = along.cross(velocity - std::mem::replace(&mut last_velocity, velocity)) * (damping / margin);
        let impulse = mass.times(along * demand.target.load(simd) - along.perp() * turning + change);
        let taken = mass.between(WideVector { x: own.xx, y: own.xy }, WideVector { x: own.xy, y: own.yy });
        before = Symmetric { xx: own.xx - taken.xx, xy: own.xy - taken.xy, yy: own.yy - taken.yy };
        change = own.times(impulse);
        *sweep = TautSweep {
            impulse: impulse.store(),
            mass: mass.store(),
            mobility: own.store(),
            sideways: sideways.store(),
        };
    }
    let (mut next, mut tautest, mut shortfall) = (nothing, zero, zero);
    for ((rung, demand), sweep) in rungs.iter_mut().zip(demands).zip(&*sweeps).rev() {
        let own = Symmetric::load(simd, &sweep.mobility);
        let impulse = sweep.impulse.load(simd) + Symmetric::load(simd, &sweep.mass).times(own.times(next));
        demand.change = own.times(impulse - next).store();
        let (pull, inverse_mass) =
            (demand.given.load(simd) - impulse.dot(demand.direction.load(simd)), demand.inverse_mass.load(simd));
        rung.tension = (pull * (1.0 / h)).store();
        let geometric = pull.max(-pull) * demand.inverse_length.load(simd) * inverse_mass * h;
        tautest = tautest.max(geometric);
        shortfall =
            shortfall.max(geometric.min(zero.constant(STIFFEST)) - sweep.sideways.load(simd) * inverse_mass * 1.2);
        next = impulse;
    }
    (!shortfall.gt(zero.constant(SLACK_LIMIT)).any(), tautest.gt(zero.constant(TAUT_FROM)).any())
}
