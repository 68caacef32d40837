//! Tests of scene files through the crate's public API.

mod names;
mod round_trip;
mod text;
mod values;

use jostle2d_scene::Scene;

const EVERY_KEY: &str = include_str!("fixtures/every_key.json");

/// Checks that `text` is refused at `path`, for a cause that contains `cause`.
#[track_caller]
fn assert_refused(text: &str, path: &str, cause: &str) {
    let error = Scene::from_json(text).expect_err(text);
    assert_eq!(error.path(), path, "{error}");
    assert!(error.cause().contains(cause), "{error}");
    assert!(error.line().is_some() && error.column().is_some(), "{error}");
}
