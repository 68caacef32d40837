//! A world that is rolled back, or saved and opened, between any two calls goes on as one that never was.

use std::collections::BTreeSet;

use fastrand::Rng;
use jostle2d::Snapshot;
use jostle2d::prelude::*;

use super::caller::Caller;
use super::{Ledger, check_bodies, start};

/// After each call: its outcome, the state, the events, the ids and the answers to some queries.
fn trace(seed: u64, mut detour: impl FnMut(&mut World, &Caller)) -> Vec<String> {
    let (mut world, mut caller, mut events) = (start(seed), Caller::new(seed, seed.is_multiple_of(4)), Vec::new());
    let mut after_call = |_| {
        let outcome = caller.call(&mut world, &mut events);
        detour(&mut world, &caller);
        world.drain_events_into(&mut events);
        let (query, ray) = (world.query().sensors(true), Ray::new([-9.0, 0.5], [1.0, 0.1]));
        let answers = (query.cast_ray_any(ray), query.cast_ray_all(ray), query.nearest([0.0, 2.0], 9.0));
        let ids: Vec<_> = world.bodies().map(|body| (body.id(), body.interpolated_pose(), body.contacts())).collect();
        let forces: Vec<_> = world.constraints().map(|joint| (joint.id(), joint.reaction_force())).collect();
        format!("{:?}", (outcome, world.state_hash(), world.stats(), std::mem::take(&mut events), answers, ids, forces))
    };
    (0..300).map(&mut after_call).collect()
}

#[track_caller]
fn assert_changes_nothing(seed: u64, detour: impl FnMut(&mut World, &Caller)) {
    for (call, (plain, detoured)) in trace(seed, |_, _| {}).iter().zip(trace(seed, detour)).enumerate() {
        assert_eq!(*plain, detoured, "seed {seed}, call {call}");
    }
}

#[test]
fn a_restore_undoes_any_other_timeline() {
    // The ring is shared by all seeds, so it is also overwritten by worlds that it never came from.
    let mut ring: [Snapshot; 3] = [(); 3].map(|()| start(0).snapshot());
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        assert_changes_nothing(seed, |world, caller| {
            let (own, other) = (random.usize(..3), random.usize(..3));
            world.save_into(&mut ring[own]);
            if random.u8(..8) == 0 {
                world.restore(&ring[other]);
            }
            let mut stray = caller.with_seed(random.u64(..));
            for _ in 0..random.usize(..6) {
                let _ = stray.call(world, &mut Vec::new());
            }
            world.restore(&ring[own]);
        });
    }
}

#[test]
fn a_saved_world_goes_on_bit_for_bit() {
    for seed in 100..130 {
        let mut random = Rng::with_seed(seed);
        assert_changes_nothing(seed, |world, _| {
            if random.u8(..4) == 0 {
                let bytes = world.to_bytes();
                *world = jostle2d::loader().load(&bytes).unwrap();
                assert!(world.to_bytes() == bytes, "seed {seed}");
            }
        });
    }
}

#[test]
fn without_its_cache_a_saved_world_is_whole_and_sound() {
    for seed in 200..240 {
        let (mut world, mut caller, mut ledger) = (start(seed), Caller::new(seed, false), Ledger::default());
        for call in 0..300 {
            let _ = caller.call(&mut world, &mut ledger.unread);
            if call % 7 == 0 {
                let describe = |world: &World| {
                    let bodies = world
                        .bodies()
                        .map(|body| format!("{:?}", (body.id(), body.mass(), body.to_body().asleep(false))));
                    bodies.chain(world.constraints().map(|joint| format!("{joint:?}"))).collect::<Vec<_>>()
                };
                let awake = |world: &World| {
                    world.bodies().filter(|body| !body.is_asleep()).map(|body| body.id()).collect::<BTreeSet<_>>()
                };
                let opened = jostle2d::loader().use_cache(false).load(&world.to_bytes()).unwrap();
                assert_eq!(describe(&opened), describe(&world), "seed {seed}");
                assert!(awake(&world).is_subset(&awake(&opened)) && opened.events().starts_with(world.events()));
                world = opened;
            }
            ledger.read(&mut world);
            check_bodies(&world);
        }
    }
}
