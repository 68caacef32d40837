//! A body sleeps only where it would stay put, and there it sleeps soon.

use jostle2d::prelude::*;

use crate::support::{GRAVITY, Shorthands, assert_near};

/// A world at each of some step rates, with its units to the metre.
fn worlds() -> impl Iterator<Item = (World, Real)> {
    [(30.0, 1.0), (60.0, 1.0), (60.0, 50.0), (144.0, 0.1), (240.0, 1.0)].into_iter().map(
        |(rate, meter): (Real, Real)| {
            println!("{rate} Hz, {meter} units to the metre");
            let builder = jostle2d::world().dt(1.0 / rate).units_per_meter(meter);
            (builder.gravity([0.0, -GRAVITY * meter]).build().unwrap(), meter)
        },
    )
}

/// When the body falls asleep, if it does within these seconds.
fn time_of_sleep(world: &mut World, body: BodyId, seconds: Real) -> Option<Real> {
    while !world.get(body).is_asleep() && world.time() < seconds.into() {
        world.run(1);
    }
    world.get(body).is_asleep().then(|| world.time() as Real)
}

/// A bob on a hinge at the origin, let go at `angle` from straight down.
fn pendulum(world: &mut World, bob: Body, length: Real, angle: Real) -> BodyId {
    let bob =
        world.add(bob.position([length * angle.sin(), -length * angle.cos()]).shape(Shape::circle(0.05 * length)));
    world.add_constraint(Revolute::at([0.0; 2]).to_world(bob)).unwrap();
    bob
}

#[test]
fn a_slow_pendulum_sleeps_only_at_the_bottom() {
    for (gravity_scale, length, degrees) in
        [(0.1, 2.0, 10.0), (1.0, 10.0, 1.0), (0.01, 10.0, 1.0), (0.001, 1.0, 60.0), (1.0, 30.0, 0.1), (0.01, 0.3, 90.0)]
    {
        for (mut world, meter) in worlds() {
            let bob = Body::dynamic().gravity_scale(gravity_scale);
            let bob = pendulum(&mut world, bob, length * meter, Real::to_radians(degrees));
            if time_of_sleep(&mut world, bob, 30.0).is_some() {
                assert_near(world.get(bob).position().x / meter, 0.0, 0.015);
            }
        }
    }
}

#[test]
fn a_damped_pendulum_sleeps_once_its_swing_is_slow() {
    for (length, damping) in [(0.3, 2.0), (1.0, 0.5), (5.0, 1.0)] {
        for (mut world, meter) in worlds() {
            let bob = pendulum(&mut world, Body::dynamic().linear_damping(damping), length * meter, 0.3);
            // The fastest point is on the bob's rim, and its peak speed falls as exp(−damping · t / 2).
            let frequency = Real::sqrt(GRAVITY / length);
            let slow = 2.0 / damping * Real::ln(1.05 * 0.3 * length * frequency / 0.05);
            let latest = slow + 0.5 + std::f32::consts::PI / frequency;
            assert!(time_of_sleep(&mut world, bob, latest).is_some(), "{length} m");
            // Its acceleration vanishes where gravity balances the damping, a little short of the bottom.
            let short = damping * 0.05 / (frequency * frequency);
            assert_near(world.get(bob).position().x / meter, 0.0, 0.015 + short);
        }
    }
}

#[test]
fn a_ball_that_runs_up_a_gentle_slope_comes_back() {
    for (slope, radius) in [(0.02, 0.5), (0.005, 0.1), (0.001, 2.0), (0.0002, 0.3)] {
        for (mut world, meter) in worlds() {
            world.add(Body::fixed().angle(slope).shape(Shape::plane()));
            // A disc rolls with two thirds of the acceleration of a block that slides. This one turns after 4 s.
            let speed = 4.0 * 2.0 / 3.0 * GRAVITY * slope;
            let along = Vector::new(slope.cos(), slope.sin()) * meter;
            let ball = Body::dynamic().position([-along.y * radius, along.x * radius]).velocity(along * speed);
            let ball = world.add(ball.angular_velocity(-speed / radius).shape(Shape::circle(radius * meter)));
            assert_eq!(time_of_sleep(&mut world, ball, 8.0), None, "{slope}");
            assert_near(world.get(ball).velocity().x / meter, -speed, 0.05 * speed);
        }
    }
}

#[test]
fn a_body_falls_under_the_weakest_gravity() {
    for gravity_scale in [1e-2, 1e-3, 1e-5] {
        for (mut world, meter) in worlds() {
            let speck = world.add(Body::dynamic().gravity_scale(gravity_scale).shape(Shape::circle(meter)));
            assert_eq!(time_of_sleep(&mut world, speck, 10.0), None);
            let fall = 50.0 * GRAVITY * gravity_scale;
            assert_near(world.get(speck).position().y / meter, -fall, 0.02 * fall);
        }
    }
}

#[test]
fn a_wheel_on_a_weak_torsion_spring_sleeps_only_when_unwound() {
    for frequency in [0.05, 0.2, 0.6] {
        for (mut world, meter) in worlds() {
            let wheel = Body::dynamic().gravity_scale(0.0).mass(2.0).shape(Shape::circle(meter));
            let wheel = world.add(wheel);
            let stiffness = frequency * frequency * meter * meter;
            world.add_constraint(RotationalSpring::new(stiffness).to_world(wheel)).unwrap();
            world.edit(wheel).set_angle(0.3).unwrap();
            if time_of_sleep(&mut world, wheel, 40.0).is_some() {
                assert_near(world.get(wheel).angle(), 0.0, 0.015);
            }
        }
    }
}

#[test]
fn a_pendulum_that_stands_almost_upright_topples() {
    for length in [1.0, 10.0] {
        for (mut world, meter) in worlds() {
            let bob = pendulum(&mut world, Body::dynamic(), length * meter, std::f32::consts::PI - 0.001);
            // Only as far as the bottom: a whole turn later it may come to rest in the balance again.
            while world.get(bob).angle().abs() < std::f32::consts::PI {
                assert!(!world.get(bob).is_asleep() && world.time() < 15.0);
                world.run(1);
            }
        }
    }
}

#[test]
fn a_body_that_coasts_or_is_damped_sleeps_as_soon_as_it_has_been_slow_for_long_enough() {
    for (speed, damping) in [(0.04, 0.0), (0.06, 0.02), (1.0, 0.3), (1.0, 5.0)] {
        for (mut world, meter) in worlds() {
            let puck = Body::dynamic().gravity_scale(0.0).velocity([speed * meter, 0.0]).linear_damping(damping);
            let puck = world.add(puck.shape(Shape::circle(meter)));
            let slow = if speed > 0.05 { Real::ln(speed / 0.05) / damping } else { 0.0 };
            assert_near(time_of_sleep(&mut world, puck, 20.0).unwrap(), slow + 0.6, 0.2);
        }
    }
}

#[test]
fn a_pyramid_sleeps_in_spite_of_its_jitter() {
    for (mut world, meter) in worlds() {
        world.add(Body::fixed().shape(Shape::plane()));
        let places = (0..8u8).flat_map(|row| (0..8 - row).map(move |place| [place, row].map(Real::from)));
        let block = |[place, row]: [Real; 2]| {
            let position = Vector::new(place + 0.5 * row, row + 0.5) * meter;
            world.add(Body::dynamic().position(position).shape(Shape::rectangle(meter, meter)))
        };
        let top = places.map(block).last().unwrap();
        assert!(time_of_sleep(&mut world, top, 2.0).is_some());
    }
}

#[test]
fn a_damped_lid_on_a_resting_box_sinks_all_the_way() {
    for damping in [20.0, 60.0, 100.0] {
        let mut world = jostle2d::world().gravity([0.0, -GRAVITY]).build().unwrap();
        world.add(Body::fixed().shape(Shape::plane()));
        let base = world.add(Body::dynamic().mass(100.0).position([0.0, 1.0]).shape(Shape::rectangle(2.0, 2.0)));
        let lid = world.add(Body::dynamic().mass(2.0).position([1.5, 2.0]).shape(Shape::rectangle(1.0, 0.05)));
        world.add_constraint(Revolute::at([1.0, 2.0]).limits(-0.8, 0.8).between(base, lid)).unwrap();
        world
            .add_constraint(RotationalSpring::new(0.0).damping(damping).between(base, lid).collide_connected(false))
            .unwrap();
        world.run(2400);
        assert_near(world.get(lid).angle() as Real, -0.8, 0.03);
    }
}
