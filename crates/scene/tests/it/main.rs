//! Tests of scene files through the crate's public API.

mod actions;
mod building;
mod capture;
mod gameplay;
mod joints;
mod limits;
mod names;
mod outlines;
mod particles;
mod round_trip;
mod schema;
mod surfaces;
mod text;
mod values;

use jostle2d_scene::{Error, Player, Scene};
use jostle2d_solver_soft::Soft;
use jostle2d_world::World;

const EVERY_KEY: &str = include_str!("fixtures/every_key.json");
const GAMEPLAY: &str = include_str!("fixtures/gameplay.json");

/// Checks that `text` is refused at `path`, for a cause that contains `cause`.
#[track_caller]
fn assert_refused(text: &str, path: &str, cause: &str) {
    let error = load(text).map(drop).expect_err(text);
    assert_eq!(error.path(), path, "{error}");
    assert!(error.cause().contains(cause), "{error}");
    assert!(error.line().is_some() && error.column().is_some(), "{error}");
}

fn load(text: &str) -> Result<Player, Error> {
    Player::new(&Scene::from_json(text)?, World::builder(Soft::default()))
}

fn play(player: &mut Player, steps: u32) {
    (0..steps).for_each(|_| player.step().unwrap());
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 1e-3, "found {found}, expected {expected}");
}
