//! The kernel.
//!
//! ```text
//! W = k / R² · (c₀ u³ + c₁ u⁵ + c₂ u⁷ + c₃ u⁹ + c₄ u¹¹)        u = 1 − r² / R²
//! ```
//!
//! Points under pressure set into a lattice, whose strength is the pressure times the kernel's Fourier transform at the lattice's
//! own wavelengths. Finer points do not lessen it, and with Wendland's kernel it holds a log down under five metres of water. So this
//! one is a least-squares fit for a transform of zero beyond 5.1 / spacing, where it is under 5e-6 of its peak. With a much
//! higher limit, there would be more waves to flatten than the points have ways to move (Torquato, Zhang and Stillinger, 2015).

use std::ops::{Add, Mul};

use jostle2d_math::{Real, max};

/// c₀ to c₄.
const TERMS: [Real; 5] = [0.0216, 0.2107, 0.4414, 0.2249, 0.1015];

/// 4 R² over the kernel's second moment, which turns a viscosity into a force between two points.
pub(super) const DRAG: Real = 33.9;

/// R, in spacings. Some twenty-eight neighbours are within it.
pub(crate) const SUPPORT: Real = 3.0;

/// How many times as far surface tension reaches. With less, the surface would catch on its own points.
pub(super) const BREADTH: Real = 1.7;

/// In spacings: how far from a wall a point feels it. The images that it would meet from farther off weigh under 1e-4.
pub(crate) const WALL_RANGE: Real = 2.2;

/// In spacings, and in spacings squared: a body of radius r fills 1 / (1 + a / r + b / r²) as much as a flat wall. They were fitted so that
/// a ball displaces its own area.
const ROUNDNESS: [Real; 2] = [0.25, 0.15];

/// W R² / k, for a number or for lanes.
#[inline(always)]
pub(crate) fn weight<T: Copy + Mul<Output = T> + Mul<Real, Output = T> + Add<Real, Output = T>>(u: T) -> T {
    let ([a, b, c, d, e], square) = (TERMS, u * u);
    ((((square * e + d) * square + c) * square + b) * square + a) * (square * u)
}

/// Its derivative by u.
#[inline(always)]
pub(crate) fn steepness<T: Copy + Mul<Output = T> + Mul<Real, Output = T> + Add<Real, Output = T>>(u: T) -> T {
    let ([a, b, c, d, e], square) = (TERMS, u * u);
    ((((square * (11.0 * e) + 9.0 * d) * square + 7.0 * c) * square + 5.0 * b) * square + 3.0 * a) * square
}

/// k, such that a square grid at rest is exactly full.
pub(super) fn norm() -> Real {
    let at = |x: i32, y: i32| weight(max(1.0 - (x * x + y * y) as Real / (SUPPORT * SUPPORT), 0.0));
    SUPPORT * SUPPORT / (-2..=2).flat_map(|x| (-2..=2).map(move |y| at(x, y))).sum::<Real>()
}

/// How much of a flat wall's fill a body gives that reaches so many spacings from its centre.
#[inline]
pub(crate) fn flatness(extent: Real) -> Real {
    1.0 / (1.0 + (ROUNDNESS[0] + ROUNDNESS[1] / extent) / extent)
}
