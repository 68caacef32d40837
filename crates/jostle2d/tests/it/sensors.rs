//! Sensors, shapes that do not respond, and the bookkeeping of begins and ends.

use std::collections::BTreeSet;

use fastrand::Rng;
use jostle2d::ShapeRef;
use jostle2d::prelude::*;

use crate::clutter::{cluttered, edit};
use crate::support::{Shorthands, assert_near, ball, grounded, kinds, open_air, unit_box, weightless};

fn zone(x: Real, y: Real) -> Body {
    Body::fixed().position([x, y]).shape(Shape::rectangle(2.0, 2.0).sensor(true))
}

fn visitors(world: &World, zone: BodyId) -> Vec<BodyId> {
    world.shape(world.first_shape(zone)).unwrap().overlaps().map(|shape| shape.body().id()).collect()
}

#[test]
fn a_sensor_sees_every_type_of_body_but_not_sensors_and_wakes_nothing() {
    let mut world = weightless();
    let disc = |body: Body| body.shape(Shape::circle(0.1));
    let bodies = [Body::fixed(), Body::kinematic(), Body::dynamic().position([0.5, 0.0]).asleep(true)]
        .map(|body| world.add(disc(body)));
    world.add(zone(0.0, 1.5));
    let sensor = world.add(zone(0.0, 0.0));
    assert_eq!(kinds(&world.run(3)), ["enter"; 3]);
    assert_eq!(visitors(&world, sensor), bodies);
    assert!(world.get(bodies[2]).is_asleep());
    world.remove_body(bodies[0]);
    assert_eq!((kinds(&world.take_events()), visitors(&world, sensor).len()), (vec!["leave"], 2));
}

#[test]
fn a_faller_enters_and_leaves_in_the_steps_that_free_fall_gives() {
    let mut world = open_air();
    let (sensor, _) = (world.add(zone(0.0, 0.0)), world.add(ball(0.0, 6.6)));
    let events = world.run(120);
    // It falls 5.1 m to enter and 8.1 m to leave.
    assert_eq!(events.iter().map(Event::step).collect::<Vec<_>>(), [61, 77]);
    assert!(matches!(events[0], Event::BeginSensor(overlap) if overlap.bodies[0] == sensor));
}

#[test]
fn a_bullet_that_crosses_within_a_step_is_seen_once_and_a_near_miss_is_not() {
    for (y, expected) in [(0.0, &["enter", "leave"][..]), (1.6, &[])] {
        for body_type in [BodyType::Static, BodyType::Kinematic] {
            let mut world = weightless();
            let cells = Shape::grid(2, 2, [0.5, 1.0], |_, _| true).position([0.0, -1.0]);
            world.add(Body::new(body_type).allow_sleep(false).shape(cells.sensor(true)));
            world.add(ball(-12.0, y).velocity([300.0, 0.0]).bullet(true));
            assert_eq!(kinds(&world.run(10)), expected);
        }
    }
}

#[test]
fn a_swimmer_stays_in_a_lake_of_tiles_until_its_cells_are_drained() {
    let mut world = weightless();
    let lake = world.add(Body::fixed().shape(Shape::grid(20, 20, [1.0, 1.0], |_, _| true).sensor(true)));
    let swimmer = world.add(Body::kinematic().position([-1.5, 10.5]).velocity([6.0, 0.0]).shape(Shape::circle(0.2)));
    assert_eq!(kinds(&world.run(120)), ["enter"]);
    world.edit(swimmer).set_velocity([0.0; 2]).unwrap();
    assert_eq!(kinds(&world.run(60)), ["sleep"]);
    world.edit_shape(lake).set_cell(10, 10, false).unwrap();
    assert_eq!(kinds(&world.run(1)), ["leave"]);
}

#[test]
fn a_shape_that_does_not_respond_reports_contacts_and_pushes_nothing() {
    let mut world = weightless();
    world.add(Body::fixed().shape(Shape::rectangle(1.0, 1.0).responds(false)));
    let body = world.add(ball(-3.0, 0.0).velocity([3.0, 0.0]));
    assert_eq!(kinds(&world.run(60)), ["begin"]);
    assert_eq!(world.get(body).contacts().len(), 1);
    assert_eq!(kinds(&world.run(60)), ["end"]);
    assert_eq!(world.get(body).velocity().x, 3.0);
}

#[test]
fn a_floor_that_becomes_a_sensor_drops_its_sleeper() {
    let (mut world, ground) = grounded();
    let body = world.add(unit_box(0.0, 0.5));
    world.run(60);
    world.edit_shape(ground).set_sensor(true);
    assert_eq!(kinds(&world.run(60)), ["wake", "end", "enter"]);
    assert_near(world.get(body).position().y, -4.5, 0.05);
}

#[test]
fn clearing_a_world_ends_everything() {
    let (mut world, _) = grounded();
    let (body, _) = (world.add(unit_box(0.0, 0.5)), world.add(zone(0.0, 1.5)));
    world.add_constraint(Revolute::at([0.0, 0.5]).to_world(body)).unwrap();
    world.run(2);
    world.clear();
    assert_eq!(kinds(&world.take_events()), ["end", "leave"]);
    assert_eq!((world.stats().bodies, world.stats().constraints, world.stats().pairs), (0, 0, 0));
    assert!(world.body(body).is_none() && world.run(2).is_empty());
}

/// The gap between two shapes by a query, if one of them can be its probe.
fn gap(world: &World, a: ShapeRef<'_>, b: ShapeRef<'_>) -> Option<Real> {
    let (probe, other) = if a.geometry().is_terrain() { (b, a) } else { (a, b) };
    let query = world.query().sensors(true).only(|shape| shape.id() == other.id());
    let hits = query.overlapping(probe.geometry(), probe.pose(), 1.0).ok()?;
    Some(hits.first().map_or(1.0, |hit| hit.distance))
}

fn checked_step(world: &mut World) -> Vec<Event> {
    world.step();
    world.validate().unwrap();
    world.take_events()
}

#[test]
fn begins_less_ends_are_the_touching_pairs_after_any_edits() {
    let mut checked = [0; 2];
    for seed in 0..6 {
        let (mut random, mut open) = (Rng::with_seed(seed), BTreeSet::new());
        let mut world = cluttered(&mut random);
        for _ in 0..100 {
            (0..random.usize(..4)).for_each(|_| edit(&mut world, &mut random));
            for event in (0..random.usize(2..6)).flat_map(|_| checked_step(&mut world)) {
                match event {
                    Event::BeginSensor(pair) => assert!(open.insert((true, pair.shapes))),
                    Event::EndSensor(pair) => assert!(open.remove(&(true, pair.shapes))),
                    Event::BeginContact(pair) => assert!(open.insert((false, pair.shapes))),
                    Event::EndContact(pair) => assert!(open.remove(&(false, pair.shapes))),
                    _ => {}
                }
            }
            let shapes: Vec<_> =
                world.bodies().filter(|body| body.is_enabled()).flat_map(|body| body.shapes()).collect();
            assert!(open.iter().all(|(_, pair)| pair.iter().all(|&id| shapes.iter().any(|shape| shape.id() == id))));
            for (a, b) in shapes.iter().flat_map(|&a| shapes.iter().map(move |&b| (a, b))) {
                let is_open = open.contains(&(a.is_sensor(), [a.id(), b.id()]))
                    || (!a.is_sensor() && open.contains(&(false, [b.id(), a.id()])));
                let may_touch = a.body().id() != b.body().id()
                    && a.filter().collides_with(b.filter())
                    && !b.is_sensor()
                    && (a.is_sensor() || [a, b].iter().any(|shape| shape.body().body_type() == BodyType::Dynamic));
                assert!(may_touch || !is_open);
                assert_eq!(a.overlaps().any(|other| other.id() == b.id()), a.is_sensor() && is_open);
                let Some(gap) = gap(&world, a, b).filter(|_| may_touch) else { continue };
                // A solid contact also counts while it pushes across a gap, and not where it is buried in terrain.
                let is_solid = !a.is_sensor() && a.responds() && b.responds();
                let is_plain = !is_solid || [a, b].iter().all(|shape| !shape.geometry().is_terrain());
                assert!(!is_open || gap < if is_solid { 0.15 } else { 0.002 }, "{a:?} {b:?} are {gap} apart");
                assert!(
                    is_open || !is_plain || gap > if is_solid { -0.1 } else { -1e-4 },
                    "{a:?} {b:?} overlap by {gap}"
                );
                checked[usize::from(is_solid)] += usize::from(is_open);
            }
        }
        world.clear();
        assert_eq!(
            world.events().iter().filter(|event| matches!(event, Event::EndContact(_) | Event::EndSensor(_))).count(),
            open.len()
        );
    }
    assert!(checked.iter().all(|&count| count > 500), "{checked:?}");
}

#[test]
fn a_hitbox_sees_a_hurtbox_only_if_it_is_asked_to() {
    for (sees, speed) in [(false, 3.0), (true, 3.0), (true, 600.0)] {
        let mut world = crate::support::weightless();
        let sword = Body::kinematic().velocity([speed, 0.0]).shape(Shape::circle(0.2).sensor(true).sees_sensors(sees));
        let sword = world.add(sword);
        let enemy = world.add(Body::fixed().position([2.0, 0.0]).shape(Shape::rectangle(0.5, 2.0).sensor(true)));
        let seen = world.run(60).into_iter().filter_map(|event| match event {
            Event::BeginSensor(overlap) | Event::EndSensor(overlap) => Some(overlap.bodies),
            _ => None,
        });
        assert_eq!(seen.collect::<Vec<_>>(), vec![[sword, enemy]; 2 * usize::from(sees)]);
    }
}
