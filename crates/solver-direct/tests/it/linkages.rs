//! Random linkages whose masses and inertias differ by up to 10,000 times, let go from rest.

use jostle2d::prelude::*;

use crate::rigs::{RIGGING, disc};
use crate::support::{RATES, Shorthands, assert_below, at_rate, auto, direct, error_and_gain, soft, spook};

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

/// Eight discs 1 m apart on hinges, rods and welds. The heaviest outweighs the lightest by the first ratio, and the
/// inertias for each kilogram differ by the second.
fn uneven_linkage(world: &mut World, random: &mut fastrand::Rng, [masses, inertias]: [Real; 2]) {
    let mut parts: Vec<(BodyId, Vector)> = Vec::new();
    for index in 0..8usize {
        let parent = (index > 0).then(|| parts[random.usize(index.saturating_sub(2)..index)]);
        let (above, from) = (parent.map(|parent| parent.0), parent.map_or_else(Vector::zeros, |parent| parent.1));
        let place = from + Rotation::new(std::f32::consts::TAU * random.f32()) * Vector::x();
        let [mass, thinness] = [masses, inertias].map(|ratio| ratio.powf(0.5 * random.u8(0..3) as Real));
        let body = world.add(disc(place, 0.5 / thinness.sqrt(), mass));
        match random.u8(..4) {
            0 => world.join(Distance::at(from, place), above, body),
            1 => world.join(Lock::at(0.5 * (from + place)), above, body),
            _ => world.join(Revolute::at(0.5 * (from + place)), above, body),
        };
        parts.push((body, place));
    }
}

/// For each linkage, the worst joint error and the worst gain of head.
fn sweep_ratios(make: fn() -> World) -> Vec<(Real, Real)> {
    let (mut random, mut results) = (fastrand::Rng::with_seed(9), Vec::new());
    let ratios = [1.0, 100.0, 1e4].into_iter().flat_map(|masses| [1.0, 100.0, 1e4].map(|inertias| [masses, inertias]));
    for (ratios, rate) in ratios.flat_map(|ratios| RATES.map(|rate| (ratios, rate))) {
        let mut world = at_rate(make(), rate);
        uneven_linkage(&mut world, &mut random, ratios);
        let steps = world.steps_in(4.0);
        let (error, gain) = error_and_gain(&mut world, steps);
        println!("{ratios:?} at {rate} Hz: {error} m of error, {gain} m of gain");
        results.push((error, gain));
    }
    results
}

#[test]
fn linkages_hold_together_at_any_ratio_of_mass_or_inertia() {
    for (error, gain) in [auto, direct].into_iter().flat_map(sweep_ratios) {
        assert_below("% of error", 100.0 * error / 8.0, 0.5);
        assert_below("gain of head", gain, 0.01);
    }
}

#[test]
fn no_solver_blows_a_linkage_up() {
    for (error, gain) in [soft, spook].into_iter().flat_map(sweep_ratios) {
        assert_below("gain of head, as a share of the stretched length", gain / (8.0 + error), 0.02);
    }
}
