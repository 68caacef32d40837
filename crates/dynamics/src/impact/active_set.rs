//! The impulses that bring a few rows to their targets all at once, within bounds.
//!
//! ```text
//! (J M⁻¹ Jᵀ + give) · λ = target − J v        for the free rows; the others are at a bound
//! ```
//!
//! The rows that are most wrong are freed next, and a row that reaches a bound on the way is fixed there, as in Lawson and
//! Hanson's method for least squares. The velocities that come out are unique, so they do not depend on the order of the
//! rows, and are exact at any ratio of masses. The factor is a skyline: with the rows in the order of their bodies, a
//! row starts at the first that shares a body with it. So a chain costs linear time, and a heap of n bodies about n² for each
//! row that is freed.

use std::ops::Range;

use jostle2d_math::{max, min};
use nalgebra::Vector3;

/// For one body: x, y and angle.
pub(super) type Triple = Vector3<f64>;

/// Each diagonal entry is raised by this share, so that redundant rows can be factorised.
const REGULARISATION: f64 = 1e-14;

/// That softens a beam of some thousand welds by percents. While it takes more than this share of a solve's work, the solve
/// is repeated for what is left, up to so many times.
const REFINED: f64 = 1e-9;
const MOST_REFINEMENTS: usize = 32;

/// Rows that are this share as wrong as the worst are freed with it. Else a figure that lands on two feet would first be
/// solved on one, with every weak joint slipping.
const AS_WRONG: f64 = 0.99;

/// Each row is freed about once. Rounding can make a few go round in a circle.
const FREEINGS_PER_ROW: usize = 3;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Line {
    pub(super) bodies: [usize; 2],
    pub(super) jacobian: [Triple; 2],
    /// How much less of a rate the row asks for, for each unit of impulse.
    pub(super) give: f64,
    pub(super) target: f64,
    pub(super) bounds: [f64; 2],
    pub(super) impulse: f64,
    pub(super) is_free: bool,
    /// The lesser and the greater of its bodies that impulses move.
    pub(super) ends: [usize; 2],
    /// Its response to itself, when it was added.
    pub(super) inverse_mass: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct ActiveSet {
    pub(super) inverse_masses: Vec<Triple>,
    pub(super) velocities: Vec<Triple>,
    pub(super) lines: Vec<Line>,
    /// In the order of their greater ends.
    free: Vec<usize>,
    /// The Cholesky factor of the first free lines, row after row. Its diagonal holds reciprocals.
    factor: Vec<f64>,
    /// Where each of those rows is.
    rows: Vec<Range<usize>>,
    /// For each body: the first of those rows that moves it.
    first_rows: Vec<usize>,
    changes: Vec<f64>,
    rotations: Vec<[f64; 2]>,
}

impl Line {
    #[inline]
    pub(super) fn rate(&self, velocities: &[Triple]) -> f64 {
        self.jacobian[0].dot(&velocities[self.bodies[0]]) + self.jacobian[1].dot(&velocities[self.bodies[1]])
    }

    #[inline]
    fn shortfall(&self, velocities: &[Triple]) -> f64 {
        self.target - self.give * self.impulse - self.rate(velocities)
    }

    #[inline]
    fn is_within_bounds(&self) -> bool {
        self.bounds[0] < self.impulse && self.impulse < self.bounds[1]
    }
}

impl ActiveSet {
    pub(super) fn clear(&mut self) {
        self.inverse_masses.clear();
        self.velocities.clear();
        self.lines.clear();
        self.fix_all();
    }

    /// Forgets the factorisation.
    pub(super) fn fix_all(&mut self) {
        self.lines.iter_mut().for_each(|line| line.is_free = false);
        self.free.clear();
        self.rows.clear();
    }

    /// Adds a line, and says whether an impulse along it would change its rate.
    pub(super) fn add(&mut self, line: Line) -> bool {
        let [a, b] = line.bodies;
        let moves = |body: usize| self.inverse_masses[body] != Triple::zeros();
        let (a, b) = (if moves(a) { a } else { b }, if moves(b) { b } else { a });
        let inverse_mass = self.response(&line, &line);
        self.lines.push(Line { ends: [a.min(b), a.max(b)], inverse_mass, ..line });
        inverse_mass > 0.0
    }

    /// The change in one line's rate for a unit impulse along another.
    #[inline]
    pub(super) fn response(&self, first: &Line, second: &Line) -> f64 {
        let at = |side: usize| {
            let other = second.bodies.iter().position(|&body| body == first.bodies[side]);
            let inverse_mass = &self.inverse_masses[first.bodies[side]];
            other.map_or(0.0, |other| first.jacobian[side].component_mul(inverse_mass).dot(&second.jacobian[other]))
        };
        at(0) + at(1)
    }

    #[inline]
    pub(super) fn set_impulse(&mut self, index: usize, impulse: f64) {
        let line = &mut self.lines[index];
        let change = impulse - std::mem::replace(&mut line.impulse, impulse);
        for (body, jacobian) in line.bodies.into_iter().zip(&line.jacobian) {
            self.velocities[body] += jacobian.component_mul(&self.inverse_masses[body]) * change;
        }
    }

    /// Goes on from the impulses that the lines have, until none is off its target by more than `tolerance`.
    pub(super) fn solve(&mut self, tolerance: f64) {
        for index in 0..self.lines.len() {
            let Line { impulse, bounds, is_free, .. } = self.lines[index];
            if !(bounds[0]..=bounds[1]).contains(&impulse) {
                self.set_impulse(index, min(max(impulse, bounds[0]), bounds[1]));
            }
            match (is_free, self.lines[index].is_within_bounds()) {
                (false, true) => self.set_free(index),
                (true, false) => self.fix(index),
                _ => {}
            }
        }
        if self.free.iter().any(|&index| self.lines[index].shortfall(&self.velocities).abs() > tolerance) {
            self.settle();
        }
        for _ in 0..FREEINGS_PER_ROW * self.lines.len() {
            let worst = (0..self.lines.len()).map(|index| self.wrongness(index)).fold(0.0, max);
            if worst <= tolerance {
                return;
            }
            for index in 0..self.lines.len() {
                if self.wrongness(index) >= AS_WRONG * worst {
                    self.set_free(index);
                }
            }
            self.settle();
        }
    }

    /// How far a fixed line is off its target, if its bounds let it do something about that.
    #[inline]
    fn wrongness(&self, index: usize) -> f64 {
        let line = &self.lines[index];
        if line.is_free || line.bounds[0] >= line.bounds[1] {
            return 0.0;
        }
        let shortfall = line.shortfall(&self.velocities);
        if line.impulse == line.bounds[usize::from(shortfall > 0.0)] { 0.0 } else { shortfall.abs() }
    }

    fn set_free(&mut self, index: usize) {
        self.lines[index].is_free = true;
        let place = self.free.partition_point(|&other| self.lines[other].ends[1] <= self.lines[index].ends[1]);
        self.free.insert(place, index);
        self.rows.truncate(place);
    }

    fn fix(&mut self, index: usize) {
        self.lines[index].is_free = false;
        if let Some(place) = self.free.iter().position(|&free| free == index) {
            self.free.remove(place);
            if place < self.rows.len() {
                self.delete_row(place);
            }
        }
    }

    /// Takes a row and its column out of the factor. Givens rotations fold that column into those behind it.
    fn delete_row(&mut self, place: usize) {
        let mut end = self.rows.remove(place).start;
        self.rotations.clear();
        for row in place..self.rows.len() {
            let (span, start) = (self.rows[row].clone(), end);
            let (behind, mut spill) = ((row - place).min(span.len() - 1), 0.0);
            if let Some(before) = (span.len() - 1 - behind).checked_sub(1) {
                spill = self.factor[span.start + before];
                self.factor.copy_within(span.start..span.start + before, end);
                end += before;
            }
            for (entry, [cos, sin]) in (span.end - 1 - behind..).zip(&self.rotations[row - place - behind..]) {
                let entry = self.factor[entry];
                (self.factor[end], spill) = (cos * entry + sin * spill, cos * spill - sin * entry);
                end += 1;
            }
            let diagonal = self.factor[span.end - 1].recip();
            let reciprocal = 1.0 / (diagonal * diagonal + spill * spill).sqrt();
            self.rotations.push([diagonal * reciprocal, spill * reciprocal]);
            self.factor[end] = reciprocal;
            end += 1;
            self.rows[row] = start..end;
        }
        self.first_rows
            .iter_mut()
            .filter(|first| (place + 1..usize::MAX).contains(first))
            .for_each(|first| *first -= 1);
    }

    /// Moves the free lines toward their targets, and fixes those that meet a bound, until the rest arrive.
    fn settle(&mut self) {
        let (mut refinements, mut most_work) = (0, 0.0);
        loop {
            most_work = max(self.find_changes(), most_work);
            let (mut share, mut blocked, mut lost) = (1.0, None, 0.0);
            for (&index, &change) in self.free.iter().zip(&self.changes) {
                let line = &self.lines[index];
                let bound = line.bounds[usize::from(change > 0.0)];
                lost += REGULARISATION * line.inverse_mass * change * change;
                if (bound - line.impulse).abs() < share * change.abs() {
                    (share, blocked) = ((bound - line.impulse) / change, Some((index, bound)));
                }
            }
            for place in 0..self.free.len() {
                let index = self.free[place];
                self.set_impulse(index, self.lines[index].impulse + share * self.changes[place]);
            }
            if let Some((index, bound)) = blocked {
                self.set_impulse(index, bound);
                self.fix(index);
            } else if refinements < MOST_REFINEMENTS && lost > REFINED * most_work {
                refinements += 1;
            } else {
                return;
            }
        }
    }

    /// Returns the changes' product with the shortfalls.
    fn find_changes(&mut self) -> f64 {
        self.factorise();
        self.changes.clear();
        for (row, (&index, span)) in self.free.iter().zip(&self.rows).enumerate() {
            let (entries, first) = (&self.factor[span.clone()], row + 1 - span.len());
            let rest = self.lines[index].shortfall(&self.velocities) - dot(entries, &self.changes[first..]);
            self.changes.push(rest * entries[row - first]);
        }
        let work = dot(&self.changes, &self.changes);
        for (row, span) in self.rows.iter().enumerate().rev() {
            let (entries, first) = (&self.factor[span.clone()], row + 1 - span.len());
            let change = self.changes[row] * entries[row - first];
            self.changes[row] = change;
            self.changes[first..row].iter_mut().zip(entries).for_each(|(earlier, entry)| *earlier -= entry * change);
        }
        work
    }

    fn factorise(&mut self) {
        self.factor.truncate(self.rows.last().map_or(0, |last| last.end));
        self.first_rows.resize(self.inverse_masses.len(), usize::MAX);
        self.first_rows.iter_mut().filter(|first| **first >= self.rows.len()).for_each(|first| *first = usize::MAX);
        for row in self.rows.len()..self.free.len() {
            let (line, start) = (&self.lines[self.free[row]], self.factor.len());
            line.ends.into_iter().for_each(|body| self.first_rows[body] = self.first_rows[body].min(row));
            let first = self.first_rows[line.ends[0]].min(self.first_rows[line.ends[1]]);
            for column in first..row {
                let (earlier, own) = (&self.factor[self.rows[column].clone()], &self.factor[start..]);
                let (last, common) = (earlier.len() - 1, own.len().min(earlier.len() - 1));
                let rest = self.response(line, &self.lines[self.free[column]])
                    - dot(&earlier[last - common..], &own[own.len() - common..]);
                self.factor.push(rest * earlier[last]);
            }
            let (own, entries) = (self.response(line, line) + line.give, &self.factor[start..]);
            self.factor.push(1.0 / (max(own - dot(entries, entries), 0.0) + REGULARISATION * own).sqrt());
            self.rows.push(start..self.factor.len());
        }
    }
}

/// Over the length of the second. Two sums at once make use of vector instructions.
#[inline]
fn dot(first: &[f64], second: &[f64]) -> f64 {
    let ((first, odd), (second, other)) = (first[..second.len()].as_chunks::<2>(), second.as_chunks::<2>());
    let sums = first.iter().zip(second).fold([0.0; 2], |sums, (a, b)| [sums[0] + a[0] * b[0], sums[1] + a[1] * b[1]]);
    sums[0] + sums[1] + odd.first().map_or(0.0, |a| a * other[0])
}
