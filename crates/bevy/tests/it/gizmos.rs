//! Debug drawing, and the manual's first game, which has no other picture.

use bevy_gizmos::prelude::*;
use bevy_input::prelude::*;
use jostle2d_bevy::PhysicsGizmos;

use crate::support::*;

/// Stands in for the umbrella crate, with no window and no renderer.
mod bevy {
    pub(crate) mod prelude {
        pub(crate) use bevy_app::NoopPluginGroup as DefaultPlugins;
        pub(crate) use bevy_app::prelude::*;
        pub(crate) use bevy_camera::Camera2d;
        pub(crate) use bevy_ecs::prelude::*;
        pub(crate) use bevy_input::prelude::*;
        pub(crate) use bevy_transform::prelude::*;
    }
}

#[expect(dead_code, reason = "its `main` would open a window")]
mod first_game {
    use super::bevy;

    include!("first_game.rs");

    pub(super) const GAME: fn(&mut App) = game;
}

fn with_gizmos(plugin: impl Plugin) -> App {
    let mut app = App::new();
    app.add_plugins((
        TaskPoolPlugin::default(),
        bevy_time::TimePlugin,
        TransformPlugin,
        bevy_asset::AssetPlugin::default(),
    ));
    app.add_plugins((bevy_gizmos::GizmoPlugin, plugin)).set_frame(STEP);
    app
}

/// The ends of the lines that the renderer would be given.
fn drawn(app: &App) -> Vec<Vec2> {
    let assets = app.world().resource::<bevy_asset::Assets<GizmoAsset>>();
    assets.iter().flat_map(|(_, own)| &own.buffer().list_positions).map(|end| end.truncate()).collect()
}

#[test]
fn an_outline_is_drawn_round_the_interpolated_transform() {
    let mut app = with_gizmos(|app: &mut App| _ = app.add_plugins((PhysicsPlugin::default(), PhysicsGizmosPlugin)));
    app.set_frame(STEP / 3);
    let square = app.spawn((RigidBody::KINEMATIC, Collider::rectangle(2.0, 2.0), Velocity::linear(64.0, 0.0)));
    app.play(9);
    let (ends, center) = (drawn(&app), app.place(square));
    assert!(center.x.fract() > 0.1 && ends.len() >= 8);
    assert!(ends.iter().all(|&end| (end - center).abs().abs_diff_eq(Vec2::ONE, 1e-4)), "{ends:?} {center}");
    app.world_mut().resource_mut::<PhysicsGizmos>().layers = jostle2d::DrawLayers::empty();
    app.play(3);
    assert!(drawn(&app).is_empty());
}

#[test]
fn the_manuals_first_game_is_short_and_can_be_won() {
    let source = include_str!("first_game.rs");
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/bevy.md")).unwrap();
    assert!(source.lines().count() < 40 && manual.contains(source));

    let mut app = with_gizmos(first_game::GAME);
    app.init_resource::<ButtonInput<KeyCode>>().play(64);
    assert!(drawn(&app).len() > 50);
    let shapes = app.physics().stats().shapes;
    let mut keys = app.world_mut().resource_mut::<ButtonInput<KeyCode>>();
    keys.press(KeyCode::ArrowRight);
    keys.press(KeyCode::Space);
    app.play(256);
    assert_eq!(app.physics().stats().shapes, shapes - 1);
}
