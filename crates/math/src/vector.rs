use crate::Real;

/// A point or a direction in the plane.
pub type Vector = nalgebra::Vector2<Real>;

/// The signed area of the parallelogram on `a` and `b`: positive when `b` lies counter-clockwise of `a`.
#[inline]
pub fn cross(a: Vector, b: Vector) -> Real {
    a.x * b.y - a.y * b.x
}

/// `v` turned a quarter turn counter-clockwise.
#[inline]
pub fn perp(v: Vector) -> Vector {
    Vector::new(-v.y, v.x)
}

/// The length of `v`.
#[inline]
pub fn length(v: Vector) -> Real {
    (v.x * v.x + v.y * v.y).sqrt()
}

/// The smaller number. Unlike `f32::min` it is one instruction, and picks the same zero on every platform.
#[inline]
pub fn min(a: Real, b: Real) -> Real {
    if a < b { a } else { b }
}

/// The larger number; see [`min`].
#[inline]
pub fn max(a: Real, b: Real) -> Real {
    if a > b { a } else { b }
}
