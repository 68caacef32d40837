//! Geometries as bytes. This layout is part of the format of saved worlds, and must not change.

use jostle2d_base::{DAMAGED, Persist, Result, non_negative, require};
use jostle2d_math::{Real, Vector};

use crate::geometry::checked;
use crate::{Form, Geometry, outline};

impl Persist for Geometry {
    fn save(&self, bytes: &mut Vec<u8>) {
        match &self.form {
            Form::Circle { radius } => (0u8, *radius).save(bytes),
            Form::Rectangle { width, height } => (1u8, *width, *height).save(bytes),
            Form::Capsule { length, radius } => (2u8, *length, *radius).save(bytes),
            Form::Convex { vertices, corner_radius } => (3u8, vertices.clone(), *corner_radius).save(bytes),
            Form::Polygon(polygon) => {
                bytes.push(4);
                polygon.vertices.save(bytes);
                [&polygon.holes, &polygon.parts].into_iter().for_each(|rings| rings.save(bytes));
            }
            Form::Particle => 5u8.save(bytes),
            Form::Line { length } => (6u8, *length).save(bytes),
            Form::Grid(grid) => (7u8, crate::TileGrid::clone(grid)).save(bytes),
            Form::Plane => 8u8.save(bytes),
            Form::Chain { vertices, closed, one_sided } => (9u8, vertices.clone(), [*closed, *one_sided]).save(bytes),
            Form::Heightfield { heights, element_width } => (10u8, heights.clone(), *element_width).save(bytes),
        }
    }

    /// Vertices are checked, but not tidied again: that could drop one more, and the copy would not be exact.
    fn load(bytes: &mut &[u8]) -> Result<Self> {
        let number = Real::load;
        match u8::load(bytes)? {
            0 => Self::circle(number(bytes)?),
            1 => Self::rectangle(number(bytes)?, number(bytes)?),
            2 => Self::capsule(number(bytes)?, number(bytes)?),
            3 => {
                let (vertices, corner_radius) =
                    (part(Vec::load(bytes)?)?.into(), non_negative("radius", number(bytes)?)?);
                Ok(Self::of(Form::Convex { vertices, corner_radius }))
            }
            4 => {
                let (vertices, [holes, parts]) = <(Vec<Vector>, [Vec<Vec<Vector>>; 2])>::load(bytes)?;
                require(!parts.is_empty(), "a polygon", "must have parts")?;
                let holes = holes.into_iter().map(checked).collect::<Result<_>>()?;
                let parts = parts.into_iter().map(part).collect::<Result<_>>()?;
                Ok(Self::of(Form::Polygon(crate::Polygon { vertices: checked(vertices)?, holes, parts }.into())))
            }
            5 => Ok(Self::particle()),
            6 => Self::line(number(bytes)?),
            7 => Ok(Self::of(Form::Grid(crate::TileGrid::load(bytes)?.into()))),
            8 => Ok(Self::plane()),
            9 => {
                let (vertices, [closed, one_sided]) = <(Vec<Vector>, [bool; 2])>::load(bytes)?;
                Ok(Self::of(Form::Chain { vertices: linked(vertices, closed)?.into(), closed, one_sided }))
            }
            10 => Self::heightfield(Vec::load(bytes)?, number(bytes)?),
            _ => Err(DAMAGED),
        }
    }
}

/// Vertices of which each has a direction to the next.
fn linked(vertices: Vec<Vector>, is_closed: bool) -> Result<Vec<Vector>> {
    let is_sound = vertices.len() >= 2 + usize::from(is_closed)
        && vertices.windows(2).all(|ends| ends[0] != ends[1])
        && !(is_closed && vertices.first() == vertices.last());
    require(is_sound, "vertices", "must be different points").and(checked(vertices))
}

fn part(vertices: Vec<Vector>) -> Result<Vec<Vector>> {
    let vertices = linked(vertices, true)?;
    require(outline::signed_area(&vertices) > 0.0, "vertices", "must enclose an area").map(|()| vertices)
}
