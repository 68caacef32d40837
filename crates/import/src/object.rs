use jostle2d_math::{Real, Vector};

use crate::Properties;

/// Something in a level: an object or a tile layer of a map, or an element or a group of a drawing.
///
/// It has one body, unless it is a marker: a point, a tile with no collision shape, or one whose `collides` is false.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Object {
    /// Tiled's name, or the `id` of SVG. It may be empty, and several objects may share it.
    pub name: String,
    /// Its class, or else that of the tile or the element that it shows.
    pub class: String,
    /// The name of its layer. In a drawing, that of the nearest named group around it.
    pub layer: String,
    /// Tiled's number for an object, which a property of the type `object` holds. Otherwise 0.
    pub id: u32,
    /// Where its middle starts, which is its body's origin. That of a tile layer is the world's origin.
    pub position: Vector,
    /// In radians, as for a body.
    pub angle: Real,
    /// Its own, and those of what it lies in.
    pub properties: Properties,
}
