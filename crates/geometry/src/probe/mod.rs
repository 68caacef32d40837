//! Where a ray, a point or a moving piece meets a piece. All is given in that piece's frame.
//!
//! The fast paths are in closed form, where the [general route](crate::general) iterates to a tolerance.

mod difference;
mod place;
mod whole;

use jostle2d_math::{Pose, Real, Vector, max, min};

use self::difference::Difference;
use self::place::Place;
use crate::general::{self, is_forced};
use crate::hull::{Hull, farthest};
use crate::parry::{Frame, Vec2, frame, from_parry, to_parry};
use crate::piece::{Behind, Core, FRONT, Piece};
use crate::ray::Course;
use crate::spot::{Spot, placed};

/// The sine of the angle by which two directions may differ through rounding.
const PARALLEL: Real = 1e-4;

/// As a share of its inner radius: a moving piece that would overlap by less only brushes past.
const BRUSH: Real = 1e-4;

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
        let (may_enter, may_leave) = match self.front() {
            Some(front) => (front.dot(direction) < 0.0, front.dot(direction) > 0.0),
            None => (true, self.inner_radius() > 0.0),
        };
        let counts = [may_enter, may_leave && ray.has_back_faces];
        if is_forced() {
            let (point, pose) = (Piece::disc(Vector::zeros(), 0.0), Frame::from_translation(origin));
            for (sign, _) in [1.0, -1.0].into_iter().zip(counts).filter(|(_, counts)| *counts) {
                if let Some(Spot { normal, distance, .. }) = general::cast(hull, point.hull(), &pose, direction * sign)
                {
                    offer(distance * sign, to_parry(normal), general::face_of(hull, to_parry(normal)));
                }
            }
            return;
        }
        let Some([entry, exit]) = hull.span(origin, direction, 0.0) else { return };
        for (crossing, counts) in [(entry, counts[0]), (exit, counts[1])] {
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
            let lowest = frame * theirs.corners[farthest(theirs.corners, down)];
            let height = normal.dot(lowest - hull.corners[0]);
            return Spot::new(lowest - normal * height, normal, height - theirs.radius);
        }
        if is_forced() {
            return general::separation(hull, other.hull(), &frame);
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
            let slide = from_parry(direction + normal * rate) * max(distance, 0.0);
            Spot { point: now.point + slide, distance: max(distance, 0.0), ..now }
        } else if self.has_behind_it(|| pose.to_world(other.center())) {
            return None;
        } else if is_forced() {
            let now = general::separation(self.hull(), other.hull(), &frame(pose));
            let first =
                general::cast(self.hull(), other.hull(), &frame(pose), direction).filter(|first| first.distance > 0.0);
            let spot = first.or((now.distance <= 0.0).then_some(Spot { distance: 0.0, ..now }))?;
            (spot.normal.dot(&way.direction) < -PARALLEL).then_some(spot)?
        } else if passes_beside(self.hull(), other.hull(), &frame(pose), direction) {
            return None;
        } else {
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
    pub(crate) fn ground_under(&self, point: impl Fn() -> Vector) -> Option<Vec2> {
        let Core::Link { corners, normals, behind: Behind::Ground { down, depth }, .. } = self.core else {
            return None;
        };
        let [first, second] = corners.map(|corner| to_parry(point()) - corner);
        let is_in_column = down.perp_dot(first) >= 0.0 && down.perp_dot(second) <= 0.0;
        let is_within = normals[FRONT].dot(first) < 0.0 && max(down.dot(first), down.dot(second)) <= depth;
        (is_in_column && is_within).then_some(normals[FRONT])
    }

    /// The spot for something at `point` that lies wholly within the cells of this [interior](crate::internal::interior).
    pub fn buried(&self, point: Vector) -> Spot {
        Spot::new(to_parry(point), self.hull().normals[2], -self.inner_radius())
    }
}

/// Whether `moving`, whose frame is at `pose`, keeps to one side of a hull on an endless way. Finding that costs far less
/// than their difference does.
#[inline]
fn passes_beside(hull: Hull<'_>, moving: Hull<'_>, pose: &Frame, direction: Vec2) -> bool {
    let extent = |hull: Hull<'_>, across: Vec2, offset: Real| {
        let sides = hull.corners.iter().map(|corner| across.dot(*corner) + offset);
        sides.fold([Real::MAX, Real::MIN], |[low, high], side| [min(low, side), max(high, side)])
    };
    let across = direction.perp();
    let (own, other) =
        (extent(hull, across, 0.0), extent(moving, pose.rotation.inverse() * across, across.dot(pose.translation)));
    max(own[0] - other[1], other[0] - own[1]) > hull.radius + moving.radius
}

fn is_inner_face(hull: Hull<'_>, face: usize, is_inner: IsInner<'_>) -> bool {
    let [start, end] = hull.edge(face);
    hull.corners.len() > 2 && is_inner(from_parry(start.midpoint(end)), from_parry(hull.normals[face]))
}
