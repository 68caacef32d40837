//! Names must stand for something at the step where they are used.

use jostle2d_constraints::{Constraint, Gear, RotationalSpring};
use jostle2d_scene::{Player, Scene};

use crate::{assert_refused, load};

fn with_actions(actions: &[(u32, &str)]) -> String {
    let actions: Vec<_> = actions.iter().map(|(step, rest)| format!(r#"{{"step": {step}, "do": {rest}}}"#)).collect();
    r#"{"bodies": [{"name": "ground", "shapes": [{"type": "plane"}]}, {"name": "ball", "mass": 1}, {"name": "mark"}],
        "constraints": [{"name": "weld", "type": "lock", "body_a": "ball", "body_b": "ground"}],
        "actions": [@]}"#
        .replace('@', &actions.join(","))
}

const REMOVE_BALL: &str = r#""remove_body", "body": "ball""#;
const ADD_BALL: &str = r#""add_body", "body": {"name": "ball"}"#;
const REMOVE_WELD: &str = r#""remove_constraint", "constraint": "weld""#;

#[test]
fn names_are_unique() {
    assert_refused(r#"{"bodies": [{"name": "a"}, {"name": "a"}]}"#, "bodies[1].name", "another body is called \"a\"");
    assert_refused(r#"{"bodies": [{}, {"name": "0"}]}"#, "bodies[1].name", "another body is called \"0\"");
    assert_refused(&with_actions(&[(1, ADD_BALL)]), "actions[0].body.name", "duplicate name");
    let joints = r#"{"bodies": [{}], "constraints": [{"name": "j", "type": "lock", "body_b": "0"}],
        "springs": [{"name": "j", "type": "linear", "stiffness": 1, "body_b": "0"}]}"#;
    assert_refused(joints, "springs[0].name", "duplicate name");
}

#[test]
fn an_unknown_name_gets_the_nearest_one() {
    let typo = with_actions(&[(1, r#""remove_body", "body": "bal""#)]);
    assert_refused(
        &typo,
        "actions[0].body",
        "no body called \"bal\" exists at this point; the nearest name is \"ball\"",
    );
    assert_refused(r#"{"constraints": [{"type": "lock", "body_b": "x"}]}"#, "constraints[0].body_b", "no body called");
}

#[test]
fn actions_are_checked_by_step_and_then_in_file_order() {
    let removed = "the body \"ball\" was already removed by";
    assert_refused(
        &with_actions(&[(5, REMOVE_BALL), (2, REMOVE_BALL)]),
        "actions[0].body",
        &format!("{removed} actions[1]"),
    );
    assert_refused(
        &with_actions(&[(2, REMOVE_BALL), (2, REMOVE_BALL)]),
        "actions[1].body",
        &format!("{removed} actions[0]"),
    );
    let too_early = [(5, r#""add_body", "body": {"name": "late"}"#), (4, r#""remove_body", "body": "late""#)];
    assert_refused(&with_actions(&too_early), "actions[1].body", "no body called \"late\"");
}

#[test]
fn a_removed_body_frees_its_name() {
    assert!(Scene::from_json(&with_actions(&[(1, REMOVE_BALL), (1, ADD_BALL), (2, REMOVE_BALL)])).is_ok());
}

#[test]
fn a_constraint_goes_once_or_with_its_body() {
    for first in [REMOVE_WELD, REMOVE_BALL] {
        let text = with_actions(&[(1, first), (2, REMOVE_WELD)]);
        assert_refused(&text, "actions[1].constraint", "\"weld\" was already removed by actions[0]");
    }
}

#[test]
fn only_some_constraints_take_a_motor() {
    let text = with_actions(&[(1, r#""set_motor", "constraint": "weld", "motor": {"speed": 1, "max_force": 1}"#)]);
    assert_refused(&text, "actions[0].constraint", "has a motor");
}

#[test]
fn a_body_becomes_dynamic_only_if_it_can_be() {
    let ground = r#""set_type", "body": "ground", "type": "dynamic""#;
    assert_refused(&with_actions(&[(1, ground)]), "actions[0].type", "cannot be dynamic: its shapes[0] is a plane");
    let mark = r#""set_type", "body": "mark", "type": "dynamic""#;
    assert_refused(&with_actions(&[(1, mark)]), "actions[0].type", "needs a mass");
    assert!(Scene::from_json(&with_actions(&[(1, mark), (0, r#""set_mass", "body": "mark", "mass": 2"#)])).is_ok());
}

#[test]
fn a_player_finds_constraints_and_particles_by_name() {
    let mut player = load(
        r#"{"bodies": [{"name": "ball", "mass": 1}],
            "constraints": [{"type": "lock", "body_b": "ball"}, {"name": "gears", "type": "gear", "body_b": "ball"}],
            "springs": [{"name": "coil", "type": "rotational", "body_b": "ball", "stiffness": 1}],
            "particles": [{"name": "dust", "points": [[0, 0]]}, {"name": "sand", "points": [[0, 1], [0, 2]]}],
            "actions": [{"step": 0, "do": "remove_constraint", "constraint": "gears"}]}"#,
    )
    .unwrap();
    let kinds = |player: &Player| ["gears", "coil", "0"].map(|name| player.constraint(name).map(|joint| joint.kind()));
    assert_eq!(kinds(&player), [Some(Gear::NAME), Some(RotationalSpring::NAME), None]);
    player.step().unwrap();
    assert_eq!(kinds(&player), [None, Some(RotationalSpring::NAME), None]);

    let sand = player.particles_id("sand").unwrap();
    assert_eq!(player.world_mut().remove_particles(sand).unwrap().point_count(), 2);
    assert_eq!([player.particles_id("sand"), player.particles_id("salt")], [None; 2]);
}
