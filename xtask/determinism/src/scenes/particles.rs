//! Grains, cloth, ropes and soft bodies, among rigid bodies.

use jostle2d::Result;
use jostle2d::particles::{Cloth, Integrator, Link, Point, Rope, SoftBody};
use jostle2d::prelude::*;

use super::Script;
use super::parts::{add_terrain, jumbled, movable_shapes};
use crate::dice::Dice;

/// A task takes 2,048 grains, so these make three.
const GRAINS: usize = 4400;
const GRAIN_COLUMNS: usize = 220;

const CLOTH_COLUMNS: usize = 24;

pub(super) fn build(world: &mut World, dice: &mut Dice) -> Result<Script> {
    add_terrain(world, dice)?;
    let shapes = movable_shapes();
    for index in 0..60 {
        world.add_body(jumbled(&shapes, [0.9 * index as Real - 25.0, dice.between(5.0, 8.0)], dice))?;
    }

    let mut sand = Particles::new(ParticleSettings::new().self_collision(true).friction(0.5))?;
    for index in 0..GRAINS {
        let place = Vector::new((index % GRAIN_COLUMNS) as Real - 130.0, (index / GRAIN_COLUMNS) as Real + 1.0) * 0.19;
        sand.add_point(Point::at(place).velocity(dice.vector(1.5)).radius(dice.between(0.06, 0.09)).mass(0.05))?;
    }
    world.add_particles(sand);

    let cloth = add_cloth(world)?;
    add_soft_bodies(world)?;
    for index in 0..4 {
        add_loaded_rope(world, Vector::new(4.0 * index as Real - 12.0, 12.0))?;
    }
    Ok(Box::new(move |world, dice| {
        let from = Vector::new(24.0, 6.0) + dice.vector(3.0);
        world.particles_mut(cloth)?.cut(from, from + dice.vector(0.3)).map(drop)
    }))
}

fn add_cloth(world: &mut World) -> Result<ParticlesId> {
    let mut system = Particles::new(ParticleSettings::new().drag(0.3))?;
    let cloth = Cloth::new([21.0, 9.0], [27.0, 4.0], CLOTH_COLUMNS, 20)
        .point(Point::default().mass(0.02).radius(0.05))
        .link(Link::rigid().tear_strain(0.2))
        .shear(Link::spring(20.0, 0.1))
        .bend(Link::spring(5.0, 0.0));
    let points = system.add_cloth(cloth)?;
    points[..CLOTH_COLUMNS].iter().step_by(4).try_for_each(|&point| system.pin(point))?;
    world.add_body(Body::dynamic().mass(80.0).position([18.0, 7.0]).velocity([25.0, 0.0]).shape(Shape::circle(0.8)))?;
    Ok(world.add_particles(system))
}

fn add_soft_bodies(world: &mut World) -> Result<()> {
    let settings = ParticleSettings::new().self_collision(true).integrator(Integrator::Euler).restitution(0.3);
    let mut system = Particles::new(settings)?;
    for index in 0..6 {
        let ball = SoftBody::ball([2.5 * index as Real + 4.0, 5.0], 0.8, 24).pressure(1.2);
        system.add_soft_body(ball.point(Point::default().mass(0.1).radius(0.08)).link(Link::spring(400.0, 1.0)))?;
    }
    world.add_particles(system);
    Ok(())
}

fn add_loaded_rope(world: &mut World, top: Vector) -> Result<()> {
    let end = top + Vector::new(5.0, -1.0);
    let mut system = Particles::new(ParticleSettings::new())?;
    let points = system.add_rope(Rope::new(top, end, 30).point(Point::default().mass(0.05).radius(0.06)))?;
    system.pin(points[0])?;
    let load = world.add_body(Body::dynamic().mass(10.0).position(end).shape(Shape::rectangle(0.8, 0.8)))?;
    let rope = world.add_particles(system);
    world.attach(rope, points[points.len() - 1], load)
}
