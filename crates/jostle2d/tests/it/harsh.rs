//! Scenes that no level should have stay finite and sane.

use std::f32::consts::TAU;

use fastrand::Rng;
use jostle2d::prelude::*;

use crate::support::{GRAVITY, Shorthands, assert_at, assert_near, ball, between, grounded, kind, open_air, unit_box};

/// Runs a world, in which nothing may be set aside, and returns the greatest speed at the end.
fn run(world: &mut World, steps: usize) -> Real {
    assert!(world.run(steps).iter().all(|event| kind(event) != "set aside"));
    world.bodies().map(|body| body.velocity().norm()).fold(0.0, Real::max)
}

fn lowest(world: &World) -> Real {
    world.bodies().filter(|body| body.mass() > 0.0).map(|body| body.aabb().min.y).fold(Real::MAX, Real::min)
}

#[test]
fn two_thousand_bodies_on_one_spot_make_few_contacts_and_no_explosion() {
    let mut world = jostle2d::world().gravity([0.0; 2]).event_kinds(EventKinds::empty()).build().unwrap();
    for index in 0..2000 {
        world.add(if index % 2 == 0 { unit_box(0.0, 0.0) } else { ball(0.0, 0.0) });
    }
    assert!(run(&mut world, 4) < 30.0);
    assert!(world.stats().contacts < 60_000, "{:?}", world.stats());
}

#[test]
fn a_hundred_bodies_on_one_spot_come_apart() {
    let mut world = crate::support::weightless();
    let balls: Vec<_> = (0..100).map(|_| world.add(ball(0.0, 5.0).linear_damping(1.0))).collect();
    assert!(run(&mut world, 900) < 1.0);
    for (index, &a) in balls.iter().enumerate() {
        assert!(balls[..index].iter().all(|&b| (world.get(a).position() - world.get(b).position()).norm() > 0.97));
    }
}

#[test]
fn a_body_of_two_thousand_shapes_lands_and_sleeps() {
    let (mut world, _) = grounded();
    let cell = |i: u32| Shape::rectangle(0.1, 0.1).position([0.1 * (i % 100) as Real, 0.05 + 0.1 * (i / 100) as Real]);
    let slab = world.add((0..2000).map(cell).fold(Body::dynamic().position([0.0, 1.0]), Body::shape));
    assert_eq!(run(&mut world, 150), 0.0);
    assert_near(world.get(slab).position().y, 0.0, 0.001);
    // Its hundred contacts stop it one after another, which gives it a slight push sideways.
    assert_near(world.get(slab).position().x, 0.0, 0.1);
}

#[test]
fn a_plank_bears_two_thousand_boxes() {
    let (mut world, _) = grounded();
    world.add(Body::dynamic().position([0.0, 0.5]).shape(Shape::rectangle(2300.0, 1.0)));
    let boxes: Vec<_> = (0..2000).map(|i| world.add(unit_box(1.1 * i as Real - 1100.0, 1.5))).collect();
    assert_eq!(run(&mut world, 90), 0.0);
    boxes.iter().for_each(|&body| assert_near(world.get(body).position().y, 1.5, 0.01));
}

#[test]
fn a_hub_holds_a_thousand_spokes() {
    let mut world = open_air();
    let hub = world.add(Body::dynamic().mass(1.0).shape(Shape::circle(1.0)));
    world.add_constraint(Revolute::at([0.0; 2]).to_world(hub)).unwrap();
    for spoke in (0..1000).map(|i| Rotation::new(TAU * i as Real / 1000.0) * Vector::x()) {
        let weight = Shape::circle(0.1).filter(Filter::new(1, 0));
        let weight = world.add(Body::dynamic().mass(1.0).position(spoke * 5.0).shape(weight));
        world.add_constraint(Revolute::at(spoke).between(hub, weight)).unwrap();
    }
    // No weight can fall farther than 8 m by itself.
    assert!(run(&mut world, 120) < 1.5 * (2.0 * GRAVITY * 8.0).sqrt());
    assert!(world.constraints().all(|joint| joint.equation_value("point").unwrap() < 0.01));
}

#[test]
fn sizes_from_a_millimetre_to_a_kilometre_rest_together() {
    let (mut world, _) = grounded();
    world.add(Body::dynamic().position([0.0, 500.0]).shape(Shape::rectangle(1000.0, 1000.0)));
    let mut rests = Vec::new();
    for size in [1e-3, 1e-2, 0.1, 1.0, 10.0, 100.0] {
        for (x, floor) in [(2.0 * size, 1000.0), (600.0 + 2.0 * size, 0.0)] {
            for (side, shape) in [(1.0, Shape::rectangle(size, size)), (-1.0, Shape::circle(0.5 * size))] {
                let body = Body::dynamic().position([side * x, floor + 0.5 * size + 0.2]).shape(shape);
                rests.push((world.add(body), [side * x, floor + 0.5 * size]));
            }
        }
    }
    assert!(run(&mut world, 300) < 0.05);
    rests.into_iter().for_each(|(body, rest)| assert_at(world.get(body).position(), rest, 0.02));
}

/// Forty of them, which fall from up to 22 m.
fn slivers(seed: u64) -> World {
    let (mut world, mut random) = (grounded().0, Rng::with_seed(seed));
    for index in 0..40 {
        let shape = if index % 2 == 0 {
            Shape::rectangle(3.0, 0.001)
        } else {
            Shape::convex([[-1.5, 0.0], [1.5, 0.0], [0.5, 0.002]])
        };
        world.add(
            Body::dynamic().position([random.f32(), 2.0 + 0.5 * index as Real]).angle(3.0 * random.f32()).shape(shape),
        );
    }
    world
}

#[test]
fn slivers_settle_above_the_ground() {
    let mut world = slivers(1);
    assert!(run(&mut world, 900) < 0.1 && lowest(&world) > -0.01);
}

#[test]
fn a_pile_of_slivers_shoots_none_out() {
    for seed in 0..30 {
        let mut world = slivers(seed);
        let fastest = (0..200).map(|_| run(&mut world, 1)).fold(0.0, Real::max);
        assert!(fastest < 1.5 * (2.0 * GRAVITY * 22.0).sqrt(), "{seed}: {fastest} m/s");
    }
}

#[test]
fn a_light_heap_is_not_thrown_when_its_heavy_load_is_removed() {
    for (density, seed) in [30.0, 100.0].into_iter().flat_map(|density| (0..3).map(move |seed| (density, seed))) {
        let (mut world, mut random) = (open_air(), Rng::with_seed(seed));
        world.add(Body::fixed().shape(Shape::chain([[0.0, 9.0], [0.0, 0.0], [2.0, 0.0], [2.0, 9.0]])));
        let mut ball = |index: usize| {
            let (row, column) = ((index / 9) as Real, (index % 9) as Real);
            let place = [0.15 + 0.21 * column + 0.05 * random.f32() * (row % 2.0), 0.11 + 0.22 * row];
            Body::dynamic().position(place).shape(Shape::circle(between(&mut random, 0.08, 0.1)))
        };
        let balls: Vec<_> = (0..54).map(|index| world.add(ball(index))).collect();
        let load = world.add(Body::dynamic().position([1.0, 1.7]).shape(Shape::rectangle(1.9, 0.5).density(density)));
        world.run(300);
        assert!(world.remove_body(load));
        for _ in 0..10 {
            world.step();
            // A ball that the load held in place may fall, but in so few steps no faster than this.
            assert!(balls.iter().all(|&id| world.get(id).velocity().norm() < 1.7), "{density} {seed}");
        }
    }
}

#[test]
fn a_240_gon_rolls_as_a_disc_does() {
    let mut world = jostle2d::world().gravity([3.0, -9.0]).build().unwrap();
    world.add(Body::fixed().shape(Shape::plane()));
    let wheel = world.add(Body::dynamic().position([0.0, 1.0]).shape(Shape::regular_polygon(240, 1.0)));
    run(&mut world, 60);
    assert_near(world.get(wheel).velocity().x, 2.0, 0.06);
}

#[test]
fn huge_speeds_and_spins_stay_in_their_box() {
    let (mut world, mut random) = (open_air(), Rng::with_seed(2));
    world.add(Body::fixed().shape(Shape::closed_chain([[-5.0, -5.0], [5.0, -5.0], [5.0, 5.0], [-5.0, 5.0]])));
    for index in 0..30 {
        let body = [unit_box, ball][index % 2](1.2 * (index % 6) as Real - 3.0, 1.2 * (index / 6) as Real - 3.0);
        world.add(body.velocity([between(&mut random, -1e9, 1e9), 1e8]).angular_velocity(1e9));
    }
    assert!(run(&mut world, 300) < 20.0);
    assert!(world.bodies().all(|body| body.position().amax() < 5.0));
}

#[test]
fn a_box_between_closing_walls_is_not_flung() {
    let (mut world, _) = grounded();
    let victim = world.add(unit_box(0.0, 0.5));
    for side in [-1.0, 1.0] {
        world.add(
            Body::kinematic()
                .position([2.0 * side, 2.0])
                .velocity([-0.5 * side, 0.0])
                .shape(Shape::rectangle(1.0, 4.0)),
        );
    }
    assert!((0..400).all(|_| run(&mut world, 1) < 10.0 && world.get(victim).position().y > 0.0));
}

#[test]
fn a_fall_of_a_hundred_thousand_steps_keeps_its_course() {
    let mut world = open_air();
    let body = world.add(unit_box(0.0, 0.0).angular_velocity(3.0));
    assert_near(run(&mut world, 100_000), 500.0, 1e-3);
    // It takes 50 s to reach the cap on speed.
    let seconds = 100_000.0 / 60.0;
    assert_near(world.get(body).position().y / (-500.0 * (seconds - 25.0)), 1.0, 1e-3);
    assert_near(world.get(body).angle(), 3.0 * seconds, 0.01);
}
