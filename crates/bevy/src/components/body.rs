use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use jostle2d::base::{finite, finite_vector, non_negative};
use jostle2d::{BodyMut, BodyType, Locks};

use crate::mirror::Mirror;

/// A body, with the [`Collider`](crate::Collider)s on its entity and on the descendants of that.
///
/// Its `Transform` follows it, and writing that teleports it.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform, Velocity, Mirror)]
pub struct RigidBody {
    /// What moves it.
    pub body_type: BodyType,
    /// In place of the mass that the densities of its colliders give.
    pub mass: Option<f32>,
    /// In 1/s.
    pub linear_damping: f32,
    /// In 1/s.
    pub angular_damping: f32,
    /// Multiplies gravity.
    pub gravity_scale: f32,
    /// The ways in which it cannot move.
    pub locks: Locks,
    /// See [`jostle2d::Body::bullet`].
    pub is_bullet: bool,
    /// Whether it may fall asleep.
    pub allows_sleep: bool,
}

impl RigidBody {
    /// Moved by gravity, forces, contacts and joints.
    pub const DYNAMIC: Self = Self {
        body_type: BodyType::Dynamic,
        mass: None,
        linear_damping: 0.0,
        angular_damping: 0.0,
        gravity_scale: 1.0,
        locks: Locks::empty(),
        is_bullet: false,
        allows_sleep: true,
    };

    /// Moved by its [`Velocity`] alone.
    pub const KINEMATIC: Self = Self { body_type: BodyType::Kinematic, ..Self::DYNAMIC };

    /// Moved by nothing. A collider with no body above it makes one of these.
    pub const STATIC: Self = Self { body_type: BodyType::Static, ..Self::DYNAMIC };

    pub(crate) fn apply(&self, body: &mut BodyMut<'_>) -> jostle2d::Result<()> {
        non_negative("linear damping", self.linear_damping)
            .and(non_negative("angular damping", self.angular_damping))?;
        finite("gravity scale", self.gravity_scale)?;
        // A dynamic body has a mass at every moment.
        if self.body_type == BodyType::Dynamic || self.mass.is_some() {
            body.set_mass(self.mass)?;
        }
        body.set_body_type(self.body_type)?;
        body.set_mass(self.mass)?;
        body.set_linear_damping(self.linear_damping)?;
        body.set_angular_damping(self.angular_damping)?;
        body.set_gravity_scale(self.gravity_scale)?;
        body.set_locks(self.locks);
        body.set_bullet(self.is_bullet);
        body.set_allow_sleep(self.allows_sleep);
        Ok(())
    }
}

impl Default for RigidBody {
    fn default() -> Self {
        Self::DYNAMIC
    }
}

/// How a body moves, in the world's frame. It follows the body, and writing it sets the body going.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Velocity {
    /// Of the centre of mass.
    pub linear: Vec2,
    /// In rad/s, counter-clockwise.
    pub angular: f32,
}

impl Velocity {
    /// With no spin.
    pub fn linear(x: f32, y: f32) -> Self {
        Self { linear: Vec2::new(x, y), angular: 0.0 }
    }
}

/// What pushes a body in the next step, at its centre of mass. The step clears it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Forces {
    /// Acts throughout the step.
    pub force: Vec2,
    /// Acts throughout the step.
    pub torque: f32,
    /// Acts at its start.
    pub impulse: Vec2,
    /// Acts at its start.
    pub angular_impulse: f32,
}

impl Forces {
    pub(crate) fn apply(&self, body: &mut BodyMut<'_>) -> jostle2d::Result<()> {
        finite_vector("force", self.force).and(finite("torque", self.torque))?;
        finite("angular impulse", self.angular_impulse)?;
        body.apply_impulse(self.impulse)?;
        body.apply_angular_impulse(self.angular_impulse)?;
        body.apply_force(self.force)?;
        body.apply_torque(self.torque)
    }
}
