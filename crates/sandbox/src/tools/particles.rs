//! Ropes and water.

use jostle2d::particles::{Fluid, Point, Rope};
use jostle2d::prelude::*;

use super::{Pointer, REACH};
use crate::{Color, Outcome};

/// In pixels: the length of a rope's link, its radius, and the radius of a point of water.
const LINK: Real = 12.0;
const ROPE_RADIUS: Real = 2.5;
const WATER_RADIUS: Real = 5.0;

/// Over the density of the scene's bodies, so that those float half under.
const WATER_DENSITY: Real = 2.0;

/// More points than this in one stroke would bring the window to a halt.
const MOST_WATER: Real = 20_000.0;

pub(super) fn rope(
    world: &mut World,
    from: Vector,
    Pointer { at, pixel }: Pointer,
    density: Real,
) -> Outcome<ParticlesId> {
    let (length, radius) = ((at - from).norm(), ROPE_RADIUS * pixel);
    let links = (length / (LINK * pixel)).ceil();
    let knot = Point::default().radius(radius).mass(density * 2.0 * radius * length / links);
    let mut system =
        Particles::new(ParticleSettings::new().self_collision(true).drag(0.1).user_data(Color::WOOD.tint()))?;
    let points = system.add_rope(Rope::new(from, at, links as usize).point(knot))?;
    let id = world.add_particles(system);
    let bodies = [world.query().nearest(from, REACH * pixel)?, world.query().nearest(at, REACH * pixel)?]
        .map(|hit| hit.map(|hit| hit.body));
    for (end, point) in [points[0], points[points.len() - 1]].into_iter().enumerate() {
        match bodies[end] {
            Some(body) => world.attach(id, point, body)?,
            // It hangs from the background, at its start or at the end that is not on a body.
            None if end == 0 || bodies[0].is_some() => world.particles_mut(id)?.pin(point)?,
            None => {}
        }
    }
    Ok(id)
}

/// Adds to the scene's first fluid, if it has one.
pub(super) fn water(
    world: &mut World,
    from: Vector,
    Pointer { at, pixel }: Pointer,
    density: Real,
) -> Outcome<ParticlesId> {
    let first = world.particle_systems().find_map(|(id, system)| Some((id, system.settings().fluid?)));
    let (id, fluid) = match first {
        Some(first) => first,
        None => {
            let fluid = Fluid::new(WATER_RADIUS * pixel, WATER_DENSITY * density);
            (
                world
                    .add_particles(Particles::new(ParticleSettings::new().fluid(fluid).user_data(Color::BLUE.tint()))?),
                fluid,
            )
        }
    };
    let area = Aabb::new(from, at);
    if area.size().product() > MOST_WATER * fluid.spacing().powi(2) {
        return Err("that is too much water for one stroke: drag out a smaller box".into());
    }
    let size = area.size().sup(&Vector::repeat(fluid.spacing()));
    let points = world.fill(id, &Geometry::rectangle(size.x, size.y)?, Pose::new(area.center(), 0.0))?;
    if points.is_empty() { Err("there is no room for water there".into()) } else { Ok(id) }
}
