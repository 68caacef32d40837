//! From the format's descriptions to the engine's.
//!
//! The format's defaults are stated here and not left to the engine, because a file must keep its meaning.

use jostle2d_collision::Filter;
use jostle2d_dynamics::{BodyType, ContactMaterial, Locks, Softness};
use jostle2d_geometry::Geometry;
use jostle2d_math::Real;
use jostle2d_world::{Body, Shape, World, WorldBuilder};

use crate::fault::{At, Fault, Result, each};
use crate::format::{self, Bits, Document, Surface, Xy};
use crate::unsupported;

/// In the scene's own units for each s²: `units_per_meter` does not scale it.
const GRAVITY: Xy = [0.0, -9.82];

/// In kg/m².
const DENSITY: Real = 1.0;

/// Coulomb's coefficient.
const FRICTION: Real = 0.3;

/// In steps, for a contact material that gives only a stiffness. It is p2's default.
const RELAXATION: Real = 4.0;

/// An empty world with the scene's settings and contact materials.
pub(crate) fn world(document: &Document, builder: WorldBuilder) -> Result<World> {
    let settings = &document.world;
    let builder = builder
        .gravity(settings.gravity.unwrap_or(GRAVITY))
        .dt(settings.dt() as Real)
        .allow_sleep(settings.sleep.unwrap_or(true))
        .units_per_meter(settings.units_per_meter.unwrap_or(1.0));
    let mut world = builder.build().map_err(|error| match error {
        jostle2d_math::Error::Invalid { name: name @ ("dt" | "units per meter"), requirement, .. } => {
            Fault::new(requirement).at(&*name.replace(' ', "_")).at("world")
        }
        _ => error.into(),
    })?;
    if let Some(surface) = settings.contact_material {
        world.set_default_contact_material(contact_material(surface)).at("contact_material").at("world")?;
    }
    each("contact_materials", &document.contact_materials, |_, entry| {
        Ok(world.set_contact_material(&entry.materials[0], &entry.materials[1], contact_material(entry.surface))?)
    })?;
    Ok(world)
}

fn contact_material(surface: Surface) -> ContactMaterial {
    let softness = |stiffness: Option<Real>, relaxation: Option<Real>| {
        Some(Softness::from_relaxation(stiffness?, relaxation.unwrap_or(RELAXATION)))
    };
    let mut material = ContactMaterial::new();
    (material.friction, material.restitution) = (surface.friction, surface.restitution);
    material.softness = softness(surface.stiffness, surface.relaxation);
    material.friction_softness = softness(surface.friction_stiffness, surface.friction_relaxation);
    material
}

/// The body that is the scene's `number`th, which becomes its user data.
pub(crate) fn body(body: &format::Body, number: usize) -> Result<Body> {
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
        .user_data(number as u64);
    if let Some(mass) = body.mass() {
        built = built.mass(mass);
    }
    for (index, part) in body.shapes.iter().enumerate() {
        built = built.shape(shape(part).at(index).at("shapes")?);
    }
    Ok(built)
}

pub(crate) fn body_type(body_type: format::BodyType) -> BodyType {
    match body_type {
        format::BodyType::Static => BodyType::Static,
        format::BodyType::Kinematic => BodyType::Kinematic,
        format::BodyType::Dynamic => BodyType::Dynamic,
    }
}

fn shape(shape: &format::Shape) -> Result<Shape> {
    unsupported::check_shape_keys(shape)?;
    let built = Shape::new(geometry(&shape.geometry)?)
        .position(shape.position.unwrap_or_default())
        .angle(shape.angle.unwrap_or_default())
        .density(shape.density.unwrap_or(DENSITY))
        .friction(shape.friction.unwrap_or(FRICTION))
        .restitution(shape.restitution.unwrap_or_default())
        .filter(Filter::new(shape.group.unwrap_or(Bits(1)).0, shape.mask.unwrap_or(Bits::ALL).0));
    Ok(match &shape.material {
        Some(name) => built.material(name.as_str()),
        None => built,
    })
}

fn geometry(geometry: &format::Geometry) -> Result<Geometry> {
    use format::Geometry as Given;
    Ok(match *geometry {
        Given::Circle { radius } => Geometry::circle(radius)?,
        Given::Box { width, height } => Geometry::rectangle(width, height)?,
        Given::Capsule { length, radius } => Geometry::capsule(length, radius)?,
        Given::Convex { ref vertices } => Geometry::convex(vertices.iter().copied()).at("vertices")?,
        Given::Line { length } => Geometry::line(length)?,
        Given::Plane => Geometry::plane(),
        Given::Chain { ref vertices, closed: Some(true) } => {
            Geometry::closed_chain(vertices.iter().copied()).at("vertices")?
        }
        Given::Chain { ref vertices, .. } => Geometry::chain(vertices.iter().copied()).at("vertices")?,
        _ => return Err(unsupported::geometry(geometry)),
    })
}
