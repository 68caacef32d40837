//! Constraints, springs and softness reach the engine as the file gives them.

use jostle2d_constraints::{Distance, Gear, LinearSpring, Motor, Prismatic, Pulley, RotationalSpring, Target, Wheel};
use jostle2d_dynamics::{ContactMaterial, Softness};
use jostle2d_scene::{Player, Scene};
use jostle2d_world::ConstraintRef;

use crate::{assert_near, assert_refused, load, play};

/// A weightless disc at (3, 4), with one entry called "j" in `list`.
fn joined(list: &str, keys: &str, actions: &str) -> String {
    format!(
        r#"{{"world": {{"gravity": [0, 0]}}, "{list}": [{{"name": "j", "body_b": "b", {keys}}}], "actions": [{actions}],
            "bodies": [{{"name": "b", "mass": 1, "position": [3, 4], "shapes": [{{"type": "circle", "radius": 1}}]}}]}}"#
    )
}

fn only(player: &Player) -> ConstraintRef<'_> {
    player.world().constraints().next().unwrap()
}

fn built<C: jostle2d_constraints::Constraint>(list: &str, keys: &str) -> C {
    only(&load(&joined(list, keys, "")).unwrap()).get::<C>().unwrap().clone()
}

const RAIL: &str = r#""anchor": [3, 4], "axis": [0, 2]"#;

#[test]
fn each_type_gets_its_values_and_defaults() {
    let motor = r#""motor": {"speed": 1, "max_force": 2, "target": 3}"#;
    let slider: Prismatic =
        built("constraints", &format!(r#""type": "prismatic", {RAIL}, "lock_rotation": false, {motor}"#));
    assert_eq!((slider.locks_rotation, slider.motor), (false, Some(Motor::position(3.0, 1.0, 2.0))));
    let wheel: Wheel = built("constraints", &format!(r#""type": "wheel", {RAIL}, "stiffness": 9, "limits": [-1, 2]"#));
    assert_eq!((wheel.suspension, wheel.limits), (Softness::new(9.0, 0.0), Some([-1.0, 2.0])));
    assert_eq!(built::<Distance>("constraints", r#""type": "distance""#).length, Some(5.0));
    assert_eq!(built::<Gear>("constraints", r#""type": "gear""#).ratio, 1.0);
    let pulley = r#""type": "pulley", "ground_anchor_a": [0, 1], "ground_anchor_b": [3, 6], "ratio": 2"#;
    assert_eq!(built::<Pulley>("constraints", pulley).length, Some(1.0 + 2.0 * 2.0));
    let coil: LinearSpring = built("springs", r#""type": "linear", "stiffness": 7, "local_anchor_b": [0, -4]"#);
    assert_eq!((coil.stiffness, coil.damping, coil.rest_length), (7.0, 0.0, Some(3.0)));
    let twist: RotationalSpring =
        built("springs", r#""type": "rotational", "stiffness": 7, "damping": 2, "rest_angle": 1"#);
    assert_eq!((twist.stiffness, twist.damping, twist.rest_angle), (7.0, 2.0, 1.0));
}

#[test]
fn softness_and_the_force_cap_reach_the_constraint() {
    for (keys, softness) in [
        (r#""stiffness": 5, "damping": 2"#, Softness::new(5.0, 2.0)),
        (r#""stiffness": 5, "relaxation": 2"#, Softness::from_relaxation(5.0, 2.0)),
        (r#""hertz": 5, "damping_ratio": 2"#, Softness::from_frequency(5.0, 2.0)),
    ] {
        let player =
            load(&joined("constraints", &format!(r#""type": "lock", "max_force": 8, "softness": {{{keys}}}"#), ""))
                .unwrap();
        assert_eq!((only(&player).softness(), only(&player).max_force()), (softness, 8.0));
        let hand: Target =
            built("constraints", &format!(r#""type": "target", "anchor": [3, 4], "softness": {{{keys}}}"#));
        assert_eq!(hand.softness, softness);
    }
}

#[test]
fn set_motor_drives_each_type_that_has_one() {
    let action = r#"{"step": 60, "do": "set_motor", "constraint": "j", "motor": {"speed": 2, "max_force": 1000}}"#;
    for (keys, speed, spin) in [
        (r#""type": "revolute", "anchor": [3, 4]"#.to_owned(), 0.0, 2.0),
        (format!(r#""type": "prismatic", {RAIL}"#), 2.0, 0.0),
        (format!(r#""type": "wheel", {RAIL}, "stiffness": 1"#), 0.0, 2.0),
        (r#""type": "distance""#.to_owned(), 2.0, 0.0),
    ] {
        let mut player = load(&joined("constraints", &keys, action)).unwrap();
        play(&mut player, 70);
        assert_near(player.body("b").unwrap().velocity().norm(), speed);
        assert_near(player.body("b").unwrap().angular_velocity(), spin);
    }
}

#[test]
fn an_unchanged_motor_still_wakes_its_body() {
    let motor = r#""motor": {"speed": 0, "max_force": 1}"#;
    let action = format!(r#"{{"step": 60, "do": "set_motor", "constraint": "j", {motor}}}"#);
    let mut player =
        load(&joined("constraints", &format!(r#""type": "prismatic", {RAIL}, {motor}"#), &action)).unwrap();
    play(&mut player, 60);
    assert!(player.body("b").unwrap().is_asleep());
    play(&mut player, 1);
    assert!(!player.body("b").unwrap().is_asleep());
}

#[test]
fn a_target_drags_and_can_be_moved() {
    let action = r#"{"step": 120, "do": "set_target", "constraint": "j", "target": [-1, 4]}"#;
    let mut player =
        load(&joined("constraints", r#""type": "target", "anchor": [3, 4], "target": [5, 4]"#, action)).unwrap();
    for x in [5.0, -1.0] {
        play(&mut player, 120);
        assert_near(player.body("b").unwrap().position().x, x);
    }
}

#[test]
fn a_spring_collides_and_can_be_removed_by_name() {
    let action = r#"{"step": 1, "do": "remove_constraint", "constraint": "j"}"#;
    let mut player = load(&joined("springs", r#""type": "linear", "stiffness": 1"#, action)).unwrap();
    assert!(only(&player).collide_connected());
    assert_eq!(player.constraint_name(only(&player).user_data()), Some("j"));
    play(&mut player, 2);
    assert_eq!(player.world().constraints().count(), 0);
}

#[test]
fn contact_softness_and_solver_settings_are_read() {
    let text = r#"{"world": {"contact_material": {"stiffness": 900}, "solver": {"name": "x", "island_splitting": false}},
        "contact_materials": [{"materials": ["a", "b"], "friction_stiffness": 50, "friction_relaxation": 2}]}"#;
    let (scene, player, plain) = (Scene::from_json(text).unwrap(), load(text).unwrap(), ContactMaterial::new());
    assert_eq!((scene.solver().name.as_deref(), scene.solver().island_splitting), (Some("x"), Some(false)));
    assert_eq!(player.world().default_contact_material(), plain.softness(Softness::from_relaxation(900.0, 4.0)));
    let grip = plain.friction_softness(Softness::from_relaxation(50.0, 2.0));
    assert_eq!(player.world().contact_material("b", "a"), Some(grip));
}

#[test]
fn keys_that_make_no_sense_together_are_refused() {
    let refused = |keys: &str, path, cause| assert_refused(&joined("constraints", keys, ""), path, cause);
    refused(r#""type": "lock", "softness": {"hertz": 1, "damping": 1}"#, "constraints[0].softness", "damping_ratio");
    let motor = |speed| format!(r#""motor": {{"speed": {speed}, "max_force": 1, "target": 0}}"#);
    refused(&format!(r#""type": "distance", {}"#, motor(-1)), "constraints[0].motor.speed", "top speed");
    refused(&format!(r#""type": "distance", "length": 1, {}"#, motor(1)), "constraints[0]", "not both");
    let spring = r#""type": "linear", "stiffness": 1, "softness": {"stiffness": 1, "damping": 1}"#;
    assert_refused(&joined("springs", spring, ""), "springs[0].softness", "in its place");
    let action = r#"{"step": 0, "do": "set_target", "constraint": "j", "target": [0, 0]}"#;
    assert_refused(&joined("constraints", r#""type": "lock""#, action), "actions[0].constraint", "\"target\"");
    assert_refused(
        r#"{"world": {"contact_material": {"relaxation": 1}}}"#,
        "world.contact_material.relaxation",
        "needs",
    );
    assert_refused(r#"{"world": {"solver": {"iterations": 0}}}"#, "world.solver.iterations", "a count from 1");
}
