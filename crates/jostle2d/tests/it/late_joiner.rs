//! Characters, vehicles and fields are part of the world, in snapshots and saved bytes.

use jostle2d::gameplay::{Character, PointGravity, Vehicle, Water, Wind};
use jostle2d::prelude::*;

use crate::support::{Shorthands, assert_near, ball, grounded, unit_box, weightless};

fn match_in_progress() -> World {
    let (mut world, _) = grounded();
    world.add_controller(Water::new(Aabb::new([10.0, 0.0], [20.0, 3.0]), 2.0).unwrap()).unwrap();
    world.add_controller(Wind::new([-3.0, 0.0]).unwrap()).unwrap();
    world.add_controller(PointGravity::new([-20.0, 5.0], 1.0, 30.0).unwrap()).unwrap();
    for body in [unit_box(2.0, 0.5), unit_box(15.0, 1.0), ball(-19.0, 4.0).frozen(true), ball(-21.0, 4.0).inertia(2.0)]
    {
        world.add(body);
    }
    world.add(Body::fixed().position([-6.0, 1.0]).shape(Shape::rectangle(0.1, 2.0).break_impulse(1.0)));
    let [_, climber] = [0.0, -3.0].map(|x| Character::capsule(0.6, 1.8).position([x, 0.9]).add_to(&mut world).unwrap());
    let rope = Cable::at([-5.0, 9.0], [-3.0, 0.9]).winch(Motor::speed(-0.5, 99.0));
    world.add_constraint(rope.to_world(climber.body())).unwrap();
    world
}

/// Both players' keys go by the step. No handle is kept, so all that lasts is in the world.
fn play(world: &mut World, steps: usize) {
    for _ in 0..steps {
        for mut hero in Character::all(world).collect::<Vec<_>>() {
            match world.steps() % 90 {
                0 => hero.walk(2.0).unwrap(),
                20 => hero.jump(4.0).unwrap(),
                40 => hero.crouch(1.0).unwrap(),
                60 => world.edit(hero.body()).apply_impulse([-2.0, 0.0]).unwrap(),
                80 => hero.stand(),
                _ => {}
            }
            hero.update(world).unwrap();
        }
        world.step();
    }
}

#[test]
fn whoever_joins_or_rolls_back_at_any_step_ends_on_the_hosts_hash() {
    let (mut host, mut whole) = (match_in_progress(), match_in_progress());
    play(&mut whole, 200);
    for left in (11..=200).rev().step_by(11) {
        let (mut guest, snapshot) = (jostle2d::loader().load(&host.to_bytes()).unwrap(), host.snapshot());
        assert_eq!(guest.state_hash(), host.state_hash());
        play(&mut guest, left);
        assert_eq!(guest.state_hash(), whole.state_hash(), "joined with {left} steps left");
        host.run(7);
        host.restore(&snapshot);
        play(&mut host, 11);
    }
}

#[test]
fn a_character_that_is_opened_walks_on_with_no_handle() {
    for uses_cache in [true, false] {
        let (mut world, _) = grounded();
        let mut hero = Character::capsule(0.6, 1.8).position([0.0, 0.9]).add_to(&mut world).unwrap();
        hero.walk(3.0).and(hero.jump(4.0)).unwrap();
        (0..10).for_each(|_| world.step_with(&mut hero));
        let mut opened = jostle2d::loader().use_cache(uses_cache).load(&world.to_bytes()).unwrap();
        opened.run(110);
        assert_near(opened.get(hero.body()).position().x, 6.0, 0.01);
        assert!(Character::of(&opened, hero.body()).unwrap().is_grounded());
    }
}

#[test]
fn the_hash_covers_orders_and_fields() {
    let world = match_in_progress();
    let (mut ordered, mut calm) = (world.clone(), world.clone());
    let mut hero = Character::all(&world).next().unwrap();
    hero.walk(1.0).and(hero.update(&mut ordered)).unwrap();
    let (wind, ..) = world.controllers().find(|(_, kind, _)| *kind == "wind").unwrap();
    calm.controller_mut::<Wind>(wind).unwrap().set_velocity([0.0, 0.0]).unwrap();
    assert!(ordered.state_hash() != world.state_hash() && calm.state_hash() != world.state_hash());
}

#[test]
fn a_vehicle_is_found_again_and_drives_on() {
    let mut world = weightless();
    let chassis = world.add(Body::dynamic().mass(1000.0).shape(Shape::rectangle(4.0, 2.0)));
    let car = Vehicle::new(&mut world, chassis, [1.0, 0.0]).unwrap();
    car.set_engine_force(&mut world, 3000.0).unwrap();
    let mut opened = jostle2d::loader().load(&world.to_bytes()).unwrap();
    opened.run(60);
    let found = Vehicle::of(&opened, chassis).unwrap();
    assert_eq!(found.tires(), car.tires());
    assert_near(found.speed(&opened).unwrap(), 3.0, 0.01);
}

#[test]
fn a_mirrored_copy_of_a_character_walks_the_other_way() {
    let (mut world, _) = grounded();
    let mut hero = Character::capsule(0.6, 1.8).position([1.0, 0.9]).add_to(&mut world).unwrap();
    hero.walk(2.0).and(hero.update(&mut world)).unwrap();
    let twin = world.prefab(&[hero.body()], [0.0, 0.0]).unwrap().mirrored().unwrap();
    let twin = world.add_prefab(&twin, [0.0, 0.0], 0.0).unwrap().bodies[0];
    world.run(60);
    assert_near(world.get(twin).position().x, -3.0, 0.01);
}

#[test]
fn what_floats_asleep_falls_when_its_water_is_removed() {
    let (mut world, _) = grounded();
    let pool = world.add_controller(Water::new(Aabb::new([-9.0, 0.0], [9.0, 4.0]), 4.0).unwrap()).unwrap();
    let raft = world.add(Body::dynamic().position([0.0, 4.25]).shape(Shape::rectangle(4.0, 1.0)));
    world.run(300);
    assert!(world.get(raft).is_asleep() && (world.get(raft).position().y - 4.25).abs() < 0.01);
    assert!(world.remove_controller(pool));
    world.run(120);
    assert_near(world.get(raft).position().y, 0.5, 0.01);
}

#[test]
fn a_match_that_was_saved_in_format_2_opens_and_plays_on() {
    if std::env::var_os("WRITE_FIXTURE").is_some() {
        let mut world = match_in_progress();
        play(&mut world, 50);
        std::fs::write(
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/fixtures/version_2_match.world"),
            world.to_bytes(),
        )
        .unwrap();
        return;
    }
    let (mut opened, mut fresh) =
        (jostle2d::loader().load(include_bytes!("fixtures/version_2_match.world")).unwrap(), match_in_progress());
    play(&mut opened, 20);
    play(&mut fresh, 70);
    assert!(opened.controllers().eq(fresh.controllers()));
    assert!(opened.bodies().zip(fresh.bodies()).all(|(a, b)| (a.position() - b.position()).norm() < 0.01));
}
