//! A constraint's equations, one by one.

use jostle2d::prelude::{Connect, Lock, Motor, Prismatic, Revolute, Softness};

use crate::{G, ORIGIN, after, assert_near, disc, spaces, worlds};

#[test]
fn equations_are_listed_by_name() {
    for mut world in worlds() {
        let body = world.add_body(disc(ORIGIN)).unwrap();
        let hinge = world.add_constraint(Revolute::at(ORIGIN).limits(-1.0, 1.0).to_world(body)).unwrap();
        let listed = world.constraint(hinge).unwrap().equations().map(|one| (one.name, one.enabled));
        assert_eq!(listed.collect::<Vec<_>>(), [("motor", false), ("limits", true), ("point", true)]);
    }
}

#[test]
fn a_lock_without_its_angle_turns_freely_until_it_is_back() {
    for mut world in worlds() {
        let wheel = world.add_body(disc(ORIGIN).angular_velocity(2.0)).unwrap();
        let lock = world.add_constraint(Lock::new().to_world(wheel)).unwrap();
        world.constraint_mut(lock).unwrap().set_equation_enabled("angle", false).unwrap();
        assert_near(after(&mut world, 60, wheel).angle(), 2.0, 0.001);
        assert_near(world.body(wheel).unwrap().position().y, 0.0, 0.001);
        world.constraint_mut(lock).unwrap().set_equation_enabled("angle", true).unwrap();
        assert_near(after(&mut world, 60, wheel).angle(), 0.0, 0.001);
    }
}

#[test]
fn one_soft_equation_gives_and_the_other_holds() {
    for mut world in worlds() {
        world.set_allow_sleep(false);
        let arm = world.add_body(disc([1.0, 0.0])).unwrap();
        let lock = world.add_constraint(Lock::at(ORIGIN).to_world(arm)).unwrap();
        world.constraint_mut(lock).unwrap().set_equation_softness("angle", Softness::new(1000.0, 150.0)).unwrap();
        let angle = after(&mut world, 240, arm).angle();
        assert_near(1000.0 * angle, -8.0 * G * angle.cos(), 0.5);
        assert_near(world.constraint(lock).unwrap().equation_value("point").unwrap(), 0.0, 0.001);
    }
}

#[test]
fn a_switched_off_equation_stays_off_through_an_edit() {
    for mut world in spaces() {
        let wheel = world.add_body(disc(ORIGIN)).unwrap();
        let hinge = world.add_constraint(Revolute::at(ORIGIN).limits(-0.1, 0.1).to_world(wheel)).unwrap();
        let mut hinge = world.constraint_mut(hinge).unwrap();
        hinge.set_equation_enabled("limits", false).unwrap();
        hinge.edit(|hinge: &mut Revolute| hinge.motor = Some(Motor::speed(1.0, 1e4))).unwrap();
        assert_near(after(&mut world, 60, wheel).angle(), 1.0, 0.01);
    }
}

#[test]
fn a_slider_can_turn_and_be_locked_again_where_it_stands() {
    for mut world in spaces() {
        let block = world.add_body(disc(ORIGIN).angular_velocity(1.0).velocity([1.0, 1.0])).unwrap();
        let slider = Prismatic::at(ORIGIN, [1.0, 0.0]).lock_rotation(false);
        let slider = world.add_constraint(slider.to_world(block)).unwrap();
        assert_near(after(&mut world, 60, block).angle(), 1.0, 0.001);
        world.constraint_mut(slider).unwrap().edit(|slider: &mut Prismatic| slider.locks_rotation = true).unwrap();
        let block = after(&mut world, 60, block);
        assert_near(block.angle(), 1.0, 0.001);
        assert_near((block.position().x - 2.0).hypot(block.position().y), 0.0, 0.001);
    }
}

#[test]
fn a_capped_lock_twists_back_at_its_cap_and_settles() {
    for mut world in spaces() {
        let wheel = world.add_body(disc(ORIGIN)).unwrap();
        let lock = world.add_constraint(Lock::new().to_world(wheel).max_force(4.0)).unwrap();
        world.body_mut(wheel).unwrap().set_angle(1.0).unwrap();
        assert_near(after(&mut world, 30, wheel).angular_velocity(), -2.0, 0.02);
        assert_near(world.constraint(lock).unwrap().reaction_torque(), -4.0, 0.01);
        assert_near(after(&mut world, 3600, wheel).angle(), 0.0, 0.01);
    }
}
