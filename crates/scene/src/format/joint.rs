//! An entry of `constraints` or `springs`. Both join two bodies, and they share their common keys and their names.

use jostle2d_math::Real;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::{JointKind, Softness};
use crate::fault::{At, Result, ensure};
use crate::json::{Object, Reader, Value, boolean, cap, object, precise, string, whole};

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct Joint {
    pub(crate) name: Option<String>,
    #[serde(flatten)]
    pub(crate) kind: JointKind,
    pub(crate) body_a: Option<String>,
    pub(crate) body_b: String,
    pub(crate) collide_connected: Option<bool>,
    pub(crate) softness: Option<Softness>,
    pub(crate) max_force: Option<Real>,
    pub(crate) break_force: Option<Real>,
    pub(crate) break_torque: Option<Real>,
    pub(crate) reference_angle: Option<f64>,
    pub(crate) phase: Option<f64>,
    pub(crate) before: Option<u64>,
    pub(crate) user_data: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) equations: Vec<EquationEdit>,
}

impl Joint {
    /// `kinds` are those of the list that it is in.
    pub(super) fn read(value: Value, kinds: &[(&'static str, Reader<JointKind>)]) -> Result<Self> {
        let joint = object(value, |keys| {
            Ok(Self {
                name: keys.optional("name", string)?,
                kind: keys.tagged("type", kinds)?,
                body_a: keys.optional("body_a", string)?,
                body_b: keys.required("body_b", string)?,
                collide_connected: keys.optional("collide_connected", boolean)?,
                softness: keys.optional("softness", Softness::read)?,
                max_force: keys.optional("max_force", cap)?,
                break_force: keys.optional("break_force", cap)?,
                break_torque: keys.optional("break_torque", cap)?,
                reference_angle: keys.optional("reference_angle", precise)?,
                phase: keys.optional("phase", precise)?,
                before: keys.optional("before", whole)?,
                user_data: keys.optional("user_data", whole)?,
                equations: keys.list("equations", |value| object(value, EquationEdit::read))?,
            })
        })?;
        ensure(joint.body_a.as_ref() != Some(&joint.body_b), "a body cannot be joined to itself").at("body_b")?;
        let is_soft_twice = joint.kind.is_spring() && joint.softness.is_some();
        ensure(!is_soft_twice, "a spring takes \"stiffness\" and \"damping\" in its place").at("softness")?;
        let cause = "is only for a type that holds, limits or drives an angle";
        ensure(joint.phase.is_none() || joint.kind.has_phase(), cause).at("phase")?;
        joint.kind.check().map(|()| joint)
    }
}

/// A change to one of a constraint's equations.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct EquationEdit {
    pub(crate) name: String,
    pub(crate) enabled: Option<bool>,
    pub(crate) softness: Option<Softness>,
}

impl EquationEdit {
    fn read(keys: &mut Object) -> Result<Self> {
        Ok(Self {
            name: keys.required("name", string)?,
            enabled: keys.optional("enabled", boolean)?,
            softness: keys.optional("softness", Softness::read)?,
        })
    }
}
