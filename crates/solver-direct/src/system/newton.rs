//! Finds the velocities at the end of a sub-step, by an active-set method.
//!
//! Once it is known which lines are free and which are at a bound, the problem is linear, and one factorisation solves
//! it. That is the usual sub-step, since each line starts in the state that it ended the last one in. Otherwise the
//! lines that turn out wrong change state, and it is solved again.

use jostle2d_math::{Real, max, min};

use super::System;
use super::line::{Role, State};

/// What the velocities are found for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// The other solver's pass, after which they are found again.
    WarmStart,
    /// Moving the bodies.
    Motion,
}

impl Purpose {
    /// States that have not settled by then may be going round in a circle. The next solve carries on with them.
    fn most_iterations(self) -> usize {
        if self == Self::WarmStart { 2 } else { 5 }
    }
}

/// In m/s. A line that is wrong by less than this keeps its state.
const TOLERANCE: Real = 1e-4;

/// A bound that depends on other impulses counts as settled once it changes by less than this share.
const SETTLED: f64 = 0.02;

impl System {
    /// If the states do not settle, the velocities are safe all the same.
    pub(super) fn find_velocities(&mut self, purpose: Purpose) {
        let is_final = purpose == Purpose::Motion;
        for iteration in 1..=purpose.most_iterations() {
            self.solve_linear();
            let have_bounds_moved = self.couple_lines(false);
            let is_wrong = self.switch_states(iteration == 1) || self.stiffen(1.0);
            self.is_settled = !(is_wrong || have_bounds_moved);
            // Friction's bounds get one more try at most. They follow in the next sub-step.
            if self.is_settled || !(is_wrong || (is_final && iteration == 1)) {
                return;
            }
        }
        self.stiffen(1.0);
        if !is_final {
            self.unsettled.clone_from(&self.lines);
        }
        self.make_passive();
        self.solve_linear();
        if !is_final {
            std::mem::swap(&mut self.lines, &mut self.unsettled);
            self.is_factorised = false;
        }
    }

    /// The velocities and impulses, for the lines in their present states. Solving for the change keeps rounding small.
    fn solve_linear(&mut self) {
        for rank in 0..self.members.len() {
            self.direction[rank] = self.lacking_momentum(rank);
        }
        let (velocities, direction) = (&mut self.velocities[..], &mut self.direction[..]);
        for line in &self.lines {
            let impulse = line.assumed(velocities);
            if impulse != 0.0 {
                line.spread(impulse, direction);
            }
        }
        if !self.is_factorised {
            self.factorise(|line| line.weight);
        }
        self.factor.solve(&self.pattern, &mut self.direction);
        let velocities = &mut self.velocities[..];
        velocities.iter_mut().zip(&self.direction).for_each(|(velocity, change)| *velocity += change);
        self.lines.iter_mut().for_each(|line| line.impulse = line.bounded(line.assumed(velocities)).0);
    }

    #[inline(always)]
    pub(super) fn factorise(&mut self, weight: impl Fn(&super::Line) -> f64) {
        self.factor.reset(&self.pattern, &self.masses);
        for line in self.lines.iter().filter(|line| line.state == State::Free && line.weight > 0.0) {
            self.factor.add_row(line.ranks, line.block, &line.jacobian, weight(line));
        }
        self.factor.factorise(&self.pattern, &self.masses);
        self.is_factorised = true;
    }

    /// A line at its bound is a fixed force, which in a wrong state would fling a light body away. So each becomes the
    /// damper that has that force at its present slip. And a gap that is wrongly taken to close would pull its bodies
    /// together, so it is kept as it is. Whatever the states, no line can then add energy.
    fn make_passive(&mut self) {
        // It may be done twice in a sub-step, which must not turn the closing of a gap into a kick.
        self.lines.iter_mut().for_each(|line| line.target -= f64::from(std::mem::take(&mut line.closing)));
        for line in self.lines.iter_mut().filter(|line| line.state != State::Free) {
            let (force, slip) = (line.assumed(&self.velocities), line.rate(&self.velocities) - line.target);
            if force != 0.0 {
                line.weight = min((force / slip).abs(), line.weight);
                // No damper is stiffer than the line itself. One that hardly slips keeps the rest of its force.
                line.base = if force * slip < 0.0 { force + line.weight * slip } else { force };
                (line.mending_weight, line.mending, line.state) = (line.weight, 0.0, State::Free);
                line.keeps_to_path = false;
                self.is_factorised = false;
            }
        }
    }

    /// Changes the states that have turned out wrong, and says whether there were any.
    fn switch_states(&mut self, is_first: bool) -> bool {
        if !self.has_bounds {
            return false;
        }
        let (mut has_switched, mut has_engaged, tolerance) = (false, false, f64::from(TOLERANCE * self.meter));
        for line in &mut self.lines {
            let (wish, [lower, upper]) = (line.wish(&self.velocities), line.bounds);
            let (excess, shortfall) = (tolerance * f64::from(line.mass), tolerance * line.weight);
            let state = match line.state {
                State::Free if wish < lower - excess => State::AtLower,
                State::Free if wish > upper + excess => State::AtUpper,
                State::AtLower if lower < upper && wish > lower + shortfall => State::Free,
                State::AtUpper if lower < upper && wish < upper - shortfall => State::Free,
                state => state,
            };
            has_switched |= state != line.state;
            has_engaged |= state != line.state && state == State::Free && line.role == Role::Plain;
            line.is_touching &= state == line.state;
            line.state = state;
        }
        // A blow would otherwise cross a stack one layer to an iteration.
        if is_first && has_engaged {
            self.lines.iter_mut().filter(|line| line.is_touching).for_each(|line| line.state = State::Free);
        }
        self.is_factorised &= !has_switched;
        has_switched
    }

    /// Sets the bounds and weights that depend on other lines' impulses, and says whether that mattered.
    pub(super) fn couple_lines(&mut self, is_start: bool) -> bool {
        let mut has_changed = false;
        for index in 0..self.lines.len() {
            let (before, line) = (&self.lines[..index], &self.lines[index]);
            match line.role {
                Role::Plain => {}
                Role::Friction(friction, points) => {
                    let load: f64 = before[index - usize::from(points)..].iter().map(|line| line.impulse).sum();
                    has_changed |= self.rebound(index, f64::from(friction) * load, is_start);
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
                Role::Sideways(per_impulse) => has_changed |= self.stiffen_sideways(index, per_impulse, is_start),
            }
        }
        has_changed
    }

    fn rebound(&mut self, index: usize, bound: f64, is_start: bool) -> bool {
        let line = &mut self.lines[index];
        let (before, state) = (std::mem::replace(&mut line.bounds, [-bound, bound])[1], line.state);
        if is_start || before == 0.0 {
            // With no force to go by, the line is free if it has the strength to stop its own bodies.
            let stopping = f64::from(line.mass) * (line.target - line.rate(&self.velocities));
            let guess = if line.impulse == 0.0 { stopping } else { line.impulse * (1.0 + SETTLED) };
            line.state = line.bounded(guess).1;
        }
        self.has_bounds = true;
        self.is_factorised &= (line.state == State::Free) == (state == State::Free);
        let matters =
            (bound - before).abs() > max(SETTLED * max(bound, before), f64::from(TOLERANCE * self.meter * line.mass));
        (line.state != State::Free || before == 0.0) && matters
    }
}

#[cfg(test)]
mod tests {
    use super::super::Line;
    use super::*;

    #[test]
    fn a_gap_stays_as_it_is_however_often_its_line_is_made_passive() {
        let mut system =
            System { lines: vec![Line { target: -30.0, closing: -30.0, ..Line::default() }], ..System::default() };
        for _ in 0..2 {
            system.make_passive();
            assert_eq!(system.lines[0].target, 0.0);
        }
    }
}
