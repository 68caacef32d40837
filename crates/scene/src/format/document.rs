//! The top level of a file, its `world` and its `contact_materials`.

use std::collections::HashMap;

use jostle2d_math::Real;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::action::Action;
use super::particles::Particles;
use super::{Body, Field, Joint, Presentation, SolverSettings, Surface, Xy, count, xy};
use crate::fault::{At, Fault, Result, each, ensure};
use crate::joint_kinds::{CONSTRAINTS, SPRINGS};
use crate::json::{Object, Value, boolean, non_negative, object, pair, positive, precise, string, whole};

/// The latest version of the format that this crate reads.
pub(crate) const VERSION: u64 = 1;

/// In seconds.
const DEFAULT_DT: f64 = 1.0 / 60.0;

/// Ten seconds at the default `dt`.
const DEFAULT_STEPS: u64 = 600;

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct Document {
    /// Where an editor finds the schema. It is only kept.
    #[serde(rename = "$schema")]
    pub(crate) schema: Option<String>,
    pub(crate) version: Option<u64>,
    pub(crate) description: Option<String>,
    pub(crate) presentation: Option<Presentation>,
    #[serde(skip_serializing_if = "Settings::is_empty")]
    pub(crate) world: Settings,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) contact_materials: Vec<ContactMaterial>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) bodies: Vec<Body>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) no_collision: Vec<[String; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) constraints: Vec<Joint>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) springs: Vec<Joint>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) particles: Vec<Particles>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) fields: Vec<Field>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) actions: Vec<Action>,
}

impl Document {
    pub(crate) fn read(value: Value) -> Result<Self> {
        let document = object(value, |keys| {
            Ok(Self {
                // First, because it explains every other thing that a later version's file would be refused for.
                version: keys.optional("version", version)?.or(Some(VERSION)),
                schema: keys.optional("$schema", string)?,
                description: keys.optional("description", string)?,
                presentation: keys.optional("presentation", |value| object(value, Presentation::read))?,
                world: keys.optional("world", |value| object(value, Settings::read))?.unwrap_or_default(),
                contact_materials: keys.list("contact_materials", ContactMaterial::read)?,
                bodies: keys.list("bodies", Body::read)?,
                no_collision: keys.list("no_collision", body_pair)?,
                constraints: keys.list("constraints", |value| Joint::read(value, CONSTRAINTS))?,
                springs: keys.list("springs", |value| Joint::read(value, SPRINGS))?,
                particles: keys.list("particles", Particles::read)?,
                fields: keys.list("fields", Field::read)?,
                actions: keys.list("actions", Action::read)?,
            })
        })?;
        document.check_order()?;
        document.check_material_pairs().map(|()| document)
    }

    fn check_order(&self) -> Result<()> {
        each("constraints", &self.constraints, |_, joint| {
            ensure(joint.before.is_none(), "is only for springs").at("before")
        })?;
        each("springs", &self.springs, |_, spring| {
            let exists = spring.before.is_none_or(|index| index < self.constraints.len() as u64);
            ensure(exists, "must be the index of an entry of \"constraints\"").at("before")
        })
    }

    fn check_material_pairs(&self) -> Result<()> {
        let mut seen = HashMap::new();
        each("contact_materials", &self.contact_materials, |index, entry| {
            let [a, b] = &entry.materials;
            let Some(first) = seen.insert((a.min(b), a.max(b)), index) else { return Ok(()) };
            Err(Fault::new(format!("contact_materials[{first}] already gives this pair"))).at("materials")
        })
    }
}

fn body_pair(value: Value) -> Result<[String; 2]> {
    let names = pair(value, "two body names in [ ]", string)?;
    ensure(names[0] != names[1], "must name two different bodies").map(|()| names)
}

fn version(value: Value) -> Result<u64> {
    match whole(value)? {
        VERSION => Ok(VERSION),
        other => Err(Fault::new(format!("this release reads version {VERSION} of the format, not version {other}"))),
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct Settings {
    pub(crate) gravity: Option<Xy>,
    /// Wider than the engine's scalar, so that 60 steps of 1/60 s are reported as 1 s.
    pub(crate) dt: Option<f64>,
    pub(crate) steps: Option<u64>,
    pub(crate) sleep: Option<bool>,
    pub(crate) units_per_meter: Option<Real>,
    pub(crate) gravity_enabled: Option<bool>,
    pub(crate) time_scale: Option<Real>,
    pub(crate) max_steps: Option<u32>,
    pub(crate) max_speed: Option<Real>,
    pub(crate) max_angular_speed: Option<Real>,
    pub(crate) sleep_speed: Option<Real>,
    pub(crate) sleep_time: Option<Real>,
    pub(crate) impact_speed: Option<Real>,
    #[serde(skip_serializing_if = "SolverSettings::is_empty")]
    pub(crate) solver: SolverSettings,
    pub(crate) contact_material: Option<Surface>,
}

impl Settings {
    fn read(keys: &mut Object) -> Result<Self> {
        Ok(Self {
            gravity: keys.optional("gravity", xy)?,
            dt: keys.optional("dt", |value| positive(value).and(precise(value)))?,
            steps: keys.optional("steps", whole)?,
            sleep: keys.optional("sleep", boolean)?,
            units_per_meter: keys.optional("units_per_meter", positive)?,
            gravity_enabled: keys.optional("gravity_enabled", boolean)?,
            time_scale: keys.optional("time_scale", non_negative)?,
            max_steps: keys.optional("max_steps", count)?,
            max_speed: keys.optional("max_speed", positive)?,
            max_angular_speed: keys.optional("max_angular_speed", positive)?,
            sleep_speed: keys.optional("sleep_speed", non_negative)?,
            sleep_time: keys.optional("sleep_time", positive)?,
            impact_speed: keys.optional("impact_speed", non_negative)?,
            solver: keys.optional("solver", |value| object(value, SolverSettings::read))?.unwrap_or_default(),
            contact_material: keys.optional("contact_material", |value| object(value, Surface::read)?.checked())?,
        })
    }

    fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn dt(&self) -> f64 {
        self.dt.unwrap_or(DEFAULT_DT)
    }

    pub(crate) fn steps(&self) -> u64 {
        self.steps.unwrap_or(DEFAULT_STEPS)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct ContactMaterial {
    pub(crate) materials: [String; 2],
    #[serde(flatten)]
    pub(crate) surface: Surface,
}

impl ContactMaterial {
    fn read(value: Value) -> Result<Self> {
        let entry = object(value, |keys| {
            let materials = keys.required("materials", |value| pair(value, "two material names in [ ]", string))?;
            Ok(Self { materials, surface: Surface::read(keys)? })
        })?;
        entry.surface.checked().map(|_| entry)
    }
}
