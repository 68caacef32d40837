//! How a constraint or a contact gives under load.

use jostle2d_math::Real;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::not_both;
use crate::fault::{At, Fault, Result, ensure};
use crate::json::{Object, Value, choice, non_negative, number, object};

/// How something gives under load.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Softness {
    Rigid,
    #[serde(untagged)]
    Damping {
        stiffness: Real,
        damping: Real,
    },
    #[serde(untagged)]
    Relaxation {
        stiffness: Real,
        relaxation: Real,
    },
    #[serde(untagged)]
    Frequency {
        hertz: Real,
        damping_ratio: Real,
    },
}

impl Softness {
    pub(crate) fn read(value: Value) -> Result<Self> {
        if value.text().starts_with('"') {
            return choice(value, &[("rigid", Self::Rigid)]);
        }
        let numbers = object(value, |keys| {
            let mut read = |key| keys.optional(key, non_negative);
            Ok([read("stiffness")?, read("damping")?, read("relaxation")?, read("hertz")?, read("damping_ratio")?])
        })?;
        match numbers {
            [Some(stiffness), Some(damping), None, None, None] => Ok(Self::Damping { stiffness, damping }),
            [Some(stiffness), None, Some(relaxation), None, None] => Ok(Self::Relaxation { stiffness, relaxation }),
            [None, None, None, Some(hertz), Some(damping_ratio)] => Ok(Self::Frequency { hertz, damping_ratio }),
            _ => Err(Fault::new(
                "give \"stiffness\" with \"damping\" or with \"relaxation\", or \"hertz\" with \"damping_ratio\"",
            )),
        }
    }
}

/// The values of a contact material.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct Surface {
    pub(crate) friction: Option<Real>,
    pub(crate) static_friction: Option<Real>,
    pub(crate) rolling_resistance: Option<Real>,
    pub(crate) restitution: Option<Real>,
    pub(crate) surface_velocity: Option<Real>,
    pub(crate) stiffness: Option<Real>,
    pub(crate) relaxation: Option<Real>,
    pub(crate) friction_stiffness: Option<Real>,
    pub(crate) friction_relaxation: Option<Real>,
    pub(crate) softness: Option<Softness>,
    pub(crate) friction_softness: Option<Softness>,
}

impl Surface {
    pub(crate) fn read(keys: &mut Object) -> Result<Self> {
        Ok(Self {
            friction: keys.optional("friction", non_negative)?,
            static_friction: keys.optional("static_friction", non_negative)?,
            rolling_resistance: keys.optional("rolling_resistance", non_negative)?,
            restitution: keys.optional("restitution", non_negative)?,
            surface_velocity: keys.optional("surface_velocity", number)?,
            stiffness: keys.optional("stiffness", non_negative)?,
            relaxation: keys.optional("relaxation", non_negative)?,
            friction_stiffness: keys.optional("friction_stiffness", non_negative)?,
            friction_relaxation: keys.optional("friction_relaxation", non_negative)?,
            softness: keys.optional("softness", Softness::read)?,
            friction_softness: keys.optional("friction_softness", Softness::read)?,
        })
    }

    /// Refuses a key that would do nothing.
    pub(super) fn checked(self) -> Result<Self> {
        not_both(("stiffness", &self.stiffness), ("softness", &self.softness))?;
        not_both(("friction_stiffness", &self.friction_stiffness), ("friction_softness", &self.friction_softness))?;
        ensure(self.relaxation.is_none() || self.stiffness.is_some(), "needs \"stiffness\" beside it")
            .at("relaxation")?;
        let has_grip = self.friction_relaxation.is_none() || self.friction_stiffness.is_some();
        ensure(has_grip, "needs \"friction_stiffness\" beside it").at("friction_relaxation").map(|()| self)
    }
}
