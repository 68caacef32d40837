//! How far a point is from a piece: all that particles ask of geometry.

use jostle2d_math::{Real, Vector};

use crate::general::{self, FAST_PATHS};
use crate::parry::{Frame, Vec2, from_parry, to_parry};
use crate::piece::{Behind, Core, FRONT, Piece};

/// Closer than this, two points give no direction. Its square is still a normal `f32`.
const COINCIDENT: Real = 1e-15;

impl Piece {
    /// How far a point is outside the outline, negative within, and the direction in which that grows.
    ///
    /// It is a convex function of the point. So the piece lies wholly behind the plane that the answer describes.
    #[inline]
    pub fn clearance(&self, point: Vector) -> (Real, Vector) {
        let (point, hull) = (to_parry(point), self.hull());
        let from_corner = |corner: Vec2, fallback: Vec2| {
            let distance = (point - corner).length();
            let normal = if distance > COINCIDENT { (point - corner) / distance } else { fallback };
            (distance - hull.radius, from_parry(normal))
        };
        match self.core {
            Core::Plane { normal } => return (normal.dot(point - hull.corners[0]), from_parry(normal)),
            _ if !FAST_PATHS => {
                let spot = general::separation(hull, Self::disc(from_parry(point), 0.0).hull(), &Frame::IDENTITY);
                return (spot.distance, spot.normal);
            }
            Core::Point => return from_corner(hull.corners[0], Vec2::Y),
            _ => {}
        }
        let (mut face, mut height) = (0, Real::NEG_INFINITY);
        for (index, (corner, normal)) in hull.corners.iter().zip(hull.normals).enumerate() {
            let above = normal.dot(point - corner);
            (face, height) = std::hint::select_unpredictable(above > height, (index, above), (face, height));
        }
        let ([start, end], normal) = (hull.edge(face), hull.normals[face]);
        if height > 0.0 || hull.corners.len() == 2 {
            let is_before = normal.perp_dot(point - start) < 0.0;
            if is_before || normal.perp_dot(point - end) > 0.0 {
                return from_corner(if is_before { start } else { end }, normal);
            }
        }
        (height - hull.radius, from_parry(normal))
    }

    /// As [`Piece::clearance`], but with an eye to sides: nothing behind a one-sided link, and a negative distance in
    /// the ground beneath a link of a heightfield.
    #[inline]
    pub fn sided_clearance(&self, point: Vector) -> Option<(Real, Vector)> {
        if !self.has_behind_it(|| point) {
            return Some(self.clearance(point));
        }
        let Core::Link { corners, normals, behind: Behind::Ground { down, depth }, .. } = self.core else {
            return None;
        };
        let [first, second] = corners.map(|corner| to_parry(point) - corner);
        let is_in_column = down.perp_dot(first) >= 0.0 && down.perp_dot(second) <= 0.0;
        let is_within = down.dot(first) <= depth && down.dot(second) <= depth;
        (is_in_column && is_within).then(|| (normals[FRONT].dot(first), from_parry(normals[FRONT])))
    }
}
