//! One step against the formula as it is published.

use jostle2d_dynamics::{ContactMaterial, Softness};
use jostle2d_solver_spook::Spook;
use jostle2d_world::{Body, Shape, World};

#[test]
fn a_soft_contact_takes_the_spook_impulse() {
    let (k, d, h, mass, gravity, error, rate) = (5000.0, 3.0, 1.0 / 60.0, 2.0, -10.0, -0.05, -0.4);
    let mut world = World::builder(Spook::default()).gravity([0.0, gravity]).build().unwrap();
    world.set_default_contact_material(ContactMaterial::new().softness(Softness::from_relaxation(k, d))).unwrap();
    world.add_body(Body::fixed().shape(Shape::plane())).unwrap();
    let ball = Body::dynamic().mass(mass).position([0.0, 0.5 + error]).velocity([0.0, rate]);
    let ball = world.add_body(ball.shape(Shape::circle(0.5))).unwrap();
    world.step();

    let (a, b) = (4.0 / (h * (1.0 + 4.0 * d)), 4.0 * d / (1.0 + 4.0 * d));
    let epsilon = 4.0 / (h * h * k * (1.0 + 4.0 * d));
    let impulse = (-a * error - b * rate - h * gravity) / (1.0 / mass + epsilon);
    let (found, expected) = (world.body(ball).unwrap().velocity().y, rate + h * gravity + impulse / mass);
    assert!((found - expected).abs() < 1e-4, "found {found}, expected {expected}");
}
