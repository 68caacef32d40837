//! `jostle demos`, and bundled scenes by name.

use std::path::Path;

use crate::{bundled, jostle, scratch, trace};

#[test]
fn each_bundled_scene_has_a_line() {
    let list = String::from_utf8(jostle("demos").output().unwrap().stdout).unwrap();
    assert_eq!(list.lines().count(), std::fs::read_dir(bundled("")).unwrap().count());
    for line in list.lines() {
        let (name, description) = line.split_once("  ").unwrap();
        assert!(bundled(&format!("{name}.json")).is_file() && !description.trim().is_empty(), "{line}");
    }
}

#[test]
fn a_name_plays_as_its_file_does() {
    assert_eq!(trace(Path::new("pyramid"), "--steps 20").0, trace(&bundled("pyramid.json"), "--steps 20").0);
    assert_eq!(jostle("demos pyramid").output().unwrap().stdout, std::fs::read(bundled("pyramid.json")).unwrap());
}

#[test]
fn a_file_comes_before_a_bundled_scene_of_its_name() {
    let file = scratch("falling_ball", r#"{"bodies": [{"name": "mine"}]}"#);
    let output = jostle("run falling_ball --csv --steps 0").current_dir(file.parent().unwrap()).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("\"mine\""));
}

#[test]
fn a_slip_in_a_name_gets_a_hint() {
    for (arguments, hint) in [("run pyramdi", "did you mean pyramid?"), ("demos zzzzzz", "`jostle demos` lists them")] {
        let output = jostle(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(hint), "{message}");
    }
}
