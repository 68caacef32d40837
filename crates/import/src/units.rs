//! From a file's pixels, whose y points down, to a world's units.

use jostle2d_math::{Aabb, Real, Vector, max, min};
use kurbo::{Point, Rect, Vec2};

use crate::error::{Error, Result};
use crate::limits::FARTHEST;

/// In pixels: an edge that strays this far from its curve cannot be seen to.
const UNSEEN: f64 = 0.25;

/// In metres: the same for a drawing whose pixels are large. The engine smooths over steps of this height.
const UNFELT: f64 = 0.005;

/// As shares of a curve's size: the least and the most that an edge strays. A circle gets from 500 to 50 edges.
const STRAY: [f64; 2] = [1e-5, 1e-3];

/// How a level's pixels become lengths in a world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Units {
    /// Metres, with y up and the level's lower left corner at the origin.
    Meters {
        /// From 1e-6 to 1e6.
        pixels_per_meter: Real,
    },
    /// The file's own coordinates, with y down. The world needs a `units_per_meter` and a gravity to suit.
    Pixels,
}

impl Units {
    pub(crate) fn checked(self) -> Result<Self> {
        match self {
            Self::Meters { pixels_per_meter } if !(1e-6..=1e6).contains(&pixels_per_meter) => {
                Err(Error::new(format_args!("pixels per meter must be from 1e-6 to 1e6, but is {pixels_per_meter}")))
            }
            _ => Ok(self),
        }
    }
}

/// [`Units`], for a level of a known size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    /// In a unit of the world.
    pixels: f64,
    /// −1 if the world's y points up, and 1 if down.
    y_sign: f64,
    /// The pixel at the world's origin.
    pub(crate) origin: Point,
    /// In pixels.
    coarsest: f64,
    page: Rect,
}

impl Scale {
    pub(crate) fn new(units: Units, page: Rect) -> Result<Self> {
        if !is_in_reach(page) {
            return Err(Error::new("a level must lie within 1e9 pixels of its origin"));
        }
        Ok(match units {
            Units::Meters { pixels_per_meter } => {
                let (pixels, origin) = (f64::from(pixels_per_meter), Point::new(page.x0, page.y1));
                Self { pixels, y_sign: -1.0, origin, coarsest: min(UNSEEN, UNFELT * pixels), page }
            }
            Units::Pixels => Self { pixels: 1.0, y_sign: 1.0, origin: Point::ZERO, coarsest: UNSEEN, page },
        })
    }

    pub(crate) fn length(&self, pixels: f64) -> Real {
        (pixels / self.pixels) as Real
    }

    pub(crate) fn vector(&self, pixels: Vec2) -> Vector {
        // Adding zero turns −0 into 0, which reads better in a scene file.
        Vector::new(self.length(pixels.x), self.length(self.y_sign * pixels.y) + 0.0)
    }

    pub(crate) fn point(&self, pixel: Point) -> Vector {
        self.vector(pixel - self.origin)
    }

    /// Of a turn that is clockwise on the screen, in radians.
    pub(crate) fn angle(&self, clockwise: f64) -> Real {
        (self.y_sign * clockwise) as Real + 0.0
    }

    /// The way back from [`Scale::vector`].
    pub(crate) fn to_pixels(self, vector: Vector) -> Vec2 {
        Vec2::new(vector.x.into(), self.y_sign * f64::from(vector.y)) * self.pixels
    }

    pub(crate) fn bounds(&self) -> Aabb {
        Aabb::new(self.point(self.page.origin()), self.point(Point::new(self.page.x1, self.page.y1)))
    }

    /// In pixels: how far an edge may stray from a curve that fills this box.
    pub(crate) fn tolerance(&self, bounds: Rect) -> f64 {
        let size = max(bounds.width(), bounds.height());
        max(min(self.coarsest, STRAY[1] * size), STRAY[0] * size)
    }
}

pub(crate) fn is_in_reach(bounds: Rect) -> bool {
    [bounds.x0, bounds.y0, bounds.x1, bounds.y1].iter().all(|side| side.abs() <= FARTHEST)
}
