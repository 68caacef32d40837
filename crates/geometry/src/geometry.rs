use std::sync::Arc;

use jostle2d_base::{Result, finite_vector, non_negative, positive, require};
use jostle2d_math::{Real, Rotation, Vector};

use crate::outline;

/// More sides than this cannot be told from a circle in single precision.
const MOST_SIDES: usize = 4096;

/// A valid outline, about its own origin. Clones share their vertices.
///
/// ```
/// use jostle2d_geometry::Geometry;
///
/// let plank = Geometry::rectangle(4.0, 0.5)?;
/// assert_eq!(plank.mass_properties(10.0)?.mass, 20.0);
/// assert!(plank.contains([1.9, 0.0]) && !plank.contains([0.0, 0.3]));
/// # Ok::<(), jostle2d_base::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "crate::described::Described", into = "crate::described::Described")
)]
pub struct Geometry {
    pub(crate) form: Form,
}

/// What a [`Geometry`] is, for drawing or saving it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Form {
    /// See [`Geometry::circle`].
    #[non_exhaustive]
    Circle {
        /// The distance from the origin to the rim.
        radius: Real,
    },
    /// See [`Geometry::rectangle`].
    #[non_exhaustive]
    Rectangle {
        /// The size along x.
        width: Real,
        /// The size along y.
        height: Real,
    },
    /// See [`Geometry::capsule`].
    #[non_exhaustive]
    Capsule {
        /// The distance between the centres of the caps.
        length: Real,
        /// The radius of the caps.
        radius: Real,
    },
    /// See [`Geometry::rounded_convex`].
    #[non_exhaustive]
    Convex {
        /// The corners, counter-clockwise, with none repeated or in line.
        vertices: Arc<[Vector]>,
        /// How far the outline stands out from the corners.
        corner_radius: Real,
    },
    /// See [`Geometry::polygon`].
    Polygon(Arc<crate::Polygon>),
    /// See [`Geometry::particle`].
    Particle,
    /// See [`Geometry::line`].
    #[non_exhaustive]
    Line {
        /// The distance between the ends.
        length: Real,
    },
    /// See [`Geometry::grid`].
    Grid(Arc<crate::TileGrid>),
    /// See [`Geometry::plane`].
    Plane,
    /// See [`Geometry::chain`].
    #[non_exhaustive]
    Chain {
        /// The joins and ends, with none repeated.
        vertices: Arc<[Vector]>,
        /// Whether a last link leads back to the first vertex.
        closed: bool,
        /// Whether it blocks [only from its left](Geometry::one_sided_chain).
        one_sided: bool,
    },
    /// See [`Geometry::heightfield`].
    #[non_exhaustive]
    Heightfield {
        /// The heights, from x = 0 on.
        heights: Arc<[Real]>,
        /// The distance along x from one height to the next.
        element_width: Real,
    },
}

impl Geometry {
    /// The form must be valid.
    pub(crate) fn of(form: Form) -> Self {
        Self { form }
    }

    /// A disc about the origin.
    ///
    /// # Errors
    ///
    /// If the radius is not above zero, or is not finite.
    pub fn circle(radius: Real) -> Result<Self> {
        Ok(Self { form: Form::Circle { radius: positive("radius", radius)? } })
    }

    /// A box about the origin, of this whole width and height.
    ///
    /// # Errors
    ///
    /// If the width or the height is not above zero, or a number is not finite.
    pub fn rectangle(width: Real, height: Real) -> Result<Self> {
        Ok(Self { form: Form::Rectangle { width: positive("width", width)?, height: positive("height", height)? } })
    }

    /// A bar along x with round caps, whose centres are `length` apart.
    ///
    /// # Errors
    ///
    /// If the length or the radius is not above zero, or a number is not finite.
    pub fn capsule(length: Real, radius: Real) -> Result<Self> {
        Ok(Self { form: Form::Capsule { length: positive("length", length)?, radius: positive("radius", radius)? } })
    }

    /// A convex polygon of three or more vertices, in either winding. Repeated and collinear ones are dropped.
    ///
    /// # Errors
    ///
    /// If the vertices are not finite, enclose no area, or are not convex.
    pub fn convex<V: Into<Vector>>(vertices: impl IntoIterator<Item = V>) -> Result<Self> {
        Self::rounded_convex(vertices, 0.0)
    }

    /// The least convex polygon that holds these points, which may come in any order.
    ///
    /// # Errors
    ///
    /// If a point is not finite, or they all lie on one line.
    pub fn convex_hull<V: Into<Vector>>(points: impl IntoIterator<Item = V>) -> Result<Self> {
        let hull = outline::hull(checked(points)?);
        require(hull.len() >= 3, "the points of a hull", "must not all lie on one line")?;
        Self::convex(hull)
    }

    /// A convex polygon grown by `corner_radius` on every side, which rounds its corners.
    ///
    /// # Errors
    ///
    /// As [`Geometry::convex`], or if the radius is negative.
    pub fn rounded_convex<V: Into<Vector>>(vertices: impl IntoIterator<Item = V>, corner_radius: Real) -> Result<Self> {
        let corner_radius = non_negative("corner radius", corner_radius)?;
        Ok(Self { form: Form::Convex { vertices: outline::convex(checked(vertices)?)?.into(), corner_radius } })
    }

    /// A polygon of equal sides whose corners are `radius` from the origin, the first of them on the x axis.
    ///
    /// # Errors
    ///
    /// If the radius is not above zero, or the sides are not from 3 to 4096.
    pub fn regular_polygon(sides: usize, radius: Real) -> Result<Self> {
        require((3..=MOST_SIDES).contains(&sides), "sides", "must be from 3 to 4096")?;
        let spoke = Vector::new(positive("radius", radius)?, 0.0);
        Self::convex((0..sides).map(|i| Rotation::from_f64(std::f64::consts::TAU * i as f64 / sides as f64) * spoke))
    }

    /// A point at the origin. A dynamic body with no other shape needs a mass, and does not turn.
    pub fn particle() -> Self {
        Self { form: Form::Particle }
    }

    /// A segment along x about the origin, solid on both sides.
    ///
    /// # Errors
    ///
    /// If the length is not above zero, or is not finite.
    pub fn line(length: Real) -> Result<Self> {
        Ok(Self { form: Form::Line { length: positive("length", length)? } })
    }

    /// Everything below y = 0.
    pub fn plane() -> Self {
        Self { form: Form::Plane }
    }

    /// Segments through these points, solid on both sides. Nothing catches on the joins.
    ///
    /// # Errors
    ///
    /// If a vertex is not finite, or there are too few different ones.
    pub fn chain<V: Into<Vector>>(vertices: impl IntoIterator<Item = V>) -> Result<Self> {
        Self::linked(checked(vertices)?, false, false)
    }

    /// A [chain](Geometry::chain) whose last point is joined to its first. It is hollow.
    ///
    /// # Errors
    ///
    /// If a vertex is not finite, or there are too few different ones.
    pub fn closed_chain<V: Into<Vector>>(vertices: impl IntoIterator<Item = V>) -> Result<Self> {
        Self::linked(checked(vertices)?, true, false)
    }

    /// A [chain](Geometry::chain) that blocks only what has its centre on the left of the way that the points run.
    /// Drawn toward +x, it is solid from the +y side.
    ///
    /// # Errors
    ///
    /// If a vertex is not finite, or there are too few different ones.
    pub fn one_sided_chain<V: Into<Vector>>(vertices: impl IntoIterator<Item = V>) -> Result<Self> {
        Self::linked(checked(vertices)?, false, true)
    }

    /// A [one-sided chain](Geometry::one_sided_chain) whose last point is joined to its first. Drawn
    /// counter-clockwise it keeps things in, and clockwise it keeps them out.
    ///
    /// # Errors
    ///
    /// If a vertex is not finite, or there are too few different ones.
    pub fn closed_one_sided_chain<V: Into<Vector>>(vertices: impl IntoIterator<Item = V>) -> Result<Self> {
        Self::linked(checked(vertices)?, true, true)
    }

    pub(crate) fn linked(vertices: Vec<Vector>, closed: bool, one_sided: bool) -> Result<Self> {
        Ok(Self { form: Form::Chain { vertices: outline::path(vertices, closed)?.into(), closed, one_sided } })
    }

    /// What this is.
    pub fn form(&self) -> &Form {
        &self.form
    }

    /// Whether this is ground that no dynamic body can be made of: a plane, a chain, a heightfield or a grid.
    pub fn is_terrain(&self) -> bool {
        matches!(self.form, Form::Plane | Form::Grid(_) | Form::Chain { .. } | Form::Heightfield { .. })
    }
}

pub(crate) fn checked<V: Into<Vector>>(vertices: impl IntoIterator<Item = V>) -> Result<Vec<Vector>> {
    vertices.into_iter().map(|vertex| finite_vector("vertex", vertex)).collect()
}
