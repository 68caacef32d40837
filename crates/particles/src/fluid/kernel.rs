//! The kernel, and what stands in for it at a wall.
//!
//! ```text
//! W = k / R² · (c₀ u³ + c₁ u⁵ + c₂ u⁷ + c₃ u⁹)        u = 1 − r² / R²
//! ```
//!
//! Points under pressure set into a lattice, whose strength is the pressure times the kernel's Fourier transform at the lattice's
//! own wavelengths. With Wendland's kernel that holds a log down under five metres of water. So this one is a least-squares fit for
//! a transform of zero beyond 5.5 / spacing, where it is about 1/100 of Wendland's. It is close to a Kaiser-Bessel window.

use std::ops::{Add, Mul};

use jostle2d_math::{Real, max};

/// c₀ to c₃.
const TERMS: [Real; 4] = [0.0534, 0.3978, 0.3434, 0.2054];

/// 4 R² over the kernel's second moment, which turns a viscosity into a force between two points.
pub(super) const DRAG: Real = 30.5;

/// R, in spacings. Some eighteen neighbours are within it.
pub(super) const SUPPORT: Real = 2.4;

/// How many times as far surface tension reaches. With less, the surface would catch on its own points.
pub(super) const BREADTH: Real = 1.8;

/// In spacings: how far from a wall a point feels it. That leaves out the second layer.
pub(crate) const WALL_RANGE: Real = 1.3;

/// How much a wall fills the neighbourhood of a point that touches it. It was fitted so that a pool has the same level in a
/// tank of any width. More fluid would fill 0.18, but would push back as well.
const WALL_FILL: Real = 0.24;

/// W R² / k, for a number or for lanes.
#[inline(always)]
pub(super) fn weight<T: Copy + Mul<Output = T> + Mul<Real, Output = T> + Add<Real, Output = T>>(u: T) -> T {
    let ([a, b, c, d], square) = (TERMS, u * u);
    (((square * d + c) * square + b) * square + a) * (square * u)
}

/// Its derivative by u.
#[inline(always)]
pub(super) fn steepness<T: Copy + Mul<Output = T> + Mul<Real, Output = T> + Add<Real, Output = T>>(u: T) -> T {
    let ([a, b, c, d], square) = (TERMS, u * u);
    (((square * (9.0 * d) + 7.0 * c) * square + 5.0 * b) * square + 3.0 * a) * square
}

/// k, such that a square grid at rest is exactly full.
pub(super) fn norm() -> Real {
    let at = |x: i32, y: i32| weight(max(1.0 - (x * x + y * y) as Real / (SUPPORT * SUPPORT), 0.0));
    SUPPORT * SUPPORT / (-2..=2).flat_map(|x| (-2..=2).map(move |y| at(x, y))).sum::<Real>()
}

/// How much a wall fills the neighbourhood of a point that is so many spacings from it, and how fast that falls with the
/// distance.
#[inline]
pub(crate) fn wall(distance: Real) -> (Real, Real) {
    let nearness = max(WALL_RANGE - max(distance, 0.5), 0.0) / (WALL_RANGE - 0.5);
    let squared = WALL_FILL * nearness * nearness;
    (squared * nearness, 3.0 * squared / (WALL_RANGE - 0.5))
}
