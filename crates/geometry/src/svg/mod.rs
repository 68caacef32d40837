//! Polygons from the path data of an SVG drawing.

mod arc;
mod flatten;

use jostle2d_math::internal::{positive, require};
use jostle2d_math::{Real, Result, Vector};

use crate::outline::{corners, signed_area, turn};
use crate::{Form, Geometry};

/// A page of lettering. Each outline is tested against all larger ones, to see which it lies in.
const MOST_OUTLINES: usize = 2_000;

impl Geometry {
    /// The [polygons](Geometry::polygon) that SVG path data fills: the `d` attribute of a `<path>`.
    ///
    /// Curves and arcs become edges that stray from them by about `tolerance` at most. Every sub-path is closed. One
    /// inside another is a hole in it, and one inside a hole is a polygon again. The largest polygon comes first.
    ///
    /// Coordinates are kept, so y points down the drawing. [`Geometry::scaled`] with a negative y turns it upright.
    ///
    /// ```
    /// # use jostle2d_geometry::Geometry;
    /// let frame = Geometry::from_svg_path("M0 0 H4 V3 H0 Z m1 1 h1 v1 h-1 z", 0.01)?;
    /// assert_eq!(frame[0].mass_properties(1.0)?.mass, 11.0);
    /// # Ok::<(), jostle2d_math::Error>(())
    /// ```
    pub fn from_svg_path(data: &str, tolerance: Real) -> Result<Vec<Self>> {
        let sub_paths = flatten::sub_paths(data, positive("tolerance", tolerance)?.into())?;
        let rings = sub_paths.iter().map(|points| corners(points)).filter(|ring| ring.len() >= 3);
        let mut rings: Vec<_> = rings.map(|ring| (signed_area(&ring).abs(), ring)).collect();
        require(!rings.is_empty(), "SVG path data", "must enclose an area")?;
        require(rings.len() <= MOST_OUTLINES, "SVG path data", "must have at most 2,000 outlines")?;
        rings.sort_by(|a, b| b.0.total_cmp(&a.0));

        // Each outline, with its holes.
        let mut groups: Vec<(&[Vector], Vec<Vec<Vector>>)> = Vec::new();
        // For each ring so far, the group that it is the outline of.
        let mut group_of: Vec<Option<usize>> = Vec::new();
        for (index, (_, ring)) in rings.iter().enumerate() {
            let inside = point_inside(ring)?;
            let around = rings[..index].iter().rposition(|(_, larger)| encloses(larger, inside));
            if let Some(group) = around.and_then(|around| group_of[around]) {
                groups[group].1.push(ring.clone());
                group_of.push(None);
            } else {
                group_of.push(Some(groups.len()));
                groups.push((ring, Vec::new()));
            }
        }
        groups.iter().map(|(outline, holes)| Self::polygon(outline.iter().copied(), holes)).collect()
    }

    /// For scene files: how many points path data flattens to, which is quicker to learn than its polygons.
    #[doc(hidden)]
    pub fn svg_point_count(data: &str, tolerance: Real) -> Result<usize> {
        Ok(flatten::sub_paths(data, positive("tolerance", tolerance)?.into())?.iter().map(Vec::len).sum())
    }
}

/// A vertex would not do, since it may lie on the ring around this one.
fn point_inside(ring: &[Vector]) -> Result<Vector> {
    Ok(match Geometry::polygon(ring.iter().copied(), &[])?.form() {
        Form::Polygon(whole) => whole.parts[0].iter().sum::<Vector>() / whole.parts[0].len() as Real,
        _ => ring[0],
    })
}

/// Whether a ray from the point toward +x leaves the ring an odd number of times.
fn encloses(ring: &[Vector], point: Vector) -> bool {
    let edges = ring.iter().zip(ring.iter().cycle().skip(1));
    let straddling = edges.filter(|(a, b)| (a.y > point.y) != (b.y > point.y));
    straddling.filter(|&(&a, &b)| (turn(a, b, point) > 0.0) == (b.y > a.y)).count() % 2 == 1
}
