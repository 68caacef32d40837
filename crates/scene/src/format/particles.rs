//! An entry of `particles`.

use jostle2d_math::Real;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::shape::team;
use super::{Bits, Xy, xy};
use crate::fault::{At, Fault, Result, each, ensure};
use crate::json::{Value, boolean, choice, list, non_negative, object, pair, positive, string, whole};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Integrator {
    Verlet,
    Euler,
}

const INTEGRATORS: &[(&str, Integrator)] = &[("verlet", Integrator::Verlet), ("euler", Integrator::Euler)];

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Particles {
    pub(crate) name: Option<String>,
    pub(crate) integrator: Option<Integrator>,
    pub(crate) points: Vec<Xy>,
    pub(crate) velocities: Option<Vec<Xy>>,
    pub(crate) mass: Option<Real>,
    pub(crate) radius: Option<Real>,
    pub(crate) drag: Option<Real>,
    pub(crate) friction: Option<Real>,
    pub(crate) restitution: Option<Real>,
    pub(crate) material: Option<String>,
    pub(crate) group: Option<Bits>,
    pub(crate) mask: Option<Bits>,
    pub(crate) team: Option<i32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) pinned: Vec<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) links: Vec<[u64; 2]>,
    pub(crate) stiffness: Option<Real>,
    pub(crate) damping: Option<Real>,
    pub(crate) self_collision: Option<bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) attachments: Vec<Attachment>,
}

impl Particles {
    pub(super) fn read(value: Value) -> Result<Self> {
        let system = object(value, |keys| {
            Ok(Self {
                name: keys.optional("name", string)?,
                integrator: keys.optional("integrator", |value| choice(value, INTEGRATORS))?,
                points: keys.required("points", list(xy))?,
                velocities: keys.optional("velocities", list(xy))?,
                mass: keys.optional("mass", positive)?,
                radius: keys.optional("radius", non_negative)?,
                drag: keys.optional("drag", non_negative)?,
                friction: keys.optional("friction", non_negative)?,
                restitution: keys.optional("restitution", non_negative)?,
                material: keys.optional("material", string)?,
                group: keys.optional("group", Bits::read)?,
                mask: keys.optional("mask", Bits::read)?,
                team: keys.optional("team", team)?,
                pinned: keys.list("pinned", whole)?,
                links: keys.list("links", |value| pair(value, "two point indices in [ ]", whole))?,
                stiffness: keys.optional("stiffness", non_negative)?,
                damping: keys.optional("damping", non_negative)?,
                self_collision: keys.optional("self_collision", boolean)?,
                attachments: keys.list("attachments", Attachment::read)?,
            })
        })?;
        system.check_indices().map(|()| system)
    }

    fn check_indices(&self) -> Result<()> {
        let count = self.points.len();
        let exists = |point: u64| {
            if point < count as u64 {
                return Ok(());
            }
            Err(Fault::new(format!("there is no point {point}: the system has {count}, counted from 0")))
        };
        let matches_points = self.velocities.as_ref().is_none_or(|velocities| velocities.len() == count);
        ensure(matches_points, "must hold one velocity for each point").at("velocities")?;
        each("pinned", &self.pinned, |_, &point| exists(point))?;
        each("links", &self.links, |_, &[a, b]| {
            exists(a).at(0)?;
            exists(b).at(1)?;
            ensure(a != b, "a point cannot be linked to itself")
        })?;
        each("attachments", &self.attachments, |_, attachment| exists(attachment.point).at("point"))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Attachment {
    pub(crate) point: u64,
    pub(crate) body: String,
}

impl Attachment {
    fn read(value: Value) -> Result<Self> {
        object(value, |keys| Ok(Self { point: keys.required("point", whole)?, body: keys.required("body", string)? }))
    }
}
