//! Systems and their bodies fall asleep and wake together.

use jostle2d::particles::Point;
use jostle2d::prelude::*;

use super::{add_one, hang, read};
use crate::support::{Shorthands, assert_near, ball, open_air};

fn is_asleep(world: &World, system: ParticlesId) -> bool {
    world.particles(system).unwrap().is_asleep()
}

#[test]
fn a_sleeping_lamp_falls_when_its_rope_fails() {
    let failures: [fn(&mut World, ParticlesId); 3] = [
        |world, rope| assert_eq!(world.particles_mut(rope).unwrap().cut([-1.0, -1.1], [1.0, -1.1]), Ok(1)),
        |world, rope| assert!(world.remove_particles(rope).is_some()),
        |world, rope| *world.particles_mut(rope).unwrap() = Particles::default(),
    ];
    for fail in failures {
        let mut world = open_air();
        let lamp = world.add(ball(0.0, -3.5));
        let rope = hang(&mut world, lamp, [0.0, -3.0]);
        world.run(60);
        assert!(is_asleep(&world, rope) && world.get(lamp).is_asleep());
        fail(&mut world, rope);
        world.run(60);
        assert_near(world.get(lamp).velocity().y, -10.0, 0.1);
    }
}

#[test]
fn a_rope_wakes_with_its_lamp_and_stays_awake_with_it() {
    let mut world = open_air();
    let lamp = world.add(ball(0.0, -3.5));
    let rope = hang(&mut world, lamp, [0.0, -3.0]);
    world.run(60);
    world.edit(lamp).set_allow_sleep(false);
    world.run(120);
    assert!(!is_asleep(&world, rope));
    assert_near(world.get(lamp).position().y, -3.5, 1e-3);
}

#[test]
fn edits_of_the_ground_wake_a_grain() {
    let edits: [fn(&mut World, BodyId); 6] = [
        |world, ground| world.edit_shape(ground).set_cell(1, 0, false).unwrap(),
        |world, ground| assert!(world.remove_body(ground)),
        |world, ground| world.edit(ground).set_position([9.0, 0.0]).unwrap(),
        |world, ground| world.edit_shape(ground).set_sensor(true),
        |world, ground| world.edit(ground).set_enabled(false),
        |world, _| world.set_gravity([0.0, 10.0]).unwrap(),
    ];
    for edit in edits {
        let mut world = open_air();
        let ground = world.add(Body::fixed().shape(Shape::new(Geometry::grid(3, 1, [1.0, 1.0], |_, _| true).unwrap())));
        let grain = add_one(&mut world, ParticleSettings::new(), Point::at([1.5, 1.1]).radius(0.1));
        world.run(60);
        assert!(is_asleep(&world, grain.0));
        edit(&mut world, ground);
        world.run(30);
        assert_near(read(&world, grain).velocity.y.abs(), 5.0, 0.1);
    }
}

#[test]
fn sleepers_wake_when_they_are_struck_and_not_before() {
    let mut world = crate::support::weightless();
    let settings = ParticleSettings::new().self_collision(true).restitution(1.0);
    let [first, second] = [0.0, 3.0].map(|x| add_one(&mut world, settings.clone(), Point::at([x, 0.0]).radius(0.2)));
    let last = world.add(ball(6.0, 0.0));
    world.run(60);
    world.add(ball(-3.0, 0.0).velocity([4.0, 0.0]));
    world.run(20);
    assert!(is_asleep(&world, first.0) && is_asleep(&world, second.0) && world.get(last).is_asleep());
    world.run(120);
    assert_near(world.get(last).velocity().x, 4.0, 0.01);
}

#[test]
fn a_point_that_drifts_does_not_fall_asleep() {
    for (pull, speed) in [(0.01, 0.0), (0.05, 0.2), (0.001, -0.01)] {
        let mut world = jostle2d::world().gravity([0.0, -pull]).build().unwrap();
        let mut system = Particles::default();
        let point = system.add_point(Point::at([0.0, 0.0]).velocity([0.0, speed])).unwrap();
        let system = world.add_particles(system);
        world.run(600);
        assert_near(world.particles(system).unwrap().position(point).unwrap().y, 10.0 * speed - 50.0 * pull, 0.01);
    }
}
