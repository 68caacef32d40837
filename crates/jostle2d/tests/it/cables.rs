//! Winches, and cables that wrap and unwrap.

use std::f32::consts::{PI, TAU};

use jostle2d::prelude::*;
use jostle2d::solvers::{Direct, Soft, Spook};

use crate::support::{GRAVITY, Shorthands, assert_at, assert_near, grounded, open_air, weightless};

fn weight(world: &mut World, mass: Real, position: [Real; 2], radius: Real) -> BodyId {
    world.add(Body::dynamic().mass(mass).position(position).shape(Shape::circle(radius)))
}

fn path(world: &World, cable: ConstraintId) -> Vec<Vector> {
    world.constraint(cable).unwrap().cable_path(1.0).unwrap()
}

fn length(world: &World, cable: ConstraintId) -> Real {
    world.constraint(cable).unwrap().get::<Cable>().unwrap().length.unwrap()
}

#[test]
fn a_winch_lifts_at_its_speed_and_its_load_flies_on_when_it_stops() {
    for (mass, rate) in [(0.01, 60), (1.0, 240), (5000.0, 30)] {
        let mut world = open_air();
        world.set_dt(1.0 / rate as Real).unwrap();
        let load = weight(&mut world, mass, [0.0, 0.0], 0.2);
        let hoist = Cable::at([0.0, 20.0], [0.0, 0.0]).winch(Motor::speed(-4.0, Real::INFINITY));
        let hoist = world.add_constraint(hoist.to_world(load)).unwrap();
        world.run(rate);
        assert_at(world.get(load).position(), [0.0, 4.0], 0.02);
        assert_at(world.get(load).velocity(), [0.0, 4.0], 0.02);
        assert_near(world.constraint(hoist).unwrap().reaction_force().y / mass, GRAVITY, 0.05);

        world.constraint_mut(hoist).unwrap().edit(|cable: &mut Cable| cable.winch = None).unwrap();
        world.run(2 * rate / 5);
        assert_near(world.get(load).position().y, 4.8, 0.06);
        assert_eq!(world.constraint(hoist).unwrap().reaction_force().y, 0.0);
        world.run(2 * rate);
        assert_near(world.get(load).position().y, 4.0, 0.02);
    }
}

#[test]
fn a_winch_pulls_with_no_more_than_its_force_and_holds_what_it_cannot_lift() {
    for (force, acceleration) in [(24.0, 2.0), (15.0, 0.0)] {
        let mut world = open_air();
        let load = weight(&mut world, 2.0, [0.0, 0.0], 0.2);
        let hoist = Cable::at([0.0, 20.0], [0.0, 0.0]).winch(Motor::speed(-9.0, force));
        let hoist = world.add_constraint(hoist.to_world(load)).unwrap();
        world.run(120);
        assert_near(world.get(load).position().y, 2.0 * acceleration, 0.06);
        assert_near(length(&world, hoist), 20.0 - 2.0 * acceleration, 0.2);
    }
}

#[test]
fn an_overloaded_cable_gives_way_at_its_cap_whatever_its_winch() {
    for force in [0.0, 20.0, 1000.0] {
        let mut world = open_air();
        let load = weight(&mut world, 10.0, [0.0, 0.0], 0.2);
        let hoist = Cable::at([0.0, 20.0], [0.0, 0.0]).winch(Motor::speed(-1.0, force));
        world.add_constraint(hoist.to_world(load).max_force(50.0)).unwrap();
        world.run(60);
        assert_near(world.get(load).velocity().y, -5.0, 0.05);
    }
}

#[test]
fn a_winch_that_pays_out_never_pushes_and_stops_at_its_target() {
    let (mut world, _) = grounded();
    let load = weight(&mut world, 1.0, [0.0, 2.2], 0.2);
    let hoist = Cable::at([0.0, 5.2], [0.0, 2.2]).winch(Motor::position(8.0, 1.0, 1e4));
    let hoist = world.add_constraint(hoist.to_world(load)).unwrap();
    world.run(60);
    assert_near(world.get(load).position().y, 1.2, 0.02);
    world.run(360);
    assert_near(length(&world, hoist), 8.0, 1e-3);
    assert!(world.get(load).is_asleep() && (world.get(load).position().y - 0.2).abs() < 0.005);
}

#[test]
fn reeling_in_a_whirling_ball_keeps_its_angular_momentum() {
    let mut world = weightless();
    let ball = weight(&mut world, 1.0, [4.0, 0.0], 0.1);
    world.edit(ball).set_velocity([0.0, 2.0]).unwrap();
    world
        .add_constraint(Cable::at([0.0, 0.0], [4.0, 0.0]).winch(Motor::position(2.0, 1.0, 1e4)).to_world(ball))
        .unwrap();
    world.run(180);
    assert_near(world.get(ball).position().norm(), 2.0, 0.01);
    assert_near(world.get(ball).position().perp(&world.get(ball).velocity()), 8.0, 0.08);
}

#[test]
fn a_pendulum_that_wraps_a_peg_rises_as_high_and_unwraps_again() {
    for size in [0.1, 1.0, 10.0] {
        for peg in [Shape::circle(0.2 * size), Shape::rectangle(0.4 * size, 0.4 * size)] {
            let mut world = open_air();
            world.add(Body::fixed().position([0.2 * size, -2.5 * size]).shape(peg));
            let start = [-3.0 * size, -4.0 * size];
            let bob = weight(&mut world, 1.0, start, 0.1 * size);
            let cable = world.add_constraint(Cable::at([0.0, 0.0], start).to_world(bob)).unwrap();
            for (side, is_wrapped) in [(1.0, true), (-1.0, false)] {
                world.run(5);
                while world.get(bob).velocity().x * side > 0.0 {
                    world.step();
                }
                assert_near(world.get(bob).position().y / size, -4.0, 0.04);
                assert_eq!(path(&world, cable).len() > 2, is_wrapped);
            }
        }
    }
}

#[test]
fn a_tetherball_winds_up_a_pole_at_a_steady_speed() {
    for (pole, circumference) in [(Shape::circle(0.25), 0.25 * TAU), (Shape::rectangle(0.5, 0.5), 2.0)] {
        let mut world = weightless();
        world.add(Body::fixed().shape(pole));
        let ball = weight(&mut world, 1.0, [8.0, -0.25], 0.05);
        world.edit(ball).set_velocity([0.0, 10.0]).unwrap();
        let cable = world.add_constraint(Cable::at([-1.0, -0.25], [8.0, -0.25]).to_world(ball)).unwrap();
        let mut turned = 0.0;
        while turned < 2.0 * TAU && world.time() < 20.0 {
            let before = world.get(ball).velocity();
            world.step();
            turned += jostle2d::math::angle_between(before, world.get(ball).velocity());
        }
        assert_near(world.get(ball).position().x, 8.0 - 2.0 * circumference, 0.05);
        assert_near(world.get(ball).velocity().norm(), 10.0, 0.1);

        let back = -world.get(ball).velocity();
        world.edit(ball).set_velocity(back).unwrap();
        world.run(world.steps() as usize + 10);
        assert_eq!(path(&world, cable).len(), 2);
    }
}

#[test]
fn a_grappling_hook_swings_under_a_ledge_of_any_kind() {
    for size in [0.1, 1.0, 10.0] {
        let [a, b, c, d, dent] =
            [[0.0, 0.0], [0.0, -2.0], [4.0, -2.0], [4.0, 0.0], [2.0, -1.0]].map(|corner| Vector::from(corner) * size);
        let tiles = Shape::grid(8, 4, [0.5 * size; 2], |_, _| true).position(b);
        for ledge in [
            Shape::convex([a, b, c, d]),
            Shape::closed_chain([a, b, c, d]),
            Shape::polygon([a, b, dent, c, d], &[]),
            tiles,
        ] {
            let (mut world, start) = (open_air(), [-5.0 * size, 0.0]);
            world.add(Body::fixed().shape(ledge));
            let climber = weight(&mut world, 1.0, start, 0.1 * size);
            let cable = world.add_constraint(Cable::at([size, 0.0], start).to_world(climber)).unwrap();
            world.run((100.0 * size.sqrt()) as usize);
            let (place, speed) = (world.get(climber).position(), world.get(climber).velocity().norm());
            assert!(place.x > 2.0 * size && path(&world, cable).len() == 4);
            assert_near((place - b).norm() / size, 3.0, 0.01);
            assert_near(0.5 * speed * speed / (GRAVITY * size), -place.y / size, 0.05);
        }
    }
}

#[test]
fn a_fast_ball_keeps_its_speed_round_a_thin_pole() {
    for speed in [5.0, 50.0] {
        let mut world = weightless();
        world.add(Body::fixed().position([3.0, 1.0]).shape(Shape::circle(0.02)));
        let ball = world.add(Body::dynamic().position([8.0, 0.0]).velocity([0.0, speed]).shape(Shape::circle(0.05)));
        world.add_constraint(Cable::at([0.0, 0.0], [8.0, 0.0]).to_world(ball)).unwrap();
        world.run((3600.0 / speed) as usize);
        assert_near(world.get(ball).velocity().norm() / speed, 1.0, 0.01);
        assert_near((world.get(ball).position() - Vector::new(3.0, 1.0)).norm(), 4.6, 0.03);
    }
}

#[test]
fn a_load_that_swings_under_a_sheave_keeps_its_energy() {
    let mut world = open_air();
    let (sheave, load) = (weight(&mut world, 1.0, [0.0, 0.0], 0.5), weight(&mut world, 10.0, [3.0, -4.0], 0.1));
    world.add_constraint(Revolute::at([0.0, 0.0]).to_world(sheave)).unwrap();
    world.add_constraint(Cable::at([-9.0, 0.5], [3.0, -4.0]).via([[1.0, 1.0]]).to_world(load)).unwrap();
    world.run(1800);
    assert_near(world.get(load).position().y + 0.5 * world.get(load).velocity().norm_squared() / GRAVITY, -4.0, 0.02);
}

#[test]
fn atwoods_machine_on_a_peg_and_on_a_heavy_wheel() {
    let builders =
        [jostle2d::world, || World::builder(Soft::default()), || World::builder(Direct::around(Spook::default()))];
    for (builder, size) in builders.into_iter().zip([1.0, 0.1, 10.0]) {
        for wheel_mass in [0.0, 8.0] {
            let mut world = builder().gravity([0.0, -GRAVITY]).build().unwrap();
            let wheel = if wheel_mass > 0.0 { Body::dynamic().mass(wheel_mass) } else { Body::fixed() };
            let wheel = world.add(wheel.shape(Shape::circle(0.5 * size)));
            if wheel_mass > 0.0 {
                world.add_constraint(Revolute::at([0.0, 0.0]).to_world(wheel)).unwrap();
            }
            let ends = [[-0.5 * size, -9.0], [0.5 * size, -9.0]];
            let [light, heavy] =
                [0, 1].map(|side| weight(&mut world, 1.0 + 2.0 * side as Real, ends[side], 0.1 * size));
            let cable = Cable::at(ends[0], ends[1]).via([[0.0, 2.0 * size]]).between(light, heavy);
            let cable = world.add_constraint(cable).unwrap();
            assert_near(length(&world, cable), 18.0 + 0.5 * PI * size, 1e-3);
            world.run(60);
            let speed = GRAVITY * 2.0 / (4.0 + 0.5 * wheel_mass);
            assert_at(world.get(light).velocity(), [0.0, speed], 0.01 * speed);
            assert_at(world.get(heavy).velocity(), [0.0, -speed], 0.01 * speed);
            assert_eq!(world.constraints().count(), 1 + usize::from(wheel_mass > 0.0));
        }
    }
}

#[test]
fn a_tackle_lifts_with_half_the_force_at_half_the_speed() {
    for mass in [1.0, 1000.0] {
        let mut world = open_air();
        let (sheave, load) = (weight(&mut world, 1.0, [0.0, 0.0], 0.5), weight(&mut world, mass, [0.0, -2.0], 0.3));
        world.add_constraint(Revolute::at([0.0, 0.0]).between(sheave, load)).unwrap();
        let beam = world.add(Body::fixed());
        let tackle = Cable::at([-0.5, 9.0], [0.5, 9.0]).via([[0.0, -1.0]]).winch(Motor::speed(-2.0, Real::INFINITY));
        let tackle = world.add_constraint(tackle.to_world(beam)).unwrap();
        world.run(120);
        assert_at(world.get(load).position(), [0.0, 0.0], 0.03);
        assert_near(world.constraint(tackle).unwrap().reaction_force().norm() / (mass + 1.0), 0.5 * GRAVITY, 0.05);
    }
}

#[test]
fn a_sleeping_load_falls_when_the_corner_that_its_cable_lies_on_is_removed() {
    let mut world = open_air();
    let ledge = world.add(Body::fixed().position([1.0, -0.5]).shape(Shape::rectangle(2.0, 1.0)));
    let load = weight(&mut world, 1.0, [2.0, -3.0], 0.1);
    world.edit(load).set_linear_damping(2.0).unwrap();
    world.add_constraint(Cable::at([0.0, 0.0], [2.0, -3.0]).via([[3.0, 1.0]]).to_world(load)).unwrap();
    world.run(120);
    assert!(world.get(load).is_asleep());
    assert_at(world.get(load).position(), [2.0, -3.0], 0.01);
    world.remove_body(ledge);
    world.run(900);
    assert_at(world.get(load).position(), [0.0, -5.0], 0.05);
}

#[test]
fn bad_cables_are_refused() {
    let mut world = open_air();
    let (load, cable) = (weight(&mut world, 1.0, [0.0, 0.0], 0.1), Cable::at([0.0, 1.0], [0.0, 0.0]));
    let before = world.to_bytes();
    for bad in [
        cable.clone().length(-1.0),
        cable.clone().via([[Real::NAN, 0.0]]),
        cable.clone().via(vec![[0.0, 0.0]; 1025]),
        cable.winch(Motor::speed(1.0, -1.0)),
    ] {
        assert!(world.add_constraint(bad.to_world(load)).is_err());
    }
    assert!(world.to_bytes() == before);
}
