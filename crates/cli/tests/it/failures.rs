//! Bad files, bad flags and a reader that leaves.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use jostle2d::SimdLevel;

use crate::{bundled, command, scratch};

/// Standard error of a run that must end with status 2 and print nothing else.
pub(crate) fn refusal(scene: &Path, flags: &str) -> String {
    let output = command(scene, flags).output().unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(2), &b""[..]), "{flags}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_bad_file_gets_its_name_place_and_cause() {
    let scene = scratch("bad.json", "{\n\"bodies\": [{\"mass\": -1}]}");
    let place = "line 2, column 21: bodies[0].mass";
    let expected = format!("error: {}: {place}: must not be negative, but is -1\n", scene.display());
    assert_eq!(refusal(&scene, "--json"), expected);
}

#[test]
fn a_late_mistake_comes_before_the_first_frame() {
    let scene = r#"{"actions": [{"step": 500, "do": "add_body", "body": {"name": "a", "shapes": [{"type": "convex", "vertices": [[0, 0], [2, 0], [1, 0.5], [1, 2]]}]}}]}"#;
    let message = refusal(&scratch("late.json", scene), "--json --every 1");
    assert!(message.contains("actions[0].body.shapes[0].vertices") && message.contains("convex"), "{message}");
}

#[test]
fn a_missing_file_or_a_folder_is_named() {
    assert!(refusal(&bundled("absent.json"), "").contains("absent.json: cannot read the file"));
    assert!(refusal(&bundled(""), "").contains("cannot read the file"));
}

#[test]
fn bad_flags_are_named() {
    let lacking = [SimdLevel::Neon, SimdLevel::Avx2].into_iter().find(|level| !level.is_available()).unwrap();
    let simd = format!("--simd {lacking}");
    let cases = [
        ("--threads 0", "--threads 0: threads must be from 1"),
        ("--solver hard", "possible values: auto, soft, direct, spook"),
        ("--steps -1", "--steps"),
        ("--json --every 0", "--every"),
        ("--every 5", "--json"),
        (&simd, "this processor does not have it"),
    ];
    for (flags, words) in cases {
        let message = refusal(&bundled("falling_ball.json"), flags);
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut command = command(&bundled("pyramid.json"), "--json --every 1 --steps 1000000000");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first_line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(first_line.starts_with(r#"{"step":1,"#));
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}
