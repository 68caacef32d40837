//! Bodies that are frozen or put to sleep, and then go on.

use jostle2d::prelude::*;

use crate::support::{GRAVITY, Shorthands, assert_at, assert_near, ball, open_air, unit_box, weightless};

#[test]
fn a_frozen_body_bears_others_and_goes_on_as_it_was() {
    let mut world = open_air();
    let slab = world.add(unit_box(0.0, 0.0).velocity([3.0, 4.0]).angular_velocity(2.0));
    world.edit(slab).set_frozen(true);
    let load = world.add(unit_box(0.0, 2.0).mass(1000.0));
    world.run(120);
    assert_at(world.get(slab).position(), [0.0, 0.0], 0.0);
    assert_at(world.get(load).position(), [0.0, 1.0], 0.005);

    let mut world = jostle2d::loader().load(&world.to_bytes()).unwrap();
    world.remove_body(load);
    world.edit(slab).set_frozen(false);
    world.run(60);
    assert_at(world.get(slab).velocity(), [3.0, 4.0 - GRAVITY], 1e-3);
    assert_near(world.get(slab).angle(), 2.0, 1e-3);
}

#[test]
fn an_island_that_is_put_to_sleep_keeps_its_velocities() {
    let mut world = open_air();
    let [a, b, other] = [0.0, 2.0, 9.0].map(|x| world.add(ball(x, 0.0).velocity([3.0, 0.0])));
    world.add_constraint(Distance::at([0.0, 0.0], [2.0, 0.0]).between(a, b)).unwrap();
    assert!(world.edit(a).sleep());
    world.run(60);
    assert!(world.get(b).is_asleep() && !world.get(other).is_asleep());
    assert_eq!(world.get(b).kept_velocity(), Some((Vector::new(3.0, 0.0), 0.0)));
    world.edit(b).wake();
    world.run(60);
    assert_at(world.get(a).velocity(), [3.0, -GRAVITY], 1e-3);
    assert_near(world.get(a).position().x, 3.0, 1e-3);
}

#[test]
fn a_blow_adds_to_the_velocity_that_a_sleeper_kept() {
    let mut world = weightless();
    let sleeper = world.add(ball(0.0, 0.0).velocity([0.0, 2.0]));
    assert!(world.edit(sleeper).sleep());
    world.edit(sleeper).apply_impulse([1.0, 0.0]).unwrap();
    world.step();
    assert_at(world.get(sleeper).velocity(), [1.0, 2.0], 1e-5);
    world.edit(sleeper).set_allow_sleep(false);
    assert!(!world.edit(sleeper).sleep());
}
