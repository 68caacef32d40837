//! Seeded runs of public calls in any order, with stale ids and bad values among them.

mod caller;
mod detours;
mod forgeries;
mod gameplay;
mod hooks;
mod makers;
mod particles;

use std::collections::HashSet;

use jostle2d::ShapeRef;
use jostle2d::prelude::*;

use self::caller::Caller;
use crate::support::Shorthands;

/// The pairs of shapes that have had a begin and no end yet.
#[derive(Default)]
struct Ledger {
    touching: HashSet<[ShapeId; 2]>,
    sensed: HashSet<[ShapeId; 2]>,
    begins: usize,
    unread: Vec<Event>,
}

impl Ledger {
    fn read(&mut self, world: &mut World) {
        world.drain_events_into(&mut self.unread);
        for event in self.unread.drain(..) {
            match event {
                Event::BeginContact(contact) => {
                    self.begins += 1;
                    assert!(self.touching.insert(contact.shapes), "a second begin: {contact:?}");
                }
                Event::EndContact(contact) => assert!(self.touching.remove(&contact.shapes), "no begin: {contact:?}"),
                Event::BeginSensor(overlap) => assert!(self.sensed.insert(overlap.shapes), "{overlap:?}"),
                Event::EndSensor(overlap) => assert!(self.sensed.remove(&overlap.shapes), "{overlap:?}"),
                _ => {}
            }
        }
        let shapes = world.bodies().flat_map(|body| body.shapes());
        let listed = shapes.flat_map(|sensor| sensor.overlaps().map(move |visitor| [sensor.id(), visitor.id()]));
        assert_eq!(listed.collect::<HashSet<_>>(), self.sensed);
        for pair in &self.touching {
            let [a, b] = pair.map(|id| world.shape(id).expect("a removed shape is still touching"));
            assert!(a.body().is_enabled() && b.body().is_enabled() && a.filter().collides_with(b.filter()));
            assert!([a, b].iter().any(|shape| shape.body().body_type() == BodyType::Dynamic));
        }
    }
}

fn check_bodies(world: &World) {
    world.validate().unwrap();
    let mut awake = 0;
    for body in world.bodies() {
        let (pose, velocity) = (body.interpolated_pose(), body.velocity());
        let numbers = [pose.position.x, pose.position.y, body.angle(), velocity.x, velocity.y, body.angular_velocity()];
        assert!(numbers.iter().all(|number| number.is_finite()), "{body:?}");
        let is_static = body.body_type() == BodyType::Static;
        if body.is_asleep() || is_static {
            assert_eq!((velocity.norm(), body.angular_velocity()), (0.0, 0.0), "{body:?}");
        }
        assert!(!body.is_asleep() || (body.allows_sleep() && world.allows_sleep()), "{body:?}");
        assert_eq!(body.mass() > 0.0, body.body_type() == BodyType::Dynamic);
        awake += usize::from(body.is_enabled() && !is_static && !body.is_asleep());
    }
    assert_eq!(world.stats().awake_bodies, awake);
    for (_, point) in world.particle_systems().flat_map(|(_, system)| system.points()) {
        assert!(point.position.iter().chain(&point.velocity).all(|number| number.is_finite()), "{point:?}");
    }
    for joint in world.constraints() {
        let ends = [joint.body_a(), Some(joint.body_b())].map(|end| end.map(|body| world.get(body)));
        if let [Some(a), Some(b)] = ends
            && [a, b].iter().all(|end| end.is_enabled() && end.body_type() == BodyType::Dynamic)
        {
            assert_eq!(a.is_asleep(), b.is_asleep(), "joined bodies must sleep together");
        }
    }
}

/// The pairs of convex shapes, one of them awake and dynamic, that may collide and clearly overlap.
fn clear_overlaps(world: &World, caller: &Caller) -> Vec<[ShapeId; 2]> {
    let disabled_pairs = &caller.disabled_pairs;
    let shapes: Vec<_> = world.bodies().filter(|body| body.is_enabled()).flat_map(|body| body.shapes()).collect();
    let may_collide = |a: ShapeRef<'_>, b: ShapeRef<'_>| {
        let (own, other) = (a.body(), b.body().id());
        let mut joints = own.constraints().filter(|joint| !joint.collide_connected());
        own.body_type() == BodyType::Dynamic
            && !own.is_asleep()
            && !own.is_frozen()
            && own.id() != other
            && a.filter().collides_with(b.filter())
            && !disabled_pairs.contains(&[own.id(), other])
            // A character switches off the contacts that its plan sees to.
            && !world.controllers().any(|(.., body)| body == Some(own.id()) || body == Some(other))
            && !joints.any(|joint| joint.body_a() == Some(other) || joint.body_b() == other)
            && !matches!(b.geometry().form(), Form::Chain { .. } | Form::Heightfield { .. } | Form::Grid(_))
            && [a, b].iter().all(|shape| !shape.is_sensor() && shape.one_way().is_none() && shape.break_impulse().is_infinite())
    };
    let overlap = |a: ShapeRef<'_>, b: ShapeRef<'_>| {
        let patches = a.geometry().contacts(a.pose(), b.geometry(), b.pose(), 0.0).unwrap();
        patches.iter().flat_map(|patch| patch.points()).any(|point| point.gap < -0.1)
    };
    let pairs = shapes.iter().flat_map(|&a| shapes.iter().map(move |&b| (a, b)));
    pairs.filter(|&(a, b)| may_collide(a, b) && overlap(a, b)).map(|(a, b)| [a.id(), b.id()]).collect()
}

/// Takes a step. Shapes that overlap before it and after must be in contact, or an edit has lost their pair.
fn check_overlaps(world: &mut World, ledger: &mut Ledger, caller: &Caller) {
    let angles = |world: &World, pair: [ShapeId; 2]| pair.map(|shape| world.shape(shape).unwrap().body().angle());
    let before: Vec<_> = clear_overlaps(world, caller).into_iter().map(|ids| (ids, angles(world, ids))).collect();
    world.step();
    world.validate().unwrap();
    ledger.read(world);
    let after = clear_overlaps(world, caller);
    for ([a, b], start) in before.into_iter().filter(|(pair, _)| after.contains(pair)) {
        // A contact is of the faces that met as the step began. After a large turn, the overlap is a new one.
        if angles(world, [a, b]).iter().zip(start).any(|(end, start)| (end - start).abs() > 1.0) {
            continue;
        }
        let is_known = ledger.touching.contains(&[a, b]) || ledger.touching.contains(&[b, a]);
        assert!(is_known, "no contact between {:?} and {:?}", world.shape(a), world.shape(b));
    }
}

fn start(seed: u64) -> World {
    // A short time to sleep makes sleepers common among so many edits.
    let builder = jostle2d::world().sleep_time(0.05).sleep_speed(if seed.is_multiple_of(2) { 1.0 } else { 0.05 });
    let mut world = builder.build().unwrap();
    world.add(Body::fixed().shape(Shape::plane()));
    world
}

/// Returns the last hash, and how many contacts began and how many calls were refused.
fn play(seed: u64, has_extremes: bool) -> (u64, usize, usize) {
    // The harness shows this only when the test fails.
    println!("seed {seed}");
    let (mut world, mut caller) = (start(seed), Caller::new(seed, has_extremes));
    let (mut ledger, mut refusals) = (Ledger::default(), 0);
    for call in 0..600 {
        let before = (world.state_hash(), world.stats());
        if let Err(error) = caller.call(&mut world, &mut ledger.unread) {
            refusals += 1;
            assert_eq!((world.state_hash(), world.stats()), before, "a refused call changed the world: {error}");
            assert_eq!(world.events(), []);
        }
        ledger.read(&mut world);
        check_bodies(&world);
        if call % 10 == 0 && !has_extremes {
            check_overlaps(&mut world, &mut ledger, &caller);
        }
    }
    let hash = world.state_hash();
    for body in world.bodies().map(|body| body.id()).collect::<Vec<_>>() {
        assert!(world.remove_body(body));
    }
    ledger.read(&mut world);
    assert!(ledger.touching.is_empty());
    world.step();
    let stats = world.stats();
    let counts = [stats.bodies, stats.awake_bodies, stats.shapes, stats.constraints, stats.pairs, stats.contacts];
    assert_eq!((counts, stats.awake_contacts, stats.solver.groups), ([0; 6], 0, 0));
    (hash, ledger.begins, refusals)
}

fn play_many(seeds: std::ops::Range<u64>, has_extremes: bool) {
    let (mut begins, mut refusals) = (0, 0);
    for seed in seeds.clone() {
        let outcome = play(seed, has_extremes);
        (begins, refusals) = (begins + outcome.1, refusals + outcome.2);
    }
    assert!(begins.min(refusals) > 20 * seeds.count(), "only {begins} begins and {refusals} refusals");
}

#[test]
fn any_calls_leave_a_sound_world() {
    play_many(0..150, false);
}

#[test]
fn so_do_calls_with_the_largest_and_smallest_values() {
    play_many(1000..1060, true);
    // Here a character's speed passes the largest that a body takes.
    play(11738, true);
}

#[test]
fn the_same_calls_give_the_same_world() {
    (0..5).for_each(|seed| assert_eq!(play(seed, false), play(seed, false)));
}
