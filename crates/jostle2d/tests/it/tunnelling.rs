//! Nothing passes through a static shape, however fast or hard it comes.

use fastrand::Rng;
use jostle2d::prelude::*;

use crate::support::{Shorthands, between, solid_shapes, weightless};

/// Thin, and wide enough that nothing gets round. Each keeps out what is above y = 0.
fn floors() -> [(&'static str, Shape); 5] {
    [
        ("line", Shape::line(400.0)),
        ("box", Shape::rectangle(400.0, 0.02).position([0.0, -0.01])),
        ("capsule", Shape::capsule(400.0, 0.01).position([0.0, -0.01])),
        ("chain", Shape::chain((-100..=100).map(|i| [2.0 * i as Real, 0.0]))),
        ("plane", Shape::plane()),
    ]
}

/// Every kind of shape, and a compound.
fn missiles(size: Real) -> Vec<Body> {
    let end = |x: Real| Shape::circle(0.25 * size).position([x * size, 0.0]);
    let singles = solid_shapes(size).into_iter().chain([Shape::line(size)]).map(|shape| Body::dynamic().shape(shape));
    let dumbbell = Body::dynamic().shape(end(-0.5)).shape(end(0.5)).shape(Shape::rectangle(size, 0.1 * size));
    singles.chain([dumbbell]).map(|body| body.mass(1.0)).collect()
}

/// Tries each missile against each floor, and lists those whose centre ends up below it.
fn escapes(mut launch: impl FnMut(&mut World, Body, &mut Rng) -> BodyId) -> Vec<String> {
    let (mut random, mut escapes) = (Rng::with_seed(1), Vec::new());
    for (name, floor) in floors() {
        let mut empty = weightless();
        empty.add(Body::fixed().shape(floor));
        for size in [0.1, 1.0] {
            for (index, missile) in missiles(size).into_iter().enumerate() {
                for _ in 0..6 {
                    let mut world = empty.clone();
                    let place = [between(&mut random, -2.0, 2.0), between(&mut random, 1.5, 4.0) * size];
                    let missile = missile.clone().position(place).angle(between(&mut random, -3.0, 3.0));
                    let body = launch(&mut world, missile, &mut random);
                    let start = format!("{:?} at {:?}", world.get(body).velocity(), world.get(body).pose());
                    let spin = world.get(body).angular_velocity();
                    world.run(20);
                    if world.get(body).center_of_mass().y < -0.02 {
                        escapes
                            .push(format!("missile {index} of size {size} through the {name}: spin {spin}, {start}"));
                    }
                }
            }
        }
    }
    escapes
}

#[track_caller]
fn assert_none(escapes: &[String]) {
    assert!(escapes.is_empty(), "{} escapes:\n{}", escapes.len(), escapes.join("\n"));
}

fn downward(random: &mut Rng) -> Vector {
    Vector::new(between(random, -0.5, 0.5), -1.0) * between(random, 10.0, 400.0)
}

#[test]
fn fast_bodies_are_stopped() {
    assert_none(&escapes(|world, missile, random| world.add(missile.velocity(downward(random)))));
}

#[test]
fn fast_spinning_bodies_are_stopped() {
    assert_none(&escapes(|world, missile, random| {
        world.add(missile.velocity(downward(random)).angular_velocity(between(random, -200.0, 200.0)))
    }));
}

#[test]
fn sleepers_that_are_struck_are_stopped() {
    assert_none(&escapes(|world, missile, random| {
        let body = world.add(missile.asleep(true));
        world.step();
        world.edit(body).apply_impulse(downward(random)).unwrap();
        body
    }));
}

#[test]
fn bodies_under_a_huge_force_are_stopped() {
    assert_none(&escapes(|world, missile, random| {
        let body = world.add(missile);
        world.edit(body).apply_force(60.0 * downward(random)).unwrap();
        body
    }));
}

#[test]
fn bodies_rammed_by_something_heavy_are_stopped() {
    assert_none(&escapes(|world, missile, random| {
        let body = world.add(missile);
        let ram = Body::dynamic().mass(200.0).locks(Locks::ROTATION).shape(Shape::rectangle(12.0, 2.0));
        let height = world.get(body).aabb().max.y + 1.05;
        world.add(ram.position([0.0, height]).velocity([0.0, -between(random, 15.0, 60.0)]));
        body
    }));
}

#[test]
fn a_wall_that_appears_in_the_way_stops_a_fast_body() {
    let mut world = weightless();
    let shot = world.add(crate::support::ball(0.0, 0.0).velocity([300.0, 0.0]));
    world.run(2);
    world.add(Body::fixed().position([13.0, 0.0]).shape(Shape::rectangle(0.02, 4.0)));
    world.run(5);
    crate::support::assert_near(world.get(shot).position().x, 12.49, 0.02);
}

#[test]
fn nothing_leaves_a_closed_chain() {
    let (mut random, mut world) = (Rng::with_seed(2), weightless());
    let corners = (0..9).map(|i| Rotation::new(std::f32::consts::TAU * i as Real / 9.0) * Vector::new(5.0, 0.0));
    world.add(Body::fixed().shape(Shape::closed_chain(corners).restitution(0.9)));
    for (index, missile) in [missiles(0.2), missiles(0.6)].concat().into_iter().enumerate() {
        let velocity = Rotation::new(between(&mut random, -3.0, 3.0)) * Vector::new(200.0, 0.0);
        let place = [(index % 4) as Real - 1.5, (index / 4) as Real - 1.5];
        world.add(missile.position(place).velocity(velocity).angular_velocity(between(&mut random, -50.0, 50.0)));
    }
    world.run(300);
    let outside: Vec<_> = world.bodies().filter(|body| body.position().norm() > 5.0).collect();
    assert!(outside.is_empty(), "{outside:?}");
}

#[test]
fn a_bullet_hits_a_moving_body() {
    for body_type in [BodyType::Dynamic, BodyType::Kinematic] {
        let mut world = weightless();
        let plate = world.add(Body::new(body_type).mass(50.0).velocity([-5.0, 0.0]).shape(Shape::rectangle(0.05, 4.0)));
        let bullet = Body::dynamic().mass(0.1).bullet(true).position([-7.0, 0.0]).velocity([300.0, 0.0]);
        let bullet = world.add(bullet.shape(Shape::circle(0.05)));
        world.run(10);
        assert!(world.get(bullet).position().x < world.get(plate).position().x, "{body_type:?}");
    }
}
