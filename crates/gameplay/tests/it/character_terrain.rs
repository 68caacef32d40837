//! A character on ground that stands still.

use jostle2d_gameplay::Character;
use jostle2d_math::{Real, Rotation, Vector};
use jostle2d_world::{Body, Shape};

use crate::support::{DT, GRAVITY, HEIGHT, Stage, WIDTH, assert_near, character_stages, run, world};

#[test]
fn never_stalls_in_ten_thousand_frames_on_level_ground() {
    let grounds: [fn(&mut Stage); 7] = [
        |stage| _ = stage.floor(),
        |stage| _ = stage.block([-50.0, -1.0], [50.0, 0.0]),
        |stage| _ = stage.fixed(stage.tiles([-50.0, -1.0], [200, 2], 0.5, |_, _| true)),
        |stage| (-100..100).for_each(|i| _ = stage.block([i as Real * 0.5, -0.5], [(i + 1) as Real * 0.5, 0.0])),
        |stage| _ = stage.fixed(Shape::chain((-100..=100).map(|i| stage.at(i as Real * 0.5, 0.0)))),
        |stage| {
            let field = Shape::heightfield([0.0; 201], 0.5 * stage.scale).position(stage.at(-50.0 * stage.flip, 0.0));
            stage.fixed(field.angle(if stage.flip > 0.0 { 0.0 } else { std::f32::consts::PI }));
        },
        |stage| (-50..50).for_each(|i| _ = stage.ledge(Body::fixed(), [i as Real, -0.2], [(i + 1) as Real, 0.0])),
    ];
    for (kind, ground) in grounds.iter().enumerate() {
        for mut stage in character_stages() {
            ground(&mut stage);
            let (mut hero, mut random, mut speed) = (stage.hero([0.0, 0.0]), fastrand::Rng::with_seed(1), 0.0);
            for frame in 0..10_000 {
                let before = stage.feet(&hero);
                if frame % 100 == 0 {
                    speed = (0.05 + 12.0 * random.f32() * random.f32()) * -before.x.signum();
                }
                assert_eq!(stage.walk(&mut hero, speed, 1), 0, "ground {kind}, frame {frame}");
                let after = stage.feet(&hero);
                assert!(
                    (after.x - before.x - speed * DT).abs() < 2e-5,
                    "ground {kind}: {before} to {after} at {speed}"
                );
                assert_near(after.y, 0.0, 1e-4);
            }
        }
    }
}

#[test]
fn climbs_steps_up_to_the_limit_and_no_higher() {
    for limit in [0.15, 0.25, 0.5] {
        for (share, speed) in
            [0.3, 0.99, 1.0, 1.01, 1.5].into_iter().flat_map(|share| [0.3, -3.0, 12.0].map(|v| (share, v)))
        {
            for mut stage in character_stages() {
                let (height, side) = (limit * share, Real::signum(speed));
                stage.floor();
                stage.block([15.5 * side - 15.0, -1.0], [15.5 * side + 15.0, height]);
                let step_height = limit * stage.scale;
                let mut hero = stage.hero_with([0.0, 0.0], |hero| hero.step_height(step_height));
                assert_eq!(stage.walk(&mut hero, speed, (90.0 / speed.abs()) as usize + 10), 0);
                let feet = stage.feet(&hero);
                println!("{height} of {limit} at {speed}: {feet:?}");
                assert_near(feet.y, if share <= 1.0 { height } else { 0.0 }, 1e-3);
                assert_eq!((feet.x.abs() > 1.4, hero.wall().is_none()), (share <= 1.0, share <= 1.0));
            }
        }
    }
}

#[test]
fn keeps_to_stairs_of_tiles_up_and_down() {
    for speed in [1.0, 5.0] {
        for mut stage in character_stages() {
            stage.fixed(stage.tiles([-3.0, -0.3], [100, 11], 0.3, |column, row| row == 0 || row + 14 <= column));
            let (mut hero, steps) = (stage.hero([0.0, 0.0]), (360.0 / speed) as usize);
            assert_eq!(stage.walk(&mut hero, speed, steps), 0);
            assert_near(stage.feet(&hero).y, 3.0, 1e-3);
            assert_near(stage.feet(&hero).x, 6.0, 0.7);
            assert_eq!(stage.walk(&mut hero, -speed, steps), 0);
            assert_near(stage.feet(&hero).y, 0.0, 1e-3);
        }
    }
}

fn ramp(stage: &mut Stage, degrees: Real) {
    let turn = Rotation::new(degrees.to_radians());
    let top = [1.0 + 3.0 * turn.cos() / turn.sin(), 3.0];
    stage.floor();
    stage.fixed(Shape::convex(stage.points(&[[1.0, 0.0], top, [100.0, 3.0], [100.0, 0.0]])));
}

#[test]
fn climbs_slopes_up_to_the_limit_and_no_steeper() {
    for limit in [20.0, 45.0, 65.0] {
        for (excess, speed) in
            [-10.0, -0.5, 0.0, 0.5, 10.0].into_iter().flat_map(|excess| [2.0, 10.0].map(|v| (excess, v)))
        {
            for mut stage in character_stages() {
                ramp(&mut stage, limit + excess);
                let mut hero = stage.hero_with([0.0, 0.0], |hero| hero.max_slope(Real::to_radians(limit)));
                let steps = (1200.0 / speed) as usize;
                assert_eq!(stage.walk(&mut hero, speed, steps), 0, "{limit} + {excess} at {speed}");
                assert_near(stage.feet(&hero).y, if excess <= 0.0 { 3.0 } else { 0.0 }, 0.01);
                assert_eq!(stage.walk(&mut hero, -speed, steps), 0, "{limit} + {excess} at {speed}, down");
                assert_near(stage.feet(&hero).y, 0.0, 1e-3);
            }
        }
    }
}

#[test]
fn stands_still_on_a_slope_and_falls_asleep() {
    for mut stage in character_stages() {
        ramp(&mut stage, 40.0);
        let mut hero = stage.hero([2.5, 3.0]);
        stage.walk(&mut hero, 0.0, 60);
        let rest = stage.feet(&hero);
        assert_eq!(stage.walk(&mut hero, 0.0, 120), 0);
        assert_eq!(stage.feet(&hero), rest);
        assert_near(rest.x, 2.5, 1e-4);
        assert!(stage.body(hero.body()).is_asleep());
    }
}

#[test]
fn slides_down_a_steep_slope_however_it_steers_and_jumps() {
    for mut stage in character_stages() {
        ramp(&mut stage, 60.0);
        let mut hero = stage.hero([2.0, 2.4]);
        stage.walk(&mut hero, 8.0, 60);
        assert_near(stage.feet(&hero).y, 0.0, 1e-3);
        for _ in 0..300 {
            hero.jump(4.0 * stage.scale).unwrap();
            stage.walk(&mut hero, 8.0, 1);
            assert!(stage.feet(&hero).y < 16.0 / (2.0 * GRAVITY) + 0.01);
        }
    }
}

#[test]
fn can_jump_out_of_a_crevice() {
    for (mut stage, [left, right]) in
        [[-2.0, 2.0], [-1.0, 0.0]].into_iter().flat_map(|rim| character_stages().map(move |stage| (stage, rim)))
    {
        stage.fixed(Shape::chain(stage.points(&[[left, 5.0], [0.0, 0.0], [right, 5.0]])));
        let mut hero = stage.hero([-0.4, 5.0]);
        stage.walk(&mut hero, 0.0, 120);
        let stuck = stage.feet(&hero);
        assert_eq!(stage.walk(&mut hero, 2.0, 30), 0);
        hero.jump(5.0 * stage.scale).unwrap();
        stage.walk(&mut hero, 0.0, 30);
        assert_near(stage.feet(&hero).y - stuck.y, 25.0 / (2.0 * GRAVITY), 0.02);
    }
}

#[test]
fn a_jump_has_its_height_even_along_a_wall_and_ends_at_a_ceiling() {
    for (ceiling, expected) in [(9.0, 36.0 / (2.0 * GRAVITY)), (2.5, 2.5 - HEIGHT)] {
        for mut stage in character_stages() {
            stage.fixed(stage.tiles([-2.0, -0.5], [6, 20], 0.5, |column, row| row == 0 || column == 5));
            stage.block([-2.0, ceiling], [2.0, ceiling + 1.0]);
            let (mut hero, mut peak, mut bumps) = (stage.hero([0.0, 0.0]), 0.0, 0);
            hero.jump(6.0 * stage.scale).unwrap();
            for _ in 0..100 {
                stage.walk(&mut hero, 3.0, 1);
                (peak, bumps) = (stage.feet(&hero).y.max(peak), bumps + usize::from(hero.ceiling().is_some()));
            }
            assert_near(peak, expected, 2e-3);
            assert_eq!(bumps, usize::from(ceiling < 3.0));
            assert_near(stage.feet(&hero).x, 0.5 - 0.5 * WIDTH, 1e-3);
            assert!(hero.is_grounded());
        }
    }
}

#[test]
fn a_jump_may_be_a_little_late_or_early_but_not_in_mid_air() {
    for (delay, works) in [(3, true), (12, false)] {
        for mut stage in character_stages() {
            stage.block([-1.0, 4.0], [0.0, 5.0]);
            stage.floor();
            let mut hero = stage.hero([-0.5, 5.0]);
            while stage.walk(&mut hero, 3.0, 1) == 0 {}
            stage.walk(&mut hero, 3.0, delay);
            let (mut late, mut jumper) = (stage.clone(), hero.clone());
            jumper.jump(5.0 * stage.scale).unwrap();
            late.walk(&mut jumper, 0.0, 1);
            assert_eq!(late.meters(jumper.velocity()).y > 0.0, works);

            let steps_to_land = stage.clone().walk(&mut hero.clone(), 0.0, 200);
            stage.walk(&mut hero, 0.0, steps_to_land - delay);
            hero.jump(5.0 * stage.scale).unwrap();
            stage.walk(&mut hero, 0.0, 30);
            assert_eq!(stage.feet(&hero).y > 0.5, works);
        }
    }
}

#[test]
fn fits_a_passage_of_just_its_height() {
    for mut stage in character_stages() {
        stage.fixed(stage.tiles([-3.0, -0.6], [30, 5], 0.6, |column, row| row == 0 || (row == 4 && column > 7)));
        let mut hero = stage.hero([0.0, 0.0]);
        assert_eq!(stage.walk(&mut hero, 4.0, 120), 0);
        assert_near(stage.feet(&hero).x, 8.0, 1e-3);
    }
}

#[test]
fn gets_out_of_the_ground_and_stops_at_a_thin_wall_at_any_speed() {
    for mut stage in character_stages() {
        stage.fixed(stage.tiles([-5.0, -3.0], [40, 6], 0.5, |_, _| true));
        stage.fixed(Shape::chain(stage.points(&[[9.0, 0.0], [9.0, 5.0]])));
        let mut hero = stage.hero([0.1, -0.8]);
        stage.walk(&mut hero, 0.0, 3);
        assert!((stage.feet(&hero) - Vector::new(0.1, 0.0)).norm() < 1e-3, "{}", stage.feet(&hero));
        stage.walk(&mut hero, 2000.0, 3);
        assert!((stage.feet(&hero) - Vector::new(9.0 - 0.5 * WIDTH, 0.0)).norm() < 1e-3);
    }
}

#[test]
fn gathers_speed_at_its_acceleration() {
    for mut stage in character_stages() {
        stage.floor();
        let scale = stage.scale;
        let mut hero = stage.hero_with([0.0, 0.0], |hero| hero.acceleration(6.0 * scale, 0.0));
        stage.walk(&mut hero, 9.0, 30);
        assert_near(hero.velocity().x / scale, 3.0, 1e-3);
        hero.jump(5.0 * scale).unwrap();
        stage.walk(&mut hero, -9.0, 20);
        assert_near(hero.velocity().x / scale, 2.9, 1e-3);
    }
}

#[test]
fn walks_round_a_planet_and_on_the_ceiling_when_gravity_flips() {
    let mut space = world([0.0, 0.0]);
    space.add_body(Body::fixed().shape(Shape::circle(5.0))).unwrap();
    let mut hero = Character::capsule(WIDTH, HEIGHT).position([0.0, 5.9]).gravity(GRAVITY).add_to(&mut space).unwrap();
    hero.walk(4.0).unwrap();
    let mut turned = 0.0;
    for _ in 0..600 {
        let before = space.body(hero.body()).unwrap().position();
        hero.set_up(before).unwrap();
        space.step_with(&mut hero);
        let after = space.body(hero.body()).unwrap().position();
        turned += before.normalize().perp(&after.normalize());
        assert!(hero.is_grounded());
        assert_near(after.norm(), 5.9, 2e-3);
    }
    assert_near(turned, -40.0 / 5.9, 0.02);
    assert_near(space.body(hero.body()).unwrap().angle(), turned, 0.02);

    for mut stage in character_stages() {
        stage.floor();
        stage.block([-20.0, 4.0], [20.0, 5.0]);
        let mut hero = stage.hero([0.0, 0.0]);
        stage.walk(&mut hero, 2.0, 30);
        stage.world.set_gravity(stage.at(0.0, GRAVITY)).unwrap();
        run(&mut stage.world, 90, &mut hero);
        assert!(hero.is_grounded() && (stage.feet(&hero) - Vector::new(4.0, 4.0 - HEIGHT)).norm() < 0.01);
    }
}
