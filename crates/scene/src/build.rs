//! From the format's descriptions to the engine's.
//!
//! The format's defaults are stated here and not left to the engine, because a file must keep its meaning.

use jostle2d_collision::Filter;
use jostle2d_dynamics::{BodyType, ContactMaterial, Locks, Softness};
use jostle2d_geometry::Geometry;
use jostle2d_math::{Error, Real};
use jostle2d_world::{Body, Shape, World, WorldBuilder};

use crate::fault::{At, Fault, Result, each, ensure};
use crate::format::{self, Bits, Document, Surface, Xy};

/// In the scene's own units for each s²: `units_per_meter` does not scale it.
const GRAVITY: Xy = [0.0, -9.82];

/// In kg/m².
const DENSITY: Real = 1.0;

/// Coulomb's coefficient.
pub(crate) const FRICTION: Real = 0.3;

/// In steps, for a contact material that gives only a stiffness. It is p2's default.
const RELAXATION: Real = 4.0;

/// In the scene's units: how far the edges of an SVG path may stray from its curves. A centimetre is hard to see.
const SVG_TOLERANCE: Real = 0.01;

/// An empty world with the scene's settings and contact materials.
pub(crate) fn world(document: &Document, builder: WorldBuilder) -> Result<World> {
    let settings = &document.world;
    let builder = builder
        .gravity(settings.gravity.unwrap_or(GRAVITY))
        .dt(settings.dt() as Real)
        .allow_sleep(settings.sleep.unwrap_or(true))
        .units_per_meter(settings.units_per_meter.unwrap_or(1.0));
    let mut world = builder.build().map_err(|error| match error {
        Error::Invalid { name: name @ ("dt" | "units per meter"), requirement, .. } => {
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
    (material.static_friction, material.rolling_resistance) = (surface.static_friction, surface.rolling_resistance);
    material.surface_velocity = surface.surface_velocity;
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
        built = shapes(part).at(index).at("shapes")?.into_iter().fold(built, Body::shape);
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

fn shapes(given: &format::Shape) -> Result<Vec<Shape>> {
    geometries(&given.geometry)?.into_iter().map(|geometry| shape(geometry, given)).collect()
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
        .responds(shape.responds.unwrap_or(true))
        .drops_through(shape.drops_through.unwrap_or(false));
    if shape.one_way == Some(true) {
        built = built.one_way(shape.one_way_side.unwrap_or([0.0, 1.0]));
    }
    Ok(match &shape.material {
        Some(name) => built.material(name.as_str()),
        None => built,
    })
}

/// Only an SVG path makes more than one.
fn geometries(geometry: &format::Geometry) -> Result<Vec<Geometry>> {
    use format::Geometry as Given;
    let filleted = |sharp: Geometry, corner_radius: Option<Real>| match corner_radius {
        Some(radius) => sharp.filleted(radius).at("corner_radius"),
        None => Ok(sharp),
    };
    let only = match *geometry {
        Given::Circle { radius } => Geometry::circle(radius)?,
        Given::Box { width, height, corner_radius } => filleted(Geometry::rectangle(width, height)?, corner_radius)?,
        Given::Trapezoid { bottom_width, top_width, height, corner_radius } => {
            filleted(Geometry::trapezoid(bottom_width, top_width, height)?, corner_radius)?
        }
        Given::Capsule { length, radius } => Geometry::capsule(length, radius)?,
        Given::Convex { ref vertices, corner_radius } => {
            filleted(Geometry::convex(vertices.iter().copied()).at("vertices")?, corner_radius)?
        }
        Given::Polygon { ref vertices, ref holes } => {
            Geometry::polygon(vertices.iter().copied(), holes.as_deref().unwrap_or_default()).map_err(|error| {
                let (Error::Invalid { name: "a hole", .. } | Error::InvalidAt { name: "a hole", .. }) = error else {
                    return Fault::from(error).at("vertices");
                };
                Fault::from(error).at("holes")
            })?
        }
        Given::Svg { ref path, scale, tolerance } => {
            let scale = scale.unwrap_or([1.0; 2]);
            ensure(!scale.contains(&0.0), "must not be zero along x or y").at("scale")?;
            let tolerance = tolerance.unwrap_or(SVG_TOLERANCE) / scale[0].abs().max(scale[1].abs());
            let drawn = Geometry::from_svg_path(path, tolerance).at("path")?;
            return drawn.iter().map(|polygon| polygon.scaled(scale).at("scale")).collect();
        }
        Given::Line { length } => Geometry::line(length)?,
        Given::Grid { ref cells, cell_size } => {
            let is_solid =
                |column: u32, row: u32| cells[cells.len() - 1 - row as usize].as_bytes()[column as usize] == b'#';
            Geometry::grid(cells[0].len() as u32, cells.len() as u32, cell_size, is_solid)?
        }
        Given::Plane => Geometry::plane(),
        Given::Particle => Geometry::particle(),
        Given::Heightfield { ref heights, element_width } => {
            Geometry::heightfield(heights.iter().copied(), element_width)?
        }
        Given::Chain { ref vertices, closed, one_sided } => {
            let chain = match (closed.unwrap_or(false), one_sided.unwrap_or(false)) {
                (false, false) => Geometry::chain,
                (true, false) => Geometry::closed_chain,
                (false, true) => Geometry::one_sided_chain,
                (true, true) => Geometry::closed_one_sided_chain,
            };
            chain(vertices.iter().copied()).at("vertices")?
        }
    };
    Ok(vec![only])
}
