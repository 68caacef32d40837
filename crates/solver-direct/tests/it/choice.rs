//! Which islands are taken, and what happens as one changes hands.

use jostle2d::prelude::*;

use crate::rigs::{Chain, RIGGING, block, floor, net};
use crate::support::{Shorthands, assert_below, assert_near, auto, direct, soft, top_speed};

/// A trunk of 30 kg with a head and four limbs of two parts.
fn rag_doll(world: &mut World, x: Real) {
    let part = |place: Vector, mass| {
        Body::dynamic().mass(mass).position(place).shape(Shape::capsule(0.3, 0.08).filter(RIGGING))
    };
    let center = Vector::new(x, 2.0);
    let trunk = world.add(part(center, 30.0));
    let limbs: [(Real, &[Real]); 5] =
        [(1.6, &[5.0]), (0.3, &[4.0, 4.0]), (2.8, &[4.0, 4.0]), (4.3, &[8.0, 5.0]), (5.1, &[8.0, 5.0])];
    for (angle, masses) in limbs {
        let (stride, mut parent, mut place) = (Rotation::new(angle) * Vector::new(0.4, 0.0), trunk, center);
        for &mass in masses {
            place += stride;
            let body = world.add(part(place, mass).angle(angle));
            world.join(Revolute::at(place - 0.5 * stride).limits(-1.0, 1.0), parent, body);
            parent = body;
        }
    }
}

/// How many times the number of islands taken changes.
fn switches(world: &mut World, steps: usize) -> usize {
    let mut last = world.split()[0];
    (0..steps)
        .filter(|_| {
            world.step();
            std::mem::replace(&mut last, world.split()[0]) != last
        })
        .count()
}

#[test]
fn rag_dolls_and_plain_stacks_move_exactly_as_on_the_wrapped_solver() {
    let [wrapped, bare] = [auto(), soft()].map(|mut world| {
        floor(&mut world, 0.0);
        rag_doll(&mut world, 0.0);
        (0..5).for_each(|row| _ = world.add(block([5.0, 0.5 + row as Real], 1.0, 1.0 + row as Real)));
        assert_eq!(switches(&mut world, 180), 0);
        world
    });
    assert_eq!(wrapped.split(), [0, 2, 0]);
    assert_eq!(wrapped.state_hash(), bare.state_hash());
}

#[test]
fn the_statistics_say_how_many_islands_went_each_way() {
    for (mut world, split, bodies) in [(auto(), [1, 3, 1], 11), (direct(), [3, 1, 1], 22)] {
        floor(&mut world, -50.0);
        Chain::hanging(&mut world, -20.0, 10).load(&mut world, 1000.0);
        rag_doll(&mut world, -10.0);
        world.add(block([-5.0, -49.5], 1.0, 1.0));
        net(&mut world, 0.0, 30);
        for step in 0..70 {
            world.step();
            assert_eq!((world.split(), world.stats().solver.direct_bodies), (split, bodies), "step {step}");
        }
    }
}

#[test]
fn a_small_net_is_taken_and_one_that_would_fill_in_is_refused() {
    for (side, split) in [(10, [1, 0, 0]), (25, [0, 1, 1])] {
        let mut world = auto();
        net(&mut world, 0.0, side);
        for step in 0..70 {
            world.step();
            assert_eq!(world.split(), split, "side {side}, step {step}");
        }
    }
}

#[test]
fn a_heavy_box_that_hops_on_a_light_one_does_not_flicker() {
    let mut world = auto();
    floor(&mut world, 0.0);
    world.add(block([0.0, 0.5], 1.0, 1.0));
    let heavy = world.add(block([0.0, 1.5], 1.0, 1000.0));
    world.run(5);
    for _ in 0..10 {
        world.body_mut(heavy).unwrap().set_velocity([0.0, 1.5]).unwrap();
        assert_eq!(world.worst(25, |world| Real::from(world.split()[0] == 0)), 0.0);
    }
}

/// `build` makes something at rest and returns its load, which is then made heavy and light again.
///
/// The soft solver holds things a little lower than the direct one, so that much motion cannot be helped. Handing
/// back must cause no more, and be gentler than starting with no forces.
fn check_changing_hands(build: impl Fn(&mut World) -> BodyId, light: Real) {
    let height = |world: &World, load| world.get(load).position().y;
    let mut cold = soft();
    let load = build(&mut cold);
    let exact = height(&cold, load);
    let cold_speed = cold.worst(120, top_speed);
    let sag = (exact - height(&cold, load)).abs();

    let mut world = auto();
    let load = build(&mut world);
    world.run(120);
    world.body_mut(load).unwrap().set_mass(100.0).unwrap();
    assert_below("the speed on being taken", world.worst(60, top_speed), 0.05);
    assert_near("the height", height(&world, load), exact, 1e-4);
    assert_eq!(world.split(), [1, 0, 0]);

    world.body_mut(load).unwrap().set_mass(light).unwrap();
    world.run(10);
    assert_eq!(switches(&mut world.clone(), 120), 1);
    assert_below("the speed on going back", world.clone().worst(60, top_speed), cold_speed);
    assert_below("the shift", world.worst(60, |world| (height(world, load) - exact).abs()), 1.5 * sag);
    assert_eq!(world.split(), [0, 1, 0]);
}

#[test]
fn a_chain_does_not_jump_as_it_changes_hands() {
    check_changing_hands(|world| Chain::hanging(world, 0.0, 5).load(world, 5.0), 5.0);
}

#[test]
fn a_stack_does_not_jump_as_it_changes_hands() {
    let stack = |world: &mut World| {
        floor(world, 0.0);
        [0.5, 1.5, 2.5, 3.5].map(|y| world.add(block([0.0, y], 1.0, 1.0)))[3]
    };
    check_changing_hands(stack, 1.0);
}

#[test]
fn a_box_that_was_only_brushed_is_handed_back() {
    let mut world = auto();
    floor(&mut world, -7.5);
    let ball = Chain::hanging(&mut world, 0.0, 10).load(&mut world, 1000.0);
    world.add(block([2.0, -6.5], 2.0, 1000.0));
    world.run(5);
    assert_eq!(world.split(), [1, 0, 0]);
    // The ball swings away for longer than this.
    world.body_mut(ball).unwrap().set_velocity([-2.0, 0.0]).unwrap();
    world.run(60);
    assert_eq!((world.split(), world.stats().solver.direct_bodies), ([1, 1, 0], 11));
}
