//! Random linkages with masses from 1 to 10,000 kg, let go from rest.

use jostle2d::prelude::*;

use crate::rigs::RIGGING;
use crate::support::{Shorthands, assert_below, auto, error_and_gain};

const BODIES: usize = 25;
const SEEDS: u64 = 24;

/// Each body is hinged to one of the three before it, 1 m away. Further hinges close loops.
fn linkage(seed: u64, loops: usize) -> World {
    let (mut world, mut random) = (auto(), fastrand::Rng::with_seed(seed));
    let mut parts: Vec<(BodyId, Vector)> = Vec::new();
    for index in 0..BODIES {
        let parent = (index > 0).then(|| parts[random.usize(index.saturating_sub(3)..index)]);
        let from = parent.map_or_else(Vector::zeros, |parent| parent.1);
        let place = from + Rotation::new(std::f32::consts::TAU * random.f32()) * Vector::x();
        let mass = [1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0, 3000.0, 10_000.0][random.usize(..9)];
        let shape = Shape::rectangle(0.8, 0.3).filter(RIGGING);
        let body = world.add(Body::dynamic().mass(mass).position(place).shape(shape));
        world.join(Revolute::at(0.5 * (from + place)), parent.map(|parent| parent.0), body);
        parts.push((body, place));
    }
    for _ in 0..loops {
        let first = random.usize(..BODIES - 5);
        let (a, b) = (parts[first], parts[first + random.usize(2..5)]);
        world.join(Revolute::at(0.5 * (a.1 + b.1)), a.0, b.0);
    }
    world
}

fn check(loops: impl Fn(u64) -> usize) {
    let (mut worst_error, mut worst_gain) = (0.0, Real::NEG_INFINITY);
    for seed in 0..SEEDS {
        let mut world = linkage(seed, loops(seed));
        let (error, gain) = error_and_gain(&mut world, 300);
        println!("seed {seed}: {error} m of error, {gain} m of gain");
        assert_eq!(world.split(), [1, 0, 0], "seed {seed}");
        (worst_error, worst_gain) = (error.max(worst_error), gain.max(worst_gain));
    }
    assert_below("% of error in the linkage's length", 100.0 * worst_error / BODIES as Real, 0.5);
    assert_below("gain of head", worst_gain, 0.01);
}

#[test]
fn trees_hold_together_and_gain_no_energy() {
    check(|_| 0);
}

#[test]
fn loops_hold_together_and_gain_no_energy() {
    check(|seed| 1 + seed as usize % 6);
}
