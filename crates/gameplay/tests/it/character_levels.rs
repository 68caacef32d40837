//! A character that runs and jumps at random through random levels.

use fastrand::Rng;
use jostle2d_dynamics::BodyType;
use jostle2d_gameplay::Character;
use jostle2d_math::{Real, Rotation};
use jostle2d_world::{Body, Shape, ShapeRef};

use crate::support::{DT, Stage, assert_near, character_stages};

/// Gentle hills between two walls, as one of the kinds of terrain.
fn hills(stage: &mut Stage, random: &mut Rng, kind: u64) {
    let mut points = vec![[-20.0, 0.0]];
    while let Some(&[x, y]) = points.last().filter(|point| point[0] < 20.0) {
        let way = Rotation::new((random.f32() - 0.5) * 1.6);
        let length = 0.2 + 2.0 * random.f32();
        points.push([x + length * way.cos(), y + length * way.sin()]);
    }
    let end = points[points.len() - 1][0];
    match kind % 3 {
        0 => _ = stage.fixed(Shape::chain(stage.points(&points))),
        1 => {
            _ = stage.fixed(Shape::polygon(stage.points(&[&points[..], &[[end, -30.0], [-20.0, -30.0]]].concat()), &[]))
        }
        _ => points.windows(2).for_each(|pair| {
            stage.fixed(Shape::convex(stage.points(&[pair[0], pair[1], [pair[1][0], -30.0], [pair[0][0], -30.0]])));
        }),
    }
    stage.block([-21.0, -30.0], [-19.0, 40.0]);
    stage.block([19.0, -30.0], [21.0, 40.0]);
}

#[test]
fn keeps_to_gentle_hills_at_full_speed() {
    for seed in 0..12 {
        for mut stage in character_stages() {
            let mut random = Rng::with_seed(seed);
            hills(&mut stage, &mut random, seed);
            let mut hero = stage.hero([-17.0, 4.0]);
            stage.walk(&mut hero, 0.0, 90);
            for side in [1.0, -1.0] {
                let speed = 1.0 + 12.0 * random.f32();
                while stage.feet(&hero).x * side < 17.0 {
                    let before = stage.feet(&hero);
                    assert_eq!(stage.walk(&mut hero, speed * side, 1), 0, "seed {seed} at {before:?}");
                    // The steepest slope, of 46°, leaves 0.69 of the speed across.
                    let gain = (stage.feet(&hero).x - before.x) * side / (speed * DT);
                    assert!((0.68..1.01).contains(&gain), "seed {seed} at {before:?}: {gain} of {speed}");
                }
            }
        }
    }
}

fn play(stage: &mut Stage, hero: &mut Character, random: &mut Rng) {
    if random.u8(..20) == 0 {
        hero.walk((random.f32() - 0.5) * 20.0 * stage.scale).unwrap();
    }
    match random.u8(..40) {
        0 => hero.jump(9.0 * random.f32() * stage.scale).unwrap(),
        1 => hero.drop_through(),
        _ => {}
    }
    stage.world.step_with(hero);
}

fn clutter(stage: &mut Stage, random: &mut Rng) {
    stage.fixed(stage.tiles([-10.0, -0.5], [40, 40], 0.5, |column, row| column % 39 == 0 || row % 39 == 0));
    for _ in 0..40 {
        let mut size = || (0.1 + 2.0 * random.f32()) * stage.scale;
        let shapes = [
            Shape::rectangle(size(), size()),
            Shape::circle(0.5 * size()),
            Shape::line(size()),
            Shape::regular_polygon(3, 0.5 * size()),
        ];
        let shape = random.choice(shapes).unwrap();
        let shape = if random.u8(..5) == 0 { shape.one_way([0.0, stage.flip]) } else { shape };
        let place = stage.at(20.0 * random.f32() - 10.0, 4.0 * random.f32() * random.f32());
        stage.add(
            Body::fixed().position(place).angle(if random.bool() { 0.0 } else { 6.0 * random.f32() }).shape(shape),
        );
    }
}

#[test]
fn is_never_in_anything_and_never_hangs_in_the_air() {
    for seed in 0..12 {
        for mut stage in character_stages() {
            let mut random = Rng::with_seed(seed);
            clutter(&mut stage, &mut random);
            let (mut hero, mut falling) = (stage.hero([0.0, 8.0]), 0);
            for frame in 0..1500 {
                let before = stage.feet(&hero);
                play(&mut stage, &mut hero, &mut random);
                let own = stage.body(hero.body()).shapes().next().unwrap();
                let solid =
                    stage.world.query().excluding(hero.body()).only(|shape: ShapeRef<'_>| shape.one_way().is_none());
                let overlaps = solid.overlapping(own.geometry(), own.pose(), 0.0).unwrap();
                assert!(overlaps.is_empty() && !hero.is_crushed(), "seed {seed}, frame {frame}: {overlaps:?}");
                assert!((stage.feet(&hero) - before).norm() < 1.0, "seed {seed}, frame {frame}");
                falling = if hero.is_grounded() || hero.velocity().dot(&hero.up()) > 0.0 { 0 } else { falling + 1 };
                assert!(falling < 120, "seed {seed}, frame {frame}: {hero:?}");
            }
        }
    }
}

#[test]
fn a_clone_goes_on_exactly_as_the_original() {
    for mut stage in character_stages() {
        let mut random = Rng::with_seed(7);
        clutter(&mut stage, &mut random);
        (0..8).for_each(|i| {
            _ = stage.block_of(Body::dynamic(), [i as Real - 4.0, 6.0], [i as Real - 3.3, 6.7], |shape| shape)
        });
        let mut hero = stage.hero([0.0, 8.0]);
        (0..200).for_each(|_| play(&mut stage, &mut hero, &mut random));
        let ends = [(); 2].map(|()| {
            let (mut stage, mut hero, mut random) = (stage.clone(), hero.clone(), random.clone());
            (0..400).for_each(|_| play(&mut stage, &mut hero, &mut random));
            (stage.world.state_hash(), hero)
        });
        assert!(ends[0] == ends[1] && ends[0].0 != stage.world.state_hash());
    }
}

#[test]
fn is_never_put_into_the_level_by_moving_platforms_or_crates() {
    for seed in 0..10 {
        for mut stage in character_stages() {
            let mut random = Rng::with_seed(seed);
            clutter(&mut stage, &mut random);
            let mut movers = Vec::new();
            for i in 0..8 {
                let mut number = || 2.0 * random.f32() - 1.0;
                let ([x, y], spin) = ([8.0 * number(), 2.0 + 2.0 * number()], if i % 3 == 0 { number() } else { 0.0 });
                let body = Body::kinematic().angular_velocity(spin);
                let mover = match i % 2 {
                    0 => stage.block_of(body, [x, y], [x + 2.5, y + 0.4], |shape| shape),
                    _ => stage.ledge(body, [x, y], [x + 2.5, y + 0.4]),
                };
                movers.push((mover, [3.0 * number(), 3.0 * number()]));
                stage.block_of(Body::dynamic(), [x, 6.0], [x + 0.1 + 0.1 * i as Real, 6.5], |shape| shape);
            }
            let mut hero = stage.hero([0.0, 9.0]);
            for frame in 0..1500 {
                let side = if frame / 70 % 2 == 0 { 1.0 } else { -1.0 };
                movers.iter().for_each(|&(mover, [x, y])| stage.set_velocity(mover, [x * side, y * side]));
                let was_crushed = hero.is_crushed();
                play(&mut stage, &mut hero, &mut random);
                let own = stage.body(hero.body()).shapes().next().unwrap();
                let is_level =
                    |shape: ShapeRef<'_>| shape.one_way().is_none() && shape.body().body_type() == BodyType::Static;
                let overlaps = stage.world.query().only(is_level).overlapping(own.geometry(), own.pose(), 0.0).unwrap();
                assert!(
                    overlaps.iter().all(|hit| hit.distance > -0.01 * stage.scale),
                    "seed {seed}, frame {frame}: {overlaps:?}"
                );
                let speed = stage.meters(stage.body(hero.body()).velocity()).norm();
                // Only a squeeze may pop it out by more than a step, a fall and a ride come to.
                assert!(
                    (speed < 60.0 || hero.is_crushed() || was_crushed) && stage.feet(&hero).y > -0.02,
                    "seed {seed}, frame {frame}: {speed}"
                );
            }
        }
    }
}

#[test]
fn walks_slopes_and_steps_five_kilometres_from_the_origin() {
    for mut stage in character_stages() {
        let path = [[-2.0, 0.0], [2.0, 0.0], [4.0, 1.5], [6.0, 1.5], [6.0, 1.8], [8.0, 1.8], [10.0, 0.0], [30.0, 0.0]];
        stage.add(Body::fixed().position(stage.at(5000.0, 1000.0)).shape(Shape::chain(stage.points(&path))));
        let mut hero = stage.hero([5000.0, 1000.0]);
        assert_eq!(stage.walk(&mut hero, 2.0, 480), 0);
        assert_near(stage.feet(&hero).x, 5014.8, 0.3);
        assert_near(stage.feet(&hero).y, 1000.0, 2e-3);
    }
}
