//! Solves all links of a strand at once.
//!
//! For each link, with n its direction where the sub-step would take its points, and p its impulse:
//!
//! n · (Δv_b − Δv_a) + give · p = −share · (distance − length) / h − (1 − share) · n · (v_b − v_a).
//!
//! A rigid link has no give and a share of 1. Otherwise this is an implicit Euler step of a spring. A link shares a
//! point with only the next and the last, so the system is tridiagonal: one sweep along the strand, and one back.

use jostle2d_base::persist;
use jostle2d_math::{Real, max};
use jostle2d_parallel::dispatch;
use jostle2d_parallel::lanes::{Backend, LANES, Lanes, Quad, Simd, VectorLanes, Wide, WideVector};

use super::Plan;
use super::taut::{self, TautSweep};
use crate::colors::Indices;
use crate::parts::LinkRecord;
use crate::solver::{WidePoints, scattered_directions};

/// A rigid link gives by this share of its points' inverse masses. A straight strand between two pins needs it.
const LEAST_GIVE: Real = 5e-7;

/// It gives by this much more for each unit of its strand's worst strain, so that pins which are too far apart make a
/// finite force. Going by its own strain, the link that is stretched most would take all the stretch.
const GIVE_PER_STRAIN: Real = 1e-3;

/// How often a bundle is solved again in one sub-step, when its tension has turned out higher than was allowed for.
const MOST_TRIES: usize = 6;

/// One point of each of eight strands, and the links that lead to them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rung {
    pub(super) ids: Indices,
    pub(super) inverse_mass: Lanes,
    /// Negative where there is no link: at the start of a strand, and past its end.
    length: Lanes,
    give: Lanes,
    share: Lanes,
    /// The force in the last sub-step.
    pub(super) tension: Lanes,
}

persist!(Rung { ids, inverse_mass, length, give, share, tension });

impl Rung {
    pub(super) const EMPTY: Self = {
        let (zero, length) = (Lanes([0.0; LANES]), Lanes([-1.0; LANES]));
        Self { ids: [0; LANES], inverse_mass: zero, length, give: zero, share: zero, tension: zero }
    };

    pub(super) fn set_link(&mut self, lane: usize, link: &LinkRecord, h: Real) {
        let resistance = link.damping + h * link.stiffness;
        (self.length[lane], self.tension[lane], self.give[lane]) = (link.length, link.tension, 1.0 / (h * resistance));
        self.share[lane] = 1.0 - link.damping / resistance;
    }
}

/// What a rung's links ask for, which does not depend on how they are solved.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Demand {
    position: VectorLanes,
    pub(super) velocity: VectorLanes,
    pub(super) direction: VectorLanes,
    pub(super) target: Lanes,
    /// The pull, as an impulse, that an earlier pass has given in this sub-step.
    pub(super) given: Lanes,
    /// Negative where there is no link.
    pub(super) give: Lanes,
    /// Over the length: times an impulse and h, that is the link's sideways stiffness as a mass.
    pub(super) inverse_length: Lanes,
    /// The larger of the two points'.
    pub(super) inverse_mass: Lanes,
    /// The answer: the change of the points' velocities.
    pub(super) change: VectorLanes,
}

/// What the sweep along a slack strand leaves for the sweep back: impulse = first + second · the next impulse.
type SlackSweep = [Lanes; 2];

#[derive(Debug, Default)]
pub(crate) struct StrandScratch {
    demands: Vec<Demand>,
    slack: Vec<SlackSweep>,
    taut: Vec<TautSweep>,
}

/// A system's points in one sub-step.
#[derive(Debug)]
pub(crate) struct Strands<'a> {
    pub(crate) state: &'a mut [Quad],
    /// If bodies have a grip on some points: for every id, the inverse mass as a symmetric matrix.
    pub(crate) mobilities: Option<&'a [Quad]>,
    /// In sub-steps: a link resists turning with its tension times the angle that it turns in this time.
    pub(crate) damping: Real,
    pub(crate) h: Real,
}

impl Plan {
    /// Returns the worst strain that a rigid link began with.
    pub(crate) fn solve_strands(&mut self, backend: Backend, points: Strands<'_>, scratch: &mut StrandScratch) -> Real {
        let (Strands { state, mobilities, damping, h }, mut worst) = (points, 0.0);
        let count = self.bundles.len();
        let returning = self.bundles.partition_point(|bundle| bundle.is_solved_twice);
        for (index, is_second) in
            (0..count).map(|index| (index, false)).chain((0..returning).rev().map(|index| (index, true)))
        {
            let bundle = &mut self.bundles[index];
            let rungs = &mut self.rungs[bundle.range()];
            let demands = room(&mut scratch.demands, rungs.len());
            worst = max(worst, dispatch!(backend, simd => measure(simd, rungs, state, h, is_second, demands)));
            let mut is_solved = false;
            if !bundle.is_taut && mobilities.is_none() {
                let sweeps = room(&mut scratch.slack, rungs.len());
                is_solved = dispatch!(backend, simd => solve_slack(simd, rungs, demands, sweeps, h));
            }
            for _ in 0..MOST_TRIES {
                if !is_solved {
                    let sweeps = room(&mut scratch.taut, rungs.len());
                    (is_solved, bundle.is_taut) =
                        dispatch!(backend, simd => taut::solve(simd, rungs, demands, sweeps, mobilities, damping, h));
                }
            }
            dispatch!(backend, simd => for (rung, demand) in rungs.iter().zip(&*demands) {
                let velocity = demand.velocity.load(simd) + demand.change.load(simd);
                WidePoints { position: demand.position.load(simd), velocity }.scatter(simd, state, &rung.ids);
            });
        }
        worst
    }
}

fn room<T: Clone + Default>(list: &mut Vec<T>, count: usize) -> &mut [T] {
    if list.len() < count {
        list.resize(count, T::default());
    }
    &mut list[..count]
}

#[inline(always)]
fn measure<S: Simd>(simd: S, rungs: &[Rung], state: &[Quad], h: Real, is_second: bool, demands: &mut [Demand]) -> Real {
    let (zero, one, step) = (Wide::splat(simd, 0.0), Wide::splat(simd, 1.0), Wide::splat(simd, h));
    let (mut last, mut last_inverse_mass, mut worst) = (WidePoints::gather(simd, state, &rungs[0].ids), zero, zero);
    for (rung, demand) in rungs.iter().zip(&mut *demands) {
        let (next, inverse_mass) = (WidePoints::gather(simd, state, &rung.ids), rung.inverse_mass.load(simd));
        let (length, give, share) = (rung.length.load(simd), rung.give.load(simd), rung.share.load(simd));
        let (span, rate) = (next.position - last.position, next.velocity - last.velocity);
        let ahead = span + rate * step;
        let distance = ahead.dot(ahead).sqrt();
        let has_direction = distance.gt(zero.constant(1e-15));
        let inverse_length = has_direction.keep(one / distance);
        let direction = scattered_directions(simd).unless(has_direction, ahead * inverse_length);
        let given = if is_second { rung.tension.load(simd) * h } else { zero };
        let target = share * (length - distance) * (1.0 / h) + (share - one) * direction.dot(rate) + give * given;
        demand.given = given.store();

        let strain = (span.dot(span) - length * length) * inverse_length * inverse_length * 0.5;
        let strain = (length.is_positive() & give.le(zero)).keep(strain.max(-strain).min(one));
        let give = give + (inverse_mass + last_inverse_mass) * LEAST_GIVE;
        worst = worst.max(strain);
        (demand.position, demand.velocity) = (next.position.store(), next.velocity.store());
        (demand.direction, demand.target) = (direction.store(), target.store());
        demand.give = length.lt(zero).select(length, give).store();
        demand.inverse_length = inverse_length.store();
        demand.inverse_mass = inverse_mass.max(last_inverse_mass).store();
        (last, last_inverse_mass) = (next, inverse_mass);
    }
    if worst.gt(zero.constant(LEAST_GIVE / GIVE_PER_STRAIN)).any() {
        // The measure of strain levels off at a half. Near that, errors are as long as the links and the equations no
        // longer hold, so the give rises steeply to where each link acts only on its neighbours.
        let squared = worst.min(zero.constant(0.5)) * worst.min(zero.constant(0.5)) * 4.0;
        let breakdown = (squared * squared) * (squared * squared);
        let extra = worst.gt(zero.constant(LEAST_GIVE / GIVE_PER_STRAIN)).keep(worst * GIVE_PER_STRAIN + breakdown);
        for demand in demands {
            let give = demand.give.load(simd);
            demand.give = (give + zero.le(give).keep(extra * demand.inverse_mass.load(simd))).store();
        }
    }
    worst.store().0.into_iter().fold(0.0, max)
}

/// Thomas's algorithm. Says whether the tensions are low enough for the answer to stand.
#[inline(always)]
fn solve_slack<S: Simd>(
    simd: S,
    rungs: &mut [Rung],
    demands: &mut [Demand],
    sweeps: &mut [SlackSweep],
    h: Real,
) -> bool {
    let zero = Wide::splat(simd, 0.0);
    let nothing = WideVector { x: zero, y: zero };
    let (mut last_direction, mut last_inverse_mass, mut mass, mut impulse) = (nothing, zero, zero, zero);
    for ((rung, demand), sweep) in rungs.iter().zip(&*demands).zip(&mut *sweeps) {
        let (direction, inverse_mass) = (demand.direction.load(simd), rung.inverse_mass.load(simd));
        let (coupling, give) = (last_inverse_mass * direction.dot(last_direction), demand.give.load(simd));
        let pivot = (last_inverse_mass + inverse_mass + give) - coupling * coupling * mass;
        mass = zero.le(give).keep(zero.constant(1.0) / pivot);
        impulse = mass * (demand.target.load(simd) + coupling * impulse);
        *sweep = [impulse.store(), (mass * inverse_mass).store()];
        (last_direction, last_inverse_mass) = (direction, inverse_mass);
    }
    let (mut next, mut worst) = (nothing, zero);
    for ((rung, demand), sweep) in rungs.iter_mut().zip(demands).zip(&*sweeps).rev() {
        let direction = demand.direction.load(simd);
        let impulse = sweep[0].load(simd) + sweep[1].load(simd) * direction.dot(next);
        demand.change = ((direction * impulse - next) * rung.inverse_mass.load(simd)).store();
        let pull = demand.given.load(simd) - impulse;
        rung.tension = (pull * (1.0 / h)).store();
        worst = worst.max(pull.max(-pull) * demand.inverse_length.load(simd) * demand.inverse_mass.load(simd));
        next = direction * impulse;
    }
    !(worst * h).gt(zero.constant(taut::SLACK_LIMIT)).any()
}
