//! Writing a scene gives back what was read.

use jostle2d_scene::Scene;

use crate::EVERY_KEY;

#[test]
fn every_key_is_written_as_it_was_read() {
    assert_eq!(Scene::from_json(EVERY_KEY).unwrap().to_json(), EVERY_KEY.replace("\r\n", "\n"));
}

#[test]
fn an_empty_scene_has_the_defaults() {
    let scene = Scene::from_json("{}").unwrap();
    assert_eq!((scene.steps(), scene.dt(), scene.description()), (600, 1.0 / 60.0, None));
    assert_eq!(scene.to_json(), "{\n  \"version\": 1\n}\n");
}

#[test]
fn settings_are_read() {
    let scene = Scene::from_json(EVERY_KEY).unwrap();
    assert_eq!((scene.steps(), scene.dt()), (90, 1.0 / 120.0));
    assert_eq!(scene.description(), Some("Every key of the format, with \"quotes\" and ünïcode"));
}

#[test]
fn floats_keep_every_bit() {
    // 7.038531e-26 changes when it is read as an f64 and then narrowed.
    let awkward = [7.038531e-26, -0.0, 1e18, f32::from_bits(1)];
    let spread = (0..1e18_f32.to_bits()).step_by(1_000_003).map(f32::from_bits);
    for angle in awkward.into_iter().chain(spread) {
        let scene = Scene::from_json(&format!(r#"{{"bodies": [{{"angle": {angle:e}}}]}}"#)).unwrap();
        let written = scene.to_json();
        let number = written.split("\"angle\": ").nth(1).and_then(|rest| rest.split('}').next()).unwrap();
        assert_eq!(number.parse::<f32>().unwrap().to_bits(), angle.to_bits());
        assert_eq!(Scene::from_json(&written).unwrap(), scene);
    }
}

#[test]
fn equality_ignores_layout_but_not_values() {
    let read = |text| Scene::from_json(text).unwrap();
    let scene = read(r#"{"world": {"steps": 1000, "gravity": [0, -10]}}"#);
    assert_eq!(scene, read(r#" {"\u0077orld":{"gravity":[0.0,-1e1],"steps":1e3}}"#));
    assert_ne!(scene, read(r#"{"world": {"steps": 1000, "gravity": [0, 10]}}"#));
}
