//! The properties that mean something to the engine.

use std::sync::Arc;

use jostle2d_base::{non_negative, positive};
use jostle2d_dynamics::BodyType;
use jostle2d_math::{Real, Rotation};
use jostle2d_world::Shape;
use kurbo::Vec2;

use crate::solid::Solid;
use crate::units::Scale;

/// A direction on the screen, with y down.
type Side = [i8; 2];

const NO_SIDE: Side = [0, 0];

/// What is not set is inherited, or has the engine's default.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Settings {
    friction: Option<Real>,
    restitution: Option<Real>,
    material: Option<Arc<str>>,
    sensor: Option<bool>,
    one_way: Option<Side>,
    pub(crate) density: Option<Real>,
    pub(crate) collides: Option<bool>,
    pub(crate) body_type: Option<BodyType>,
    pub(crate) mass: Option<Real>,
    pub(crate) fixed_rotation: Option<bool>,
}

/// Equal for settings whose fixed shapes act alike.
pub(crate) type SurfaceKey = (Option<u32>, u32, Option<Arc<str>>, bool, Side);

impl Settings {
    /// Says whether the name is that of a setting, or else what its value has to be.
    pub(crate) fn set(&mut self, name: &str, value: &str) -> Result<bool, &'static str> {
        let amount = || {
            let amount = value.trim().parse().ok().and_then(|amount| non_negative("", amount).ok());
            amount.ok_or("a number that is not negative")
        };
        let switch = || flag(value).ok_or("true or false");
        match &*word(name) {
            "friction" => self.friction = Some(amount()?),
            "restitution" => self.restitution = Some(amount()?),
            "density" => self.density = Some(amount()?),
            "mass" => self.mass = Some(positive("", amount().unwrap_or(0.0)).map_err(|_| "a number above zero")?),
            "material" => self.material = Some(value.into()),
            "sensor" => self.sensor = Some(switch()?),
            "collides" => self.collides = Some(switch()?),
            "fixedrotation" => self.fixed_rotation = Some(switch()?),
            "oneway" => self.one_way = Some(side(value).ok_or("true, false, up, down, left or right")?),
            "bodytype" => self.body_type = Some(body_type(value).ok_or("static, kinematic or dynamic")?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// These, with the gaps filled from those of what they lie in.
    pub(crate) fn within(&self, outer: &Self) -> Self {
        Self {
            friction: self.friction.or(outer.friction),
            restitution: self.restitution.or(outer.restitution),
            material: self.material.clone().or_else(|| outer.material.clone()),
            sensor: self.sensor.or(outer.sensor),
            one_way: self.one_way.or(outer.one_way),
            density: self.density.or(outer.density),
            // A layer of decoration is made of the same tiles as the ground, whatever those say.
            collides: if outer.is_left_out() { outer.collides } else { self.collides.or(outer.collides) },
            body_type: self.body_type.or(outer.body_type),
            mass: self.mass.or(outer.mass),
            fixed_rotation: self.fixed_rotation.or(outer.fixed_rotation),
        }
    }

    pub(crate) fn is_left_out(&self) -> bool {
        self.collides == Some(false)
    }

    /// Whether any of these would be lost on something that has no shape.
    pub(crate) fn need_a_shape(&self) -> bool {
        !self.is_left_out() && *self != Self::default()
    }

    /// As in a scene file, a mass or a density makes a body dynamic unless it has a type.
    pub(crate) fn implied_type(&self) -> BodyType {
        let has_weight = self.mass.or(self.density).is_some();
        self.body_type.unwrap_or(if has_weight { BodyType::Dynamic } else { BodyType::Static })
    }

    pub(crate) fn surface_key(&self) -> SurfaceKey {
        let (friction, restitution) = (self.friction.map(Real::to_bits), self.restitution.unwrap_or(0.0).to_bits());
        (friction, restitution, self.material.clone(), self.sensor == Some(true), self.one_way.unwrap_or(NO_SIDE))
    }

    /// A shape with these settings, for a body that starts at this angle.
    pub(crate) fn shape(&self, solid: Solid, body_angle: Real, scale: &Scale) -> Shape {
        let mut shape = Shape::new(solid.geometry).position(solid.position).angle(solid.angle);
        shape = self.friction.into_iter().fold(shape, Shape::friction);
        shape = self.restitution.into_iter().fold(shape, Shape::restitution);
        shape = self.density.into_iter().fold(shape, Shape::density);
        shape = self.material.as_deref().filter(|name| !name.is_empty()).into_iter().fold(shape, Shape::material);
        if let Some([x, y]) = self.one_way.filter(|&side| side != NO_SIDE) {
            let side = scale.vector(Vec2::new(x.into(), y.into()));
            shape = shape.one_way(Rotation::new(-body_angle - solid.angle) * side);
        }
        shape.sensor(self.sensor == Some(true))
    }
}

/// People write `one_way`, `one-way` and `oneWay`.
fn word(text: &str) -> String {
    text.chars().filter(|letter| !matches!(letter, '_' | '-' | ' ')).map(|letter| letter.to_ascii_lowercase()).collect()
}

pub(crate) fn flag(value: &str) -> Option<bool> {
    match &*value.trim().to_ascii_lowercase() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

fn side(value: &str) -> Option<Side> {
    match (&*word(value), flag(value)) {
        ("up", _) | (_, Some(true)) => Some([0, -1]),
        ("down", _) => Some([0, 1]),
        ("left", _) => Some([-1, 0]),
        ("right", _) => Some([1, 0]),
        (_, flag) => flag.map(|_| NO_SIDE),
    }
}

fn body_type(value: &str) -> Option<BodyType> {
    match &*word(value) {
        "static" => Some(BodyType::Static),
        "kinematic" => Some(BodyType::Kinematic),
        "dynamic" => Some(BodyType::Dynamic),
        _ => None,
    }
}
