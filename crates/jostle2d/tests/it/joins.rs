//! Nothing trips where the pieces of a level surface meet.

use jostle2d::prelude::*;

use crate::support::{Shorthands, open_air, solid_shapes};

const TILES: u32 = 40;

/// Ground whose top is y = 0 from x = 0 to 40, made in each way that has joins.
fn grounds() -> Vec<(&'static str, Vec<Body>)> {
    let tile = |x: u32| Shape::rectangle(1.0, 1.0).position([x as Real + 0.5, -0.5]);
    let grid = Geometry::grid(TILES, 3, [1.0, 1.0], |_, _| true).unwrap();
    let heavy = Body::dynamic().locks(Locks::all()).mass(1.0);
    vec![
        ("separate boxes", (0..TILES).map(|x| Body::fixed().shape(tile(x))).collect()),
        ("static compound", vec![(0..TILES).map(tile).fold(Body::fixed(), Body::shape)]),
        ("kinematic compound", vec![(0..TILES).map(tile).fold(Body::kinematic(), Body::shape)]),
        ("dynamic compound", vec![(0..TILES).map(tile).fold(heavy, Body::shape)]),
        ("grid", vec![Body::fixed().shape(Shape::new(grid).position([0.0, -3.0]))]),
        ("chain", vec![Body::fixed().shape(Shape::chain((0..=TILES).map(|x| [x as Real, 0.0])))]),
    ]
}

fn world_on(ground: Vec<Body>) -> World {
    let mut world = open_air();
    for body in ground {
        world.add(body);
    }
    world
}

#[test]
fn every_shape_slides_without_a_bump() {
    for (name, ground) in grounds() {
        for (kind, shape) in solid_shapes(0.8).into_iter().enumerate() {
            for speed in [1.0, 4.0, 11.0] {
                let mut world = world_on(ground.clone());
                let body = Body::dynamic().locks(Locks::ROTATION).allow_sleep(false).position([1.5, 0.45]);
                let body = world.add(body.shape(shape.clone().friction(0.0)));
                world.run(40);
                world.edit(body).set_velocity([speed, 0.0]).unwrap();
                for step in 0..180 {
                    world.step();
                    let error = (world.get(body).velocity() - Vector::new(speed, 0.0)).norm();
                    assert!(error < 0.01 * speed, "{name}, shape {kind}, {speed} m/s: off by {error} in step {step}");
                }
            }
        }
    }
}

#[test]
fn a_ball_rolls_on_at_its_speed() {
    for (name, ground) in grounds() {
        for (radius, speed) in [(0.05, 2.0), (0.5, 0.7), (0.5, 5.0), (2.0, 11.0)] {
            let mut world = world_on(ground.clone());
            let ball = Body::dynamic().position([2.5, radius]).velocity([speed, 0.0]).angular_velocity(-speed / radius);
            let ball = world.add(ball.shape(Shape::circle(radius)));
            for step in 0..180 {
                world.step();
                let error = (world.get(ball).velocity() - Vector::new(speed, 0.0)).norm();
                assert!(error < 0.01 * speed, "{name}, radius {radius}, {speed} m/s: off by {error} in step {step}");
            }
        }
    }
}

#[test]
fn a_bounce_on_a_join_goes_straight_on() {
    for (name, ground) in grounds() {
        for (kind, shape) in [Shape::circle(0.3), Shape::rectangle(0.6, 0.6)].into_iter().enumerate() {
            for start in 0..25 {
                let mut world = world_on(ground.clone());
                let body =
                    Body::dynamic().bullet(true).locks(Locks::ROTATION).position([2.0 + 0.04 * start as Real, 0.8]);
                let body = world.add(body.velocity([9.0, -5.0]).shape(shape.clone().friction(0.0).restitution(0.8)));
                world.run(10);
                let velocity = world.get(body).velocity();
                assert!(
                    (velocity.x - 9.0).abs() < 0.01 && velocity.y > 3.0,
                    "{name}, shape {kind}, {start}: {velocity:?}"
                );
            }
        }
    }
}

#[test]
fn a_real_step_and_an_inner_corner_still_stop_things() {
    for shape in solid_shapes(0.8) {
        let grid = Geometry::grid(8, 3, [1.0, 1.0], |column, row| row == 0 || column >= 5).unwrap();
        let mut world = world_on(vec![Body::fixed().shape(Shape::new(grid).position([0.0, -1.0]))]);
        world.set_gravity([6.0, -10.0]).unwrap();
        let body = world.add(Body::dynamic().position([2.0, 0.5]).shape(shape));
        world.run(300);
        let bounds = world.get(body).aabb();
        assert!((bounds.max.x - 5.0).abs() < 0.005 && bounds.min.y.abs() < 0.005, "{bounds:?}");
    }
}

#[test]
fn a_box_that_lands_flat_on_joins_stays_where_it_lands() {
    for (name, ground) in grounds() {
        for (x, width) in [(10.1, 1.0), (10.4, 1.0), (10.3, 3.0)] {
            for height in [0.05, 0.3, 1.0, 1.03, 1.06, 5.0, 5.05, 5.1, 60.0] {
                let mut world = world_on(ground.clone());
                let body = Body::dynamic().bullet(true).position([x, 0.5 + height]);
                let body = world.add(body.shape(Shape::rectangle(width, 1.0)));
                world.run(260);
                let drift = world.get(body).position().x - x;
                assert!(drift.abs() < 0.005, "{name}, {width} m wide at {x} from {height} m: {drift} m");
            }
        }
    }
}

#[test]
fn a_sled_glides_over_the_inner_seams_of_a_concave_polygon() {
    for (edge, depth) in [(1.0, 5.0), (0.25, 0.5), (2.0, 40.0)] {
        let top = (0..=(40.0 / edge) as u32).map(|i| edge * i as Real).map(|x| [x, 0.002 * (x - 20.0) * (x - 20.0)]);
        let ground = Shape::polygon(top.chain([[40.0, -depth], [0.0, -depth]]), &[]).friction(0.1);
        for speed in (0..10).map(|i| 3.0 + 0.7 * i as Real) {
            let mut world = world_on(vec![Body::fixed().shape(ground.clone())]);
            let sled = Body::dynamic().position([3.0, 0.84]).angle(-0.068).velocity([speed, -0.068 * speed]);
            let sled = world.add(sled.shape(Shape::rectangle(1.0, 0.5).friction(0.1)));
            world.run(20);
            for step in 0..160 {
                world.step();
                let spin = world.get(sled).angular_velocity();
                assert!(spin.abs() < 0.3, "edges of {edge} m, {speed} m/s: {spin} rad/s in step {step}");
            }
        }
    }
}
