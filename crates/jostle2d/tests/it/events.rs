//! What is reported, when, and in what order.

use jostle2d::prelude::*;

use crate::support::{
    GRAVITY, Shorthands, assert_at, assert_near, ball, grounded, kinds, open_air, unit_box, weightless,
};

fn begins_and_ends(events: &[Event]) -> Vec<&'static str> {
    kinds(events).into_iter().filter(|kind| ["begin", "end"].contains(kind)).collect()
}

#[test]
fn a_dropped_ball_strikes_begins_and_sleeps_in_that_order() {
    let (mut world, ground) = grounded();
    let body = world.add(ball(0.0, 0.5 + 0.5 * GRAVITY * 0.51 * 0.51));
    let events = world.run(120);
    assert_eq!(kinds(&events), ["impact", "begin", "sleep"]);
    // It lands after 0.51 s, which is within the 31st step.
    assert_eq!([events[0].step(), events[1].step()], [31, 31]);
    assert!((61..=70).contains(&events[2].step()));
    let Event::BeginContact(contact) = events[1] else { unreachable!() };
    assert_eq!((contact.other(body), contact.other(ground)), (Some(ground), Some(body)));

    world.edit(body).set_velocity([0.0, 5.0]).unwrap();
    let events = world.run(10);
    assert_eq!(kinds(&events), ["wake", "end"]);
    assert_eq!([events[0].step(), events[1].step()], [121, 121]);
}

#[test]
fn a_contact_lasts_through_sleep() {
    let (mut world, _) = grounded();
    let body = world.add(unit_box(0.0, 0.5));
    let mut events = world.run(60);
    world.edit(body).wake();
    events.extend(world.run(60));
    assert_eq!(kinds(&events), ["begin", "sleep", "wake", "sleep"]);
}

#[test]
fn the_end_of_a_removed_body_still_names_it() {
    let mut world = open_air();
    let ground = world.add(Body::fixed().user_data(1).shape(Shape::plane().user_data(10)));
    let body = world.add(Body::dynamic().user_data(2).position([0.0, 0.5]).shape(Shape::circle(0.5).user_data(20)));
    let [Event::BeginContact(begin)] = world.run(3)[..] else { panic!("no begin") };
    world.remove_body(body);
    let heir = world.add(ball(0.0, 9.0).user_data(3));
    let [Event::EndContact(end)] = world.run(1)[..] else { panic!("no end") };
    assert_eq!((end.bodies, end.shapes, end.step), (begin.bodies, begin.shapes, 4));
    assert!(end.involves(ground) && end.involves(body) && !end.involves(heir));
    let side = usize::from(end.bodies[1] == body);
    assert_eq!([end.body_data[side], end.shape_data[side]], [2, 20]);
    assert_eq!([end.body_data[1 - side], end.shape_data[1 - side]], [1, 10]);
}

#[test]
fn an_impact_has_its_point_normal_speed_and_impulse() {
    for restitution in [0.0, 0.5] {
        for is_wall_first in [false, true] {
            let mut world = weightless();
            let wall = Body::fixed().position([3.0, 0.0]).shape(Shape::rectangle(2.0, 10.0).friction(0.0));
            let shot = Body::dynamic().mass(2.0).position([0.05, 1.0]).velocity([6.0, 0.0]);
            let shot = shot.shape(Shape::circle(0.5).restitution(restitution));
            let bodies = if is_wall_first { [wall, shot] } else { [shot, wall] }.map(|body| world.add(body));
            let events = world.run(30);
            let mut impacts = events.iter().filter_map(|e| if let Event::Impact(hit) = e { Some(hit) } else { None });
            let (Some(impact), None) = (impacts.next(), impacts.next()) else { panic!("{events:?}") };
            let starts_at_wall = impact.contact.bodies[0] == bodies[usize::from(!is_wall_first)];
            assert_at(impact.normal, [if starts_at_wall { -1.0 } else { 1.0 }, 0.0], 1e-4);
            assert_at(impact.point, [2.0, 1.0], 0.03);
            assert_near(impact.approach_speed, 6.0, 1e-3);
            assert_near(impact.impulse, 2.0 * 6.0 * (1.0 + restitution), 0.2);
        }
    }
}

#[test]
fn a_gentle_touch_is_no_impact_and_a_near_miss_is_nothing() {
    let mut world = weightless();
    world.add(Body::fixed().shape(Shape::circle(0.5)));
    let passer = world.add(ball(-3.0, 1.01).velocity([30.0, 0.0]));
    assert_eq!(kinds(&world.run(20)), [""; 0]);
    assert_eq!(world.get(passer).velocity(), Vector::new(30.0, 0.0));
    world.add(ball(-1.1, 0.0).velocity([0.5, 0.0]));
    assert_eq!(kinds(&world.run(20)), ["begin"]);
}

#[test]
fn each_bounce_has_one_begin_and_one_end() {
    let mut world = weightless();
    world.add(Body::fixed().shape(Shape::closed_chain([[-2.0, -2.0], [2.0, -2.0], [2.0, 2.0], [-2.0, 2.0]])));
    world.add(Body::dynamic().velocity([9.0, 0.0]).shape(Shape::circle(0.5).restitution(1.0)));
    // 18 m, with a wall after 1.5 m and then every 3 m.
    assert_eq!(kinds(&world.run(120)), ["impact", "begin", "end"].repeat(6));
}

#[test]
fn a_chain_is_one_shape() {
    for shape in [Shape::circle(0.5), Shape::rectangle(1.0, 1.0)] {
        let mut world = open_air();
        world.add(Body::fixed().shape(Shape::chain((-4..=20).map(|i| [0.4 * i as Real, 0.0])).friction(0.0)));
        world.add(Body::dynamic().position([0.0, 0.5]).velocity([4.0, 0.0]).shape(shape));
        assert_eq!(kinds(&world.run(100)), ["begin"]);
        assert_eq!(begins_and_ends(&world.run(100)), ["end"]);
    }
}

#[test]
fn each_shape_of_a_compound_has_its_own_contact() {
    let (mut world, ground) = grounded();
    let body = world.add(unit_box(0.0, 0.5).shape(Shape::circle(0.5).position([2.0, 0.0])));
    assert_eq!(kinds(&world.run(5)), ["begin", "begin"]);
    world.remove_shape(world.first_shape(body));
    assert_eq!(kinds(&world.take_events()), ["end"]);
    world.edit(ground).set_enabled(false);
    assert_eq!(kinds(&world.take_events()), ["end"]);
}

#[test]
fn unread_events_do_not_pile_up_but_those_of_edits_wait_for_a_step() {
    let (mut world, _) = grounded();
    let body = world.add(unit_box(0.0, 0.5));
    world.step();
    assert_eq!(kinds(world.events()), ["begin"]);
    world.remove_body(body);
    world.step();
    assert_eq!(kinds(world.events()), ["end"]);
    world.advance(0.0);
    assert_eq!(world.events(), []);
}

#[test]
fn one_advance_reports_all_of_its_steps() {
    let (mut world, _) = grounded();
    world.add(unit_box(0.0, 0.5));
    world.add(ball(3.0, 0.52));
    world.advance(0.1);
    assert_eq!(kinds(world.events()), ["begin", "begin"]);
    assert!(world.events()[0].step() < world.events()[1].step());
}

#[test]
fn only_the_kinds_asked_for_are_reported() {
    for (asked, expected) in [
        (EventKinds::CONTACTS, "begin"),
        (EventKinds::IMPACTS, "impact"),
        (EventKinds::SLEEP, "sleep"),
        (EventKinds::BREAKS, "broken"),
    ] {
        let mut world = jostle2d::world().event_kinds(asked).build().unwrap();
        world.add(Body::fixed().shape(Shape::plane()));
        let body = world.add(ball(0.0, 2.0));
        world.add_constraint(Revolute::at([0.0, 3.0]).to_world(body).break_force(5.0)).unwrap();
        assert_eq!(kinds(&world.run(120)), [expected]);
    }
}

#[test]
fn bodies_can_be_removed_while_their_events_are_read() {
    let (mut world, ground) = grounded();
    (0..20).for_each(|i| _ = world.add(ball(0.3 * (i % 2) as Real, 1.0 + 1.1 * i as Real)));
    let mut open = 0;
    for _ in 0..300 {
        world.step();
        for event in world.take_events() {
            match event {
                Event::BeginContact(contact) => {
                    open += 1;
                    contact.other(ground).into_iter().for_each(|body| _ = world.remove_body(body));
                }
                Event::EndContact(_) => open -= 1,
                _ => {}
            }
        }
    }
    assert_eq!((world.body_count(), open), (1, 0));
}

#[test]
fn a_body_whose_motion_overflows_is_set_aside_and_harms_no_other() {
    let (mut world, _) = grounded();
    let (wild, calm) = (world.add(ball(0.0, 5.0).mass(1e-12)), world.add(unit_box(9.0, 0.5)));
    world.edit(wild).apply_force([1e18, 0.0]).unwrap();
    let events = world.run(10);
    assert!(events.iter().any(|event| matches!(event, Event::SetAside(aside) if aside.body == wild)));
    assert!(!world.get(wild).is_enabled());
    assert_at(world.get(wild).position(), [0.0, 5.0], 0.0);
    assert_at(world.get(calm).position(), [9.0, 0.5], 0.005);
}

#[test]
fn a_box_that_is_spun_from_one_corner_onto_the_next_within_a_step_goes_on_touching() {
    let mut world = weightless();
    world.add(Body::fixed().shape(Shape::plane()));
    let body = world.add(unit_box(0.0, 0.62).angle(0.3));
    assert_eq!(begins_and_ends(&world.run(1)), ["begin"]);
    world.edit(body).apply_torque(-768.0).unwrap();
    assert!(begins_and_ends(&world.run(1)).is_empty());
    assert_near(world.get(body).angle(), -0.5, 0.05);
}

#[test]
fn a_resting_body_that_is_set_just_apart_ends_its_contact_in_the_next_step() {
    for sleep_time in [0.1, 0.5] {
        for steps in 1..20 {
            let mut world = jostle2d::world().gravity([0.0, 0.0]).sleep_time(sleep_time).build().unwrap();
            world.add(Body::fixed().position([0.0, -0.5]).shape(Shape::rectangle(9.0, 1.0)));
            let body = world.add(unit_box(0.0, 0.5));
            assert_eq!(begins_and_ends(&world.run(steps)), ["begin"]);
            world.edit(body).set_position([0.0, 0.515]).unwrap();
            let events = [world.take_events(), world.run(1)].concat();
            assert_eq!(begins_and_ends(&events), ["end"], "after {steps} steps");
        }
    }
}
