//! From an entry of `particles` to a system in a world.

use jostle2d_base::{BodyId, ParticlesId, PointId};
use jostle2d_collision::Filter;
use jostle2d_dynamics::BodyType;
use jostle2d_geometry::Geometry;
use jostle2d_math::{Aabb, Pose, Real, Vector};
use jostle2d_particles::internal::fall_asleep;
use jostle2d_particles::{Emitter, Fluid, Integrator, Link, ParticleSettings, Particles, Point};
use jostle2d_world::World;

use crate::build::FRICTION;
use crate::fault::{At, Result, each, ensure};
use crate::format::{self, Bits};

/// In kg, of each point.
pub(crate) const MASS: Real = 1.0;

/// In kg/m², of a fluid.
pub(crate) const DENSITY: Real = 1000.0;

/// The fewest sub-steps in a step.
pub(crate) const SUBSTEPS: u32 = 4;

/// `bodies` has one for each attachment.
pub(crate) fn add(
    world: &mut World,
    given: &format::Particles,
    user_data: u64,
    bodies: &[BodyId],
) -> Result<ParticlesId> {
    let mut system = Particles::new(settings(given).user_data(user_data)).at("substeps")?;
    if let Some(fluid) = &given.fluid {
        let fluid = Fluid::new(given.radius.unwrap_or_default(), fluid.density.unwrap_or(DENSITY))
            .viscosity(fluid.viscosity.unwrap_or_default())
            .surface_tension(fluid.surface_tension.unwrap_or_default());
        system.set_settings(system.settings().clone().fluid(fluid)).at("fluid")?;
        ensure(given.points.len() <= Fluid::MOST_POINTS, "a fluid holds at most 1,000,000 points").at("points")?;
    }
    each("emitters", &given.emitters, |_, emitter| {
        Ok(system.add_emitter(Emitter::new(emitter.position, emitter.velocity, emitter.width)).map(drop)?)
    })?;
    each("drains", &given.drains, |_, &[corner, opposite]| {
        Ok(system.add_drain(Aabb::new(corner, opposite)).map(drop)?)
    })?;
    let points = add_points(&mut system, given)?;
    add_links(&mut system, given, &points)?;
    each("areas", &given.areas, |_, area| {
        let ring: Vec<_> = area.points.iter().map(|&point| points[point as usize]).collect();
        system.add_area(&ring, area.area).map(drop).at("points")
    })?;
    let id = world.add_particles(system);
    each("fills", &given.fills, |_, fill| {
        let polygon = Geometry::polygon(fill.vertices.iter().copied(), &[]).at("vertices")?;
        Ok(world.fill(id, &polygon, Pose::IDENTITY).map(drop)?)
    })?;
    each("attachments", &given.attachments, |index, attachment| {
        let (point, body) = (points[attachment.point as usize], bodies[index]);
        Ok(match attachment.local_anchor {
            Some(anchor) => world.attach_local(id, point, body, anchor),
            None => world.attach(id, point, body),
        }?)
    })?;
    // A system learns which bodies must wake it only in a step, so one that hangs on a movable body starts awake.
    let is_fixed = |&body: &BodyId| world.body(body).is_some_and(|body| body.body_type() == BodyType::Static);
    if given.asleep == Some(true) && world.allows_sleep() && bodies.iter().all(is_fixed) {
        let system = world.particles_mut(id)?;
        if system.points().all(|(_, point)| point.velocity == Vector::zeros()) {
            fall_asleep(system);
        }
    }
    Ok(id)
}

fn add_points(system: &mut Particles, given: &format::Particles) -> Result<Vec<PointId>> {
    let point = |(index, &position)| {
        Point::at(position)
            .velocity(item(&given.velocities, index).unwrap_or_default())
            .mass(item(&given.masses, index).or(given.mass).unwrap_or(MASS))
            .radius(item(&given.radii, index).or(given.radius).unwrap_or_default())
    };
    let mut points: Vec<_> = given.points.iter().enumerate().map(point).collect();
    given.pinned.iter().for_each(|&index| points[index as usize].pinned = true);
    given.ghosts.iter().for_each(|&index| points[index as usize].collides = false);
    // Reading has checked all but the range of the mass.
    let add = |(index, point)| match given.masses {
        Some(_) => system.add_point(point).at(index).at("masses"),
        None => system.add_point(point).at("mass"),
    };
    points.into_iter().enumerate().map(add).collect()
}

fn add_links(system: &mut Particles, given: &format::Particles, points: &[PointId]) -> Result<()> {
    let link = |[stiffness, damping, tear_strain, tear_force]: [Option<Real>; 4]| {
        let mut link = Link::rigid();
        (link.stiffness, link.damping) = (stiffness, damping.unwrap_or_default());
        (link.tear_strain, link.tear_force) = (tear_strain, tear_force);
        link
    };
    let damping = given.stiffness.and(given.damping);
    let mut links = vec![link([given.stiffness, damping, given.tear_strain, given.tear_force]); given.links.len()];
    for law in &given.link_laws {
        let own = link([law.stiffness, law.damping, law.tear_strain, law.tear_force]);
        law.links.iter().for_each(|&index| links[index as usize] = own);
    }
    given.ghost_links.iter().for_each(|&index| links[index as usize].collides = false);
    each("links", &given.links, |index, &[a, b]| {
        links[index].length = item(&given.lengths, index);
        Ok(system.add_link(points[a as usize], points[b as usize], links[index]).map(drop)?)
    })
}

fn item<T: Copy>(list: &Option<Vec<T>>, index: usize) -> Option<T> {
    list.as_ref().map(|list| list[index])
}

fn settings(given: &format::Particles) -> ParticleSettings {
    let filter = Filter::new(given.group.unwrap_or(Bits(1)).0, given.mask.unwrap_or(Bits::ALL).0);
    let is_euler = given.integrator == Some(format::Integrator::Euler);
    let settings = ParticleSettings::new()
        .integrator(if is_euler { Integrator::Euler } else { Integrator::Verlet })
        .substeps(given.substeps.unwrap_or(SUBSTEPS))
        .drag(given.drag.unwrap_or_default())
        .friction(given.friction.unwrap_or(FRICTION))
        .restitution(given.restitution.unwrap_or_default())
        .self_collision(given.self_collision.unwrap_or(false))
        .events(given.events.unwrap_or(false))
        .filter(filter.with_team(given.team.unwrap_or(0)));
    match &given.material {
        Some(name) => settings.material(name),
        None => settings,
    }
}
