//! Tidies and checks lists of vertices. parry2d's own check drops every corner that turns less than 1.5°, and
//! looks at neither winding nor convexity.

use jostle2d_base::{Result, require};
use jostle2d_math::{Real, Vector, max};

/// As a share of the largest coordinate: a point this near a line is on it, as far as `f32` can tell.
const ROUNDING: f64 = 2.0 * Real::EPSILON as f64;

/// The corners of a convex outline, counter-clockwise.
pub(crate) fn convex(mut points: Vec<Vector>) -> Result<Vec<Vector>> {
    require(points.len() >= 3, "vertices", "must be three or more")?;
    if signed_area(&points) < 0.0 {
        points.reverse();
    }
    let ring = corners(&points);
    require(ring.len() >= 3, "vertices", "must enclose an area")?;
    let corner = |i: usize| ring[i % ring.len()];
    let turns_left = (0..ring.len()).all(|i| turn(corner(i), corner(i + 1), corner(i + 2)) > 0.0);
    // A star turns left at every corner too, but heads right more than once.
    let heads_right = |i: usize| corner(i + 1).x > corner(i).x;
    let laps = (0..ring.len()).filter(|&i| !heads_right(i) && heads_right(i + 1)).count();
    // The tip of a spike is in line with its neighbours too, but dropping it makes the outline shorter.
    let has_spike = perimeter(&points) - perimeter(&ring) > 4.0 * noise(&points) * points.len() as f64;
    require(turns_left && laps == 1 && !has_spike, "vertices", "must form a convex outline")?;
    Ok(ring)
}

/// The corners of the convex hull, counter-clockwise, by Andrew's monotone chain. parry2d's has an absolute epsilon.
pub(crate) fn hull(mut points: Vec<Vector>) -> Vec<Vector> {
    // Adding zero gives both zeros the same place in the order.
    points.sort_by(|a, b| (a.x + 0.0).total_cmp(&(b.x + 0.0)).then(a.y.total_cmp(&b.y)));
    let mut hull = Vec::new();
    for _ in ["lower", "upper"] {
        let start = hull.len();
        for &point in &points {
            while matches!(hull[start..], [.., a, b] if turn(a, b, point) <= 0.0) {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    corners(&hull)
}

/// The corners of any closed outline, counter-clockwise, unless it has no area.
pub(crate) fn ring(points: &[Vector]) -> Option<Vec<Vector>> {
    let mut ring = corners(points);
    if signed_area(&ring) < 0.0 {
        ring.reverse();
    }
    (ring.len() >= 3).then_some(ring)
}

/// A closed outline without the points that are in line with their neighbours, be they repeats or the tips of spikes.
pub(crate) fn corners(points: &[Vector]) -> Vec<Vector> {
    let noise = noise(points);
    let in_line = |a: Vector, b: Vector, c: Vector| {
        turn(a, b, c).abs() <= noise * max(max(distance(a, c), distance(a, b)), distance(b, c))
    };
    let mut corners: Vec<Vector> = Vec::with_capacity(points.len());
    for &point in points {
        while matches!(corners[..], [.., a, b] if in_line(a, b, point)) {
            corners.pop();
        }
        corners.push(point);
    }
    let mut ring = &corners[..];
    while let [first, second, .., last] = *ring {
        if in_line(ring[ring.len() - 2], last, first) {
            ring = &ring[..ring.len() - 1];
        } else if in_line(last, first, second) {
            ring = &ring[1..];
        } else {
            break;
        }
    }
    ring.to_vec()
}

/// Positive for a counter-clockwise outline.
pub(crate) fn signed_area(ring: &[Vector]) -> f64 {
    ring.windows(2).map(|edge| turn(ring[0], edge[0], edge[1])).sum::<f64>() / 2.0
}

/// The points of a chain, without repeats.
pub(crate) fn path(mut points: Vec<Vector>, closed: bool) -> Result<Vec<Vector>> {
    let noise = noise(&points);
    points.dedup_by(|a, b| distance(*a, *b) <= noise);
    while closed && matches!(points[..], [first, .., last] if distance(first, last) <= noise) {
        points.pop();
    }
    require(points.len() >= 2, "vertices", "must be two or more different points")?;
    require(points.len() >= 3 || !closed, "vertices", "must be three or more different points to make a loop")?;
    Ok(points)
}

/// The unit vector from one point to a different one.
pub(crate) fn direction(from: Vector, to: Vector) -> Vector {
    (to.cast::<f64>() - from.cast::<f64>()).normalize().cast()
}

fn noise(points: &[Vector]) -> f64 {
    ROUNDING * f64::from(points.iter().map(|point| point.amax()).fold(0.0, max))
}

pub(crate) fn perimeter(ring: &[Vector]) -> f64 {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(a, b)| distance(*a, *b)).sum()
}

pub(crate) fn distance(a: Vector, b: Vector) -> f64 {
    (b.cast::<f64>() - a.cast::<f64>()).norm()
}

/// Twice the triangle's area: positive when the way from `a` through `b` to `c` turns left.
pub(crate) fn turn(a: Vector, b: Vector, c: Vector) -> f64 {
    let [a, b, c] = [a, b, c].map(|point| point.cast::<f64>());
    (b - a).perp(&(c - a))
}
