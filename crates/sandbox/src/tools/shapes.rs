//! Shapes made by chance.

use std::f32::consts::TAU;

use fastrand::Rng;
use jostle2d::{Body, Real, Rotation, Shape, Vector};

use crate::Color;

/// A number between two bounds.
pub(crate) fn between(rng: &mut Rng, low: Real, high: Real) -> Real {
    low + (high - low) * rng.f32()
}

pub(crate) fn star(points: usize, outer: Real, inner: Real) -> Shape {
    let corner = |i: usize| {
        let radius = if i.is_multiple_of(2) { outer } else { inner };
        Rotation::new(TAU * i as Real / (2 * points) as Real) * Vector::new(0.0, radius)
    };
    Shape::polygon((0..2 * points).map(corner), &[])
}

/// A dynamic body of any kind and colour, which fits in a circle of this radius.
pub(crate) fn random_body(rng: &mut Rng, radius: Real, density: Real) -> Body {
    let size = radius * between(rng, 0.7, 1.0);
    let shape = match rng.u8(..8) {
        0 | 1 => Shape::circle(0.8 * size).rolling_resistance(0.02),
        2 => Shape::rectangle(1.4 * size, size * between(rng, 0.9, 1.4)),
        3 => Shape::rounded_rectangle(1.6 * size, 1.2 * size, 0.25 * size),
        4 => Shape::capsule(size, 0.5 * size),
        5 => star(5, size, 0.55 * size),
        _ => Shape::regular_polygon([3, 5, 6][rng.usize(..3)], size),
    };
    let body = Body::dynamic().angle(between(rng, 0.0, TAU)).user_data(Color::nth(rng.u8(..).into()).tint());
    body.shape(shape.density(density).friction(0.5).restitution(0.15))
}
