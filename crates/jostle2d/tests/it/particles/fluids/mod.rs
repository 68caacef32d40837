//! Fluids, against hydrostatics and wave theory.

mod crevices;
mod floating;
mod laws;
mod presses;
mod sources;
mod stones;
mod vessels;
mod world;

use jostle2d::particles::Fluid;
use jostle2d::prelude::*;

const WATER: Real = 1000.0;

fn water(spacing: Real) -> Fluid {
    Fluid::new(0.5 * spacing, WATER)
}

fn empty(world: &mut World, fluid: Fluid) -> ParticlesId {
    world.add_particles(Particles::new(ParticleSettings::new().fluid(fluid)).unwrap())
}

/// Fills the box between two corners.
fn pour(world: &mut World, fluid: Fluid, low: [Real; 2], high: [Real; 2]) -> ParticlesId {
    let (system, area) = (empty(world, fluid), Aabb::new(low, high));
    let block = Geometry::rectangle(area.size().x, area.size().y).unwrap();
    world.fill(system, &block, Pose::new(area.center(), 0.0)).unwrap();
    system
}

/// From x = 0, with walls of no thickness.
fn tank(width: Real, height: Real) -> Shape {
    Shape::chain([[0.0, height], [0.0, 0.0], [width, 0.0], [width, height]])
}

fn places(world: &World, system: ParticlesId) -> &[Vector] {
    world.particles(system).unwrap().positions()
}

fn middle(world: &World, system: ParticlesId) -> Vector {
    places(world, system).iter().sum::<Vector>() / places(world, system).len() as Real
}
