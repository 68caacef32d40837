//! Heavy loads on light joints, with the default choice of islands.

use jostle2d::prelude::*;

use crate::rigs::{Chain, LINK, RIGGING, disc, floor};
use crate::support::{GRAVITY, Shorthands, assert_below, assert_near, auto, error_and_gain, joint_error, soft};

#[test]
fn a_wrecking_ball_neither_stretches_its_chain_nor_loses_its_swing() {
    for mass in [1000.0, 10_000.0] {
        let mut world = auto();
        let ball = Chain::level(&mut world, 30).load(&mut world, mass);
        let swing = world.clone().worst(300, |world| -world.get(ball).position().x);
        let (error, gain) = error_and_gain(&mut world, 600);
        assert_below(&format!("% of stretch under {mass} kg"), 100.0 * error / (30.0 * LINK), 0.5);
        assert_below("gain of head", gain, 0.01);
        assert_below("shortfall of the swing", 16.0 - swing, 1.0);
    }
}

#[test]
fn the_soft_solver_alone_fails_on_that_wrecking_ball() {
    let mut world = soft();
    Chain::level(&mut world, 30).load(&mut world, 1000.0);
    assert_below("half the chain, beside its stretch", 15.0 * LINK, world.worst(600, joint_error));
}

#[test]
fn every_hinge_of_a_hanging_chain_reports_the_weight_below_it() {
    let mut world = auto();
    let chain = Chain::hanging(&mut world, 0.0, 10);
    chain.load(&mut world, 10_000.0);
    world.run(30);
    for (index, &hinge) in chain.hinges.iter().enumerate() {
        let weight = GRAVITY * (10_010 - index) as Real;
        assert_near("the force", world.constraint(hinge).unwrap().reaction_force().y, weight, 1.0);
    }
}

#[test]
fn a_bridge_carries_two_tonnes() {
    let mut world = auto();
    let chain = Chain::level(&mut world, 40);
    let pier = world.add(Body::kinematic().position(chain.end).velocity([-0.5, 0.0]));
    world.join(Revolute::at(chain.end), chain.last(), pier);
    let weight = world.add(disc([10.0, -1.0], 0.5, 2000.0));
    world.join(Revolute::at([10.0, 0.0]), chain.links[20], weight);
    let slackening = world.worst(240, joint_error);
    world.body_mut(pier).unwrap().set_velocity([0.0, 0.0]).unwrap();
    let error = slackening.max(world.worst(360, joint_error));
    assert_below("% of stretch in the bridge", 100.0 * error / (40.0 * LINK), 0.5);
    // Two straight halves of 10 m, over a span of 18 m.
    assert_near("the sag", -world.get(chain.links[20]).to_world([-0.5 * LINK, 0.0]).y, Real::sqrt(19.0), 0.05);
}

#[test]
fn a_long_cantilever_stays_level() {
    let (mut world, mut tip) = (auto(), None);
    for index in 0..20 {
        let beam = world.add(Body::dynamic().position([index as Real + 0.5, 0.0]).shape(Shape::rectangle(1.0, 0.25)));
        world.join(Lock::at([index as Real, 0.0]), tip.replace(beam), beam);
    }
    assert_below(
        "the sag of 20 m of welds",
        world.worst(300, |world| world.get(tip.unwrap()).position().y.abs()),
        0.002,
    );
}

#[test]
fn a_crane_lifts_two_tonnes_off_the_ground_up_to_its_stop() {
    let mut world = auto();
    floor(&mut world, 0.0);
    let part = |y, shape: Shape, mass| Body::dynamic().mass(mass).position([0.0, y]).shape(shape.filter(RIGGING));
    let load = world.add(part(0.5, Shape::rectangle(2.0, 1.0), 2000.0));
    let mut below = load;
    for index in 0..10 {
        let bottom = 1.0 + LINK * index as Real;
        let link = world.add(part(bottom + 0.5 * LINK, Shape::rectangle(0.1, LINK), 1.0));
        world.join(Revolute::at([0.0, bottom]), std::mem::replace(&mut below, link), link);
    }
    let hook = world.add(disc([0.0, 6.0], 0.1, 5.0));
    world.join(Revolute::at([0.0, 6.0]), below, hook);
    world.join(Prismatic::at([0.0, 6.0], [0.0, 1.0]).limits(0.0, 2.0).motor(Motor::speed(1.0, 60_000.0)), None, hook);
    world.run(60);
    assert_near("the speed of the load", world.get(load).velocity().y, 1.0, 0.01);
    world.run(300);
    assert_below("the load's miss", world.worst(60, |world| (world.get(load).position().y - 2.5).abs()), 0.02);
}

#[test]
fn chains_of_rods_and_of_ropes_keep_their_length_under_load() {
    for is_rope in [false, true] {
        let (mut world, mut above) = (auto(), None);
        for index in 0..20 {
            let ends = [index, index + 1].map(|knot| [LINK * knot as Real, 0.0]);
            let knot = world.add(disc(ends[1], 0.1, if index == 19 { 1000.0 } else { 1.0 }));
            let rod = Distance::at(ends[0], ends[1]);
            world.join(if is_rope { rod.rope(LINK) } else { rod }, above.replace(knot), knot);
        }
        let swing = world.clone().worst(300, |world| -world.get(above.unwrap()).position().x);
        let (error, gain) = error_and_gain(&mut world, 600);
        assert_below(&format!("% of stretch, rope {is_rope}"), 100.0 * error / (20.0 * LINK), 0.5);
        assert_below("gain of head", gain, 0.01);
        assert_below("shortfall of the swing", 10.0 - swing, 1.0);
    }
}
