//! Angles, translations and forces.

use jostle2d::prelude::{Body, Connect, Distance, Event, Motor, Prismatic, Pulley, Revolute, Shape, Wheel};

use crate::{G, ORIGIN, after, assert_near, disc, spaces, worlds};

#[test]
fn an_angle_starts_at_zero_and_counts_whole_turns_of_b_against_a() {
    for mut world in spaces() {
        let a = world.add_body(disc(ORIGIN).angle(0.7).angular_velocity(-1.0)).unwrap();
        let b = world.add_body(disc(ORIGIN).angle(-9.0).angular_velocity(4.0)).unwrap();
        let hinge = world.add_constraint(Revolute::at(ORIGIN).between(a, b)).unwrap();
        let reading = world.constraint(hinge).unwrap();
        assert_eq!((reading.angle(), reading.translation()), (0.0, None));
        assert_eq!((reading.kind(), reading.body_a(), reading.body_b()), ("revolute", Some(a), b));
        after(&mut world, 120, b);
        assert_near(world.constraint(hinge).unwrap().angle(), 10.0, 0.001);
    }
}

#[test]
fn a_translation_starts_at_zero_and_runs_along_the_axis_of_a() {
    for mut world in spaces() {
        let rail = world.add_body(Body::fixed().angle(std::f32::consts::FRAC_PI_2)).unwrap();
        let [block, tyre] = [3.0, 9.0].map(|y| world.add_body(disc([0.0, y])).unwrap());
        let slider = Prismatic::local(ORIGIN, ORIGIN, [5.0, 0.0]).motor(Motor::speed(-0.5, 1e4));
        let slider = world.add_constraint(slider.between(rail, block)).unwrap();
        let strut = world.add_constraint(Wheel::local(ORIGIN, ORIGIN, [1.0, 0.0]).between(rail, tyre)).unwrap();
        assert_near(world.constraint(slider).unwrap().translation().unwrap(), 0.0, 1e-6);
        assert_near(after(&mut world, 120, block).position().y, 2.0, 0.005);
        assert_near(world.constraint(slider).unwrap().translation().unwrap(), -1.0, 0.005);
        assert_near(world.constraint(strut).unwrap().translation().unwrap(), 0.0, 0.001);
    }
}

#[test]
fn anchors_are_measured_from_the_origin_wherever_the_mass_is() {
    for mut world in worlds() {
        let lopsided = Body::dynamic().angular_damping(5.0).linear_damping(5.0);
        let lopsided = world.add_body(lopsided.shape(Shape::circle(0.2).position([1.0, 0.0]))).unwrap();
        world.add_constraint(Revolute::local(ORIGIN, ORIGIN).to_world(lopsided)).unwrap();
        let body = after(&mut world, 300, lopsided);
        assert_near(body.position().norm(), 0.0, 0.002);
        assert_near(body.center_of_mass().y, -1.0, 0.005);
    }
}

#[test]
fn a_rod_reports_the_centripetal_force() {
    for mut world in spaces() {
        let bob = world.add_body(disc([2.0, 0.0]).velocity([0.0, 1.0])).unwrap();
        let rod = world.add_constraint(Distance::local(ORIGIN, ORIGIN).to_world(bob)).unwrap();
        let inward = -after(&mut world, 60, bob).position().normalize();
        let rod = world.constraint(rod).unwrap();
        assert_near(rod.reaction_force().dot(&inward), 8.0 / 2.0, 0.04);
        assert_near(rod.equation_force("length").unwrap(), -8.0 / 2.0, 0.04);
        assert_eq!(
            (rod.reaction_torque(), rod.equation_force("motor"), rod.equation_force("absent")),
            (0.0, Some(0.0), None)
        );
    }
}

#[test]
fn a_block_and_tackle_balances_twice_the_weight() {
    for mut world in worlds() {
        let [hand, load] = [(0.0, 4.0), (3.0, 8.0)].map(|(x, mass)| world.add_body(disc([x, 0.0]).mass(mass)).unwrap());
        let cord = world.add_constraint(Pulley::new([0.0, 5.0], [3.0, 5.0]).ratio(2.0).between(hand, load)).unwrap();
        assert_near(after(&mut world, 60, load).position().y, 0.0, 0.005);
        assert_near(world.constraint(cord).unwrap().reaction_force().y, 8.0 * G, 0.1);
    }
}

#[test]
fn a_break_is_reported_with_its_step_bodies_and_force() {
    for mut world in worlds() {
        let load = world.add_body(disc(ORIGIN)).unwrap();
        let hook = world.add_constraint(Revolute::at(ORIGIN).to_world(load).break_force(50.0).user_data(7)).unwrap();
        world.step();
        let [Event::ConstraintBroken(event)] = world.events() else { panic!("{:?}", world.events()) };
        assert_eq!((event.step, event.constraint, event.user_data), (1, hook, 7));
        assert_eq!((event.body_a, event.body_b), (None, load));
        assert!(event.force.y > 50.0 && world.constraint(hook).is_none());
    }
}
