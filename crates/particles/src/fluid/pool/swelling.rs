//! Makes room for points that were put among others, and gives crushed and shrunken ones their area back.
//!
//! ```text
//! rate = SWELLING · √(gravity / (depth · loss))
//! ```
//!
//! The loss is the share of the whole area that is missing, and each point regains its part at that rate. The surface then rises
//! no faster than gravity can stop it by the time that it is whole.

use jostle2d_math::{Aabb, Real, Vector, length, max, min};
use jostle2d_parallel::Executor;

use super::{Pool, SLENDEREST};
use crate::parts::{Fluid, Strain};
use crate::solver::{SolverPoints, position, velocity};

/// From 1.4 on, the surface would take off. With much over this, a heavy piston on it does.
const SWELLING: Real = 0.8;

/// In spacings: the least that depth · loss is taken to be.
const LEAST_SAG: Real = 0.25;

/// No point swells more slowly than one that has lost this share. That brings it to an end.
const LEAST_LOSS: Real = 0.01;

/// The most that a strain grows while the points pass each other by a spacing, and the most in any sub-step. A greater rise
/// between two steps has come of an edit, and is excused.
const STEEPEST: Real = 0.7;
const LARGEST_RISE: Real = 0.02;

/// A point whose strain an edit has raised by more than this shrinks instead.
const CROWDED: Real = 0.15;

/// A rise that is not worth another pass.
const ROUNDING: Real = 2e-4;

/// How often in a step points may shrink. Each time their neighbours get more room too.
const MOST_SHRINKINGS: usize = 4;

/// In spacings, over the root of its shrinkage: how far a shrunken point is moved off its place in a step, since those on one spot, or in
/// one line, would never part.
const SHAKE: Real = 0.01;

impl Pool {
    /// Before a step, for fluids of this `area` under this `pull`: lets shrunken points grow, and sets how fast crushed ones do.
    pub(super) fn swell(&mut self, points: &SolverPoints, area: Real, pull: Real, dt: Real) {
        let (down, count) = (self.gravity / pull, self.ids.len().max(1) as f64);
        let (mut velocities, mut loss, mut sum, mut squares) = (Aabb::EMPTY, 0.0, 0.0, 0.0);
        for &id in &self.ids {
            let (quad, Strain { excused, shrinkage, .. }) = (&points.state[id as usize], self.strains[id as usize]);
            let depth = f64::from(position(quad).dot(&down));
            velocities = velocities.union(&Aabb { min: velocity(quad), max: velocity(quad) });
            loss += f64::from(1.0 - 1.0 / ((1.0 + max(excused, 0.0)) * (1.0 + shrinkage)));
            (sum, squares) = (sum + depth, squares + depth * depth);
        }
        // That of a level pool with the same variance. Without gravity it is as deep as it is wide.
        let variance = (squares / count - (sum / count) * (sum / count)) as Real;
        let depth = max(12.0 * variance + area * (1.0 - down.norm_squared()), 0.0).sqrt();
        let depth = min(depth, SLENDEREST * area.sqrt());
        let rate_for = |sag: Real| SWELLING * (pull / sag).sqrt();
        let rate = rate_for(max(depth * (loss / count) as Real, LEAST_SAG * self.finest));
        let swelling = if self.is_confined { 0.0 } else { points.h * rate };
        (self.tuning.law.swelling, self.tuning.law.least_swelling) = (swelling, swelling * LEAST_LOSS);

        // A crowd that grew any faster would make a fountain.
        let fastest = rate_for(self.finest);
        let mut growth: Real = 0.0;
        for Strain { shrinkage, .. } in self.strains.iter_mut().filter(|strain| strain.shrinkage > 0.0) {
            let grown =
                max((1.0 + *shrinkage) / (1.0 + dt * min(rate * max(*shrinkage, LEAST_LOSS), fastest)) - 1.0, 0.0);
            growth = max(growth, (*shrinkage - grown) / (1.0 + grown));
            (*shrinkage, self.is_mixed) = (grown, self.is_mixed || grown > 0.0);
        }
        self.largest_rise = growth + min(STEEPEST * length(velocities.size()) * points.h / self.finest, LARGEST_RISE);
    }

    /// In the first sub-step, once the pressures have been found.
    pub(super) fn make_room(&mut self, points: &mut SolverPoints, executor: &Executor) {
        for round in 0..=MOST_SHRINKINGS {
            if !self.excuse_edits(points, round < MOST_SHRINKINGS) {
                break;
            }
            self.find_pressures(executor);
        }
        self.shake_crowds(points);
    }

    /// Says whether there were any.
    fn excuse_edits(&mut self, points: &SolverPoints, may_shrink: bool) -> bool {
        let rise = |pool: &Self, id: u32| {
            let ((cluster, lane), strain) = (pool.place(id), pool.strains[id as usize]);
            // A point that has not been pressed may be new, however fast the others are.
            let allowed = if strain.lasting > 0.0 { pool.largest_rise } else { 0.0 };
            pool.clusters[cluster].strains.compression[lane] - strain.excused - strain.pressing - allowed
        };
        if !self.ids.iter().any(|&id| rise(self, id) > ROUNDING) {
            return false;
        }
        let shrinks = may_shrink && self.ids.iter().any(|&id| rise(self, id) > CROWDED);
        for index in 0..self.ids.len() {
            let id = self.ids[index];
            let (rise, strain) = (max(rise(self, id), 0.0), &mut self.strains[id as usize]);
            if !shrinks {
                strain.excused += rise;
            } else if rise > CROWDED {
                strain.shrinkage = min(strain.shrinkage + rise, Fluid::MOST_POINTS as Real);
            }
            self.load_point(id, points);
        }
        self.is_mixed |= shrinks;
        true
    }

    fn shake_crowds(&self, points: &mut SolverPoints) {
        for &id in &self.ids {
            let shrinkage = self.strains[id as usize].shrinkage;
            if shrinkage > 0.0 && points.inverse_masses[id as usize] > 0.0 {
                points.nudges[id as usize] += own_direction(id) * (SHAKE * self.finest * shrinkage.sqrt());
                points.is_nudged = true;
            }
        }
    }
}

/// A way for a point to go, the same on every machine, that differs from those of the points before it.
fn own_direction(id: u32) -> Vector {
    // The fractions of the plastic number's powers spread evenly over a square.
    let fraction = |step: u32| id.wrapping_mul(step) as Real / u32::MAX as Real - 0.5;
    Vector::new(fraction(0xc13f_a9a9), fraction(0x91e1_0da5))
}
