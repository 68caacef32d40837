//! Outlines as straight edges, to cut and to measure.

use std::f32::consts::TAU;

use jostle2d_math::{Pose, Real, Rotation, Vector, angle_between, max, perp};

use crate::piece::rectangle_corners;
use crate::{Form, Geometry};

/// In radians: the most that one edge of a curve stands for. The edges then stray by under 0.1% of the radius.
const ARC_STEP: Real = TAU / 64.0;

impl Geometry {
    /// The counter-clockwise corners of each convex part, at a pose. What is round becomes a polygon of the same area,
    /// with 64 edges to a circle. Particles, lines and terrain have none.
    pub fn convex_parts(&self, pose: Pose) -> Vec<Vec<Vector>> {
        let placed = |corners: &[Vector]| corners.iter().map(|&corner| pose.to_world(corner)).collect();
        vec![match self.form() {
            // A circle's corners do not turn with it, so that they give it no preferred angle.
            Form::Circle { radius } => arc(pose.position, *radius, Vector::x(), TAU).collect(),
            Form::Rectangle { width, height } => placed(&rectangle_corners(*width, *height)),
            Form::Capsule { length, radius } => {
                placed(&rounded(&[-0.5, 0.5].map(|x| Vector::new(x * length, 0.0)), *radius))
            }
            Form::Convex { vertices, corner_radius: 0.0 } => placed(vertices),
            Form::Convex { vertices, corner_radius } => placed(&rounded(vertices, *corner_radius)),
            Form::Polygon(polygon) => return polygon.parts.iter().map(|part| placed(part)).collect(),
            _ => return Vec::new(),
        }]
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
