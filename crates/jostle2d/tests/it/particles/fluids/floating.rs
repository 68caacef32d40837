//! What floats or sinks in a fluid.

use std::f32::consts::PI;

use jostle2d::particles::{Point, SoftBody};
use jostle2d::prelude::*;

use super::{WATER, middle, places, pour, tank, water};
use crate::particles::on_each_solver;
use crate::support::{DT, GRAVITY, Shorthands, assert_at, assert_near, open_air};

#[test]
fn a_raft_floats_at_its_draught_and_a_stone_sinks_on_every_solver() {
    for (mut world, density) in on_each_solver().into_iter().zip([1.0, 300.0, 800.0]) {
        world.add(Body::fixed().shape(tank(5.0, 9.0)));
        let raft = Body::dynamic().position([2.0, 1.9]).linear_damping(1.0).locks(Locks::X);
        let raft = world.add(raft.shape(Shape::rectangle(2.0, 0.6).density(density)));
        let stone = world.add(Body::dynamic().position([4.2, 2.0]).shape(Shape::circle(0.3).density(2.5 * WATER)));
        pour(&mut world, water(0.1), [0.0; 2], [5.0, 1.5]);
        world.run(600);
        let draught = 0.6 * density / WATER;
        let level = 1.5 + (2.0 * draught + PI * 0.09) / 5.0;
        // A raft that weighs next to nothing lies on the highest points.
        assert_near(world.get(raft).position().y, level - draught + 0.3, if density > 1.0 { 0.04 } else { 0.075 });
        assert_near(world.get(raft).angle(), 0.0, 0.05);
        assert_near(world.get(stone).position().y, 0.3, 0.01);
    }
}

#[test]
fn a_soft_ball_floats_and_takes_in_no_water() {
    let mut world = open_air();
    world.add(Body::fixed().shape(tank(3.0, 9.0)));
    let pool = pour(&mut world, water(0.1), [0.0; 2], [3.0, 1.2]);
    let mut ball = Particles::new(ParticleSettings::new().self_collision(true)).unwrap();
    // Half as dense as the water.
    ball.add_soft_body(SoftBody::ball([1.5, 2.0], 0.5, 20).point(Point::default().mass(500.0 * PI * 0.25 / 20.0)))
        .unwrap();
    let ball = world.add_particles(ball);
    world.run(600);
    assert_near(middle(&world, ball).y, 1.2 + 0.5 * PI * 0.25 / 3.0, 0.12);
    assert!(places(&world, pool).iter().all(|place| (place - middle(&world, ball)).norm() > 0.4));
}

#[test]
fn a_tethered_buoy_of_any_density_comes_to_rest() {
    for (density, x) in [1.0, 10.0, 100.0, 600.0].into_iter().flat_map(|density| [(density, 1.5), (density, 1.47)]) {
        let mut world = open_air();
        world.add(Body::fixed().shape(tank(3.0, 4.0)));
        let buoy = world.add(Body::dynamic().position([x, 0.8]).shape(Shape::circle(0.25).density(density)));
        world.add_constraint(Distance::at([x, 0.0], [x, 0.8]).to_world(buoy)).unwrap();
        pour(&mut world, water(0.1), [0.0; 2], [3.0, 2.0]);
        world.run(900);
        assert!(world.get(buoy).is_asleep(), "{density} {x}");
        assert_at(world.get(buoy).position(), [x, 0.8], 0.03);
    }
}

#[test]
fn a_tethered_buoy_leans_the_way_that_its_tank_speeds_up() {
    for (radius, slope) in [(0.08, 0.03), (0.15, 0.01), (0.3, 0.03), (0.3, 0.07), (0.3, 0.2)] {
        let mut world = open_air();
        let cart = world.add(Body::kinematic().shape(tank(2.0, 4.0)));
        let buoy = world.add(Body::dynamic().position([1.0, 1.0]).shape(Shape::circle(radius).density(0.5 * WATER)));
        world.add_constraint(Distance::at([1.0, 0.0], [1.0, 1.0]).between(cart, buoy)).unwrap();
        pour(&mut world, water(0.1), [0.0; 2], [2.0, 1.8]);
        let mut tether = Vector::zeros();
        for step in 0..720 {
            world.edit(cart).set_velocity([slope * GRAVITY * DT * step as Real, 0.0]).unwrap();
            world.step();
            if step >= 360 {
                tether += world.get(buoy).position() - world.get(cart).position() - Vector::x();
            }
        }
        assert_near(tether.x / tether.y / slope, 1.0, 0.08);
    }
}

#[test]
fn a_crowd_of_light_boxes_comes_to_rest_on_water() {
    let mut world = open_air();
    world.add(Body::fixed().shape(tank(3.0, 9.0)));
    pour(&mut world, water(0.1), [0.0; 2], [3.0, 1.0]);
    let place = |index: usize| [0.2 + 0.28 * (index % 10) as Real, 1.5 + 0.3 * (index / 10) as Real];
    let boxes: Vec<_> = (0..30)
        .map(|index| world.add(Body::dynamic().position(place(index)).shape(Shape::rectangle(0.12, 0.12))))
        .collect();
    world.run(600);
    for _ in 0..60 {
        world.step();
        assert!(boxes.iter().all(|&id| world.get(id).velocity().norm() < 0.5));
    }
}

#[test]
fn light_litter_is_not_flung_by_the_water_that_it_falls_on() {
    for (size, shift) in
        [0.005, 0.02, 0.06, 0.12, 0.25, 0.5].into_iter().flat_map(|size| [0.0, 0.007, 0.016].map(|shift| (size, shift)))
    {
        let mut world = open_air();
        world.add(Body::fixed().shape(tank(3.0, 9.0)));
        pour(&mut world, water(0.1), [0.0; 2], [3.0, 1.0]);
        let (pitch, columns) = (size + 0.15, (2.7 / (size + 0.15)) as usize);
        let place = |index: usize| {
            let [column, row] = [index % columns, index / columns].map(|count| count as Real);
            [0.2 + 0.5 * size + pitch * column + shift * row, 1.5 + pitch * row]
        };
        let boxes: Vec<_> = (0..3 * columns)
            .map(|index| world.add(Body::dynamic().position(place(index)).shape(Shape::rectangle(size, size))))
            .collect();
        // Half as fast again as the top row would land.
        let fastest = 1.5 * (2.0 * GRAVITY * (0.5 + 2.0 * pitch)).sqrt();
        for _ in 0..300 {
            world.step();
            assert!(boxes.iter().all(|&id| world.get(id).velocity().norm() < fastest), "{size} {shift}");
        }
    }
}

/// The lattice of points under pressure must not hold it. Heights are in spacings.
#[test]
fn a_small_body_rises_or_sinks_all_the_way_through_deep_water() {
    let far_off = [(0.01, true, 0.5), (0.1, false, 0.5), (1.0, true, 2.0), (0.1, false, 2.0)];
    for (spacing, is_ball, density) in
        far_off.into_iter().chain([0.9, 0.98, 1.02, 1.1].map(|density| (0.1, true, density)))
    {
        let mut world = open_air();
        world.add(Body::fixed().shape(tank(30.0 * spacing, 90.0 * spacing)));
        let shape =
            if is_ball { Shape::circle(2.5 * spacing) } else { Shape::rectangle(10.0 * spacing, 2.0 * spacing) };
        let body =
            world.add(Body::dynamic().position([15.0 * spacing, 28.0 * spacing]).shape(shape.density(density * WATER)));
        pour(&mut world, water(spacing), [0.0; 2], [30.0 * spacing, 60.0 * spacing]);
        world.run((if Real::abs(1.0 - density) > 0.2 { 1500.0 } else { 4000.0 } * spacing.sqrt()) as usize);
        let height = world.get(body).position().y / spacing;
        assert!(if density < 1.0 { height > 56.0 } else { height < 2.6 }, "{spacing} {density}: {height}");
    }
}

/// The sizes are in spacings, from far under one to well over.
#[test]
fn a_pebble_of_any_size_sinks_to_the_floor_and_a_chip_leaves_it() {
    let sizes = [0.05, 0.2, 0.5, 0.8, 1.0, 1.4, 1.9, 2.1, 3.0].map(|size| (0.1, size));
    for (spacing, size) in sizes.into_iter().chain([(0.01, 0.3), (0.01, 1.0), (1.0, 0.3), (1.0, 1.0)]) {
        let mut world = open_air();
        world.add(Body::fixed().shape(tank(20.0 * spacing, 90.0 * spacing)));
        let [pebble, chip] = [([5.3, 14.0], 1.5), ([14.6, 0.5 * size], 0.6)].map(|(at, density)| {
            let shape = Shape::circle(0.5 * size * spacing).density(density * WATER);
            world.add(Body::dynamic().position(Vector::from(at) * spacing).shape(shape))
        });
        pour(&mut world, water(spacing), [0.0; 2], [20.0 * spacing, 12.0 * spacing]);
        world.run((6000.0 * spacing.sqrt()) as usize);
        let [pebble, chip] = [pebble, chip].map(|id| world.get(id).position().y / spacing);
        assert!(pebble < 0.5 * size + 0.1 && chip + 0.5 * size > 11.5, "{size} of {spacing} m: {pebble} {chip}");
    }
}

#[test]
fn a_body_of_any_size_is_buoyed_by_its_own_area() {
    for size in [0.01, 0.04, 0.1, 0.2, 0.5, 1.0] {
        let (area, speed) = (0.25 * PI * size * size, 0.05);
        // It is too heavy to be slowed. The drags on its ways up and down cancel.
        let forces = [speed, -speed].map(|speed: Real| {
            let mut world = open_air();
            world.add(Body::fixed().shape(tank(2.4, 9.0)));
            let gauge = Body::dynamic().mass(1e8 * area).gravity_scale(0.0).position([1.23, 1.5 - 6.0 * speed]);
            let gauge = world.add(gauge.velocity([0.0, speed]).shape(Shape::circle(0.5 * size)));
            pour(&mut world, water(0.1), [0.0; 2], [2.4, 3.0]);
            world.run(180);
            let before = world.get(gauge).velocity().y;
            world.run(600);
            (world.get(gauge).velocity().y - before) * 1e8 / (10.0 * WATER * GRAVITY)
        });
        assert_near(0.5 * (forces[0] + forces[1]), 1.0, 0.01);
    }
}

/// Its skin of 2.5 mm displaces 20 g as a particle, and 1.8 kg as this line.
#[test]
fn a_line_or_a_particle_floats_or_sinks_by_its_skin_and_comes_to_rest() {
    let (particle, line) = (Shape::particle(), Shape::line(0.35));
    for (shape, mass, height) in
        [(&particle, 0.005, 1.0), (&particle, 1.0, 0.0), (&line, 0.01, 1.0), (&line, 20.0, 0.0)]
    {
        let mut world = open_air();
        world.add(Body::fixed().shape(tank(1.5, 9.0)));
        let body = world.add(Body::dynamic().mass(mass).position([0.73, 1.1]).shape(shape.clone()));
        pour(&mut world, water(0.1), [0.0; 2], [1.5, 1.0]);
        world.run(900);
        assert_near(world.get(body).position().y, height, 0.1);
        assert!(world.get(body).velocity().norm() < 0.01, "{mass} kg");
    }
}

#[test]
fn light_links_between_heavy_loads_are_not_flung_as_they_fall_in() {
    for turn in 0..8 {
        let mut world = open_air();
        world.add(Body::fixed().shape(tank(1.5, 9.0)));
        let pool = pour(&mut world, water(0.1), [0.0; 2], [1.5, 0.8]);
        let parts: Vec<_> = (0..7_u8)
            .map(|index| {
                let density = [1.1 * WATER, 1.0, 8.0 * WATER, 1.0, 1.0][usize::from(index % 5)];
                let place =
                    [0.4 + 0.1 * Real::from((3 * index + turn) * (turn + 1) % 8), 1.0 + 0.3 * Real::from(index)];
                world.add(Body::dynamic().position(place).shape(Shape::rectangle(0.4, 0.1).density(density)))
            })
            .collect();
        for pair in parts.windows(2) {
            let [a, b] = [pair[0], pair[1]].map(|id| world.get(id).position());
            world.add_constraint(Distance::at(a, b).between(pair[0], pair[1])).unwrap();
        }
        for step in 0..90 {
            world.step();
            // The longest fall gives 7.5 m/s.
            assert!([0, 2, 5].iter().all(|&load| world.get(parts[load]).velocity().norm() < 9.0), "{turn} at {step}");
        }
        assert!(places(&world, pool).iter().all(|place| place.y > 0.0 && (place.x - 0.75).abs() < 0.75), "{turn}");
    }
}

#[test]
fn a_rod_that_is_dipped_in_is_buoyed_by_its_own_width() {
    const STIFFNESS: Real = 2e4;
    // A line has the width of its skin.
    for (width, depth) in [(0.005, 0.3), (0.005, 0.6), (0.02, 0.6)] {
        let mut world = jostle2d::world().gravity([0.0, -GRAVITY]).allow_sleep(false).build().unwrap();
        world.add(Body::fixed().shape(tank(1.5, 4.0)));
        let shape = if width > 0.005 { Shape::rectangle(width, 2.0) } else { Shape::line(2.0).angle(0.5 * PI) };
        let start = [0.7, 2.0 - depth];
        let rod = Body::dynamic().mass(200.0).gravity_scale(0.0).position(start).locks(Locks::X | Locks::ROTATION);
        let rod = world.add(rod.shape(shape));
        world.add_constraint(LinearSpring::at([0.7, 9.0], start, STIFFNESS).damping(2e3).to_world(rod)).unwrap();
        pour(&mut world, water(0.1), [0.0; 2], [1.5, 1.0]);
        world.run(600);
        let lift = (world.get(rod).position().y - start[1]) * STIFFNESS;
        assert_near(lift / (WATER * GRAVITY * depth), width, 0.005);
    }
}

#[test]
fn a_light_ball_that_strikes_the_water_does_not_splash_like_a_stone() {
    const POINT: Real = 0.01 * WATER;
    for (radius, mass, speed) in [(0.05, 0.02, 60.0), (0.15, 0.02, 60.0), (0.15, 0.5, 20.0), (0.3, 0.1, 40.0)] {
        let mut world = open_air();
        world.add(Body::fixed().shape(tank(2.0, 4.0)));
        let pool = pour(&mut world, water(0.1), [0.0; 2], [2.0, 1.0]);
        world.run(180);
        let ball = Body::dynamic().mass(mass).position([0.97, 1.1 + radius]).velocity([0.0, -speed]);
        world.add(ball.shape(Shape::circle(radius)));
        for _ in 0..10 {
            world.step();
            let squares: Real = world.particles(pool).unwrap().velocities().iter().map(Vector::norm_squared).sum();
            // Its own energy, to within that of a hundredth of a point.
            assert!(POINT * squares < (mass + 0.01 * POINT) * speed * speed, "{radius} m, {mass} kg: {squares}");
        }
    }
}
