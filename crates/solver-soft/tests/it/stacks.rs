//! Boxes on boxes.

use jostle2d_base::BodyId;
use jostle2d_world::{Body, Shape, World};

use crate::{path, world};

fn ground() -> World {
    let mut world = world();
    world.add_body(Body::fixed().position([0.0, -1.0]).shape(Shape::rectangle(200.0, 2.0).friction(0.6))).unwrap();
    world
}

fn add_box(world: &mut World, position: [f32; 2], mass: f32) -> BodyId {
    let shape = Shape::rectangle(1.0, 1.0).friction(0.6);
    world.add_body(Body::dynamic().position(position).mass(mass).shape(shape)).unwrap()
}

#[track_caller]
fn assert_stands(mut world: World, steps: u32, limit: f32) {
    let starts: Vec<_> = world.bodies().map(|body| body.position()).collect();
    (0..steps).for_each(|_| world.step());
    for (body, start) in world.bodies().zip(starts) {
        let moved = (body.position() - start).norm();
        assert!(moved < limit, "the box from {start:?} moved {moved} m");
    }
}

#[test]
fn a_tower_of_fifteen_stands() {
    let mut world = ground();
    for level in 0..15u8 {
        add_box(&mut world, [if level % 2 == 0 { 0.01 } else { -0.01 }, f32::from(level) + 0.5], 1.0);
    }
    assert_stands(world, 1200, 0.1);
}

#[test]
fn a_pyramid_on_a_base_of_twenty_stands() {
    let mut world = ground();
    for level in 0..20u8 {
        for column in 0..20 - level {
            add_box(&mut world, [f32::from(column) + 0.5 * f32::from(level), f32::from(level) + 0.5], 1.0);
        }
    }
    assert_stands(world, 600, 0.05);
}

#[test]
fn a_box_carries_a_hundred_times_its_weight() {
    let mut world = ground();
    add_box(&mut world, [0.0, 0.5], 1.0);
    let heavy = add_box(&mut world, [0.0, 1.5], 100.0);
    for place in &path(&mut world, heavy, 600)[60..] {
        assert!(place.x.hypot(place.y - 1.5) < 0.05, "{place:?}");
    }
}

#[test]
fn a_flat_landing_does_not_drift() {
    for height in [0.7, 3.0, 10.0] {
        let mut world = ground();
        let dropped = add_box(&mut world, [0.0, height], 2.0);
        let end = path(&mut world, dropped, 180)[179];
        assert!(end.x.abs() < 1e-3 && (end.y - 0.5).abs() < 5e-3, "from {height} m: {end:?}");
        assert!(world.body(dropped).unwrap().angle().abs() < 1e-3);
    }
}

#[test]
fn a_stack_with_very_stiff_contacts_is_calm() {
    use jostle2d_dynamics::{ContactMaterial, Softness};
    for stiffness in [1e4, 1e5, 1e6, 1e9] {
        let mut world = ground();
        let material = ContactMaterial::new().softness(Softness::from_relaxation(stiffness, 4.0));
        world.set_default_contact_material(material).unwrap();
        let top = [0.5, 1.5, 2.5, 3.5, 4.5, 5.5].map(|y| add_box(&mut world, [0.0, y], 1.0))[5];
        path(&mut world, top, 600);
        let speed = world.body(top).unwrap().velocity().norm();
        assert!(speed < 0.01, "at {stiffness} N/m the top moves at {speed} m/s");
    }
}
