//! Wendland's C² kernel, and what stands in for it at a wall.
//!
//! ```text
//! W = 7 / (π R²) · (1 − q)⁴ (1 + 4q)        −∇W = 140 / (π R⁴) · (1 − q)³ · r        q = |r| / R
//! ```

use jostle2d_math::{Real, max};

/// R, in spacings. Some eighteen neighbours are within it.
pub(super) const SUPPORT: Real = 2.4;

/// How many times as far surface tension reaches. With less, the surface would catch on its own points.
pub(super) const BREADTH: Real = 1.8;

/// In spacings: how far from a wall a point feels it. That leaves out the second layer.
pub(crate) const WALL_RANGE: Real = 1.3;

/// How much a wall fills the neighbourhood of a point that touches it. It was fitted so that a pool has the same level in a
/// tank of any width. More fluid would fill 0.18, but would push back as well.
const WALL_FILL: Real = 0.24;

/// What stands for 7 / π, so that a square grid at rest is exactly full.
pub(super) fn norm() -> Real {
    let weight = |x: i32, y: i32| {
        let q = ((x * x + y * y) as Real).sqrt() / SUPPORT;
        let rest = max(1.0 - q, 0.0);
        (rest * rest) * (rest * rest) * (1.0 + 4.0 * q)
    };
    SUPPORT * SUPPORT / (-2..=2).flat_map(|x| (-2..=2).map(move |y| weight(x, y))).sum::<Real>()
}

/// How much a wall fills the neighbourhood of a point that is so many spacings from it, and how fast that falls with the
/// distance.
#[inline]
pub(crate) fn wall(distance: Real) -> (Real, Real) {
    let nearness = max(WALL_RANGE - max(distance, 0.5), 0.0) / (WALL_RANGE - 0.5);
    let squared = WALL_FILL * nearness * nearness;
    (squared * nearness, 3.0 * squared / (WALL_RANGE - 0.5))
}
