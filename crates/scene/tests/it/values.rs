//! Values that are impossible in themselves.

use crate::assert_refused;

/// Puts each case's JSON where `template` has `@`, and expects the fault at `base` followed by the case's path.
#[track_caller]
fn assert_all_refused(template: &str, base: &str, cases: &[(&str, &str, &str)]) {
    for (json, path, cause) in cases {
        assert_refused(&template.replace('@', json), &format!("{base}{path}"), cause);
    }
}

#[test]
fn top_level() {
    assert_refused("[]", "", "expected an object in { }, found a list");
    assert_refused(r#"{"fluids": [], "version": 2}"#, "version", "not version 2");
    assert_refused(r#"{"bodies": [{}], "no_collision": [["0", "1"]]}"#, "no_collision[0][1]", "no body called");
    let twice = r#"{"contact_materials": [{"materials": ["a", "b"]}, {"materials": ["b", "a"]}]}"#;
    assert_refused(twice, "contact_materials[1].materials", "contact_materials[0] already gives this pair");
}

#[test]
fn world() {
    let cases = [
        (r#""dt": 0"#, "dt", "must be above zero, but is 0"),
        (r#""dt": 1e-60"#, "dt", "above zero as a 32-bit float"),
        (r#""dt": "1/60""#, "dt", "expected a number, found the text \"1/60\""),
        (r#""dt": null"#, "dt", "expected a number, found null"),
        (r#""steps": -1"#, "steps", "must not be negative"),
        (r#""steps": 1.5"#, "steps", "must be a whole number"),
        (r#""steps": 1e30"#, "steps", "small enough"),
        (r#""sleep": 1"#, "sleep", "expected true or false, found 1"),
        (r#""gravity": -9.8"#, "gravity", "expected a vector [x, y], found -9.8"),
        (r#""gravity": [0, -9, 8]"#, "gravity", "found a list of 3"),
        (r#""units_per_meter": -50"#, "units_per_meter", "above zero"),
    ];
    assert_all_refused(r#"{"world": {@}}"#, "world.", &cases);
}

#[test]
fn bodies() {
    let cases = [
        (r#""mass": -1"#, ".mass", "must not be negative"),
        (r#""type": "dynamic", "mass": 0"#, ".mass", "above zero on a dynamic body"),
        (r#""linear_damping": -1"#, ".linear_damping", "must not be negative"),
        (r#""name": 3"#, ".name", "expected text"),
        (r#""type": "dynamic""#, "", "needs \"mass\""),
        (r#""shapes": [{"type": "line", "length": 1, "density": 1}]"#, "", "needs \"mass\""),
        (r#""shapes": [{"type": "circle", "radius": 1, "density": 0}]"#, "", "needs \"mass\""),
        (r#""mass": 1, "shapes": [{"type": "plane"}]"#, ".shapes[0]", "static or kinematic"),
    ];
    assert_all_refused(r#"{"bodies": [{@}]}"#, "bodies[0]", &cases);
}

#[test]
fn shapes() {
    let cases = [
        (r#""circle", "radius": 0"#, "radius", "above zero"),
        (r#""box", "width": 1, "height": -1"#, "height", "above zero"),
        (r#""capsule", "length": 0, "radius": 1"#, "length", "above zero"),
        (r#""plane", "friction": -0.1"#, "friction", "must not be negative, but is -0.1"),
        (r#""plane", "mask": -2"#, "mask", "-1 for all bits"),
        (r#""convex", "vertices": [[0, 0], [1, 1]]"#, "vertices", "at least 3"),
        (r#""convex", "vertices": [[0, 0], [0, 0], [1, 1], [3, 3]]"#, "vertices", "no area"),
        (r#""polygon", "vertices": [[0, 0], [1, 0], [0, 1]], "holes": [[0, 0]]"#, "holes[0][0]", "a vector"),
        (r#""chain", "vertices": [[1, 1], [1, 1]]"#, "vertices", "2 different"),
        (r#""chain", "vertices": [[0, 0], [1, 1]], "loop": true"#, "vertices", "a loop needs 3"),
        (r##""grid", "cells": ["#"], "cell_size": [1, 0]"##, "cell_size[1]", "above zero"),
        (r#""trapezoid", "bottom_width": 0, "top_width": 0, "height": 1"#, "top_width", "above zero"),
        (
            r#""polygon", "vertices": [[0, 0], [1, 0], [0, 1]], "parts": [[[0, 0], [2, 0], [0, 1]]]"#,
            "parts",
            "must be vertices",
        ),
        (r#""heightfield", "heights": [1], "element_width": 1"#, "heights", "at least 2"),
    ];
    assert_all_refused(r#"{"bodies": [{"shapes": [{"type": @}]}]}"#, "bodies[0].shapes[0].", &cases);
}

#[test]
fn constraints_and_springs() {
    let cases = [
        (r#""revolute", "anchor": [0, 0], "limits": [1, -1]"#, ".limits", "reversed"),
        (r#""revolute", "anchor": [0, 0], "motor": {"speed": 1}"#, ".motor", "\"max_force\" is missing"),
        (r#""revolute", "anchor": [0, 0], "local_anchor_b": [0, 0]"#, "", "either \"anchor\", or both"),
        (r#""revolute""#, "", "either \"anchor\", or both"),
        (r#""prismatic", "anchor": [0, 0], "axis": [0, -0.0]"#, ".axis", "must not be zero"),
        (r#""distance", "length": 1, "limits": [0, 1]"#, "", "not both"),
        (r#""distance", "limits": [-1, 1]"#, ".limits[0]", "must not be negative"),
        (r#""lock", "body_a": "0""#, ".body_b", "joined to itself"),
        (r#""prismatic", "anchor": [0, 0]"#, "", "\"axis\" is missing"),
        (r#""prismatic", "local_axis": [0, 0]"#, ".local_axis", "must not be zero"),
        (r#""prismatic", "anchor": [0, 0], "local_axis": [1, 0]"#, "", "not both"),
        (r#""wheel", "local_axis": [1, 0]"#, "", "\"stiffness\" is missing"),
        (r#""target", "local_anchor_b": [0, 0]"#, "", "\"target\" is missing"),
        (r#""distance", "phase": 1"#, ".phase", "an angle"),
        (r#""lock", "before": 0"#, ".before", "only for springs"),
        (r#""lock", "equations": [{"name": "motor"}]"#, ".equations[0].name", "only the equations angle, point"),
        (r#""lock", "break_force": -1"#, ".break_force", "must not be negative"),
        (r#""linear", "stiffness": 1"#, ".type", "unknown value \"linear\""),
    ];
    assert_all_refused(r#"{"bodies": [{}], "constraints": [{"body_b": "0", "type": @}]}"#, "constraints[0]", &cases);
    let cases = [(r#""linear", "stiffness": -1"#, ".stiffness", "negative"), (r#""rotational""#, "", "\"stiffness\"")];
    assert_all_refused(r#"{"bodies": [{}], "springs": [{"body_b": "0", "type": @}]}"#, "springs[0]", &cases);
}

#[test]
fn particles() {
    let cases = [
        (r#""pinned": [0, 2]"#, "pinned[1]", "there is no point 2"),
        (r#""links": [[0, 5]]"#, "links[0][1]", "there is no point 5"),
        (r#""links": [[1, 1]]"#, "links[0]", "linked to itself"),
        (r#""velocities": [[0, 0]]"#, "velocities", "one velocity for each point"),
        (r#""mass": 0"#, "mass", "above zero"),
        (r#""masses": [1]"#, "masses", "one mass for each point"),
        (r#""masses": [1, 1e13]"#, "masses[1]", "to 1e12"),
        (r#""radii": []"#, "radii", "one radius for each point"),
        (r#""lengths": [1]"#, "lengths", "one length for each link"),
        (r#""substeps": 257"#, "substeps", "from 1 to 256"),
        (r#""ghosts": [2]"#, "ghosts[0]", "there is no point 2"),
        (r#""link_laws": [{"links": [0]}]"#, "link_laws[0].links[0]", "there is no link 0"),
        (r#""links": [[0, 1]], "link_laws": [{"links": [0, 0]}]"#, "link_laws[0].links[1]", "a law already"),
        (r#""areas": [{"points": [0, 1]}]"#, "areas[0].points", "3 or more"),
        (r#""attachments": [{"point": 2, "body": "0"}]"#, "attachments[0].point", "there is no point 2"),
        (r#""attachments": [{"point": 1, "body": "lamp"}]"#, "attachments[0].body", "no body called \"lamp\""),
    ];
    assert_all_refused(r#"{"particles": [{"points": [[0, 0], [1, 0]], @}]}"#, "particles[0].", &cases);
}

#[test]
fn actions() {
    let cases = [
        (r#""add_body", "body": {}"#, ".body", "\"name\" is missing"),
        (r#""add_body", "body": {"name": "b", "mass": -1}"#, ".body.mass", "must not be negative"),
        (r#""set_velocity", "body": "0""#, "", "\"angular_velocity\" or both"),
        (r#""set_position", "body": "0""#, "", "\"angle\" or both"),
        (r#""set_mass", "body": "0", "mass": 0"#, ".mass", "above zero"),
        (r#""apply_impulse", "body": "0""#, "", "\"impulse\" is missing"),
        (r#""setGravity", "gravity": [0, 0]"#, ".do", "nearest known one is \"set_gravity\""),
    ];
    assert_all_refused(r#"{"bodies": [{}], "actions": [{"step": 1, "do": @}]}"#, "actions[0]", &cases);
}
