//! Frames, pushes, locks and mass, against answers worked out by hand.

use std::f32::consts::{FRAC_PI_2, PI};

use jostle2d::prelude::*;

use crate::support::{DT, GRAVITY, Shorthands, assert_at, assert_near, ball, grounded, open_air, unit_box, weightless};

/// A 2 × 1 box of 6 kg and 2.5 kg·m², turned a quarter. Its origin is at (3, 4) and its centre of mass at (3, 5).
fn lopsided() -> Body {
    let shape = Shape::rectangle(2.0, 1.0).position([1.0, 0.0]).density(3.0);
    Body::dynamic().position([3.0, 4.0]).angle(FRAC_PI_2).shape(shape)
}

#[test]
fn points_and_directions_convert_between_frames() {
    let mut world = weightless();
    let id = world.add(lopsided().velocity([1.0, 2.0]).angular_velocity(3.0));
    let body = world.get(id);
    assert_at(body.position(), [3.0, 4.0], 1e-6);
    assert_at(body.center_of_mass(), [3.0, 5.0], 1e-6);
    assert_at(body.to_world([2.0, 1.0]), [2.0, 6.0], 1e-6);
    assert_at(body.to_local([2.0, 6.0]), [2.0, 1.0], 1e-6);
    assert_at(body.direction_to_world([2.0, 1.0]), [-1.0, 2.0], 1e-6);
    assert_at(body.direction_to_local([-1.0, 2.0]), [2.0, 1.0], 1e-6);
    assert_at(body.velocity_at([4.0, 7.0]), [1.0 - 3.0 * 2.0, 2.0 + 3.0], 1e-5);
    assert_at(body.aabb().min, [2.5, 4.0], 1e-6);
    assert_at(body.aabb().max, [3.5, 6.0], 1e-6);
    assert_near(body.kinetic_energy(), 0.5 * (6.0 * 5.0 + 2.5 * 9.0), 1e-5);
}

#[test]
fn a_free_body_turns_about_its_centre_of_mass_and_counts_whole_turns() {
    let mut world = weightless();
    let body = world.add(lopsided().angular_velocity(3.0 * PI));
    world.run(60);
    assert_near(world.get(body).angle(), FRAC_PI_2 + 3.0 * PI, 1e-4);
    assert_at(world.get(body).center_of_mass(), [3.0, 5.0], 1e-6);
    assert_at(world.get(body).position(), [3.0, 6.0], 1e-4);
}

type Push = fn(&mut jostle2d::BodyMut<'_>) -> jostle2d::Result<()>;

#[test]
fn impulses_act_at_once_and_forces_for_one_step() {
    let pushes: [(Push, Push, [Real; 2], Real); 4] = [
        (|body| body.apply_impulse([6.0, 12.0]), |body| body.apply_force([6.0, 12.0]), [1.0, 2.0], 0.0),
        (|body| body.apply_angular_impulse(5.0), |body| body.apply_torque(5.0), [0.0, 0.0], 2.0),
        (
            |body| body.apply_impulse_at([6.0, 0.0], [3.0, 6.0]),
            |body| body.apply_force_at([6.0, 0.0], [3.0, 6.0]),
            [1.0, 0.0],
            -2.4,
        ),
        (
            |body| body.apply_local_impulse([0.0, 6.0], [2.0, 0.0]),
            |body| body.apply_local_force([0.0, 6.0], [2.0, 0.0]),
            [-1.0, 0.0],
            2.4,
        ),
    ];
    for (impulse, force, velocity, spin) in pushes {
        let mut world = weightless();
        let [struck, pushed] = [(); 2].map(|()| world.add(lopsided().asleep(true)));
        world.set_collision_between(struck, pushed, false).unwrap();
        impulse(&mut world.edit(struck)).unwrap();
        assert_at(world.get(struck).velocity(), velocity, 1e-5);
        assert_near(world.get(struck).angular_velocity(), spin, 1e-5);

        (0..2).for_each(|_| force(&mut world.edit(pushed)).unwrap());
        assert_eq!(world.get(pushed).kinetic_energy(), 0.0);
        world.run(5);
        assert_at(world.get(pushed).velocity() / (2.0 * DT), velocity, 1e-4);
        assert_near(world.get(pushed).angular_velocity() / (2.0 * DT), spin, 1e-4);
    }
}

#[test]
fn only_dynamic_bodies_feel_pushes_and_gravity() {
    let mut world = open_air();
    let fixed = world.add(Body::fixed().velocity([1.0, 0.0]).shape(Shape::circle(1.0)));
    let driven = world.add(Body::kinematic().velocity([1.0, 0.0]).angular_velocity(2.0).shape(Shape::circle(1.0)));
    for body in [fixed, driven] {
        world.edit(body).apply_impulse_at([5.0, 5.0], [1.0, 0.0]).unwrap();
        world.edit(body).apply_force([5.0, 5.0]).unwrap();
    }
    world.run(60);
    assert_eq!(world.get(fixed).pose(), Pose::IDENTITY);
    assert_at(world.get(driven).position(), [1.0, 0.0], 1e-5);
    assert_near(world.get(driven).angle(), 2.0, 1e-5);
}

#[test]
fn each_lock_stops_its_own_axis_and_no_other() {
    for locks in (0..8).map(Locks::from_bits_truncate) {
        for is_set_later in [false, true] {
            let mut world = open_air();
            let body = unit_box(0.0, 0.0).velocity([1.0, 1.0]).angular_velocity(1.0);
            let body = world.add(if is_set_later { body } else { body.locks(locks) });
            world.edit(body).set_locks(locks);
            world.edit(body).apply_impulse_at([1.0, 0.0], [0.0, -1.0]).unwrap();
            world.run(60);
            let free = |lock: Locks, speed: Real| if locks.contains(lock) { 0.0 } else { speed };
            let body = world.get(body);
            assert_at(body.velocity(), [free(Locks::X, 2.0), free(Locks::Y, 1.0 - GRAVITY)], 1e-3);
            assert_near(body.angle(), free(Locks::ROTATION, 7.0), 1e-3);
            assert_eq!(body.position().y == 0.0, locks.contains(Locks::Y));
        }
    }
}

#[test]
fn a_lock_holds_against_contacts() {
    let (mut world, _) = grounded();
    let shelf = world.add(unit_box(0.0, 2.0).locks(Locks::Y | Locks::ROTATION));
    let load = world.add(unit_box(0.3, 3.5).mass(20.0));
    world.run(120);
    assert_eq!((world.get(shelf).position().y, world.get(shelf).angle()), (2.0, 0.0));
    assert_near(world.get(load).position().y, 3.0, 0.02);
    world.edit(shelf).set_locks(Locks::ROTATION);
    world.run(180);
    assert_near(world.get(shelf).position().y, 0.5, 0.02);
}

#[test]
fn gravity_is_scaled_for_each_body() {
    let mut world = open_air();
    let scales = [0.0, 0.5, -2.0];
    let bodies = scales.map(|scale| world.add(ball(10.0 * scale, 0.0).gravity_scale(scale)));
    world.run(60);
    for (body, scale) in bodies.into_iter().zip(scales) {
        assert_near(world.get(body).velocity().y, -GRAVITY * scale, 1e-3);
    }
    world.edit(bodies[0]).set_gravity_scale(3.0).unwrap();
    world.run(60);
    assert_near(world.get(bodies[0]).velocity().y, -3.0 * GRAVITY, 1e-3);
}

#[test]
fn damping_is_exponential_and_can_change() {
    let mut world = weightless();
    let body = world.add(ball(0.0, 0.0).velocity([4.0, 0.0]).angular_velocity(4.0).linear_damping(1.0));
    world.run(60);
    world.edit(body).set_linear_damping(0.0).unwrap();
    world.edit(body).set_angular_damping(2.0).unwrap();
    world.run(60);
    assert_near(world.get(body).velocity().x, 4.0 * Real::exp(-1.0), 1e-3);
    assert_near(world.get(body).angular_velocity(), 4.0 * Real::exp(-2.0), 1e-3);
}

#[test]
fn a_disabled_body_stands_aside_and_then_carries_on() {
    let (mut world, _) = grounded();
    let ghost = world.add(unit_box(0.0, 2.0).velocity([3.0, 0.0]));
    let faller = world.add(ball(0.0, 4.0));
    world.edit(ghost).set_enabled(false);
    world.run(90);
    assert_eq!(world.get(ghost).position(), Vector::new(0.0, 2.0));
    assert_near(world.get(faller).position().y, 0.5, 0.01);
    world.edit(ghost).set_enabled(true);
    world.run(30);
    assert_at(world.get(ghost).velocity(), [3.0, -0.5 * GRAVITY], 1e-3);
}

#[test]
fn a_hinge_to_a_disabled_body_holds_nothing() {
    let mut world = open_air();
    let (hook, load) = (world.add(Body::fixed()), world.add(ball(0.0, -1.0)));
    world.add_constraint(Revolute::at([0.0, 0.0]).between(hook, load)).unwrap();
    world.run(60);
    world.edit(hook).set_enabled(false);
    world.run(6);
    assert_near(world.get(load).velocity().y, -0.1 * GRAVITY, 1e-3);
    world.edit(hook).set_enabled(true);
    world.run(60);
    assert_at(world.get(load).position(), [0.0, -1.0], 0.01);
}

#[test]
fn mass_follows_the_shapes_and_the_origin_stays() {
    let mut world = weightless();
    let body = world.add(unit_box(5.0, 5.0));
    let check = |world: &World, mass: Real, center: Real, inertia: Real| {
        assert_near(world.get(body).mass(), mass, 1e-5);
        assert_near(world.get(body).inertia(), inertia, 1e-5);
        assert_at(world.get(body).center_of_mass(), [5.0 + center, 5.0], 1e-5);
        assert_at(world.get(body).position(), [5.0, 5.0], 1e-5);
    };
    let second = world.edit(body).add_shape(Shape::rectangle(1.0, 1.0).position([2.0, 0.0])).unwrap();
    check(&world, 2.0, 1.0, 2.0 / 6.0 + 2.0);
    world.shape_mut(second).unwrap().set_density(3.0).unwrap();
    check(&world, 4.0, 1.5, 4.0 / 6.0 + 3.0);
    world.edit(body).set_mass(8.0).unwrap();
    check(&world, 8.0, 1.5, 8.0 / 6.0 + 6.0);
    world.edit(body).set_mass(None).unwrap();
    world.shape_mut(second).unwrap().set_offset(Pose::new([-4.0, 0.0], 1.0)).unwrap();
    check(&world, 4.0, -3.0, 4.0 / 6.0 + 12.0);
    world.remove_shape(second);
    check(&world, 1.0, 0.0, 1.0 / 6.0);
    world.edit_shape(body).set_geometry(Geometry::circle(1.0).unwrap()).unwrap();
    check(&world, PI, 0.0, 0.5 * PI);
    world.edit_shape(body).set_geometry(Geometry::line(2.0).unwrap()).unwrap_err();
    world.edit(body).set_mass(3.0).unwrap();
    world.edit_shape(body).set_geometry(Geometry::line(2.0).unwrap()).unwrap();
    check(&world, 3.0, 0.0, 3.0 * 4.0 / 12.0);
}

#[test]
fn a_body_that_lost_its_last_shape_keeps_its_mass_until_it_gets_another() {
    let mut world = weightless();
    let body = world.add(lopsided());
    world.remove_shape(world.first_shape(body));
    assert_eq!(world.edit(body).set_body_type(BodyType::Dynamic), Ok(()));
    assert_eq!(world.get(body).mass(), 6.0);
    world.edit(body).add_shape(Shape::rectangle(1.0, 1.0)).unwrap();
    assert_eq!(world.get(body).mass(), 1.0);
}

#[test]
fn shapes_and_hinges_stay_in_place_when_the_centre_of_mass_moves() {
    let (mut world, _) = grounded();
    let sled = world.add(unit_box(0.0, 0.5).shape(Shape::rectangle(1.0, 1.0).position([2.0, 0.0])));
    let bob = world.add(ball(10.0, 4.0));
    let hinge = world.add_constraint(Revolute::at([10.0, 5.0]).to_world(bob)).unwrap();
    world.run(10);
    world.edit_shape(sled).set_density(9.0).unwrap();
    world.edit(bob).add_shape(Shape::circle(0.5).position([0.0, -2.0])).unwrap();
    world.edit(bob).set_mass(7.0).unwrap();
    let riders = [0.0, 2.0].map(|x| world.add(ball(x, 1.6)));
    world.run(60);
    assert_at(world.get(sled).position(), [0.0, 0.5], 0.01);
    riders.into_iter().for_each(|rider| assert_near(world.get(rider).position().y, 1.5, 0.01));
    assert_at(world.get(bob).position(), [10.0, 4.0], 0.01);
    assert_at(world.constraint(hinge).unwrap().reaction_force(), [0.0, 7.0 * GRAVITY], 0.5);
}

#[test]
fn a_new_type_keeps_the_velocity_unless_it_is_static() {
    let mut world = open_air();
    let body = world.add(unit_box(0.0, 0.0).velocity([2.0, 0.0]));
    for (body_type, velocity) in [
        (BodyType::Kinematic, [2.0, 0.0]),
        (BodyType::Dynamic, [2.0, -GRAVITY]),
        (BodyType::Kinematic, [2.0, -GRAVITY]),
        (BodyType::Static, [0.0, 0.0]),
        (BodyType::Dynamic, [0.0, -GRAVITY]),
    ] {
        world.edit(body).set_body_type(body_type).unwrap();
        world.run(60);
        assert_at(world.get(body).velocity(), velocity, 1e-3);
    }
}

#[test]
fn a_stack_stands_through_every_change_of_type_and_solver() {
    let (mut world, _) = grounded();
    world.set_allow_sleep(false);
    let stack = [0.5, 1.5, 2.5].map(|y| world.add(unit_box(0.0, y)));
    let types = [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic];
    for index in [0, 1, 2, 1, 0, 2, 0, 2] {
        world.run(10);
        world.edit(stack[1]).set_body_type(types[index]).unwrap();
        world.run(10);
        world.set_solver(jostle2d::solvers::Soft::default());
        world.run(1);
        assert_at(world.get(stack[2]).position(), [0.0, 2.5], 0.01);
        assert_at(world.get(stack[2]).velocity(), [0.0, 0.0], 0.02);
    }
}

#[test]
fn speeds_are_capped() {
    let mut world = jostle2d::world().gravity([0.0, 0.0]).max_speed(5.0).max_angular_speed(2.0).build().unwrap();
    let body = world.add(ball(0.0, 0.0).velocity([30.0, 40.0]).angular_velocity(-9.0));
    world.run(60);
    assert_at(world.get(body).position(), [3.0, 4.0], 1e-3);
    assert_near(world.get(body).angle(), -2.0, 1e-3);
}
