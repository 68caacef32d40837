//! Bodies that are far lighter than the water or the air around them.

use jostle2d_constraints::Distance;
use jostle2d_gameplay::{Water, Wind};
use jostle2d_math::{Aabb, Real};
use jostle2d_world::{Body, Connect, Hooks, Shape, World};

use crate::support::{GRAVITY, assert_near, world};

/// In kg/m².
const WATER: Real = 1000.0;

/// A world for each step rate, with each ratio of a body's density to the field's, and a size in metres.
fn cases() -> impl Iterator<Item = (World, Real, Real)> {
    let kinds = [(0.1, 1.0), (1e-2, 0.3), (1e-3, 3.0), (1e-4, 0.3), (1e-4, 1.0)];
    [30.0, 60.0, 240.0].into_iter().flat_map(move |rate: Real| {
        kinds.into_iter().map(move |(ratio, size)| {
            println!("{rate} Hz, ratio {ratio}, {size} m");
            let mut world = world([0.0, -GRAVITY]);
            world.set_dt(1.0 / rate).unwrap();
            // A body may fall asleep some millimetres from its rest.
            world.set_allow_sleep(false);
            (world, ratio, size)
        })
    })
}

/// Its surface is at y = 0.
fn sea() -> Water {
    Water::new(Aabb::new([-50.0, -200.0], [50.0, 0.0]), WATER).unwrap()
}

fn run_for(world: &mut World, seconds: f64, field: &mut impl Hooks) {
    while world.time() < seconds {
        world.step_with(field);
    }
}

fn block(y: Real, [width, height]: [Real; 2], density: Real) -> Body {
    Body::dynamic().position([0.0, y]).shape(Shape::rectangle(width, height).density(density))
}

#[test]
fn a_float_rises_at_its_terminal_speed() {
    for (mut world, ratio, size) in cases() {
        let float = world.add_body(block(-100.0, [size; 2], ratio * WATER).linear_damping(0.5)).unwrap();
        run_for(&mut world, 0.5, &mut sea());
        let terminal = (1.0 - ratio) * GRAVITY / (2.0 + 0.5 * ratio);
        assert_near(world.body(float).unwrap().velocity().y, terminal, 0.005 * terminal);
    }
}

#[test]
fn a_raft_sinks_by_the_load_that_stands_on_it() {
    for (mut world, ratio, size) in cases() {
        let raft = world.add_body(block(0.5 * size, [4.0 * size, size], ratio * WATER)).unwrap();
        // Half of what the raft can displace.
        world.add_body(block(1.125 * size, [2.0 * size, 0.25 * size], 4.0 * WATER)).unwrap();
        let mut sea = sea();
        run_for(&mut world, 20.0, &mut sea);
        assert_near(0.5 - world.body(raft).unwrap().position().y / size, 0.5 + ratio, 0.002);
        world.set_allow_sleep(true);
        run_for(&mut world, 22.0, &mut sea);
        assert!(world.body(raft).unwrap().is_asleep());
    }
}

#[test]
fn a_float_lifts_a_stone_from_the_deep_and_holds_it() {
    for (mut world, ratio, size) in cases() {
        let float = world.add_body(block(-30.0, [2.0 * size, size], ratio * WATER)).unwrap();
        // In water, it weighs half of what the float can displace.
        let stone = world.add_body(block(-30.0 - 2.0 * size, [0.5 * size; 2], 5.0 * WATER)).unwrap();
        world.add_constraint(Distance::local([0.0; 2], [0.0; 2]).between(float, stone)).unwrap();
        let mut sea = sea();
        run_for(&mut world, 4.0, &mut sea);
        let terminal = (1.0 - 2.0 * ratio) * GRAVITY / (2.0 * 2.25);
        assert_near(world.body(stone).unwrap().velocity().y, terminal, 0.01 * terminal);
        run_for(&mut world, 40.0, &mut sea);
        assert_near(sea.submerged_area(world.body(float).unwrap()) / (2.0 * size * size), 0.5 + ratio, 0.002);
    }
}

#[test]
fn a_float_bears_a_force_of_the_users() {
    for (mut world, ratio, size) in cases() {
        let (float, mut sea) = (world.add_body(block(0.0, [4.0 * size, size], ratio * WATER)).unwrap(), sea());
        while world.time() < 10.0 {
            world.body_mut(float).unwrap().apply_force([0.0, -WATER * GRAVITY * size * size]).unwrap();
            world.step_with(&mut sea);
        }
        assert_near(0.5 - world.body(float).unwrap().position().y / size, 0.25 + ratio, 0.005);
    }
}

#[test]
fn a_leaf_and_a_parachute_fall_at_their_terminal_speeds() {
    for (mut world, ratio, size) in cases() {
        let mut air = Wind::new([0.0; 2]).unwrap().density(1.0).unwrap();
        let sheet = |y| block(y, [size, 0.1 * size], ratio);
        let [leaf, canopy] = [50.0, 0.0].map(|y| world.add_body(sheet(y)).unwrap());
        let load = world.add_body(Body::dynamic().position([0.0, -size]).mass(0.2 * size)).unwrap();
        world.add_constraint(Distance::local([0.0; 2], [0.0; 2]).between(canopy, load)).unwrap();
        run_for(&mut world, 3.0, &mut air);
        for (body, load) in [(leaf, 0.0), (canopy, 0.2 * size)] {
            let body = world.body(body).unwrap();
            let terminal = Real::sqrt(2.0 * (body.mass() + load) * GRAVITY / size);
            assert_near(body.velocity().y, -terminal, 0.01 * terminal);
        }
    }
}
