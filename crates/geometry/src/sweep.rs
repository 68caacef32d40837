//! When two moving pieces meet, by conservative advancement.
//!
//! ```text
//! height(t + Δ) ≥ height + rate · Δ − ½ curvature · Δ²
//! ```
//!
//! The height is that of a corner of one piece along an axis that turns with the other. No gap is less than the least
//! such height, so the first Δ that uses one up is safe to take. Its rate is exact and only its curvature is a bound, so
//! a hit takes two or three advances.
//!
//! parry2d's sweep would not do: it turns by normalised interpolation, which is good to about 45°, takes edges under 8 mm
//! for touching, and says nothing of pieces that touch from the start.

use jostle2d_math::{Pose, Real, Rotation, Vector, cross, length, max, min};

use crate::axis::Axis;
use crate::parry::from_parry;
use crate::piece::Piece;

/// A long blade that spins past something tiny takes dozens. After these, the answer errs early.
const MOST_ADVANCES: usize = 200;

/// As a multiple of the lengths that go into it: how far rounding may put a gap off.
const ROUNDING: Real = 2.0 * Real::EPSILON;

/// A frame's motion through one step. Time is counted in steps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Path {
    /// Where the frame begins.
    pub start: Pose,
    /// How far its origin moves.
    pub shift: Vector,
    /// How far it turns about its origin, in radians.
    pub turn: Real,
    /// The acceleration of its origin.
    pub bend: Vector,
}

impl Path {
    /// The frame at this time.
    #[inline]
    pub fn at(&self, time: Real) -> Pose {
        let position = self.start.position + (self.shift + self.bend * (0.5 * (time - 1.0))) * time;
        let turn = self.turn * time;
        let rotation = if turn == 0.0 { self.start.rotation } else { Rotation::new(turn) * self.start.rotation };
        Pose { position, rotation }
    }

    /// The velocity of its origin at this time.
    #[inline]
    pub fn velocity(&self, time: Real) -> Vector {
        self.shift + self.bend * (time - 0.5)
    }
}

/// Two pieces on their paths. The second is no plane.
#[derive(Clone, Copy, Debug)]
pub struct Sweep<'a> {
    pieces: [&'a Piece; 2],
    paths: [Path; 2],
    tolerance: Real,
}

impl<'a> Sweep<'a> {
    /// Gaps will be found to within `tolerance`, or as well as rounding allows.
    #[inline]
    pub fn new(pieces: [&'a Piece; 2], mut paths: [Path; 2], tolerance: Real) -> Self {
        let mut lengths = (paths[1].start.position - paths[0].start.position).amax();
        for (piece, path) in pieces.iter().zip(&mut paths) {
            lengths += path.shift.amax() + if piece.is_plane() { piece.center().amax() } else { piece.reach() };
            // A disc about its origin is the same however it turns.
            path.turn = if piece.reach() == 0.0 { 0.0 } else { path.turn };
        }
        Self { pieces, paths, tolerance: max(tolerance, ROUNDING * lengths) }
    }

    /// How exact its gaps are.
    pub fn tolerance(&self) -> Real {
        self.tolerance
    }

    /// The most by which the gap can shrink from this time to the end of the step.
    #[inline]
    pub fn travel(&self, from: Real) -> Real {
        let ([a, b], middle) = (&self.paths, 0.5 * (from + 1.0));
        let turning = self.pieces[0].reach() * a.turn.abs() + self.pieces[1].reach() * b.turn.abs();
        (length(b.velocity(middle) - a.velocity(middle)) + turning) * (1.0 - from)
    }

    /// The gap at this time: negative for an overlap. Between corners that are apart, it may be less than the distance.
    pub fn gap(&self, time: Real) -> Real {
        let [a, b] = self.paths.each_ref().map(|path| path.at(time));
        self.pieces[0].separating_axis(self.pieces[1], &(a.inverse() * b), self.tolerance).gap
    }

    /// Whether either piece has its centre inside the other at this time.
    pub fn has_center_inside(&self, time: Real) -> bool {
        let ([a, b], view) = (self.pieces, self.paths[0].at(time).inverse() * self.paths[1].at(time));
        a.clearance(view.to_world(b.center())).0 < 0.0
            || (a.inner_radius() > 0.0 && !a.is_plane() && b.clearance(view.to_local(a.center())).0 < 0.0)
    }

    /// The first time, from this one to the end of the step, at which the gap is down to `level`. A one-sided link is
    /// never hit from behind.
    pub fn until(&self, from: Real, level: Real) -> Option<Real> {
        let ([a, b], mut time) = (self.pieces, from);
        if self.passes_by(from, level) {
            return None;
        }
        for _ in 0..MOST_ADVANCES {
            let poses = [self.paths[0].at(time), self.paths[1].at(time)];
            let view = poses[0].inverse() * poses[1];
            if time == from
                && (a.has_behind_it(|| view.to_world(b.center())) || b.has_behind_it(|| view.to_local(a.center())))
            {
                return None;
            }
            // Only from near by does it matter that rounded corners are round.
            let Axis { gap, normal, owner } = a.separating_axis(b, &view, level + self.tolerance + self.travel(time));
            if gap - level <= self.tolerance {
                return Some(time);
            }
            let outward = poses[0].rotation * if owner == 0 { normal } else { -normal };
            let advance = self.safe_advance(owner, &poses, outward, gap - level, time);
            time += max(advance, Real::EPSILON);
            if time >= 1.0 {
                return None;
            }
        }
        Some(time)
    }

    /// Whether discs about the two origins, which hold the pieces however they turn, stay farther apart than `level`.
    #[inline]
    fn passes_by(&self, from: Real, level: Real) -> bool {
        let ([a, b], rest) = (&self.paths, 1.0 - from);
        let (shift, bend) = (b.shift - a.shift, b.bend - a.bend);
        let start = b.start.position - a.start.position + (shift - bend * (0.5 * rest)) * from;
        let way = (shift + bend * (0.5 * from)) * rest;
        let share = min(max(-start.dot(&way) / max(way.norm_squared(), Real::MIN_POSITIVE), 0.0), 1.0);
        let radii: Real = self.pieces.iter().map(|piece| piece.reach() + piece.hull().radius).sum();
        length(start + way * share) > radii + level + 2.0 * self.tolerance + 0.125 * length(bend) * rest * rest
    }

    /// For how long the other piece cannot sink by `room` along an `axis` out of the `own` one.
    #[inline]
    fn safe_advance(&self, own: usize, poses: &[Pose; 2], axis: Vector, room: Real, time: Real) -> Real {
        let (other, rest) = (1 - own, 1.0 - time);
        let ([base, path], piece) = ([&self.paths[own], &self.paths[other]], self.pieces[other]);
        let (between, velocity) =
            (poses[other].position - poses[own].position, path.velocity(time) - base.velocity(time));
        let (spin, bend) = (path.turn - base.turn, length(path.bend - base.bend));
        let mut curvature = bend + spin * spin * piece.reach();
        if base.turn != 0.0 {
            let speed = length(velocity) + bend * rest;
            curvature += base.turn.abs() * (2.0 * speed + base.turn.abs() * (length(between) + speed * rest));
        }
        let rate_of_origin = axis.dot(&velocity) + base.turn * cross(axis, between);
        let axis = poses[other].rotation.inverse() * axis;
        let corners = piece.hull().corners.iter().map(|&corner| from_parry(corner));
        let lowest = corners.clone().map(|corner| axis.dot(&corner)).fold(Real::MAX, min);
        let advance = |corner: Vector| {
            let (height, rate) = (room + (axis.dot(&corner) - lowest), rate_of_origin + spin * cross(corner, axis));
            let closing = (rate * rate + 2.0 * curvature * height).sqrt() - rate;
            if closing > 0.0 { 2.0 * height / closing } else { Real::MAX }
        };
        corners.map(advance).fold(Real::MAX, min)
    }
}
