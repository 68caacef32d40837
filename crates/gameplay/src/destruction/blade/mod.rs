//! Slicing bodies along a line.

mod cut;
mod pieces;

use jostle2d_base::{BodyId, Result, finite_vector, require};
use jostle2d_math::{Aabb, Real, Vector, perp};
use jostle2d_world::{BodyRef, ShapeRef, World};

use self::cut::Cut;
use super::split::split;
use crate::support::{bodies_in, direction, find_body, is_passive};

/// A straight cut, which slices bodies into pieces that have the same mass, momentum and angular momentum in all.
///
/// The heaviest piece stays the body that it was. The others are new bodies with its settings and its frame, so a
/// texture stays where it was drawn. A shape that is cut becomes convex polygons, with 64 edges to a circle.
///
/// ```
/// # use jostle2d_gameplay::Blade;
/// # use jostle2d_world::{Body, Shape, World};
/// # let mut world = World::builder(jostle2d_solver_soft::Soft::default()).build()?;
/// let loaf = world.add_body(Body::dynamic().shape(Shape::rectangle(4.0, 1.0)))?;
/// let pieces = Blade::segment([1.0, 2.0], [1.0, -2.0]).slice(&mut world, loaf)?;
/// let masses: Vec<f32> = pieces.iter().map(|&piece| world.body(piece).unwrap().mass()).collect();
/// assert_eq!(masses, [3.0, 1.0]);
/// # Ok::<(), jostle2d_base::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Blade {
    ends: [Vector; 2],
    is_endless: bool,
    mask: u32,
}

impl Blade {
    /// A swipe between two points. It cuts only where it goes in and comes out again.
    pub fn segment(from: impl Into<Vector>, to: impl Into<Vector>) -> Self {
        Self { ends: [from.into(), to.into()], is_endless: false, mask: u32::MAX }
    }

    /// The endless line through two points.
    pub fn line(through: impl Into<Vector>, and: impl Into<Vector>) -> Self {
        Self { is_endless: true, ..Self::segment(through, and) }
    }

    /// Makes [`slice_all`](Blade::slice_all) cut only bodies that have a shape in one of these groups.
    pub fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Slices one body of any type, and lists its pieces, the body itself first. If it stays whole, the list is empty.
    ///
    /// Each constraint goes to the piece that has its anchor. If that is a new body, the constraint gets a new id.
    ///
    /// # Errors
    ///
    /// If the body is gone, or a number of the blade is out of range.
    pub fn slice(&self, world: &mut World, body: BodyId) -> Result<Vec<BodyId>> {
        self.check()?;
        let whole = find_body(world, body)?;
        let [from, to] = self.ends.map(|end| whole.to_local(end));
        let Some(along) = direction(whole.direction_to_local(self.ends[1] - self.ends[0])) else {
            return Ok(Vec::new());
        };
        let span =
            if self.is_endless { [Real::NEG_INFINITY, Real::INFINITY] } else { [from, to].map(|end| end.dot(&along)) };
        let cut = Cut::through(whole, along, from.dot(&perp(along)), span);
        let pieces = pieces::gather(cut.fragments(whole)?, &cut)?;
        if pieces.len() < 2 {
            return Ok(Vec::new());
        }
        split(world, body, &pieces)
    }

    /// Slices every dynamic body in the way but characters, and gives the [list of pieces](Blade::slice) of each that came apart.
    ///
    /// # Errors
    ///
    /// If a number of the blade is out of range.
    pub fn slice_all(&self, world: &mut World) -> Result<Vec<Vec<BodyId>>> {
        self.check()?;
        let is_soft = |shape: ShapeRef<'_>| is_passive(shape.body()) && shape.filter().group() & self.mask != 0;
        let bodies = if self.is_endless {
            world.bodies().filter(|body| body.is_enabled() && body.shapes().any(is_soft)).map(BodyRef::id).collect()
        } else {
            bodies_in(world, Aabb::new(self.ends[0], self.ends[1]), &is_soft)?
        };
        // A body that cannot be cut, such as one whose pieces would be too light for the world, stays whole.
        Ok(bodies
            .into_iter()
            .filter_map(|body| self.slice(world, body).ok())
            .filter(|pieces| !pieces.is_empty())
            .collect())
    }

    fn check(&self) -> Result<()> {
        finite_vector("an end of a blade", self.ends[0]).and(finite_vector("an end of a blade", self.ends[1]))?;
        require(!self.is_endless || self.ends[0] != self.ends[1], "a line", "must be through two different points")
    }
}
