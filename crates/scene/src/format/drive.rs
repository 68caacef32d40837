//! Limits and motors.

use jostle2d_math::Real;
use serde::{Serialize, Serializer};
use serde_with::skip_serializing_none;

use crate::fault::{At, Fault, Result, ensure};
use crate::json::{Object, Value, cap, number, object, pair};

/// Stands for an infinite bound, since JSON has no such number.
pub(super) const UNBOUNDED: &str = "none";

/// What bounds and what powers the motion that a joint leaves free.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Drive {
    pub(crate) limits: Option<[Bound; 2]>,
    pub(crate) motor: Option<Motor>,
}

impl Drive {
    pub(crate) fn read(keys: &mut Object) -> Result<Self> {
        Ok(Self {
            limits: keys.optional("limits", |value| limits(value, number))?,
            motor: keys.optional("motor", Motor::read)?,
        })
    }
}

#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct Motor {
    pub(crate) speed: Real,
    pub(crate) max_force: Bound,
    pub(crate) target: Option<Real>,
}

impl Motor {
    pub(crate) fn read(value: Value) -> Result<Self> {
        let motor = object(value, |keys| {
            Ok(Self {
                speed: keys.required("speed", number)?,
                max_force: keys.required("max_force", Bound::read_cap)?,
                target: keys.optional("target", number)?,
            })
        })?;
        let cause = "must not be negative: with a target, it is the top speed in either direction";
        ensure(motor.target.is_none() || motor.speed >= 0.0, cause).at("speed").map(|()| motor)
    }
}

pub(crate) fn limits(value: Value, read: fn(Value) -> Result<Real>) -> Result<[Bound; 2]> {
    let [lower, upper] = pair(value, "[lower, upper]", |value| bound(value, read))?;
    let (lower, upper) = (lower.unwrap_or(Real::NEG_INFINITY), upper.unwrap_or(Real::INFINITY));
    if lower > upper {
        return Err(Fault::new(format!("the limits are reversed: lower ({lower}) is above upper ({upper})")));
    }
    Ok([lower, upper].map(Bound))
}

/// A number, or "none" for no bound.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Bound(pub(crate) Real);

impl Bound {
    pub(crate) fn read_cap(value: Value) -> Result<Self> {
        Ok(Self(bound(value, cap)?.unwrap_or(Real::INFINITY)))
    }
}

impl Serialize for Bound {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        if self.0.is_infinite() { serializer.serialize_str(UNBOUNDED) } else { self.0.serialize(serializer) }
    }
}

fn bound(value: Value, read: fn(Value) -> Result<Real>) -> Result<Option<Real>> {
    if value.text().trim_matches('"') == UNBOUNDED { Ok(None) } else { read(value).map(Some) }
}
