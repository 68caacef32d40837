//! Whatever an edit affects wakes, and the rest sleeps on.

use jostle2d::prelude::*;

use crate::support::{Shorthands, assert_at, assert_near, ball, grounded, kinds, open_air, unit_box};

/// Two sleeping boxes on a shelf, above a floor at y = −5, and a third far away.
struct Shelf {
    world: World,
    shelf: BodyId,
    lower: BodyId,
    upper: BodyId,
    bystander: BodyId,
}

/// Bodies that were added asleep have no contacts yet, so each edit is tried on those too.
fn each_shelf(mut test: impl FnMut(&mut Shelf)) {
    for body_type in [BodyType::Static, BodyType::Kinematic] {
        for (is_added_asleep, steps) in [(false, 90), (true, 0), (true, 90)] {
            println!("{body_type:?} shelf, added asleep: {is_added_asleep}, after {steps} steps");
            let mut world = open_air();
            world.add(Body::fixed().position([0.0, -5.0]).shape(Shape::plane()));
            let shelf = Body::new(body_type).position([0.0, -0.5]).shape(Shape::rectangle(4.0, 1.0));
            let shelf = world.add(shelf.asleep(is_added_asleep));
            let [lower, upper, bystander] =
                [(0.0, 0.5), (0.0, 1.5), (20.0, -4.5)].map(|(x, y)| world.add(unit_box(x, y).asleep(is_added_asleep)));
            world.run(steps);
            assert!([lower, upper, bystander].iter().all(|&body| world.get(body).is_asleep()));
            let mut scene = Shelf { world, shelf, lower, upper, bystander };
            test(&mut scene);
            assert!(scene.world.get(scene.bystander).is_asleep());
        }
    }
}

#[track_caller]
fn assert_upper_box_ends_at(height: Real, edit: fn(&mut Shelf)) {
    each_shelf(|scene| {
        edit(scene);
        let events = scene.world.run(240);
        assert!(events.iter().all(|event| !matches!(event, Event::Wake(woken) if woken.body == scene.bystander)));
        assert_near(scene.world.get(scene.upper).position().y, height, 0.03);
    });
}

#[test]
fn sleepers_fall_when_their_shelf_goes() {
    let edits: [fn(&mut Shelf); 7] = [
        |scene| assert!(scene.world.remove_body(scene.shelf)),
        |scene| assert!(scene.world.remove_shape(scene.world.first_shape(scene.shelf))),
        |scene| scene.world.edit(scene.shelf).set_enabled(false),
        |scene| scene.world.edit(scene.shelf).set_position([-20.0, 0.0]).unwrap(),
        |scene| scene.world.edit(scene.shelf).set_velocity([0.0, -20.0]).unwrap(),
        |scene| scene.world.edit_shape(scene.shelf).set_offset(Pose::new([-20.0, 0.0], 0.0)).unwrap(),
        |scene| scene.world.edit_shape(scene.shelf).set_filter(Filter::new(1, 0)),
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        println!("edit {index}");
        each_shelf(|scene| {
            edit(scene);
            scene.world.run(180);
            let stays = index == 4 && scene.world.get(scene.shelf).body_type() == BodyType::Static;
            assert_near(scene.world.get(scene.upper).position().y, if stays { 1.5 } else { -3.5 }, 0.03);
        });
    }
}

#[test]
fn sleepers_follow_a_shelf_that_changes() {
    assert_upper_box_ends_at(-2.5, |scene| scene.world.edit(scene.shelf).set_body_type(BodyType::Dynamic).unwrap());
    assert_upper_box_ends_at(1.1, |scene| {
        scene.world.edit_shape(scene.shelf).set_geometry(Geometry::rectangle(4.0, 0.2).unwrap()).unwrap();
    });
    assert_upper_box_ends_at(1.7, |scene| scene.world.edit(scene.shelf).set_position([0.0, -0.3]).unwrap());
    assert_upper_box_ends_at(1.7, |scene| {
        scene.world.edit(scene.shelf).add_shape(Shape::rectangle(4.0, 1.4)).unwrap();
    });
}

#[test]
fn a_sleeper_falls_when_the_one_below_goes() {
    assert_upper_box_ends_at(0.5, |scene| assert!(scene.world.remove_body(scene.lower)));
    assert_upper_box_ends_at(0.5, |scene| scene.world.edit(scene.lower).set_enabled(false));
    assert_upper_box_ends_at(0.5, |scene| scene.world.edit(scene.lower).set_position([-9.0, 0.0]).unwrap());
    assert_upper_box_ends_at(0.5, |scene| scene.world.edit_shape(scene.lower).set_filter(Filter::new(1, 0)));
    assert_upper_box_ends_at(0.5, |scene| scene.world.set_collision_between(scene.lower, scene.upper, false).unwrap());
    assert_upper_box_ends_at(0.5, |scene| scene.world.set_collision_between(scene.shelf, scene.lower, false).unwrap());
}

#[test]
fn a_sleeper_is_pushed_out_of_a_new_body() {
    fn step_of(body_type: BodyType) -> Body {
        Body::new(body_type).position([0.0, -0.3]).shape(Shape::rectangle(4.0, 1.0))
    }
    assert_upper_box_ends_at(1.7, |scene| _ = scene.world.add(step_of(BodyType::Static)));
    assert_upper_box_ends_at(1.7, |scene| _ = scene.world.add(step_of(BodyType::Kinematic)));
    assert_upper_box_ends_at(1.7, |scene| {
        let step = scene.world.add(step_of(BodyType::Kinematic).enabled(false));
        scene.world.edit(step).set_enabled(true);
    });
}

#[test]
fn an_edit_of_one_body_wakes_its_whole_stack() {
    let edits: [fn(&mut World, BodyId); 9] = [
        |world, body| world.edit(body).wake(),
        |world, body| world.edit(body).set_mass(3.0).unwrap(),
        |world, body| world.edit(body).apply_force([1.0, 0.0]).unwrap(),
        |world, body| world.edit(body).apply_impulse([0.01, 0.0]).unwrap(),
        |world, body| world.edit(body).set_gravity_scale(2.0).unwrap(),
        |world, body| world.edit(body).set_allow_sleep(false),
        |world, body| world.edit_shape(body).set_density(2.0).unwrap(),
        |world, body| world.edit_shape(body).set_friction(0.0).unwrap(),
        |world, body| _ = world.add_constraint(Revolute::at([0.0, 0.5]).motor(Motor::speed(1.0, 0.1)).to_world(body)),
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        each_shelf(|scene| {
            edit(&mut scene.world, scene.lower);
            scene.world.step();
            assert!(!scene.world.get(scene.lower).is_asleep() && !scene.world.get(scene.upper).is_asleep(), "{index}");
        });
    }
}

#[test]
fn edits_that_change_nothing_wake_nothing() {
    each_shelf(|Shelf { world, shelf, lower, .. }| {
        world.edit(*lower).apply_force([0.0, 0.0]).unwrap();
        world.edit(*lower).set_user_data(7);
        world.set_gravity(world.gravity()).unwrap();
        world.set_collision_between(*shelf, *lower, true).unwrap();
        world.set_contact_material("ice", "steel", ContactMaterial::new().friction(0.0)).unwrap();
        world.set_default_contact_material(world.default_contact_material()).unwrap();
        for body in [*shelf, *lower] {
            let mut shape = world.edit_shape(body);
            shape.set_friction(shape.get().friction()).unwrap();
            shape.set_filter(shape.get().filter());
        }
        world.add(Body::fixed().position([-9.0, 0.0]).shape(Shape::circle(1.0)));
        assert_eq!(kinds(&world.run(10)), [""; 0]);
    });
}

#[test]
fn a_sleeper_on_a_slope_slides_once_it_loses_its_grip() {
    const SLICK: Real = 0.0;
    let edits: [fn(&mut World, [BodyId; 2]); 5] = [
        |world, [slope, _]| world.edit_shape(slope).set_friction(SLICK).unwrap(),
        |world, [_, block]| world.edit_shape(block).set_friction(SLICK).unwrap(),
        |world, [slope, _]| world.edit_shape(slope).set_material(Some("ice")),
        |world, _| world.set_contact_material("rock", "wood", ContactMaterial::new().friction(SLICK)).unwrap(),
        |world, _| world.set_default_contact_material(ContactMaterial::new().friction(SLICK)).unwrap(),
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        for is_added_asleep in [false, true] {
            let mut world = jostle2d::world().gravity([2.0, -10.0]).build().unwrap();
            world.set_contact_material("ice", "wood", ContactMaterial::new().friction(SLICK)).unwrap();
            let slope = world.add(Body::fixed().shape(Shape::plane().material("rock")));
            let block = Body::dynamic().position([0.0, 0.5]).shape(Shape::rectangle(1.0, 1.0).material("wood"));
            let block = world.add(block.asleep(is_added_asleep));
            world.run(60);
            assert!(world.get(block).is_asleep());
            edit(&mut world, [slope, block]);
            world.run(60);
            println!("edit {index}, added asleep: {is_added_asleep}");
            assert_at(world.get(block).velocity(), [2.0, 0.0], 0.02);
        }
    }
}

#[test]
fn new_gravity_or_a_ban_on_sleep_wakes_everything() {
    let edits: [fn(&mut World); 2] = [|world| world.set_gravity([0.0, 1.0]).unwrap(), |w| w.set_allow_sleep(false)];
    for edit in edits {
        let (mut world, _) = grounded();
        world.add(unit_box(0.0, 0.5));
        world.add(unit_box(5.0, 0.5).asleep(true));
        world.run(60);
        assert_eq!(world.stats().awake_bodies, 0);
        edit(&mut world);
        world.run(60);
        assert_eq!(world.stats().awake_bodies, 2);
    }
}

#[test]
fn a_body_added_asleep_hangs_in_the_air_until_it_is_touched() {
    let (mut world, _) = grounded();
    let sleeper = world.add(unit_box(0.0, 3.0).asleep(true));
    world.run(60);
    assert_eq!(world.get(sleeper).position().y, 3.0);
    world.add(ball(0.0, 5.0));
    world.run(120);
    assert_near(world.get(sleeper).position().y, 0.5, 0.01);
}

#[test]
fn a_creeping_lift_keeps_its_load_awake() {
    let mut world = open_air();
    let lift = world.add(Body::kinematic().position([0.0, -0.5]).shape(Shape::rectangle(4.0, 1.0)));
    let load = world.add(unit_box(0.0, 0.5));
    world.run(60);
    assert!(world.get(load).is_asleep());
    world.edit(lift).set_velocity([0.0, -0.02]).unwrap();
    world.run(300);
    assert_near(world.get(load).position().y, 0.4, 0.005);
}

#[test]
fn a_hanging_sleeper_follows_its_hook_and_falls_without_it() {
    let mut world = open_air();
    let (hook, load) = (world.add(Body::fixed()), world.add(ball(0.0, -1.0).linear_damping(5.0)));
    world.add_constraint(Revolute::at([0.0, 0.0]).between(hook, load)).unwrap();
    world.run(60);
    assert!(world.get(load).is_asleep());
    world.edit(hook).set_position([0.0, 0.5]).unwrap();
    world.run(120);
    assert_at(world.get(load).position(), [0.0, -0.5], 0.01);
    assert!(world.get(load).is_asleep());
    world.remove_body(hook);
    world.run(60);
    assert!(world.get(load).position().y < -2.0 && world.constraints().count() == 0);
}

#[test]
fn bodies_that_have_parted_sleep_apart() {
    let (mut world, _) = grounded();
    let stayer = world.add(unit_box(0.0, 0.5));
    let leaver = world.add(ball(1.0, 0.5).allow_sleep(false));
    world.run(60);
    assert!(!world.get(stayer).is_asleep());
    world.edit(leaver).set_velocity([2.0, 0.0]).unwrap();
    world.run(60);
    assert!(world.get(stayer).is_asleep() && !world.get(leaver).is_asleep());
}
