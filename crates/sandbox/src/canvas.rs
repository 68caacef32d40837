//! What the playground draws on.

use jostle2d::{Aabb, Real, Vector};

use crate::Color;

/// A surface to draw on. Places are in the world; widths of lines and dots are in pixels.
pub trait Canvas {
    /// The part of the world that can be seen.
    fn view(&self) -> Aabb;

    /// The size of a pixel in the world.
    fn pixel(&self) -> Real;

    /// Fills a convex polygon. Its edges need not be smooth, and must leave no seam beside another.
    fn fill(&mut self, corners: &[Vector], color: Color);

    /// Draws smooth lines through the points, and if `is_closed` back to the first.
    fn stroke(&mut self, points: &[Vector], is_closed: bool, width: Real, color: Color);

    /// Draws a disc with a thin rim.
    fn disc(&mut self, center: Vector, radius: Real, fill: Color, rim: Color);

    /// Writes a label, centred on a point, above all shapes.
    fn text(&mut self, center: Vector, text: &str, color: Color);

    /// Draws one straight line.
    fn line(&mut self, from: Vector, to: Vector, width: Real, color: Color) {
        self.stroke(&[from, to], false, width, color);
    }

    /// Marks a point.
    fn dot(&mut self, center: Vector, width: Real, color: Color) {
        self.disc(center, 0.5 * width * self.pixel(), color, color);
    }
}
