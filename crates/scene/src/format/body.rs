//! An entry of `bodies`.

use jostle2d_math::Real;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::{Character, Shape, Xy, xy};
use crate::fault::{At, Fault, Result, ensure};
use crate::json::{Value, boolean, choice, non_negative, number, object, positive, string, whole};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum BodyType {
    #[default]
    Static,
    Kinematic,
    Dynamic,
}

impl BodyType {
    pub(super) fn read(value: Value) -> Result<Self> {
        choice(value, &[("static", Self::Static), ("kinematic", Self::Kinematic), ("dynamic", Self::Dynamic)])
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct Body {
    pub(crate) name: Option<String>,
    #[serde(rename = "type")]
    pub(crate) stated_type: Option<BodyType>,
    pub(crate) position: Option<Xy>,
    pub(crate) angle: Option<Real>,
    pub(crate) velocity: Option<Xy>,
    pub(crate) angular_velocity: Option<Real>,
    pub(crate) mass: Option<Real>,
    pub(crate) center_of_mass: Option<Xy>,
    pub(crate) inertia: Option<Real>,
    pub(crate) linear_damping: Option<Real>,
    pub(crate) angular_damping: Option<Real>,
    pub(crate) gravity_scale: Option<Real>,
    pub(crate) fixed_rotation: Option<bool>,
    pub(crate) fixed_x: Option<bool>,
    pub(crate) fixed_y: Option<bool>,
    pub(crate) bullet: Option<bool>,
    pub(crate) allow_sleep: Option<bool>,
    pub(crate) asleep: Option<bool>,
    pub(crate) enabled: Option<bool>,
    pub(crate) frozen: Option<bool>,
    pub(crate) suspended: Option<bool>,
    pub(crate) user_data: Option<u64>,
    pub(crate) character: Option<Character>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) shapes: Vec<Shape>,
}

impl Body {
    pub(super) fn read(value: Value) -> Result<Self> {
        let body = object(value, |keys| {
            Ok(Self {
                name: keys.optional("name", string)?,
                stated_type: keys.optional("type", BodyType::read)?,
                position: keys.optional("position", xy)?,
                angle: keys.optional("angle", number)?,
                velocity: keys.optional("velocity", xy)?,
                angular_velocity: keys.optional("angular_velocity", number)?,
                mass: keys.optional("mass", non_negative)?,
                center_of_mass: keys.optional("center_of_mass", xy)?,
                inertia: keys.optional("inertia", positive)?,
                linear_damping: keys.optional("linear_damping", non_negative)?,
                angular_damping: keys.optional("angular_damping", non_negative)?,
                gravity_scale: keys.optional("gravity_scale", number)?,
                fixed_rotation: keys.optional("fixed_rotation", boolean)?,
                fixed_x: keys.optional("fixed_x", boolean)?,
                fixed_y: keys.optional("fixed_y", boolean)?,
                bullet: keys.optional("bullet", boolean)?,
                allow_sleep: keys.optional("allow_sleep", boolean)?,
                asleep: keys.optional("asleep", boolean)?,
                enabled: keys.optional("enabled", boolean)?,
                user_data: keys.optional("user_data", whole)?,
                frozen: keys.optional("frozen", boolean)?,
                suspended: keys.optional("suspended", boolean)?,
                character: keys.optional("character", Character::read)?,
                shapes: keys.list("shapes", Shape::read)?,
            })
        })?;
        if body.body_type() == BodyType::Dynamic {
            body.check_dynamic()?;
        }
        Ok(body)
    }

    fn check_dynamic(&self) -> Result<()> {
        if let Some((index, kind)) = self.terrain() {
            return Err(Fault::new(format!("a {kind} belongs on a static or kinematic body")).at(index).at("shapes"));
        }
        ensure(self.mass != Some(0.0), "must be above zero on a dynamic body").at("mass")?;
        ensure(self.has_mass(), "a dynamic body needs \"mass\", or a shape with both area and density")
    }

    /// The type as stated, or else as its mass implies.
    pub(crate) fn body_type(&self) -> BodyType {
        let is_weighed = self.mass().is_some()
            || self.character.is_some()
            || self.shapes.iter().any(|shape| shape.density.is_some());
        self.stated_type.unwrap_or(if is_weighed { BodyType::Dynamic } else { BodyType::Static })
    }

    /// The stated mass. Zero states none: it is how p2 marks a static body.
    pub(crate) fn mass(&self) -> Option<Real> {
        self.mass.filter(|&mass| mass > 0.0)
    }

    /// Whether the body would weigh something if it were dynamic.
    pub(crate) fn has_mass(&self) -> bool {
        self.mass().is_some() || self.shapes.iter().any(|shape| shape.geometry.has_area() && shape.density != Some(0.0))
    }

    /// The index and the `type` of the first shape that keeps the body from being dynamic.
    pub(crate) fn terrain(&self) -> Option<(usize, &'static str)> {
        self.shapes.iter().enumerate().find_map(|(index, shape)| Some((index, shape.geometry.terrain()?)))
    }
}
