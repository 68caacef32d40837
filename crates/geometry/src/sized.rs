//! Convex outlines that are given by their sizes: trapezoids, and corners rounded from within.

use jostle2d_base::{Error, Result, non_negative, positive, require};
use jostle2d_math::{Real, Vector, perp};

use crate::outline::direction;
use crate::piece::rectangle_corners;
use crate::{Form, Geometry};

impl Geometry {
    /// A [convex](Form::Convex) outline with a level bottom and top, which are centred on x = 0 and lie at
    /// y = ∓`height` / 2. One of the widths may be zero, for a triangle.
    ///
    /// # Errors
    ///
    /// If the height is not above zero, a width is negative, or both are zero.
    pub fn trapezoid(bottom_width: Real, top_width: Real, height: Real) -> Result<Self> {
        let (bottom, top) = (non_negative("bottom width", bottom_width)?, non_negative("top width", top_width)?);
        let height = positive("height", height)?;
        require(bottom + top > 0.0, "one of the widths", "must be above zero")?;
        let corners = [(-bottom, -height), (bottom, -height), (top, height), (-top, height)];
        Self::convex(corners.map(|(x, y)| [0.5 * x, 0.5 * y]))
    }

    /// A box of this whole width and height, with [filleted](Geometry::filleted) corners.
    ///
    /// # Errors
    ///
    /// As [`Geometry::rectangle`] and [`Geometry::filleted`].
    pub fn rounded_rectangle(width: Real, height: Real, corner_radius: Real) -> Result<Self> {
        Self::rectangle(width, height)?.filleted(corner_radius)
    }

    /// This box or sharp convex outline with its corners rounded off. Its edges stay where they are, and some of each
    /// must be left straight.
    ///
    /// # Errors
    ///
    /// If this is no box or sharp convex outline, or the radius is negative or leaves nothing of an edge.
    pub fn filleted(&self, corner_radius: Real) -> Result<Self> {
        let corners = match self.form() {
            &Form::Rectangle { width, height } => rectangle_corners(width, height).to_vec(),
            Form::Convex { vertices, corner_radius: 0.0 } => vertices.to_vec(),
            _ => return Err(Error::invalid("a shape to fillet", "must be a box or a convex outline, and still sharp")),
        };
        if non_negative("corner radius", corner_radius)? == 0.0 {
            return Ok(self.clone());
        }
        let count = corners.len();
        let along = |edge: usize| direction(corners[edge % count], corners[(edge + 1) % count]);
        let inset = |i: usize| {
            let inward = perp(along(i + count - 1)) + perp(along(i));
            corners[i] + inward * (2.0 * corner_radius / inward.norm_squared())
        };
        let core: Vec<Vector> = (0..count).map(inset).collect();
        let too_large = Error::invalid("corner radius", "must leave some of every edge straight");
        if !(0..count).all(|i| (core[(i + 1) % count] - core[i]).dot(&along(i)) > 0.0) {
            return Err(too_large);
        }
        Self::rounded_convex(core, corner_radius).map_err(|_| too_large)
    }
}
