use std::f32::consts::FRAC_PI_2;

use jostle2d_base::{Result, non_negative, persist, positive, require};
use jostle2d_math::{Real, Rotation, Vector};
use jostle2d_world::World;

use crate::support::{limit, nominal_gravity, unit};

/// In radians: 50°, so that the 45° ramps of tile maps are well within it.
const MAX_SLOPE: Real = 0.872_664_6;

/// In radians: 0.1°. A slope that is built to be just at the limit must not fail by rounding.
const SLOPE_ROUNDING: Real = 0.001_75;

/// As a share of the height: a little below the knee.
const STEP_HEIGHT: Real = 0.2;

/// In seconds. Players press late or early by about this much, and expect the jump all the same.
const JUMP_GRACE: Real = 0.1;

/// For each unit of area. A person seen from the side has some 50 kg to the square metre, and pushes with that weight.
const STRENGTH: Real = 50.0;

/// How a [`Character`](crate::Character) moves. Each is described at the [builder's](crate::CharacterBuilder) call of
/// its name.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[expect(missing_docs, reason = "the builder has them")]
pub struct CharacterSettings {
    /// How tall it is when it does not crouch.
    pub height: Real,
    pub up: Option<Vector>,
    pub gravity: Option<Real>,
    pub top_down: bool,
    pub max_slope: Real,
    pub step_height: Real,
    pub snap_distance: Real,
    #[cfg_attr(feature = "serde", serde(with = "jostle2d_base::unbounded::cap"))]
    pub ground_acceleration: Real,
    #[cfg_attr(feature = "serde", serde(with = "jostle2d_base::unbounded::cap"))]
    pub air_acceleration: Real,
    pub jump_grace: Real,
    pub push_force: Real,
    pub least_friction: Real,
}

persist! { CharacterSettings {
    height, up, gravity, top_down, max_slope, step_height, snap_distance, ground_acceleration, air_acceleration,
    jump_grace, push_force, least_friction
} }

impl CharacterSettings {
    /// The defaults for a character of this size, but for those that depend on the world.
    pub(super) fn new(height: Real) -> Self {
        Self {
            height,
            up: None,
            gravity: None,
            top_down: false,
            max_slope: MAX_SLOPE,
            step_height: STEP_HEIGHT * height,
            snap_distance: STEP_HEIGHT * height,
            ground_acceleration: Real::INFINITY,
            air_acceleration: Real::INFINITY,
            jump_grace: JUMP_GRACE,
            push_force: 0.0,
            least_friction: 0.0,
        }
    }

    pub(super) fn usual_push_force(world: &World, size: Vector) -> Real {
        STRENGTH * size.x * size.y * nominal_gravity(world)
    }

    /// The least upward part that the normal of a floor has.
    pub(super) fn least_level(&self) -> Real {
        Rotation::new(self.max_slope + SLOPE_ROUNDING).cos()
    }

    pub(super) fn follows_gravity(&self) -> bool {
        self.up.is_none() && !self.top_down
    }

    pub(super) fn check(&self) -> Result<()> {
        positive("height", self.height).and(unit("up", self.up.unwrap_or(Vector::y())))?;
        let is_slope = (0.0..FRAC_PI_2 - 2.0 * SLOPE_ROUNDING).contains(&self.max_slope);
        require(is_slope, "max slope", "must be in radians, from 0 to less than a right angle")?;
        non_negative("gravity", self.gravity.unwrap_or(0.0))
            .and(non_negative("least friction", self.least_friction))?;
        non_negative("step height", self.step_height).and(non_negative("snap distance", self.snap_distance))?;
        limit("acceleration", self.ground_acceleration).and(limit("acceleration", self.air_acceleration))?;
        non_negative("jump grace", self.jump_grace).and(non_negative("push force", self.push_force)).map(drop)
    }
}
