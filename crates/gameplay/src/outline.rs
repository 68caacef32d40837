//! Shapes as convex polygons, to cut with lines and to measure.

use std::f32::consts::TAU;

use jostle2d_geometry::{Form, Geometry};
use jostle2d_math::{Pose, Real, Rotation, Vector, cross, max, perp};

use crate::support::angle_between;

/// In radians: the most that one edge of a curve stands for. The edges then stray by under 0.1% of the radius.
const ARC_STEP: Real = TAU / 64.0;

/// Calls `each` with the counter-clockwise corners of each convex part of a geometry at a pose. What has no area has none.
pub(crate) fn convex_parts(geometry: &Geometry, pose: Pose, mut each: impl FnMut(Vec<Vector>)) {
    let placed = |corners: &[Vector]| corners.iter().map(|&corner| pose.to_world(corner)).collect::<Vec<_>>();
    match geometry.form() {
        // A circle's corners do not turn with it, so that they give it no preferred angle.
        Form::Circle { radius, .. } => each(arc(pose.position, *radius, Vector::x(), TAU).collect()),
        Form::Rectangle { width, height, .. } => {
            let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
            each(placed(&corners.map(|(x, y)| Vector::new(x * width, y * height))));
        }
        Form::Capsule { length, radius, .. } => {
            each(placed(&rounded(&[-0.5, 0.5].map(|x| Vector::new(x * length, 0.0)), *radius)));
        }
        Form::Convex { vertices, corner_radius: 0.0, .. } => each(placed(vertices)),
        Form::Convex { vertices, corner_radius, .. } => each(placed(&rounded(vertices, *corner_radius))),
        Form::Polygon(polygon) => polygon.parts().iter().for_each(|part| each(placed(part))),
        _ => {}
    }
}

fn rounded(core: &[Vector], radius: Real) -> Vec<Vector> {
    let corner = |i: usize| core[i % core.len()];
    let outward = |edge: usize| -perp(corner(edge + 1) - corner(edge)).normalize();
    let mut outline = Vec::new();
    for edge in 0..core.len() {
        let (center, from, to) = (corner(edge + 1), outward(edge), outward(edge + 1));
        outline.push(center + from * radius);
        outline.extend(arc(center, radius, from, angle_between(from, to).abs()));
        outline.push(center + to * radius);
    }
    outline
}

/// The corners that stand for an arc. They lie a little outside it, so that they enclose the same area.
fn arc(center: Vector, radius: Real, from: Vector, angle: Real) -> impl Iterator<Item = Vector> {
    // Rounding must not add an edge to a whole circle, and an arc of less than half a step is as good as its chord.
    let count = (angle / ARC_STEP + 0.5) as u32;
    let step = angle / max(count as Real, 1.0);
    let spoke = from * (radius * (1.0 + step * step / 12.0));
    (0..count).map(move |i| center + Rotation::new(step * (i as Real + 0.5)) * spoke)
}

/// The part of a convex outline where `height` is at most zero.
pub(crate) fn clip(outline: &[Vector], height: impl Fn(Vector) -> Real) -> Vec<Vector> {
    let mut kept = Vec::with_capacity(outline.len() + 1);
    for (a, b) in edges(outline) {
        let (height_a, height_b) = (height(a), height(b));
        if height_a <= 0.0 {
            kept.push(a);
        }
        if (height_a < 0.0 && height_b > 0.0) || (height_a > 0.0 && height_b < 0.0) {
            kept.push(a + (b - a) * (height_a / (height_a - height_b)));
        }
    }
    kept
}

pub(crate) fn edges(outline: &[Vector]) -> impl Iterator<Item = (Vector, Vector)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

/// The integrals of 1, of x and of |x|² over an area.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moments {
    pub(crate) area: Real,
    pub(crate) first: Vector,
    pub(crate) second: Real,
}

impl Moments {
    /// Adds the inside of a convex, counter-clockwise outline.
    pub(crate) fn add(&mut self, outline: &[Vector]) {
        let Some(&hub) = outline.first() else { return };
        for (a, b) in edges(outline) {
            let (area, sum) = (0.5 * cross(a - hub, b - hub), hub + a + b);
            self.area += area;
            self.first += sum * (area / 3.0);
            self.second +=
                area * (hub.norm_squared() + a.norm_squared() + b.norm_squared() + sum.norm_squared()) / 12.0;
        }
    }
}
