//! Files as people save and mistype them.

use jostle2d_scene::Scene;

use crate::{EVERY_KEY, assert_refused};

#[test]
fn marks_line_ends_and_utf16_load_the_same() {
    let windows = EVERY_KEY.replace('\n', "\r\n");
    for text in [format!("\u{feff}{windows}"), windows] {
        let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        for bytes in [text.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            assert_eq!(Scene::from_bytes(&bytes), Scene::from_json(EVERY_KEY));
        }
    }
}

#[test]
fn other_encodings_are_named() {
    let message = |bytes: &[u8]| Scene::from_bytes(bytes).unwrap_err().to_string();
    assert_eq!(
        message(b"{\n\"description\": \"\xe9\"}"),
        "line 2, column 17: this is not UTF-8 text: save the file as UTF-8"
    );
    for text in ["{}", "\u{feff}{}"] {
        for bytes in [u32::to_le_bytes, u32::to_be_bytes] {
            assert!(message(&text.chars().map(u32::from).flat_map(bytes).collect::<Vec<_>>()).contains("UTF-32"));
        }
    }
    assert!(message(b"\xff\xfe{\0}").ends_with("column 2: this is not UTF-16LE text: save the file as UTF-8"));
    assert!(message(b" \n").contains("empty"));
}

#[test]
fn an_error_has_its_line_column_path_and_cause() {
    let text = "\u{feff}{\r\n  \"bodies\": [{},\r\n    {\"name\": \"é\", \"mass\": -2}]}";
    let message = Scene::from_json(text).unwrap_err().to_string();
    assert_eq!(message, "line 3, column 27: bodies[1].mass: must not be negative, but is -2");
}

#[test]
fn habits_from_other_languages_are_named() {
    assert_refused("{\n// the world\n}", "", "no comments");
    assert_refused(r#"{"bodies": [{} /* one */]}"#, "bodies[0]", "no comments");
    assert_refused(r#"{"bodies": [{},]}"#, "bodies[1]", "trailing comma");
    assert_refused(r#"{"world": {"dt": 1, }}"#, "world", "trailing comma");
    assert_refused("{'version': 1}", "", "double quotes");
    assert_refused("{“version”: 1}", "", "double quotes");
    assert_refused("{\"version\":\u{a0}1}", "version", "special space");
    assert_refused(r#"{"world": {"sleep": True}}"#, "world.sleep", "lower case");
    assert_refused(r#"{"world": {"dt" 1}}"#, "world", "not valid JSON: expected `:`");
    assert_refused(r#"{"bodies": [{"name": "a\"]"#, "bodies[0].name", "ends too early");
    assert_refused("```json\n{}\n```", "", "Markdown code fence");
    assert_refused("{} {}", "", "trailing characters");
}

#[test]
fn numbers_that_are_not_finite_name_their_key() {
    for number in ["NaN", "nan", "Infinity", "-Infinity", "inf", "1e19", "1e39", "-1e999"] {
        let text = format!(r#"{{"bodies": [{{"name": "[,"}}, {{"position": [0, {number}]}}]}}"#);
        assert_refused(&text, "bodies[1].position[1]", "must be finite");
    }
}

#[test]
fn unknown_keys_name_the_nearest_known_one() {
    let nearest = |key: &str| format!("the nearest known one is \"{key}\"");
    assert_refused(r#"{"bodys": []}"#, "bodys", &format!("unknown key \"bodys\"; {}", nearest("bodies")));
    assert_refused(r#"{"bodies": [{"pos": [0, 0]}]}"#, "bodies[0].pos", &nearest("position"));
    assert_refused(r#"{"bodies": [{"fixedRotation": true}]}"#, "bodies[0].fixedRotation", &nearest("fixed_rotation"));
    let shape = |keys: &str| format!(r#"{{"bodies": [{{"shapes": [{{{keys}}}]}}]}}"#);
    assert_refused(&shape(r#""type": "circle", "raduis": 1"#), "bodies[0].shapes[0].raduis", &nearest("radius"));
    assert_refused(&shape(r#""Type": "circle", "radius": 1"#), "bodies[0].shapes[0].Type", &nearest("type"));
    assert_refused(&shape(r#""type": "Circle", "radius": 1"#), "bodies[0].shapes[0].type", &nearest("circle"));
    assert_refused(&shape(r#""type": "plane", "radius": 1"#), "bodies[0].shapes[0].radius", "unknown key");
    assert_refused(&shape(r#""type": "circle""#), "bodies[0].shapes[0]", "\"radius\" is missing");
    assert_refused(&shape(r#""radius": 1"#), "bodies[0].shapes[0]", "\"type\" is missing");
}

#[test]
fn a_repeated_key_is_refused_at_its_second_place() {
    let error = Scene::from_json("{\"world\": {\"dt\": 1,\n\"dt\": 1}}").unwrap_err();
    assert_eq!(error.to_string(), "line 2, column 7: world.dt: duplicate key \"dt\": give it once");
}

#[test]
fn a_place_is_found_past_lookalikes_and_escapes() {
    let place = |text: &str| Scene::from_json(text).map(drop).map_err(|error| (error.line(), error.column()));
    let text = r#"{"description": "\"bodies\": [{, {", "particles": [{"points": [[0, 0]], "mass": 1}],
"bodies": [{"mass": 1, "shapes": []}, {"m\u0061ss":
  -1, "name": "mass"}, {"mass": 1}]}"#;
    assert_eq!(place(text), Err((Some(3), Some(3))));
    // A key that is missing has no place, so its object stands in.
    assert_eq!(place(r#" {"bodies": [{"shapes": [ {"type": "circle"}]}]}"#), Err((Some(1), Some(27))));
}

#[test]
fn messages_stay_short_and_printable() {
    let error = Scene::from_json(&format!(r#"{{"\u001b[2J{}": 1}}"#, "x".repeat(100_000))).unwrap_err().to_string();
    assert!(error.len() < 250 && !error.contains('\u{1b}'), "{error}");
}

#[test]
fn limits_are_enforced() {
    let deep = "[".repeat(500_000);
    assert!(Scene::from_json(&deep).unwrap_err().cause().contains("nested deeper than the limit of 64"));
    let nested = |levels: usize| format!(r#"{{"bodies": {}{}}}"#, "[".repeat(levels - 1), "]".repeat(levels - 1));
    assert_refused(&nested(64), "bodies[0]", "expected an object");
    let error = Scene::from_json(&nested(65)).unwrap_err().to_string();
    assert_eq!(error, "line 1, column 75: lists and objects are nested deeper than the limit of 64");
    // The unknown key would come first, if the file were read at all.
    let crowded = |items: usize| format!(r#"{{"world": {{"x": [{}0]}}}}"#, "0,".repeat(items - 1));
    assert_refused(&crowded(2_000_000), "world.x", "unknown key");
    assert_refused(&crowded(2_000_001), "world.x", "limit of 2000000 items");
    assert_refused(&format!(r#"{{"bodies": [{}{{}}]}}"#, "{},".repeat(2_000_000)), "bodies", "limit of 2000000 items");
    assert!(Scene::from_bytes(&vec![0; Scene::MAX_BYTES + 1]).unwrap_err().cause().contains("limit of 256 MiB"));
}

#[test]
fn a_file_cut_anywhere_is_an_error() {
    let whole = EVERY_KEY.trim_end().as_bytes();
    assert!((0..whole.len()).all(|length| Scene::from_bytes(&whole[..length]).is_err()));
}

#[test]
fn a_file_with_any_byte_changed_is_refused_in_place_or_writes_back() {
    for (offset, &byte) in (0..EVERY_KEY.len()).zip(b"-0\"[}\n,e\\".iter().cycle()) {
        let mut bytes = EVERY_KEY.as_bytes().to_vec();
        bytes[offset] = byte;
        match Scene::from_bytes(&bytes) {
            Ok(scene) => assert_eq!(Scene::from_json(&scene.to_json()), Ok(scene)),
            Err(error) => assert!(error.line().is_some(), "{error}"),
        }
    }
}
