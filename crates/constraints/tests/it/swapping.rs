//! Replacing the solver of a running world.

use jostle2d::prelude::{Body, Connect, Motor, Revolute, Shape, World};
use jostle2d::solvers::{Soft, Spook};

use crate::{G, ORIGIN, after, assert_near, disc, worlds};

fn swap(world: &mut World) {
    let old = world.solver_name();
    if old == "soft" {
        world.set_solver(Spook::default())
    } else {
        world.set_solver(Soft::default())
    }
    assert_ne!(world.solver_name(), old);
}

#[test]
fn a_loaded_stack_and_hinge_do_not_jump() {
    for mut world in worlds() {
        world.set_allow_sleep(false);
        world.add_body(Body::fixed().position([0.0, -5.0]).shape(Shape::plane())).unwrap();
        for y in [-4.5, -3.5, -2.5, -1.5] {
            world.add_body(Body::dynamic().position([5.0, y]).shape(Shape::rectangle(1.0, 1.0))).unwrap();
        }
        let lamp = world.add_body(disc([0.0, -1.0])).unwrap();
        let hook = world.add_constraint(Revolute::at(ORIGIN).to_world(lamp)).unwrap();
        after(&mut world, 120, lamp);
        let before: Vec<_> = world.bodies().map(|body| body.position()).collect();
        swap(&mut world);
        assert_near(world.constraint(hook).unwrap().reaction_force().y, 8.0 * G, 0.1);
        for _ in 0..30 {
            world.step();
            for (body, &start) in world.bodies().zip(&before) {
                assert_near((body.position() - start).norm(), 0.0, 0.005);
                assert_near(body.velocity().norm(), 0.0, 0.05);
            }
        }
    }
}

#[test]
fn motion_carries_on_through_a_swap_on_every_step() {
    for mut world in worlds() {
        let wheel = world.add_body(disc(ORIGIN)).unwrap();
        world.add_constraint(Revolute::at(ORIGIN).motor(Motor::speed(100.0, 3.0)).to_world(wheel)).unwrap();
        for _ in 0..60 {
            swap(&mut world);
            world.step();
        }
        let wheel = world.body(wheel).unwrap();
        assert_near(wheel.angular_velocity(), 3.0, 0.01);
        assert_near(wheel.position().norm(), 0.0, 0.001);
    }
}

#[test]
fn sleepers_sleep_through_a_swap_and_wake_on_the_new_solver() {
    for mut world in worlds() {
        let lamp = world.add_body(disc([0.0, -1.0])).unwrap();
        world.add_constraint(Revolute::at(ORIGIN).to_world(lamp)).unwrap();
        after(&mut world, 60, lamp);
        swap(&mut world);
        assert!(after(&mut world, 1, lamp).is_asleep());
        world.body_mut(lamp).unwrap().apply_impulse([8.0, 0.0]).unwrap();
        let place = after(&mut world, 20, lamp).position();
        assert!(place.x > 0.2, "{place}");
        assert_near(place.norm(), 1.0, 0.002);
    }
}
