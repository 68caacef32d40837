//! From an entry of `particles` to a system in a world.

use jostle2d_collision::Filter;
use jostle2d_math::{BodyId, ParticlesId, PointId, Real};
use jostle2d_particles::{Integrator, Link, ParticleSettings, Particles, Point};
use jostle2d_world::World;

use crate::build::FRICTION;
use crate::fault::{At, Result, each};
use crate::format::{self, Bits};

/// In kg, of each point.
const MASS: Real = 1.0;

/// Adds the system that is the scene's `number`th, which becomes its user data. `bodies` has one for each attachment.
pub(crate) fn add(
    world: &mut World,
    given: &format::Particles,
    number: usize,
    bodies: &[BodyId],
) -> Result<ParticlesId> {
    let mut system = Particles::new(settings(given).user_data(number as u64))?;
    let model = Point::default().mass(given.mass.unwrap_or(MASS)).radius(given.radius.unwrap_or_default());
    let points = given.points.iter().enumerate().map(|(index, &position)| {
        let mut point = model.velocity(given.velocities.as_ref().map_or([0.0; 2], |velocities| velocities[index]));
        point.position = position.into();
        system.add_point(point).at("mass")
    });
    let points: Vec<PointId> = points.collect::<Result<_>>()?;
    each("pinned", &given.pinned, |_, &point| Ok(system.pin(points[point as usize])?))?;
    let link =
        given.stiffness.map_or(Link::rigid(), |stiffness| Link::spring(stiffness, given.damping.unwrap_or_default()));
    each("links", &given.links, |_, &[a, b]| {
        Ok(system.add_link(points[a as usize], points[b as usize], link).map(drop)?)
    })?;
    let id = world.add_particles(system);
    each("attachments", &given.attachments, |index, attachment| {
        Ok(world.attach(id, points[attachment.point as usize], bodies[index])?)
    })?;
    Ok(id)
}

fn settings(given: &format::Particles) -> ParticleSettings {
    let filter = Filter::new(given.group.unwrap_or(Bits(1)).0, given.mask.unwrap_or(Bits::ALL).0);
    let settings = ParticleSettings::new()
        .integrator(if given.integrator == Some(format::Integrator::Euler) {
            Integrator::Euler
        } else {
            Integrator::Verlet
        })
        .drag(given.drag.unwrap_or_default())
        .friction(given.friction.unwrap_or(FRICTION))
        .restitution(given.restitution.unwrap_or_default())
        .self_collision(given.self_collision.unwrap_or(false))
        .filter(filter.with_team(given.team.unwrap_or(0)));
    match &given.material {
        Some(name) => settings.material(name),
        None => settings,
    }
}
