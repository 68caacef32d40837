//! Finds the velocities where the active set does not settle, as when a blow scatters a heap with friction.
//!
//! This is the alternating direction method of multipliers. Lines without bounds stay exact. Each bounded one goes into
//! the matrix with a mild weight, and its impulse is corrected from one cheap solve to the next. That is less exact
//! than a settled active set, but no contact ever pulls, or grips with more than its friction.

use jostle2d_dynamics::Problem;
use jostle2d_math::Real;

use super::System;
use super::line::{Line, Role, State};

/// Factorisations, and solves with each.
const ROUNDS: usize = 8;
const SOLVES: usize = 8;

/// After each round a free line's weight grows by this factor, and that of one at a bound shrinks. So a light body comes
/// to bear a heavy one, and bodies that part stop dragging on each other.
const ADAPTATION: f64 = 4.0;

/// The least weight, as a share of the line's own mass.
const LIGHTEST: f64 = 0.05;

fn is_bounded(line: &Line) -> bool {
    line.bounds[0].is_finite() || line.bounds[1].is_finite()
}

impl System {
    /// Starts the sub-step again, since what a failed search leaves behind can be far off.
    pub(super) fn split_velocities(&mut self, problem: &Problem<'_>, h: Real) {
        self.lines.iter_mut().for_each(|line| line.impulse = line.base);
        self.build(problem, None, h);
        self.turning.iter_mut().for_each(|turning| turning.added = 0.0);
        self.couple_lines(true);
        self.mild_weights.clear();
        self.mild_weights.extend(self.lines.iter().map(|line| f64::from(line.mass).min(line.weight)));
        self.set_impulses(h, |line, _| line.impulse);
        for _ in 0..ROUNDS {
            self.stiffen(h, 0.0);
            self.factor.reset(&self.pattern, &self.masses);
            for (line, &mild) in self.lines.iter().zip(&self.mild_weights) {
                let weight = if is_bounded(line) { mild } else { line.weight };
                self.factor.add_row(line.ranks, line.block, &line.jacobian, weight);
            }
            self.factor.factorise(&self.pattern, &self.masses);
            (0..SOLVES).for_each(|_| self.correct_and_solve());
            self.set_impulses(
                h,
                |line, velocities| if is_bounded(line) { line.impulse } else { line.wish(velocities) },
            );
            for (line, mild) in self.lines.iter().zip(&mut self.mild_weights) {
                let factor = if line.state == State::Free { ADAPTATION } else { 1.0 / ADAPTATION };
                *mild = (*mild * factor).max(LIGHTEST * f64::from(line.mass)).min(line.weight);
            }
            self.couple_lines(false);
        }
    }

    fn correct_and_solve(&mut self) {
        self.start_direction();
        for (index, &mild) in self.mild_weights.iter().enumerate() {
            if let Role::Friction(friction, points) = self.lines[index].role {
                let bound = self.grip(index, friction, points);
                self.lines[index].bounds = [-bound, bound];
            }
            let line = &mut self.lines[index];
            if !is_bounded(line) {
                line.spread(line.wish(&self.velocities), &mut self.direction);
                continue;
            }
            let (before, excess) = (line.impulse, line.rate(&self.velocities) - line.target);
            let share = if mild > 0.0 { line.weight / (line.weight + mild) } else { 0.0 };
            (line.impulse, line.state) = line.bounded(line.base + share * (before - mild * excess - line.base));
            line.spread(2.0 * line.impulse - before, &mut self.direction);
        }
        self.follow_direction();
    }
}
