//! Contacts that give way, and those that report their force.

use jostle2d::prelude::*;

use crate::support::{GRAVITY, Shorthands, assert_at, assert_near, ball, grounded, open_air, unit_box, weightless};

fn breaks(events: &[Event]) -> Vec<Real> {
    events
        .iter()
        .filter_map(|event| if let Event::ContactBroken(blow) = event { Some(blow.impulse) } else { None })
        .collect()
}

#[test]
fn a_bird_loses_just_the_break_impulse_to_each_pane() {
    for (size, mass, speed, rate) in
        [(1.0, 2.0, 20.0, 60), (0.1, 0.01, 3.0, 240), (10.0, 900.0, 300.0, 30), (0.1, 1.0, 200.0, 60)]
    {
        let mut world = weightless();
        world.set_dt(1.0 / rate as Real).unwrap();
        let limit = 0.3 * mass * speed;
        for x in [3.0, 6.0, 9.0, 12.0] {
            world.add(
                Body::fixed()
                    .position([x * size, 0.0])
                    .shape(Shape::rectangle(0.05 * size, 3.0 * size).break_impulse(limit)),
            );
        }
        let bird = world.add(Body::dynamic().mass(mass).velocity([speed, 0.0]).shape(Shape::circle(0.3 * size)));
        let impulses = breaks(&world.run(3 * rate));
        assert_eq!(impulses.len(), 3, "{size}, {speed}");
        impulses.iter().for_each(|impulse| assert_near(impulse / limit, 1.0, 1e-3));
        // The last tenth of its speed is too little for the fourth.
        assert_at(world.get(bird).position() / size, [11.675, 0.0], 0.02);
    }
}

#[test]
fn the_speed_beyond_a_pane_has_no_jump_at_the_limit() {
    for speed in [4.0, 4.9, 5.1, 6.0, 50.0] {
        let mut world = weightless();
        world.add(Body::fixed().position([1.0, 0.0]).shape(Shape::rectangle(0.05, 3.0).break_impulse(5.0)));
        let bird = world.add(ball(0.0, 0.0).velocity([speed, 0.0]));
        world.run(60);
        assert_near(world.get(bird).velocity().x, Real::max(speed - 5.0, 0.0), 0.01);
    }
}

#[test]
fn a_loose_pane_takes_the_impulse_that_the_bird_loses() {
    let mut world = weightless();
    let pane =
        world.add(Body::dynamic().mass(4.0).position([2.0, 0.0]).shape(Shape::rectangle(0.1, 3.0).break_impulse(6.0)));
    let bird = world.add(ball(0.0, 0.0).velocity([20.0, 0.0]));
    world.run(30);
    assert_at(world.get(bird).velocity(), [14.0, 0.0], 0.01);
    assert_at(world.get(pane).velocity(), [1.5, 0.0], 0.01);
}

#[test]
fn thin_ice_bears_a_light_load_and_not_a_heavy_one() {
    for (mass, holds) in [(5.0, true), (7.0, false)] {
        let mut world = open_air();
        world.add(Body::fixed().position([0.0, -0.05]).shape(Shape::rectangle(9.0, 0.1).break_impulse(1.0)));
        let load = world.add(unit_box(0.0, 0.5).mass(mass));
        assert_eq!(breaks(&world.run(120)).is_empty(), holds);
        assert_eq!(world.get(load).position().y > 0.0, holds);
    }
}

#[test]
fn a_force_past_the_threshold_is_reported_once_a_step() {
    for (mass, rate, is_reported) in [(1.0, 60, false), (3.0, 60, true), (3000.0, 240, true)] {
        let (mut world, ground) = grounded();
        world.set_dt(1.0 / rate as Real).unwrap();
        world.set_allow_sleep(false);
        world.edit_shape(ground).set_force_threshold(2.0 * GRAVITY).unwrap();
        world.add(unit_box(2.0, 0.5).shape(Shape::rectangle(1.0, 1.0).position([1.0, 3.0]).density(0.0)).mass(mass));
        world.run(rate);
        let forces: Vec<_> = world
            .run(10)
            .into_iter()
            .filter_map(|event| if let Event::ContactForce(load) = event { Some(load) } else { None })
            .collect();
        assert_eq!(forces.len(), 10 * usize::from(is_reported));
        for load in forces {
            assert_near(load.force / mass, GRAVITY, 0.01);
            assert_at(load.point, [2.0, 0.0], 0.01);
        }
    }
}
