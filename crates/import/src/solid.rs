//! From figures in pixels to the engine's geometry.

use jostle2d_base::{Error, Result, require};
use jostle2d_geometry::{FillRule, Form, Geometry};
use jostle2d_math::{Real, Vector};
use kurbo::{Affine, Point, Vec2};

use crate::figure::{Figure, length};
use crate::units::Scale;

/// As a share: lengths that differ by less were meant to be equal, and were rounded by an editor.
const ROUNDING: f64 = 1e-5;

/// In pixels: the side of the specks that are dropped where edges cross.
const SPECK: Real = 0.01;

/// A geometry, and its place on a body.
#[derive(Clone, Debug)]
pub(crate) struct Solid {
    pub(crate) geometry: Geometry,
    pub(crate) position: Vector,
    pub(crate) angle: Real,
}

impl Solid {
    pub(crate) fn at(position: Vector, geometry: Geometry) -> Self {
        Self { geometry, position, angle: 0.0 }
    }

    /// The solids of a figure in its body's frame. An area may fall into several.
    pub(crate) fn all_of(figure: &Figure, scale: &Scale) -> Result<Vec<Self>> {
        let in_place = |geometry| Self::at(Vector::zeros(), geometry);
        match figure {
            Figure::Box { frame, rounding } => match Self::exact(*frame, *rounding, scale) {
                Some(solid) => Ok(vec![solid]),
                None => Self::all_of(&figure.flattened(scale), scale),
            },
            Figure::Area { rings, rule } => {
                let factors = scale.vector(Vec2::new(1.0, 1.0));
                fill(rings, *rule)?.iter().map(|polygon| Ok(in_place(simplest(polygon.scaled(factors)?)))).collect()
            }
            Figure::Line { points, is_closed } => {
                let vertices = || points.iter().map(|point| scale.vector(point.to_vec2()));
                // A line that goes out and straight back encloses nothing.
                let ring = (*is_closed && !is_straight(points)).then(|| Geometry::closed_chain(vertices()));
                Ok(vec![in_place(ring.unwrap_or_else(|| Geometry::chain(vertices()))?)])
            }
        }
    }

    /// A rectangle, a circle or a capsule, if a box is one.
    pub(crate) fn exact(frame: Affine, rounding: Vec2, scale: &Scale) -> Option<Self> {
        let [a, b, c, d, x, y] = frame.as_coeffs();
        let mut axes = [(Vec2::new(a, b), rounding.x), (Vec2::new(c, d), rounding.y)];
        // A capsule lies along x. Anything else is turned as little as it can be.
        let is_upright = b.abs() > a.abs();
        if rounding.x > rounding.y || (rounding.x == rounding.y && is_upright) {
            axes.reverse();
        }
        let [(along, end_share), (across, side_share)] = axes;
        let (half_length, half_width) = (length(along), length(across));
        let (end_radius, radius) = (end_share * half_length, side_share * half_width);
        let is_square = along.dot(across).abs() <= ROUNDING * half_length * half_width;
        if !is_square || (end_radius - radius).abs() > ROUNDING * radius {
            return None;
        }
        let mut angle = scale.angle(libm::atan(along.y / along.x));
        let geometry = if radius == 0.0 {
            Geometry::rectangle(scale.length(2.0 * half_length), scale.length(2.0 * half_width))
        } else if end_share == 1.0 {
            angle = 0.0;
            Geometry::circle(scale.length(radius))
        } else {
            Geometry::capsule(scale.length(2.0 * (half_length - radius)), scale.length(radius))
        };
        Some(Self { geometry: geometry.ok()?, position: scale.vector(Vec2::new(x, y)), angle })
    }

    pub(crate) fn vertex_count(&self) -> usize {
        match self.geometry.form() {
            Form::Polygon(polygon) => polygon.vertices().len() + polygon.holes().iter().map(Vec::len).sum::<usize>(),
            Form::Convex { vertices, .. } | Form::Chain { vertices, .. } => vertices.len(),
            _ => 1,
        }
    }
}

/// The polygons that rings fill, in pixels. Path data is the way in to the engine's union of outlines.
pub(crate) fn fill(rings: &[Vec<Point>], rule: FillRule) -> Result<Vec<Geometry>> {
    require(rings.iter().any(|ring| !is_straight(ring)), "an outline", "must enclose an area")?;
    let mut data = String::new();
    for ring in rings.iter().filter(|ring| !ring.is_empty()) {
        data.push('M');
        data.extend(ring.iter().map(|point| format!("{} {} ", point.x as Real, point.y as Real)));
    }
    Geometry::from_svg_path_with_rule(&data, SPECK, rule).map_err(|error| match error {
        // The author of a map has seen no path data.
        Error::Invalid { requirement, .. } => Error::invalid("an outline", requirement),
        _ => error,
    })
}

/// Whether points lie on one line, and so enclose nothing.
pub(crate) fn is_straight(points: &[Point]) -> bool {
    let Some(&first) = points.first() else { return true };
    let spokes = || points.iter().map(|&point| point - first);
    let longest = spokes().max_by(|a, b| a.hypot2().total_cmp(&b.hypot2())).unwrap_or_default();
    spokes().all(|spoke| spoke.cross(longest).abs() <= f64::from(Real::EPSILON) * longest.hypot2())
}

fn simplest(geometry: Geometry) -> Geometry {
    match geometry.form() {
        Form::Polygon(polygon) if polygon.parts().len() == 1 => {
            Geometry::convex(polygon.parts()[0].iter().copied()).unwrap_or(geometry)
        }
        _ => geometry,
    }
}
