//! Particles in a world.

mod fluids;
mod links;
mod loads;
mod members;
mod shapes;
mod sleep;

use jostle2d::particles::{Link, Point, PointId, Rope};
use jostle2d::prelude::*;
use jostle2d::solvers::{Soft, Spook};
use jostle2d::{DebugDraw, DrawLayers, DrawStyle, DrawSubject};

use crate::support::{GRAVITY, Shorthands, assert_at, assert_near, ball, grounded, open_air, weightless};

fn on_each_solver() -> [World; 3] {
    let builders = [jostle2d::world(), World::builder(Soft::default()), World::builder(Spook::default())];
    builders.map(|builder| builder.gravity([0.0, -GRAVITY]).build().unwrap())
}

fn add_one(world: &mut World, settings: ParticleSettings, point: Point) -> (ParticlesId, PointId) {
    let mut system = Particles::new(settings).unwrap();
    let point = system.add_point(point).unwrap();
    (world.add_particles(system), point)
}

fn read(world: &World, (system, point): (ParticlesId, PointId)) -> Point {
    world.particles(system).unwrap().point(point).unwrap()
}

/// Of 10 cm grains in staggered rows, the lowest at `bottom`.
fn heap(columns: usize, rows: usize, bottom: Real, mass: Real) -> Particles {
    let mut system = Particles::new(ParticleSettings::new().self_collision(true)).unwrap();
    for index in 0..columns * rows {
        let (column, row) = ((index % columns) as Real, (index / columns) as Real);
        let place = [0.12 * (column - 0.5 * columns as Real) + 0.05 * (row % 2.0) + 0.03, bottom + 0.12 * row];
        system.add_point(Point::at(place).radius(0.05).mass(mass)).unwrap();
    }
    system
}

fn add_bin(world: &mut World, width: Real) {
    let half = 0.5 * width;
    world.add(Body::fixed().shape(Shape::chain([[-half, 99.0], [-half, 0.0], [half, 0.0], [half, 99.0]])));
}

/// A rope of 15 links and 750 g from the origin to `end`, where it holds `body`.
fn hang(world: &mut World, body: BodyId, end: [Real; 2]) -> ParticlesId {
    let mut system = Particles::default();
    let rope = system.add_rope(Rope::new([0.0, 0.0], end, 15).point(Point::default().mass(0.05))).unwrap();
    system.pin(rope[0]).unwrap();
    let system = world.add_particles(system);
    world.attach(system, rope[15], body).unwrap();
    system
}

#[test]
fn a_force_on_every_frame_is_as_strong_at_any_frame_rate() {
    for rate in [30, 60, 144] {
        let mut world = weightless();
        let point = add_one(&mut world, ParticleSettings::new(), Point::default().mass(2.0));
        for _ in 0..rate {
            world.particles_mut(point.0).unwrap().apply_force(point.1, [6.0, 0.0]).unwrap();
            world.advance(1.0 / rate as Real);
        }
        world.advance(0.1);
        assert_near(read(&world, point).velocity.x, 3.0, 0.02);
    }
}

#[test]
fn a_tear_is_an_event() {
    let mut world = open_air();
    let mut system = Particles::new(ParticleSettings::new().user_data(7)).unwrap();
    let rope = system.add_rope(Rope::new([0.0, 0.0], [0.0, -1.0], 1).link(Link::rigid().tear_force(5.0))).unwrap();
    system.pin(rope[0]).unwrap();
    let system = world.add_particles(system);
    let [Event::LinkTorn(tear)] = world.run(5)[..] else { panic!("expected one tear") };
    assert_eq!((tear.step, tear.system, tear.user_data, &tear.points[..]), (1, system, 7, &rope[..]));
}

#[test]
fn points_are_drawn_between_steps() {
    struct Dots(Vec<(DrawSubject, Vector)>);
    impl DebugDraw for Dots {
        fn line(&mut self, from: Vector, _: Vector, style: DrawStyle) {
            self.0.push((style.subject, from));
        }
    }
    let (mut world, mut dots) = (weightless(), Dots(Vec::new()));
    add_one(&mut world, ParticleSettings::new(), Point::default().velocity([60.0, 0.0]));
    world.advance(1.25 / 60.0);
    world.debug_draw(&mut dots, Aabb::new([-9.0; 2], [9.0; 2]), DrawLayers::default());
    assert_eq!((dots.0.len(), dots.0[0].0), (1, DrawSubject::Particle));
    assert_at(dots.0[0].1, [0.25, 0.0], 1e-4);
}

#[test]
fn the_hash_sees_particles_and_a_clone_on_other_threads_keeps_it() {
    let (mut world, _) = grounded();
    let (lamp, empty) = (world.add(ball(3.5, 0.6)), world.state_hash());
    hang(&mut world, lamp, [3.0, 0.6]);
    let grains = world.add_particles(heap(100, 25, 1.5, 0.01));
    assert_ne!(world.state_hash(), empty);
    world.run(30);
    let mut clone = world.clone();
    clone.set_executor(Executor::with_threads(2).unwrap().with_simd(jostle2d::SimdLevel::Scalar).unwrap());
    [&mut world, &mut clone].into_iter().for_each(|world| drop(world.run(20)));
    assert_eq!(world.state_hash(), clone.state_hash());
    assert_eq!(world.remove_particles(grains).unwrap().point_count(), 2500);
    assert!(world.particles(grains).is_none() && world.particles_mut(grains).is_err());
    world.clear();
    assert_eq!(world.particle_systems().count(), 0);
}
