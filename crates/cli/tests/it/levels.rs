//! `jostle import`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::{jostle, number, scratch, trace};

const MAP: &str = r#"<map orientation="orthogonal" width="4" height="3" tilewidth="16" tileheight="16">
 <tileset firstgid="1" name="rock" tilewidth="16" tileheight="16" tilecount="1">
  <image source="missing.png" width="16" height="16"/>
 </tileset>
 <layer name="ground" width="4" height="3"><data encoding="csv">0,0,0,0, 1,0,0,0, 1,1,1,1</data></layer>
 <objectgroup name="things">
  <object id="1" name="crate" type="wood" x="32" y="0" width="16" height="8">
   <properties><property name="mass" type="int" value="3"/><property name="fricton" value="1"/></properties>
  </object>
  <object id="2" name="start" x="8" y="4"><point/></object>
  <object id="3" name="crate" x="100" y="0" width="8" height="8"/>
  <object id="4" name="crate 2" x="120" y="0" width="8" height="8"/>
  <object id="5" name="sign" x="0" y="0" width="8" height="8"><text>Hello</text></object>
 </objectgroup>
</map>"#;

/// The exit status, what was said on standard error, and where the scene was to go.
fn import(level: &Path, flags: &str) -> (Option<i32>, String, PathBuf) {
    let scene = level.with_extension("json");
    let output = jostle(&format!("import {flags}")).arg(level).arg("-o").arg(&scene).output().unwrap();
    assert_eq!(output.stdout, b"");
    (output.status.code(), String::from_utf8(output.stderr).unwrap(), scene)
}

fn bodies(scene: &Path) -> Vec<Value> {
    let scene: Value = serde_json::from_slice(&std::fs::read(scene).unwrap()).unwrap();
    scene["bodies"].as_array().unwrap().clone()
}

#[test]
fn a_map_becomes_a_scene_that_runs() {
    let (status, warnings, scene) = import(&scratch("cave.tmx", MAP), "--pixels-per-meter 16");
    assert_eq!(status, Some(0), "{warnings}");
    let bodies = bodies(&scene);
    let names: Vec<_> = bodies.iter().map(|body| body["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["ground", "crate", "crate 3", "crate 2", "start"]);
    assert_eq!(bodies[0]["shapes"][0]["cells"], json!(["#...", "####"]));

    let last = trace(&scene, "--steps 120").0.pop().unwrap();
    assert!((number(&last, "crate", "/position/0") - 2.5).abs() < 0.01);
    assert!((number(&last, "crate", "/position/1") - 1.25).abs() < 0.01);
    assert_eq!([0, 1].map(|axis| number(&last, "start", &format!("/position/{axis}"))), [0.5, 2.75]);

    assert_eq!(warnings.lines().filter(|line| line.starts_with("warning: ")).count(), 4, "{warnings}");
    for name in ["\"sign\"", "\"start\"", "\"wood\"", "\"fricton\""] {
        assert!(warnings.contains(name), "{warnings}");
    }
}

#[test]
fn a_drawing_has_32_pixels_to_the_metre_by_default() {
    let drawing = r#"<svg width="320" height="160"><circle id="ball" cx="64" cy="32" r="16"/></svg>"#;
    let (status, warnings, scene) = import(&scratch("ball.svg", drawing), "");
    assert_eq!((status, &*warnings), (Some(0), ""));
    let ball = &bodies(&scene)[0];
    assert_eq!((&ball["name"], ball["shapes"][0]["radius"].as_f64()), (&json!("ball"), Some(0.5)));
    assert_eq!([0, 1].map(|axis| ball["position"][axis].as_f64().unwrap()), [2.0, 4.0]);
}

#[test]
fn a_refusal_leaves_the_older_scene() {
    let older = scratch("refused.json", "older");
    for (level, flags, cause) in [
        (&*MAP.replace("orthogonal", "hexagonal"), "", "hexagonal"),
        (&MAP[..200], "", "XML"),
        (MAP, "--pixels-per-meter -2", "pixels per meter must be from"),
        (MAP, "--pixels-per-meter nan", "pixels per meter must be from"),
    ] {
        let (status, error, _) = import(&scratch("refused.tmx", level), flags);
        assert!(status == Some(2) && error.starts_with("error: ") && error.contains(cause), "{error}");
    }
    let (status, error, _) = import(&older, "");
    assert!(status == Some(2) && error.contains("would replace the level"), "{error}");
    assert_eq!(std::fs::read(older).unwrap(), b"older");
}
