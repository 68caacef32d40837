//! A character among dynamic bodies and other characters.

use jostle2d_constraints::{Motor, Prismatic, Revolute};
use jostle2d_gameplay::Water;
use jostle2d_gameplay::assemblies::{Bridge, Chain};
use jostle2d_math::{Aabb, Real, Vector};
use jostle2d_world::{Body, Connect, Shape, World};

use crate::support::{DT, GRAVITY, HEIGHT, WIDTH, assert_near, character_stages, run};

#[test]
fn pushes_crates_at_its_walking_speed_but_not_into_a_wall() {
    for masses in [&[0.1][..], &[30.0], &[0.5, 20.0, 20.0]] {
        for mut stage in character_stages() {
            stage.floor();
            stage.block([12.0, 0.0], [12.05, 3.0]);
            let unit = stage.scale * stage.scale;
            let mut add = |(i, mass): (usize, &Real)| {
                stage.block_of(
                    Body::dynamic().mass(mass * unit),
                    [1.0 + i as Real, 0.0],
                    [2.0 + i as Real, 1.0],
                    |shape| shape,
                )
            };
            let crates: Vec<_> = masses.iter().enumerate().map(&mut add).collect();
            let mut hero = stage.hero([0.0, 0.0]);
            assert_eq!(stage.walk(&mut hero, 2.0, 150), 0);
            let before = stage.feet(&hero).x;
            stage.walk(&mut hero, 2.0, 60);
            assert_near(stage.feet(&hero).x - before, 2.0, 0.1);
            assert!(stage.place(crates[0]).x - stage.feet(&hero).x < 0.9);
            assert_eq!(stage.walk(&mut hero, 2.0, 300), 0);
            let last = stage.place(*crates.last().unwrap());
            assert!((last - Vector::new(11.5, 0.5)).norm() < 0.02, "{masses:?}: {last}");
            assert_near(stage.feet(&hero).x, 11.7 - masses.len() as Real, 0.04);
        }
    }
}

#[test]
fn pushes_with_no_more_than_its_force() {
    // Friction holds back 0.3 of the crate's weight.
    for (mass, acceleration) in [(20.0, 100.0 / 20.0 - 0.3 * GRAVITY), (36.0, 0.0)] {
        for mut stage in character_stages() {
            stage.floor();
            let load = stage.block_of(Body::dynamic().mass(mass), [0.3, 0.0], [1.3, 1.0], |shape| shape);
            let force = 100.0 * stage.scale;
            let mut hero = stage.hero_with([0.0, 0.0], |hero| hero.push_force(force));
            stage.walk(&mut hero, 5.0, 60);
            assert_near(stage.meters(stage.body(load).velocity()).x, acceleration, 0.05);
            assert_near(stage.place(load).x - 0.8, 0.5 * acceleration, 0.03);
        }
    }
}

#[test]
fn a_crate_that_it_stands_on_sleeps_and_one_on_its_head_stays_there() {
    for mut stage in character_stages() {
        stage.floor();
        let below = stage.block_of(Body::dynamic(), [-0.5, 0.0], [0.5, 1.0], |shape| shape);
        let above = stage.block_of(Body::dynamic(), [-0.3, 3.5], [0.3, 3.8], |shape| shape);
        let mut hero = stage.hero([0.0, 1.2]);
        stage.walk(&mut hero, 0.0, 30);
        assert_eq!(stage.walk(&mut hero, 0.0, 150), 0);
        assert_near(stage.feet(&hero).y, 1.0, 5e-3);
        assert_near(stage.place(above).y, 2.95, 0.02);
        assert!(stage.body(below).is_asleep());
    }
}

#[test]
fn tips_a_seesaw_and_crosses_a_hanging_bridge() {
    for mut stage in character_stages() {
        let plank = stage.block_of(Body::dynamic(), [-3.0, -0.2], [3.0, 0.0], |shape| shape);
        stage.world.add_constraint(Revolute::at(stage.at(0.0, -0.1)).limits(-0.3, 0.3).to_world(plank)).unwrap();
        let mut hero = stage.hero([2.0, 0.0]);
        assert_eq!(stage.walk(&mut hero, 0.0, 120), 0);
        assert_near(stage.body(plank).angle() * stage.flip, -0.3, 0.01);
    }
    for mut stage in character_stages() {
        stage.block([-3.0, -2.0], [0.0, 0.1]);
        stage.block([8.0, -2.0], [20.0, 0.1]);
        Bridge::new(stage.at(0.0, 0.0), stage.at(8.0, 0.0), 10).add_to(&mut stage.world).unwrap();
        let mut hero = stage.hero([-1.0, 0.1]);
        assert_eq!(stage.walk(&mut hero, 3.0, 240), 0);
        assert!((stage.feet(&hero) - Vector::new(11.0, 0.1)).norm() < 0.5, "{}", stage.feet(&hero));
    }
}

#[test]
fn brushes_past_a_rope_and_over_pebbles() {
    for mut stage in character_stages() {
        stage.floor();
        Chain::new(stage.at(2.0, 5.0), stage.at(2.0, 1.0), 12).add_to(&mut stage.world).unwrap();
        for i in 0..10 {
            stage.add(
                Body::dynamic()
                    .position(stage.at(6.0 + 0.2 * i as Real, 0.05))
                    .shape(Shape::circle(0.05 * stage.scale)),
            );
        }
        let mut hero = stage.hero([0.0, 0.0]);
        for _ in 0..240 {
            assert_eq!(stage.walk(&mut hero, 3.0, 1), 0);
            let flung = stage
                .world
                .bodies()
                .find(|body| body.id() != hero.body() && body.velocity().norm() > 15.0 * stage.scale);
            assert!(flung.is_none(), "{flung:?}");
        }
        assert!(stage.feet(&hero).x > 11.0, "{}", stage.feet(&hero));
    }
}

#[test]
fn rides_a_lift_beside_a_crate() {
    for mut stage in character_stages() {
        let lift =
            stage.block_of(Body::kinematic().velocity(stage.at(3.0, 1.0)), [-3.0, -1.0], [3.0, 0.0], |shape| shape);
        let load = stage.block_of(Body::dynamic().velocity(stage.at(3.0, 1.0)), [0.3, 0.0], [1.3, 1.0], |shape| shape);
        let mut hero = stage.hero([0.0, 0.0]);
        assert_eq!(stage.walk(&mut hero, 0.0, 120), 0);
        assert_near(stage.feet(&hero).x - stage.place(lift).x, 0.0, 5e-3);
        assert_near(stage.place(load).x - stage.place(lift).x, 0.8, 0.02);
    }
}

#[test]
fn characters_block_each_other() {
    for is_first in [true, false] {
        for mut stage in character_stages() {
            stage.floor();
            let (mut walker, mut guard) = (stage.hero([0.0, 0.0]), stage.hero([2.0, 0.0]));
            walker.walk(4.0 * stage.scale).unwrap();
            for _ in 0..120 {
                let order = if is_first { [&mut walker, &mut guard] } else { [&mut guard, &mut walker] };
                order.into_iter().for_each(|one| one.update(&mut stage.world).unwrap());
                stage.world.step();
            }
            assert_near(stage.feet(&guard).x, 2.0, 1e-3);
            assert_near(stage.feet(&walker).x, 1.4, 0.01);
        }
    }
}

#[test]
fn a_jump_goes_on_through_something_light_but_not_something_heavy() {
    // The character waits for one step, while the push takes effect.
    for (mass, peak) in [(0.1, 36.0 / (2.0 * GRAVITY) - 6.0 * DT), (1e4, 0.2)] {
        for mut stage in character_stages() {
            stage.floor();
            let balloon = Body::dynamic().gravity_scale(0.0).mass(mass * stage.scale * stage.scale);
            stage.block_of(balloon, [-0.5, 2.0], [0.5, 2.5], |shape| shape);
            let (mut hero, mut highest) = (stage.hero([0.0, 0.0]), 0.0);
            hero.jump(6.0 * stage.scale).unwrap();
            for _ in 0..60 {
                stage.walk(&mut hero, 0.0, 1);
                highest = stage.feet(&hero).y.max(highest);
            }
            assert_near(highest, peak, 0.03);
        }
    }
}

#[test]
fn rides_a_dynamic_lift_and_weighs_a_raft_down() {
    for mut stage in character_stages() {
        let lift = stage.block_of(
            Body::dynamic().mass(100.0 * stage.scale * stage.scale),
            [-1.0, -0.3],
            [1.0, 0.0],
            |shape| shape,
        );
        let rail = Prismatic::at([0.0; 2], stage.at(1.0, 2.0)).to_world(lift);
        let (rail, mut hero) = (stage.world.add_constraint(rail).unwrap(), stage.hero([0.0, 0.0]));
        for (speed, height) in
            [(2.0, 4.0 / Real::sqrt(5.0)), (-4.0, -4.0 / Real::sqrt(5.0)), (4.0, 4.0 / Real::sqrt(5.0))]
        {
            let motor = Some(Motor::speed(speed * stage.scale, 1e4 * stage.scale.powi(3)));
            stage.world.constraint_mut(rail).unwrap().edit(|rail: &mut Prismatic| rail.motor = motor).unwrap();
            assert_eq!(stage.walk(&mut hero, 0.0, 60), 0);
            assert_near(stage.feet(&hero).y, height, 0.3);
            assert!((stage.feet(&hero) - stage.place(lift) - Vector::new(0.0, 0.15)).norm() < 0.01);
        }
    }
    for mut stage in character_stages() {
        let mut water = Water::new(Aabb::new(stage.at(-20.0, -9.0), stage.at(20.0, 0.0)), 4.0).unwrap();
        let raft = stage.block_of(Body::dynamic(), [-2.0, -0.125], [2.0, 0.375], |shape| shape);
        let mut hero = stage.hero([0.0, 1.0]);
        run(&mut stage.world, 600, &mut |world: &mut World| hero.update(world).and(water.apply(world)).unwrap());
        assert_near(0.25 - stage.place(raft).y, (2.0 + WIDTH * HEIGHT) / 16.0, 0.01);
        assert!(hero.is_grounded() && stage.feet(&hero).x.abs() < 0.1, "{}", stage.feet(&hero));
    }
}

#[test]
fn stays_on_the_floor_while_things_lean_on_it_and_slide_into_it() {
    for tilt in [0.02, 0.3] {
        for mut stage in character_stages() {
            let floor = stage.floor();
            stage.block_of(
                Body::dynamic().angle(tilt * stage.flip).velocity(stage.at(-1.0, 0.0)),
                [0.7, 0.05],
                [0.8, 2.05],
                |shape| shape,
            );
            stage.block_of(Body::dynamic().velocity(stage.at(4.0, 0.0)), [-1.5, 0.0], [-1.3, 0.2], |shape| shape);
            stage.add(
                Body::dynamic()
                    .position(stage.at(-3.0, 0.1))
                    .velocity(stage.at(4.0, 0.0))
                    .shape(Shape::circle(0.1 * stage.scale)),
            );
            let mass = 70.0 * stage.scale * stage.scale;
            let mut hero = stage.hero_with([0.0, 0.0], |hero| hero.mass(mass));
            for _ in 0..180 {
                stage.walk(&mut hero, 0.0, 1);
                assert_eq!(hero.ground().map(|ground| ground.body), Some(floor));
                assert!(stage.feet(&hero).norm() < 1e-3);
            }
        }
    }
}

#[test]
fn walks_through_a_body_that_it_has_been_stopped_from_colliding_with() {
    for mut stage in character_stages() {
        stage.floor();
        let door = stage.block_of(Body::fixed(), [2.0, 0.0], [2.5, 3.0], |shape| shape);
        let mut hero = stage.hero([0.0, 0.0]);
        stage.world.set_collision_between(hero.body(), door, false).unwrap();
        stage.walk(&mut hero, 2.0, 120);
        assert_near(stage.feet(&hero).x, 4.0, 0.05);
    }
}
