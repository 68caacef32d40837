//! Any bytes are refused, or make a world that steps, takes edits, saves and clears, with its cache or without.

#![no_main]

use std::ops::Range;

use jostle2d::prelude::*;

/// Where a saved world has the CRC-32 of all that follows.
const CHECKSUM: Range<usize> = 12..16;

fn step(world: &mut World) {
    world.step();
    let bodies = world.bodies().flat_map(|body| [body.position(), body.velocity()]);
    let points = world.particle_systems().flat_map(|(_, system)| system.points());
    let mut vectors = bodies.chain(points.flat_map(|(_, point)| [point.position, point.velocity]));
    assert!(vectors.all(|vector| vector.x.is_finite() && vector.y.is_finite()));
}

fn use_up(mut world: World) {
    step(&mut world);
    let bodies: Vec<_> = world.bodies().map(|body| body.id()).collect();
    for (index, &id) in bodies.iter().enumerate() {
        match index % 3 {
            0 => world.body_mut(id).unwrap().wake(),
            1 => assert!(world.remove_body(id)),
            _ => drop(world.body(id).unwrap().contacts()),
        }
    }
    world.add_body(Body::dynamic().shape(Shape::circle(1.0))).unwrap();
    step(&mut world);
    drop(world.query().cast_ray_all(Ray::new([-50.0, 0.5], [1.0, 0.0])));
    drop((world.state_hash(), world.to_bytes()));
    world.clear();
    step(&mut world);
    assert_eq!((world.body_count(), world.stats().contacts), (0, 0));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    // No mutation would get past the checksum otherwise.
    if let Some(checksum) = bytes.get(CHECKSUM.end..).map(crc32fast::hash) {
        bytes[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
    }
    for uses_cache in [true, false] {
        jostle2d::loader().use_cache(uses_cache).load(&bytes).into_iter().for_each(use_up);
    }
});
