//! An axis along which two pieces are apart, or overlap least: what a sweep advances along.

use jostle2d_math::{Pose, Real, Vector, max};

use crate::contact::best_face;
use crate::general::ALIKE;
use crate::hull::{Hull, farthest, length_and_direction};
use crate::parry::{Frame, Vec2, frame, from_parry, nearest_on_segments, to_parry};
use crate::piece::Piece;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis {
    /// Along the axis. It is no more than the distance, and is zero only where that is.
    pub(crate) gap: Real,
    /// From the first piece toward the second, in the first one's frame.
    pub(crate) normal: Vector,
    /// The piece whose face it belongs to, if any: 0 or 1.
    pub(crate) owner: usize,
}

impl Piece {
    /// `view` places the frame of `other`, which is no plane. A gap of more than `enough` need not be the widest.
    #[inline]
    pub(crate) fn separating_axis(&self, other: &Self, view: &Pose, enough: Real) -> Axis {
        let (a, b) = (self.hull(), other.hull());
        if let [center] = *b.corners {
            let (distance, normal) = self.clearance(view.to_world(from_parry(center)));
            return Axis { gap: distance - b.radius, normal, owner: 0 };
        }
        if !self.is_plane() {
            if let [center] = *a.corners {
                let (distance, normal) = other.clearance(view.to_local(from_parry(center)));
                return Axis { gap: distance - a.radius, normal: view.rotation * -normal, owner: 1 };
            }
            let pose = frame(view);
            let ((face_a, height_a), (face_b, height_b)) = (best_face(a, b, &pose.inverse()), best_face(b, a, &pose));
            let normals = [a.normals[face_a], pose.rotation * -b.normals[face_b]].map(from_parry);
            let (owner, height) = (usize::from(height_b > height_a), max(height_a, height_b));
            let gap = height - a.radius - b.radius;
            // Faces tell all, but of rounded corners and of two segments in line.
            let is_sharp = a.radius + b.radius == 0.0 && a.corners.len() + b.corners.len() > 4;
            if is_sharp || height < 0.0 || gap > enough {
                return Axis { gap, normal: normals[owner], owner };
            }
            let (distance, normal) = between_edges(a, b, &pose, to_parry(normals[owner])).unwrap_or_else(|| {
                let spot = self.separation(other, view);
                (spot.distance, spot.normal)
            });
            let is_wider = distance > gap && normal.dot(&normals[owner]) < ALIKE;
            return if is_wider {
                Axis { gap: distance, normal, owner }
            } else {
                Axis { gap, normal: normals[owner], owner }
            };
        }
        let spot = self.separation(other, view);
        Axis { gap: spot.distance, normal: spot.normal, owner: 0 }
    }
}

/// The gap and its direction, if the nearest points lie on the edges that face each other along `axis`. They mostly do.
#[inline]
fn between_edges(a: Hull<'_>, b: Hull<'_>, pose: &Frame, axis: Vec2) -> Option<(Real, Vector)> {
    let back = pose.rotation.inverse();
    let (own, other) =
        (a.edge(farthest(a.normals, axis)), b.edge(farthest(b.normals, back * -axis)).map(|end| pose * end));
    let shares = nearest_on_segments(own, other);
    let (distance, normal) =
        length_and_direction(other[0].lerp(other[1], shares[1]) - own[0].lerp(own[1], shares[0]), axis);
    let height =
        normal.dot(pose * b.corners[farthest(b.corners, back * -normal)] - a.corners[farthest(a.corners, normal)]);
    (height >= ALIKE * distance).then(|| (height - a.radius - b.radius, from_parry(normal)))
}
