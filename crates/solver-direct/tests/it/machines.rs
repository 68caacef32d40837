//! Arms, springs, nets and tracks under load, at the defaults.

use std::f32::consts::PI;

use jostle2d::prelude::*;

use crate::rigs::{RIGGING, disc, floor, net, rag_doll};
use crate::support::{GRAVITY, RATES, Shorthands, assert_below, assert_near, at_rate, auto, direct};

fn bar(center: impl Into<Vector>, length: Real, mass: Real) -> Body {
    Body::dynamic().mass(mass).position(center).shape(Shape::rectangle(length, 0.1).filter(RIGGING))
}

#[test]
fn a_braked_arm_holds_its_pose() {
    for (rate, (count, hand)) in
        RATES.into_iter().cycle().zip([(5, 15.0), (5, 15.0), (2, 1000.0), (12, 1.0), (3, 1.0), (8, 150.0)])
    {
        let (mut world, mut last) = (at_rate(auto(), rate), None);
        for index in 0..count {
            let link = world.add(bar([index as Real + 0.5, 0.0], 1.0, if index == count - 1 { hand } else { 1.0 }));
            world.join(Revolute::at([index as Real, 0.0]).motor(Motor::speed(0.0, 1e6)), last.replace(link), link);
        }
        let droop = world.worst(world.steps_in(10.0), |world| -world.get(last.unwrap()).position().y);
        assert_below(&format!("the droop of {count} links at {rate} Hz"), droop, 0.02);
    }
}

#[test]
fn a_long_boom_on_a_small_hub_stays_level() {
    for radius in [1.0, 0.1, 0.01] {
        let mut world = auto();
        let (hub, boom) = (world.add(disc([0.0, 0.0], radius, 10.0)), world.add(bar([5.0, 0.0], 10.0, 10.0)));
        world.join(Revolute::at([0.0, 0.0]).motor(Motor::speed(0.0, 1e5)), None, hub);
        world.join(Lock::at([0.0, 0.0]), hub, boom);
        let droop = world.worst(600, |world| -world.get(boom).to_world([5.0, 0.0]).y);
        assert_below(&format!("the droop on a hub of {radius} m"), droop, 0.02);
    }
}

#[test]
fn springs_in_series_obey_hooke() {
    for (rate, (stiffness, load)) in
        RATES.into_iter().cycle().zip([(2e5, 200.0), (2e5, 200.0), (2e3, 2.0), (2e6, 200.0), (2e4, 200.0), (5e3, 20.0)])
    {
        let mut world = at_rate(auto(), rate);
        let (link, weight) = (world.add(disc([0.0, -1.0], 0.05, 0.05)), world.add(disc([0.0, -2.0], 0.3, load)));
        let spring = |top: Real| LinearSpring::at([0.0, top], [0.0, top - 1.0], stiffness).damping(10.0 * load);
        world.join(spring(0.0), None, link);
        world.join(spring(-1.0), link, weight);
        world.run(world.steps_in(10.0));
        let sag = (2.0 * load + 0.05) * GRAVITY / stiffness;
        assert_near("the sag", -2.0 - world.get(weight).position().y, sag, 0.02 * sag);
    }
}

#[test]
fn taut_springs_do_not_spin_their_body_up() {
    for (stiffness, arm) in [1e4, 1e5, 1e7].into_iter().flat_map(|stiffness| [0.5, 1.5].map(|arm| (stiffness, arm))) {
        let mut world = auto();
        world.set_gravity_enabled(false);
        let body = world.add(Body::dynamic().mass(1.0).angle(0.05).shape(Shape::rectangle(1.0, 1.0)));
        for side in [-1.0, 1.0] {
            world.join(
                LinearSpring::local([3.0 * side, 0.0], [arm * side, 0.0], stiffness).rest_length(1.0),
                None,
                body,
            );
        }
        assert_below("the angle", world.worst(300, |world| world.get(body).angle().abs() as Real), 0.0505);
    }
}

#[test]
fn a_net_carries_a_load() {
    for (side, mass) in [(10, 50.0), (10, 50_000.0), (30, 5000.0)] {
        let mut world = auto();
        let knot = net(&mut world, 0.0, side);
        let place = world.get(knot).position();
        let load = world.add(disc(place - Vector::y(), 0.3, mass));
        world.join(Revolute::at(place), knot, load);
        let stretch = world.worst(120, |world| place.y - world.get(knot).position().y) / side as Real;
        assert_below(&format!("% of stretch under {mass} kg"), 100.0 * stretch, 1.0);
    }
}

/// The links' pins are 1 cm clear of the wheels, so their middles press in.
#[test]
fn a_tank_drives_on_a_snug_track() {
    for (links, mass) in [(24, 4000.0), (30, 2000.0), (36, 200.0), (36, 2000.0), (48, 20_000.0)] {
        let mut world = auto();
        floor(&mut world, -0.61);
        let hull = world.add(Body::dynamic().mass(mass).shape(Shape::rectangle(3.0, 0.6).filter(RIGGING)));
        for x in [-1.6, 0.0, 1.6] {
            let wheel =
                world.add(Body::dynamic().mass(60.0).position([x, 0.0]).shape(Shape::circle(0.5).friction(1.0)));
            world.join(Revolute::at([x, 0.0]).motor(Motor::speed(-5.0, 2.0 * mass)), hull, wheel);
        }
        let pin = |index: usize| {
            let along = (index % (links / 2)) as Real * (3.2 + PI * 0.56) / (links / 2) as Real;
            let place = Vector::new(along.min(3.2) - 1.6, 0.0)
                + Rotation::new((along - 3.2).max(0.0) / 0.56) * Vector::new(0.0, -0.56);
            if index % links < links / 2 { place } else { -place }
        };
        let link = |index: usize| {
            let way = pin(index + 1) - pin(index);
            let shape = Shape::capsule(way.norm(), 0.05).friction(1.0).filter(Filter::new(4, 1));
            world.add(Body::dynamic().mass(8.0).position(pin(index) + 0.5 * way).angle(way.y.atan2(way.x)).shape(shape))
        };
        let track: Vec<_> = (0..links).map(link).collect();
        (0..links)
            .for_each(|index| _ = world.join(Revolute::at(pin(index + 1)), track[index], track[(index + 1) % links]));
        world.run(600);
        assert_near(&format!("the way of {mass} kg on {links} links"), world.get(hull).position().x, 25.0, 3.75);
    }
}

/// Three cranks on one bar could turn only if they were exactly as long as each other.
#[test]
fn cranks_that_do_not_quite_fit_still_turn() {
    for (make, misfit, mass) in
        [(auto as fn() -> World, 0.005, 1.0), (auto, 0.002, 100.0), (auto, 0.03, 1.0), (direct, 0.002, 1.0)]
    {
        let mut world = make();
        let coupler = world.add(bar([3.0, 0.0], 4.0, mass));
        let cranks = [(0.0, 0.0), (2.0, misfit), (4.0, 0.0)].map(|(x, misfit)| {
            let crank = world.add(bar([x + 0.5, 0.0], 1.0, 1.0));
            world.join(Revolute::at([x - misfit, 0.0]).motor(Motor::speed(2.0, 20.0 * (mass + 3.0))), None, crank);
            world.join(Revolute::at([x + 1.0, 0.0]), crank, coupler);
            crank
        });
        world.run(600);
        assert_near(&format!("the turn with {misfit} m of misfit"), world.get(cranks[0]).angle() as Real, 20.0, 2.0);
    }
}

/// A constant torque stops the body and brings it back over the same angle, so at the same speed, to first order in
/// the step.
#[test]
fn a_capped_weld_pulls_back_at_its_cap() {
    for (make, rate) in [auto, direct].into_iter().flat_map(|make| RATES.map(|rate| (make, rate))) {
        let mut world = at_rate(make(), rate);
        world.set_gravity_enabled(false);
        let body = world.add(disc([0.0, 0.0], 1.0, 2.0).angular_velocity(2.0));
        world.add_constraint(Lock::at([0.0, 0.0]).to_world(body).max_force(2.0)).unwrap();
        assert_near(
            "the speed",
            world.worst(world.steps_in(3.0), |world| -world.get(body).angular_velocity()),
            2.0,
            5.0 / rate,
        );
    }
}

#[test]
fn a_dropped_doll_falls_asleep() {
    let mut random = fastrand::Rng::with_seed(5);
    for drop in 0..40 {
        let mut world = auto();
        world.set_allow_sleep(true);
        floor(&mut world, 0.0);
        rag_doll(&mut world, [0.0, 1.5], 6.0 * random.f32());
        world.run(1200);
        assert!(world.bodies().skip(1).all(|body| body.is_asleep()), "drop {drop}");
    }
}

#[test]
fn a_heap_of_dolls_falls_asleep() {
    let mut random = fastrand::Rng::with_seed(6);
    for heap in 0..60 {
        let mut world = auto();
        world.set_allow_sleep(true);
        floor(&mut world, 0.0);
        (0..4).for_each(|level| rag_doll(&mut world, [random.f32(), 1.5 + 1.8 * level as Real], 6.0 * random.f32()));
        world.run(2400);
        assert!(world.bodies().skip(1).all(|body| body.is_asleep()), "heap {heap}");
    }
}
