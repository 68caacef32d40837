//! Particles in a world.

use jostle2d::particles::{Point, Rope};
use jostle2d::prelude::*;

use crate::support::{Shorthands, assert_near, ball, open_air};

#[test]
fn a_rope_carries_a_lamp() {
    let (mut world, mut system) = (open_air(), Particles::default());
    let lamp = world.add(ball(0.0, -3.5).mass(10.0));
    let rope = system.add_rope(Rope::new([0.0, 0.0], [0.0, -3.0], 15).point(Point::default().mass(0.05))).unwrap();
    system.pin(rope[0]).unwrap();
    let system = world.add_particles(system);
    world.attach(system, rope[15], lamp).unwrap();
    world.run(120);
    assert_near(world.get(lamp).position().y, -3.5, 1e-3);
}
