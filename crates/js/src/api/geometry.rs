//! The outlines of shapes, as plain objects.

use jostle2d::geometry::FillRule;
use jostle2d::prelude::*;
use wasm_bindgen::JsValue;

use crate::bridge::{self, Fault, Result};
use crate::options::Options;
use crate::value::{Read, list, object, words};

/// The edges of a path stray this far from its curves, as in a scene file.
const PATH_TOLERANCE: Real = 0.01;

const TYPES: &[&str] = &[
    "box",
    "capsule",
    "chain",
    "circle",
    "convex",
    "grid",
    "heightfield",
    "line",
    "particle",
    "plane",
    "polygon",
    "regularPolygon",
    "svg",
    "trapezoid",
];

words!(FillRule { "nonzero" => FillRule::NonZero, "evenodd" => FillRule::EvenOdd });

pub(super) fn read(options: &mut Options) -> Result<Geometry> {
    let vertices = |options: &mut Options| options.need::<Vec<Vector>>("vertices");
    let kind = options.kind(TYPES)?;
    let geometry = match kind {
        "box" => Geometry::rectangle(options.need("width")?, options.need("height")?),
        "capsule" => Geometry::capsule(options.need("length")?, options.need("radius")?),
        "chain" => match (vertices(options)?, options.or("loop", false)?, options.or("oneSided", false)?) {
            (vertices, false, false) => Geometry::chain(vertices),
            (vertices, true, false) => Geometry::closed_chain(vertices),
            (vertices, false, true) => Geometry::one_sided_chain(vertices),
            (vertices, true, true) => Geometry::closed_one_sided_chain(vertices),
        },
        "circle" => Geometry::circle(options.need("radius")?),
        "convex" => Geometry::rounded_convex(vertices(options)?, options.or("padding", 0.0)?),
        "grid" => return grid(&options.need::<Vec<String>>("cells")?, options.need("cellSize")?),
        "heightfield" => Geometry::heightfield(options.need::<Vec<Real>>("heights")?, options.need("elementWidth")?),
        "line" => Geometry::line(options.need("length")?),
        "particle" => Ok(Geometry::particle()),
        "plane" => Ok(Geometry::plane()),
        "polygon" => Geometry::polygon(vertices(options)?, &options.or::<Vec<Vec<Vector>>>("holes", Vec::new())?),
        "regularPolygon" => Geometry::regular_polygon(options.need("sides")?, options.need("radius")?),
        "svg" => return svg(options),
        _ => Geometry::trapezoid(options.need("bottomWidth")?, options.need("topWidth")?, options.need("height")?),
    }?;
    let has_corners = matches!(kind, "box" | "convex" | "regularPolygon" | "trapezoid");
    let radius = if has_corners { options.or("cornerRadius", 0.0)? } else { 0.0 };
    Ok(if radius == 0.0 { geometry } else { geometry.filleted(radius)? })
}

/// The first row lies at y = 0, as the first of an array does.
fn grid(rows: &[String], cell_size: Vector) -> Result<Geometry> {
    let columns = rows.first().map_or(0, String::len);
    if !rows.iter().all(|row| row.len() == columns && row.bytes().all(|cell| matches!(cell, b'#' | b'.'))) {
        return Err(Fault::new("must be rows of one length, made of # and .").at("cells"));
    }
    let is_solid = |column: u32, row: u32| rows[row as usize].as_bytes()[column as usize] == b'#';
    Ok(Geometry::grid(columns as u32, rows.len() as u32, cell_size, is_solid)?)
}

fn svg(options: &mut Options) -> Result<Geometry> {
    let (path, tolerance) = (options.need::<String>("path")?, options.or("tolerance", PATH_TOLERANCE)?);
    let polygons = Geometry::from_svg_path_with_rule(&path, tolerance, options.or("fillRule", FillRule::NonZero)?)?;
    let [polygon] = polygons.try_into().map_err(|_| Fault::new("must fill one connected area").at("path"))?;
    Ok(polygon)
}

impl Read for Geometry {
    fn read(value: &JsValue) -> Result<Self> {
        Options::parse(value, read)
    }
}

/// A geometry with the options `position` and `angle`.
pub(super) struct Placed(pub(super) Geometry, pub(super) Pose);

impl Read for Placed {
    fn read(value: &JsValue) -> Result<Self> {
        Options::parse(value, |options| Ok(Self(read(options)?, options.pose()?)))
    }
}

/// In a form that can be read again.
pub(super) fn write(geometry: &Geometry) -> JsValue {
    let outline = |vertices: &[Vector]| list(vertices.iter().copied());
    match geometry.form() {
        &Form::Circle { radius, .. } => object! { type: "circle", radius: radius },
        &Form::Rectangle { width, height, .. } => object! { type: "box", width: width, height: height },
        &Form::Capsule { length, radius, .. } => object! { type: "capsule", length: length, radius: radius },
        &Form::Line { length, .. } => object! { type: "line", length: length },
        Form::Convex { vertices, corner_radius, .. } => {
            object! { type: "convex", vertices: outline(vertices), padding: *corner_radius }
        }
        Form::Polygon(polygon) => object! {
            type: "polygon", vertices: outline(polygon.vertices()), holes: list(polygon.holes().iter().map(|hole| outline(hole))),
        },
        Form::Chain { vertices, closed, one_sided, .. } => {
            object! { type: "chain", vertices: outline(vertices), loop: *closed, oneSided: *one_sided }
        }
        Form::Heightfield { heights, element_width, .. } => {
            object! { type: "heightfield", heights: bridge::floats(heights), elementWidth: *element_width }
        }
        Form::Grid(grid) => {
            let cell = |column, row| if grid.is_solid(column, row) { '#' } else { '.' };
            let row = |row| JsValue::from((0..grid.columns()).map(|column| cell(column, row)).collect::<String>());
            object! { type: "grid", cells: list((0..grid.rows()).map(row)), cellSize: grid.cell_size() }
        }
        Form::Plane => object! { type: "plane" },
        _ => object! { type: "particle" },
    }
}
