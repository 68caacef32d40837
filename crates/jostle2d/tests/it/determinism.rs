//! The motion is the same to the bit, whatever it runs on. The scenes are chaotic, so any difference grows.

use fastrand::Rng;
use jostle2d::parallel::Rayon;
use jostle2d::prelude::*;
use jostle2d::{SimdLevel, WorldBuilder};

use crate::support::{Shorthands, between, solid_shapes};

const STEPS: usize = 50;

fn jumbled(random: &mut Rng, x: Real, y: Real) -> Body {
    let shape = random.choice(solid_shapes(1.0)).unwrap().restitution(if random.u8(..8) == 0 { 0.6 } else { 0.0 });
    let velocity = [between(random, -2.0, 2.0), between(random, -4.0, 0.0)];
    Body::dynamic().position([x, y]).angle(between(random, -3.0, 3.0)).velocity(velocity).shape(shape)
}

fn one_pile(world: &mut World) {
    let mut random = Rng::with_seed(1);
    world.add(Body::fixed().shape(Shape::chain([[-1.0, 40.0], [-1.0, 0.0], [30.0, -0.5], [73.0, 0.0], [73.0, 40.0]])));
    world.add(Body::kinematic().position([36.0, 3.0]).angular_velocity(2.0).shape(Shape::rectangle(5.0, 0.4)));
    for index in 0..1800 {
        let body = jumbled(&mut random, 0.8 * (index % 90) as Real, 0.5 + 0.8 * (index / 90) as Real);
        world.add(body.bullet(index % 100 == 0));
    }
}

/// Some of them fall asleep while the rest tumble.
fn many_islands(world: &mut World) {
    let mut random = Rng::with_seed(2);
    world.add(Body::fixed().shape(Shape::plane()));
    for island in 0..400 {
        let x = 5.0 * island as Real;
        for level in 0..3 {
            let y = 0.5 + level as Real;
            world.add(if island % 4 == 0 { crate::support::unit_box(x, y) } else { jumbled(&mut random, x, y) });
        }
    }
}

/// A net of hinges that spans several groups, with limits, motors and links that break.
fn hinged_net(world: &mut World) {
    const WIDTH: usize = 40;
    let mut random = Rng::with_seed(3);
    let mut knots = Vec::new();
    for index in 0..WIDTH * 28 {
        let place = Vector::new((index % WIDTH) as Real, -((index / WIDTH) as Real));
        let velocity = [between(&mut random, -5.0, 5.0), between(&mut random, -5.0, 5.0)];
        let knot = world.add(Body::dynamic().position(place).velocity(velocity).shape(Shape::circle(0.4)));
        knots.push(knot);
        let hinge = match random.u8(..4) {
            0 => Revolute::at(place).limits(-0.2, 0.2),
            1 => Revolute::at(place).motor(Motor::speed(2.0, 5.0)),
            _ => Revolute::at(place),
        };
        let upward = if index < WIDTH { hinge.to_world(knot) } else { hinge.between(knots[index - WIDTH], knot) };
        world.add_constraint(upward).unwrap();
        if index % WIDTH > 0 {
            let sideways = Revolute::at(place).between(knots[index - 1], knot);
            world.add_constraint(sideways.break_force(between(&mut random, 20.0, 2000.0))).unwrap();
        }
    }
}

fn built(scene: fn(&mut World), builder: WorldBuilder) -> World {
    let mut world = builder.build().unwrap();
    scene(&mut world);
    world
}

fn outcome(world: &mut World, steps: usize) -> (u64, Vec<Event>) {
    let events = world.run(steps);
    (world.state_hash(), events)
}

fn check(scene: fn(&mut World)) {
    let mut world = built(scene, jostle2d::world());
    let (start, first_half) = (world.state_hash(), outcome(&mut world, STEPS / 2));
    assert!(world.stats().awake_bodies > 1000 && world.stats().solver.groups > 1, "too small to be shared out");
    let (mut clone, second_half) = (world.clone(), outcome(&mut world, STEPS / 2));
    assert!(start != first_half.0 && first_half.0 != second_half.0 && !first_half.1.is_empty());

    assert_eq!(jostle2d::loader().check_cache(&clone.to_bytes()), Ok(()));
    clone.set_executor(Executor::with_threads(3).unwrap());
    assert!(outcome(&mut clone, STEPS / 2) == second_half, "a clone went its own way");

    let expected = (second_half.0, [first_half.1, second_half.1].concat());
    let levels =
        [SimdLevel::Scalar, SimdLevel::Sse2, SimdLevel::Avx2, SimdLevel::Avx512, SimdLevel::Neon, SimdLevel::Wasm];
    let other_levels = levels.into_iter().filter(|&level| level.is_available() && level != SimdLevel::detect());
    let threaded = [2, 4].map(|threads| Executor::with_threads(threads).unwrap());
    let threaded = threaded.into_iter().chain([Executor::on(Rayon)]);
    for executor in other_levels.map(|level| Executor::serial().with_simd(level).unwrap()).chain(threaded) {
        let label = format!("{} threads, {}", executor.threads(), executor.simd());
        assert!(outcome(&mut built(scene, jostle2d::world().executor(executor)), STEPS) == expected, "{label}");
    }

    let (hash, events) = outcome(&mut built(scene, jostle2d::world().event_kinds(EventKinds::empty())), STEPS);
    assert_eq!((hash, events.len()), (expected.0, 0), "without events");
}

#[test]
fn one_pile_is_the_same_on_any_executor() {
    check(one_pile);
}

#[test]
fn many_islands_are_the_same_on_any_executor() {
    check(many_islands);
}

#[test]
fn a_hinged_net_is_the_same_on_any_executor() {
    check(hinged_net);
}

#[test]
fn the_hash_tells_the_least_difference() {
    let hash = |body: Body| {
        let mut world = crate::support::weightless();
        world.add(body);
        world.state_hash()
    };
    let (plain, tiny) = (crate::support::ball(1.0, 1.0), Real::EPSILON);
    let mut hashes = vec![
        hash(plain.clone().position([1.0 + tiny, 1.0])),
        hash(plain.clone().position([1.0, 1.0 + tiny])),
        hash(plain.clone().angle(tiny)),
        hash(plain.clone().velocity([tiny, 0.0])),
        hash(plain.clone().angular_velocity(tiny)),
        hash(plain.clone().asleep(true)),
        hash(plain),
    ];
    hashes.sort_unstable();
    hashes.dedup();
    assert_eq!(hashes.len(), 7);
}
