//! Pools, waves, films and drops.

use std::f32::consts::{PI, TAU};

use jostle2d::particles::Fluid;
use jostle2d::prelude::*;

use super::{WATER, empty, middle, places, pour, tank, water};
use crate::support::{GRAVITY, Shorthands, assert_near, open_air, weightless};

/// Twice the mean time between the crossings of zero, in steps.
fn period(values: &[Real]) -> Real {
    let crossings: Vec<_> = (1..values.len()).filter(|&step| values[step - 1] * values[step] < 0.0).take(4).collect();
    2.0 * (crossings[crossings.len() - 1] - crossings[0]) as Real / (crossings.len() - 1) as Real
}

#[test]
fn a_pool_keeps_its_volume_and_sleeps_at_any_size_depth_and_rate() {
    for (spacing, layers, rate) in [(0.1, 20, 60), (0.01, 20, 60), (1.0, 20, 30), (0.1, 120, 60), (0.1, 20, 240)] {
        let mut world = jostle2d::world().gravity([0.0, -GRAVITY]).dt(1.0 / rate as Real).build().unwrap();
        let (width, depth) = (10.0 * spacing, layers as Real * spacing);
        world.add(Body::fixed().shape(tank(width, 2.0 * depth)));
        let pool = pour(&mut world, water(spacing), [0.0; 2], [width, depth]);
        world.run(30 * rate);
        assert!(places(&world, pool).iter().all(|place| place.y > 0.0 && (0.0..width).contains(&place.x)));
        assert_near(2.0 * middle(&world, pool).y / depth, 1.0, 0.02);
        assert!(world.particles(pool).unwrap().is_asleep(), "{layers} layers of {spacing} m at {rate} Hz");
    }
}

#[test]
fn a_pool_in_pixels_with_y_down_keeps_its_volume() {
    let mut world = jostle2d::world().units_per_meter(100.0).gravity([0.0, 1000.0]).build().unwrap();
    world.add(Body::fixed().shape(tank(200.0, -900.0)));
    let pool = pour(&mut world, Fluid::new(5.0, 1.0), [0.0; 2], [100.0, -300.0]);
    world.run(1500);
    assert_near(middle(&world, pool).y, -75.0, 1.5);
    assert!(world.particles(pool).unwrap().is_asleep());
}

#[test]
fn a_tank_sloshes_at_the_period_of_its_longest_wave() {
    for (width, depth, spacing) in [(3.0, 1.2, 0.1), (0.4, 0.08, 0.01), (30.0, 12.0, 1.0)] {
        let mut world = open_air();
        world.add(Body::fixed().shape(tank(width, width)));
        let pool = pour(&mut world, water(spacing), [0.0; 2], [width, depth]);
        let expected = 60.0 * TAU / (GRAVITY * PI / width * (PI * depth / width).tanh()).sqrt();
        world.set_gravity([0.1 * GRAVITY, -GRAVITY]).unwrap();
        world.run((0.4 * expected) as usize);
        world.set_gravity([0.0, -GRAVITY]).unwrap();
        let sway = |_| {
            world.step();
            middle(&world, pool).x - 0.5 * width
        };
        assert_near(period(&Vec::from_iter((0..(2.0 * expected) as u32).map(sway))) / expected, 1.0, 0.05);
    }
}

/// Martin and Moyce (1952) found the front at 4.11 widths at t · sqrt(2g / width) = 3.33. Their gate held it back a little.
#[test]
fn a_dam_breaks_as_in_the_laboratory() {
    for width in [0.2, 2.0, 20.0] {
        let mut world = open_air();
        world.add(Body::fixed().shape(tank(8.0 * width, 3.0 * width)));
        let column = pour(&mut world, water(width / 20.0), [0.0; 2], [width, 2.0 * width]);
        world.run((60.0 * 3.33 / (2.0 * GRAVITY / width).sqrt()).round() as usize);
        let front = places(&world, column).iter().map(|place| place.x).fold(0.0, Real::max);
        assert_near(front / (4.11 * width), 1.1, 0.12);
    }
}

#[test]
fn oil_rises_through_water_of_any_grain() {
    for spacing in [0.1, 0.07] {
        let mut world = open_air();
        world.add(Body::fixed().shape(tank(2.1, 9.0)));
        let oil = pour(&mut world, Fluid::new(0.5 * spacing, 600.0), [0.0; 2], [2.1, 0.7]);
        let pool = pour(&mut world, water(0.1), [0.0, 0.7], [2.1, 1.4]);
        world.set_gravity([1.0, -GRAVITY]).unwrap();
        world.run(60);
        world.set_gravity([0.0, -GRAVITY]).unwrap();
        world.run(1200);
        assert_near(middle(&world, pool).y, 0.35, 0.1);
        assert_near(middle(&world, oil).y, 1.05, 0.1);
    }
}

/// Nusselt's film: the mean speed of a layer that is pulled along by a is a · depth² / (3 · viscosity).
#[test]
fn a_film_runs_as_its_viscosity_says() {
    for (viscosity, spacing) in [(0.1, 0.02), (1.0, 0.05), (0.002, 0.002)] {
        let (mut world, depth) = (weightless(), 8.0 * spacing);
        let (speed, time) = (2.0 * viscosity / depth * 0.25, depth * depth / viscosity);
        let pull = 3.0 * viscosity * speed / (depth * depth);
        world.set_gravity([pull, -0.05 * pull]).unwrap();
        world.add(Body::fixed().shape(Shape::plane()));
        let film = pour(&mut world, water(spacing).viscosity(viscosity), [-10.0 * depth, 0.0], [10.0 * depth, depth]);
        world.run((150.0 * time) as usize);
        let points = world.particles(film).unwrap().points().map(|(_, point)| point);
        let speeds: Vec<_> =
            points.filter(|point| point.position.x.abs() < 3.0 * depth).map(|point| point.velocity.x).collect();
        assert_near(speeds.iter().sum::<Real>() / speeds.len() as Real / speed, 1.0, 0.1);
    }
}

/// Rayleigh's drop, in the plane: ω² = 6 · tension / (density · radius³).
#[test]
fn a_drop_wobbles_as_its_surface_tension_says() {
    for (radius, tension) in [(1.0, 2000.0), (0.01, 0.007), (10.0, 1e6)] {
        let mut world = weightless();
        world.set_allow_sleep(false);
        let drop = empty(&mut world, water(0.1 * radius).surface_tension(tension));
        let oval = (0..32)
            .map(|corner| TAU * corner as Real / 32.0)
            .map(|angle| [1.15 * radius * angle.cos(), radius / 1.15 * angle.sin()]);
        let count = world.fill(drop, &Geometry::convex(oval).unwrap(), Pose::IDENTITY).unwrap().len();
        let radius = 0.1 * radius * (count as Real / PI).sqrt();
        let expected = 60.0 * TAU / (6.0 * tension / (WATER * radius.powi(3))).sqrt();
        let width = |_| {
            world.step();
            places(&world, drop).iter().map(|place| place.x * place.x - place.y * place.y).sum::<Real>()
        };
        assert_near(period(&Vec::from_iter((0..(1.5 * expected) as u32).map(width))) / expected, 1.0, 0.12);
    }
}

/// A wide puddle on a floor that it does not wet is two capillary lengths deep: 2 · √(tension / (density · g)).
#[test]
fn a_puddle_is_as_deep_as_its_surface_tension_says() {
    for (spacing, layers) in [(0.05, 6.0), (0.02, 4.0), (0.2, 12.0)] {
        let (mut world, depth) = (open_air(), layers * spacing);
        world.add(Body::fixed().shape(Shape::plane()));
        let fluid = water(spacing).surface_tension(0.25 * WATER * GRAVITY * depth * depth).viscosity(0.4 * spacing);
        let puddle = pour(&mut world, fluid, [0.0; 2], [100.0 * spacing, 1.5 * depth]);
        world.run(1200);
        assert_near(2.0 * middle(&world, puddle).y, depth, spacing);
    }
}

#[test]
fn a_block_of_water_gains_no_energy_by_landing_at_any_speed() {
    for (spacing, speed) in [(0.1, 10.0), (0.1, 40.0), (0.05, 20.0), (0.025, 8.0), (0.025, 50.0)] {
        let mut world = weightless();
        world.add(Body::fixed().shape(tank(1.0, 100.0)));
        let block = pour(&mut world, water(spacing), [0.0, speed / 30.0], [1.0, 1.0 + speed / 30.0]);
        let system = world.particles_mut(block).unwrap();
        for point in system.points().map(|(id, _)| id).collect::<Vec<_>>() {
            system.set_velocity(point, [0.0, -speed]).unwrap();
        }
        for _ in 0..20 {
            world.step();
            let velocities = world.particles(block).unwrap().velocities();
            let mean = velocities.iter().map(Vector::norm_squared).sum::<Real>() / velocities.len() as Real;
            assert!(mean < 1.01 * speed * speed, "{spacing} {speed}: {mean}");
        }
    }
}

#[test]
fn water_that_lands_flat_stays_down_and_regains_its_volume() {
    for (spacing, depth) in [(0.01, 0.2), (0.1, 2.0), (1.0, 20.0)] {
        for fall in [depth, 3.0 * depth, 10.0 * depth] {
            let mut world = open_air();
            world.add(Body::fixed().shape(tank(10.0 * spacing, 20.0 * depth)));
            let block = pour(&mut world, water(spacing), [0.0, fall], [10.0 * spacing, fall + depth]);
            let steps = (60.0 * (2.0 * (fall + depth) / GRAVITY).sqrt()) as usize;
            world.run(steps);
            for _ in 0..2 * steps + 60 {
                world.step();
                // The centre of mass, so this includes the spray.
                assert!(middle(&world, block).y < 0.5 * depth + 0.1 * fall, "{depth} from {fall}");
            }
            // By then the last of the spray is down.
            world.run(4 * steps);
            assert_near(2.0 * middle(&world, block).y / depth, 1.0, 0.03);
        }
    }
}
