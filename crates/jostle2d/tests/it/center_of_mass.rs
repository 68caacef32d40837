//! An edit that moves a body's centre of mass leaves the velocity of each of its points alone.

use jostle2d::prelude::*;

use crate::support::{Shorthands, assert_at, assert_near, between, weightless};

/// Two balls, `arm` to the left and to the right of the origin.
fn dumb_bell(body: Body, arm: Real, density: Real) -> Body {
    [-arm, arm]
        .into_iter()
        .fold(body, |body, x| body.shape(Shape::circle(0.2 * arm).position([x, 0.0]).density(density)))
}

#[test]
fn half_a_spinning_dumb_bell_flies_off_along_its_tangent() {
    for (arm, density, spin, rate) in [(1.0, 1.0, 2.0, 60), (0.05, 1e4, -9.0, 240), (20.0, 0.01, 0.5, 30)] {
        let mut world = jostle2d::world().gravity([0.0; 2]).dt(1.0 / rate as Real).build().unwrap();
        let body = world.add(dumb_bell(Body::dynamic().angular_velocity(spin), arm, density));
        world.remove_shape(world.first_shape(body));
        world.run(rate);
        assert_at(world.get(body).center_of_mass(), [arm, spin * arm], 1e-4 * arm);
        assert_near(world.get(body).angular_velocity(), spin, 1e-5);
    }
}

#[test]
fn every_edit_keeps_the_velocity_of_every_point() {
    let edits: [fn(&mut World, BodyId); 7] = [
        |world, body| assert!(world.remove_shape(world.first_shape(body))),
        |world, body| _ = world.edit(body).add_shape(Shape::circle(1.0).position([0.5, 2.0])).unwrap(),
        |world, body| world.edit_shape(body).set_density(7.0).unwrap(),
        |world, body| world.edit_shape(body).set_offset(Pose::new([0.0, 3.0], 1.0)).unwrap(),
        |world, body| world.edit_shape(body).set_geometry(Geometry::circle(2.0).unwrap()).unwrap(),
        |world, body| world.edit(body).scale([2.0, 2.0]).unwrap(),
        |world, body| {
            let is_dynamic = world.get(body).body_type() == BodyType::Dynamic;
            world.edit(body).set_body_type(if is_dynamic { BodyType::Kinematic } else { BodyType::Dynamic }).unwrap();
        },
    ];
    let mut random = fastrand::Rng::with_seed(14);
    for start in [Body::dynamic(), Body::dynamic().mass(50.0), Body::dynamic().enabled(false), Body::kinematic()] {
        for edit in edits {
            let [x, y, angle, spin] = [(); 4].map(|()| between(&mut random, -3.0, 3.0));
            let start = start.clone().position([y, x]).angle(angle).velocity([x, y]).angular_velocity(spin);
            let mut world = weightless();
            let body = world.add(dumb_bell(start, 2.0, 1.0).shape(Shape::circle(0.5).position([1.0, 1.0])));
            let points = [[0.0, 0.0], [4.0, -1.0]];
            let before = points.map(|point| world.get(body).velocity_at(point));
            edit(&mut world, body);
            (0..2).for_each(|index| assert_at(world.get(body).velocity_at(points[index]), before[index], 1e-4));
        }
    }
}

#[test]
fn a_locked_axis_stays_still() {
    let mut world = weightless();
    let start = Body::dynamic().angle(std::f32::consts::FRAC_PI_6).angular_velocity(2.0).locks(Locks::Y);
    let body = world.add(dumb_bell(start, 1.0, 1.0));
    world.remove_shape(world.first_shape(body));
    assert_at(world.get(body).velocity(), [-1.0, 0.0], 1e-5);
}

#[test]
fn a_given_centre_and_inertia_decide_how_a_blow_turns_a_body() {
    for (mass, inertia) in [(2.0, 5.0), (0.01, 1e-4), (900.0, 4e4)] {
        let mut world = crate::support::weightless();
        let body = Body::dynamic().mass(mass).shape(Shape::rectangle(4.0, 1.0));
        let [built, edited] =
            [body.clone().center_of_mass([1.0, 0.0]).inertia(inertia), body].map(|body| world.add(body));
        world.edit(edited).set_center_of_mass(Some(Vector::new(1.0, 0.0))).unwrap();
        world.edit(edited).set_inertia(inertia).unwrap();
        for body in [built, edited] {
            world.edit(body).apply_impulse_at([0.0, inertia], [3.0, 0.0]).unwrap();
            assert_eq!((world.get(body).center_of_mass(), world.get(body).position()), (Vector::x(), Vector::zeros()));
            assert!((world.get(body).angular_velocity() - 2.0).abs() < 1e-5);
        }
        assert!(world.edit(built).set_inertia(0.0).is_err());
        world.edit(built).set_inertia(None).and(world.edit(built).set_center_of_mass(None)).unwrap();
        assert!((world.get(built).inertia() / mass - 17.0 / 12.0).abs() < 1e-5);
    }
}

#[test]
fn a_weighted_ball_rights_itself() {
    let (mut world, _) = crate::support::grounded();
    let toy = Body::dynamic().position([0.0, 0.5]).angle(2.0).center_of_mass([0.0, -0.3]).angular_damping(3.0);
    let toy = world.add(toy.shape(Shape::circle(0.5).friction(1.0)));
    world.run(900);
    assert!(world.get(toy).angle().abs() < 0.02 && (world.get(toy).center_of_mass().y - 0.2).abs() < 0.005);
}
