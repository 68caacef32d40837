//! Polygons from the path data of an SVG drawing.

mod arc;
mod crossings;
mod flatten;

use jostle2d_base::{Result, positive, require};
use jostle2d_math::{Real, Vector};

use crate::drawing::Drawing;
use crate::{FillRule, Geometry};

impl Geometry {
    /// The [polygons](Geometry::polygon) that SVG path data fills, by the nonzero rule: the `d` attribute of a `<path>`.
    ///
    /// Curves and arcs become edges that stray from them by about `tolerance` at most. Every sub-path is closed, and
    /// they may cross, overlap and repeat. The polygons do not overlap, and the largest comes first.
    ///
    /// Coordinates are kept, so y points down the drawing. [`Geometry::scaled`] with a negative y turns it upright.
    ///
    /// ```
    /// # use jostle2d_geometry::Geometry;
    /// let frame = Geometry::from_svg_path("M0 0 H4 V3 H0 Z m1 1 v1 h1 v-1 z", 0.01)?;
    /// assert_eq!(frame[0].mass_properties(1.0)?.mass, 11.0);
    /// # Ok::<(), jostle2d_base::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the data cannot be read, encloses no area or is past a limit, or the tolerance is not above zero.
    pub fn from_svg_path(data: &str, tolerance: Real) -> Result<Vec<Self>> {
        Self::from_svg_path_with_rule(data, tolerance, FillRule::NonZero)
    }

    /// [`Geometry::from_svg_path`], for a path with a `fill-rule`.
    ///
    /// ```
    /// # use jostle2d_geometry::{FillRule, Geometry};
    /// let both_clockwise = "M0 0 H4 V3 H0 Z m1 1 h1 v1 h-1 z";
    /// let frame = Geometry::from_svg_path_with_rule(both_clockwise, 0.01, FillRule::EvenOdd)?;
    /// assert_eq!(frame[0].mass_properties(1.0)?.mass, 11.0);
    /// # Ok::<(), jostle2d_base::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Geometry::from_svg_path`].
    pub fn from_svg_path_with_rule(data: &str, tolerance: Real, fill_rule: FillRule) -> Result<Vec<Self>> {
        let drawing = Drawing::new(&FlatPath::new(data, tolerance)?.0);
        crossings::count(drawing.rings())?;
        let polygons = drawing.fill(fill_rule, tolerance.into())?;
        require(!polygons.is_empty(), "SVG path data", "must enclose an area").map(|()| polygons)
    }
}

/// Path data as lists of points, whose size is quicker to learn than its polygons.
#[derive(Debug)]
pub struct FlatPath(Vec<Vec<Vector>>);

impl FlatPath {
    /// Its edges stray from the curves by about `tolerance` at most.
    pub fn new(data: &str, tolerance: Real) -> Result<Self> {
        flatten::sub_paths(data, positive("tolerance", tolerance)?.into()).map(Self)
    }

    /// Of all its sub-paths.
    pub fn point_count(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    /// How often its edges cross, unless that is too often to fill it.
    pub fn crossing_count(&self) -> Result<usize> {
        crossings::count(Drawing::new(&self.0).rings())
    }
}
