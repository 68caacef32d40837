//! Two fluids, with bodies, a soft body and a rope in them.

use jostle2d::Result;
use jostle2d::particles::{Emitter, Fluid, Point, Rope, SoftBody};
use jostle2d::prelude::*;

use super::Script;
use super::parts::{jumbled, movable_shapes};
use crate::dice::Dice;

pub(super) fn build(world: &mut World, dice: &mut Dice) -> Result<Script> {
    world.add_body(Body::fixed().shape(Shape::chain([[-12.0, 9.0], [-12.0, 0.0], [12.0, -1.0], [12.0, 9.0]])))?;
    let shapes = movable_shapes();
    for index in 0..12 {
        world.add_body(jumbled(&shapes, [1.5 * index as Real - 9.0, dice.between(5.0, 7.0)], dice))?;
    }

    // A task takes 1,024 points, so these make three.
    let mut water = Particles::new(ParticleSettings::new().fluid(Fluid::new(0.1, 2.0)).events(true))?;
    water.fill(&Geometry::rectangle(20.0, 4.0)?, Pose::new([-2.0, 2.0], 0.0))?;
    water.add_emitter(Emitter::new([10.0, 6.0], [-3.0, 0.0], 0.6))?;
    water.add_drain(Aabb::new([11.0, -2.0], [12.0, 0.0]))?;
    world.add_particles(water);
    let mut oil =
        Particles::new(ParticleSettings::new().fluid(Fluid::new(0.08, 1.2).viscosity(0.05).surface_tension(0.2)))?;
    oil.fill(&Geometry::circle(1.0)?, Pose::new([10.0, 2.0], 0.0))?;
    world.add_particles(oil);

    let mut flotsam = Particles::new(ParticleSettings::new().self_collision(true))?;
    flotsam.add_soft_body(SoftBody::ball([0.0, 9.0], 0.8, 16).point(Point::default().mass(0.1)))?;
    flotsam.add_rope(Rope::new([-9.0, 4.5], [-5.0, 4.5], 10).point(Point::default().mass(0.05).radius(0.05)))?;
    world.add_particles(flotsam);
    Ok(Box::new(|_, _| Ok(())))
}
