//! How far a point is from a piece: all that particles ask of geometry.

use jostle2d_math::{Real, Vector};

use crate::general::{self, is_forced};
use crate::hull::length_and_direction;
use crate::parry::{Frame, Vec2, from_parry, to_parry};
use crate::piece::{Core, Piece};

impl Piece {
    /// How far a point is outside the outline, negative within, and the direction in which that grows.
    ///
    /// It is a convex function of the point. So the piece lies wholly behind the plane that the answer describes.
    #[inline]
    pub fn clearance(&self, point: Vector) -> (Real, Vector) {
        let (point, hull) = (to_parry(point), self.hull());
        match self.core {
            Core::Plane { normal } => return (normal.dot(point - hull.corners[0]), from_parry(normal)),
            _ if is_forced() => {
                let spot = general::separation(hull, Self::disc(from_parry(point), 0.0).hull(), &Frame::IDENTITY);
                return (spot.distance, spot.normal);
            }
            _ => {}
        }
        let (face, height) = hull.face_under(point);
        let normal = hull.normals.get(face).copied().unwrap_or(Vec2::Y);
        let corner =
            if hull.normals.is_empty() { Some(hull.corners[0]) } else { hull.corner_under(point, face, height) };
        let (distance, normal) = corner.map_or((height, normal), |corner| length_and_direction(point - corner, normal));
        (distance - hull.radius, from_parry(normal))
    }

    /// As [`Piece::clearance`], but with an eye to sides: nothing behind a one-sided link, and a negative distance in
    /// the ground beneath a link of a heightfield.
    #[inline]
    pub fn sided_clearance(&self, point: Vector) -> Option<(Real, Vector)> {
        if !self.has_behind_it(|| point) {
            return Some(self.clearance(point));
        }
        let normal = self.ground_under(|| point)?;
        Some((normal.dot(to_parry(point) - self.hull().corners[0]), from_parry(normal)))
    }
}
