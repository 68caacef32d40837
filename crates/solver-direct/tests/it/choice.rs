//! Which links are taken, and what happens as they change hands.

use jostle2d::prelude::*;
use jostle2d::solvers::{Direct, Soft, Spook};

use crate::rigs::{Chain, LINK, block, disc, floor, net, rag_doll, stack};
use crate::support::{Shorthands, assert_below, assert_near, auto, direct, joint_error, soft, top_speed};

fn taken(world: &World) -> Real {
    world.stats().solver.direct_bodies as Real
}

fn pyramid(world: &mut World, rows: usize) {
    floor(world, 0.0);
    for (row, column) in (0..rows).flat_map(|row| (row..rows).map(move |column| (row as Real, column as Real))) {
        world.add(block([0.5 * column - 0.25 * row, 0.25 + 0.5 * row], 0.5, 1.0));
    }
}

#[test]
fn stacks_that_need_no_help_move_exactly_as_on_the_wrapped_solver() {
    let [wrapped, bare] = [auto(), soft()].map(|mut world| {
        pyramid(&mut world, 25);
        (0..5).for_each(|row| _ = world.add(block([-5.0, 0.5 + row as Real], 1.0, 1.0 + 0.25 * row as Real)));
        assert_eq!(world.worst(180, taken), 0.0);
        world
    });
    assert_eq!(wrapped.split(), [0, 2, 0]);
    // The hash tells solvers apart, so both get the same one.
    let [wrapped, bare] = [wrapped, bare].map(|mut world| {
        world.set_solver(Soft::default());
        world.state_hash()
    });
    assert_eq!(wrapped, bare);
}

/// Not bit for bit: the soft solver's joints yield a little when it has no partner.
#[test]
fn a_short_chain_is_left_to_the_wrapped_solver() {
    let [wrapped, bare] = [auto(), soft()].map(|mut world| {
        let last = Chain::new(&mut world, [0.0, 0.0], -1.2, 3).last();
        assert_eq!(world.worst(180, taken), 0.0);
        world.get(last).position()
    });
    assert_below("the difference", (wrapped - bare).norm(), 1e-4);
}

#[test]
fn a_heavy_ball_in_a_pile_takes_only_what_is_near_it() {
    let mut world = auto();
    pyramid(&mut world, 32);
    world.add(Body::dynamic().mass(500.0).position([-3.0, 1.5]).velocity([15.0, 0.0]).shape(Shape::circle(1.0)));
    assert_below("the share of the pile that is taken", world.worst(240, taken) / 528.0, 0.4);
}

#[test]
fn a_heap_of_lifelike_dolls_is_mostly_left_alone() {
    let (mut world, mut random) = (auto(), fastrand::Rng::with_seed(2));
    floor(&mut world, 0.0);
    (0..20).for_each(|index| rag_doll(&mut world, [2.0 * random.f32(), 1.0 + 1.6 * index as Real], 6.0 * random.f32()));
    let shares: Vec<_> = (0..400).map(|_| world.worst(1, taken) / 200.0).collect();
    assert_below("the mean share of the parts that is taken", shares.iter().sum::<Real>() / 400.0, 0.2);
    assert_below("the largest", shares.into_iter().fold(0.0, Real::max), 0.5);
}

#[test]
fn of_a_loaded_net_the_column_above_the_load_stays_taken() {
    let mut world = auto();
    let knot = net(&mut world, 0.0, 12);
    let place = world.get(knot).position();
    let load = world.add(disc(place - Vector::y(), 0.3, 5000.0));
    world.join(Revolute::at(place), knot, load);
    world.run(600);
    assert_eq!(taken(&world), 13.0);
}

#[test]
fn the_statistics_say_how_many_islands_went_each_way() {
    for (mut world, split, bodies) in [(auto(), [1, 2, 0], 11), (direct(), [2, 1, 1], 12)] {
        floor(&mut world, -50.0);
        Chain::hanging(&mut world, -20.0, 10).load(&mut world, 1000.0);
        world.add(block([-5.0, -49.5], 1.0, 1.0));
        net(&mut world, 0.0, 30);
        world.run(300);
        assert_eq!((world.split(), world.stats().solver.direct_bodies), (split, bodies));
    }
}

#[test]
fn a_heavy_box_that_hops_on_a_light_one_never_sinks_in() {
    let mut world = auto();
    let heavy = stack(&mut world, [1.0, 1.0], [1.0, 1000.0]);
    world.run(5);
    for _ in 0..10 {
        world.body_mut(heavy).unwrap().set_velocity([0.0, 1.0]).unwrap();
        assert_below("the depth", world.worst(25, |world| 1.5 - world.get(heavy).position().y), 0.004);
    }
}

/// `build` makes something at rest and returns its load, which is then made heavy and light again.
///
/// The soft solver holds things a little lower than the direct one, so that much motion cannot be helped. Handing
/// back must cause no more, and be gentler than starting with no forces.
fn check_changing_hands(build: impl Fn(&mut World) -> BodyId, light: Real) {
    let height = |world: &World, load| world.get(load).position().y;
    let mut cold = soft();
    let load = build(&mut cold);
    let exact = height(&cold, load);
    let cold_speed = cold.worst(120, top_speed);
    let sag = (exact - height(&cold, load)).abs();

    let mut world = auto();
    let load = build(&mut world);
    world.run(120);
    world.body_mut(load).unwrap().set_mass(300.0).unwrap();
    assert_below("the speed on being taken", world.worst(60, top_speed), 0.05);
    assert_near("the height", height(&world, load), exact, 1e-4);
    assert_eq!(world.split(), [1, 0, 0]);

    world.body_mut(load).unwrap().set_mass(light).unwrap();
    assert_below("the speed on going back", world.clone().worst(180, top_speed), cold_speed);
    assert_below("the shift", world.worst(180, |world| (height(world, load) - exact).abs()), 1.5 * sag);
    assert_eq!(world.split(), [0, 1, 0]);
}

#[test]
fn a_chain_does_not_jump_as_it_changes_hands() {
    check_changing_hands(|world| Chain::hanging(world, 0.0, 4).load(world, 2.0), 2.0);
}

#[test]
fn a_stack_does_not_jump_as_it_changes_hands() {
    check_changing_hands(|world| stack(world, [1.0, 1.0], [1.0; 4]), 1.0);
}

#[test]
fn a_box_that_is_only_brushed_is_left_alone() {
    let mut world = auto();
    floor(&mut world, -7.5);
    let ball = Chain::hanging(&mut world, 0.0, 10).load(&mut world, 1000.0);
    world.add(block([2.0, -6.5], 2.0, 1000.0));
    world.run(30);
    assert_eq!((world.split(), taken(&world)), ([1, 0, 0], 11.0));
    // The ball swings away for longer than this.
    world.body_mut(ball).unwrap().set_velocity([-2.0, 0.0]).unwrap();
    world.run(60);
    assert_eq!((world.split(), taken(&world)), ([1, 1, 0], 11.0));
}

#[test]
fn around_a_solver_that_takes_no_turns_a_needy_island_is_taken_whole() {
    let mut world = auto();
    world.set_solver(Direct::around(Spook::default()));
    floor(&mut world, -50.0);
    world.add(block([-5.0, -49.5], 1.0, 1.0));
    Chain::new(&mut world, [0.0, 0.0], -1.0, 20).load(&mut world, 1000.0);
    assert_below("% of stretch", 100.0 * world.worst(300, joint_error) / (20.0 * LINK), 0.5);
    assert_eq!((world.split(), taken(&world)), ([1, 1, 0], 21.0));
}
