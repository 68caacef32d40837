//! Where a ray, a point or a moving piece meets a piece. All is given in that piece's frame.
//!
//! parry2d answers these by iteration, to a tolerance, and its normals on a flat face are off by enough to stall a
//! character. These are in closed form, and are tested against it.

mod difference;
mod hull;
mod whole;

use jostle2d_math::{Pose, Real, Vector};

use self::difference::Difference;
use self::hull::Place;
use crate::parry::{Vec2, frame, from_parry, to_parry};
use crate::piece::{Behind, Core, FRONT, Hull, Piece};
use crate::ray::Course;

/// The sine of the angle by which two directions may differ through rounding.
const PARALLEL: Real = 1e-4;

/// As a share of its inner radius: a moving piece that would overlap by less only brushes past.
const BRUSH: Real = 1e-4;

/// A place on an outline.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spot {
    /// The place.
    pub point: Vector,
    /// The unit vector that points out of the shape there.
    pub normal: Vector,
    /// For a cast, how far it went. Otherwise the gap, which is negative for an overlap.
    pub distance: Real,
}

impl Spot {
    #[inline]
    fn new(point: Vec2, normal: Vec2, distance: Real) -> Self {
        Self { point: from_parry(point), normal: from_parry(normal), distance }
    }
}

/// A spot of this frame, as seen from outside.
#[inline]
pub fn placed(spot: Spot, pose: &Pose) -> Spot {
    Spot { point: pose.to_world(spot.point), normal: pose.rotation * spot.normal, distance: spot.distance }
}

/// Says whether a face, given by its middle and its normal, lies against another piece of the same shape.
pub(crate) type IsInner<'a> = &'a dyn Fn(Vector, Vector) -> bool;

impl Piece {
    /// Hands `each` the places where a ray enters and leaves this piece, as far as they count.
    #[inline]
    pub fn cross(&self, ray: &Course, is_inner: IsInner<'_>, mut each: impl FnMut(Spot)) {
        let (origin, direction, hull) = (to_parry(ray.origin), to_parry(ray.direction), self.hull());
        let mut offer = |distance: Real, normal: Vec2, face: Option<usize>| {
            if (0.0..=ray.length).contains(&distance) && !face.is_some_and(|face| is_inner_face(hull, face, is_inner)) {
                each(Spot::new(origin + direction * distance, normal, distance));
            }
        };
        if let Core::Plane { normal } = self.core {
            let rate = normal.dot(direction);
            if rate < 0.0 || (rate > 0.0 && ray.has_back_faces) {
                offer(normal.dot(hull.corners[0] - origin) / rate, normal, None);
            }
            return;
        }
        let Some([entry, exit]) = hull.span(origin, direction, 0.0) else { return };
        let (may_enter, may_leave) = match self.front() {
            Some(front) => (front.dot(direction) < 0.0, front.dot(direction) > 0.0),
            None => (true, self.inner_radius() > 0.0),
        };
        for (crossing, counts) in [(entry, may_enter), (exit, may_leave && ray.has_back_faces)] {
            if counts && (0.0..=ray.length).contains(&crossing.distance) {
                let place = hull.place(origin, direction, crossing);
                offer(place.distance, place.normal, place.face());
            }
        }
    }

    /// The place on this piece that is nearest to `other`, or by which `other` has the shortest way out. `pose` places
    /// the other's frame. They must not both be planes.
    pub fn separation(&self, other: &Self, pose: &Pose) -> Spot {
        if other.is_plane() || other.ground_under(|| pose.to_local(self.center())).is_some() {
            let theirs = placed(other.own_separation(self, &pose.inverse()), pose);
            return Spot { point: theirs.point + theirs.normal * theirs.distance, normal: -theirs.normal, ..theirs };
        }
        self.own_separation(other, pose)
    }

    fn own_separation(&self, other: &Self, pose: &Pose) -> Spot {
        let (hull, frame) = (self.hull(), frame(pose));
        let surface = match self.core {
            Core::Plane { normal } => Some(normal),
            _ => self.ground_under(|| pose.to_world(other.center())),
        };
        if let Some(normal) = surface {
            let (theirs, down) = (other.hull(), frame.rotation.inverse() * -normal);
            let lowest = frame * theirs.corners[crate::parry::farthest(theirs.corners, down)];
            let height = normal.dot(lowest - hull.corners[0]);
            return Spot::new(lowest - normal * height, normal, height - theirs.radius);
        }
        let difference = Difference::new(hull, other.hull(), &frame);
        difference.spot(&difference.hull().nearest(Vec2::ZERO))
    }

    /// Where `other` first touches this piece as it moves along `way`, whose origin is not used. If they overlap from
    /// the start, that counts only if it moves deeper. `other` must not be a plane.
    pub fn catch(&self, other: &Self, pose: &Pose, way: &Course, is_inner: IsInner<'_>) -> Option<Spot> {
        let direction = to_parry(way.direction);
        let spot = if let Core::Plane { normal } = self.core {
            let (now, rate) = (self.own_separation(other, pose), -normal.dot(direction));
            let distance = (rate > if now.distance > 0.0 { 0.0 } else { PARALLEL }).then(|| now.distance / rate)?;
            let slide = from_parry(direction + normal * rate) * distance.max(0.0);
            Spot { point: now.point + slide, distance: distance.max(0.0), ..now }
        } else {
            if self.has_behind_it(|| pose.to_world(other.center())) {
                return None;
            }
            let difference = Difference::new(self.hull(), other.hull(), &frame(pose));
            let [entry, exit] = difference.hull().span(Vec2::ZERO, direction, BRUSH * other.inner_radius())?;
            let entry = if entry.distance > 0.0 {
                difference.hull().place(Vec2::ZERO, direction, entry)
            } else {
                let now = (exit.distance >= 0.0).then(|| difference.hull().nearest(Vec2::ZERO))?;
                (now.normal.dot(direction) < -PARALLEL).then_some(Place { distance: 0.0, ..now })?
            };
            Spot { distance: entry.distance, ..difference.spot(&entry) }
        };
        let (hull, normal) = (self.hull(), to_parry(spot.normal));
        let face =
            || hull.normals.iter().position(|own| own.dot(normal) > 0.0 && own.perp_dot(normal).abs() < PARALLEL);
        (spot.distance <= way.length && !face().is_some_and(|face| is_inner_face(hull, face, is_inner))).then_some(spot)
    }

    /// The side from which a one-sided link blocks.
    #[inline]
    fn front(&self) -> Option<Vec2> {
        match self.core {
            Core::Link { normals, behind: Behind::Nothing | Behind::Ground { .. }, .. } => Some(normals[FRONT]),
            _ => None,
        }
    }

    /// The normal, if this is a link of a heightfield and the point lies in the ground beneath it.
    #[inline]
    fn ground_under(&self, point: impl Fn() -> Vector) -> Option<Vec2> {
        let Core::Link { corners, normals, behind: Behind::Ground { down, depth }, .. } = self.core else {
            return None;
        };
        let [first, second] = corners.map(|corner| to_parry(point()) - corner);
        let is_in_column = down.perp_dot(first) >= 0.0 && down.perp_dot(second) <= 0.0;
        let is_within = normals[FRONT].dot(first) < 0.0 && down.dot(first).max(down.dot(second)) <= depth;
        (is_in_column && is_within).then_some(normals[FRONT])
    }

    /// The spot for something at `point` that lies wholly within the cells of this [interior](crate::internal::interior).
    pub fn buried(&self, point: Vector) -> Spot {
        Spot::new(to_parry(point), self.hull().normals[2], -self.inner_radius())
    }
}

fn is_inner_face(hull: Hull<'_>, face: usize, is_inner: IsInner<'_>) -> bool {
    let [start, end] = hull.edge(face);
    hull.corners.len() > 2 && is_inner(from_parry(start.midpoint(end)), from_parry(hull.normals[face]))
}
