//! Added mass resists acceleration, weighs nothing, and lasts as long as a force.

use jostle2d::prelude::*;

use crate::support::{DT, GRAVITY, Shorthands, assert_at, assert_near, ball, open_air, weightless};

#[test]
fn it_shares_the_weight_and_the_forces_at_any_frame_rate() {
    for rate in [20, 60, 144] {
        let mut world = open_air();
        let body = world.add(ball(0.0, 0.0));
        for _ in 0..rate {
            let mut body = world.edit(body);
            body.apply_ambient_force([8.0, 0.0], 2.0).and(body.apply_added_mass(3.0, 0.875)).unwrap();
            world.advance(1.0 / rate as Real);
        }
        let time = world.time() as Real;
        assert_at(world.get(body).velocity(), [2.0 * time, -GRAVITY / 4.0 * time], 1e-3);
        assert_near(world.get(body).angular_velocity(), 2.0 * time, 1e-3);
    }
}

#[test]
fn it_is_saved_and_is_gone_after_its_step() {
    let mut world = open_air();
    let body = world.add(ball(0.0, 0.0));
    world.edit(body).apply_added_mass(1.0, 1.0).unwrap();
    let mut world = jostle2d::loader().load(&world.to_bytes()).unwrap();
    world.run(1);
    world.edit(body).apply_impulse([1.0, 0.0]).unwrap();
    world.run(1);
    assert_at(world.get(body).velocity(), [1.0, -1.5 * GRAVITY * DT], 1e-5);
}

#[test]
fn a_bad_one_is_refused() {
    let mut world = weightless();
    let body = world.add(ball(0.0, 0.0));
    for bad in [-1.0, Real::NAN, Real::INFINITY] {
        assert!(world.edit(body).apply_added_mass(bad, 0.0).is_err());
        assert!(world.edit(body).apply_added_mass(0.0, bad).is_err());
    }
}
