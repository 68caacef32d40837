//! A bad value is refused by name, and changes nothing.

use jostle2d::Result;
use jostle2d::constraints::Constraint;
use jostle2d::prelude::{
    Connect, Distance, Gear, LinearSpring, Lock, Motor, Prismatic, Pulley, Revolute, RotationalSpring, Softness,
    Target, Wheel,
};

use crate::{ORIGIN, disc};

const NAN: f32 = f32::NAN;

#[track_caller]
fn assert_names<T: std::fmt::Debug>(result: Result<T>, name: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(name), "{message:?} does not name {name:?}");
}

#[track_caller]
fn assert_refused(constraint: impl Constraint, name: &str) {
    let mut world = jostle2d::world().build().unwrap();
    let body = world.add_body(disc([1.0, 0.0])).unwrap();
    assert_names(world.add_constraint(constraint.to_world(body)), name);
    assert_eq!(world.constraints().count(), 0);
}

#[test]
fn bad_geometry() {
    assert_refused(Revolute::at([NAN, 0.0]), "anchor");
    assert_refused(Lock::local(ORIGIN, [f32::INFINITY, 0.0]), "anchor");
    assert_refused(Distance::at([NAN, 0.0], ORIGIN), "anchor");
    assert_refused(Prismatic::at(ORIGIN, ORIGIN), "axis");
    assert_refused(Wheel::at(ORIGIN, [NAN, 1.0]), "axis");
    assert_refused(Distance::at(ORIGIN, [1.0, 0.0]).length(-1.0), "length");
    assert_refused(Gear::new(NAN), "ratio");
    assert_refused(Pulley::new(ORIGIN, ORIGIN).ratio(0.0), "ratio");
    assert_refused(Pulley::new([NAN, 0.0], ORIGIN), "ground anchor");
    assert_refused(Target::at([NAN, 0.0], 1.0), "target");
}

#[test]
fn bad_limits_motors_and_springs() {
    let hinge = || Revolute::at(ORIGIN);
    assert_refused(hinge().limits(1.0, -1.0), "limits");
    assert_refused(hinge().limits(NAN, 1.0), "limits");
    assert_refused(Distance::at(ORIGIN, [1.0, 0.0]).rope(-1.0), "limits");
    assert_refused(hinge().motor(Motor::speed(NAN, 1.0)), "speed");
    assert_refused(hinge().motor(Motor::speed(1.0, -1.0)), "max force");
    assert_refused(hinge().motor(Motor::speed(1.0, NAN)), "max force");
    assert_refused(hinge().motor(Motor::position(NAN, 1.0, 1.0)), "target");
    assert_refused(hinge().motor(Motor::position(1.0, -1.0, 1.0)), "max speed");
    assert_refused(Target::at(ORIGIN, -1.0), "max force");
    assert_refused(LinearSpring::at(ORIGIN, ORIGIN, -1.0), "stiffness");
    assert_refused(LinearSpring::at(ORIGIN, ORIGIN, 1.0).rest_length(-1.0), "rest length");
    assert_refused(RotationalSpring::new(1.0).damping(NAN), "damping");
    assert_refused(RotationalSpring::new(1.0).rest_angle(NAN), "rest");
}

#[test]
fn bad_bodies_and_options() {
    let mut world = jostle2d::world().build().unwrap();
    let [body, gone] = [0.0, 5.0].map(|x| world.add_body(disc([x, 0.0])).unwrap());
    world.remove_body(gone);
    assert_names(world.add_constraint(Lock::new().between(body, body)), "two different bodies");
    assert_names(world.add_constraint(Lock::new().between(gone, body)), "body");
    let lock = || Lock::new().to_world(body);
    assert_names(world.add_constraint(lock().max_force(NAN)), "max force");
    assert_names(world.add_constraint(lock().break_force(-1.0)), "break force");
    assert_names(world.add_constraint(lock().break_torque(NAN)), "break torque");
    assert_names(world.add_constraint(lock().softness(Softness::from_frequency(-1.0, 1.0))), "hertz");
    assert_eq!(world.constraints().count(), 0);
}

#[test]
fn a_refused_edit_leaves_the_constraint_as_it_was() {
    let mut world = jostle2d::world().build().unwrap();
    let body = world.add_body(disc(ORIGIN)).unwrap();
    let id = world.add_constraint(Revolute::at(ORIGIN).limits(-1.0, 1.0).to_world(body)).unwrap();
    let mut hinge = world.constraint_mut(id).unwrap();
    let before: Vec<_> = hinge.get().equations().collect();
    assert_names(hinge.edit(|hinge: &mut Revolute| hinge.limits = Some([2.0, 1.0])), "limits");
    assert_names(hinge.edit(|gear: &mut Gear| gear.ratio = 2.0), "kind");
    assert_names(hinge.set_max_force(-1.0), "max force");
    assert_names(hinge.set_equation_enabled("piont", false), "equation");
    assert_names(hinge.set_equation_softness("point", Softness::new(NAN, 0.0)), "stiffness");
    assert_eq!(hinge.get().equations().collect::<Vec<_>>(), before);
    assert_eq!(hinge.get().get::<Revolute>().unwrap().limits, Some([-1.0, 1.0]));
}
