use std::f32::consts::TAU;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::{Affine2, Vec2};
use bevy_transform::components::Transform;
use jostle2d::{Error, Form, Geometry, Pose, Rotation, Shape, Vector};

use crate::frames::{ROUNDING, angle_of};
use crate::mirror::Mirror;

/// Edges to a whole turn of a curve that is stretched. They stray by a thousandth of its radius.
const EDGES_PER_TURN: usize = 64;

/// A shape of the nearest [`RigidBody`](crate::RigidBody) or [`Character`](crate::Character) at or above its entity, placed and
/// scaled by the `Transform`s on the way. With neither, it is static.
///
/// ```
/// # use jostle2d_bevy::prelude::*;
/// let mut ice = Collider::new(Shape::rectangle(4.0, 1.0).friction(0.02));
/// ice.edit(|shape| shape.restitution(0.5));
/// ```
#[derive(Component, Clone, Debug)]
#[require(Transform, Mirror)]
pub struct Collider(Arc<Shape>);

/// Only copies of one value are equal.
impl PartialEq for Collider {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Collider {
    /// Any of the engine's shapes, with its surface, its density and its filter.
    pub fn new(shape: Shape) -> Self {
        Self(Arc::new(shape))
    }

    /// A circle with the default surface.
    pub fn circle(radius: f32) -> Self {
        Self::new(Shape::circle(radius))
    }

    /// A box of this whole size, with the default surface.
    pub fn rectangle(width: f32, height: f32) -> Self {
        Self::new(Shape::rectangle(width, height))
    }

    /// The shape, before any `Transform`.
    pub fn shape(&self) -> &Shape {
        &self.0
    }

    /// Changes the shape. Its contacts go on.
    pub fn edit(&mut self, change: impl FnOnce(Shape) -> Shape) {
        *self = Self::new(change(self.shape().clone()));
    }

    /// The shape in its body's frame, which `placement` leads to.
    pub(crate) fn placed(&self, placement: Affine2) -> jostle2d::Result<Shape> {
        let (x, y) = (placement.x_axis, placement.y_axis);
        if x.dot(y).abs() > ROUNDING * x.length() * y.length() {
            return Err(Error::invalid("a collider", "must not be turned within a frame that is scaled unevenly"));
        }
        // Terrain can be mirrored along x at most, so that is the axis which takes the sign.
        let (width, height) = (x.length().copysign(x.perp_dot(y)), y.length());
        let snap = |length: f32, to: f32| {
            if (length.abs() - to).abs() <= ROUNDING * to { to.copysign(length) } else { length }
        };
        let height = snap(height, 1.0);
        let factors = Vec2::new(snap(width, height), height);
        let pose = Pose::new(placement.translation, angle_of(-y.perp()));
        match self.0.outline().ok().filter(|_| factors.x.abs() != factors.y).and_then(flattened) {
            Some(polygon) => self.shape().clone().geometry(polygon?).placed(factors, pose),
            None => self.0.placed(factors, pose),
        }
    }
}

/// A polygon in place of a round outline, since the engine has no ellipses.
fn flattened(geometry: &Geometry) -> Option<jostle2d::Result<Geometry>> {
    let (core, radius) = match geometry.form() {
        &Form::Circle { radius, .. } => (vec![Vector::zeros()], radius),
        &Form::Capsule { length, radius, .. } => {
            (vec![Vector::x() * 0.5 * length, Vector::x() * -0.5 * length], radius)
        }
        Form::Convex { vertices, corner_radius, .. } if *corner_radius > 0.0 => (vertices.to_vec(), *corner_radius),
        _ => return None,
    };
    let spokes = (0..EDGES_PER_TURN).map(|edge| Rotation::new(TAU * edge as f32 / EDGES_PER_TURN as f32) * Vector::x());
    Some(Geometry::convex_hull(spokes.flat_map(|spoke| core.iter().map(move |corner| corner + spoke * radius))))
}

impl From<Shape> for Collider {
    fn from(shape: Shape) -> Self {
        Self::new(shape)
    }
}
