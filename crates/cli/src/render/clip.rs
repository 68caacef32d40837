//! Cuts vast figures down to size. tiny-skia works in fixed point, and panics on coordinates far outside the picture.

use jostle2d::{Aabb, Real, Rotation, Vector};

/// In pixels from the picture's corner: twice the largest picture, and well within what tiny-skia can count.
pub(super) const REACH: Real = 16_384.0;

/// The edges of the arc that stands for a vast circle.
const ARC_EDGES: i16 = 64;

pub(super) fn is_within_reach(pixels: &[Vector]) -> bool {
    pixels.iter().all(|pixel| pixel.amax() <= REACH)
}

/// The part within reach of a convex polygon. Of a segment's two ends, it leaves points along that part.
pub(super) fn clipped(mut corners: Vec<Vector>) -> Vec<Vector> {
    if is_within_reach(&corners) {
        return corners;
    }
    // Sutherland and Hodgman's method, one side of the square at a time.
    for (axis, limit) in [(0, REACH), (0, -REACH), (1, REACH), (1, -REACH)] {
        let is_inside = |corner: &Vector| corner[axis] * limit.signum() <= REACH;
        let mut kept = Vec::new();
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            kept.extend(is_inside(from).then_some(*from));
            if is_inside(from) != is_inside(to) {
                // The end that is inside is the more exact.
                let (near, far) = if is_inside(from) { (from, to) } else { (to, from) };
                let mut crossing = near + (far - near) * ((limit - near[axis]) / (far[axis] - near[axis]));
                crossing[axis] = limit;
                kept.push(crossing);
            }
        }
        corners = kept;
    }
    corners.iter().map(|corner| corner.map(|coordinate| coordinate.clamp(-REACH, REACH))).collect()
}

/// The part of a circle's rim that faces the view. With the centre, it bounds all of the disc that can be seen.
pub(super) fn facing_arc(center: Vector, radius: Real, view: Aabb) -> Vec<Vector> {
    let toward = (view.center() - center).try_normalize(0.0).unwrap_or(Vector::x());
    let half_turn = (view.size().norm() / (view.center() - center).norm()).min(std::f32::consts::PI);
    let turn = |edge: i16| Rotation::new(2.0 * half_turn * Real::from(edge) / Real::from(ARC_EDGES));
    (-ARC_EDGES / 2..=ARC_EDGES / 2).map(|edge| center + turn(edge) * toward * radius).collect()
}
