//! Pixels, y pointing down, and places far from the origin.

use std::f32::consts::PI;

use jostle2d::prelude::*;

use crate::support::{Shorthands, assert_at, assert_near, kinds, solid_shapes};

/// Drops one of each shape and a hinged bar, and returns where they end up in metres, with the events.
fn drop_shapes(meter: Real) -> (Vec<Vector>, Vec<(&'static str, u64)>) {
    let mut world = jostle2d::world().units_per_meter(meter).build().unwrap();
    world.add(Body::fixed().shape(Shape::rectangle(100.0 * meter, meter).position([0.0, -0.5 * meter])));
    for (index, shape) in solid_shapes(meter).into_iter().enumerate() {
        let body = Body::dynamic().mass(1.0).position([4.0 * index as Real * meter, 2.0 * meter]).angle(0.1);
        world.add(body.shape(shape.restitution(0.3)));
    }
    let bar = Body::dynamic().mass(1.0).position([-9.0 * meter, 5.0 * meter]).linear_damping(3.0);
    let bar = world.add(bar.shape(Shape::rectangle(2.0 * meter, 0.2 * meter)));
    world.add_constraint(Revolute::at([-10.0 * meter, 5.0 * meter]).limits(-1.0, 1.0).to_world(bar)).unwrap();
    let events = world.run(300);
    assert_eq!(world.stats().awake_bodies, 0);
    let places = world.bodies().map(|body| body.position() / meter).collect();
    (places, kinds(&events).into_iter().zip(events.iter().map(Event::step)).collect())
}

#[test]
fn a_scene_in_pixels_moves_as_it_does_in_metres() {
    // Scaling by a power of two changes no rounding, so any difference is a length that was not scaled.
    let (places, events) = drop_shapes(1.0);
    for meter in [64.0, 1.0 / 16.0] {
        let scaled = drop_shapes(meter);
        assert_eq!(scaled.1, events);
        scaled.0.into_iter().zip(&places).for_each(|(found, expected)| assert_at(found, *expected, 1e-5));
    }
}

#[test]
fn y_may_point_down() {
    let mut world = jostle2d::world().units_per_meter(50.0).gravity([0.0, 500.0]).build().unwrap();
    world.add(Body::fixed().position([0.0, 600.0]).angle(PI).shape(Shape::plane()));
    let sprite = world.add(Body::dynamic().position([400.0, 100.0]).shape(Shape::rectangle(32.0, 32.0)));
    world.run(180);
    assert_at(world.get(sprite).position(), [400.0, 584.0], 0.25);
    assert!(world.get(sprite).is_asleep());
}

#[test]
fn a_stack_stands_and_slow_motion_adds_up_twenty_kilometres_out() {
    let (mut world, far) = (crate::support::open_air(), 20_000.0);
    world.add(Body::fixed().position([far, far - 0.5]).shape(Shape::rectangle(10.0, 1.0)));
    let stack = [0.5, 1.5, 2.5].map(|y| world.add(crate::support::unit_box(far, far + y)));
    let snail = world.add(Body::kinematic().position([far, 0.0]).velocity([0.01, 0.0]));
    world.run(600);
    assert_at(world.get(stack[2]).position(), [far, far + 2.5], 0.01);
    assert!(world.get(stack[2]).is_asleep());
    assert_near(world.get(snail).position().x - far, 0.1, 0.002);
}
