//! Calm trajectories and their events, kept so that a change of behaviour is seen. `cargo xtask snapshot` reviews them.

use std::fmt::Write;

use jostle2d::prelude::*;

use crate::support::{GRAVITY, Shorthands, assert_at, assert_near, grounded, kind, open_air};

/// The body's pose after every tenth step, with the events between.
fn record(world: &mut World, body: BodyId, steps: usize) -> String {
    // Adding zero turns −0 into 0.
    let rounded = |value: Real| (value * 1000.0).round() / 1000.0 + 0.0;
    let mut text = String::new();
    for _ in 0..steps / 10 {
        for event in world.run(10) {
            writeln!(text, "{:3} {}", event.step(), kind(&event)).unwrap();
        }
        let body = world.get(body);
        let [x, y, angle] = [body.position().x, body.position().y, body.angle()].map(rounded);
        writeln!(text, "{:3} x {x:6.3}  y {y:6.3}  angle {angle:6.3}", world.steps()).unwrap();
    }
    text
}

#[test]
fn bouncing_ball() {
    let (mut world, _) = grounded();
    let ball = world.add(Body::dynamic().position([0.0, 2.5]).shape(Shape::circle(0.5).restitution(0.5)));
    let text = record(&mut world, ball, 180);
    assert_at(world.get(ball).position(), [0.0, 0.5], 0.005);
    insta::assert_snapshot!(text);
}

#[test]
fn sliding_slab() {
    let (mut world, _) = grounded();
    let slab = world.add(Body::dynamic().position([0.0, 0.1]).velocity([3.0, 0.0]).shape(Shape::rectangle(1.0, 0.2)));
    let text = record(&mut world, slab, 120);
    assert_near(world.get(slab).position().x, 3.0 * 3.0 / (2.0 * 0.3 * GRAVITY), 0.03);
    insta::assert_snapshot!(text);
}

#[test]
fn bar_that_swings_to_its_limit() {
    let mut world = open_air();
    let bar = world.add(Body::dynamic().shape(Shape::rectangle(2.0, 0.2).position([1.0, 0.0])));
    world.add_constraint(Revolute::at([0.0, 0.0]).limits(-1.0, 1.0).to_world(bar)).unwrap();
    let text = record(&mut world, bar, 100);
    assert_near(world.get(bar).angle(), -1.0, 0.01);
    insta::assert_snapshot!(text);
}
