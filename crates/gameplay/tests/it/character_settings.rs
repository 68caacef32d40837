//! The character's finer settings, and what it tells of its surroundings.

use jostle2d_math::Vector;

use crate::support::{HEIGHT, assert_near, character_stages};

#[test]
fn it_keeps_to_the_ground_down_a_step_within_its_snap_distance() {
    for stage in character_stages() {
        for (snap_distance, flies) in [(0.25, false), (0.0, true)] {
            let mut stage = stage.clone();
            stage.floor();
            stage.block([-5.0, 0.0], [1.0, 0.2]);
            let snap_distance = snap_distance * stage.scale;
            let mut hero = stage.hero_with([0.0, 0.2], |builder| builder.snap_distance(snap_distance));
            stage.walk(&mut hero, 0.0, 10);
            assert_eq!(stage.walk(&mut hero, 4.0, 60) > 0, flies);
            assert_near(stage.feet(&hero).y, 0.0, 0.02);
        }
    }
}

#[test]
fn it_may_jump_after_leaving_a_ledge_for_as_long_as_its_grace() {
    for stage in character_stages() {
        for (grace, jumps) in [(0.3, true), (0.15, false)] {
            let mut stage = stage.clone();
            stage.block([-5.0, -1.0], [1.0, 0.0]);
            let mut hero = stage.hero_with([0.0, 0.0], |builder| builder.jump_grace(grace));
            stage.walk(&mut hero, 0.0, 10);
            assert!((0..60).any(|_| stage.walk(&mut hero, 4.0, 1) == 1));
            stage.walk(&mut hero, 4.0, 12);
            hero.jump(5.0 * stage.scale).unwrap();
            stage.walk(&mut hero, 4.0, 1);
            assert_eq!(stage.meters(hero.velocity()).y > 4.0, jumps);
        }
    }
}

#[test]
fn a_teleport_stops_it_and_it_lists_the_wall_that_it_then_meets() {
    for mut stage in character_stages() {
        stage.floor();
        let wall = stage.block([21.0, 0.0], [22.0, 5.0]);
        let mut hero = stage.hero([0.0, 9.0]);
        stage.walk(&mut hero, 3.0, 20);
        let place = stage.at(20.0, 0.5 * HEIGHT);
        hero.teleport(&mut stage.world, place).unwrap();
        assert_eq!((stage.body(hero.body()).position(), hero.velocity()), (place, Vector::zeros()));
        assert_eq!(hero.touches(), []);
        stage.walk(&mut hero, 3.0, 60);
        let touches: Vec<_> = hero.touches().iter().map(|touch| (touch.body, touch.normal.x.round())).collect();
        assert_eq!(touches, [(wall, -1.0)]);
    }
}
