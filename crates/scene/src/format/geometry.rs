//! The keys of a shape that give its outline.

use jostle2d_math::Real;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::{Xy, not_both, xy};
use crate::fault::{At, Fault, Result, ensure};
use crate::json::{Reader, Value, boolean, choice, list, non_negative, number, pair, positive, string};

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Geometry {
    Circle {
        radius: Real,
    },
    Box {
        width: Real,
        height: Real,
        corner_radius: Option<Real>,
    },
    Trapezoid {
        bottom_width: Real,
        top_width: Real,
        height: Real,
        corner_radius: Option<Real>,
    },
    Capsule {
        length: Real,
        radius: Real,
    },
    Convex {
        vertices: Vec<Xy>,
        corner_radius: Option<Real>,
        padding: Option<Real>,
    },
    Polygon {
        vertices: Vec<Xy>,
        holes: Option<Vec<Vec<Xy>>>,
        parts: Option<Vec<Vec<Xy>>>,
    },
    Svg {
        path: String,
        scale: Option<Xy>,
        tolerance: Option<Real>,
        fill_rule: Option<FillRule>,
    },
    Line {
        length: Real,
    },
    Grid {
        cells: Vec<String>,
        cell_size: Xy,
    },
    Plane,
    Particle,
    Heightfield {
        heights: Vec<Real>,
        element_width: Real,
    },
    Chain {
        vertices: Vec<Xy>,
        #[serde(rename = "loop")]
        closed: Option<bool>,
        one_sided: Option<bool>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum FillRule {
    NonZero,
    EvenOdd,
}

pub(super) const GEOMETRIES: &[(&str, Reader<Geometry>)] = &[
    ("circle", |keys| Ok(Geometry::Circle { radius: keys.required("radius", positive)? })),
    ("box", |keys| {
        let (width, height) = (keys.required("width", positive)?, keys.required("height", positive)?);
        Ok(Geometry::Box { width, height, corner_radius: keys.optional("corner_radius", non_negative)? })
    }),
    ("trapezoid", |keys| {
        Ok(Geometry::Trapezoid {
            bottom_width: keys.required("bottom_width", non_negative)?,
            top_width: keys.required("top_width", non_negative)?,
            height: keys.required("height", positive)?,
            corner_radius: keys.optional("corner_radius", non_negative)?,
        })
    }),
    ("capsule", |keys| {
        Ok(Geometry::Capsule { length: keys.required("length", positive)?, radius: keys.required("radius", positive)? })
    }),
    ("convex", |keys| {
        let vertices = keys.required("vertices", outline)?;
        let corner_radius = keys.optional("corner_radius", non_negative)?;
        Ok(Geometry::Convex { vertices, corner_radius, padding: keys.optional("padding", non_negative)? })
    }),
    ("polygon", |keys| {
        let vertices = keys.required("vertices", outline)?;
        let (holes, parts) = (keys.optional("holes", list(list(xy)))?, keys.optional("parts", list(outline))?);
        Ok(Geometry::Polygon { vertices, holes, parts })
    }),
    ("svg", |keys| {
        let (path, scale) = (keys.required("path", string)?, keys.optional("scale", xy)?);
        let tolerance = keys.optional("tolerance", positive)?;
        let rule = |value: Value| choice(value, &[("nonzero", FillRule::NonZero), ("evenodd", FillRule::EvenOdd)]);
        Ok(Geometry::Svg { path, scale, tolerance, fill_rule: keys.optional("fill_rule", rule)? })
    }),
    ("line", |keys| Ok(Geometry::Line { length: keys.required("length", positive)? })),
    ("grid", |keys| {
        let size = |value: Value| pair(value, "[width, height]", positive);
        Ok(Geometry::Grid { cells: keys.required("cells", cells)?, cell_size: keys.required("cell_size", size)? })
    }),
    ("plane", |_| Ok(Geometry::Plane)),
    ("particle", |_| Ok(Geometry::Particle)),
    ("heightfield", |keys| {
        let heights = keys.required("heights", heights)?;
        Ok(Geometry::Heightfield { heights, element_width: keys.required("element_width", positive)? })
    }),
    ("chain", |keys| {
        let (vertices, closed) = (keys.required("vertices", polyline)?, keys.optional("loop", boolean)?);
        Ok(Geometry::Chain { vertices, closed, one_sided: keys.optional("one_sided", boolean)? })
    }),
];

impl Geometry {
    /// Refuses keys that are impossible together.
    pub(super) fn check(&self) -> Result<()> {
        match self {
            Self::Chain { vertices, closed: Some(true), .. } => {
                ensure(spans_area(vertices), "a loop needs 3 vertices that are not on one line").at("vertices")
            }
            Self::Convex { corner_radius, padding, .. } => {
                not_both(("corner_radius", corner_radius), ("padding", padding))
            }
            Self::Trapezoid { bottom_width, top_width, .. } => {
                ensure(bottom_width + top_width > 0.0, "must be above zero when \"bottom_width\" is not")
                    .at("top_width")
            }
            _ => Ok(()),
        }
    }

    /// Its `type`, if this is ground, which has no mass and cannot be on a dynamic body.
    pub(super) fn terrain(&self) -> Option<&'static str> {
        match self {
            Self::Plane => Some("plane"),
            Self::Grid { .. } => Some("grid"),
            Self::Heightfield { .. } => Some("heightfield"),
            Self::Chain { .. } => Some("chain"),
            _ => None,
        }
    }

    pub(super) fn has_area(&self) -> bool {
        self.terrain().is_none() && !matches!(self, Self::Line { .. } | Self::Particle)
    }
}

fn outline(value: Value) -> Result<Vec<Xy>> {
    let vertices = list(xy)(value)?;
    ensure(vertices.len() >= 3, "an outline needs at least 3 vertices")?;
    ensure(spans_area(&vertices), "the outline has no area: its vertices lie on one line").map(|()| vertices)
}

fn polyline(value: Value) -> Result<Vec<Xy>> {
    let vertices = list(xy)(value)?;
    let has_length = vertices.windows(2).any(|ends| ends[0] != ends[1]);
    ensure(has_length, "a chain needs at least 2 different vertices").map(|()| vertices)
}

/// The rows of a grid as they are drawn, the top one first.
fn cells(value: Value) -> Result<Vec<String>> {
    let rows = list(string)(value)?;
    ensure(rows.first().is_some_and(|row| !row.is_empty()), "a grid needs at least one cell")?;
    for (index, row) in rows.iter().enumerate() {
        if !row.bytes().all(|cell| matches!(cell, b'#' | b'.')) {
            return Err(Fault::new(format!("row {index} may hold only # for a solid cell and . for an empty one")));
        }
        if row.len() != rows[0].len() {
            return Err(Fault::new(format!("row {index} has {} cells, but row 0 has {}", row.len(), rows[0].len())));
        }
    }
    Ok(rows)
}

fn heights(value: Value) -> Result<Vec<Real>> {
    let heights = list(number)(value)?;
    ensure(heights.len() >= 2, "a heightfield needs at least 2 heights").map(|()| heights)
}

/// Not the signed area: that of a bow tie is zero too, and its fault is that it crosses itself.
fn spans_area(vertices: &[Xy]) -> bool {
    let Some(&[x0, y0]) = vertices.first() else { return false };
    let offsets = vertices.iter().map(|&[x, y]| (f64::from(x) - f64::from(x0), f64::from(y) - f64::from(y0)));
    let mut offsets = offsets.filter(|&offset| offset != (0.0, 0.0));
    offsets.next().is_some_and(|(dx, dy)| offsets.any(|(x, y)| dx * y != dy * x))
}
