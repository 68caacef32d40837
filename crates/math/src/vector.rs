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

/// The smaller number. Unlike `f32::min` it is one instruction, and picks the same zero on every platform. If either
/// is NaN, it gives the second.
#[inline]
pub fn min<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// The larger number; see [`min`].
#[inline]
pub fn max<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// The angle that turns one direction into another, from −π to π.
pub fn angle_between(from: Vector, to: Vector) -> Real {
    libm::atan2f(from.perp(&to), from.dot(&to))
}

#[cfg(all(test, feature = "glam033", feature = "mint"))]
mod conversions {
    use super::Vector;

    #[test]
    fn vectors_go_to_and_from_glam_and_mint() {
        let (ours, of_glam, of_mint) = (Vector::new(1.0, 2.0), glam::vec2(1.0, 2.0), mint::Vector2 { x: 1.0, y: 2.0 });
        assert_eq!((Vector::from(of_glam), Vector::from(of_mint)), (ours, ours));
        assert_eq!((ours.into(), ours.into()), (of_glam, of_mint));
    }
}
