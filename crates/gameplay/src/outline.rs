//! Convex outlines, to cut with lines and to measure.

use jostle2d_math::{Real, Vector, cross};

/// The part of a convex outline where `height` is at most zero.
pub(crate) fn clip(outline: &[Vector], height: impl Fn(Vector) -> Real) -> Vec<Vector> {
    let mut kept = Vec::with_capacity(outline.len() + 1);
    for (a, b) in edges(outline) {
        let (height_a, height_b) = (height(a), height(b));
        if height_a <= 0.0 {
            kept.push(a);
        }
        if (height_a < 0.0 && height_b > 0.0) || (height_a > 0.0 && height_b < 0.0) {
            kept.push(a + (b - a) * (height_a / (height_a - height_b)));
        }
    }
    kept
}

pub(crate) fn edges(outline: &[Vector]) -> impl Iterator<Item = (Vector, Vector)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

/// The integrals of 1, of x and of |x|² over an area.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moments {
    pub(crate) area: Real,
    pub(crate) first: Vector,
    pub(crate) second: Real,
}

impl Moments {
    /// Adds the inside of a convex, counter-clockwise outline.
    pub(crate) fn add(&mut self, outline: &[Vector]) {
        let Some(&hub) = outline.first() else { return };
        for (a, b) in edges(outline) {
            let (area, sum) = (0.5 * cross(a - hub, b - hub), hub + a + b);
            self.area += area;
            self.first += sum * (area / 3.0);
            self.second +=
                area * (hub.norm_squared() + a.norm_squared() + b.norm_squared() + sum.norm_squared()) / 12.0;
        }
    }
}
