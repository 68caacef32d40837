//! Contacts of a disc. `pose` places the disc's frame in the other piece's.

use jostle2d_math::Real;

use crate::hull::{Hull, length_and_direction};
use crate::manifold::{Manifold, Margins, Proximity};
use crate::parry::{Frame, Vec2};

/// Against a corner grown by `radius`, which is also what another disc is. Concentric discs part along `fallback`.
#[inline(always)]
pub(super) fn against_corner(
    corner: Vec2,
    radius: Real,
    fallback: Vec2,
    disc: Hull<'_>,
    pose: &Frame,
    margins: &Margins,
) -> Proximity {
    let (distance, normal) = length_and_direction(pose * disc.corners[0] - corner, fallback);
    let gap = distance - radius - disc.radius;
    if gap > margins.contact {
        return Proximity::apart_along(normal, gap);
    }
    // Two bare points have no distance to keep, so a normal that followed them would turn over as they meet.
    let radial = radius + disc.radius > 0.0;
    Proximity::Near(Manifold {
        radial,
        ..Manifold::single(corner, normal, disc.corners[0], gap, [radius, disc.radius])
    })
}

#[inline(always)]
pub(super) fn against_polygon(polygon: Hull<'_>, disc: Hull<'_>, pose: &Frame, margins: &Margins) -> Proximity {
    let center = pose * disc.corners[0];
    let (face, height) = polygon.face_under(center);
    let gap = height - polygon.radius - disc.radius;
    if gap > margins.contact {
        return Proximity::apart_along(polygon.normals[face], gap);
    }
    let (start, normal) = (polygon.corners[face], polygon.normals[face]);
    if let Some(corner) = polygon.corner_under(center, face, height) {
        return against_corner(corner, polygon.radius, normal, disc, pose, margins);
    }
    Proximity::Near(Manifold::single(start, normal, disc.corners[0], gap, [polygon.radius, disc.radius]))
}
