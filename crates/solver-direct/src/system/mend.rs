//! Mends what errors are left in the positions, by a motion that leaves no speed behind.
//!
//! It is the least motion, weighed by mass, that the velocities' own matrix allows. So it costs no new factorisation,
//! and joints that contradict each other settle on a compromise instead of fighting.

use jostle2d_math::Real;

use super::System;
use super::line::State;
use crate::factor::Triple;

/// In m/s. No error is mended faster than this.
const MENDING_SPEED: Real = 3.0;

/// In metres. Smaller errors are left alone, which saves a solve.
const NEGLIGIBLE: Real = 2e-5;

/// In metres. A row that carries no load is put into the matrix only if it is violated by more than this.
const NOTICEABLE: Real = 1e-3;

/// In radians. Beyond this a linear estimate of the mending is not to be trusted.
const LARGEST_TURN: f64 = 0.05;

/// Tries at a mending that turns no body too far.
const ATTEMPTS: usize = 3;

impl System {
    /// Leaves the mending in `direction`, as velocities.
    pub(super) fn find_mending(&mut self, h: Real, meter: Real, mut is_matrix_stale: bool) {
        let mut is_needed = false;
        for line in &mut self.lines {
            let error = line.mending.abs() * h;
            // A row at its force limit is giving way, as it was told to.
            if line.state != State::Free
                && line.impulse == 0.0
                && line.bounds[0] != line.bounds[1]
                && error > NOTICEABLE * meter
            {
                (line.state, is_matrix_stale) = (State::Free, true);
            }
            is_needed |= line.state == State::Free && error > NEGLIGIBLE * meter;
        }
        self.direction.fill(Triple::zeros());
        if !is_needed {
            return;
        }
        let (limit, h64) = (MENDING_SPEED * meter, f64::from(h));
        for attempt in 1..=ATTEMPTS {
            if is_matrix_stale {
                self.factor.reset(&self.pattern, &self.masses);
                let free = self.lines.iter().filter(|line| line.state == State::Free);
                free.for_each(|line| self.factor.add_row(line.ranks, line.block, &line.jacobian, line.weight));
                self.factor.factorise(&self.pattern, &self.masses);
            }
            for line in self.lines.iter().filter(|line| line.state == State::Free) {
                line.spread(line.weight * f64::from(line.mending.clamp(-limit, limit)), &mut self.direction);
            }
            self.factor.solve(&self.pattern, &mut self.direction);
            let turn = self.direction.iter().map(|mending| mending.z.abs()).fold(0.0, f64::max) * h64;
            if turn <= LARGEST_TURN {
                return;
            }
            if attempt == ATTEMPTS {
                return self.direction.iter_mut().for_each(|mending| *mending *= LARGEST_TURN / turn);
            }
            // Near a straight line a chain gains length only by turning far. The pull of the mending itself then
            // stiffens it, as that of a load does.
            for line in self.lines.iter().filter(|line| line.state == State::Free) {
                let impulse = line.weight * (f64::from(line.mending.clamp(-limit, limit)) - line.rate(&self.direction));
                (0..2).for_each(|side| {
                    self.masses[line.ranks[side] as usize].z += (h64 * impulse * f64::from(line.leverage[side])).abs()
                });
            }
            self.direction.fill(Triple::zeros());
            is_matrix_stale = true;
        }
    }
}
