//! The general route: parry2d's answer for any two convex pieces, from their support maps. GJK tells how far apart they
//! are, and the separating-axis test how deep they overlap, since EPA's normals are too rough for a stack to stand.
//!
//! The kernels in `contact` and `probe` are fast paths over it, and each is tested against it. What sides, links and inner
//! faces add to an answer is the same on both routes.

use jostle2d_math::{Real, max, min};
use std::sync::LazyLock;

use parry2d::query::ContactManifold;
use parry2d::query::sat::support_map_support_map_compute_separation;
use parry2d::shape::{PolygonalFeature, PolygonalFeatureMap, SupportMap};

use crate::contact::{Clip, PREFERENCE};
use crate::hull::{Hull, farthest, greatest};
use crate::manifold::{Manifold, Margins, Proximity};
use crate::parry::{Frame, Vec2, nearest_on_cores, to_parry};
use crate::spot::Spot;

/// Whether every pair and query goes by the general route. With the feature `general-route`, the variable
/// `JOSTLE2D_NO_FAST_PATHS` says so at run time, so that one build of the tests tries both.
#[inline(always)]
pub(crate) fn is_forced() -> bool {
    static IS_SET: LazyLock<bool> = LazyLock::new(|| std::env::var_os("JOSTLE2D_NO_FAST_PATHS").is_some());
    cfg!(feature = "general-route") && *IS_SET
}

/// The cosine of a quarter of a degree. parry2d's normals are good to about that, so one this near to a face's is that face's.
pub(crate) const ALIKE: Real = 0.999_99;

/// As a share of the lengths that go into it: what rounding may add to a distance.
const ROUNDING: Real = 4.0 * Real::EPSILON;

/// Two corners that are so many roundings apart give a good direction.
const CLEAR: Real = 1e3;

/// A cast that only grazes halves its way in each step.
const MOST_STEPS: usize = 30;

fn size_of(a: Hull<'_>, b: Hull<'_>) -> Real {
    let extent =
        |hull: Hull<'_>| hull.corners.iter().map(|corner| corner.distance(hull.corners[0])).fold(hull.radius, max);
    Some(max(extent(a), extent(b))).filter(|&size| size > 0.0).unwrap_or(1.0)
}

/// The face of `own` that `other` stands highest above, and that height.
fn highest(own: Hull<'_>, other: Hull<'_>, pose: &Frame) -> (usize, Real) {
    greatest(own.normals.iter().map(|&normal| support_map_support_map_compute_separation(&own, &other, pose, normal)))
}

/// On the first core, the way out of it, and the gap of the cores along that.
fn between_cores(a: Hull<'_>, b: Hull<'_>, pose: &Frame) -> (Vec2, Vec2, Real) {
    let (faces, apart) = ([highest(a, b, pose), highest(b, a, &pose.inverse())], nearest_on_cores(a, b, pose));
    let (height, rounding) = (max(faces[0].1, faces[1].1), ROUNDING * (size_of(a, b) + pose.translation.length()));
    let normal = match faces {
        // Only two corners are farther apart than any face tells.
        _ if apart.is_of_corners && apart.distance > min(max(height, 0.0), CLEAR * rounding) + rounding => {
            return (apart.point_a, apart.normal, apart.distance);
        }
        _ if height == Real::NEG_INFINITY => return (apart.point_a, Vec2::Y, 0.0),
        [(face, own), _] if own == height => a.normals[face],
        [_, (face, _)] => pose.rotation * -b.normals[face],
    };
    let deepest = if faces[0].1 == height {
        b.support_point(pose, -normal) - normal * height
    } else {
        a.local_support_point(normal)
    };
    (if height > 0.0 { apart.point_a } else { deepest }, normal, height)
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
        return Proximity::apart(gap);
    }
    let (nearest, [own, other]) =
        (inverse * (point + normal * distance), [highest(a, b, pose), highest(b, a, &inverse)]);
    let is_sharp = a.radius + b.radius == 0.0 && a.corners.len() + b.corners.len() > 4 && b.corners.len() > 1;
    let on_face = match (face_of(a, normal), face_of(b, inverse.rotation * -normal)) {
        (None, None) if !is_sharp || a.corners.len() == 1 => None,
        _ if other.1 > own.1 + PREFERENCE * margins.graze => {
            from_face(b, other, a, &inverse, margins).map(Proximity::flipped)
        }
        _ => from_face(a, own, b, pose, margins),
    };
    let single = Manifold::single(point, normal, nearest, gap, [a.radius, b.radius]);
    on_face.unwrap_or(Proximity::Near(Manifold { radial: distance > 0.0 && a.radius + b.radius > 0.0, ..single }))
}

/// The points of the incident core that lie over a face, if any do.
fn from_face(
    reference: Hull<'_>,
    (face, height): (usize, Real),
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
    let clip = Clip::new(reference, face, incident, pose);
    if radii == [0.0; 2] && clip.overlap() <= clip.graze(margins) && height > -2.0 * margins.graze {
        return Some(Proximity::apart(max(height, 0.0)));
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
///
/// It is Newton's method on the gap, which is convex. parry2d's own casts miss thin edges and joins.
pub(crate) fn cast(a: Hull<'_>, b: Hull<'_>, pose: &Frame, direction: Vec2) -> Option<Spot> {
    let (size, between) = (size_of(a, b), a.local_support_point(-direction) - b.support_point(pose, direction));
    let (mut distance, mut last) = (direction.dot(between) - a.radius - b.radius - size, None);
    for _ in 0..MOST_STEPS {
        let spot = separation(a, b, &Frame::from_parts(pose.translation + direction * distance, pose.rotation));
        let closing = -to_parry(spot.normal).dot(direction);
        if spot.distance <= ROUNDING * (size + distance.abs() + pose.translation.length()) {
            // Where bare cores touch, which way they face is lost.
            let normal = last.filter(|_| a.radius + b.radius == 0.0).unwrap_or(spot.normal);
            return Some(Spot { distance, normal, ..spot });
        }
        (distance, last) = ((closing > 0.0).then(|| distance + spot.distance / closing)?, Some(spot.normal));
    }
    None
}

#[cfg(test)]
mod tests;
