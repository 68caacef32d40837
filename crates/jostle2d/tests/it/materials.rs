//! Which friction and restitution a pair of shapes gets, read back from its motion.

use jostle2d::prelude::*;

use crate::support::{GRAVITY, Shorthands, assert_near, open_air};

fn world_of_ice() -> World {
    let mut world = open_air();
    world.add(Body::fixed().shape(Shape::plane().friction(0.1).restitution(0.2).material("ice")));
    world
}

/// From how much a sliding slab slows in half a second.
fn friction_on(world: &mut World, slab: BodyId) -> Real {
    let before = world.get(slab).velocity().x;
    world.run(30);
    (before - world.get(slab).velocity().x) / (0.5 * GRAVITY)
}

fn sliding_slab(material: &str) -> Body {
    let shape = Shape::rectangle(2.0, 0.2).friction(0.9).material(material);
    Body::dynamic().position([0.0, 0.1]).velocity([20.0, 0.0]).shape(shape)
}

#[track_caller]
fn assert_mixture(world: &World, material: &str, friction: Real, restitution: Real) {
    let mut sliding = world.clone();
    let slab = sliding.add(sliding_slab(material));
    assert_near(friction_on(&mut sliding, slab), friction, 0.01);

    let mut bouncing = world.clone();
    let ball = Body::dynamic().position([0.0, 1.0]).velocity([0.0, -4.0]).gravity_scale(0.0);
    let ball = bouncing.add(ball.shape(Shape::circle(0.5).restitution(0.5).material(material)));
    bouncing.run(20);
    assert_near(bouncing.get(ball).velocity().y / 4.0, restitution, 0.01);
}

#[test]
fn shapes_mix_by_the_geometric_mean_and_the_maximum() {
    assert_mixture(&world_of_ice(), "steel", 0.3, 0.5);
}

#[test]
fn a_contact_material_replaces_only_the_values_that_it_gives() {
    let mut world = world_of_ice();
    world.set_contact_material("steel", "ice", ContactMaterial::new().friction(0.05)).unwrap();
    world.set_contact_material("ice", "clay", ContactMaterial::new().restitution(0.0)).unwrap();
    assert_mixture(&world, "steel", 0.05, 0.5);
    assert_mixture(&world, "clay", 0.3, 0.0);
    assert_mixture(&world, "wood", 0.3, 0.5);
    assert_eq!(world.contact_material("ice", "steel"), Some(ContactMaterial::new().friction(0.05)));
    assert_eq!(world.contact_material("clay", "steel"), None);
}

#[test]
fn the_default_fills_in_what_a_contact_material_leaves_out() {
    let mut world = world_of_ice();
    world.set_contact_material("steel", "ice", ContactMaterial::new().friction(0.05)).unwrap();
    world.set_default_contact_material(ContactMaterial::new().friction(0.7).restitution(0.9)).unwrap();
    assert_mixture(&world, "steel", 0.05, 0.9);
    assert_mixture(&world, "wood", 0.7, 0.9);
}

#[test]
fn a_contact_in_progress_takes_up_each_change() {
    let mut world = world_of_ice();
    let slab = world.add(sliding_slab("steel"));
    world.run(5);
    world.edit_shape(slab).set_friction(0.4).unwrap();
    assert_near(friction_on(&mut world, slab), 0.2, 0.01);
    world.set_contact_material("ice", "steel", ContactMaterial::new().friction(0.6)).unwrap();
    assert_near(friction_on(&mut world, slab), 0.6, 0.01);
    world.edit_shape(slab).set_material(None);
    assert_near(friction_on(&mut world, slab), 0.2, 0.01);
}

#[test]
fn a_soft_contact_sinks_by_weight_over_stiffness_and_follows_a_change() {
    let mut world = world_of_ice();
    let ball = world.add(Body::dynamic().mass(2.0).position([0.0, 0.5]).shape(Shape::circle(0.5).material("foam")));
    for stiffness in [200.0, 400.0] {
        let material = ContactMaterial::new().restitution(0.0).softness(Softness::new(stiffness, 30.0));
        world.set_contact_material("ice", "foam", material).unwrap();
        world.run(180);
        assert_near(0.5 - world.get(ball).position().y, 2.0 * GRAVITY / stiffness, 0.005);
    }
}

#[test]
fn contact_materials_past_the_limit_are_refused_and_those_set_can_still_change() {
    let (mut world, names) = (world_of_ice(), (0..255).map(|number| number.to_string()).collect::<Vec<_>>());
    let pairs = names.iter().flat_map(|a| names.iter().map(move |b| (a, format!("{b}'"))));
    let accepted = pairs.filter(|(a, b)| world.set_contact_material(a, b, ContactMaterial::new()).is_ok()).count();
    assert!(accepted < 255 * 255 && world.contact_materials().count() == 65_000);
    world.set_contact_material("0", "0'", ContactMaterial::new().friction(0.1)).unwrap();
}
