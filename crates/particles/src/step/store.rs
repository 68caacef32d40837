//! Ends a step: the solver's state goes back to the points.

use jostle2d_math::{Aabb, Position, Real, Vector, max, min};
use jostle2d_parallel::dispatch;
use jostle2d_parallel::lanes::{LANES, Lanes, Simd, Wide, WideVector, gather};

use crate::parts::Traits;
use crate::settings::Integrator;
use crate::solver::{Conditions, Member, SolverPoints, WidePoints};
use crate::system::Particles;

/// A motion whose numbers add up to more than this has gone wrong. The point is stopped where it last stood.
const SANE: Real = 4e18;

/// A point is in free flight if its acceleration is that of the outside forces, give or take this share.
const FREE_FLIGHT: Real = 0.1;

/// The extremes of a system's points.
struct Extremes {
    bounds: Aabb,
    speed: Real,
    shift: Real,
}

impl SolverPoints {
    /// Returns the longest way that one of the member's points has gone.
    pub(super) fn store(&self, member: &Member, system: &mut Particles, conditions: &Conditions<'_>) -> Real {
        let most =
            dispatch!(conditions.executor.backend(), simd => self.store_points(simd, member, system, conditions));
        system.goals.drain(..).for_each(|(slot, goal)| system.points[slot].position = goal.into());
        system.presence.survey.clear();
        (system.presence.bounds, system.presence.top_speed) = (most.bounds, most.speed);
        most.shift
    }

    #[inline(always)]
    fn store_points<S: Simd>(
        &self,
        simd: S,
        member: &Member,
        system: &mut Particles,
        conditions: &Conditions<'_>,
    ) -> Extremes {
        let points = member.start as usize + 1..member.end as usize;
        let (state, gains, count) = (&self.state[points.clone()], &self.gains[points.clone()], points.len() as u32);
        let (is_verlet, substeps) = (system.settings.integrator == Integrator::Verlet, conditions.dt / self.h);
        let (zero, far) = (Wide::splat(simd, 0.0), Wide::splat(simd, Real::INFINITY));
        let (nothing, limit) = (WideVector { x: zero, y: zero }, zero.constant(conditions.max_speed));
        let [origin, origin_rest] = [self.origin.rounded(), self.origin.remainder()].map(
            #[inline(always)]
            |part| WideVector { x: zero.constant(part.x), y: zero.constant(part.y) },
        );
        let (mut low, mut high, mut widest, mut fastest, mut farthest) = ([far; 2], [-far; 2], zero, zero, zero);
        for first in (0..count).step_by(LANES) {
            // The lanes past the end repeat the last point.
            let (slots, points) =
                (std::array::from_fn(|lane| (first + lane as u32).min(count - 1)), system.points.slots());
            let WidePoints { position, velocity } = WidePoints::gather(simd, state, &slots);
            let [x, y, rest_x, rest_y] = gather(simd, &slots, |slot| halves(points[slot as usize].position));
            let [old_x, old_y, gain_x, gain_y] = gather(simd, &slots, |slot| {
                let (old, gain) = (points[slot as usize].velocity, gains[slot as usize]);
                [old.x, old.y, gain.x, gain.y]
            });
            let (start, rest) = (WideVector { x, y }, WideVector { x: rest_x, y: rest_y });
            let (old, gain) = (WideVector { x: old_x, y: old_y }, WideVector { x: gain_x, y: gain_y });

            let surprise = velocity - old - gain * zero.constant(substeps - 0.25);
            let allowed = FREE_FLIGHT * substeps + 0.25;
            let is_level = surprise.dot(surprise).le(gain.dot(gain) * (allowed * allowed));
            let speed = velocity + gain * is_level.keep(zero.constant(if is_verlet { 0.5 } else { 0.0 }));
            let is_sane = (size(position) + size(speed)).lt(zero.constant(SANE));
            let shift = nothing.unless(is_sane, position - ((start - origin) + (rest - origin_rest)));
            let mut speed = nothing.unless(is_sane, speed);
            let is_too_fast = speed.dot(speed).gt(limit * limit);
            if is_too_fast.any() {
                speed = speed.unless(is_too_fast, speed * (limit / speed.dot(speed).sqrt()));
            }
            (fastest, farthest) = (fastest.max(speed.dot(speed)), farthest.max(shift.dot(shift)));

            let (shifts, speeds, level) = (shift.store(), speed.store(), if is_verlet { is_level.bits() } else { 0 });
            let (mut radii, mut absence) = (Lanes([0.0; LANES]), Lanes([Real::INFINITY; LANES]));
            for (lane, slot) in (first..count).take(LANES).enumerate() {
                let (point, shift) = (&mut system.points[slot], shifts.get(lane));
                (point.position, point.shift, point.velocity) = (point.position + shift, shift, speeds.get(lane));
                point.traits.set(Traits::LEVEL, level >> lane & 1 == 1);
                radii[lane] = point.radius;
                absence[lane] = if point.traits.contains(Traits::VACANT) { Real::INFINITY } else { 0.0 };
            }
            let (end, absence) = (start + (rest + shift), absence.load(simd));
            low = [low[0].min(end.x + absence), low[1].min(end.y + absence)];
            high = [high[0].max(end.x - absence), high[1].max(end.y - absence)];
            widest = widest.max(radii.load(simd));
        }
        let bounds =
            Aabb { min: Vector::new(least(low[0]), least(low[1])), max: Vector::new(most(high[0]), most(high[1])) };
        Extremes { bounds: bounds.padded(most(widest)), speed: most(fastest).sqrt(), shift: most(farthest).sqrt() }
    }
}

#[inline(always)]
fn halves(position: Position) -> [Real; 4] {
    [position.rounded().x, position.rounded().y, position.remainder().x, position.remainder().y]
}

/// The sum of the coordinates without their signs. It is not a number if either is not.
#[inline(always)]
fn size<S: Simd>(vector: WideVector<S>) -> Wide<S> {
    vector.x.max(-vector.x) + vector.y.max(-vector.y)
}

#[inline(always)]
fn least<S: Simd>(numbers: Wide<S>) -> Real {
    numbers.store().0.into_iter().fold(Real::INFINITY, min)
}

#[inline(always)]
fn most<S: Simd>(numbers: Wide<S>) -> Real {
    numbers.store().0.into_iter().fold(Real::NEG_INFINITY, max)
}
