//! The mean flow round a place.

use std::f32::consts::PI;
use std::ops::Range;

use jostle2d_math::{Aabb, Real, Vector, length, max, min};

use super::{Kind, Pool};
use crate::ramp::ramp;
use crate::solver::{SolverPoints, position, velocity};

/// In seconds: the time over which a point's acceleration is averaged. That of one step is mostly sound.
const MEMORY: Real = 0.1;

/// As a share of gravity: the mean acceleration that counts for nothing, and the one that counts wholly. A calm body that followed
/// the slope of a small wave would feed that wave.
const STEADY: [Real; 2] = [0.04, 0.08];

/// A slighter one counts too if it is that of a whole vessel. These are the same two limits for the spread of the points' own, over it.
const UNIFORM: [Real; 2] = [1.6, 0.8];

/// A point is in open water if walls fill no more of its neighbourhood than this. One in a pocket may be under any pressure.
const OPEN: [Real; 2] = [0.05, 0.0];

/// How often the range that an interface lies in is halved.
const BISECTIONS: usize = 10;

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
        let (mut sums, mut squares, mut total) = ([Vector::zeros(); 3], 0.0, 0.0);
        self.each_round(points, center, reach, |id, _, weight| {
            let (quad, strain) = (&points.state[id as usize], &self.strains[id as usize]);
            let parts = [velocity(quad), points.gains[id as usize] / points.h, strain.acceleration];
            (sums, total) = (std::array::from_fn(|i| sums[i] + parts[i] * weight), total + weight);
            squares += strain.acceleration.norm_squared() * weight;
        });
        if total == 0.0 {
            return Current { gravity: self.gravity, ..Current::default() };
        }
        let [velocity, gravity, acceleration] = sums.map(|sum| sum / total);
        let size = max(length(acceleration), Real::MIN_POSITIVE);
        let spread = max(squares / total - size * size, 0.0).sqrt();
        let share = max(ramp(size / max(length(gravity), Real::MIN_POSITIVE), STEADY), ramp(spread / size, UNIFORM));
        Current { velocity, acceleration: acceleration * share, gravity: gravity - acceleration * share }
    }

    /// How much greater the pressure is on one side of a place than on the other, beyond what this `gradient` makes.
    pub(crate) fn pressure_drop(&self, points: &SolverPoints, center: Vector, reach: Real, gradient: Vector) -> Real {
        let (mut total, mut excesses, mut ways, mut moments) = (0.0, 0.0, Vector::zeros(), Vector::zeros());
        self.each_round(points, center, reach, |id, offset, weight| {
            let (cluster, lane) = self.place(id);
            let weight = weight * ramp(self.clusters[cluster].walls[lane], OPEN);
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
        let middle = |[above, below]: [Real; 2]| 0.5 * (above + below);
        middle((0..BISECTIONS).fold([-reach, reach], |range, _| {
            // The heavier fluid that there is, less the room for it below the guess.
            let mut excess = 0.0;
            self.each_round(points, center, reach, |id, offset, weight| {
                let Some(Kind { fluid, .. }) = self.kinds[points.member_index(id)] else { return };
                let room = ramp(offset.dot(&down) - middle(range), [-fluid.spacing(), fluid.spacing()]);
                excess += weight * fluid.spacing().powi(2) * (ramp(fluid.density, densities) - room);
            });
            if excess > 0.0 { [range[0], middle(range)] } else { [middle(range), range[1]] }
        }))
    }

    /// After a step: the greatest speed among some of its points, each averaged as its acceleration is.
    pub(crate) fn lasting_speed(&self, points: &SolverPoints, ids: Range<u32>, dt: Real) -> Real {
        let lag = max(MEMORY - dt, 0.0);
        let mean = |id: usize| velocity(&points.state[id]) - self.strains[id].acceleration * lag;
        ids.map(|id| mean(id as usize).norm_squared()).fold(0.0, max).sqrt()
    }

    /// After a step that stands.
    pub(super) fn note_accelerations(&mut self, points: &SolverPoints, dt: Real) {
        let share = min(dt / MEMORY, 1.0);
        for (&id, &(_, start)) in self.ids.iter().zip(&self.outsets) {
            let own = &mut self.strains[id as usize].acceleration;
            let next = *own + ((velocity(&points.state[id as usize]) - start) / dt - *own) * share;
            // A point that has overflowed is about to be stopped.
            *own = if next.sum().is_finite() { next } else { Vector::zeros() };
        }
    }
}
