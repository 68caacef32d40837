//! An entry of a body's `shapes`.

use jostle2d_math::Real;
use serde::{Serialize, Serializer};
use serde_with::skip_serializing_none;

use super::geometry::GEOMETRIES;
use super::{Geometry, Xy, xy};
use crate::fault::{At, Result, ensure};
use crate::json::{Value, boolean, cap, non_negative, number, object, string, whole};

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct Shape {
    #[serde(flatten)]
    pub(crate) geometry: Geometry,
    pub(crate) position: Option<Xy>,
    pub(crate) angle: Option<Real>,
    pub(crate) density: Option<Real>,
    pub(crate) friction: Option<Real>,
    pub(crate) static_friction: Option<Real>,
    pub(crate) rolling_resistance: Option<Real>,
    pub(crate) restitution: Option<Real>,
    pub(crate) surface_velocity: Option<Real>,
    pub(crate) material: Option<String>,
    pub(crate) group: Option<Bits>,
    pub(crate) mask: Option<Bits>,
    pub(crate) team: Option<i32>,
    pub(crate) sensor: Option<bool>,
    pub(crate) sees_sensors: Option<bool>,
    pub(crate) break_impulse: Option<Real>,
    pub(crate) force_threshold: Option<Real>,
    pub(crate) responds: Option<bool>,
    pub(crate) one_way: Option<bool>,
    pub(crate) one_way_side: Option<Xy>,
    pub(crate) drops_through: Option<bool>,
    pub(crate) hooked: Option<bool>,
    pub(crate) user_data: Option<u64>,
}

impl Shape {
    pub(super) fn read(value: Value) -> Result<Self> {
        let shape = object(value, |keys| {
            Ok(Self {
                geometry: keys.tagged("type", GEOMETRIES)?,
                position: keys.optional("position", xy)?,
                angle: keys.optional("angle", number)?,
                density: keys.optional("density", non_negative)?,
                friction: keys.optional("friction", non_negative)?,
                static_friction: keys.optional("static_friction", non_negative)?,
                rolling_resistance: keys.optional("rolling_resistance", non_negative)?,
                restitution: keys.optional("restitution", non_negative)?,
                surface_velocity: keys.optional("surface_velocity", number)?,
                material: keys.optional("material", string)?,
                group: keys.optional("group", Bits::read)?,
                mask: keys.optional("mask", Bits::read)?,
                sensor: keys.optional("sensor", boolean)?,
                team: keys.optional("team", team)?,
                sees_sensors: keys.optional("sees_sensors", boolean)?,
                break_impulse: keys.optional("break_impulse", cap)?,
                force_threshold: keys.optional("force_threshold", cap)?,
                responds: keys.optional("responds", boolean)?,
                one_way: keys.optional("one_way", boolean)?,
                one_way_side: keys.optional("one_way_side", xy)?,
                drops_through: keys.optional("drops_through", boolean)?,
                hooked: keys.optional("hooked", boolean)?,
                user_data: keys.optional("user_data", whole)?,
            })
        })?;
        if let Some(side) = shape.one_way_side {
            ensure(shape.one_way.is_some(), "needs \"one_way\" beside it").at("one_way_side")?;
            ensure(side != [0.0; 2], "must not be zero").at("one_way_side")?;
        }
        shape.geometry.check().map(|()| shape)
    }
}

pub(super) fn team(value: Value) -> Result<i32> {
    let number = value.text().parse::<f64>().ok().filter(|&number| f64::from(number as i32) == number);
    number.map(|number| number as i32).ok_or_else(|| value.mismatch("a whole number of at most 31 bits, with a sign"))
}

/// A collision `group` or `mask`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bits(pub(crate) u32);

impl Bits {
    pub(crate) const ALL: Self = Self(u32::MAX);

    pub(crate) fn read(value: Value) -> Result<Self> {
        if value.text().parse() == Ok(-1.0) {
            return Ok(Self::ALL);
        }
        let bits = whole(value).ok().and_then(|bits| bits.try_into().ok());
        bits.map(Self).ok_or_else(|| value.mismatch("a whole number of at most 32 bits, or -1 for all bits"))
    }
}

impl Serialize for Bits {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        if *self == Self::ALL { serializer.serialize_i8(-1) } else { serializer.serialize_u32(self.0) }
    }
}
