//! Where a constraint holds its bodies.

use serde::Serialize;
use serde_with::skip_serializing_none;

use super::{Xy, not_both, xy};
use crate::fault::{Result, ensure};
use crate::json::{Object, Value};

#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct LocalAnchors {
    pub(crate) local_anchor_a: Option<Xy>,
    pub(crate) local_anchor_b: Option<Xy>,
}

impl LocalAnchors {
    pub(crate) fn a(self) -> Xy {
        self.local_anchor_a.unwrap_or_default()
    }

    pub(crate) fn b(self) -> Xy {
        self.local_anchor_b.unwrap_or_default()
    }

    pub(crate) fn check_beside(self, anchor: Option<Xy>) -> Result<()> {
        not_both(("anchor", &anchor), ("local_anchor_a", &self.local_anchor_a))?;
        not_both(("anchor", &anchor), ("local_anchor_b", &self.local_anchor_b))
    }

    pub(crate) fn read(keys: &mut Object) -> Result<Self> {
        Ok(Self {
            local_anchor_a: keys.optional("local_anchor_a", xy)?,
            local_anchor_b: keys.optional("local_anchor_b", xy)?,
        })
    }
}

/// The line that a slider or a wheel runs along: given in the world, or on the bodies.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Rail {
    pub(crate) anchor: Option<Xy>,
    pub(crate) axis: Option<Xy>,
    #[serde(flatten)]
    pub(crate) local: LocalAnchors,
    pub(crate) local_axis: Option<Xy>,
}

impl Rail {
    pub(crate) fn read(keys: &mut Object) -> Result<Self> {
        let (local, local_axis) = (LocalAnchors::read(keys)?, keys.optional("local_axis", axis)?);
        let is_in_world = local_axis.is_none();
        let anchor = keys.required_if(is_in_world, "anchor", xy)?;
        Ok(Self { anchor, axis: keys.required_if(is_in_world, "axis", axis)?, local, local_axis })
    }

    pub(crate) fn check(&self) -> Result<()> {
        not_both(("axis", &self.axis), ("local_axis", &self.local_axis))?;
        not_both(("anchor", &self.anchor), ("local_axis", &self.local_axis))?;
        self.local.check_beside(self.anchor)
    }
}

fn axis(value: Value) -> Result<Xy> {
    let axis = xy(value)?;
    ensure(axis != [0.0, 0.0], "must not be zero: an axis needs a direction").map(|()| axis)
}
