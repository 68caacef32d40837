//! Mends what errors are left in the positions, by a motion that leaves no speed behind.
//!
//! It is the least motion, weighed by mass, that the velocities' own matrix allows. So it costs no new factorisation,
//! and links that contradict each other settle on a compromise instead of fighting.
//!
//! What is left of a row's error after that is its *misfit*. Such a row is made [less rigid](super::rigidity).

use jostle2d_math::{Real, exp, max, min};

use super::System;
use super::line::{Line, Role, State};
use crate::factor::Triple;
use crate::record::RowState;

/// In m/s. No error is mended faster than this.
const MENDING_SPEED: Real = 3.0;

/// In metres. Smaller errors are left alone, which saves a solve.
const NEGLIGIBLE: Real = 2e-5;

/// A row that carries no load is put into the matrix only if it is violated by more than so many metres, or by this share
/// of the least radius of gyration in its system.
const NOTICEABLE: (Real, Real) = (1e-3, 0.05);

/// In radians. Beyond this a linear estimate of the mending is not to be trusted.
const LARGEST_TURN: f64 = 0.05;

/// On the stiffness that the mending of a misfit gives. It never ends, and with no margin it would pump a vibration.
const LASTING_PULL_MARGIN: f64 = 2.0;

/// Tries at a mending that turns no body too far.
const ATTEMPTS: usize = 3;

/// The share of the largest error that the rows' own give may leave unmended. Only more is a misfit.
const GIVE: Real = 0.05;

/// In seconds: the time in which a misfit is forgotten by a factor of e. That of a turning machine comes and goes.
const MISFIT_MEMORY: Real = 0.5;

impl System {
    /// Leaves the mending in `direction`, as velocities.
    pub(super) fn find_mending(&mut self) {
        let (h, meter, mut largest) = (self.h, self.meter, 0.0);
        let (limit, h64, kept) = (MENDING_SPEED * meter, f64::from(h), exp(-h / MISFIT_MEMORY));
        let noticeable = min(NOTICEABLE.0 * meter, NOTICEABLE.1 * self.least_radius);
        if self.has_joints {
            self.foresee_errors();
        }
        for (line, (_, row)) in self.lines.iter_mut().zip(&mut self.rows) {
            line.mending = line.mending.clamp(-limit, limit);
            let error = line.mending.abs() * h;
            // A row at its force limit is giving way, as it was told to.
            let is_idle = line.state != State::Free && line.impulse == 0.0 && line.bounds[0] != line.bounds[1];
            if is_idle && error > noticeable {
                (line.state, self.is_factorised) = (State::Free, false);
            }
            largest = max(largest, if line.state == State::Free { error } else { 0.0 });
            self.is_factorised &= line.weight == line.mending_weight;
            row.misfit = if row.misfit > NEGLIGIBLE * meter { kept * row.misfit } else { 0.0 };
        }
        self.direction.fill(Triple::zeros());
        if largest <= NEGLIGIBLE * meter {
            return;
        }
        // Mending all of an error as soon as it counts would be a jerk.
        self.lines.iter_mut().for_each(|line| line.mending *= 1.0 - NEGLIGIBLE * meter / largest);
        for attempt in 1..=ATTEMPTS {
            if !self.is_factorised {
                self.factorise(|line| line.mending_weight);
            }
            for line in self.lines.iter().filter(|line| line.state == State::Free) {
                line.spread(line.mending_weight * f64::from(line.mending), &mut self.direction);
            }
            self.factor.solve(&self.pattern, &mut self.direction);
            if attempt == 1 {
                self.note_misfits(GIVE * largest + NEGLIGIBLE * meter);
            }
            let turn = self.direction.iter().map(|mending| mending.z.abs()).fold(0.0, max) * h64;
            let is_strained = |(line, (_, row)): (&Line, &(_, RowState))| row.misfit > 0.0 && line.leverage != [0.0; 2];
            if turn <= LARGEST_TURN && !(attempt == 1 && self.lines.iter().zip(&self.rows).any(is_strained)) {
                break;
            }
            if attempt == ATTEMPTS {
                self.direction.iter_mut().for_each(|mending| *mending *= LARGEST_TURN / turn);
                break;
            }
            // Near a straight line a chain gains length only by turning far, and one that is too short would zigzag.
            // The pull of the mending itself stiffens it, as that of a load does.
            let margin = if turn <= LARGEST_TURN { LASTING_PULL_MARGIN } else { 1.0 };
            for line in self.lines.iter().filter(|line| line.state == State::Free) {
                let impulse = line.mending_weight * (f64::from(line.mending) - line.rate(&self.direction));
                (0..2).for_each(|side| {
                    self.masses[line.ranks[side] as usize].z +=
                        margin * (h64 * impulse * f64::from(line.leverage[side])).abs()
                });
            }
            self.direction.fill(Triple::zeros());
            self.is_factorised = false;
        }
        self.limit_mending(limit.into());
    }

    /// A body that is wedged between two contacts must slide far to mend a little, and would land in its neighbours.
    fn limit_mending(&mut self, limit: f64) {
        let loose = (0..).zip(&self.direction).filter(|&(rank, _)| !self.jointed.contains(rank));
        let fastest = loose.map(|(_, mending)| mending.xy().norm_squared()).fold(0.0, max).sqrt();
        if fastest > limit {
            self.direction.iter_mut().for_each(|mending| *mending *= limit / fastest);
        }
    }

    /// Where the mending takes back a motion, that motion's velocity goes too. Otherwise a chain that is too short for
    /// its anchors would fall faster and faster while it is held in place. Says whether there was any.
    pub(super) fn drop_undone_velocity(&mut self) -> bool {
        let (mut against, mut own) = (0.0, 0.0);
        for ((mending, velocity), (mass, turning)) in
            self.direction.iter().zip(&self.velocities).zip(self.masses.iter().zip(&self.turning))
        {
            let momentum = Triple::new(mass.x, mass.y, turning.inertia).component_mul(mending);
            (against, own) = (against - momentum.dot(velocity), own + momentum.dot(mending));
        }
        if against > 0.0 {
            // No more than leaves the least kinetic energy.
            let share = min(against / own, 1.0);
            self.velocities.iter_mut().zip(&mut self.direction).for_each(|(velocity, mending)| {
                *velocity += *mending * share;
                *mending *= 1.0 - share;
            });
        }
        against > 0.0
    }

    /// The lines were aimed for the last sub-step's spins. Adds the errors that the new ones are about to make.
    fn foresee_errors(&mut self) {
        let (h, count) = (self.h, self.members.len());
        for index in 0..self.lines.len() {
            let line = &self.lines[index];
            if !(line.keeps_to_path && line.state == State::Free) {
                continue;
            }
            let mut surprise = 0.0;
            for (rank, leverage) in line.ranks.map(|rank| rank as usize).into_iter().zip(line.leverage) {
                if rank < count {
                    let (before, now) = (self.bodies[rank].angular_velocity, self.velocities[rank].z as Real);
                    surprise -= 0.5 * h * leverage * (now * now - before * before);
                }
            }
            if let Some(across @ &Line { role: Role::Sideways(per_length), last_rate: before, .. }) =
                self.lines.get(index + 1)
            {
                let now = (across.rate(&self.velocities) - across.target) as Real;
                surprise += 0.5 * per_length * (now * now - before * before);
            }
            self.lines[index].mending -= surprise;
        }
    }

    fn note_misfits(&mut self, explained: Real) {
        let free = self.lines.iter().zip(&mut self.rows).filter(|(line, _)| line.state == State::Free);
        for (line, (_, row)) in free {
            let left = (line.mending - line.rate(&self.direction) as Real).abs() * self.h;
            if left > explained {
                row.misfit = max(row.misfit, line.excused + left - explained);
            }
        }
    }
}
