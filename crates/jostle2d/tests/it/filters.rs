//! Groups and masks, disabled pairs, and pairs that a constraint keeps from colliding.

use jostle2d::prelude::*;

use crate::support::{Shorthands, ball, grounded, kinds, unit_box, weightless};

/// Throws `a` at `b`, and says whether it hit.
fn collide(world: &mut World, a: BodyId, b: BodyId) -> bool {
    for (body, x, speed) in [(a, -2.0, 4.0), (b, 0.0, 0.0)] {
        world.edit(body).set_position([x, 0.0]).unwrap();
        world.edit(body).set_velocity([speed, 0.0]).unwrap();
    }
    let has_begun = kinds(&world.run(40)).contains(&"begin");
    assert_eq!(has_begun, world.get(b).velocity().x > 1.0);
    has_begun
}

#[test]
fn each_group_must_meet_the_other_mask() {
    let mut world = weightless();
    let [a, b] = [0.0, 5.0].map(|x| world.add(ball(x, 0.0)));
    for (first, second, expected) in [
        ((1, 2), (2, 1), true),
        ((1, 2), (2, 2), false),
        ((1, 1), (2, 1), false),
        ((6, 1 << 31), (1 << 31, 12), true),
        ((0, u32::MAX), (1, u32::MAX), false),
    ] {
        world.edit_shape(a).set_filter(Filter::new(first.0, first.1));
        world.edit_shape(b).set_filter(Filter::new(second.0, second.1));
        assert_eq!(collide(&mut world, a, b), expected, "{first:?} {second:?}");
    }
}

#[test]
fn a_filter_is_for_one_shape_of_a_compound() {
    let (mut world, _) = grounded();
    let ghost_leg = Shape::rectangle(1.0, 1.0).position([0.0, -1.0]).filter(Filter::new(1, 0));
    let body = world.add(unit_box(0.0, 2.0).shape(ghost_leg));
    world.run(90);
    crate::support::assert_near(world.get(body).position().y, 0.5, 0.01);
}

#[test]
fn a_new_filter_that_still_allows_a_contact_does_not_break_it() {
    let (mut world, _) = grounded();
    let body = world.add(unit_box(0.0, 0.5));
    world.run(5);
    world.edit_shape(body).set_filter(Filter::new(4, 1));
    assert_eq!(kinds(&world.run(5)), [""; 0]);
    world.edit_shape(body).set_filter(Filter::new(4, 2));
    assert_eq!(kinds(world.events()), ["end"]);
}

#[test]
fn a_disabled_pair_is_that_pair_alone_and_one_call_undoes_it() {
    let mut world = weightless();
    let [a, b, c] = [0.0, 50.0, 100.0].map(|y| world.add(ball(0.0, y)));
    world.set_collision_between(a, b, false).unwrap();
    world.set_collision_between(b, a, false).unwrap();
    assert!(!collide(&mut world, a, b));
    world.edit(b).set_position([0.0, 50.0]).unwrap();
    assert!(collide(&mut world, a, c));
    world.remove_body(c);
    world.set_collision_between(a, b, true).unwrap();
    assert!(collide(&mut world, a, b));
}

#[test]
fn a_new_body_does_not_inherit_the_disabled_pairs_of_a_removed_one() {
    let mut world = weightless();
    let [a, old] = [0.0, 5.0].map(|x| world.add(ball(x, 0.0)));
    world.set_collision_between(a, old, false).unwrap();
    world.remove_body(old);
    let new = world.add(ball(5.0, 0.0));
    assert!(collide(&mut world, a, new));
    world.set_collision_between(a, new, false).unwrap();
    assert!(!collide(&mut world, a, new));
}

#[test]
fn bodies_collide_again_only_when_every_reason_not_to_is_gone() {
    let mut world = weightless();
    let [a, b] = [0.0, 0.9].map(|x| world.add(ball(x, 0.0)));
    let hinges = [(); 2].map(|()| world.add_constraint(Revolute::at([0.45, 0.0]).between(a, b)).unwrap());
    world.set_collision_between(a, b, false).unwrap();
    let contacts = |world: &mut World| {
        world.step();
        world.stats().contacts
    };
    world.set_collision_between(a, b, true).unwrap();
    assert_eq!(contacts(&mut world), 0);
    world.remove_constraint(hinges[0]);
    assert_eq!(contacts(&mut world), 0);
    world.constraint_mut(hinges[1]).unwrap().set_collide_connected(true);
    assert_eq!(contacts(&mut world), 1);
}
