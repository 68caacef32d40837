//! Changes to a running world's constraints.

use jostle2d::prelude::{
    Body, Connect, Distance, Gear, LinearSpring, Lock, Motor, Prismatic, Revolute, Shape, Softness, Target,
};
use jostle2d::{ConstraintMut, Result};

use crate::{G, ORIGIN, after, assert_near, disc, spaces, worlds};

#[test]
fn every_change_wakes_the_bodies_and_takes_effect() {
    type Edit = fn(&mut ConstraintMut<'_>) -> Result<()>;
    let edits: [(Edit, f32); 5] = [
        (|slider| slider.edit(|slider: &mut Prismatic| slider.limits = Some([-1.0, 0.0])), -1.0),
        (|slider| slider.edit(|slider: &mut Prismatic| slider.motor = Some(Motor::speed(1.0, 500.0))), 0.5),
        (|slider| slider.edit(|slider: &mut Prismatic| slider.motor = Some(Motor::position(0.3, 1.0, 500.0))), 0.3),
        (|slider| slider.set_softness(Softness::new(800.0, 100.0)), -8.0 * G / 800.0),
        (|slider| slider.set_equation_softness("limits", Softness::new(400.0, 70.0)), -8.0 * G / 400.0),
    ];
    for (edit, height) in edits {
        for mut world in worlds() {
            let lift = world.add_body(disc(ORIGIN)).unwrap();
            let slider =
                world.add_constraint(Prismatic::at(ORIGIN, [0.0, 1.0]).limits(0.0, 0.5).to_world(lift)).unwrap();
            assert!(after(&mut world, 60, lift).is_asleep());
            edit(&mut world.constraint_mut(slider).unwrap()).unwrap();
            assert!(!world.body(lift).unwrap().is_asleep());
            assert_near(after(&mut world, 180, lift).position().y, height, 0.005);
        }
    }
}

#[test]
fn weakening_or_removing_a_constraint_drops_a_sleeping_load() {
    for way in 0..3 {
        for mut world in worlds() {
            let lamp = world.add_body(disc([0.0, -1.0])).unwrap();
            let hook = world.add_constraint(Revolute::at(ORIGIN).to_world(lamp)).unwrap();
            assert!(after(&mut world, 60, lamp).is_asleep());
            match way {
                0 => world.constraint_mut(hook).unwrap().set_max_force(10.0).unwrap(),
                1 => world.constraint_mut(hook).unwrap().set_break_force(10.0).unwrap(),
                _ => assert!(world.remove_constraint(hook) && !world.remove_constraint(hook)),
            }
            assert!(after(&mut world, 60, lamp).position().y < -4.0);
        }
    }
}

#[test]
fn an_edit_that_changes_nothing_lets_the_bodies_sleep() {
    for mut world in worlds() {
        let wheel = world.add_body(disc(ORIGIN)).unwrap();
        let hinge = world.add_constraint(Revolute::at(ORIGIN).to_world(wheel)).unwrap();
        for _ in 0..60 {
            let brake = |hinge: &mut Revolute| hinge.motor = Some(Motor::speed(0.0, 5.0));
            world.constraint_mut(hinge).unwrap().edit(brake).unwrap();
            world.step();
        }
        assert!(world.body(wheel).unwrap().is_asleep());
    }
}

#[test]
fn a_position_motor_keeps_to_its_top_speed_and_holds_a_load() {
    for mut world in worlds() {
        let arm = world.add_body(disc([1.0, 0.0])).unwrap();
        world.add_constraint(Revolute::at(ORIGIN).motor(Motor::position(7.0, 2.0, 2000.0)).to_world(arm)).unwrap();
        assert_near(after(&mut world, 60, arm).angular_velocity(), 2.0, 0.02);
        assert_near(after(&mut world, 300, arm).angle(), 7.0, 0.005);
    }
}

#[test]
fn a_position_motor_that_has_arrived_lets_its_body_sleep() {
    for mut world in worlds() {
        let dial = world.add_body(disc(ORIGIN)).unwrap();
        world.add_constraint(Revolute::at(ORIGIN).motor(Motor::position(-2.0, 4.0, 500.0)).to_world(dial)).unwrap();
        let dial = after(&mut world, 180, dial);
        assert_near(dial.angle(), -2.0, 0.001);
        assert!(dial.is_asleep());
    }
}

#[test]
fn a_slow_motor_keeps_its_body_awake() {
    for mut world in worlds() {
        let hand = world.add_body(disc(ORIGIN)).unwrap();
        world.add_constraint(Revolute::at(ORIGIN).motor(Motor::speed(0.01, 5.0)).to_world(hand)).unwrap();
        assert_near(after(&mut world, 600, hand).angle(), 0.1, 0.001);
    }
}

#[test]
fn a_winch_hauls_to_a_length() {
    for mut world in worlds() {
        let load = world.add_body(disc([0.0, -4.0])).unwrap();
        let winch = Distance::local(ORIGIN, ORIGIN).motor(Motor::position(1.5, 2.0, 500.0));
        world.add_constraint(winch.to_world(load)).unwrap();
        assert_near(after(&mut world, 180, load).position().y, -1.5, 0.005);
    }
}

#[test]
fn a_new_gear_ratio_counts_from_where_the_gears_stand() {
    for mut world in spaces() {
        let driver = world.add_body(Body::kinematic().angular_velocity(1.0)).unwrap();
        let driven = world.add_body(disc([3.0, 0.0])).unwrap();
        let gear = world.add_constraint(Gear::new(2.0).between(driver, driven)).unwrap();
        assert_near(after(&mut world, 60, driven).angle(), 2.0, 0.01);
        world.constraint_mut(gear).unwrap().edit(|gear: &mut Gear| gear.ratio = -3.0).unwrap();
        assert_near(after(&mut world, 60, driven).angle(), -1.0, 0.01);
    }
}

#[test]
fn a_target_wakes_its_body_and_pulls_no_harder_than_its_cap() {
    for mut world in worlds() {
        world.set_gravity(ORIGIN).unwrap();
        let body = world.add_body(disc(ORIGIN)).unwrap();
        let hand = world.add_constraint(Target::at(ORIGIN, 16.0).to_world(body)).unwrap();
        assert!(after(&mut world, 60, body).is_asleep());
        world.constraint_mut(hand).unwrap().edit(|hand: &mut Target| hand.target = [30.0, 40.0].into()).unwrap();
        let velocity = after(&mut world, 60, body).velocity();
        assert_near(velocity.x, 1.2, 0.01);
        assert_near(velocity.y, 1.6, 0.01);
    }
}

#[test]
fn connected_bodies_collide_only_when_asked() {
    for mut world in worlds() {
        let post = world.add_body(Body::fixed().shape(Shape::circle(0.5))).unwrap();
        let bead = world.add_body(disc([0.0, 1.5])).unwrap();
        let rail = Prismatic::at(ORIGIN, [0.0, 1.0]).limits(-1.0, 0.0);
        let rail = world.add_constraint(rail.between(post, bead)).unwrap();
        for (collides, height) in [(false, 0.5), (true, 1.0), (false, 0.5)] {
            world.constraint_mut(rail).unwrap().set_collide_connected(collides);
            assert_near(after(&mut world, 180, bead).position().y, height, 0.01);
        }
        // A spring allows it, and the ban goes with the constraint that set it.
        let spring = world.add_constraint(LinearSpring::local(ORIGIN, ORIGIN, 1.0).between(post, bead)).unwrap();
        assert!(world.constraint(spring).unwrap().collide_connected());
        world.remove_constraint(rail);
        assert_near(after(&mut world, 120, bead).position().y, 1.0, 0.01);
    }
}

#[test]
fn removing_a_body_removes_its_constraints() {
    for mut world in worlds() {
        let [upper, lower] = [-1.0, -3.0].map(|y| world.add_body(disc([0.0, y])).unwrap());
        let hook = world.add_constraint(Revolute::at(ORIGIN).to_world(upper)).unwrap();
        let weld = world.add_constraint(Lock::new().between(upper, lower)).unwrap();
        assert!(after(&mut world, 90, lower).is_asleep());
        world.remove_body(upper);
        assert!(world.constraint(hook).is_none() && world.constraint_mut(weld).is_err());
        assert_eq!((world.constraints().count(), world.body(lower).unwrap().constraints().count()), (0, 0));
        assert_near(after(&mut world, 60, lower).velocity().y, -G, 0.01);
    }
}
