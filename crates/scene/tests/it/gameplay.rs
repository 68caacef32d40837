//! Characters, fields and cables in scene files.

use jostle2d_gameplay::Character;
use jostle2d_scene::{Player, Scene};
use jostle2d_world::BodyRef;

use crate::{GAMEPLAY, assert_near, assert_refused, load, play};

fn named<'a>(player: &'a Player, name: &str) -> BodyRef<'a> {
    player.bodies().find(|(own, _)| *own == name).unwrap().1
}

#[test]
fn they_act_with_no_code() {
    let mut player = load(GAMEPLAY).unwrap();
    play(&mut player, 120);
    assert_near(named(&player, "hero").position().x, 4.0);
    assert_near(named(&player, "crawler").position().y, 0.4);
    assert_near(named(&player, "raft").position().y, 4.0);
    assert_near(named(&player, "bucket").velocity().y, 1.0);
    assert_near(named(&player, "toy").center_of_mass().y, 0.3);
    for name in ["ice", "paused"] {
        assert_eq!(named(&player, name).kept_velocity(), Some(([1.0, 2.0].into(), 0.0)));
    }
}

#[test]
fn they_are_written_back_and_go_on_alike() {
    for steps in [0, 20, 90] {
        let mut player = load(GAMEPLAY).unwrap();
        play(&mut player, steps);
        let mut copy = load(&player.to_scene().unwrap().to_json()).unwrap();
        let settings = |player: &Player| Character::all(player.world()).map(|hero| hero.settings()).collect::<Vec<_>>();
        assert_eq!(settings(&copy), settings(&player));
        assert_eq!(copy.world().controllers().count(), 5);
        play(&mut player, 60);
        play(&mut copy, 60);
        for ((name, found), (_, expected)) in copy.bodies().zip(player.bodies()) {
            assert!((found.position() - expected.position()).norm() < 0.01, "{name} after {steps} steps");
            assert_eq!(found.kept_velocity(), expected.kept_velocity());
        }
        assert!(Scene::from_world(copy.world()).is_ok());
    }
}

#[test]
fn mistakes_are_named() {
    let feet = r#"{"bodies": [{"character": {}, "shapes": [{"type": "circle", "radius": 1, "position": [0, 1]}]}]}"#;
    assert_refused(feet, "bodies[0].character", "centred");
    assert_refused(r#"{"bodies": [{"mass": 1, "character": {}}]}"#, "bodies[0].character", "must have a shape");
    assert_refused(r#"{"bodies": [{"character": {"up": [0, 0]}}]}"#, "bodies[0].character.up", "must not be zero");
    assert_refused(
        r#"{"fields": [{"type": "water", "area": [[0, 0], [1, 0]], "density": 1}]}"#,
        "fields[0].area",
        "a width",
    );
}
