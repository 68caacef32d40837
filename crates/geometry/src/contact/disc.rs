//! Contacts of a disc. `pose` places the disc's frame in the other piece's.

use jostle2d_math::Real;

use crate::hull::Hull;
use crate::manifold::{Manifold, Margins, Proximity};
use crate::parry::{Frame, Vec2};

/// Closer than this, two points give no direction. Its square is still a normal `f32`.
const COINCIDENT: Real = 1e-15;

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
    let offset = pose * disc.corners[0] - corner;
    let distance = offset.length();
    let gap = distance - radius - disc.radius;
    if gap > margins.contact {
        return Proximity::Apart(gap);
    }
    let normal = if distance > COINCIDENT { offset / distance } else { fallback };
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
    let (mut face, mut height) = (0, Real::NEG_INFINITY);
    for (index, (corner, normal)) in polygon.corners.iter().zip(polygon.normals).enumerate() {
        let above = normal.dot(center - corner);
        (face, height) = std::hint::select_unpredictable(above > height, (index, above), (face, height));
    }
    let gap = height - polygon.radius - disc.radius;
    if gap > margins.contact {
        return Proximity::Apart(gap);
    }
    let ([start, end], normal) = (polygon.edge(face), polygon.normals[face]);
    let along = normal.perp();
    if height > 0.0 || polygon.corners.len() == 2 {
        let is_before = along.dot(center - start) < 0.0;
        if is_before || along.dot(center - end) > 0.0 {
            return against_corner(if is_before { start } else { end }, polygon.radius, normal, disc, pose, margins);
        }
    }
    Proximity::Near(Manifold::single(start, normal, disc.corners[0], gap, [polygon.radius, disc.radius]))
}
