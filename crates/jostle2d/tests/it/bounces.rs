//! Restitution keeps energy, and fast things meet when they should and only then.

use jostle2d::prelude::*;

use crate::support::{Shorthands, grounded, open_air, weightless};

fn elastic(x: Real, y: Real, radius: Real) -> Body {
    Body::dynamic().mass(1.0).position([x, y]).shape(Shape::circle(radius).restitution(1.0).friction(0.0))
}

#[test]
fn an_elastic_ball_holds_its_height_for_a_minute() {
    for drop in [0.3, 3.0, 11.0] {
        let (mut world, _) = grounded();
        let ball = world.add(elastic(0.0, drop + 0.5, 0.5));
        world.run(3300);
        let highest = (0..300).map(|_| (world.step(), world.get(ball).position().y).1).fold(0.0, Real::max);
        assert!((highest - 0.5 - drop).abs() < 0.01 * drop, "{highest} after a drop of {drop}");
    }
}

#[test]
fn a_row_of_balls_passes_on_as_many_as_strike_it() {
    for (strikers, spacing) in [(1, 1.0), (2, 1.0), (1, 1.005), (3, 1.0)] {
        let mut world = weightless();
        let place = |i: usize| i as Real * spacing - if i < strikers { 1.3 } else { 0.0 };
        let speed = |is_moving: bool| Vector::new(if is_moving { 4.0 } else { 0.0 }, 0.0);
        let balls: Vec<_> =
            (0..7).map(|i| world.add(elastic(place(i), 0.0, 0.5).velocity(speed(i < strikers)))).collect();
        world.run(60);
        for (i, &ball) in balls.iter().enumerate() {
            assert!(
                (world.get(ball).velocity() - speed(i >= 7 - strikers)).norm() < 0.02,
                "{strikers} strikers {spacing} apart, ball {i}: {:?}",
                world.get(ball).velocity()
            );
        }
    }
}

#[test]
fn a_hanging_cradle_swings_to_and_fro() {
    let mut world = open_air();
    let balls: Vec<_> = (0..5)
        .map(|i| {
            let (x, y) = if i == 0 { (-3.0, -4.0) } else { (i as Real, -5.0) };
            let ball = world.add(elastic(x, y, 0.5));
            world.add_constraint(Distance::at([i as Real, 0.0], [x, y]).to_world(ball)).unwrap();
            ball
        })
        .collect();
    world.run(900);
    let mut rises = [0.0; 5];
    for _ in 0..300 {
        world.step();
        rises
            .iter_mut()
            .zip(&balls)
            .for_each(|(rise, &ball)| *rise = Real::max(*rise, world.get(ball).position().y + 5.0));
    }
    assert!(
        [0, 4].iter().all(|&i| (rises[i] - 1.0).abs() < 0.05) && rises[1..4].iter().all(|&rise| rise < 0.01),
        "{rises:?}"
    );
}

#[test]
fn a_gas_keeps_its_temperature() {
    let (mut world, mut random) = (weightless(), fastrand::Rng::with_seed(3));
    world.add(
        Body::fixed()
            .shape(Shape::closed_chain([[-1.0, -1.0], [13.0, -1.0], [13.0, 13.0], [-1.0, 13.0]]).friction(0.0)),
    );
    for i in 0..81 {
        let velocity = Rotation::new(7.0 * random.f32()) * Vector::new(5.0, 0.0);
        world.add(elastic(1.5 * (i % 9) as Real, 1.5 * (i / 9) as Real, 0.4).velocity(velocity));
    }
    world.run(1800);
    let energy: Real = world.bodies().map(|body| body.kinetic_energy()).sum();
    assert!((energy / (81.0 * 12.5) - 1.0).abs() < 0.01, "{energy} J");
}

#[test]
fn a_slow_ball_leaves_the_cushion() {
    let mut world = weightless();
    world.add(Body::fixed().shape(Shape::plane()));
    let ball = world
        .add(Body::dynamic().position([0.0, 0.6]).velocity([0.0, -0.1]).shape(Shape::circle(0.5).restitution(0.9)));
    world.run(90);
    assert!((world.get(ball).velocity().y - 0.09).abs() < 1e-3);
}

#[test]
fn a_pile_with_some_restitution_falls_asleep() {
    for restitution in [0.2, 0.7] {
        let mut world = open_air();
        world.add(Body::fixed().shape(Shape::chain([[-3.0, 20.0], [-3.0, 0.0], [3.0, 0.0], [3.0, 20.0]])));
        for i in 0..40 {
            let shape = if i % 2 == 0 { Shape::rectangle(0.8, 0.6) } else { Shape::regular_polygon(5, 0.45) };
            world.add(
                Body::dynamic()
                    .position([(i % 5) as Real - 2.0 + 0.01 * i as Real, 1.0 + (i / 5) as Real])
                    .shape(shape.restitution(restitution)),
            );
        }
        world.run(1200);
        assert_eq!(world.stats().awake_bodies, 0, "restitution {restitution}");
    }
}

#[test]
fn a_near_miss_is_a_miss() {
    for start in 0..10 {
        let mut world = weightless();
        world.add(Body::fixed().shape(Shape::rectangle(1.0, 1.0)));
        let ball = world.add(elastic(-1.0 - 0.009 * start as Real, 0.518, 0.015).velocity([5.0, 0.0]));
        assert_eq!(world.run(40), []);
        assert_eq!(world.get(ball).velocity(), Vector::new(5.0, 0.0));
    }
}

#[test]
fn two_bullets_meet_half_way() {
    let mut world = weightless();
    let shots =
        [-1.0, 1.0].map(|side| world.add(elastic(4.5 * side, 0.0, 0.1).velocity([-120.0 * side, 0.0]).bullet(true)));
    world.run(10);
    // Each flies 4.4 m in, and the rest of its 20 m out.
    assert!((world.get(shots[1]).position().x - 15.7).abs() < 0.01 && world.get(shots[1]).velocity().x == 120.0);
}

#[test]
fn a_bullet_hits_a_moving_plank_and_a_fast_paddle_hits_a_bullet() {
    let mut world = weightless();
    let bullet = |x: Real, y: Real| Body::dynamic().mass(0.1).position([x, y]).bullet(true).shape(Shape::circle(0.05));
    let plank = world.add(Body::dynamic().mass(10.0).velocity([-3.0, 0.0]).shape(Shape::rectangle(0.05, 4.0)));
    world.add(bullet(-12.3, 0.0).velocity([300.0, 0.0]));
    world.add(Body::kinematic().position([0.0, 50.0]).velocity([90.0, 0.0]).shape(Shape::rectangle(0.2, 2.0)));
    let struck = world.add(bullet(3.8, 50.0));
    world.run(20);
    assert!(world.get(plank).velocity().x.abs() < 0.01);
    assert!((world.get(struck).velocity().x - 90.0).abs() < 0.5);
}

#[test]
fn a_scene_twenty_kilometres_out_moves_as_it_does_at_the_origin() {
    let ends = [0.0, 20_000.0].map(|x| {
        let mut world = open_air();
        world.add(Body::fixed().position([x, -1.0]).shape(Shape::rectangle(40.0, 2.0)));
        let stack: Vec<_> = (0..5)
            .map(|i| world.add(Body::dynamic().position([x, i as Real + 0.5]).shape(Shape::rectangle(1.0, 1.0))))
            .collect();
        let ball = world.add(elastic(x + 4.0, 2.0, 0.5).velocity([0.04, 0.0]));
        world.run(600);
        [stack[4], ball].map(|body| world.get(body).position() - Vector::new(x, 0.0))
    });
    assert!((0..2).all(|i| (ends[0][i] - ends[1][i]).norm() < 0.003), "{ends:?}");
}
