//! The check of a cache passes every honest one, and no forged file does harm.
//!
//! `JOSTLE_FORGERIES=FIRST..END` runs other seeds than the usual few.

use std::ops::Range;

use fastrand::Rng;
use jostle2d::particles::{ParticleSettings, Particles, Point};
use jostle2d::prelude::*;
use jostle2d::solvers::{Direct, Soft, Spook};

use super::caller::Caller;
use super::start;
use crate::saved::{description_in, mend_checksum};
use crate::support::{Shorthands, ball};

fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(range) = std::env::var("JOSTLE_FORGERIES") else { return usual };
    let (first, end) = range.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

fn start_with_any_solver(seed: u64) -> World {
    let mut world = start(seed);
    match seed / 2 % 5 {
        0 => world.set_solver(Soft::default()),
        1 => world.set_solver(Spook::default()),
        2 => world.set_solver(Direct::around(Soft::default()).taking_all()),
        _ => {}
    }
    world
}

/// A net that the soft solver cuts into two groups, and grains that fill two chunks.
fn large_world() -> World {
    let mut world = start(1);
    let mut knots = Vec::new();
    for index in 0..900 {
        let place = Vector::new(10.0 + 1.01 * (index / 3) as Real, 0.5 + (index % 3) as Real);
        knots.push(world.add(ball(place.x, place.y)));
        if index >= 3 {
            world.add_constraint(Revolute::at(place).between(knots[index - 3], knots[index])).unwrap();
        }
    }
    let mut grains = Particles::new(ParticleSettings::new().self_collision(true)).unwrap();
    for index in 0..2100 {
        let place = [-10.0 - 0.2 * (index / 3) as Real, 0.1 + 0.2 * (index % 3) as Real];
        grains.add_point(Point::at(place).radius(0.1)).unwrap();
    }
    world.add_particles(grains);
    world.run(3);
    assert!(world.stats().solver.groups > 1);
    world
}

#[test]
fn every_honest_cache_passes() {
    let (loader, mut failures) = (jostle2d::loader(), Vec::new());
    for seed in seeds(0..12) {
        let (mut world, mut caller) = (start_with_any_solver(seed), Caller::new(seed, seed % 3 == 0));
        failures.extend((0..400).find_map(|call| {
            let _ = caller.call(&mut world, &mut Vec::new());
            loader.check_cache(&world.to_bytes()).err().map(|error| format!("seed {seed}, call {call}: {error}"))
        }));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

/// Changes a few values, mostly in the cache and to what is nearly right, and mends the checksum.
fn forge(honest: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = honest.to_vec();
    let description = description_in(honest);
    let part = if random.u8(..4) == 0 { description } else { description.end..bytes.len() - 8 };
    for _ in 0..random.choice([1, 1, 1, 2, 4]).unwrap() {
        let (at, other) = (random.usize(part.clone()), random.usize(part.clone()));
        let floats = [Real::NAN, Real::INFINITY, Real::MAX, 1e30, 1e17, 1e9, 1e-20, 1e-40, 1.0, 0.0];
        let float = random.choice(floats).unwrap() * if random.bool() { 1.0 } else { -1.0 };
        match random.u8(..10) {
            0 => bytes[at] ^= 1 << random.u8(..8),
            1 => bytes[at] = bytes[at].wrapping_add(1),
            2 => bytes[at] = bytes[at].wrapping_sub(1),
            3 => bytes[at] = random.u8(..),
            4 => bytes[at..at + 4].copy_from_slice(&random.u32(..12).to_le_bytes()),
            5 => bytes[at..at + random.choice([4, 8]).unwrap()].fill(0xff),
            6 => bytes.copy_within(other..other + random.usize(1..=8), at),
            _ => bytes[at..at + 4].copy_from_slice(&float.to_le_bytes()),
        }
    }
    mend_checksum(&mut bytes);
    bytes
}

#[track_caller]
fn assert_finite(world: &World) {
    let is_finite = |vectors: &[Vector]| vectors.iter().flatten().all(|number| number.is_finite());
    for body in world.bodies() {
        let turning = Vector::new(body.angle(), body.angular_velocity());
        assert!(is_finite(&[body.position(), body.interpolated_pose().position, body.velocity(), turning]), "{body:?}");
    }
    // So many kinds of value are most simply searched as text.
    let contacts: Vec<_> = world.bodies().map(|body| body.contacts()).collect();
    let forces: Vec<_> = world.constraints().map(|joint| joint.reaction_force()).collect();
    let text = format!("{contacts:?} {forces:?}");
    assert!(!text.contains("NaN") && !text.contains("inf"), "{text}");
    for (_, point) in world.particle_systems().flat_map(|(_, system)| system.points()) {
        assert!(is_finite(&[point.position, point.velocity]), "{point:?}");
    }
}

/// Steps, makes calls of every kind, and takes the world apart.
fn use_up(mut world: World, mut caller: Caller) {
    assert_finite(&world);
    for _ in 0..caller.random.usize(..3) {
        world.step();
    }
    // `advance` takes as many steps as the file's own settings ask for.
    for _ in 0..if world.max_steps() <= 16 { 12 } else { 0 } {
        let _ = caller.call(&mut world, &mut Vec::new());
        assert_finite(&world);
    }
    world.step();
    assert_finite(&world);
    world.clear();
    world.step();
    let stats = world.stats();
    assert_eq!(
        [stats.bodies, stats.shapes, stats.constraints, stats.pairs, stats.contacts, stats.awake_bodies],
        [0; 6]
    );
}

/// Opens and uses forgeries of a world's file. Counts those that are refused, lose their cache, and keep it.
fn try_forgeries(world: &World, caller: &Caller, forgeries: Range<u64>, outcomes: &mut [usize; 3]) {
    let (loader, honest) = (jostle2d::loader(), world.to_bytes());
    assert_eq!(loader.check_cache(&honest), Ok(()));
    for forgery in forgeries {
        // The harness shows this only when the test fails.
        println!("forgery {forgery}");
        let bytes = forge(&honest, &mut Rng::with_seed(forgery));
        let opened = loader.load(&bytes);
        outcomes[usize::from(opened.is_ok()) + usize::from(loader.check_cache(&bytes).is_ok())] += 1;
        opened.into_iter().for_each(|world| use_up(world, caller.with_seed(forgery)));
    }
}

#[test]
fn a_forged_file_is_refused_or_makes_a_sound_world() {
    let mut outcomes = [0; 3];
    for seed in seeds(0..20) {
        let (mut world, mut caller) = (start_with_any_solver(seed), Caller::new(seed, false));
        for _ in 0..40 + seed * 37 % 200 {
            let _ = caller.call(&mut world, &mut Vec::new());
        }
        try_forgeries(&world, &caller, 100 * seed..100 * (seed + 1), &mut outcomes);
    }
    println!("refused, rebuilt, kept: {outcomes:?}");
    assert!(outcomes.iter().all(|&count| count * 20 > outcomes.iter().sum()), "{outcomes:?}");
}

#[test]
fn so_is_one_of_a_large_world() {
    let mut outcomes = [0; 3];
    try_forgeries(&large_world(), &Caller::new(0, false), seeds(0..20), &mut outcomes);
    println!("refused, rebuilt, kept: {outcomes:?}");
    assert!(outcomes[1].min(outcomes[2]) > 0, "{outcomes:?}");
}
