//! What an entry of `particles` has for being a fluid.

use jostle2d_math::Real;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::{Xy, xy};
use crate::fault::Result;
use crate::json::{Object, list, non_negative, positive};

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct Fluid {
    pub(crate) density: Option<Real>,
    pub(crate) viscosity: Option<Real>,
    pub(crate) surface_tension: Option<Real>,
}

impl Fluid {
    pub(super) fn read(keys: &mut Object) -> Result<Self> {
        Ok(Self {
            density: keys.optional("density", positive)?,
            viscosity: keys.optional("viscosity", non_negative)?,
            surface_tension: keys.optional("surface_tension", non_negative)?,
        })
    }
}

/// A polygon that is filled with the fluid.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct Fill {
    pub(crate) vertices: Vec<Xy>,
}

impl Fill {
    pub(super) fn read(keys: &mut Object) -> Result<Self> {
        Ok(Self { vertices: keys.required("vertices", list(xy))? })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct Emitter {
    pub(crate) position: Xy,
    pub(crate) velocity: Xy,
    pub(crate) width: Real,
}

impl Emitter {
    pub(super) fn read(keys: &mut Object) -> Result<Self> {
        Ok(Self {
            position: keys.required("position", xy)?,
            velocity: keys.required("velocity", xy)?,
            width: keys.required("width", positive)?,
        })
    }
}
