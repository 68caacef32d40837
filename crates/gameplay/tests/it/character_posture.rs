//! A character that crouches, is resized, and is given other settings.

use jostle2d_gameplay::{Character, Group};
use jostle2d_math::Real;

use crate::support::{GRAVITY, HEIGHT, Stage, assert_near, character_stages};

/// The heights of its feet and its head.
fn extent(stage: &Stage, hero: &Character) -> [Real; 2] {
    let bounds = stage.body(hero.body()).aabb();
    let [a, b] = [bounds.min, bounds.max].map(|corner| stage.meters(corner).y);
    [a.min(b), a.max(b)]
}

#[track_caller]
fn assert_stands(stage: &Stage, hero: &Character, height: Real) {
    let [feet, head] = extent(stage, hero);
    assert_near(feet, 0.0, 0.01 * height);
    assert_near(head, height, 0.01 * height);
    assert!(hero.is_grounded());
}

#[test]
fn it_crouches_through_a_tunnel_and_stands_when_it_can() {
    for mut stage in character_stages() {
        stage.floor();
        stage.block([2.0, 1.0], [6.0, 3.0]);
        let mut hero = stage.hero([0.0, 0.0]);
        stage.walk(&mut hero, 2.0, 120);
        assert_near(stage.feet(&hero).x, 1.7, 0.01);

        hero.crouch(0.9 * stage.scale).unwrap();
        assert_eq!(stage.walk(&mut hero, 2.0, 60), 0);
        assert_stands(&stage, &hero, 0.9);
        hero.stand();
        stage.walk(&mut hero, 2.0, 30);
        assert!(hero.is_crouching() && !hero.can_stand() && !hero.is_crushed());
        assert_stands(&stage, &hero, 0.9);

        assert_eq!(stage.walk(&mut hero, 2.0, 60), 0);
        assert!(!hero.is_crouching() && hero.can_stand());
        assert_stands(&stage, &hero, HEIGHT);
        assert_near(stage.feet(&hero).x, 6.7, 0.02);
    }
}

#[test]
fn scaled_it_stands_on_the_floor_at_its_new_height() {
    for (factor, pivot) in [(2.0, 0.0), (2.0, 0.9), (0.5, 0.9), (10.0, 0.9), (0.1, 0.0)] {
        for mut stage in character_stages() {
            stage.floor();
            let (mut hero, mut group) = (stage.hero([0.0, 0.0]), Group::new());
            stage.walk(&mut hero, 0.0, 5);
            group.add_body(hero.body());
            let pivot = stage.at(0.0, pivot);
            group.scale(&mut stage.world, factor, pivot).unwrap();
            stage.walk(&mut hero, 0.0, 40);
            assert_stands(&stage, &hero, factor * HEIGHT);
            assert_near(hero.settings().step_height / stage.scale, 0.2 * factor * HEIGHT, 1e-3 * factor);
        }
    }
}

#[test]
fn new_settings_count_from_the_next_step() {
    for mut stage in character_stages() {
        stage.floor();
        stage.block([1.0, 0.0], [30.0, 0.7]);
        let mut hero = stage.hero([0.0, 0.0]);
        stage.walk(&mut hero, 2.0, 60);
        assert_near(stage.feet(&hero).y, 0.0, 1e-3);
        let mut settings = hero.settings();
        (settings.step_height, settings.gravity) = (0.8 * stage.scale, Some(2.0 * GRAVITY * stage.scale));
        hero.set_settings(settings).unwrap();
        stage.walk(&mut hero, 2.0, 60);
        assert_near(stage.feet(&hero).y, 0.7, 1e-3);
        hero.jump(GRAVITY * stage.scale).unwrap();
        stage.walk(&mut hero, 0.0, 30);
        assert_near(stage.feet(&hero).y, 0.7 + 0.25 * GRAVITY, 0.01);
    }
}

#[test]
fn a_refused_call_changes_nothing() {
    for mut stage in character_stages() {
        let floor = stage.floor();
        let mut hero = stage.hero([0.0, 0.0]);
        stage.walk(&mut hero, 2.0, 5);
        let (before, bytes, mut settings) = (hero.clone(), stage.world.to_bytes(), hero.settings());
        (settings.step_height, settings.max_slope) = (0.0, 2.0);
        let refusals = [
            hero.set_settings(settings),
            hero.crouch(0.0),
            hero.walk(Real::NAN),
            hero.set_up([0.0, 0.0]),
            hero.set_gravity(-1.0),
            hero.teleport(&mut stage.world, [Real::NAN, 0.0]),
            Character::of(&stage.world, floor).map(drop),
            Character::adopt(&mut stage.world, floor, |_| {}).map(drop),
            Character::adopt(&mut stage.world, hero.body(), |_| {}).map(drop),
            Character::capsule(1.0, 2.0).step_height(-1.0).add_to(&mut stage.world).map(drop),
        ];
        assert!(refusals.iter().all(Result::is_err), "{refusals:?}");
        assert!(hero == before && stage.world.to_bytes() == bytes);
    }
}
