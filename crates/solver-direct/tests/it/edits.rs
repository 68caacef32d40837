//! Taken islands that sleep, lose parts, and are edited.

use jostle2d::prelude::*;
use jostle2d::solvers::{Direct, Soft};

use crate::rigs::{Chain, block, disc, floor};
use crate::support::{GRAVITY, Shorthands, assert_below, assert_near, auto, direct, joint_error, top_speed};

fn hanging_ball() -> (World, Chain, BodyId) {
    let mut world = auto();
    let chain = Chain::hanging(&mut world, 0.0, 10);
    let ball = chain.load(&mut world, 1000.0);
    world.run(10);
    (world, chain, ball)
}

#[test]
fn a_loaded_chain_sleeps_and_is_taken_again_as_it_wakes() {
    let (mut world, chain, ball) = hanging_ball();
    world.set_allow_sleep(true);
    world.run(60);
    assert!(world.get(ball).is_asleep());
    assert_eq!(world.split(), [0, 0, 0]);
    world.body_mut(ball).unwrap().wake();
    world.step();
    assert_eq!(world.split(), [1, 0, 0]);
    assert_below("the speed on waking", top_speed(&world), 1e-4);
    assert_near("the force", world.constraint(chain.hinges[0]).unwrap().reaction_force().y, 1010.0 * GRAVITY, 1.0);
}

#[test]
fn a_body_in_the_slot_of_a_taken_one_falls_freely() {
    let (mut world, _, ball) = hanging_ball();
    world.remove_body(ball);
    let newcomer = world.add(disc([20.0, 0.0], 1.0, 1.0));
    world.run(60);
    assert_near("the speed", world.get(newcomer).velocity().y, -GRAVITY, 0.001);
    world.run(240);
    assert_eq!(world.stats().solver.direct_islands + world.stats().solver.iterative_islands, 2);
}

#[test]
fn a_link_can_change_its_type_under_load() {
    let (mut world, chain, _) = hanging_ball();
    for body_type in [BodyType::Static, BodyType::Dynamic, BodyType::Kinematic, BodyType::Static, BodyType::Dynamic] {
        world.body_mut(chain.links[4]).unwrap().set_body_type(body_type).unwrap();
        assert_below("the error", world.worst(40, joint_error), 0.005);
    }
    assert_eq!((world.split(), world.stats().solver.direct_bodies), ([1, 0, 0], 11));
}

#[test]
fn a_new_solver_takes_up_the_load_at_once() {
    let (mut world, ..) = hanging_ball();
    world.set_solver(Direct::around(Soft::default()));
    assert_below("the speed", world.worst(10, top_speed), 1e-4);
    assert_eq!(world.split(), [1, 0, 0]);
}

#[test]
fn a_loaded_chain_follows_the_softness_that_it_is_given() {
    let (mut world, chain, ball) = hanging_ball();
    let hinges: Vec<_> = world.constraints().map(|hinge| hinge.id()).collect();
    let load: Real = (0..hinges.len()).map(|index| GRAVITY * (1010 - index) as Real).sum();
    for (softness, sag) in [(Softness::new(1e6, 1e5), load / 1e6), (Softness::RIGID, 0.0)] {
        hinges.iter().for_each(|&hinge| world.constraint_mut(hinge).unwrap().set_softness(softness).unwrap());
        world.run(200);
        assert_near("the height", world.get(ball).position().y, chain.end.y - 1.0 - sag, 0.001);
    }
}

/// Any stale slot shows as a panic, a motion that is not finite, or a body that no solver moves.
#[test]
fn random_edits_leave_every_body_with_a_solver() {
    for seed in 0..24 {
        let (mut world, mut random) = (if seed % 2 == 0 { auto() } else { direct() }, fastrand::Rng::with_seed(seed));
        world.set_allow_sleep(seed % 4 < 2);
        floor(&mut world, -6.0);
        (0..2).for_each(|index| _ = Chain::hanging(&mut world, 3.0 * index as Real, 8).load(&mut world, 500.0));
        for _ in 0..80 {
            edit(&mut world, &mut random);
            let witness = world.add(disc([100.0, 100.0], 0.5, 1.0));
            let steps = random.usize(1..6);
            world.worst(steps, |world| world.validate().map(|()| 0.0).unwrap());
            let fall = -world.get(witness).velocity().y;
            assert!((fall - GRAVITY * world.dt() * steps as Real).abs() < 1e-4, "seed {seed}");
            assert!(top_speed(&world) < 100.0, "seed {seed}: {} m/s", top_speed(&world));
            let [_, handed_over, refused] = world.split();
            assert!(handed_over > 0 && refused == 0, "seed {seed}");
            world.remove_body(witness);
        }
    }
}

fn edit(world: &mut World, random: &mut fastrand::Rng) {
    // The first body is the floor.
    let bodies: Vec<_> = world.bodies().skip(1).map(|body| body.id()).collect();
    let [a, b] = [0; 2].map(|_| bodies[random.usize(..bodies.len())]);
    let (mass, place) = ([1.0, 30.0, 1000.0][random.usize(..3)], world.get(a).position());
    match random.u32(..8) {
        0 => _ = world.remove_body(a),
        1 | 2 => _ = world.add(block([6.0 * random.f32() - 1.0, -5.0 + 6.0 * random.f32()], 0.6, mass)),
        3 => world.body_mut(a).unwrap().set_mass(mass).unwrap(),
        4 => {
            let body_type = [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic][random.usize(..3)];
            world.body_mut(a).unwrap().set_body_type(body_type).unwrap();
            world.body_mut(a).unwrap().set_velocity([0.0, 0.0]).unwrap();
            world.body_mut(a).unwrap().set_angular_velocity(0.0).unwrap();
        }
        5 => world.body_mut(a).unwrap().set_enabled(random.bool()),
        6 if a != b => _ = world.join(Revolute::at(place), a, b),
        _ => {
            let joint = world.get(a).constraints().next().map(|joint| joint.id());
            joint.into_iter().for_each(|joint| _ = world.remove_constraint(joint));
        }
    }
}
