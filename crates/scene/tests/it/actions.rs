//! Each action does what it says, at its step.

use jostle2d_dynamics::BodyType;
use jostle2d_math::Vector;
use jostle2d_scene::Player;

use crate::{assert_near, load, play};

/// A weightless disc of 2 kg and 1 kg·m², with `more` as further top-level keys.
fn disc(more: &str, actions: &[(u32, &str)]) -> Player {
    let actions: Vec<_> = actions.iter().map(|(step, rest)| format!(r#"{{"step": {step}, "do": {rest}}}"#)).collect();
    load(&format!(
        r#"{{"world": {{"gravity": [0, 0], "dt": 0.1}}, {more} "actions": [{}],
            "bodies": [{{"name": "disc", "mass": 2, "shapes": [{{"type": "circle", "radius": 1}}]}}]}}"#,
        actions.join(",")
    ))
    .unwrap()
}

#[track_caller]
fn assert_motion(player: &Player, [x, y, angular]: [f32; 3]) {
    let disc = player.body("disc").unwrap();
    assert_near(disc.velocity().x, x);
    assert_near(disc.velocity().y, y);
    assert_near(disc.angular_velocity(), angular);
}

#[test]
fn an_action_comes_after_its_steps_and_before_the_next() {
    let mut player = disc("", &[(3, r#""apply_impulse", "body": "disc", "impulse": [2, 0], "point": [0, 0.5]"#)]);
    play(&mut player, 3);
    assert_motion(&player, [0.0; 3]);
    play(&mut player, 1);
    assert_motion(&player, [1.0, 0.0, -1.0]);
    assert_near(player.body("disc").unwrap().position().x, 0.1);
}

#[test]
fn actions_go_by_step_and_then_in_file_order() {
    let impulse = r#""apply_impulse", "body": "disc", "impulse": [8, 0]"#;
    let set_mass = r#""set_mass", "body": "disc", "mass": 8"#;
    let mut player = disc("", &[(1, impulse), (0, impulse), (0, set_mass)]);
    play(&mut player, 2);
    assert_motion(&player, [4.0 + 1.0, 0.0, 0.0]);
}

#[test]
fn forces_are_held_for_their_steps_and_add_up() {
    let long = r#""apply_force", "body": "disc", "force": [0, 4], "steps": 5"#;
    let mut player = disc("", &[(0, long), (1, r#""apply_force", "body": "disc", "force": [0, 2], "torque": 3"#)]);
    play(&mut player, 9);
    assert_motion(&player, [0.0, 1.0 + 0.1, 0.3]);
}

#[test]
fn setting_one_part_keeps_the_other() {
    let mut player = disc(
        "",
        &[
            (0, r#""set_velocity", "body": "disc", "velocity": [1, 0], "angular_velocity": 9"#),
            (0, r#""set_velocity", "body": "disc", "angular_velocity": 2"#),
            (0, r#""set_position", "body": "disc", "position": [9, 9], "angle": 9"#),
            (0, r#""set_position", "body": "disc", "angle": 1"#),
            (0, r#""set_position", "body": "disc", "position": [5, 6]"#),
        ],
    );
    play(&mut player, 1);
    let disc = player.body("disc").unwrap();
    assert!((disc.position() - Vector::new(5.1, 6.0)).norm() < 1e-4);
    assert_near(disc.angle(), 1.2);
}

#[test]
fn a_kinematic_body_keeps_its_velocity_and_ignores_gravity() {
    let actions =
        [(0, r#""set_gravity", "gravity": [10, 0]"#), (2, r#""set_type", "body": "disc", "type": "kinematic""#)];
    let mut player = disc("", &actions);
    play(&mut player, 6);
    assert_eq!(player.body("disc").unwrap().body_type(), BodyType::Kinematic);
    assert_motion(&player, [2.0, 0.0, 0.0]);
}

#[test]
fn an_action_that_changes_nothing_still_wakes() {
    for action in [r#""set_gravity", "gravity": [0, 0]"#, r#""apply_force", "body": "disc""#] {
        let mut player = disc("", &[(20, action)]);
        play(&mut player, 20);
        assert!(player.body("disc").unwrap().is_asleep());
        play(&mut player, 1);
        assert!(!player.body("disc").unwrap().is_asleep(), "{action}");
    }
}

#[test]
fn bodies_stay_in_order_of_creation_and_a_new_one_inherits_no_force() {
    let mut player = disc(
        "",
        &[
            (0, r#""add_body", "body": {"name": "second"}"#),
            (0, r#""apply_force", "body": "disc", "force": [1, 0], "steps": 99"#),
            (1, r#""remove_body", "body": "disc""#),
            (1, r#""add_body", "body": {"name": "disc", "mass": 1}"#),
        ],
    );
    let first = player.body("disc").unwrap().user_data();
    play(&mut player, 3);
    assert_eq!(player.bodies().map(|(name, _)| name).collect::<Vec<_>>(), ["second", "disc"]);
    assert_eq!((player.body_name(first), player.body_name(3)), (Some("disc"), None));
    assert_motion(&player, [0.0; 3]);
}

const AXLE: &str = r#""constraints": [{"name": "axle", "type": "revolute", "body_b": "disc", "anchor": [0, 0]}],"#;
const DRIVE: &str = r#""set_motor", "constraint": "axle", "motor": {"speed": 3, "max_force": 1000}"#;

#[test]
fn a_motor_is_set_and_its_hinge_removed() {
    let mut player = disc(AXLE, &[(0, DRIVE), (2, r#""remove_constraint", "constraint": "axle""#)]);
    play(&mut player, 3);
    assert_motion(&player, [0.0, 0.0, 3.0]);
    assert_eq!(player.world().constraints().count(), 0);
}

#[test]
fn actions_on_what_the_caller_removed_do_nothing() {
    let mut player = disc(AXLE, &[(0, DRIVE), (0, r#""set_mass", "body": "disc", "mass": 1"#)]);
    let id = player.body("disc").unwrap().id();
    player.world_mut().remove_body(id);
    assert_eq!(player.step(), Ok(()));
    assert_eq!(player.bodies().count(), 0);
}

#[test]
fn a_clone_goes_on_as_the_original_does() {
    let push = r#""apply_force", "body": "disc", "force": [1, 2], "steps": 6"#;
    let mut player = disc("", &[(1, push), (5, r#""add_body", "body": {"name": "dot", "mass": 1}"#)]);
    play(&mut player, 3);
    let mut clone = player.clone();
    play(&mut player, 7);
    play(&mut clone, 7);
    assert_eq!(clone.world().state_hash(), player.world().state_hash());
}
