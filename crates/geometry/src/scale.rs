//! Stretching and mirroring.

use jostle2d_base::{Result, finite_vector, require};
use jostle2d_math::Vector;

use crate::geometry::checked;
use crate::{Form, Geometry, polygon};

impl Geometry {
    /// This, stretched about its origin by a factor along x and one along y. A negative factor mirrors it.
    ///
    /// Whatever is round needs two factors of the same size. A heightfield or a grid cannot be mirrored, nor a
    /// plane in y.
    ///
    /// # Errors
    ///
    /// If a factor is zero or not finite, if something round would be stretched unevenly, or if terrain would be
    /// mirrored in a way that it cannot be.
    pub fn scaled(&self, factors: impl Into<Vector>) -> Result<Self> {
        let factors = finite_vector("scale", factors)?;
        require(factors.x != 0.0 && factors.y != 0.0, "scale", "must not be zero")?;
        let size = factors.abs();
        let round = |radius| {
            let is_even = size.x == size.y || radius == 0.0;
            require(is_even, "scale", "must be the same along x and y for a circle, a capsule or rounded corners")
                .map(|()| radius * size.x)
        };
        // Mirrored points are listed backward, so that windings and the fronts of chains are kept.
        let stretched = |points: &[Vector]| {
            let mut points = checked(points.iter().map(|point| point.component_mul(&factors)))?;
            if (factors.x < 0.0) != (factors.y < 0.0) {
                points.reverse();
            }
            Ok(points)
        };
        match self.form() {
            Form::Circle { radius } => Self::circle(round(*radius)?),
            Form::Rectangle { width, height } => Self::rectangle(width * size.x, height * size.y),
            Form::Capsule { length, radius } => Self::capsule(length * size.x, round(*radius)?),
            Form::Convex { vertices, corner_radius } => {
                Self::rounded_convex(stretched(vertices)?, round(*corner_radius)?)
            }
            Form::Polygon(whole) => {
                let all = |rings: &[Vec<Vector>]| rings.iter().map(|ring| stretched(ring)).collect::<Result<_>>();
                polygon::from_parts(stretched(&whole.vertices)?, all(&whole.holes)?, all(&whole.parts)?)
            }
            Form::Grid(grid) => {
                require(factors == size, "scale", "must not mirror a grid")?;
                grid.resized(grid.cell_size().component_mul(&size)).map(|grid| Self::of(Form::Grid(grid.into())))
            }
            Form::Line { length } => Self::line(length * size.x),
            Form::Particle => Ok(Self::particle()),
            Form::Plane => require(factors.y > 0.0, "scale", "must not mirror a plane in y").map(|()| Self::plane()),
            Form::Chain { vertices, closed, one_sided } => Self::linked(stretched(vertices)?, *closed, *one_sided),
            Form::Heightfield { heights, element_width } => {
                require(factors == size, "scale", "must not mirror a heightfield")?;
                Self::heightfield(heights.iter().map(|height| height * size.y), element_width * size.x)
            }
        }
    }
}
