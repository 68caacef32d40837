//! A character's three outlines.
//!
//! ```text
//!   ╭───────╮   its size, as the user gave it, which touches the ground
//!   │╭─────╮│   its *hull*, half a skin within: the shape of its body, which touches only what presses on it
//!   ││╭───╮││   its *core*, a whole skin within: what it casts, and which never starts in contact
//! ```

use std::f32::consts::FRAC_PI_2;

use jostle2d_base::{Error, Result};
use jostle2d_geometry::{Form, Geometry};
use jostle2d_math::{Real, Vector, max};
use jostle2d_world::BodyRef;

/// As a share of the lesser of width and height: far above rounding, and too thin to see.
pub(super) const SKIN: Real = 0.01;

/// In skins. A box meets one-way platforms with a slab of this height, which a drop through them must not clear.
const SOLE_HEIGHT: Real = 8.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Figure {
    pub(super) core: Geometry,
    /// How the core and the hull are turned in the body.
    pub(super) core_angle: Real,
    /// The bottom of the core. Only that meets one-way platforms, so the head may be in one while the feet land on another.
    pub(super) sole: Geometry,
    /// How far below the middle the sole's origin is.
    pub(super) sole_depth: Real,
    pub(super) half_size: Vector,
    /// Of the bottom, with the skin. It is zero for a box.
    pub(super) radius: Real,
    pub(super) skin: Real,
}

impl Figure {
    /// One that is round is no lower than it is wide.
    pub(super) fn new(size: Vector, is_round: bool) -> Result<Self> {
        let half_size = 0.5 * if is_round { Vector::new(size.x, max(size.y, size.x)) } else { size };
        let (skin, radius) = (2.0 * SKIN * half_size.min(), if is_round { half_size.x } else { 0.0 });
        let core = inset(half_size, is_round, skin)?;
        let (sole, sole_depth, core_angle) = match is_round {
            true => (Geometry::circle(radius - skin)?, half_size.y - radius, FRAC_PI_2),
            false => (
                Geometry::rectangle(size.x - 2.0 * skin, SOLE_HEIGHT * skin)?,
                half_size.y - skin - 0.5 * SOLE_HEIGHT * skin,
                0.0,
            ),
        };
        Ok(Self { core, core_angle, sole, sole_depth, half_size, radius, skin })
    }

    /// The one whose hull is a body's first shape, or is the box round that.
    pub(super) fn of(body: BodyRef<'_>) -> Result<Self> {
        let shape = body.shapes().next().ok_or(Error::invalid("a character's body", "must have a shape"))?;
        let bounds = shape.geometry().aabb(shape.offset());
        let hull = 2.0 * bounds.min.abs().sup(&bounds.max.abs());
        let is_round =
            matches!(shape.geometry().form(), Form::Circle { .. } | Form::Capsule { .. }) && hull.y >= hull.x;
        Self::new(hull.add_scalar(hull.min() * (SKIN / (1.0 - SKIN))), is_round)
    }

    pub(super) fn size(&self) -> Vector {
        2.0 * self.half_size
    }

    pub(super) fn with_height(&self, height: Real) -> Result<Self> {
        Self::new(Vector::new(self.size().x, height), self.radius > 0.0)
    }

    pub(super) fn hull(&self) -> Result<Geometry> {
        inset(self.half_size, self.radius > 0.0, 0.5 * self.skin)
    }
}

fn inset(half_size: Vector, is_round: bool, depth: Real) -> Result<Geometry> {
    match 2.0 * (half_size.y - half_size.x) {
        _ if !is_round => Geometry::rectangle(2.0 * (half_size.x - depth), 2.0 * (half_size.y - depth)),
        length if length > 0.0 => Geometry::capsule(length, half_size.x - depth),
        _ => Geometry::circle(half_size.x - depth),
    }
}
