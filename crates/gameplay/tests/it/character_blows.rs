//! A character that is struck, blasted and hung on a rope.

use std::f32::consts::TAU;

use jostle2d_collision::Filter;
use jostle2d_constraints::{Distance, Motor};
use jostle2d_dynamics::Locks;
use jostle2d_gameplay::assemblies::Chain;
use jostle2d_gameplay::{Character, Explosion};
use jostle2d_math::{Real, Vector};
use jostle2d_particles::{ParticleSettings, Particles, Rope};
use jostle2d_world::{Body, Cable, Connect, Event, Shape};

use crate::support::{DT, GRAVITY, HEIGHT, Stage, assert_near, character_stages, run, world};

/// Of two default shapes.
const FRICTION: Real = 0.3;

fn strike(stage: &mut Stage, hero: &Character, [x, y]: [Real; 2]) {
    let impulse = stage.at(x, y) * stage.body(hero.body()).mass();
    stage.world.body_mut(hero.body()).unwrap().apply_impulse(impulse).unwrap();
}

#[test]
fn a_blow_slides_it_as_far_as_friction_says_whichever_way_it_walks() {
    for (mass, rate, speed, walk) in [(0.1, 60, 4.0, 0.0), (70.0, 30, 6.0, -1.0), (5000.0, 240, -2.0, 3.0)] {
        for mut stage in character_stages() {
            stage.world.set_dt(1.0 / rate as Real).unwrap();
            stage.floor();
            let mut hero = stage.hero_with([0.0, 0.0], |hero| hero.mass(mass));
            stage.walk(&mut hero, 0.0, 2);
            strike(&mut stage, &hero, [speed, 0.0]);
            assert_eq!(stage.walk(&mut hero, walk, 3 * rate), 0);
            assert_near(stage.feet(&hero).x - 3.0 * walk, speed * speed.abs() / (2.0 * FRICTION * GRAVITY), 0.02);
            assert_eq!(hero.knock_back().norm(), 0.0);
        }
    }
}

#[test]
fn a_blow_from_below_throws_it_in_a_parabola() {
    for mut stage in character_stages() {
        stage.floor();
        let mut hero = stage.hero([0.0, 0.0]);
        stage.walk(&mut hero, 0.0, 90);
        strike(&mut stage, &hero, [3.0, 6.0]);
        assert_eq!(stage.walk(&mut hero, 0.0, 60), 60);
        assert_near(stage.feet(&hero).x, 3.0, 0.01);
        assert_near(stage.feet(&hero).y, 6.0 - 0.5 * GRAVITY, 0.01);
    }
}

#[test]
fn no_blow_drives_it_through_a_thin_wall() {
    for speed in [5.0, 50.0, 500.0] {
        for mut stage in character_stages() {
            stage.floor();
            stage.block([2.0, 0.0], [2.02, 3.0]);
            let mut hero = stage.hero([0.0, 0.0]);
            stage.walk(&mut hero, 0.0, 2);
            strike(&mut stage, &hero, [speed, 0.0]);
            stage.walk(&mut hero, 0.0, 60);
            assert_near(stage.feet(&hero).x, 1.7, 0.01);
            assert_eq!(hero.knock_back().norm(), 0.0);
        }
    }
}

#[test]
fn an_explosion_knocks_it_back() {
    for mut stage in character_stages() {
        stage.floor();
        let mut hero = stage.hero_with([0.0, 0.0], |hero| hero.mass(70.0));
        stage.walk(&mut hero, 0.0, 2);
        let blast = Explosion::new(stage.at(-1.3, 0.9), 4.0 * stage.scale, 280.0 * stage.scale);
        blast.apply(&mut stage.world).unwrap();
        stage.walk(&mut hero, -1.0, 1);
        assert_near(stage.meters(hero.knock_back()).x, 3.0 - FRICTION * GRAVITY * DT, 0.05);
    }
}

#[test]
fn what_runs_into_it_shares_its_momentum() {
    for (mass, speed) in [(20_000.0, 10.0), (20_000.0, 1.0), (70.0, 10.0), (7.0, 30.0)] {
        for mut stage in character_stages() {
            stage.fixed(Shape::plane().angle(if stage.flip > 0.0 { 0.0 } else { 0.5 * TAU }).friction(0.0));
            let truck = Body::dynamic().mass(mass).locks(Locks::ROTATION).velocity(stage.at(speed, 0.0));
            let truck = stage.block_of(truck, [-5.0, 0.0], [-0.8, 2.5], |shape| shape);
            let mut hero = stage.hero_with([0.0, 0.0], |hero| hero.mass(70.0));
            assert_eq!(stage.walk(&mut hero, 0.0, 90), 0);
            let shared = speed * mass / (mass + 70.0);
            for body in [truck, hero.body()] {
                assert_near(stage.meters(stage.body(body).velocity()).x, shared, 0.02 * shared);
            }
            assert!(stage.feet(&hero).x > stage.place(truck).x + 2.38);
        }
    }
}

#[test]
fn knocked_into_a_loose_body_it_shares_its_momentum() {
    for (mass, rate) in [(7.0, 60), (70.0, 30), (700.0, 240)] {
        for mut stage in character_stages() {
            stage.world.set_dt(1.0 / rate as Real).unwrap();
            stage.fixed(Shape::plane().angle(if stage.flip > 0.0 { 0.0 } else { 0.5 * TAU }).friction(0.0));
            let load =
                stage
                    .block_of(Body::dynamic().mass(mass).locks(Locks::ROTATION), [1.0, 0.0], [2.0, 1.5], |shape| shape);
            let mut hero = stage.hero_with([0.0, 0.0], |hero| hero.mass(70.0));
            strike(&mut stage, &hero, [5.0, 0.0]);
            assert_eq!(stage.walk(&mut hero, 0.0, rate), 0);
            for body in [load, hero.body()] {
                assert_near(stage.meters(stage.body(body).velocity()).x, 350.0 / (70.0 + mass), 0.03);
            }
        }
    }
}

#[test]
fn a_winch_lifts_it_only_if_that_is_strong_enough() {
    for (force, start, rate, end) in
        [(600.0, 0.0, 60, 0.0), (100.0, 0.0, 30, 0.0), (600.0, 1.0, 30, 1.0), (900.0, 0.0, 60, 4.83)]
    {
        for mut stage in character_stages() {
            stage.world.set_dt(1.0 / rate as Real).unwrap();
            stage.floor();
            let mut hero = stage.hero_with([0.0, start], |hero| hero.mass(70.0));
            let winch = Motor::speed(-stage.scale, force * stage.scale);
            stage
                .world
                .add_constraint(
                    Cable::at(stage.at(0.0, 20.0), stage.at(0.0, start + 0.9)).winch(winch).to_world(hero.body()),
                )
                .unwrap();
            stage.walk(&mut hero, 0.0, 5 * rate);
            assert_near(stage.feet(&hero).y, end, 0.01 + 0.01 * end);
        }
    }
}

#[test]
fn crates_that_it_has_pressed_to_a_wall_do_not_throw_it_back() {
    for mut stage in character_stages() {
        stage.floor();
        stage.block([4.0, 0.0], [5.0, 3.0]);
        for x in [1.0, 2.0] {
            stage.block_of(Body::dynamic(), [x, 0.0], [x + 1.0, 1.0], |shape| shape);
        }
        let mut hero = stage.hero([0.0, 0.0]);
        stage.walk(&mut hero, 4.0, 120);
        stage.walk(&mut hero, 0.0, 60);
        assert_near(stage.feet(&hero).x, 1.7, 0.05);
    }
}

#[test]
fn a_truck_shoves_it_along_a_road() {
    for mut stage in character_stages() {
        stage.floor();
        let truck = Body::dynamic().mass(20_000.0).velocity(stage.at(10.0, 0.0));
        let truck = stage.block_of(truck, [-5.0, 0.0], [-0.8, 2.5], |shape| shape.friction(0.0));
        let mut hero = stage.hero_with([0.0, 0.0], |hero| hero.mass(70.0));
        stage.walk(&mut hero, -2.0, 60);
        assert_near(stage.meters(stage.body(truck).velocity()).x, 9.9, 0.1);
        assert_near(stage.feet(&hero).x, stage.place(truck).x + 2.4, 0.05);
    }
}

#[test]
fn it_swings_with_a_pendulums_period_and_keeps_its_height() {
    for (length, mass, is_cable) in [(4.0, 70.0, false), (2.0, 1.0, true), (20.0, 700.0, true)] {
        for mut stage in character_stages() {
            let start = [length * Real::sin(0.3), -length * Real::cos(0.3)];
            let mut hero = stage.hero_with([start[0], start[1] - 0.5 * HEIGHT], |hero| hero.mass(mass));
            let (hook, hand) = (stage.at(0.0, 0.0), stage.at(start[0], start[1]));
            match is_cable {
                true => stage.world.add_constraint(Cable::at(hook, hand).to_world(hero.body())).unwrap(),
                false => stage.world.add_constraint(Distance::at(hook, hand).to_world(hero.body())).unwrap(),
            };
            let period = TAU * Real::sqrt(length / GRAVITY) * (1.0 + 0.3 * 0.3 / 16.0);
            stage.walk(&mut hero, 0.0, (2.0 * period / DT).round() as usize);
            assert_near(stage.place(hero.body()).x, start[0], 0.03 * start[0]);
            stage.walk(&mut hero, 0.0, (0.25 * period / DT).round() as usize);
            assert_near(stage.place(hero.body()).x, 0.0, 0.06 * start[0]);
            assert_near(stage.place(hero.body()).y, -length, 0.01);
        }
    }
}

#[test]
fn on_a_chain_or_a_rope_of_particles_it_swings_as_a_plain_body_does() {
    for is_chain in [true, false] {
        let [own, plain] = [true, false].map(|is_hero| {
            let (mut world, start) = (world([0.0, -GRAVITY]), [-4.0, -3.0]);
            let dummy =
                Body::dynamic().mass(70.0).locks(Locks::ROTATION).shape(Shape::capsule(1.2, 0.3).angle(0.25 * TAU));
            let body = match is_hero {
                true => Character::capsule(0.6, 1.8).position(start).mass(70.0).add_to(&mut world).unwrap().body(),
                false => world.add_body(dummy.position(start)).unwrap(),
            };
            if is_chain {
                let filter = Filter::new(1, u32::from(is_hero));
                Chain::new([0.0, 0.0], start, 12).filter(filter).tie_end(body).add_to(&mut world).unwrap();
            } else {
                let mut rope = Particles::new(ParticleSettings::new()).unwrap();
                rope.add_rope(Rope::new([0.0, 0.0], start, 12)).unwrap();
                let points: Vec<_> = rope.points().map(|(id, _)| id).collect();
                rope.pin(points[0]).unwrap();
                let rope = world.add_particles(rope);
                world.attach(rope, points[points.len() - 1], body).unwrap();
            }
            run(&mut world, 130, &mut ());
            world.body(body).unwrap().position()
        });
        assert!(own.x > 2.5 && (own - plain).norm() < 0.05, "{own:?} and {plain:?}");
    }
}

#[test]
fn it_lets_go_of_a_rope_with_the_speed_of_its_swing() {
    for mut stage in character_stages() {
        let mut hero = stage.hero([-3.0, -4.0 - 0.5 * HEIGHT]);
        let rope = Cable::at(stage.at(0.0, 0.0), stage.at(-3.0, -4.0)).to_world(hero.body());
        let rope = stage.world.add_constraint(rope).unwrap();
        while stage.feet(&hero).x < 0.0 {
            stage.walk(&mut hero, 0.0, 1);
        }
        stage.world.remove_constraint(rope);
        let from = stage.feet(&hero).x;
        stage.walk(&mut hero, 0.0, 60);
        assert_near(stage.feet(&hero).x - from, Real::sqrt(2.0 * GRAVITY), 0.06);
    }
}

#[test]
fn a_leash_stops_its_walk_and_a_winch_lifts_it() {
    for mut stage in character_stages() {
        stage.floor();
        let mut hero = stage.hero_with([0.0, 0.0], |hero| hero.mass(70.0));
        let leash = Cable::at(stage.at(0.0, 0.9), stage.at(0.0, 0.9)).length(3.0 * stage.scale);
        let leash = stage.world.add_constraint(leash.to_world(hero.body())).unwrap();
        assert_eq!(stage.walk(&mut hero, 2.0, 180) + stage.walk(&mut hero, 0.0, 60), 0);
        assert_near(stage.feet(&hero).x, 3.0, 0.02);

        stage.world.remove_constraint(leash);
        let (place, scale) = (stage.place(hero.body()), stage.scale);
        let hoist =
            Cable::at(stage.at(place.x, 9.0), stage.at(place.x, place.y)).winch(Motor::speed(-scale, 2e3 * scale));
        let hoist = stage.world.add_constraint(hoist.to_world(hero.body())).unwrap();
        stage.walk(&mut hero, 0.0, 120);
        assert_near(stage.feet(&hero).y, 2.0, 0.06);

        stage.world.constraint_mut(hoist).unwrap().edit(|cable: &mut Cable| cable.winch = None).unwrap();
        stage.walk(&mut hero, 0.0, 120);
        for _ in 0..60 {
            stage.walk(&mut hero, 0.0, 1);
            assert!(stage.body(hero.body()).is_asleep());
        }
    }
}

#[test]
fn it_tows_with_no_more_than_its_push_force() {
    for (mass, rate, acceleration) in [(2000.0, 60, 0.0), (130.0, 240, (500.0 - FRICTION * 130.0 * GRAVITY) / 200.0)] {
        for mut stage in character_stages() {
            stage.world.set_dt(1.0 / rate as Real).unwrap();
            stage.floor();
            let force = 500.0 * stage.scale;
            let mut hero = stage.hero_with([0.0, 0.0], |hero| hero.mass(70.0).push_force(force));
            let load = stage.block_of(Body::dynamic().mass(mass), [-4.0, 0.0], [-2.0, 1.8], |shape| shape);
            let rope = Cable::at(stage.at(-2.0, 0.9), stage.at(0.0, 0.9)).between(load, hero.body());
            stage.world.add_constraint(rope).unwrap();
            let [before, after] = [(); 2].map(|()| {
                stage.walk(&mut hero, 4.0, rate);
                stage.meters(stage.body(load).velocity()).x
            });
            assert_near(after - before, acceleration, 0.03);
        }
    }
}

#[test]
fn its_own_chain_is_neither_a_wall_nor_a_floor() {
    for mut stage in character_stages() {
        stage.floor();
        let mass = 70.0 * stage.scale * stage.scale;
        let mut hero = stage.hero_with([0.0, 0.0], |hero| hero.mass(mass));
        Chain::new(stage.at(0.0, 0.9), stage.at(4.0, 0.9), 10).tie_start(hero.body()).add_to(&mut stage.world).unwrap();
        for (speed, end) in [(0.0, 0.0), (3.0, 6.0), (-3.0, 0.0)] {
            hero.jump(if speed == 0.0 { 5.0 * stage.scale } else { 0.0 }).unwrap();
            stage.walk(&mut hero, speed, 120);
            assert_near(stage.feet(&hero).x, end, 0.3);
            assert_near(stage.feet(&hero).y, 0.0, 0.02);
        }
    }
}

#[test]
fn it_holds_another_on_a_rope_and_does_not_creep() {
    for mut stage in character_stages() {
        stage.block_of(Body::fixed(), [-20.0, -10.0], [0.0, 0.0], |shape| shape.friction(1.0));
        let [mut anchor, climber] = [([-4.0, 0.0], 70.0), ([0.3, -3.0], 10.0)]
            .map(|(feet, mass)| stage.hero_with(feet, |hero| hero.mass(mass)));
        let rope = Cable::at(stage.place(anchor.body()).component_mul(&stage.at(1.0, 1.0)), stage.at(0.3, -2.1))
            .via([stage.at(1.0, 1.0)]);
        stage.world.add_constraint(rope.between(anchor.body(), climber.body())).unwrap();
        stage.walk(&mut anchor, 0.0, 600);
        assert_near(stage.feet(&anchor).x, -4.0, 0.01);
        assert_near(stage.feet(&climber).y, -3.0, 0.02);
    }
}

#[test]
fn a_steady_force_moves_it_once_that_beats_friction_or_gravity() {
    for (push, way) in
        [([2.0, 0.0], [0.0, 0.0]), ([5.0, 0.0], [5.0 - FRICTION * GRAVITY, 0.0]), ([0.0, 12.0], [0.0, 12.0 - GRAVITY])]
    {
        for mut stage in character_stages() {
            stage.floor();
            let mut hero = stage.hero_with([0.0, 0.0], |hero| hero.mass(70.0));
            for _ in 0..120 {
                let force = stage.at(push[0], push[1]) * 70.0;
                stage.world.body_mut(hero.body()).unwrap().apply_force(force).unwrap();
                stage.walk(&mut hero, 0.0, 1);
            }
            assert!((stage.feet(&hero) - 2.0 * Vector::from(way)).norm() < 0.13, "{:?}", stage.feet(&hero));
        }
    }
}

#[test]
fn it_is_thrown_through_glass_and_loses_just_the_break_impulse() {
    for (speed, left) in [(1.5, 0.0), (10.0, 8.0)] {
        for mut stage in character_stages() {
            stage.fixed(Shape::plane().angle(if stage.flip > 0.0 { 0.0 } else { 0.5 * TAU }).friction(0.0));
            let limit = 140.0 * stage.scale;
            stage.block_of(Body::fixed(), [1.0, 0.0], [1.05, 3.0], |shape| shape.break_impulse(limit));
            let mut hero = stage.hero_with([0.0, 0.0], |hero| hero.mass(70.0));
            strike(&mut stage, &hero, [speed, 0.0]);
            stage.walk(&mut hero, 0.0, 60);
            assert_near(stage.meters(hero.knock_back()).x, left, 0.01);
            assert_eq!(stage.feet(&hero).x > 1.0, left > 0.0);
        }
    }
}

#[test]
fn its_weight_trips_a_plate_and_breaks_thin_ice() {
    for (limit, drop, holds) in [(20.0, 0.0, true), (10.0, 0.0, false), (200.0, 1.0, false), (400.0, 1.0, true)] {
        for mut stage in character_stages() {
            let limit = limit * stage.scale;
            stage.block_of(Body::fixed(), [-2.0, -0.1], [2.0, 0.0], |shape| {
                shape.break_impulse(limit).force_threshold(0.0)
            });
            let mut hero = stage.hero_with([0.0, drop], |hero| hero.mass(70.0));
            stage.world.set_allow_sleep(false);
            stage.walk(&mut hero, 0.0, 90);
            assert_eq!(stage.feet(&hero).y > -2.0, holds);
            let forces = stage
                .world
                .events()
                .iter()
                .filter_map(|event| if let Event::ContactForce(load) = event { Some(load.force) } else { None });
            assert_near(forces.sum::<Real>() / stage.scale, if holds { 70.0 * GRAVITY } else { 0.0 }, 0.1);
        }
    }
}

#[test]
fn it_does_not_stand_on_what_floats_and_is_light() {
    for (mass, drop) in [(0.01, 0.0), (0.01, 0.5), (1.0, 0.0)] {
        for mut stage in character_stages() {
            let ball = Body::dynamic().mass(mass).gravity_scale(0.0).position(stage.at(0.0, -0.2));
            stage.add(ball.shape(Shape::circle(0.2 * stage.scale)));
            let mut hero = stage.hero_with([0.0, drop], |hero| hero.mass(70.0));
            assert!(stage.walk(&mut hero, 0.0, 60) >= 58);
            assert_near(stage.feet(&hero).y, drop - 0.5 * GRAVITY, 0.15);
        }
    }
}
