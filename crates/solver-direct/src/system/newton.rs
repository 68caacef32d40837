//! Finds the velocities at the end of a sub-step, by an active-set method.
//!
//! Once it is known which lines are free and which are at a bound, the problem is linear, and one factorisation solves
//! it. That is the usual step, since each line starts in the state that it ended the last one in. Otherwise the lines
//! that turn out wrong change state, and it is solved again.

use jostle2d_math::Real;

use super::System;
use super::line::{Line, Role, State};
use crate::factor::Triple;

/// States that have not settled by now are most likely going round in a circle.
const MOST_ITERATIONS: usize = 8;

/// In m/s. A line that is wrong by less than this keeps its state.
const TOLERANCE: Real = 1e-4;

/// A bound or a stiffness that depends on other impulses counts as settled once it changes by less than this share.
const SETTLED: f64 = 0.02;

/// The share of its turning that geometric stiffness lets a body keep. Implicit Euler's is none, which damps a
/// pendulum; all of it would let a changing tension pump energy in.
const KEPT_TURNING: f64 = 0.5;

/// An island that needs the most sub-steps is stiffened as for ones this many times as long. The crack of a whip would
/// otherwise spin its lightest bodies faster than they can be followed.
const WHIP_CAUTION: Real = 3.0;

/// What tension does to one body's turning.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turning {
    pub(super) inertia: f64,
    /// Σ force · arm, in N·m/rad.
    pub(super) tautness: Real,
    /// The inertia that has been added for it.
    pub(super) added: f64,
}

impl Turning {
    pub(super) fn new(tautness: Real) -> Self {
        Self { inertia: 0.0, tautness, added: 0.0 }
    }

    /// A step is stable by itself while h² · tautness is less than the inertia, so only the excess is added.
    /// A push counts as a pull does: a straight chain could otherwise buckle through any angle in one step.
    fn wanted(&self, h: Real) -> f64 {
        (f64::from(h * h * self.tautness.abs()) - self.inertia).max(0.0)
    }
}

impl System {
    /// Says whether the search has settled. If not, the velocities and impulses mean nothing.
    pub(super) fn find_velocities(&mut self, h: Real, meter: Real) -> bool {
        self.turning.iter_mut().for_each(|turning| turning.added = 0.0);
        self.stiffen(h, 0.0);
        self.couple_lines(true);
        (1..=MOST_ITERATIONS).any(|iteration| {
            self.solve_linear();
            self.set_impulses(h, |line, velocities| line.bounded(line.assumed(velocities)).0);
            let have_bounds_moved = self.couple_lines(false);
            let has_switched = self.switch_states(f64::from(TOLERANCE * meter), iteration == 1);
            !(self.stiffen(h, 1.0) | has_switched | have_bounds_moved)
        })
    }

    /// The velocities, for the lines in their present states. Solving for their change keeps rounding small.
    fn solve_linear(&mut self) {
        self.factor.reset(&self.pattern, &self.masses);
        self.start_direction();
        for line in &self.lines {
            line.spread(line.assumed(&self.velocities), &mut self.direction);
            if line.state == State::Free {
                self.factor.add_row(line.ranks, line.block, &line.jacobian, line.weight);
            }
        }
        self.factor.factorise(&self.pattern, &self.masses);
        self.follow_direction();
    }

    /// Sets `direction` to the momentum that each body lacks. The lines' impulses are to be added.
    pub(super) fn start_direction(&mut self) {
        self.direction.clear();
        let free = self.momenta.iter().zip(&self.masses).zip(&self.velocities);
        self.direction.extend(free.map(|((momentum, mass), velocity)| momentum - mass.component_mul(velocity)));
    }

    pub(super) fn follow_direction(&mut self) {
        self.factor.solve(&self.pattern, &mut self.direction);
        self.velocities.iter_mut().zip(&self.direction).for_each(|(velocity, change)| *velocity += change);
    }

    /// Sets each line's impulse from the present velocities, and the tautness that comes of those.
    pub(super) fn set_impulses(&mut self, h: Real, impulse: impl Fn(&Line, &[Triple]) -> f64) {
        self.turning.iter_mut().for_each(|turning| turning.tautness = 0.0);
        let inverse_h = 1.0 / h;
        for line in &mut self.lines {
            line.impulse = impulse(line, &self.velocities);
            let force = line.impulse as Real * inverse_h;
            (0..2).for_each(|side| self.turning[line.ranks[side] as usize].tautness += force * line.leverage[side]);
        }
    }

    /// The bound of the friction line at `index`.
    pub(super) fn grip(&self, index: usize, friction: Real, points: u8) -> f64 {
        f64::from(friction)
            * self.lines[index - usize::from(points)..index].iter().map(|line| line.impulse).sum::<f64>()
    }

    /// Changes the states that have turned out wrong, and says whether there were any.
    fn switch_states(&mut self, tolerance: f64, is_first: bool) -> bool {
        if !self.has_bounds {
            return false;
        }
        let (mut has_switched, mut has_engaged) = (false, false);
        for line in &mut self.lines {
            let (wish, [lower, upper]) = (line.wish(&self.velocities), line.bounds);
            let (excess, shortfall) =
                (tolerance * f64::from(line.mass), tolerance * line.weight.min(1e3 * f64::from(line.mass)));
            let state = match line.state {
                State::Free if wish < lower - excess => State::AtLower,
                State::Free if wish > upper + excess => State::AtUpper,
                State::AtLower if lower < upper && wish > lower + shortfall => State::Free,
                State::AtUpper if lower < upper && wish < upper - shortfall => State::Free,
                state => state,
            };
            has_switched |= state != line.state;
            has_engaged |= state != line.state && state == State::Free;
            line.is_touching &= state == line.state;
            line.state = state;
        }
        // A blow would otherwise cross a stack one layer to an iteration.
        if is_first && has_engaged {
            self.lines.iter_mut().filter(|line| line.is_touching).for_each(|line| line.state = State::Free);
        }
        has_switched
    }

    /// Raises the inertia of each body that its tautness would shake. Says whether some had to grow by more than `slack`
    /// times what it has: the velocities were then found with too little, and must be found again.
    pub(super) fn stiffen(&mut self, h: Real, slack: f64) -> bool {
        let (count, h) = (self.members.len(), if self.is_whipping { WHIP_CAUTION * h } else { h });
        let lacks = |turning: &Turning| turning.wanted(h) - turning.added > slack * (turning.inertia + turning.added);
        if !self.turning[..count].iter().any(lacks) {
            return false;
        }
        for (rank, turning) in self.turning[..count].iter_mut().enumerate() {
            let more = (turning.wanted(h) - turning.added).max(0.0);
            turning.added += more;
            self.masses[rank].z += more;
            self.momenta[rank].z += KEPT_TURNING * more * f64::from(self.bodies[rank].angular_velocity);
        }
        true
    }

    /// Sets the bounds and weights that depend on other lines' impulses, and says whether that mattered.
    pub(super) fn couple_lines(&mut self, is_start: bool) -> bool {
        let mut has_changed = false;
        for index in 0..self.lines.len() {
            let (before, line) = (&self.lines[..index], &self.lines[index]);
            match line.role {
                Role::Plain => {}
                Role::Friction(friction, points) => {
                    has_changed |= self.rebound(index, self.grip(index, friction, points), is_start);
                }
                Role::SecondOfPair(most) => {
                    // The bounds lie along the way in which the two lines would like to pull.
                    let wishes = [&before[index - 1], line]
                        .map(|line| if is_start { line.impulse } else { line.wish(&self.velocities) });
                    let (size, most) = ((wishes[0] * wishes[0] + wishes[1] * wishes[1]).sqrt(), f64::from(most));
                    for (index, wish) in [index - 1, index].into_iter().zip(wishes) {
                        let bound =
                            if size > (1.0 - SETTLED) * most && size > 0.0 { most * wish.abs() / size } else { most };
                        has_changed |= self.rebound(index, bound, is_start);
                    }
                }
                Role::Sideways(per_impulse, back) => {
                    let stiffness = f64::from(per_impulse) * (-before[index - usize::from(back)].impulse).max(0.0);
                    let inverse = |side: usize| {
                        line.jacobian[side]
                            .component_div(&self.masses[line.ranks[side] as usize])
                            .dot(&line.jacobian[side])
                    };
                    let members = (0..2).filter(|&side| (line.ranks[side] as usize) < self.members.len());
                    let mass = 1.0 / members.map(inverse).sum::<f64>();
                    let wanted = (stiffness - mass).max(0.0);
                    if is_start {
                        let start: [Triple; 2] = line.ranks.map(|rank| self.velocities[rank as usize]);
                        let rate = line.jacobian[0].dot(&start[0]) + line.jacobian[1].dot(&start[1]);
                        self.lines[index].target += KEPT_TURNING * (rate - self.lines[index].target);
                    }
                    let line = &mut self.lines[index];
                    if is_start || wanted > 2.0 * line.weight + mass {
                        (line.weight, has_changed) = (wanted, true);
                    }
                }
            }
        }
        has_changed
    }

    fn rebound(&mut self, index: usize, bound: f64, is_start: bool) -> bool {
        let line = &mut self.lines[index];
        let before = std::mem::replace(&mut line.bounds, [-bound, bound])[1];
        if is_start || before == 0.0 {
            // With no force to go by, the line is free if it has the strength to stop its own bodies.
            let stopping = f64::from(line.mass) * (line.target - line.rate(&self.velocities));
            let guess = if line.impulse == 0.0 { stopping } else { line.impulse * (1.0 + SETTLED) };
            line.state = line.bounded(guess).1;
        }
        (line.state != State::Free || before == 0.0) && (bound - before).abs() > SETTLED * bound.max(before)
    }
}
