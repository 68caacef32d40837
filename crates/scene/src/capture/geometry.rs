//! Outlines. They come as the engine holds them, so a trapezoid is a `convex` and an SVG path a `polygon`.

use jostle2d_geometry::{Form, Geometry, TileGrid};
use jostle2d_math::Vector;

use super::{unknown, unless};
use crate::Error;
use crate::format::{Geometry as Described, Xy};

pub(super) fn describe(geometry: &Geometry) -> Result<Described, Error> {
    Ok(match *geometry.form() {
        Form::Circle { radius, .. } => Described::Circle { radius },
        Form::Rectangle { width, height, .. } => Described::Box { width, height, corner_radius: None },
        Form::Capsule { length, radius, .. } => Described::Capsule { length, radius },
        Form::Convex { ref vertices, corner_radius, .. } => {
            Described::Convex { vertices: points(vertices), corner_radius: None, padding: unless(corner_radius, 0.0) }
        }
        Form::Polygon(ref polygon) => {
            let (vertices, holes, parts) = (polygon.vertices(), polygon.holes(), polygon.parts());
            // One that has been stretched keeps parts that cutting it anew would not give.
            let is_cut_alike = Geometry::polygon(vertices.iter().copied(), holes).as_ref() == Ok(geometry);
            let rings = |rings: &[Vec<Vector>]| rings.iter().map(|ring| points(ring)).collect();
            let (holes, parts) = (unless(rings(holes), Vec::new()), (!is_cut_alike).then(|| rings(parts)));
            Described::Polygon { vertices: points(vertices), holes, parts }
        }
        Form::Particle => Described::Particle,
        Form::Line { length, .. } => Described::Line { length },
        Form::Grid(ref grid) => Described::Grid { cells: cells(grid), cell_size: grid.cell_size().into() },
        Form::Plane => Described::Plane,
        Form::Chain { ref vertices, closed, one_sided, .. } => Described::Chain {
            vertices: points(vertices),
            closed: unless(closed, false),
            one_sided: unless(one_sided, false),
        },
        Form::Heightfield { ref heights, element_width, .. } => {
            Described::Heightfield { heights: heights.to_vec(), element_width }
        }
        _ => return Err(unknown("a shape of a form that came after the format")),
    })
}

fn points(vertices: &[Vector]) -> Vec<Xy> {
    vertices.iter().map(|&vertex| vertex.into()).collect()
}

fn cells(grid: &TileGrid) -> Vec<String> {
    let row = |row| (0..grid.columns()).map(|column| if grid.is_solid(column, row) { '#' } else { '.' }).collect();
    (0..grid.rows()).rev().map(row).collect()
}
