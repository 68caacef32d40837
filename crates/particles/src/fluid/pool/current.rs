//! The mean flow round a place.

use std::f32::consts::PI;
use std::ops::Range;

use jostle2d_math::{Aabb, Real, Vector, length, max, min};

use super::{Kind, Pool};
use crate::ramp::ramp;
use crate::solver::{SolverPoints, position, velocity};

/// In seconds: the times over which a point's acceleration is averaged, each time from the last average. That of one step is mostly
/// sound, and the first average is rid of that. The last is rid of waves too, and leaves the *trend* of its vessel.
const MEMORIES: [Real; 3] = [0.1, 1.0, 1.0];

/// As a share of gravity: the departure from the trend that counts for nothing, and the one that counts wholly. A calm body that
/// followed the slope of a small wave would feed that wave.
const STEADY: [Real; 2] = [0.04, 0.08];

/// A point is in open water if walls fill no more of its neighbourhood than this. One in a pocket may be under any pressure.
const OPEN: [Real; 2] = [0.05, 0.0];

/// At so many depths the room under an interface is summed. Between them it is taken to be linear.
const LAYERS: usize = 24;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Current {
    pub(crate) velocity: Vector,
    /// As it has been of late, and as far as it counts.
    pub(crate) acceleration: Vector,
    /// What the pressure holds it against: gravity, less that.
    pub(crate) gravity: Vector,
}

impl Pool {
    /// Hands over each point within `reach`, with its offset and a weight that falls to nothing there.
    fn each_round(&self, points: &SolverPoints, center: Vector, reach: Real, mut found: impl FnMut(u32, Vector, Real)) {
        self.neighbors.each_near(&Aabb { min: center, max: center }.padded(reach), |id| {
            let offset = position(&points.state[id as usize]) - center;
            found(id, offset, max(1.0 - offset.norm_squared() / (reach * reach), 0.0));
        });
    }

    /// In the first sub-step. Where there is no point within `reach`, it is still, and has the world's gravity.
    pub(crate) fn current(&self, points: &SolverPoints, center: Vector, reach: Real) -> Current {
        let (mut sums, mut total) = ([Vector::zeros(); 4], 0.0);
        self.each_round(points, center, reach, |id, _, weight| {
            let (quad, [recent, .., trend]) = (&points.state[id as usize], self.strains[id as usize].accelerations);
            let parts = [velocity(quad), points.gains[id as usize] / points.h, recent, trend];
            (sums, total) = (std::array::from_fn(|i| sums[i] + parts[i] * weight), total + weight);
        });
        if total == 0.0 {
            return Current { gravity: self.gravity, ..Current::default() };
        }
        let [velocity, gravity, recent, trend] = sums.map(|sum| sum / total);
        let share = ramp(length(recent - trend) / max(length(gravity), Real::MIN_POSITIVE), STEADY);
        let acceleration = trend.lerp(&recent, share);
        Current { velocity, acceleration, gravity: gravity - acceleration }
    }

    /// How much greater the pressure is on one side of a place than on the other, beyond what this `gradient` makes. Each point
    /// `counts` by its offset.
    pub(crate) fn pressure_drop(
        &self,
        points: &SolverPoints,
        (center, reach): (Vector, Real),
        gradient: Vector,
        counts: impl Fn(Vector) -> Real,
    ) -> Real {
        let (mut total, mut excesses, mut ways, mut moments) = (0.0, 0.0, Vector::zeros(), Vector::zeros());
        self.each_round(points, center, reach, |id, offset, weight| {
            let (cluster, lane) = self.place(id);
            let weight = weight * ramp(self.walls[cluster][lane], OPEN) * counts(offset);
            let way = offset * (weight / max(length(offset), Real::MIN_POSITIVE));
            let excess = self.lasting_pressure(id) - gradient.dot(&offset);
            (total, excesses) = (total + weight, excesses + excess * weight);
            (ways, moments) = (ways + way, moments + way * excess);
        });
        // The mean cosine over half a turn is 2 / π, and each side has half of the drop.
        if total > 0.0 { PI * length(moments - ways * (excesses / total)) / total } else { 0.0 }
    }

    /// How far `down` from a place fluids of these two `densities` would meet, if those within `reach` lay level.
    pub(crate) fn interface(
        &self,
        points: &SolverPoints,
        (center, reach): (Vector, Real),
        down: Vector,
        densities: [Real; 2],
    ) -> Real {
        // The heavier fluid that there is, and the room for it under each depth.
        let (mut heavy, mut rooms) = (0.0, [0.0; LAYERS]);
        let thickness = 2.0 * reach / (LAYERS - 1) as Real;
        self.each_round(points, center, reach, |id, offset, weight| {
            let Some(Kind { fluid, .. }) = self.kinds[points.member_index(id)] else { return };
            let (area, depth) = (weight * fluid.spacing().powi(2), offset.dot(&down) + reach);
            heavy += area * ramp(fluid.density, densities);
            for (layer, room) in rooms.iter_mut().enumerate() {
                *room += area * ramp(depth - layer as Real * thickness, [-fluid.spacing(), fluid.spacing()]);
            }
        });
        // The interface lies under each layer that the heavier fluid does not reach, and part of the way through the next.
        let way = |pair: &[Real]| {
            if pair[0] > pair[1] { ramp(heavy, [pair[0], pair[1]]) } else { Real::from(heavy < pair[0]) }
        };
        rooms.windows(2).map(way).sum::<Real>() * thickness - reach
    }

    /// After a step: the greatest speed among some of its points, each averaged as its acceleration is.
    pub(crate) fn lasting_speed(&self, points: &SolverPoints, ids: Range<u32>, dt: Real) -> Real {
        let lag = max(MEMORIES[0] - dt, 0.0);
        let mean = |id: usize| velocity(&points.state[id]) - self.strains[id].accelerations[0] * lag;
        ids.map(|id| mean(id as usize).norm_squared()).fold(0.0, max).sqrt()
    }

    /// After a step that stands.
    pub(super) fn note_accelerations(&mut self, points: &SolverPoints, dt: Real) {
        let shares = MEMORIES.map(|time| min(dt / time, 1.0));
        for (&id, &(_, start)) in self.ids.iter().zip(&self.outsets) {
            let own = (velocity(&points.state[id as usize]) - start) / dt;
            // A point that has overflowed is about to be stopped.
            let mut input = if own.norm_squared().is_finite() { own } else { Vector::zeros() };
            for (average, share) in self.strains[id as usize].accelerations.iter_mut().zip(shares) {
                *average += (input - *average) * share;
                input = *average;
            }
        }
    }
}
