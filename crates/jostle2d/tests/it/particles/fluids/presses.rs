//! A fluid that has nowhere to go.

use jostle2d::particles::Fluid;
use jostle2d::prelude::*;

use super::{WATER, empty, middle, pour, tank, water};
use crate::support::{Shorthands, assert_near, open_air};

/// Lets a piston of so many times the water's weight fall on a square of water. Returns how far it sinks at the most, and at the
/// end. All lengths but the `size` are in sizes.
fn press(size: Real, weights: Real, fall: Real, lake: Real) -> [Real; 2] {
    let mut world = open_air();
    world.add(Body::fixed().shape(tank(size, 9.0 * size)));
    let piston = Body::dynamic().position([0.5 * size, (1.25 + fall) * size]).mass(weights * WATER * size * size);
    let piston = world.add(piston.locks(Locks::ROTATION).shape(Shape::rectangle(0.99 * size, 0.5 * size)));
    let system = pour(&mut world, water(0.1 * size), [0.0; 2], [size; 2]);
    if lake > 0.0 {
        world.add(Body::fixed().shape(tank(lake * size, 9.0 * size).position([1.1 * size, 0.0])));
        let block = Geometry::rectangle(lake * size, size).unwrap();
        world.fill(system, &block, Pose::new([(1.1 + 0.5 * lake) * size, 0.5 * size], 0.0)).unwrap();
    }
    let sink = |_| {
        world.step();
        1.25 - world.get(piston).position().y / size
    };
    (0..(240.0 * size.sqrt()) as usize).map(sink).fold([0.0; 2], |[most, _], sunk| [most.max(sunk), sunk])
}

#[test]
fn water_bears_a_piston_of_many_times_its_weight() {
    for (size, weights) in [0.1, 1.0, 10.0].into_iter().flat_map(|size| [(size, 10.0), (size, 100.0)]) {
        for fall in [0.0, 1.0] {
            let [most, last] = press(size, weights, fall, 0.0);
            assert!(most < 0.08 && last.abs() < 0.02, "{size} m, {weights} times, from {fall}: {most} {last}");
        }
    }
}

#[test]
fn a_heavy_piston_stops_ringing_however_it_lands() {
    let lasts = [0.9, 1.001, 1.002, 1.003, 1.004, 1.1].map(|fall| press(10.0, 100.0, fall, 0.0)[1]);
    lasts.iter().for_each(|&last| assert_near(last, 0.015, 0.002));
}

#[test]
fn a_lake_in_the_same_system_does_not_hide_a_piston() {
    for (size, weights, fall) in [(0.1, 100.0, 0.0), (0.1, 10.0, 1.0), (1.0, 100.0, 1.0)] {
        let [most, last] = press(size, weights, fall, 20.0);
        assert!(most < 0.13 && last.abs() < 0.02, "{size} m, {weights} times, from {fall}: {most} {last}");
    }
}

#[test]
fn a_fluid_finer_than_the_contact_tolerance_has_its_level() {
    let mut world = open_air();
    world.add(Body::fixed().shape(tank(0.01, 0.1)));
    let drop = pour(&mut world, water(0.001), [0.0; 2], [0.01; 2]);
    world.run(30);
    assert_near(middle(&world, drop).y / 0.005, 1.0, 0.02);
}

/// Stiffness does not lessen its strain, and with the most of that it would be as slow as tar.
#[test]
fn oil_rises_in_a_closed_vessel_however_overfull() {
    for share in [1.0, 0.99, 0.98] {
        let mut world = open_air();
        let [low, high] = [1.0 - share, 1.0 + share];
        world.add(Body::fixed().shape(Shape::closed_chain([[low, low], [high, low], [high, high], [low, high]])));
        // The world's own fill would leave out the points that are too near a wall.
        let [oil, _] = [(0.6, 0.5), (1.0, 1.5)].map(|(density, x)| {
            let (system, half) = (empty(&mut world, Fluid::new(0.05, density * WATER)), Geometry::rectangle(1.0, 2.0));
            world.particles_mut(system).unwrap().fill(&half.unwrap(), Pose::new([x, 1.0], 0.0)).unwrap();
            system
        });
        world.run(300);
        assert_near(middle(&world, oil).y, 1.0 + 0.5 * share, 0.08);
    }
}
