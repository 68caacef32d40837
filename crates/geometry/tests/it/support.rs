//! Random outlines, and comparisons.

use std::f32::consts::TAU;

use fastrand::Rng;
use jostle2d_math::{Real, Rotation, Vector};

pub(crate) fn between(random: &mut Rng, low: Real, high: Real) -> Real {
    low + (high - low) * random.f32()
}

/// Corners on an ellipse, counter-clockwise, and never close together.
pub(crate) fn random_outline(random: &mut Rng) -> Vec<Vector> {
    let (count, axes) = (random.usize(3..10), Vector::new(between(random, 0.3, 1.0), between(random, 0.3, 1.0)));
    let corner = |i: usize| {
        let angle = TAU * (i as Real + between(random, 0.0, 0.7)) / count as Real;
        (Rotation::new(angle) * Vector::x()).component_mul(&axes)
    };
    (0..count).map(corner).collect()
}

#[track_caller]
pub(crate) fn assert_near(found: Real, expected: Real, tolerance: Real) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected} ± {tolerance}");
}

#[track_caller]
pub(crate) fn assert_at(found: Vector, expected: impl Into<Vector>, tolerance: Real) {
    let expected = expected.into();
    assert!((found - expected).norm() <= tolerance, "found {found:?}, expected {expected:?} ± {tolerance}");
}
