use jostle2d_base::{Result, finite_vector, non_negative, require, setters};
use jostle2d_math::{Real, Vector};
use jostle2d_world::{Body, World};

use super::{assemble, count};
use crate::Group;
use crate::support::find_body;

/// Copies of one body in rows, as a wall or a pyramid. They are listed row by row from the bottom, each toward +x.
#[derive(Clone, Debug)]
#[must_use]
pub struct Stack {
    body: Body,
    columns: usize,
    rows: usize,
    tapers: bool,
    base: Vector,
    gap: Vector,
}

impl Stack {
    /// Columns of copies of a body, spaced by its size.
    pub fn new(body: Body, columns: usize, rows: usize) -> Self {
        Self { body, columns, rows, tapers: false, base: Vector::zeros(), gap: Vector::zeros() }
    }

    /// Rows of copies of a body, each one shorter than the row below, up to a single one.
    pub fn pyramid(body: Body, rows: usize) -> Self {
        Self { tapers: true, ..Self::new(body, rows, rows) }
    }

    setters! {
        /// The middle of the bottom edge: the point of the ground that it stands on. The default is the origin.
        fn at(base: impl Into<Vector>) => base = base.into();
        /// The room between columns and between rows. By default there is none.
        fn gap(between_columns: Real, between_rows: Real) => gap = Vector::new(between_columns, between_rows);
    }

    /// Adds the bodies to a world, or says what is wrong.
    ///
    /// # Errors
    ///
    /// If a size, a count or a place is out of range. Then nothing is added.
    pub fn add_to(self, world: &mut World) -> Result<Group> {
        count("columns times rows", count("columns", self.columns)?.saturating_mul(count("rows", self.rows)?))?;
        finite_vector("base", self.base).and(non_negative("gap", self.gap.x)).and(non_negative("gap", self.gap.y))?;
        // A disabled body can be measured, and disturbs nothing.
        let sample = world.add_body(self.body.clone().position(Vector::zeros()).enabled(false))?;
        let bounds = find_body(world, sample)?.aabb();
        world.remove_body(sample);
        require(bounds.size().min() >= 0.0, "the body of a stack", "must have a shape")?;

        let pitch = bounds.size() + self.gap;
        assemble(world, |site| {
            for row in 0..self.rows {
                let columns = if self.tapers { self.columns - row } else { self.columns };
                let height = 0.5 * bounds.size().y + row as Real * pitch.y;
                for column in 0..columns {
                    let across = (column as Real - 0.5 * (columns - 1) as Real) * pitch.x;
                    let middle = self.base + Vector::x() * across + site.up * height;
                    site.body(self.body.clone().position(middle - bounds.center()))?;
                }
            }
            Ok(())
        })
    }
}
