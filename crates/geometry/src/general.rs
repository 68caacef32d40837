//! The general route: parry2d's answer for any two convex pieces, by GJK and EPA on their support maps.
//!
//! The kernels in `manifold` and `probe` are fast paths over it, and each is tested against it. What sides, links and inner
//! faces add to an answer is the same on both routes.

use jostle2d_math::{Real, max};
use parry2d::query::details::{cast_shapes_support_map_support_map, contact_support_map_support_map};
use parry2d::query::{ContactManifold, ShapeCastOptions};
use parry2d::shape::{PolygonalFeature, PolygonalFeatureMap, SupportMap};

use crate::hull::{Hull, farthest};
use crate::manifold::{Manifold, Margins, Proximity};
use crate::parry::{Frame, Vec2, nearest_on_cores};
use crate::spot::Spot;

/// Building with `JOSTLE2D_NO_FAST_PATHS` set sends every pair and query by the general route.
pub(crate) const FAST_PATHS: bool = option_env!("JOSTLE2D_NO_FAST_PATHS").is_none();

/// The cosine of a quarter of a degree. parry2d's normals are good to about that, so one this near to a face's is that face's.
pub(crate) const ALIKE: Real = 0.999_99;

/// As a share of the pair's size: cores that are nearer than this may as well cross.
const CROSSING: Real = 1e-4;

/// A hull at the size for which parry2d's absolute epsilons are meant.
struct Scaled<'a>(Hull<'a>, Real);

impl SupportMap for Scaled<'_> {
    fn local_support_point(&self, direction: Vec2) -> Vec2 {
        (self.0.local_support_point(direction) + direction.normalize_or_zero() * self.0.radius) * self.1
    }
}

/// Two hulls and the second one's frame, at unit size, and the size that they had.
fn scaled<'a>(a: Hull<'a>, b: Hull<'a>, pose: &Frame) -> ([Scaled<'a>; 2], Frame, Real) {
    let extent =
        |hull: Hull<'_>| hull.corners.iter().map(|corner| corner.distance(hull.corners[0])).fold(hull.radius, max);
    let size = Some(max(extent(a), extent(b))).filter(|&size| size > 0.0).unwrap_or(1.0);
    ([a, b].map(|hull| Scaled(hull, 1.0 / size)), Frame::from_parts(pose.translation / size, pose.rotation), size)
}

/// On the first core, the way out of it, and the gap of the cores along that.
fn between_cores(a: Hull<'_>, b: Hull<'_>, pose: &Frame) -> (Vec2, Vec2, Real) {
    let ([first, second], frame, size) = scaled(Hull { radius: 0.0, ..a }, Hull { radius: 0.0, ..b }, pose);
    let apart = nearest_on_cores(a, b, pose);
    if apart.distance > CROSSING * size {
        return (apart.point_a, apart.normal, apart.distance);
    }
    match contact_support_map_support_map(&frame, &first, &second, Real::MAX) {
        Some(contact) if contact.normal1.is_normalized() => {
            (contact.point1 * size, contact.normal1, contact.dist * size)
        }
        // Cores with no area that lie on each other have no shortest way out.
        _ => (apart.point_a, a.normals.first().copied().unwrap_or(Vec2::Y), 0.0),
    }
}

/// The face that a normal stands for, if any.
pub(crate) fn face_of(hull: Hull<'_>, normal: Vec2) -> Option<usize> {
    Some(farthest(hull.normals, normal))
        .filter(|&face| hull.normals.get(face).is_some_and(|own| own.dot(normal) > ALIKE))
}

/// The place on `a` that is nearest to `b`, or by which `b` has the shortest way out.
pub(crate) fn separation(a: Hull<'_>, b: Hull<'_>, pose: &Frame) -> Spot {
    let (point, normal, gap) = between_cores(a, b, pose);
    Spot::new(point + normal * a.radius, normal, gap - a.radius - b.radius)
}

pub(crate) fn manifold(a: Hull<'_>, b: Hull<'_>, pose: &Frame, margins: &Margins) -> Proximity {
    let (point, normal, distance) = between_cores(a, b, pose);
    let (gap, inverse) = (distance - a.radius - b.radius, pose.inverse());
    if gap > margins.contact {
        return Proximity::Apart(gap);
    }
    let nearest = inverse * (point + normal * distance);
    let on_face = match (face_of(a, normal), face_of(b, inverse.rotation * -normal)) {
        (Some(face), _) => from_face(a, face, b, pose, margins),
        (None, Some(face)) => from_face(b, face, a, &inverse, margins).map(Proximity::flipped),
        (None, None) => None,
    };
    let single = Manifold::single(point, normal, nearest, gap, [a.radius, b.radius]);
    on_face.unwrap_or(Proximity::Near(Manifold { radial: distance > 0.0 && a.radius + b.radius > 0.0, ..single }))
}

/// The points of the incident core that lie over a face, if any do.
fn from_face(
    reference: Hull<'_>,
    face: usize,
    incident: Hull<'_>,
    pose: &Frame,
    margins: &Margins,
) -> Option<Proximity> {
    let (anchor, normal, radii) =
        (reference.corners[face], reference.normals[face], [reference.radius, incident.radius]);
    let gap = |point: Vec2| normal.dot(pose * point - anchor) - radii[0] - radii[1];
    if let [center] = *incident.corners {
        return Some(Proximity::Near(Manifold::single(anchor, normal, center, gap(center), radii)));
    }
    let (back, mut features, mut found) =
        (pose.rotation.inverse() * -normal, <[PolygonalFeature; 2]>::default(), ContactManifold::<(), ()>::new());
    reference.local_support_feature(normal, &mut features[0]);
    incident.local_support_feature(back, &mut features[1]);
    PolygonalFeature::contacts(pose, &pose.inverse(), normal, back, &features[0], &features[1], &mut found, false);
    let [first, second] = found.points[..] else { return None };
    let width = normal.perp_dot(second.local_p1 - first.local_p1);
    let points = if width < 0.0 { [second.local_p2, first.local_p2] } else { [first.local_p2, second.local_p2] };
    Some(Manifold::of_two((anchor, normal), points, points.map(gap), radii, margins))
}

/// Where `b` first touches `a` on its way along an endless line, which may be behind where it is now.
pub(crate) fn cast(a: Hull<'_>, b: Hull<'_>, pose: &Frame, direction: Vec2) -> Option<Spot> {
    let ([first, second], mut frame, size) = scaled(a, b, pose);
    // From just clear of it, since the tolerance grows with the way.
    let start = direction.dot(first.local_support_point(-direction) - second.support_point(&frame, direction)) - 1.0;
    frame.translation += direction * start;
    let hit = cast_shapes_support_map_support_map(&frame, direction, &first, &second, ShapeCastOptions::default())?;
    let normal = face_of(a, hit.normal1).map_or(hit.normal1, |face| a.normals[face]);
    Some(Spot::new(hit.witness1 * size, normal, (start + hit.time_of_impact) * size))
}

#[cfg(test)]
mod tests;
