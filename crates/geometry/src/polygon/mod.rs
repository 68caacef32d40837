//! Concave polygons with holes, cut into convex parts whose corners are the given vertices.

mod merge;
mod mesh;

use std::collections::BTreeSet;

use jostle2d_base::{Error, Result, require};
use jostle2d_math::{Real, Vector};

use crate::geometry::checked;
use crate::{Form, Geometry, outline};

const NO_AREA: Error = Error::invalid("vertices", "must enclose an area");

/// An outline with its holes, and the convex parts that it is cut into. See [`Geometry::polygon`].
#[derive(Clone, Debug, PartialEq)]
pub struct Polygon {
    pub(crate) vertices: Vec<Vector>,
    pub(crate) holes: Vec<Vec<Vector>>,
    pub(crate) parts: Vec<Vec<Vector>>,
}

impl Polygon {
    /// The corners of the outline, counter-clockwise, with none repeated or in line.
    pub fn vertices(&self) -> &[Vector] {
        &self.vertices
    }

    /// The corners of each hole, in the same way.
    pub fn holes(&self) -> &[Vec<Vector>] {
        &self.holes
    }

    /// Convex outlines, counter-clockwise, that together fill the polygon and do not overlap.
    pub fn parts(&self) -> &[Vec<Vector>] {
        &self.parts
    }
}

impl Geometry {
    /// A solid polygon, concave or not, less its `holes`. For none, pass `&[]`.
    ///
    /// Every outline may run either way round. Repeated and collinear vertices are dropped, and so are holes of no
    /// area. Outlines may touch, but one that crosses itself or another, or a hole outside the polygon, is an
    /// [error that says where](jostle2d_base::Error::InvalidAt).
    ///
    /// ```
    /// # use jostle2d_geometry::Geometry;
    /// let window = vec![[1.0, 1.0], [2.0, 1.0], [2.0, 2.0], [1.0, 2.0]];
    /// let wall = Geometry::polygon([[0.0, 0.0], [4.0, 0.0], [4.0, 3.0], [0.0, 3.0]], &[window])?;
    /// assert_eq!(wall.mass_properties(1.0)?.mass, 11.0);
    /// # Ok::<(), jostle2d_base::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a vertex is not finite, there is no area, or outlines cross. The error then says where.
    pub fn polygon<V: Into<Vector> + Clone>(vertices: impl IntoIterator<Item = V>, holes: &[Vec<V>]) -> Result<Self> {
        let vertices = outline::ring(&checked(vertices)?).ok_or(NO_AREA)?;
        let holes = holes.iter().map(|hole| Ok(outline::ring(&checked(hole.iter().cloned())?)));
        from_rings(vertices, holes.filter_map(Result::transpose).collect::<Result<_>>()?)?.ok_or(NO_AREA)
    }

    /// For scene files: a polygon with the [parts](Polygon::parts) that it had, where cutting it anew would give others.
    #[doc(hidden)]
    pub fn polygon_of_parts(vertices: Vec<Vector>, holes: Vec<Vec<Vector>>, parts: Vec<Vec<Vector>>) -> Result<Self> {
        let bits = |point: &Vector| [point.x, point.y].map(Real::to_bits);
        let (vertices, holes) = (checked(vertices)?, holes.into_iter().map(checked).collect::<Result<Vec<_>>>()?);
        let corners: BTreeSet<_> = vertices.iter().chain(holes.iter().flatten()).map(bits).collect();
        let is_cut_from_it = parts.iter().flatten().all(|corner| corners.contains(&bits(corner)));
        require(is_cut_from_it, "the corners of parts", "must be vertices of the outline or of a hole")?;
        let holes = holes.into_iter().filter(|hole| outline::ring(hole).is_some()).collect();
        from_parts(vertices, holes, parts.into_iter().map(outline::convex).collect::<Result<_>>()?)
    }
}

/// Cuts counter-clockwise rings into parts. There is no polygon if all of it is thinner than rounding.
pub(crate) fn from_rings(vertices: Vec<Vector>, holes: Vec<Vec<Vector>>) -> Result<Option<Geometry>> {
    let parts = merge::convex_parts(mesh::triangulate(&vertices, &holes)?);
    Ok(from_parts(vertices, holes, parts).ok())
}

/// A part that is thinner than rounding has no faces to speak of, and is left out.
pub(crate) fn from_parts(vertices: Vec<Vector>, holes: Vec<Vec<Vector>>, parts: Vec<Vec<Vector>>) -> Result<Geometry> {
    let parts: Vec<_> = parts.iter().map(|part| outline::corners(part)).filter(|part| part.len() >= 3).collect();
    if parts.is_empty() {
        return Err(NO_AREA);
    }
    Ok(Geometry::of(Form::Polygon(Polygon { vertices, holes, parts }.into())))
}
