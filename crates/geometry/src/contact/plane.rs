//! Contacts of a plane, from parry2d.

use jostle2d_math::Real;
use parry2d::query::ContactManifold;
use parry2d::query::details::contact_manifold_halfspace_pfm;
use parry2d::shape::HalfSpace;

use crate::hull::Hull;
use crate::manifold::{Manifold, Margins, Proximity};
use crate::parry::{Frame, Vec2};

pub(super) fn against_hull(anchor: Vec2, normal: Vec2, hull: Hull<'_>, pose: &Frame, margins: &Margins) -> Proximity {
    // Asking for the core's points at any distance also tells how far away a piece without contact is.
    let mut found = ContactManifold::<(), ()>::new();
    let from_surface = Frame::from_parts(pose.translation - anchor, pose.rotation);
    contact_manifold_halfspace_pfm(&from_surface, &HalfSpace::new(normal), &hull, 0.0, Real::MAX, &mut found, false);
    let radii = [0.0, hull.radius];
    match found.points[..] {
        [first, second] => {
            let gaps = [second.dist - hull.radius, first.dist - hull.radius];
            Manifold::of_two((anchor, normal), [second.local_p2, first.local_p2], gaps, radii, margins)
        }
        [only] if only.dist - hull.radius <= margins.contact => {
            Proximity::Near(Manifold::single(anchor, normal, only.local_p2, only.dist - hull.radius, radii))
        }
        [only] => Proximity::apart(only.dist - hull.radius),
        _ => Proximity::apart(0.0),
    }
}
