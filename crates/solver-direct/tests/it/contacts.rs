//! Contacts and exact joints in one island.

use jostle2d::prelude::*;

use crate::rigs::{Chain, block, demolition, floor};
use crate::support::{Shorthands, assert_below, assert_near, auto, direct, head, joint_error, top_speed};

#[test]
fn a_box_rests_on_one_ten_thousand_times_lighter() {
    let mut world = auto();
    floor(&mut world, 0.0);
    world.add(block([0.0, 0.5], 1.0, 1.0));
    let heavy = world.add(block([0.1, 1.5], 1.0, 10_000.0));
    let shift = world.worst(300, |world| (world.get(heavy).position() - Vector::new(0.1, 1.5)).norm());
    assert_below("the heavy box's shift", shift, 0.002);
    assert_below("the speed", top_speed(&world), 0.001);
}

#[test]
fn a_heavy_box_that_is_dropped_on_a_light_one_does_not_crush_it() {
    let mut world = auto();
    floor(&mut world, 0.0);
    world.add(block([0.0, 0.5], 1.0, 1.0));
    let heavy = world.add(block([0.0, 2.0], 1.0, 10_000.0));
    world.run(120);
    assert_near("the height", world.get(heavy).position().y, 1.5, 0.005);
}

#[test]
fn a_wrecking_ball_smashes_a_wall_and_its_chain_holds() {
    [2, 3, 4].into_iter().for_each(smash_wall);
}

fn smash_wall(columns: usize) {
    let mut world = auto();
    let boxes = demolition(&mut world, columns, 8);
    let before: Vec<_> = boxes.iter().map(|&body| world.get(body).position()).collect();
    let (start, mut gain, mut depth, mut most_taken) = (head(&world), 0.0, 0.0, 0);
    let error = world.worst(400, |world| {
        gain = Real::max(gain, head(world) - start);
        depth = boxes.iter().map(|&body| -17.1 - world.get(body).position().y).fold(depth, Real::max);
        most_taken = most_taken.max(world.stats().solver.direct_bodies);
        joint_error(world)
    });
    assert_below("% of stretch", 100.0 * error / 15.0, 0.5);
    assert_below("gain of head", gain, 0.01);
    assert_below("depth in the floor", depth, 0.1);
    assert!(most_taken > 31 + 8, "the wall must join the chain's island, which had {most_taken} bodies");
    let moved = boxes.iter().zip(before).filter(|(body, before)| (world.get(**body).position() - before).norm() > 1.0);
    assert_below("boxes left in place", (boxes.len() - moved.count()) as Real, 15.0);
}

/// Row and column, for a triangle of 36 boxes.
fn triangle() -> impl Iterator<Item = (Real, Real)> {
    (0..8).flat_map(|row| (row..8).map(move |column| (row as Real, column as Real)))
}

/// Tilted boxes of 1, 10 and 100 kg, about to fall on each other.
fn heap(mut world: World, seed: u64) -> World {
    let mut random = fastrand::Rng::with_seed(seed);
    floor(&mut world, 0.0);
    for (row, column) in triangle() {
        let mass = [1.0, 10.0, 100.0][random.usize(..3)];
        world.add(block([1.5 * column - 0.7 * row, 1.0 + 1.5 * row], 1.0, mass).angle(random.f32()));
    }
    world
}

#[test]
fn a_pyramid_stands_still_and_a_heap_comes_to_rest() {
    let (mut pyramid, mut heap) = (direct(), heap(direct(), 1));
    floor(&mut pyramid, 0.0);
    for (row, column) in triangle() {
        pyramid.add(block([column - 0.5 * row, 0.5 + row], 1.0, 1.0));
    }
    assert_below("the pyramid's speed", pyramid.worst(120, top_speed), 0.01);
    let start = head(&heap);
    assert_below("the heap's gain of head", heap.worst(870, head) - start, 0.0);
    assert_below("the heap's speed", heap.worst(30, top_speed), 0.05);
}

#[test]
fn no_box_of_a_heap_jumps_and_a_heap_at_rest_stays_so() {
    for mut world in (1..=6).flat_map(|seed| [heap(auto(), seed), heap(direct(), seed)]) {
        let motions =
            |world: &World| world.bodies().map(|body| (body.position(), body.velocity().norm())).collect::<Vec<_>>();
        let (mut last, mut still_steps) = (motions(&world), 0);
        let jump = world.worst(900, |world| {
            if still_steps >= 30 {
                assert!(top_speed(world) < 0.05, "a heap that had come to rest moves at {}", top_speed(world));
            }
            still_steps += usize::from(top_speed(world) < 0.002);
            let before = std::mem::replace(&mut last, motions(world));
            let beyond = before.iter().zip(&last).map(|(a, b)| (b.0 - a.0).norm() - a.1.max(b.1) * world.dt());
            beyond.fold(0.0, Real::max)
        });
        assert_below("the way that a box went beyond its speed", jump, 0.1);
        assert!(still_steps >= 30, "the heap never came to rest");
    }
}

#[test]
fn a_car_drives_over_a_plank_bridge() {
    let mut world = auto();
    let road = |x| Body::fixed().position([x, -0.5]).shape(Shape::rectangle(20.0, 1.0).friction(1.0));
    let (_, far_bank) = (world.add(road(-10.0)), world.add(road(30.0)));
    // The planks lie along a parabola that sags by half a metre.
    let pin = |index: usize| Vector::new(index as Real, -0.1 - 0.005 * (index * (20 - index)) as Real);
    let mut last = None;
    for index in 0..20 {
        let along = pin(index + 1) - pin(index);
        let shape = Shape::rectangle(along.norm(), 0.2).friction(1.0).filter(Filter::new(2, 4));
        let plank = Body::dynamic().mass(2.0).position(pin(index) + 0.5 * along).angle(along.y.atan2(along.x));
        let plank = world.add(plank.shape(shape));
        world.join(Revolute::at(pin(index)), last.replace(plank), plank);
    }
    world.join(Revolute::at(pin(20)), last, far_bank);

    let part = |shape: Shape| shape.friction(1.0).filter(Filter::new(4, 3));
    let car = world.add(Body::dynamic().mass(1000.0).position([-4.0, 1.0]).shape(part(Shape::rectangle(3.0, 0.4))));
    for x in [-5.0, -3.0] {
        let tyre = world.add(Body::dynamic().mass(20.0).position([x, 0.4]).shape(part(Shape::circle(0.4))));
        let wheel = Wheel::at([x, 0.4], [0.0, 1.0]).suspension(Softness::new(50_000.0, 6000.0));
        world.join(wheel.motor(Motor::speed(-10.0, 1000.0)), car, tyre);
    }
    let (mut lowest, mut most_taken) = (Real::MAX, 0);
    let error = world.worst(540, |world| {
        lowest = lowest.min(world.get(car).position().y);
        most_taken = most_taken.max(world.stats().solver.direct_bodies);
        joint_error(world)
    });
    assert_below("% of stretch in the planks", 100.0 * error / 20.0, 0.5);
    assert_below("the car's dip", 0.9 - lowest, 0.6);
    assert_below("the bridge's end, beside the car's place", 22.0, world.get(car).position().x);
    assert!(most_taken >= 22, "the planks and both tyres must have been taken, not {most_taken} bodies");
}

#[test]
fn a_box_sticks_or_slides_as_coulomb_says() {
    for (push, acceleration) in [(5.0, 0.0), (8.0, 2.0)] {
        let mut world = direct();
        floor(&mut world, 0.0);
        let body = world.add(block([0.0, 0.5], 1.0, 3.0));
        world.set_gravity([push, -10.0]).unwrap();
        world.run(60);
        assert_near("the speed", world.get(body).velocity().x, acceleration, 0.02);
        assert_eq!(world.split(), [1, 0, 0]);
    }
}

#[test]
fn threads_and_clones_change_nothing() {
    let mut serial = auto();
    demolition(&mut serial, 3, 6);
    (1..5).for_each(|index| {
        Chain::new(&mut serial, [40.0 * index as Real, 0.0], 0.1 * index as Real, 10).load(&mut serial, 500.0);
    });
    serial.run(20);
    let mut threaded = serial.clone();
    threaded.set_executor(Executor::with_threads(2).unwrap());
    for step in 0..200 {
        serial.step();
        threaded.step();
        assert_eq!(serial.state_hash(), threaded.state_hash(), "step {step}");
    }
    assert_eq!(threaded.split()[0], 5);
}
