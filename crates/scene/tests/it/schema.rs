//! The JSON Schema in the manual agrees with the reader.

use std::fs;

use boon::{Compiler, Schemas};
use serde_json::Value;

use crate::{EVERY_KEY, GAMEPLAY};

const SCHEMA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/scene.schema.json");
const BUNDLED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../demos/scenes");

fn validator() -> impl Fn(&str) -> Result<(), String> {
    let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.add_resource("urn:scene", parse(&fs::read_to_string(SCHEMA).unwrap())).unwrap();
    let root = compiler.compile("urn:scene", &mut schemas).unwrap();
    move |text| schemas.validate(&parse(text), root).map_err(|error| format!("{error:#}"))
}

#[cfg(feature = "schema")]
#[test]
fn it_is_up_to_date() {
    if std::env::var_os("WRITE_SCHEMA").is_some() {
        fs::write(SCHEMA, jostle2d_scene::json_schema()).unwrap();
    }
    let is_current = fs::read_to_string(SCHEMA).unwrap().replace("\r\n", "\n") == jostle2d_scene::json_schema();
    assert!(is_current, "the types have changed: run this test with WRITE_SCHEMA=1");
}

#[test]
fn it_accepts_every_key_and_the_bundled_scenes() {
    let validate = validator();
    assert_eq!(validate(EVERY_KEY).and(validate(GAMEPLAY)).and(validate("{}")), Ok(()));
    let paths: Vec<_> = fs::read_dir(BUNDLED).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        assert_eq!(validate(&fs::read_to_string(&path).unwrap()), Ok(()), "{}", path.display());
    }
}

#[test]
fn it_refuses_wrong_keys_and_types() {
    let validate = validator();
    for text in [
        r#"{"version": 2}"#,
        r#"{"bodys": []}"#,
        r#"{"world": {"dt": null}}"#,
        r#"{"world": {"gravity": [0, 1, 2]}}"#,
        r#"{"world": {"contact_material": {"grip": 1}}}"#,
        r#"{"bodies": [{"type": null}]}"#,
        r#"{"bodies": [{"shapes": [{"type": "circle"}]}]}"#,
        r#"{"bodies": [{"shapes": [{"type": "Circle", "radius": 1}]}]}"#,
        r#"{"bodies": [{"shapes": [{"type": "plane", "radius": 1}]}]}"#,
        r#"{"constraints": [{"type": "linear", "stiffness": 1, "body_b": "a"}]}"#,
        r#"{"constraints": [{"type": "lock", "softness": {"hertz": 1}, "body_b": "a"}]}"#,
        r#"{"actions": [{"step": 1, "do": "remove_body", "body": "a", "mass": 1}]}"#,
    ] {
        assert!(validate(text).is_err(), "{text}");
    }
}
