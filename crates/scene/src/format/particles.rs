//! An entry of `particles`.

use jostle2d_math::Real;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::fluid::{Emitter, Fill, Fluid};
use super::shape::team;
use super::{Bits, Xy, count, not_both, xy};
use crate::fault::{At, Fault, Result, each, ensure};
use crate::json::{Object, Value, boolean, choice, list, non_negative, object, pair, positive, string, whole};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Integrator {
    Verlet,
    Euler,
}

const INTEGRATORS: &[(&str, Integrator)] = &[("verlet", Integrator::Verlet), ("euler", Integrator::Euler)];

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct Particles {
    pub(crate) name: Option<String>,
    pub(crate) integrator: Option<Integrator>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) points: Vec<Xy>,
    pub(crate) velocities: Option<Vec<Xy>>,
    pub(crate) mass: Option<Real>,
    pub(crate) radius: Option<Real>,
    pub(crate) masses: Option<Vec<Real>>,
    pub(crate) radii: Option<Vec<Real>>,
    pub(crate) substeps: Option<u32>,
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
    pub(crate) ghosts: Vec<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) links: Vec<[u64; 2]>,
    pub(crate) stiffness: Option<Real>,
    pub(crate) damping: Option<Real>,
    pub(crate) lengths: Option<Vec<Real>>,
    pub(crate) tear_strain: Option<Real>,
    pub(crate) tear_force: Option<Real>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) link_laws: Vec<LinkLaw>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) areas: Vec<Area>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) ghost_links: Vec<u64>,
    pub(crate) self_collision: Option<bool>,
    pub(crate) fluid: Option<Fluid>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) fills: Vec<Fill>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) emitters: Vec<Emitter>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) drains: Vec<[Xy; 2]>,
    pub(crate) events: Option<bool>,
    pub(crate) asleep: Option<bool>,
    pub(crate) user_data: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) attachments: Vec<Attachment>,
}

impl Particles {
    pub(super) fn read(value: Value) -> Result<Self> {
        let system = object(value, |keys| {
            Ok(Self {
                name: keys.optional("name", string)?,
                integrator: keys.optional("integrator", |value| choice(value, INTEGRATORS))?,
                points: keys.list("points", xy)?,
                velocities: keys.optional("velocities", list(xy))?,
                mass: keys.optional("mass", positive)?,
                radius: keys.optional("radius", non_negative)?,
                masses: keys.optional("masses", list(positive))?,
                radii: keys.optional("radii", list(non_negative))?,
                substeps: keys.optional("substeps", count)?,
                drag: keys.optional("drag", non_negative)?,
                friction: keys.optional("friction", non_negative)?,
                restitution: keys.optional("restitution", non_negative)?,
                material: keys.optional("material", string)?,
                group: keys.optional("group", Bits::read)?,
                mask: keys.optional("mask", Bits::read)?,
                team: keys.optional("team", team)?,
                pinned: keys.list("pinned", whole)?,
                ghosts: keys.list("ghosts", whole)?,
                links: keys.list("links", |value| pair(value, "two point indices in [ ]", whole))?,
                stiffness: keys.optional("stiffness", non_negative)?,
                damping: keys.optional("damping", non_negative)?,
                lengths: keys.optional("lengths", list(non_negative))?,
                tear_strain: keys.optional("tear_strain", positive)?,
                tear_force: keys.optional("tear_force", positive)?,
                link_laws: keys.list("link_laws", |value| object(value, LinkLaw::read))?,
                areas: keys.list("areas", |value| object(value, Area::read))?,
                ghost_links: keys.list("ghost_links", whole)?,
                self_collision: keys.optional("self_collision", boolean)?,
                fluid: keys.optional("fluid", |value| object(value, Fluid::read))?,
                fills: keys.list("fills", |value| object(value, Fill::read))?,
                emitters: keys.list("emitters", |value| object(value, Emitter::read))?,
                drains: keys.list("drains", |value| pair(value, "two corners in [ ]", xy))?,
                events: keys.optional("events", boolean)?,
                asleep: keys.optional("asleep", boolean)?,
                user_data: keys.optional("user_data", whole)?,
                attachments: keys.list("attachments", |value| object(value, Attachment::read))?,
            })
        })?;
        system.check_lists().and_then(|()| system.check_indices()).and_then(|()| system.check_fluid()).map(|()| system)
    }

    fn check_fluid(&self) -> Result<()> {
        if self.fluid.is_none() {
            ensure(self.fills.is_empty(), "needs a `fluid`").at("fills")?;
            return ensure(self.emitters.is_empty(), "needs a `fluid`").at("emitters");
        }
        ensure(self.radii.is_none(), "a fluid has one `radius` for all its points").at("radii")?;
        ensure(self.radius.is_some(), "needs a `radius`: half the spacing of its points").at("fluid")?;
        let reason = "a fluid's `density` and `radius` give the mass of its points";
        ensure(self.mass.is_none(), reason).at("mass")?;
        ensure(self.masses.is_none(), reason).at("masses")
    }

    fn check_lists(&self) -> Result<()> {
        not_both(("mass", &self.mass), ("masses", &self.masses))?;
        not_both(("radius", &self.radius), ("radii", &self.radii))?;
        let (points, links) = (self.points.len(), self.links.len());
        ensure(has_length(&self.velocities, points), "must hold one velocity for each point").at("velocities")?;
        ensure(has_length(&self.masses, points), "must hold one mass for each point").at("masses")?;
        ensure(has_length(&self.radii, points), "must hold one radius for each point").at("radii")?;
        ensure(has_length(&self.lengths, links), "must hold one length for each link").at("lengths")
    }

    fn check_indices(&self) -> Result<()> {
        let exists = |point: u64| check_index("point", point, self.points.len());
        each("ghosts", &self.ghosts, |_, &point| exists(point))?;
        each("areas", &self.areas, |_, area| each("points", &area.points, |_, &point| exists(point)))?;
        each("ghost_links", &self.ghost_links, |_, &link| check_index("link", link, self.links.len()))?;
        let mut has_law = vec![false; self.links.len()];
        each("link_laws", &self.link_laws, |_, law| {
            each("links", &law.links, |_, &link| {
                check_index("link", link, has_law.len())?;
                ensure(!std::mem::replace(&mut has_law[link as usize], true), "this link has a law already")
            })
        })?;
        each("pinned", &self.pinned, |_, &point| exists(point))?;
        each("links", &self.links, |_, &[a, b]| {
            exists(a).at(0)?;
            exists(b).at(1)?;
            ensure(a != b, "a point cannot be linked to itself")
        })?;
        each("attachments", &self.attachments, |_, attachment| exists(attachment.point).at("point"))
    }
}

fn has_length<T>(list: &Option<Vec<T>>, length: usize) -> bool {
    list.as_ref().is_none_or(|list| list.len() == length)
}

fn check_index(kind: &str, index: u64, count: usize) -> Result<()> {
    if index < count as u64 {
        return Ok(());
    }
    Err(Fault::new(format!("there is no {kind} {index}: the system has {count}, counted from 0")))
}

/// What holds for some links, in place of all that their system says of its links.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct LinkLaw {
    pub(crate) links: Vec<u64>,
    pub(crate) stiffness: Option<Real>,
    pub(crate) damping: Option<Real>,
    pub(crate) tear_strain: Option<Real>,
    pub(crate) tear_force: Option<Real>,
}

impl LinkLaw {
    fn read(keys: &mut Object) -> Result<Self> {
        Ok(Self {
            links: keys.required("links", list(whole))?,
            stiffness: keys.optional("stiffness", non_negative)?,
            damping: keys.optional("damping", non_negative)?,
            tear_strain: keys.optional("tear_strain", positive)?,
            tear_force: keys.optional("tear_force", positive)?,
        })
    }
}

/// A ring of points that keeps its area.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct Area {
    pub(crate) points: Vec<u64>,
    pub(crate) area: Option<Real>,
}

impl Area {
    fn read(keys: &mut Object) -> Result<Self> {
        Ok(Self { points: keys.required("points", list(whole))?, area: keys.optional("area", positive)? })
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct Attachment {
    pub(crate) point: u64,
    pub(crate) body: String,
    pub(crate) local_anchor: Option<Xy>,
}

impl Attachment {
    fn read(keys: &mut Object) -> Result<Self> {
        Ok(Self {
            point: keys.required("point", whole)?,
            body: keys.required("body", string)?,
            local_anchor: keys.optional("local_anchor", xy)?,
        })
    }
}
