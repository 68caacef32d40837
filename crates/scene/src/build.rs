//! From the format's descriptions to the engine's.
//!
//! The format's defaults are stated here and not left to the engine, because a file must keep its meaning.

use jostle2d_base::Error;
use jostle2d_collision::Filter;
use jostle2d_dynamics::{BodyType, ContactMaterial, Locks, Softness};
use jostle2d_geometry::Geometry;
use jostle2d_math::Real;
use jostle2d_world::{Body, Shape, World, WorldBuilder};

use crate::fault::{At, Fault, Result, each};
use crate::format::{self, Bits, Document, Surface, Xy};
use crate::{joining, outlines};

/// In the scene's own units for each s²: `units_per_meter` does not scale it.
pub(crate) const GRAVITY: Xy = [0.0, -9.82];

/// In kg/m².
pub(crate) const DENSITY: Real = 1.0;

/// Coulomb's coefficient.
pub(crate) const FRICTION: Real = 0.3;

/// In steps, for a contact material that gives only a stiffness. It is p2's default.
const RELAXATION: Real = 4.0;

/// An empty world with the scene's settings and contact materials.
pub(crate) fn world(document: &Document, builder: WorldBuilder) -> Result<World> {
    let settings = &document.world;
    let mut builder = builder
        .gravity(settings.gravity.unwrap_or(GRAVITY))
        .dt(settings.dt() as Real)
        .allow_sleep(settings.sleep.unwrap_or(true))
        .units_per_meter(settings.units_per_meter.unwrap_or(1.0));
    if let Some(max_steps) = settings.max_steps {
        builder = builder.max_steps(max_steps);
    }
    let optional: [(_, fn(_, _) -> _); _] = [
        (settings.max_speed, WorldBuilder::max_speed),
        (settings.max_angular_speed, WorldBuilder::max_angular_speed),
        (settings.sleep_speed, WorldBuilder::sleep_speed),
        (settings.sleep_time, WorldBuilder::sleep_time),
        (settings.impact_speed, WorldBuilder::impact_speed),
    ];
    let builder = optional.into_iter().fold(builder, |builder, (value, set)| value.into_iter().fold(builder, set));
    let mut world = builder.build().map_err(|error| match error {
        Error::Invalid { name: name @ ("dt" | "units per meter"), requirement, .. } => {
            Fault::new(requirement).at(&*name.replace(' ', "_")).at("world")
        }
        _ => error.into(),
    })?;
    world.set_gravity_enabled(settings.gravity_enabled.unwrap_or(true));
    world.set_time_scale(settings.time_scale.unwrap_or(1.0)).at("time_scale").at("world")?;
    if let Some(surface) = settings.contact_material {
        world.set_default_contact_material(contact_material(surface)).at("contact_material").at("world")?;
    }
    each("contact_materials", &document.contact_materials, |_, entry| {
        Ok(world.set_contact_material(&entry.materials[0], &entry.materials[1], contact_material(entry.surface))?)
    })?;
    Ok(world)
}

fn contact_material(surface: Surface) -> ContactMaterial {
    let softness = |given: Option<format::Softness>, stiffness: Option<Real>, relaxation: Option<Real>| {
        let relaxed = |stiffness| Softness::from_relaxation(stiffness, relaxation.unwrap_or(RELAXATION));
        given.map(joining::softness).or(stiffness.map(relaxed))
    };
    let mut material = ContactMaterial::new();
    (material.friction, material.restitution) = (surface.friction, surface.restitution);
    (material.static_friction, material.rolling_resistance) = (surface.static_friction, surface.rolling_resistance);
    material.surface_velocity = surface.surface_velocity;
    material.softness = softness(surface.softness, surface.stiffness, surface.relaxation);
    material.friction_softness =
        softness(surface.friction_softness, surface.friction_stiffness, surface.friction_relaxation);
    material
}

/// For each shape of a built body, the index of the file's shape that it comes from. An SVG path may make several.
#[derive(Clone, Debug)]
pub(crate) struct Origins(Vec<usize>);

impl Origins {
    /// Places what the engine has against the body at the shape that it is about.
    pub(crate) fn fault(&self, error: Error) -> Fault {
        match error.shape_index() {
            Some(index) => Fault::from(error.without_shape()).at(self.0[index]).at("shapes"),
            None => error.into(),
        }
    }
}

pub(crate) fn body(body: &format::Body, user_data: u64) -> Result<(Body, Origins)> {
    let mut locks = Locks::empty();
    locks.set(Locks::X, body.fixed_x.unwrap_or(false));
    locks.set(Locks::Y, body.fixed_y.unwrap_or(false));
    locks.set(Locks::ROTATION, body.fixed_rotation.unwrap_or(false));
    let mut built = Body::new(body_type(body.body_type()))
        .position(body.position.unwrap_or_default())
        .angle(body.angle.unwrap_or_default())
        .velocity(body.velocity.unwrap_or_default())
        .angular_velocity(body.angular_velocity.unwrap_or_default())
        .linear_damping(body.linear_damping.unwrap_or_default())
        .angular_damping(body.angular_damping.unwrap_or_default())
        .gravity_scale(body.gravity_scale.unwrap_or(1.0))
        .locks(locks)
        .bullet(body.bullet.unwrap_or(false))
        .allow_sleep(body.allow_sleep.unwrap_or(true))
        .asleep(body.asleep.unwrap_or(false))
        .enabled(body.enabled.unwrap_or(true))
        .frozen(body.frozen.unwrap_or(false))
        .user_data(user_data);
    built = body.mass().into_iter().fold(built, Body::mass);
    built = body.center_of_mass.into_iter().fold(built, Body::center_of_mass);
    built = body.inertia.into_iter().fold(built, Body::inertia);
    let mut origins = Vec::new();
    for (index, part) in body.shapes.iter().enumerate() {
        for shape in shapes(part).at(index).at("shapes")? {
            built = built.shape(shape);
            origins.push(index);
        }
    }
    Ok((built, Origins(origins)))
}

pub(crate) fn body_type(body_type: format::BodyType) -> BodyType {
    match body_type {
        format::BodyType::Static => BodyType::Static,
        format::BodyType::Kinematic => BodyType::Kinematic,
        format::BodyType::Dynamic => BodyType::Dynamic,
    }
}

fn shapes(given: &format::Shape) -> Result<Vec<Shape>> {
    outlines::geometries(&given.geometry)?.into_iter().map(|geometry| shape(geometry, given)).collect()
}

fn shape(geometry: Geometry, shape: &format::Shape) -> Result<Shape> {
    let mut built = Shape::new(geometry)
        .position(shape.position.unwrap_or_default())
        .angle(shape.angle.unwrap_or_default())
        .density(shape.density.unwrap_or(DENSITY))
        .friction(shape.friction.unwrap_or(FRICTION))
        .static_friction(shape.static_friction.unwrap_or_default())
        .rolling_resistance(shape.rolling_resistance.unwrap_or_default())
        .restitution(shape.restitution.unwrap_or_default())
        .filter(
            Filter::new(shape.group.unwrap_or(Bits(1)).0, shape.mask.unwrap_or(Bits::ALL).0)
                .with_team(shape.team.unwrap_or(0)),
        )
        .surface_velocity(shape.surface_velocity.unwrap_or_default())
        .sensor(shape.sensor.unwrap_or(false))
        .sees_sensors(shape.sees_sensors.unwrap_or(false))
        .break_impulse(shape.break_impulse.unwrap_or(Real::INFINITY))
        .force_threshold(shape.force_threshold.unwrap_or(Real::INFINITY))
        .responds(shape.responds.unwrap_or(true))
        .drops_through(shape.drops_through.unwrap_or(false))
        .hooked(shape.hooked.unwrap_or(false))
        .user_data(shape.user_data.unwrap_or_default());
    if shape.one_way == Some(true) {
        built = built.one_way(shape.one_way_side.unwrap_or([0.0, 1.0]));
    }
    Ok(match &shape.material {
        Some(name) => built.material(name),
        None => built,
    })
}
