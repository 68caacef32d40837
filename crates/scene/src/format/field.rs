//! An entry of `fields`.

use jostle2d_math::Real;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::{Bits, Xy, xy};
use crate::fault::{Result, ensure};
use crate::json::{Reader, Value, boolean, non_negative, number, object, pair, positive};

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct Field {
    #[serde(flatten)]
    pub(crate) kind: FieldKind,
    pub(crate) mask: Option<Bits>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum FieldKind {
    Water { area: [Xy; 2], density: Real, drag: Option<Real>, flow: Option<Xy> },
    Wind { velocity: Xy, density: Option<Real>, area: Option<[Xy; 2]> },
    PointGravity { center: Xy, radius: Real, acceleration: Real, range: Option<Real>, uniform: Option<bool> },
}

const KINDS: &[(&str, Reader<FieldKind>)] = &[
    ("water", |keys| {
        let (area, density) = (keys.required("area", area)?, keys.required("density", non_negative)?);
        Ok(FieldKind::Water {
            area,
            density,
            drag: keys.optional("drag", non_negative)?,
            flow: keys.optional("flow", xy)?,
        })
    }),
    ("wind", |keys| {
        let (velocity, density) = (keys.required("velocity", xy)?, keys.optional("density", non_negative)?);
        Ok(FieldKind::Wind { velocity, density, area: keys.optional("area", area)? })
    }),
    ("point_gravity", |keys| {
        Ok(FieldKind::PointGravity {
            center: keys.required("center", xy)?,
            radius: keys.required("radius", positive)?,
            acceleration: keys.required("acceleration", number)?,
            range: keys.optional("range", positive)?,
            uniform: keys.optional("uniform", boolean)?,
        })
    }),
];

impl Field {
    pub(super) fn read(value: Value) -> Result<Self> {
        object(value, |keys| Ok(Self { kind: keys.tagged("type", KINDS)?, mask: keys.optional("mask", Bits::read)? }))
    }
}

fn area(value: Value) -> Result<[Xy; 2]> {
    let corners @ [a, b] = pair(value, "two opposite corners", xy)?;
    ensure(a[0] != b[0] && a[1] != b[1], "must have a width and a height").map(|()| corners)
}
