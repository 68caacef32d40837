use std::f32::consts::{FRAC_PI_2, PI};

use jostle2d_gameplay::Water;
use jostle2d_math::{Aabb, Real};
use jostle2d_world::{Body, Shape};

use crate::support::{DT, GRAVITY, Stage, assert_near, run, stages, world};

/// Its surface is at y = 0.
fn pool(stage: &Stage, density: Real) -> Water {
    Water::new(Aabb::new(stage.at(-50.0, -20.0), stage.at(50.0, 0.0)), density).unwrap()
}

#[test]
fn a_box_floats_at_the_depth_of_archimedes_and_falls_asleep() {
    for share in [0.001, 0.02, 0.25, 0.5, 0.9] {
        for mut stage in stages() {
            let mut water = pool(&stage, 1000.0);
            let raft = stage
                .block_of(Body::dynamic().angle(0.2), [-1.5, 1.0], [1.5, 2.0], |shape| shape.density(1000.0 * share));
            run(&mut stage.world, 1200, &mut water);
            let draught = 0.5 - stage.place(raft).y;
            println!("{share}: {:+.3}%", 100.0 * (draught / share - 1.0));
            assert_near(draught, share, 0.01 * share);
            assert_near(stage.body(raft).pose().rotation.sin(), 0.0, 0.01);
            assert!(stage.body(raft).is_asleep());
        }
    }
}

#[test]
fn the_submerged_area_is_that_of_the_true_outline() {
    let notched =
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [0.5, 1.0], [0.5, -0.5], [-0.5, -0.5], [-0.5, 1.0], [-1.0, 1.0]];
    let cap = PI / 3.0 - Real::sqrt(3.0) / 4.0;
    let cases = [
        (Shape::circle(1.0), [0.0, 0.5], cap),
        (Shape::circle(1.0), [0.0, -3.0], PI),
        (Shape::circle(1.0), [9.0, 0.0], PI / 4.0),
        (Shape::capsule(2.0, 1.0), [0.0, 0.5], cap + 1.0),
        (Shape::capsule(2.0, 1.0).angle(FRAC_PI_2), [0.0, 0.5], PI / 2.0 + 1.0),
        (Shape::rounded_rectangle(4.0, 2.0, 0.5), [0.0, 0.0], 4.0 - 0.5 + PI / 8.0),
        (Shape::rectangle(2.0, 2.0).angle(PI / 4.0), [0.0, Real::sqrt(2.0) - 1.0], 1.0),
        (Shape::polygon(notched, &[]), [0.0, 0.0], 1.5),
    ];
    let (mut world, water) = (world([0.0, -GRAVITY]), Water::new(Aabb::new([-9.0, -9.0], [9.0, 0.0]), 1.0).unwrap());
    for (shape, position, area) in cases {
        let body = world.add_body(Body::dynamic().position(position).shape(shape)).unwrap();
        assert_near(water.submerged_area(world.body(body).unwrap()), area, 2e-4 * area);
    }
}

#[test]
fn a_square_log_of_half_the_density_floats_on_its_corner_and_a_keel_rights_a_boat() {
    for mut stage in stages() {
        let mut water = pool(&stage, 2.0);
        let log = stage.block_of(Body::dynamic().angle(0.1), [-0.5, -0.5], [0.5, 0.5], |shape| shape);
        let keel = Shape::circle(0.2 * stage.scale).position(stage.at(0.0, -1.0)).density(8.0);
        let boat = Body::dynamic()
            .position(stage.at(9.0, 0.0))
            .angle(2.0)
            .shape(Shape::circle(0.8 * stage.scale).density(0.5));
        let boat = stage.add(boat.shape(keel));
        run(&mut stage.world, 1800, &mut water);
        assert_near(stage.body(log).angle(), PI / 4.0, 0.03);
        assert_near(stage.body(boat).angle(), 0.0, 0.01);
    }
}

#[test]
fn a_raft_sinks_by_its_load_and_follows_the_level() {
    for mut stage in stages() {
        let mut water = pool(&stage, 10.0);
        let raft = stage.block_of(Body::dynamic(), [-2.0, 0.0], [2.0, 1.0], |shape| shape);
        stage.block_of(Body::dynamic(), [-0.5, 1.0], [0.5, 1.5], |shape| shape.density(32.0));
        run(&mut stage.world, 900, &mut water);
        assert!(stage.body(raft).is_asleep());
        assert_near(stage.place(raft).y, 0.0, 0.005);
        water.set_area(Aabb::new(stage.at(-50.0, -20.0), stage.at(50.0, -0.7))).unwrap();
        run(&mut stage.world, 900, &mut water);
        assert_near(stage.place(raft).y, -0.7, 0.01);
    }
}

#[test]
fn a_stone_sinks_at_its_terminal_speed_and_drifts_with_the_flow() {
    for mut stage in stages() {
        let mut water = pool(&stage, 1.0).drag(8.0).unwrap().flow(stage.at(1.5, 0.0)).unwrap();
        let stone =
            stage.block_of(Body::dynamic().angular_velocity(9.0), [0.0, -2.0], [1.0, -1.0], |shape| shape.density(3.0));
        run(&mut stage.world, 240, &mut water);
        let velocity = stage.meters(stage.body(stone).velocity());
        assert_near(velocity.y, -2.0 * GRAVITY / 8.0, 0.01);
        assert_near(velocity.x, 1.5, 0.01);
        assert_near(stage.body(stone).angular_velocity(), 0.0, 0.01);
    }
}

#[test]
fn is_stable_at_any_strength_and_frame_rate() {
    for (density, drag) in [(2.0, 0.0), (1e3, 0.0), (1e6, 2.0), (2.0, 1e6), (1e3, 50.0)] {
        for rate in [None, Some(20.0), Some(144.0)] {
            let [mut stage, _] = stages();
            let mut water = pool(&stage, density).drag(drag).unwrap();
            let shapes = [Shape::circle(0.02), Shape::rectangle(2.0, 0.05), Shape::regular_polygon(3, 0.5)];
            for (i, shape) in shapes.into_iter().enumerate() {
                stage.add(Body::dynamic().position([9.0 * i as Real, 1.0]).angle(0.3).shape(shape));
            }
            while stage.world.time() < 10.0 {
                match rate {
                    None => _ = stage.world.advance_with(DT, &mut water),
                    Some(rate) => _ = water.apply(&mut stage.world).map(|()| stage.world.advance(1.0 / rate)).unwrap(),
                }
                // Nothing gets higher than it was dropped from.
                let high = stage.world.bodies().find(|body| body.position().y > 1.01);
                assert!(high.is_none(), "{density} {drag} {rate:?} at {}: {high:?}", stage.world.time());
            }
            assert!(stage.world.bodies().all(|body| body.position().y > -1.5));
        }
    }
}
