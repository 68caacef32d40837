//! An entry of a body's `shapes`.

use jostle2d_math::Real;
use serde::{Serialize, Serializer};
use serde_with::skip_serializing_none;

use super::{Xy, xy};
use crate::fault::{At, Result, ensure};
use crate::json::{Reader, Value, boolean, list, non_negative, number, object, positive, string, whole};

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Shape {
    #[serde(flatten)]
    pub(crate) geometry: Geometry,
    pub(crate) position: Option<Xy>,
    pub(crate) angle: Option<Real>,
    pub(crate) density: Option<Real>,
    pub(crate) friction: Option<Real>,
    pub(crate) static_friction: Option<Real>,
    pub(crate) rolling_resistance: Option<Real>,
    pub(crate) restitution: Option<Real>,
    pub(crate) surface_velocity: Option<Real>,
    pub(crate) material: Option<String>,
    pub(crate) group: Option<Bits>,
    pub(crate) mask: Option<Bits>,
    pub(crate) team: Option<i32>,
    pub(crate) sensor: Option<bool>,
    pub(crate) responds: Option<bool>,
    pub(crate) one_way: Option<bool>,
    pub(crate) one_way_side: Option<Xy>,
    pub(crate) drops_through: Option<bool>,
}

impl Shape {
    pub(super) fn read(value: Value) -> Result<Self> {
        let shape = object(value, |keys| {
            Ok(Self {
                geometry: keys.tagged("type", GEOMETRIES)?,
                position: keys.optional("position", xy)?,
                angle: keys.optional("angle", number)?,
                density: keys.optional("density", non_negative)?,
                friction: keys.optional("friction", non_negative)?,
                static_friction: keys.optional("static_friction", non_negative)?,
                rolling_resistance: keys.optional("rolling_resistance", non_negative)?,
                restitution: keys.optional("restitution", non_negative)?,
                surface_velocity: keys.optional("surface_velocity", number)?,
                material: keys.optional("material", string)?,
                group: keys.optional("group", Bits::read)?,
                mask: keys.optional("mask", Bits::read)?,
                sensor: keys.optional("sensor", boolean)?,
                team: keys.optional("team", team)?,
                responds: keys.optional("responds", boolean)?,
                one_way: keys.optional("one_way", boolean)?,
                one_way_side: keys.optional("one_way_side", xy)?,
                drops_through: keys.optional("drops_through", boolean)?,
            })
        })?;
        if let Some(side) = shape.one_way_side {
            ensure(shape.one_way.is_some(), "needs \"one_way\" beside it").at("one_way_side")?;
            ensure(side != [0.0; 2], "must not be zero").at("one_way_side")?;
        }
        if let Geometry::Chain { vertices, closed: Some(true), .. } = &shape.geometry {
            ensure(spans_area(vertices), "a loop needs 3 vertices that are not on one line").at("vertices")?;
        }
        Ok(shape)
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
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
    },
    Polygon {
        vertices: Vec<Xy>,
        holes: Option<Vec<Vec<Xy>>>,
    },
    Svg {
        path: String,
        scale: Option<Xy>,
        tolerance: Option<Real>,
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

const GEOMETRIES: &[(&str, Reader<Geometry>)] = &[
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
        Ok(Geometry::Convex { vertices, corner_radius: keys.optional("corner_radius", non_negative)? })
    }),
    ("polygon", |keys| {
        let vertices = keys.required("vertices", outline)?;
        Ok(Geometry::Polygon { vertices, holes: keys.optional("holes", list(outline))? })
    }),
    ("svg", |keys| {
        let (path, scale) = (keys.required("path", string)?, keys.optional("scale", xy)?);
        Ok(Geometry::Svg { path, scale, tolerance: keys.optional("tolerance", positive)? })
    }),
    ("line", |keys| Ok(Geometry::Line { length: keys.required("length", positive)? })),
    ("grid", |keys| {
        Ok(Geometry::Grid { cells: keys.required("cells", cells)?, cell_size: keys.required("cell_size", xy)? })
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
    /// Whether this is ground, which has no mass and cannot be on a dynamic body.
    pub(super) fn is_terrain(&self) -> bool {
        matches!(self, Self::Plane | Self::Grid { .. } | Self::Heightfield { .. } | Self::Chain { .. })
    }

    pub(super) fn has_area(&self) -> bool {
        !self.is_terrain() && !matches!(self, Self::Line { .. } | Self::Particle)
    }
}

pub(super) fn team(value: Value) -> Result<i32> {
    let number = value.text().parse::<f64>().ok().filter(|&number| f64::from(number as i32) == number);
    number.map(|number| number as i32).ok_or_else(|| value.mismatch("a whole number of at most 31 bits, with a sign"))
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
        let is_plain = row.bytes().all(|cell| b"#.".contains(&cell));
        ensure(is_plain, &format!("row {index} may hold only # for a solid cell and . for an empty one"))?;
        ensure(
            row.len() == rows[0].len(),
            &format!("row {index} has {} cells, but row 0 has {}", row.len(), rows[0].len()),
        )?;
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

/// A collision `group` or `mask`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bits(pub(crate) u32);

impl Bits {
    pub(crate) const ALL: Self = Self(u32::MAX);

    pub(super) fn read(value: Value) -> Result<Self> {
        if value.text().parse() == Ok(-1.0) {
            return Ok(Self::ALL);
        }
        let bits = whole(value).ok().and_then(|bits| bits.try_into().ok());
        bits.map(Self).ok_or_else(|| value.mismatch("a whole number of at most 32 bits, or -1 for all bits"))
    }
}

impl Serialize for Bits {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        if *self == Self::ALL { serializer.serialize_i8(-1) } else { serializer.serialize_u32(self.0) }
    }
}
