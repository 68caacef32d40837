//! Bodies that lie against others under water.

use std::f32::consts::PI;

use jostle2d::prelude::*;

use super::{WATER, pour, tank, water};
use crate::particles::on_each_solver;
use crate::support::{GRAVITY, Shorthands, assert_at, assert_near, open_air};

fn block(at: [Real; 2], [width, height]: [Real; 2], density: Real) -> Body {
    Body::dynamic().position(at).shape(Shape::rectangle(width, height).density(density))
}

#[test]
fn a_flood_lifts_a_crate_off_the_floor_and_leaves_a_stone_on_every_solver() {
    for (mut world, density) in on_each_solver().into_iter().zip([1.0, 300.0, 700.0]) {
        world.add(Body::fixed().shape(tank(4.5, 9.0)));
        let [light, stone] =
            [(1.2, density), (3.3, 1.3 * WATER)].map(|(x, density)| world.add(block([x, 0.5], [1.0, 1.0], density)));
        pour(&mut world, water(0.1), [0.0; 2], [4.5, 2.0]);
        world.run(420);
        assert!(world.get(light).position().y > 1.6, "{density}");
        assert_near(world.get(stone).position().y, 0.5, 0.01);
    }
}

#[test]
fn water_in_a_crevice_makes_up_the_buoyancy_at_any_size_and_step_rate() {
    const MASS: Real = 1e12;
    for (size, rate) in [(0.1, 240.0), (1.0, 30.0), (1.0, 120.0), (10.0, 60.0)] {
        // In the open and in a corner.
        for (shape, area, x) in [
            (Shape::rectangle(size, size), 1.0, 1.5),
            (Shape::rectangle(size, size), 1.0, 0.525),
            (Shape::circle(0.5 * size), 0.25 * PI, 1.5),
        ] {
            let mut world = jostle2d::world().dt(1.0 / rate).allow_sleep(false).build().unwrap();
            world.add(Body::fixed().shape(tank(3.0 * size, 9.0 * size)));
            // It is too heavy to move, and so its momentum sums the force.
            let gauge = Body::dynamic().mass(MASS).gravity_scale(0.0).position([x * size, 0.525 * size]);
            let gauge = world.add(gauge.shape(shape));
            pour(&mut world, water(0.1 * size), [0.0; 2], [3.0 * size, 2.0 * size]);
            let steps = (rate * size.sqrt()) as usize;
            world.run(2 * steps);
            let before = world.get(gauge).velocity();
            world.run(steps);
            let force = (world.get(gauge).velocity() - before) * (MASS * rate / steps as Real);
            assert_at(force / (WATER * GRAVITY * area * size * size), [0.0, 1.0], 0.08);
        }
    }
}

#[test]
fn a_boat_leaves_a_floor_of_tiles_and_a_crate_leaves_a_stone() {
    let mut world = open_air();
    world
        .add(Body::fixed().shape(Shape::chain([[0.0, 9.0], [0.0, 0.0]])).shape(Shape::chain([[5.0, 9.0], [5.0, 0.0]])));
    for tile in 0..20 {
        world.add(Body::fixed().position([0.125 + 0.25 * tile as Real, -0.1]).shape(Shape::rectangle(0.25, 0.2)));
    }
    let hull = [([-0.4, 0.05], 0.8, 0.1), ([0.4, 0.05], 0.8, 0.1), ([-0.75, 1.1], 0.1, 2.0), ([0.75, 1.1], 0.1, 2.0)];
    let hull = hull.map(|(at, width, height)| Shape::rectangle(width, height).position(at));
    let boat = Body::dynamic().mass(1200.0).position([1.3, 0.0]).locks(Locks::ROTATION);
    let boat = world.add(hull.into_iter().fold(boat, Body::shape));
    let stone = world.add(block([3.7, 0.2], [1.0, 0.4], 3.0 * WATER));
    let light = world.add(block([3.7, 0.7], [1.0, 0.6], 0.5 * WATER));
    pour(&mut world, water(0.1), [0.0; 2], [0.5, 1.8]);
    pour(&mut world, water(0.1), [2.1, 0.0], [5.0, 1.8]);
    world.run(600);
    // The water, the stone, half of the crate and the boat's draught of 0.75 m make the level.
    let level = (3.4 * 1.8 - 1.0 + 0.4 + 0.3 + 1.2) / 5.0;
    assert_near(world.get(boat).position().y, level - 0.75, 0.1);
    assert_near(world.get(light).position().y, level, 0.1);
    assert_near(world.get(stone).position().y, 0.2, 0.01);
}

#[test]
fn water_holds_a_light_plug_in_its_hole() {
    let mut world = open_air();
    for side in [-1.0, 1.0] {
        world.add(Body::fixed().shape(Shape::chain([[1.5 * side, 9.0], [1.5 * side, 0.0], [0.4 * side, 0.0]])));
    }
    let plug = world.add(block([0.0, 0.15], [1.2, 0.3], 300.0));
    pour(&mut world, water(0.1), [-1.5, 0.0], [1.5, 2.0]);
    world.run(300);
    assert_at(world.get(plug).position(), [0.0, 0.15], 0.02);
}

/// On a last layer of points it would have no friction.
#[test]
fn a_stone_that_sinks_onto_a_slope_stays_there_on_every_solver() {
    for mut world in on_each_solver() {
        world.add(Body::fixed().shape(tank(3.0, 9.0)));
        world.add(Body::fixed().position([1.5, 0.3]).angle(0.2).shape(Shape::rectangle(3.4, 0.4).friction(0.6)));
        let stone = Body::dynamic().position([1.8, 1.1]).angle(0.2);
        let stone = world.add(stone.shape(Shape::rectangle(0.6, 0.3).density(2.5 * WATER).friction(0.6)));
        pour(&mut world, water(0.1), [0.0, 0.3], [3.0, 2.0]);
        world.run(240);
        let landed = world.get(stone).position();
        world.run(240);
        assert_at(world.get(stone).position(), landed, 0.01);
        assert_near((Rotation::new(-0.2) * (landed - Vector::new(1.5, 0.3))).y, 0.35, 0.01);
    }
}
