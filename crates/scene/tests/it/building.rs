//! What a file says is what the world holds.

use std::f32::consts::PI;

use jostle2d_collision::Filter;
use jostle2d_constraints::{Motor, Revolute};
use jostle2d_dynamics::{BodyType, Locks};
use jostle2d_geometry::Geometry;
use jostle2d_math::{Pose, Vector};

use crate::{assert_near, assert_refused, load, play};

#[test]
fn settings_reach_the_world() {
    let player = load(r#"{"world": {"gravity": [1, 2], "dt": 0.01, "sleep": false}}"#).unwrap();
    let world = player.world();
    assert_eq!((world.gravity(), world.dt(), world.allows_sleep()), (Vector::new(1.0, 2.0), 0.01, false));
}

#[test]
fn units_do_not_scale_the_default_gravity() {
    let player = load(r#"{"world": {"units_per_meter": 50}}"#).unwrap();
    assert_eq!((player.world().units_per_meter(), player.world().gravity()), (50.0, Vector::new(0.0, -9.82)));
}

#[test]
fn the_type_follows_mass_and_density() {
    let player = load(
        r#"{"bodies": [{}, {"mass": 0}, {"mass": 2}, {"mass": 2, "type": "kinematic"},
            {"shapes": [{"type": "circle", "radius": 1}]}, {"shapes": [{"type": "circle", "radius": 1, "density": 3}]}]}"#,
    )
    .unwrap();
    let types: Vec<_> = player.bodies().map(|(_, body)| body.body_type()).collect();
    let (fixed, dynamic) = (BodyType::Static, BodyType::Dynamic);
    assert_eq!(types, [fixed, fixed, dynamic, BodyType::Kinematic, fixed, dynamic]);
    assert_near(player.body("5").unwrap().mass(), 3.0 * PI);
}

#[test]
fn every_key_of_a_body_arrives() {
    let player = load(
        r#"{"bodies": [
            {"mass": 6, "position": [1, 2], "angle": 0.5, "velocity": [3, 0], "angular_velocity": 5, "fixed_y": true,
             "linear_damping": 0.1, "angular_damping": 0.2, "gravity_scale": -1, "bullet": true, "allow_sleep": false,
             "shapes": [{"type": "line", "length": 2}]},
            {"mass": 1, "fixed_x": true, "fixed_rotation": true, "asleep": true}]}"#,
    )
    .unwrap();
    let (a, b) = (player.body("0").unwrap(), player.body("1").unwrap());
    assert_eq!((a.position(), a.angle()), (Vector::new(1.0, 2.0), 0.5));
    assert_eq!((a.velocity(), a.angular_velocity()), (Vector::new(3.0, 0.0), 5.0));
    assert_eq!((a.mass(), a.linear_damping(), a.angular_damping(), a.gravity_scale()), (6.0, 0.1, 0.2, -1.0));
    assert_near(a.inertia(), 2.0);
    assert_eq!((a.locks(), a.is_bullet(), a.allows_sleep(), a.is_asleep()), (Locks::Y, true, false, false));
    let locks = Locks::X | Locks::ROTATION;
    assert_eq!((b.locks(), b.is_bullet(), b.allows_sleep(), b.is_asleep()), (locks, false, true, true));
}

#[test]
fn every_key_of_a_shape_arrives() {
    let player = load(
        r#"{"bodies": [{"type": "static", "shapes": [
            {"type": "box", "width": 2, "height": 3, "position": [4, 5], "angle": 1, "density": 7, "friction": 0.9,
             "restitution": 0.4, "material": "ice", "group": -1, "mask": 6},
            {"type": "capsule", "length": 2, "radius": 1},
            {"type": "chain", "vertices": [[0, 0], [1, 0], [0, 1]], "loop": true, "mask": -1, "sensor": false}]}],
            "contact_materials": [{"materials": ["ice", "steel"], "friction": 0.03}]}"#,
    )
    .unwrap();
    let shapes: Vec<_> = player.body("0").unwrap().shapes().collect();
    let forms: Vec<_> = shapes.iter().map(|shape| shape.geometry().form().clone()).collect();
    let ring = Geometry::closed_chain([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
    let expected = [Geometry::rectangle(2.0, 3.0), Geometry::capsule(2.0, 1.0), ring];
    assert_eq!(forms, expected.map(|geometry| geometry.unwrap().form().clone()));
    let values = |index: usize| {
        let shape = shapes[index];
        (shape.offset(), shape.density(), shape.friction(), shape.restitution(), shape.material(), shape.filter())
    };
    assert_eq!(values(0), (Pose::new([4.0, 5.0], 1.0), 7.0, 0.9, 0.4, Some("ice"), Filter::new(u32::MAX, 6)));
    assert_eq!(values(1), (Pose::IDENTITY, 1.0, 0.3, 0.0, None, Filter::new(1, u32::MAX)));
    assert_eq!(values(2), values(1));
    let material = player.world().contact_material("steel", "ice").unwrap();
    assert_eq!((material.friction, material.restitution), (Some(0.03), None));
}

#[test]
fn a_hinge_gets_its_anchors_drive_and_limits_of_strength() {
    let mut player = load(
        r#"{"bodies": [{"mass": 1, "position": [3, 1], "shapes": [{"type": "box", "width": 2, "height": 1}]}],
            "constraints": [{"type": "revolute", "body_b": "0", "local_anchor_a": [2, 1], "local_anchor_b": [-1, 0],
                "limits": [0, 1], "motor": {"speed": 2, "max_force": 1e30}, "break_force": 1e6, "break_torque": 1e38,
                "collide_connected": true}]}"#,
    )
    .unwrap();
    let joint = player.world().constraints().next().unwrap();
    assert_eq!((joint.break_force(), joint.break_torque(), joint.collide_connected()), (1e6, 1e38, true));
    assert_eq!(player.constraint_name(joint.user_data()), Some("0"));
    let hinge = joint.get::<Revolute>().unwrap();
    assert_eq!((hinge.limits, hinge.motor), (Some([0.0, 1.0]), Some(Motor::speed(2.0, 1e30))));
    play(&mut player, 15);
    let bar = player.body("0").unwrap();
    assert!((bar.angle() - 0.5).abs() < 0.05, "{}", bar.angle());
    assert!((bar.to_world([-1.0, 0.0]) - Vector::new(2.0, 1.0)).norm() < 0.02);
}

#[test]
fn the_engines_objections_have_their_place() {
    let dented = r#"{"name": "a", "shapes": [{"type": "convex", "vertices": [[0, 0], [2, 0], [1, 0.5], [1, 2]]}]}"#;
    assert_refused(&format!(r#"{{"bodies": [{dented}]}}"#), "bodies[0].shapes[0].vertices", "convex");
    let late = format!(r#"{{"actions": [{{"step": 9000, "do": "add_body", "body": {dented}}}]}}"#);
    assert_refused(&late, "actions[0].body.shapes[0].vertices", "convex");
    assert_refused(r#"{"world": {"dt": 1e9}}"#, "world.dt", "must be from");
    assert_refused(r#"{"world": {"units_per_meter": 1e9}}"#, "world.units_per_meter", "must be from");
    let overflow = r#"{"bodies": [{"mass": 1, "shapes": [{"type": "circle", "radius": 1}]}], "actions": [
        {"step": 9000, "do": "apply_impulse", "body": "0", "impulse": [1e18, 0], "point": [0, 1e18]}]}"#;
    assert_refused(overflow, "actions[0]", "finite");
}
