//! Static friction, and rolling resistance.

use jostle2d::prelude::*;

use crate::support::{GRAVITY, Shorthands};

/// A shape on a plane of the same surface, with gravity tilted as on a slope of this gradient.
fn on_slope(gradient: Real, shape: Shape, surface: impl Fn(Shape) -> Shape, speed: Real) -> (World, BodyId, Real) {
    let pressing = GRAVITY / (1.0 + gradient * gradient).sqrt();
    let mut world = jostle2d::world().gravity([gradient * pressing, -pressing]).allow_sleep(false).build().unwrap();
    world.add(Body::fixed().shape(surface(Shape::plane())));
    let body = world.add(Body::dynamic().position([0.0, 0.5]).velocity([speed, 0.0]).shape(surface(shape)));
    (world, body, pressing)
}

#[test]
fn a_box_holds_by_the_static_coefficient_and_slides_by_the_kinetic_one() {
    let surface = |shape: Shape| shape.friction(0.3).static_friction(0.6);
    let (mut world, body, _) = on_slope(0.5, Shape::rectangle(4.0, 1.0), surface, 0.0);
    world.run(120);
    assert!(world.get(body).position().x.abs() < 0.002);
    for (gradient, speed) in [(0.5, 0.2), (0.7, 0.0)] {
        let (mut world, body, pressing) = on_slope(gradient, Shape::rectangle(4.0, 1.0), surface, speed);
        world.run(120);
        let truth = speed + 2.0 * pressing * (gradient - 0.3);
        assert!((world.get(body).velocity().x / truth - 1.0).abs() < 0.015, "gradient {gradient}");
    }
}

#[test]
fn a_rolling_disc_slows_at_two_thirds_of_resistance_times_gravity_and_stops() {
    let (mut world, disc, _) =
        on_slope(0.0, Shape::circle(0.5), |shape| shape.friction(1.0).rolling_resistance(0.15), 3.0);
    world.edit(disc).set_angular_velocity(-6.0).unwrap();
    world.run(120);
    assert!((world.get(disc).velocity().x - 1.0).abs() < 0.02);
    world.run(120);
    assert!(world.get(disc).velocity().norm() < 1e-3 && (world.get(disc).position().x - 4.5).abs() < 0.07);
}

#[test]
fn a_disc_stays_on_a_slope_gentler_than_its_rolling_resistance() {
    let surface = |shape: Shape| shape.friction(1.0).rolling_resistance(0.2);
    let (mut world, disc, _) = on_slope(0.15, Shape::circle(0.5), surface, 0.0);
    world.run(120);
    let settled = world.get(disc).position();
    world.run(300);
    assert!(settled.x < 0.03 && (world.get(disc).position() - settled).norm() < 1e-3);

    let (mut world, disc, pressing) = on_slope(0.4, Shape::circle(0.5), surface, 0.0);
    world.run(180);
    assert!((world.get(disc).velocity().x / (3.0 * 2.0 / 3.0 * 0.2 * pressing) - 1.0).abs() < 0.03);
}

#[test]
fn a_contact_material_replaces_both() {
    let surface = |shape: Shape| shape.friction(0.3).static_friction(0.6).material("wood");
    let (mut world, body, _) = on_slope(0.5, Shape::rectangle(4.0, 1.0), surface, 0.0);
    world.set_contact_material("wood", "wood", ContactMaterial::new().static_friction(0.4)).unwrap();
    world.run(60);
    assert!(world.get(body).velocity().x > 1.5);
    let refused = world.set_contact_material("wood", "wood", ContactMaterial::new().rolling_resistance(-1.0));
    assert_eq!(refused.unwrap_err().to_string(), "rolling resistance must not be negative");
}

#[test]
fn static_friction_and_rolling_resistance_can_be_set_on_a_body_in_contact() {
    for (shape, gradient, friction) in [(Shape::rectangle(4.0, 1.0), 0.5, 0.3), (Shape::circle(0.5), 0.15, 1.0)] {
        let (mut world, body, _) = on_slope(0.0, shape, |shape| shape.friction(friction), 0.0);
        world.run(10);
        for id in world.bodies().map(|body| body.id()).collect::<Vec<_>>() {
            let mut shape = world.edit_shape(id);
            if friction < 1.0 { shape.set_static_friction(0.6) } else { shape.set_rolling_resistance(0.2) }.unwrap();
        }
        world.set_gravity([gradient * GRAVITY, -GRAVITY]).unwrap();
        world.run(120);
        assert!(world.get(body).position().x.abs() < 0.02, "{:?}", world.get(body));
    }
}
