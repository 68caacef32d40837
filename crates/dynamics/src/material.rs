use jostle2d_base::{Result, finite, non_negative, persist, setters};
use jostle2d_math::Real;

use crate::Softness;

/// What happens where two materials meet. Each value that it gives replaces the rule for mixing the two shapes' own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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

persist! { ContactMaterial {
    friction, static_friction, rolling_resistance, restitution, surface_velocity, softness, friction_softness
} }

impl ContactMaterial {
    /// One that gives no values.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// This, with Coulomb's coefficient.
        fn friction(friction: Real) => friction = Some(friction);
        /// This, with the coefficient for surfaces that are at rest on each other.
        fn static_friction(static_friction: Real) => static_friction = Some(static_friction);
        /// This, with a resistance to rolling: the torque over the normal force and the radius.
        fn rolling_resistance(rolling_resistance: Real) => rolling_resistance = Some(rolling_resistance);
        /// This, with the share of the speed of an impact that comes back.
        fn restitution(restitution: Real) => restitution = Some(restitution);
        /// This, with a speed at which each surface carries the other clockwise round itself.
        fn surface_velocity(surface_velocity: Real) => surface_velocity = Some(surface_velocity);
        /// This, with a softness along the normal.
        fn softness(softness: Softness) => softness = Some(softness);
        /// This, with a softness of the grip.
        fn friction_softness(softness: Softness) => friction_softness = Some(softness);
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
