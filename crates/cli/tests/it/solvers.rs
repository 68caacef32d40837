//! Choosing a solver and its options, by flag and by file.

use std::path::PathBuf;

use crate::failures::refusal;
use crate::{scratch, stdout, trace};

/// Two boxes that land on each other, on a solver with these keys.
fn scene(file: &str, solver: &str) -> PathBuf {
    let shapes = r#""mass": 1, "shapes": [{"type": "box", "width": 1, "height": 1}]"#;
    let text = format!(
        r#"{{"world": {{"steps": 40, "solver": {{{solver}}}}}, "bodies": [{{"shapes": [{{"type": "plane"}}]}},
            {{"position": [0, 0.5], {shapes}}}, {{"position": [0.2, 2], {shapes}}}]}}"#
    );
    scratch(file, text)
}

#[test]
fn the_flag_overrides_the_name_in_the_file() {
    let file = scene("named_solver.json", r#""name": "spook""#);
    assert!(stdout(&file, "").contains("solver spook"));
    assert!(stdout(&file, "--solver soft").contains("solver soft"));
}

#[test]
fn options_reach_their_own_solver_only() {
    let hash = |keys: &str, solver: &str| {
        trace(&scene("solver_options.json", keys), &format!("--solver {solver}")).1["hash"].take()
    };
    let options = [("soft", r#""substeps": 2"#), ("spook", r#""iterations": 2"#), ("spook", r#""tolerance": 0.1"#)];
    for (owner, keys) in options {
        for solver in ["soft", "spook"] {
            assert_eq!(hash(keys, solver) != hash("", solver), solver == owner, "{keys} on {solver}");
        }
    }
}

#[test]
fn a_bad_name_or_option_gets_its_place() {
    for (keys, expected) in [
        (r#""name": "spooky""#, "world.solver.name: unknown solver"),
        (r#""substeps": 999"#, "world.solver.substeps: substeps must be from 1 to 256"),
        (r#""name": "spook", "iterations": 99999"#, "world.solver.iterations: iterations must be from 1"),
    ] {
        let message = refusal(&scene("bad_solver.json", keys), "");
        assert!(message.contains(expected) && message.contains("line 1, column"), "{message}");
    }
}
