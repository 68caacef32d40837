//! Cuts a geometry into the convex pieces that collision works on.

use jostle2d_math::{Aabb, Pose, Real, Vector, max, min};

use crate::outline::direction;
use crate::parry::to_parry;
use crate::piece::{Behind, Piece, Role, rectangle_corners};
use crate::{Form, Geometry};

impl Geometry {
    /// The least box that holds this at `pose`. That of a plane reaches to 1e18, and that of a
    /// heightfield as deep as it is solid.
    pub fn aabb(&self, pose: Pose) -> Aabb {
        if let Form::Grid(grid) = &self.form {
            return grid.aabb(&pose);
        }
        let mut bounds = Aabb::EMPTY;
        pieces(self, Pose::IDENTITY, |piece| bounds = bounds.union(&piece.aabb(&pose)));
        bounds
    }
}

/// Hands `each` the pieces of `geometry`, placed at `offset`.
pub fn pieces(geometry: &Geometry, offset: Pose, mut each: impl FnMut(Piece)) {
    let along_x = |length: Real| [Vector::new(-0.5 * length, 0.0), Vector::new(0.5 * length, 0.0)];
    match geometry.form() {
        Form::Circle { radius } => each(Piece::disc(offset.position, *radius)),
        Form::Rectangle { width, height } if offset == Pose::IDENTITY => {
            each(Piece::rectangle(Vector::new(*width, *height)))
        }
        Form::Rectangle { width, height } => each(Piece::polygon(&rectangle_corners(*width, *height), 0.0, offset)),
        Form::Capsule { length, radius } => each(Piece::polygon(&along_x(*length), *radius, offset)),
        Form::Convex { vertices, corner_radius } => each(Piece::polygon(vertices, *corner_radius, offset)),
        Form::Polygon(polygon) => {
            polygon.parts.iter().for_each(|part| each(Piece::polygon(part, 0.0, offset).with_role(Role::Part)))
        }
        Form::Particle => each(Piece::disc(offset.position, 0.0)),
        Form::Line { length } => each(Piece::polygon(&along_x(*length), 0.0, offset)),
        Form::Grid(grid) => grid.pieces(offset).for_each(each),
        Form::Plane => each(Piece::plane(offset)),
        Form::Chain { vertices, closed, one_sided } => {
            let behind = if *one_sided { Behind::Nothing } else { Behind::Wall };
            links(vertices.len(), |i| vertices[i], *closed, |_| behind, offset, each);
        }
        Form::Heightfield { heights, element_width } => ground(heights, *element_width, offset, each),
    }
}

/// Hands `each` the links between `count` vertices.
fn links(
    count: usize,
    vertex: impl Fn(usize) -> Vector,
    closed: bool,
    behind: impl Fn(usize) -> Behind,
    offset: Pose,
    mut each: impl FnMut(Piece),
) {
    let vertex = |i: usize| vertex(i % count);
    for i in 0..count - usize::from(!closed) {
        let before = (closed || i > 0).then(|| direction(vertex(i), vertex(i + count - 1)));
        let after = (closed || i + 2 < count).then(|| direction(vertex(i + 1), vertex(i + 2)));
        let onward = [before, after].map(|way| to_parry(offset.rotation * way.unwrap_or_default()));
        each(Piece::polygon(&[vertex(i), vertex(i + 1)], 0.0, offset).into_link(onward, behind(i)));
    }
}

fn ground(heights: &[Real], element_width: Real, offset: Pose, each: impl FnMut(Piece)) {
    let (lowest, highest) =
        heights.iter().fold((Real::MAX, Real::MIN), |(low, high), &height| (min(low, height), max(high, height)));
    // An endless depth would swamp the sizes that the broad phase sorts its boxes by.
    let floor = lowest - max(element_width * (heights.len() - 1) as Real, highest - lowest);
    let down = to_parry(offset.rotation * -Vector::y());
    let vertex = |i: usize| Vector::new(i as Real * element_width, heights[i]);
    let behind = |i: usize| Behind::Ground { down, depth: max(heights[i], heights[i + 1]) - floor };
    links(heights.len(), vertex, false, behind, offset, each);
}
