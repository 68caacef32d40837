//! A bad value is refused by the call that brings it, with an error that names it.

use jostle2d::Result;
use jostle2d::prelude::*;

use crate::support::{Shorthands, ball, grounded, weightless};

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, start: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.starts_with(start), "{message:?} should start with {start:?}");
}

#[test]
fn bad_settings() {
    assert_refused(jostle2d::world().dt(0.0).build(), "dt must be above zero");
    assert_refused(jostle2d::world().gravity([0.0, Real::NAN]).build(), "gravity must be a finite number");
    assert_refused(jostle2d::world().units_per_meter(Real::NAN).build(), "units per meter must be");
    assert_refused(jostle2d::world().max_steps(0).build(), "max steps must be above zero");
    assert_refused(jostle2d::world().sleep_speed(-1.0).build(), "sleep speed must not be negative");
    assert_refused(Executor::with_threads(0), "threads must be");
}

#[test]
fn bad_bodies_leave_nothing_behind() {
    let mut world = weightless();
    let with = |shape: Shape| ball(0.0, 0.0).shape(shape);
    for (body, message) in [
        (ball(Real::NAN, 0.0), "position must be a finite number"),
        (ball(0.0, 0.0).angle(Real::INFINITY), "angle must be a finite number"),
        (ball(0.0, 0.0).mass(0.0), "mass must be above zero"),
        (ball(0.0, 0.0).linear_damping(-1.0), "linear damping must not be negative"),
        (Body::dynamic(), "mass must be given"),
        (Body::dynamic().shape(Shape::line(1.0)), "mass must be given"),
        (with(Shape::circle(-1.0)), "radius must be above zero"),
        (with(Shape::rectangle(1.0, 0.0)), "height must be above zero"),
        (with(Shape::convex([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]])), "vertices must enclose an area"),
        (with(Shape::circle(1.0).friction(-0.1)), "friction must not be negative"),
        (with(Shape::circle(1.0).angle(Real::NAN)), "angle must be a finite number"),
        (with(Shape::plane()), "a plane must be on a static or kinematic body"),
    ] {
        assert_refused(world.add_body(body), message);
    }
    assert_eq!(world.stats(), weightless().stats());
}

#[test]
fn terrain_on_a_dynamic_body_is_named() {
    for (shape, name) in [
        (Shape::plane(), "plane"),
        (Shape::chain([[0.0, 0.0], [1.0, 0.0]]), "chain"),
        (Shape::heightfield([0.0, 1.0], 1.0), "heightfield"),
        (Shape::grid(2, 2, [1.0, 1.0], |_, _| true), "grid"),
    ] {
        let error = weightless().add_body(Body::dynamic().shape(shape)).unwrap_err();
        assert_eq!(error.to_string(), format!("a {name} must be on a static or kinematic body"));
    }
}

#[test]
fn the_bad_shape_of_a_compound_is_named() {
    let mut world = weightless();
    let square = || Shape::rectangle(1.0, 1.0);
    let around = |body: Body, shape| body.shape(square()).shape(shape).shape(square());
    let error = world.add_body(around(Body::dynamic(), Shape::circle(-1.0))).unwrap_err();
    assert_eq!(error.to_string(), "radius must be above zero, in the body's shape at index 1");

    let ground = world.add(around(Body::fixed(), Shape::plane()));
    assert_eq!(world.edit(ground).set_body_type(BodyType::Dynamic).unwrap_err().shape_index(), Some(1));
    let round = world.add(around(Body::dynamic(), Shape::circle(1.0)));
    assert_eq!(world.edit(round).scale([1.0, 2.0]).unwrap_err().shape_index(), Some(1));
    assert_eq!(world.add_body(around(Body::dynamic(), square()).mass(0.0)).unwrap_err().shape_index(), None);
}

#[test]
fn bad_edits() {
    let (mut world, ground) = grounded();
    let body = world.add(ball(0.0, 1.0));
    assert_refused(world.edit(body).set_velocity([Real::NAN, 0.0]), "velocity must be a finite number");
    assert_refused(world.edit(body).apply_force_at([1.0, 0.0], [Real::NAN, 0.0]), "point must be a finite number");
    assert_refused(world.edit(body).set_mass(-1.0), "mass must be above zero");
    assert_refused(world.edit(ground).set_body_type(BodyType::Dynamic), "a plane must be");
    assert_refused(world.set_collision_between(body, body, false), "a pair must be of two different bodies");
    let slippery = ContactMaterial::new().friction(-1.0);
    assert_refused(world.set_contact_material("a", "b", slippery), "friction must not be negative");
    assert_eq!((world.contact_material("a", "b"), world.get(ground).body_type()), (None, BodyType::Static));
}

#[test]
fn bad_constraints() {
    let mut world = weightless();
    let body = world.add(ball(0.0, 0.0));
    let hinge = || Revolute::at([0.0, 0.0]);
    for (connection, word) in [
        (hinge().between(body, body), "different"),
        (hinge().limits(1.0, -1.0).to_world(body), "limits"),
        (Revolute::at([Real::NAN, 0.0]).to_world(body), "anchor"),
        (hinge().motor(Motor::speed(1.0, -1.0)).to_world(body), "force"),
        (hinge().to_world(body).break_force(Real::NAN), "break force"),
    ] {
        let message = world.add_constraint(connection).unwrap_err().to_string();
        assert!(message.contains(word), "{message:?} should mention {word:?}");
    }
    assert_eq!(world.constraints().count(), 0);
}

#[test]
fn stale_ids_find_nothing_even_when_their_slot_is_taken_again() {
    let mut world = weightless();
    let build = |world: &mut World| {
        let body = world.add(ball(0.0, 0.0));
        (body, world.first_shape(body), world.add_constraint(Revolute::at([0.0, 0.0]).to_world(body)).unwrap())
    };
    let (body, shape, hinge) = build(&mut world);
    assert_eq!(BodyId::from_bits(body.to_bits()), body);
    assert!(world.remove_body(body));
    build(&mut world);
    assert!(world.body(body).is_none() && world.shape(shape).is_none() && world.constraint(hinge).is_none());
    assert!(!world.remove_body(body) && !world.remove_shape(shape) && !world.remove_constraint(hinge));
    assert_refused(world.body_mut(body), "no such body");
    assert_refused(world.shape_mut(shape), "no such shape");
    assert_refused(world.constraint_mut(hinge), "no such constraint");
    assert_eq!([world.stats().bodies, world.stats().shapes, world.stats().constraints], [1; 3]);
}
