use jostle2d_base::{Result, finite_vector, positive, require, setters};
use jostle2d_constraints::{Distance, Revolute};
use jostle2d_dynamics::{Locks, Softness};
use jostle2d_math::{Real, Vector};
use jostle2d_world::{Body, Connect, Shape, World};

use super::{Stuff, assemble, count, made_of_stuff};
use crate::Group;

/// As a share of the spacing: room for the mesh to fold, and too little for anything of a knot's size to get through.
const KNOT_RADIUS: Real = 0.3;

/// Per second. Without it a net sways for minutes, and never sleeps.
const DAMPING: Real = 0.3;

/// Round knots in a grid, each tied to its neighbours: a net, a curtain, or with braces a block of jelly.
///
/// The knots are listed row by row from the top, each toward +x.
#[derive(Clone, Debug)]
#[must_use]
pub struct Mesh {
    corner: Vector,
    columns: usize,
    rows: usize,
    spacing: Real,
    knot_radius: Option<Real>,
    softness: Softness,
    is_braced: bool,
    is_pinned: bool,
    stuff: Stuff,
}

impl Mesh {
    /// Knots that are `spacing` apart, from the top left one on.
    pub fn new(top_left: impl Into<Vector>, columns: usize, rows: usize, spacing: Real) -> Self {
        let (corner, softness, stuff) = (top_left.into(), Softness::RIGID, Stuff::default());
        Self { corner, columns, rows, spacing, knot_radius: None, softness, is_braced: false, is_pinned: false, stuff }
    }

    setters! {
        /// The size of the knots, up to half of the spacing. The default is 0.3 of it.
        fn knot_radius(radius: Real) => knot_radius = Some(radius);
        /// How the ties give. By default they are rigid.
        fn softness(softness: Softness) => softness = softness;
    }

    /// Ties the knots along the diagonals too, so that the mesh keeps its shape.
    pub fn braced(self) -> Self {
        Self { is_braced: true, ..self }
    }

    /// Pins the top row to the world.
    pub fn pin_top(self) -> Self {
        Self { is_pinned: true, ..self }
    }

    /// Adds the knots and their ties to a world, or says what is wrong.
    ///
    /// # Errors
    ///
    /// If a size, a count or a place is out of range. Then nothing is added.
    pub fn add_to(self, world: &mut World) -> Result<Group> {
        count("columns times rows", count("columns", self.columns)?.saturating_mul(count("rows", self.rows)?))?;
        finite_vector("corner", self.corner).and(positive("spacing", self.spacing)).and(self.softness.check())?;
        let radius = self.knot_radius.unwrap_or(KNOT_RADIUS * self.spacing);
        require(radius <= 0.5 * self.spacing, "knot radius", "must be at most half of the spacing")?;
        // Knots that could spin would roll, and the mesh would have no friction.
        let knot =
            Body::dynamic().locks(Locks::ROTATION).linear_damping(DAMPING).shape(self.stuff.of(Shape::circle(radius)));

        assemble(world, |site| {
            for index in 0..self.columns * self.rows {
                let (column, row) = (index % self.columns, index / self.columns);
                let position = self.corner + (Vector::x() * column as Real - site.up * row as Real) * self.spacing;
                let body = site.body(knot.clone().position(position))?;
                if self.is_pinned && row == 0 {
                    site.join(Revolute::at(position).to_world(body))?;
                }
                let (has_left, has_above, has_right) = (column > 0, row > 0, column + 1 < self.columns);
                // Ties between pinned knots would have nothing to do but fight the pins.
                let neighbors = [
                    (has_left && (has_above || !self.is_pinned), 1),
                    (has_above, self.columns),
                    (self.is_braced && has_above && has_left, self.columns + 1),
                    (self.is_braced && has_above && has_right, self.columns - 1),
                ];
                for (_, back) in neighbors.into_iter().filter(|&(is_there, _)| is_there) {
                    let tie = Distance::local([0.0; 2], [0.0; 2]).between(site.group.bodies()[index - back], body);
                    site.join(tie.softness(self.softness))?;
                }
            }
            Ok(())
        })
    }
}

made_of_stuff!(Mesh);
