//! Emitters, drains, and points that are put among others.

use std::f32::consts::PI;

use jostle2d::particles::{Emitter, Point};
use jostle2d::prelude::*;

use super::{empty, middle, places, pour, tank, water};
use crate::support::{Shorthands, assert_near, open_air, weightless};

#[test]
fn no_jet_passes_a_line_and_the_flow_is_the_emitters() {
    for (speed, width) in [(3.0, 0.25), (40.0, 0.1), (200.0, 0.03)] {
        let mut world = weightless();
        world.add(Body::fixed().position([0.4, 0.0]).angle(0.5 * PI).shape(Shape::line(4000.0)));
        let jet = empty(&mut world, water(0.1));
        world.particles_mut(jet).unwrap().add_emitter(Emitter::new([0.0; 2], [speed, 0.0], width)).unwrap();
        world.run(60);
        assert_near(places(&world, jet).len() as Real, speed * width / 0.01, 3.0);
        assert!(places(&world, jet).iter().all(|place| place.x < 0.4), "at {speed} m/s");
    }
}

#[test]
fn a_tap_stops_when_a_closed_tank_is_overfull() {
    let mut world = open_air();
    for (at, width, height) in
        [([0.0, -0.4], 1.0, 0.2), ([0.0, 0.4], 1.0, 0.2), ([-0.4, 0.0], 0.2, 1.0), ([0.4, 0.0], 0.2, 1.0)]
    {
        world.add(Body::fixed().position(at).shape(Shape::rectangle(width, height)));
    }
    let tap = empty(&mut world, water(0.1));
    world.particles_mut(tap).unwrap().add_emitter(Emitter::new([0.0, 0.2], [0.0, -1.0], 0.1)).unwrap();
    world.run(420);
    let count = places(&world, tap).len();
    world.run(30);
    assert!(places(&world, tap).len() == count && (36..46).contains(&count), "{count}");
    assert!(places(&world, tap).iter().all(|place| place.amax() < 0.3));
}

#[test]
fn a_tap_under_water_raises_the_level_by_its_flow() {
    for (spacing, speed) in [(0.1, 0.3), (0.1, 1.0), (0.1, 3.0), (0.01, 0.1), (1.0, 3.0)] {
        let mut world = open_air();
        world.add(Body::fixed().shape(tank(20.0 * spacing, 200.0 * spacing)));
        let pool = pour(&mut world, water(spacing), [0.0; 2], [20.0 * spacing, 10.0 * spacing]);
        let tap = Emitter::new([10.0 * spacing, 3.0 * spacing], [0.0, -speed], 3.0 * spacing);
        world.particles_mut(pool).unwrap().add_emitter(tap).unwrap();
        world.run(300);
        let level = (10.0 + 3.0 * speed * 5.0 / (20.0 * spacing)) * spacing;
        // Nine tenths of the way up, which is under the waves. Half a layer of points is 4% of the lowest level.
        let mut heights: Vec<_> = places(&world, pool).iter().map(|place| place.y).collect();
        heights.sort_by(Real::total_cmp);
        assert_near(heights[heights.len() * 9 / 10] / (0.9 * level), 1.0, 0.05);
    }
}

#[test]
fn points_on_one_spot_spread_without_gravity() {
    for spacing in [0.01, 0.1, 1.0] {
        let mut world = weightless();
        let drop = empty(&mut world, water(spacing));
        (0..100).for_each(|_| _ = world.particles_mut(drop).unwrap().add_point(Point::at([0.0; 2])).unwrap());
        world.run((600.0 * Real::sqrt(spacing)) as usize);
        // Over that of a disc with their area. Nothing stops them once they are on their way.
        let spread =
            places(&world, drop).iter().map(Vector::norm_squared).sum::<Real>() / (5000.0 / PI * spacing * spacing);
        assert!((0.9..25.0).contains(&spread), "{spacing}: {spread}");
    }
}

#[test]
fn a_stream_turns_a_wheel_and_runs_into_a_drain() {
    let mut world = open_air();
    let paddles = (0..4).map(|paddle| Shape::capsule(2.0, 0.03).angle(0.25 * PI * paddle as Real).density(200.0));
    let wheel = world.add(paddles.fold(Body::dynamic(), Body::shape));
    world.add_constraint(Revolute::at([0.0; 2]).to_world(wheel)).unwrap();
    let stream = empty(&mut world, water(0.1));
    let system = world.particles_mut(stream).unwrap();
    system.add_emitter(Emitter::new([0.7, 2.0], [0.0, -2.0], 0.2)).unwrap();
    // It has no thickness, and the water comes at it fast.
    system.add_drain(Aabb::new([-99.0, -3.0], [99.0, -3.0])).unwrap();
    world.run(600);
    // No paddle outruns the water, which comes at 6.6 m/s.
    assert!((-9.5..-4.0).contains(&world.get(wheel).angular_velocity()), "{}", world.get(wheel).angular_velocity());
    assert!(world.get(wheel).position().norm() < 1e-3 && places(&world, stream).iter().all(|place| place.y > -3.0));
}

#[test]
fn points_on_top_of_each_other_spread_gently() {
    let mut world = open_air();
    world.add(Body::fixed().shape(tank(2.0, 9.0)));
    let pool = pour(&mut world, water(0.1), [0.0; 2], [2.0, 1.0]);
    (0..200).for_each(|_| _ = world.particles_mut(pool).unwrap().add_point(Point::at([1.0, 0.5])).unwrap());
    for _ in 0..900 {
        world.step();
        assert!(places(&world, pool).iter().all(|place| place.y < 4.0));
    }
    assert_near(middle(&world, pool).y, 1.0, 0.03);
}

#[test]
fn a_few_trapped_points_do_not_stiffen_a_pool() {
    let mut world = open_air();
    world.add(Body::fixed().shape(tank(2.0, 9.0)).shape(tank(0.05, 0.2).position([-1.0, 0.0])));
    let lid =
        world.add(Body::kinematic().position([-1.0, 0.5]).velocity([0.0, -0.2]).shape(Shape::rectangle(1.0, 0.2)));
    let pool = pour(&mut world, water(0.1), [0.0; 2], [2.0, 1.0]);
    (0..3).for_each(|level| {
        _ = world.particles_mut(pool).unwrap().add_point(Point::at([-0.975, 0.05 + 0.06 * level as Real]))
    });
    world.run(100);
    world.edit(lid).set_velocity([0.0; 2]).unwrap();
    world.run(600);
    assert!(world.particles(pool).unwrap().velocities()[..200].iter().all(|speed| speed.norm() < 0.05));
    // Sound goes 1.5 spacings in a sub-step. So in the four of a calm pool, a blow at one wall does not reach the other.
    let system = world.particles_mut(pool).unwrap();
    let near: Vec<_> = system.points().filter(|(_, point)| (0.0..0.3).contains(&point.position.x)).collect();
    near.into_iter().for_each(|(id, _)| system.set_velocity(id, [5.0, 0.0]).unwrap());
    world.step();
    assert!(
        world.particles(pool).unwrap().points().all(|(_, point)| point.position.x < 1.7 || point.velocity.norm() < 0.1)
    );
}
