//! From the format's outlines to the engine's.

use jostle2d_base::Error;
use jostle2d_geometry::{FillRule, Geometry};
use jostle2d_math::{Real, Vector, max};

use crate::fault::{At, Fault, Result, ensure};
use crate::format::{self, Xy};

/// In the scene's units: how far the edges of an SVG path may stray from its curves. A centimetre is hard to see.
const SVG_TOLERANCE: Real = 0.01;

/// Only an SVG path makes more than one.
pub(crate) fn geometries(geometry: &format::Geometry) -> Result<Vec<Geometry>> {
    use format::Geometry as Given;
    let filleted = |sharp: Geometry, corner_radius: Option<Real>| match corner_radius {
        Some(radius) => sharp.filleted(radius).at("corner_radius"),
        None => Ok(sharp),
    };
    let only = match *geometry {
        Given::Circle { radius } => Geometry::circle(radius)?,
        Given::Box { width, height, corner_radius } => filleted(Geometry::rectangle(width, height)?, corner_radius)?,
        Given::Trapezoid { bottom_width, top_width, height, corner_radius } => {
            filleted(Geometry::trapezoid(bottom_width, top_width, height)?, corner_radius)?
        }
        Given::Capsule { length, radius } => Geometry::capsule(length, radius)?,
        Given::Convex { ref vertices, padding: Some(padding), .. } => {
            Geometry::rounded_convex(vertices.iter().copied(), padding).at("vertices")?
        }
        Given::Convex { ref vertices, corner_radius, padding: None } => {
            filleted(Geometry::convex(vertices.iter().copied()).at("vertices")?, corner_radius)?
        }
        Given::Polygon { ref vertices, ref holes, parts: Some(ref parts) } => {
            let ring = |points: &Vec<Xy>| points.iter().copied().map(Vector::from).collect();
            let holes = holes.iter().flatten().map(ring).collect();
            Geometry::polygon_of_parts(ring(vertices), holes, parts.iter().map(ring).collect()).at("parts")?
        }
        Given::Polygon { ref vertices, ref holes, parts: None } => {
            Geometry::polygon(vertices.iter().copied(), holes.as_deref().unwrap_or_default()).map_err(|error| {
                let key = if matches!(error, Error::InvalidAt { name: "a hole", .. }) { "holes" } else { "vertices" };
                Fault::from(error).at(key)
            })?
        }
        Given::Svg { ref path, scale, tolerance, fill_rule } => {
            let fill_rule = match fill_rule {
                None | Some(format::FillRule::NonZero) => FillRule::NonZero,
                Some(format::FillRule::EvenOdd) => FillRule::EvenOdd,
            };
            let tolerance = svg_tolerance(scale, tolerance)?;
            let drawn = Geometry::from_svg_path_with_rule(path, tolerance, fill_rule).at("path")?;
            return drawn.iter().map(|polygon| polygon.scaled(scale.unwrap_or([1.0; 2])).at("scale")).collect();
        }
        Given::Line { length } => Geometry::line(length)?,
        Given::Grid { ref cells, cell_size } => {
            let is_solid =
                |column: u32, row: u32| cells[cells.len() - 1 - row as usize].as_bytes()[column as usize] == b'#';
            Geometry::grid(cells[0].len() as u32, cells.len() as u32, cell_size, is_solid)?
        }
        Given::Plane => Geometry::plane(),
        Given::Particle => Geometry::particle(),
        Given::Heightfield { ref heights, element_width } => {
            Geometry::heightfield(heights.iter().copied(), element_width)?
        }
        Given::Chain { ref vertices, closed, one_sided } => {
            let chain = match (closed.unwrap_or(false), one_sided.unwrap_or(false)) {
                (false, false) => Geometry::chain,
                (true, false) => Geometry::closed_chain,
                (false, true) => Geometry::one_sided_chain,
                (true, true) => Geometry::closed_one_sided_chain,
            };
            chain(vertices.iter().copied()).at("vertices")?
        }
    };
    Ok(vec![only])
}

/// The tolerance in the units of the path itself.
pub(crate) fn svg_tolerance(scale: Option<Xy>, tolerance: Option<Real>) -> Result<Real> {
    let [x, y] = scale.unwrap_or([1.0; 2]);
    ensure(x != 0.0 && y != 0.0, "must not be zero along x or y").at("scale")?;
    Ok(tolerance.unwrap_or(SVG_TOLERANCE) / max(x.abs(), y.abs()))
}
