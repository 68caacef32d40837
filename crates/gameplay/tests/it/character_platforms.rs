//! A character and what moves, lets it through or notices it.

use jostle2d_math::{Real, Rotation, Vector};
use jostle2d_world::{Body, Event, Shape};

use crate::support::{DT, GRAVITY, HEIGHT, WIDTH, assert_near, character_stages};

#[test]
fn is_grounded_on_every_frame_on_lifts_that_go_any_way() {
    for [x, y] in [[0.0, 2.0], [0.0, -12.0], [3.0, 3.0], [-8.0, 5.0], [4.0, 0.0]] {
        for (is_one_way, is_set_late) in [(false, false), (true, false), (false, true), (true, true)] {
            for mut stage in character_stages() {
                let (low, high) = ([-2.0, -0.3], [2.0, 0.0]);
                let lift = match is_one_way {
                    true => stage.ledge(Body::kinematic(), low, high),
                    false => stage.block_of(Body::kinematic(), low, high, |shape| shape),
                };
                let mut hero = stage.hero([0.5, 0.0]);
                for frame in 0..600 {
                    let side = if frame / 50 % 2 == 0 { 1.0 } else { -1.0 };
                    if !is_set_late {
                        stage.set_velocity(lift, [x * side, y * side]);
                    }
                    hero.update(&mut stage.world).unwrap();
                    stage.set_velocity(lift, [x * side, y * side]);
                    stage.world.step();
                    assert_eq!(hero.ground().map(|ground| ground.body), Some(lift), "{x} {y}, frame {frame}");
                    // A turn that the character has not been told of leaves it behind for one step.
                    let error = (stage.feet(&hero) - stage.place(lift) - Vector::new(0.5, 0.15)).norm();
                    assert!(error < 2e-3 || is_set_late && frame % 50 == 0, "{x} {y}, frame {frame}: {error}");
                }
            }
        }
    }
}

#[test]
fn rides_a_platform_that_is_teleported_along() {
    for mut stage in character_stages() {
        let lift = stage.block_of(Body::kinematic(), [-2.0, -0.5], [2.0, 0.0], |shape| shape);
        let mut hero = stage.hero([0.0, 0.0]);
        stage.walk(&mut hero, 0.0, 1);
        for frame in 0..300 {
            let turn = Rotation::new(frame as Real * 0.05);
            let place = stage.at(2.0 * turn.sin(), 2.0 * turn.cos() - 2.25);
            stage.world.body_mut(lift).unwrap().set_position(place).unwrap();
            assert_eq!(stage.walk(&mut hero, 0.0, 1), 0);
            assert!((stage.feet(&hero) - stage.place(lift) - Vector::new(0.0, 0.25)).norm() < 2e-3);
        }
    }
}

#[test]
fn keeps_its_place_on_a_rocking_platform_and_upright() {
    for mut stage in character_stages() {
        let deck = stage.block_of(Body::kinematic(), [-4.0, -0.25], [4.0, 0.25], |shape| shape);
        let mut hero = stage.hero([2.5, 0.25]);
        for frame in 0..800 {
            let spin = if (frame + 50) / 100 % 2 == 0 { 0.7 } else { -0.7 };
            stage.world.body_mut(deck).unwrap().set_angular_velocity(spin).unwrap();
            assert_eq!(stage.walk(&mut hero, 0.0, 1), 0, "frame {frame}");
        }
        assert!((stage.feet(&hero) - Vector::new(2.5, 0.25)).norm() < 0.03, "{}", stage.feet(&hero));
        assert_eq!(stage.body(hero.body()).angle(), 0.0);
    }
}

#[test]
fn a_jump_from_a_moving_platform_comes_down_on_the_same_spot() {
    for velocity in [[4.0, 0.0], [-3.0, 3.0]] {
        for mut stage in character_stages() {
            let lift = stage.ledge(Body::kinematic(), [-1.0, -0.2], [1.0, 0.0]);
            stage.set_velocity(lift, velocity);
            let mut hero = stage.hero([0.0, 0.0]);
            stage.walk(&mut hero, 0.0, 10);
            hero.jump(5.0 * stage.scale).unwrap();
            assert_near(stage.walk(&mut hero, 0.0, 90) as Real, 10.0 / GRAVITY / DT, 1.5);
            assert!((stage.feet(&hero) - stage.place(lift) - Vector::new(0.0, 0.1)).norm() < 0.07);
        }
    }
}

#[test]
fn a_lift_picks_it_up_from_the_floor_and_sets_it_down_again() {
    for is_one_way in [false, true] {
        for mut stage in character_stages() {
            stage.floor();
            let lift = match is_one_way {
                true => stage.ledge(Body::kinematic(), [-1.0, -0.7], [1.0, -0.5]),
                false => stage.block_of(Body::kinematic(), [-1.0, -0.7], [1.0, -0.5], |shape| shape),
            };
            let mut hero = stage.hero([0.0, 0.0]);
            for frame in 0..120 {
                stage.set_velocity(lift, [0.0, if frame < 60 { 3.1 } else { -3.1 }]);
                assert_eq!(stage.walk(&mut hero, 0.0, 1), 0);
                assert_near(stage.feet(&hero).y, (stage.place(lift).y + 0.1).max(0.0), 2e-3);
            }
        }
    }
}

#[test]
fn a_conveyor_carries_it() {
    for mut stage in character_stages() {
        let speed = 2.0 * stage.scale * stage.flip;
        stage.block_of(Body::fixed(), [-9.0, -1.0], [9.0, 0.0], |shape| shape.surface_velocity(speed));
        let mut hero = stage.hero([0.0, 0.0]);
        stage.walk(&mut hero, 0.0, 60);
        assert_near(stage.feet(&hero).x, 2.0, 1e-3);
        stage.walk(&mut hero, -3.0, 60);
        assert_near(stage.feet(&hero).x, 1.0, 1e-3);
    }
}

#[test]
fn a_piston_shoves_it_and_then_crushes_it_but_not_through_the_wall() {
    for mut stage in character_stages() {
        stage.floor();
        stage.block([4.0, 0.0], [4.1, 5.0]);
        let piston = stage.block_of(Body::kinematic(), [-5.0, 0.0], [-1.0, 5.0], |shape| shape);
        stage.set_velocity(piston, [3.0, 0.0]);
        let mut hero = stage.hero([0.0, 0.0]);
        for frame in 0..98 {
            assert_eq!(stage.walk(&mut hero, -1.0, 1), 0);
            let (face, x) = (stage.place(piston).x + 2.0, stage.feet(&hero).x);
            if frame > 15 {
                assert_near(x, (face + 0.5 * WIDTH).min(4.0 - 0.5 * WIDTH), 2e-3);
            }
            assert!(hero.is_crushed() == (face > 3.5) || (face - 3.5).abs() < 0.08, "{face}");
        }
    }
}

#[test]
fn jumps_up_through_ledges_walks_through_their_sides_and_drops_one_at_a_time() {
    for is_grid in [false, true] {
        for mut stage in character_stages() {
            stage.floor();
            if is_grid {
                let tiles = stage.tiles([1.0, 0.0], [16, 8], 0.25, |_, row| row % 4 == 3);
                stage.fixed(tiles.one_way([0.0, stage.flip]));
            } else {
                stage.ledge(Body::fixed(), [1.0, 0.75], [5.0, 1.0]);
                let line = Shape::chain(stage.points(&[[1.0, 2.0], [5.0, 2.0]]));
                stage.fixed(line.one_way([0.0, stage.flip]));
            }
            let mut hero = stage.hero([0.0, 0.0]);
            stage.walk(&mut hero, 3.0, 60);
            assert_near(stage.feet(&hero).x, 3.0, 1e-3);
            for height in [1.0, 2.0] {
                hero.jump(5.0 * stage.scale).unwrap();
                stage.walk(&mut hero, 0.0, 70);
                assert_near(stage.feet(&hero).y, height, 1e-3);
            }
            for height in [1.0, 0.0, 0.0] {
                hero.drop_through();
                stage.walk(&mut hero, 0.0, 70);
                assert_near(stage.feet(&hero).y, height, 1e-3);
                assert!(hero.is_grounded());
            }
        }
    }
}

#[test]
fn sets_off_a_sensor_once_and_is_not_stopped_by_it() {
    for mut stage in character_stages() {
        stage.floor();
        stage.block_of(Body::fixed(), [2.0, 1.0], [2.2, 1.2], |shape| shape.sensor(true));
        let (mut hero, mut seen) = (stage.hero([0.0, 0.0]), Vec::new());
        for _ in 0..60 {
            stage.walk(&mut hero, 4.0, 1);
            for event in stage.world.events() {
                match event {
                    Event::BeginSensor(_) | Event::EndSensor(_) => seen.push(stage.feet(&hero).x),
                    _ => {}
                }
            }
        }
        assert_eq!(seen.len(), 2);
        assert_near(seen[0], 1.7, 0.14);
        assert_near(seen[1], 2.5, 0.14);
        assert_near(stage.feet(&hero).x, 4.0, 1e-3);
    }
}

#[test]
fn is_drawn_smoothly_at_any_frame_rate() {
    for rate in [25.0, 144.0] {
        for mut stage in character_stages() {
            let lift = stage.block_of(Body::kinematic(), [-20.0, -1.0], [20.0, 0.0], |shape| shape);
            stage.set_velocity(lift, [1.0, 2.0]);
            let (mut hero, mut drawn) = (stage.hero([0.0, 0.0]), Vec::new());
            hero.walk(3.0 * stage.scale).unwrap();
            for _ in 0..100 {
                stage.world.advance_with(1.0 / rate, &mut hero);
                drawn.push(stage.meters(stage.body(hero.body()).interpolated_pose().position));
            }
            assert!(
                drawn[3..].windows(2).all(|pair| ((pair[1] - pair[0]) * rate - Vector::new(4.0, 2.0)).norm() < 0.01)
            );
        }
    }
}

#[test]
fn steps_without_an_update_do_not_take_it_through_a_wall() {
    for mut stage in character_stages() {
        stage.floor();
        stage.block([1.0, 0.0], [1.1, HEIGHT]);
        let mut hero = stage.hero([0.0, 0.0]);
        for _ in 0..20 {
            stage.walk(&mut hero, 8.0, 1);
            assert!(stage.feet(&hero).x < 0.701);
            stage.world.advance(8.0 * DT);
        }
    }
}

#[test]
fn walks_on_and_off_a_ferry_and_is_wiped_off_one_by_a_wall() {
    for mut stage in character_stages() {
        stage.block([-9.0, -1.0], [0.0, 0.0]);
        stage.block([6.0, -1.0], [30.0, 0.0]);
        stage.block([12.0, 0.3], [13.0, 5.0]);
        let ferry = stage.block_of(Body::kinematic(), [-2.0, -0.1], [2.0, 0.2], |shape| shape);
        stage.set_velocity(ferry, [2.0, 0.0]);
        let mut hero = stage.hero([-4.0, 0.0]);
        assert_eq!(stage.walk(&mut hero, 5.0, 60), 0);
        assert_eq!(hero.ground().unwrap().body, ferry);
        assert_eq!(stage.walk(&mut hero, 0.0, 420), 0);
        assert!((stage.feet(&hero) - Vector::new(12.0 - 0.5 * WIDTH, 0.0)).norm() < 2e-3, "{}", stage.feet(&hero));
    }
}

#[test]
fn keeps_to_the_inside_of_a_turning_drum_by_walking() {
    for mut stage in character_stages() {
        let rim = (0..48).map(|i| Rotation::new(i as Real * std::f32::consts::TAU / 48.0) * stage.at(5.0, 0.0));
        stage.add(
            Body::kinematic().angular_velocity(0.6 * stage.flip).shape(Shape::closed_chain(rim.collect::<Vec<_>>())),
        );
        let mut hero = stage.hero([0.0, -4.9]);
        stage.walk(&mut hero, -3.0, 20);
        assert_eq!(stage.walk(&mut hero, -3.0, 600), 0);
        assert!(stage.feet(&hero).x.abs() < 2.5, "{}", stage.feet(&hero));
    }
}

#[test]
fn comes_up_through_a_one_sided_chain_and_stands_on_it() {
    for mut stage in character_stages() {
        stage.floor();
        let side = stage.flip;
        stage.fixed(Shape::one_sided_chain(stage.points(&[[-3.0 * side, 2.0], [3.0 * side, 2.0]])));
        let mut hero = stage.hero([0.0, 0.0]);
        hero.jump(5.0 * stage.scale).unwrap();
        stage.walk(&mut hero, 0.0, 60);
        assert_eq!(stage.walk(&mut hero, 1.0, 60), 0);
        assert!((stage.feet(&hero) - Vector::new(1.0, 2.0)).norm() < 1e-3, "{}", stage.feet(&hero));
    }
}

#[test]
fn drops_through_a_ledge_of_tiles_wherever_it_stands_and_however_that_moves() {
    for (x, speed) in (0..20).flat_map(|i| [0.0, -4.0, 4.0, 15.0].map(|speed| (0.05 * i as Real, speed))) {
        for mut stage in character_stages() {
            let body = Body::kinematic().velocity(stage.at(0.0, speed));
            let tiles = [-1.0, 0.0, 1.0].map(|left| stage.ledge(body.clone(), [left, -0.2], [left + 1.0, 0.0]));
            let mut hero = stage.hero([x, 0.0]);
            assert_eq!(stage.walk(&mut hero, 0.0, 5), 0);
            hero.drop_through();
            assert_eq!(stage.walk(&mut hero, 0.0, 60), 60, "at {x}, {speed}");
            assert_near(stage.feet(&hero).y - stage.place(tiles[0]).y, 0.1 - 0.5 * GRAVITY, 0.03);
        }
    }
}
