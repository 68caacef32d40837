//! A body's `character`.

use jostle2d_math::Real;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::{Xy, xy};
use crate::fault::{Result, ensure};
use crate::json::{Value, boolean, cap, non_negative, number, object, positive};

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct Character {
    pub(crate) walk: Option<Real>,
    pub(crate) velocity: Option<Xy>,
    pub(crate) crouch: Option<Real>,
    pub(crate) height: Option<Real>,
    pub(crate) up: Option<Xy>,
    pub(crate) gravity: Option<Real>,
    pub(crate) top_down: Option<bool>,
    pub(crate) max_slope: Option<Real>,
    pub(crate) step_height: Option<Real>,
    pub(crate) snap_distance: Option<Real>,
    pub(crate) ground_acceleration: Option<Real>,
    pub(crate) air_acceleration: Option<Real>,
    pub(crate) jump_grace: Option<Real>,
    pub(crate) push_force: Option<Real>,
    pub(crate) least_friction: Option<Real>,
}

impl Character {
    pub(super) fn read(value: Value) -> Result<Self> {
        object(value, |keys| {
            Ok(Self {
                walk: keys.optional("walk", number)?,
                velocity: keys.optional("velocity", xy)?,
                crouch: keys.optional("crouch", positive)?,
                height: keys.optional("height", positive)?,
                up: keys.optional("up", up)?,
                gravity: keys.optional("gravity", non_negative)?,
                top_down: keys.optional("top_down", boolean)?,
                max_slope: keys.optional("max_slope", non_negative)?,
                step_height: keys.optional("step_height", non_negative)?,
                snap_distance: keys.optional("snap_distance", non_negative)?,
                ground_acceleration: keys.optional("ground_acceleration", cap)?,
                air_acceleration: keys.optional("air_acceleration", cap)?,
                jump_grace: keys.optional("jump_grace", non_negative)?,
                push_force: keys.optional("push_force", non_negative)?,
                least_friction: keys.optional("least_friction", non_negative)?,
            })
        })
    }
}

fn up(value: Value) -> Result<Xy> {
    xy(value).and_then(|up| ensure(up != [0.0; 2], "must not be zero").map(|()| up))
}
