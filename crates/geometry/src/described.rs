//! A geometry as serde sees it. One that is read goes through its constructor, and so is valid.

use jostle2d_base::{Error, Result, require};
use jostle2d_math::{Real, Vector};
use serde::{Deserialize, Serialize};

use crate::geometry::checked;
use crate::{Form, Geometry};

#[derive(Serialize, Deserialize)]
pub(crate) enum Described {
    Circle {
        radius: Real,
    },
    Rectangle {
        width: Real,
        height: Real,
    },
    Capsule {
        length: Real,
        radius: Real,
    },
    Convex {
        vertices: Vec<Vector>,
        corner_radius: Real,
    },
    /// With no parts, it is cut anew.
    Polygon {
        vertices: Vec<Vector>,
        #[serde(default)]
        holes: Vec<Vec<Vector>>,
        #[serde(default)]
        parts: Vec<Vec<Vector>>,
    },
    Particle,
    Line {
        length: Real,
    },
    /// Row 0 comes first. A solid cell is `#`, and an empty one `.`.
    Grid {
        rows: Vec<String>,
        cell_size: Vector,
    },
    Plane,
    Chain {
        vertices: Vec<Vector>,
        closed: bool,
        one_sided: bool,
    },
    Heightfield {
        heights: Vec<Real>,
        element_width: Real,
    },
}

impl From<Geometry> for Described {
    fn from(geometry: Geometry) -> Self {
        match geometry.form {
            Form::Circle { radius } => Self::Circle { radius },
            Form::Rectangle { width, height } => Self::Rectangle { width, height },
            Form::Capsule { length, radius } => Self::Capsule { length, radius },
            Form::Convex { vertices, corner_radius } => Self::Convex { vertices: vertices.to_vec(), corner_radius },
            Form::Polygon(all) => {
                Self::Polygon { vertices: all.vertices.clone(), holes: all.holes.clone(), parts: all.parts.clone() }
            }
            Form::Particle => Self::Particle,
            Form::Line { length } => Self::Line { length },
            Form::Grid(grid) => {
                let row = |row| {
                    (0..grid.columns()).map(|column| if grid.is_solid(column, row) { '#' } else { '.' }).collect()
                };
                Self::Grid { rows: (0..grid.rows()).map(row).collect(), cell_size: grid.cell_size() }
            }
            Form::Plane => Self::Plane,
            Form::Chain { vertices, closed, one_sided } => {
                Self::Chain { vertices: vertices.to_vec(), closed, one_sided }
            }
            Form::Heightfield { heights, element_width } => {
                Self::Heightfield { heights: heights.to_vec(), element_width }
            }
        }
    }
}

impl TryFrom<Described> for Geometry {
    type Error = Error;

    fn try_from(described: Described) -> Result<Self> {
        match described {
            Described::Circle { radius } => Self::circle(radius),
            Described::Rectangle { width, height } => Self::rectangle(width, height),
            Described::Capsule { length, radius } => Self::capsule(length, radius),
            Described::Convex { vertices, corner_radius } => Self::rounded_convex(vertices, corner_radius),
            Described::Polygon { vertices, holes, parts } if parts.is_empty() => Self::polygon(vertices, &holes),
            Described::Polygon { vertices, holes, parts } => Self::polygon_of_parts(vertices, holes, parts),
            Described::Particle => Ok(Self::particle()),
            Described::Line { length } => Self::line(length),
            Described::Grid { rows, cell_size } => {
                let columns = rows.first().map_or(0, String::len);
                let is_row = |row: &String| row.len() == columns && row.bytes().all(|cell| matches!(cell, b'#' | b'.'));
                require(rows.iter().all(is_row), "the rows of a grid", "must be equally long, and hold only # and .")?;
                Self::grid(columns as u32, rows.len() as u32, cell_size, |column, row| {
                    rows[row as usize].as_bytes()[column as usize] == b'#'
                })
            }
            Described::Plane => Ok(Self::plane()),
            Described::Chain { vertices, closed, one_sided } => Self::linked(checked(vertices)?, closed, one_sided),
            Described::Heightfield { heights, element_width } => Self::heightfield(heights, element_width),
        }
    }
}
