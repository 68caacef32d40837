use jostle2d_base::{Result, finite, non_negative, persist};
use jostle2d_math::Real;

use crate::Softness;

/// What happens where two materials meet. Each value that it gives replaces the rule for mixing the two shapes' own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ContactMaterial {
    /// In place of the square root of the product of the shapes' frictions.
    pub friction: Option<Real>,
    /// In place of the like mean of the shapes' static frictions. If only `friction` is given, that serves at rest too.
    pub static_friction: Option<Real>,
    /// In place of the larger of the shapes' rolling resistances.
    pub rolling_resistance: Option<Real>,
    /// In place of the larger of the shapes' restitutions.
    pub restitution: Option<Real>,
    /// In place of the sum of the shapes' surface velocities.
    pub surface_velocity: Option<Real>,
    /// In place of a rigid contact; see [`ContactSoftness::normal`](crate::ContactSoftness::normal).
    pub softness: Option<Softness>,
    /// In place of a rigid grip; see [`ContactSoftness::friction`](crate::ContactSoftness::friction).
    pub friction_softness: Option<Softness>,
}

persist!(ContactMaterial {
    friction,
    static_friction,
    rolling_resistance,
    restitution,
    surface_velocity,
    softness,
    friction_softness
});

impl ContactMaterial {
    /// One that gives no values.
    pub fn new() -> Self {
        Self::default()
    }

    /// This, with Coulomb's coefficient.
    #[must_use]
    pub fn friction(self, friction: Real) -> Self {
        Self { friction: Some(friction), ..self }
    }

    /// This, with the coefficient for surfaces that are at rest on each other.
    #[must_use]
    pub fn static_friction(self, static_friction: Real) -> Self {
        Self { static_friction: Some(static_friction), ..self }
    }

    /// This, with a resistance to rolling: the torque over the normal force and the radius.
    #[must_use]
    pub fn rolling_resistance(self, rolling_resistance: Real) -> Self {
        Self { rolling_resistance: Some(rolling_resistance), ..self }
    }

    /// This, with the share of the speed of an impact that comes back.
    #[must_use]
    pub fn restitution(self, restitution: Real) -> Self {
        Self { restitution: Some(restitution), ..self }
    }

    /// This, with a speed at which each surface carries the other clockwise round itself.
    #[must_use]
    pub fn surface_velocity(self, surface_velocity: Real) -> Self {
        Self { surface_velocity: Some(surface_velocity), ..self }
    }

    /// This, with a softness along the normal.
    #[must_use]
    pub fn softness(self, softness: Softness) -> Self {
        Self { softness: Some(softness), ..self }
    }

    /// This, with a softness of the grip.
    #[must_use]
    pub fn friction_softness(self, softness: Softness) -> Self {
        Self { friction_softness: Some(softness), ..self }
    }

    /// Says what is wrong with the numbers, if anything.
    pub fn check(&self) -> Result<()> {
        non_negative("friction", self.friction.unwrap_or_default())?;
        non_negative("static friction", self.static_friction.unwrap_or_default())?;
        non_negative("rolling resistance", self.rolling_resistance.unwrap_or_default())?;
        non_negative("restitution", self.restitution.unwrap_or_default())?;
        finite("surface velocity", self.surface_velocity.unwrap_or_default())?;
        self.softness.unwrap_or_default().check().and(self.friction_softness.unwrap_or_default().check())
    }
}
