//! Motion that nothing should slow.

use jostle2d_constraints::Revolute;
use jostle2d_world::{Body, Connect, Shape};

use crate::{path, world};

#[test]
fn a_pendulum_keeps_swinging() {
    let mut world = world();
    let bob = world.add_body(Body::dynamic().position([2.0, 0.0]).shape(Shape::circle(0.5))).unwrap();
    world.add_constraint(Revolute::at([0.0, 0.0]).to_world(bob)).unwrap();
    let highest = path(&mut world, bob, 1800)[1560..].iter().map(|place| place.y).fold(f32::MIN, f32::max);
    assert!(highest.abs() < 0.06, "after 30 s it swings to {highest} m from where it started");
}

#[test]
fn shapes_glide_over_the_joins_of_a_chain() {
    for shape in [Shape::rectangle(1.0, 1.0), Shape::circle(0.5), Shape::capsule(1.0, 0.5)] {
        let mut world = world();
        world.add_body(Body::fixed().shape(Shape::chain((-4..80i8).map(|x| [0.5 * f32::from(x), 0.0])))).unwrap();
        let glider = Body::dynamic().position([0.0, 0.5]).velocity([6.0, 0.0]).shape(shape.friction(0.0));
        let glider = world.add_body(glider).unwrap();
        let path = path(&mut world, glider, 300);
        assert!(path.iter().all(|place| (place.y - 0.5).abs() < 5e-3), "it hopped or sank");
        assert!((path[299].x - 30.0).abs() < 0.03, "it got to {}", path[299].x);
    }
}
