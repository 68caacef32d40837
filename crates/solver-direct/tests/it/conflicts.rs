//! Joints that say the same thing twice, or things that cannot both be so.

use jostle2d::prelude::*;

use crate::rigs::{Chain, LINK, disc};
use crate::support::{Shorthands, assert_below, assert_near, auto, direct, error_and_gain, top_speed};

/// The farthest that any body moves in one of the next steps.
fn trembling(world: &mut World, steps: usize) -> Real {
    world.worst(steps, |world| {
        let moved = |body: jostle2d::BodyRef<'_>| (body.pose_at(1.0).position - body.pose_at(0.0).position).norm();
        world.bodies().map(moved).fold(0.0, Real::max)
    })
}

#[test]
fn doubled_hinges_swing_as_single_ones_do() {
    let mut single = direct();
    let chain = Chain::level(&mut single, 10);
    let ball = chain.load(&mut single, 1000.0);
    let mut doubled = single.clone();
    for (index, pair) in (1..).zip(chain.links.windows(2)) {
        doubled.join(Revolute::at([LINK * index as Real, 0.0]), pair[0], pair[1]);
    }
    single.run(120);
    let (error, gain) = error_and_gain(&mut doubled, 120);
    assert_below("the error", error, 0.025);
    assert_below("gain of head", gain, 0.01);
    assert_below("the difference", (single.get(ball).position() - doubled.get(ball).position()).norm(), 0.05);
}

#[test]
fn a_chain_that_is_taut_between_two_anchors_comes_to_rest() {
    for mut world in [direct(), auto()] {
        let chain = Chain::level(&mut world, 20);
        world.join(Revolute::at(chain.end), None, chain.last());
        let (error, gain) = error_and_gain(&mut world, 300);
        assert_below("the error", error, 0.01);
        assert_below("gain of head", gain, 0.001);
        assert_below("the trembling", trembling(&mut world, 60), 0.001);
    }
}

#[test]
fn a_chain_that_is_too_short_for_its_anchors_stays_calm() {
    let mut world = auto();
    let chain = Chain::level(&mut world, 20);
    world.join(Revolute::local([11.0, 0.0], [0.5 * LINK, 0.0]), None, chain.last());
    assert_below("the speed", world.worst(300, top_speed), 2.0);
    assert_below("the trembling", trembling(&mut world, 300), 0.001);
    assert_below("the speed of what stands still", top_speed(&world), 0.01);
}

#[test]
fn a_body_that_is_welded_to_two_places_settles_between_them() {
    let mut world = direct();
    let body = world.add(disc([0.2, 0.0], 0.5, 1.0));
    [0.0, 1.0].into_iter().for_each(|x| {
        world.join(Lock::local([x, 0.0], [0.0, 0.0]), None, body);
    });
    assert_below("the speed", world.worst(60, top_speed), 0.001);
    assert_below("the trembling", trembling(&mut world, 60), 0.001);
    assert!((0.0..=1.0).contains(&world.get(body).position().x));
}

#[test]
fn of_two_opposed_motors_the_stronger_wins() {
    let mut world = direct();
    let wheel = world.add(disc([0.0, 0.0], 1.0, 2.0));
    world.join(Revolute::at([0.0, 0.0]).motor(Motor::speed(3.0, 100.0)), None, wheel);
    world.join(Revolute::at([0.0, 0.0]).motor(Motor::speed(-3.0, 40.0)), None, wheel);
    world.run(30);
    assert_near("the spin", world.get(wheel).angular_velocity(), 3.0, 0.001);
}

#[test]
fn a_motor_of_endless_strength_against_a_weld_stays_finite() {
    let mut world = direct();
    let wheel = world.add(disc([0.0, 0.0], 1.0, 2.0));
    world.join(Lock::at([0.0, 0.0]), None, wheel);
    world.join(Revolute::at([0.0, 0.0]).motor(Motor::speed(3.0, Real::INFINITY)), None, wheel);
    assert_below("the spin", world.worst(600, |world| world.get(wheel).angular_velocity().abs()), 3.0);
    assert_below("the shift", world.get(wheel).position().norm(), 0.001);
}
