//! Fluids, against hydrostatics and wave theory.

use std::f32::consts::{PI, TAU};

use jostle2d::particles::{Emitter, Fluid, Link, Point, SoftBody};
use jostle2d::prelude::*;
use jostle2d::{DebugDraw, DrawLayers, DrawStyle, DrawSubject, SimdLevel};

use super::on_each_solver;
use crate::support::{GRAVITY, Shorthands, assert_at, assert_near, open_air, weightless};

const WATER: Real = 1000.0;

fn water(spacing: Real) -> Fluid {
    Fluid::new(0.5 * spacing, WATER)
}

fn empty(world: &mut World, fluid: Fluid) -> ParticlesId {
    world.add_particles(Particles::new(ParticleSettings::new().fluid(fluid)).unwrap())
}

/// Fills the box between two corners.
fn pour(world: &mut World, fluid: Fluid, low: [Real; 2], high: [Real; 2]) -> ParticlesId {
    let (system, area) = (empty(world, fluid), Aabb::new(low, high));
    let block = Geometry::rectangle(area.size().x, area.size().y).unwrap();
    world.fill(system, &block, Pose::new(area.center(), 0.0)).unwrap();
    system
}

/// From x = 0, with walls of no thickness.
fn tank(width: Real, height: Real) -> Shape {
    Shape::chain([[0.0, height], [0.0, 0.0], [width, 0.0], [width, height]])
}

fn places(world: &World, system: ParticlesId) -> &[Vector] {
    world.particles(system).unwrap().positions()
}

fn middle(world: &World, system: ParticlesId) -> Vector {
    places(world, system).iter().sum::<Vector>() / places(world, system).len() as Real
}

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
        assert_near(world.get(stone).position().y, 0.3, 0.1);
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

#[test]
fn no_jet_passes_a_line_and_the_flow_is_the_emitters() {
    for (speed, width) in [(3.0, 0.25), (40.0, 0.1), (200.0, 0.03)] {
        let mut world = weightless();
        world.add(Body::fixed().position([0.4, 0.0]).angle(0.5 * PI).shape(Shape::line(4000.0)));
        let jet = empty(&mut world, water(0.1));
        world.particles_mut(jet).unwrap().add_emitter(Emitter::new([0.0; 2], [speed, 0.0], width)).unwrap();
        world.run(60);
        assert_near(places(&world, jet).len() as Real, speed * width / 0.01, 3.0);
        assert!(places(&world, jet).iter().all(|place| place.x < 0.4), "at {speed} m/s");
    }
}

#[test]
fn a_moving_cup_carries_its_water() {
    let mut world = open_air();
    let cup = world.add(Body::kinematic().shape(tank(1.0, 2.0)));
    let drink = pour(&mut world, water(0.1), [0.0; 2], [1.0, 1.0]);
    for step in 0..400 {
        world.edit(cup).set_velocity(Vector::new(0.05, 0.03) * step.min(200) as Real).unwrap();
        world.step();
    }
    assert_at(middle(&world, drink) - world.get(cup).position(), [0.5, 0.5], 0.04);
}

/// It is 1 m wide inside, with its origin in the middle of its floor, and holds 800 kg.
fn full_bucket(world: &mut World, mass: Real, height: Real) -> (BodyId, ParticlesId) {
    let sides = [([0.0, -0.05], 1.2, 0.1), ([-0.55, 0.6], 0.1, 1.2), ([0.55, 0.6], 0.1, 1.2)];
    let sides = sides.map(|(at, width, height)| Shape::rectangle(width, height).position(at));
    let bucket = world.add(sides.into_iter().fold(Body::dynamic().mass(mass).position([0.0, height]), Body::shape));
    (bucket, pour(world, water(0.1), [-0.5, height], [0.5, height + 0.8]))
}

#[test]
fn a_bucket_of_any_mass_hangs_or_stands_still() {
    for fresh in on_each_solver() {
        for (mass, hangs) in [0.01, 0.4, 10.0, 300.0].into_iter().flat_map(|mass| [(mass, true), (mass, false)]) {
            let mut world = fresh.clone();
            let (bucket, drink) = full_bucket(&mut world, mass, 0.1);
            if hangs {
                world.add_constraint(Revolute::at([0.0, 2.0]).to_world(bucket)).unwrap();
            } else {
                world.add(Body::fixed().shape(Shape::plane()));
            }
            world.run(300);
            assert_at(world.get(bucket).position(), [0.0, 0.1], 0.02);
            // Within a quarter of the spacing.
            assert_at(middle(&world, drink), [0.0, 0.5], 0.025);
        }
    }
}

#[test]
fn a_bucket_that_lands_lets_nothing_through_its_bottom() {
    for (mass, height) in
        [0.01, 0.4, 30.0].into_iter().flat_map(|mass| [0.5, 2.0, 2.5, 8.0].map(|height| (mass, height)))
    {
        let mut world = open_air();
        world.add(Body::fixed().shape(Shape::plane()));
        let (bucket, drink) = full_bucket(&mut world, mass, height);
        let mut highest: Real = 0.0;
        for _ in 0..150 {
            world.step();
            let pose = world.get(bucket).pose();
            let is_in_bottom = |place: Vector| place.x.abs() < 0.5 && place.y < 0.0;
            assert!(!places(&world, drink).iter().any(|&place| is_in_bottom(pose.to_local(place))), "{mass} {height}");
            highest = highest.max(middle(&world, drink).y);
        }
        assert!(highest < height + 0.41, "{mass} {height}: {highest}");
        assert_near(world.get(bucket).position().y, 0.1, 0.01);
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
fn a_light_bucket_and_a_light_sling_hold_heavy_grains() {
    for mass in [1.0, 10.0] {
        let mut world = open_air();
        let (bucket, drink) = full_bucket(&mut world, 0.4, 0.0);
        world.add_constraint(Revolute::at([0.0, 2.0]).to_world(bucket)).unwrap();
        let water = world.remove_particles(drink).unwrap();
        sling(&mut world, 0.01, [5.0, 1.0]);
        let mut grains = Particles::new(ParticleSettings::new().self_collision(true)).unwrap();
        for place in water.positions().iter().flat_map(|&place| [place, place + Vector::new(5.0, 0.2)]) {
            grains.add_point(Point::at(place).mass(mass).radius(0.049)).unwrap();
        }
        let grains = world.add_particles(grains);
        world.run(300);
        assert!(places(&world, grains).iter().all(|place| (-0.1..1.0).contains(&place.y)), "{mass}");
        assert_at(world.get(bucket).position(), [0.0; 2], 0.01);
    }
}

#[test]
fn a_tethered_buoy_of_any_density_comes_to_rest() {
    for density in [1.0, 10.0, 100.0] {
        let mut world = open_air();
        world.add(Body::fixed().shape(tank(3.0, 4.0)));
        let buoy = world.add(Body::dynamic().position([1.5, 0.8]).shape(Shape::circle(0.25).density(density)));
        world.add_constraint(Distance::at([1.5, 0.0], [1.5, 0.8]).to_world(buoy)).unwrap();
        pour(&mut world, water(0.1), [0.0; 2], [3.0, 2.0]);
        world.run(900);
        assert!(world.get(buoy).is_asleep(), "{density}");
        assert_at(world.get(buoy).position(), [1.5, 0.8], 0.03);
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

/// A rope of points of this mass, in a half circle with a radius of 1 m.
fn sling(world: &mut World, mass: Real, center: [Real; 2]) {
    let mut sling = Particles::new(ParticleSettings::new().self_collision(true)).unwrap();
    let place = |index: usize| Vector::from(center) + Rotation::new(PI * index as Real / 30.0) * -Vector::x();
    let knots: Vec<_> = (0..=30).map(|index| sling.add_point(Point::at(place(index)).mass(mass)).unwrap()).collect();
    for pair in knots.windows(2) {
        sling.add_link(pair[0], pair[1], Link::rigid()).unwrap();
    }
    sling.pin(knots[0]).and(sling.pin(knots[30])).unwrap();
    world.add_particles(sling);
}

#[test]
fn a_sling_of_any_mass_holds_water() {
    for mass in [0.01, 0.1, 1.0, 10.0] {
        let mut world = open_air();
        sling(&mut world, mass, [0.0, 2.0]);
        let drink = pour(&mut world, water(0.1), [-0.6, 1.3], [0.6, 1.9]);
        for _ in 0..300 {
            world.step();
            let system = world.particles(drink).unwrap();
            // It starts with a head of 1.6 m. The limit is one spacing more.
            let height = |point: Point| point.position.y + 0.5 * point.velocity.norm_squared() / GRAVITY;
            assert!(system.points().map(|(_, point)| height(point)).sum::<Real>() < 72.0 * 1.7, "{mass}");
            assert!(!system.positions().iter().any(|place| place.x.abs() < 0.8 && place.y < 0.8), "{mass}");
        }
        // A few drops may splash over.
        assert!(places(&world, drink).iter().filter(|place| place.y > 0.8).count() >= 68, "{mass}");
    }
}

#[test]
fn a_tap_stops_when_a_closed_tank_is_overfull() {
    let mut world = open_air();
    for (at, width, height) in
        [([0.0, -0.4], 1.0, 0.2), ([0.0, 0.4], 1.0, 0.2), ([-0.4, 0.0], 0.2, 1.0), ([0.4, 0.0], 0.2, 1.0)]
    {
        world.add(Body::fixed().position(at).shape(Shape::rectangle(width, height)));
    }
    let tap = empty(&mut world, water(0.1));
    world.particles_mut(tap).unwrap().add_emitter(Emitter::new([0.0, 0.2], [0.0, -1.0], 0.1)).unwrap();
    world.run(420);
    let count = places(&world, tap).len();
    world.run(30);
    assert!(places(&world, tap).len() == count && (36..60).contains(&count), "{count}");
    assert!(places(&world, tap).iter().all(|place| place.amax() < 0.3));
}

#[test]
fn a_stream_turns_a_wheel_and_runs_into_a_drain() {
    let mut world = open_air();
    let paddles = (0..4).map(|paddle| Shape::capsule(2.0, 0.03).angle(0.25 * PI * paddle as Real).density(200.0));
    let wheel = world.add(paddles.fold(Body::dynamic(), Body::shape));
    world.add_constraint(Revolute::at([0.0; 2]).to_world(wheel)).unwrap();
    let stream = empty(&mut world, water(0.1));
    let system = world.particles_mut(stream).unwrap();
    system.add_emitter(Emitter::new([0.7, 2.0], [0.0, -2.0], 0.2)).unwrap();
    // It has no thickness, and the water comes at it fast.
    system.add_drain(Aabb::new([-99.0, -3.0], [99.0, -3.0])).unwrap();
    world.run(600);
    // No paddle outruns the water, which comes at 6.6 m/s.
    assert!((-9.5..-4.0).contains(&world.get(wheel).angular_velocity()), "{}", world.get(wheel).angular_velocity());
    assert!(world.get(wheel).position().norm() < 1e-3 && places(&world, stream).iter().all(|place| place.y > -3.0));
}

#[test]
fn points_on_top_of_each_other_spread_gently() {
    let mut world = open_air();
    world.add(Body::fixed().shape(tank(2.0, 9.0)));
    let pool = pour(&mut world, water(0.1), [0.0; 2], [2.0, 1.0]);
    (0..200).for_each(|_| _ = world.particles_mut(pool).unwrap().add_point(Point::at([1.0, 0.5])).unwrap());
    for _ in 0..900 {
        world.step();
        assert!(places(&world, pool).iter().all(|place| place.y < 4.0));
    }
    assert_near(middle(&world, pool).y, 1.0, 0.03);
}

#[test]
fn a_few_trapped_points_do_not_stiffen_a_pool() {
    let mut world = open_air();
    world.add(Body::fixed().shape(tank(2.0, 9.0)).shape(tank(0.05, 0.2).position([-1.0, 0.0])));
    let lid =
        world.add(Body::kinematic().position([-1.0, 0.5]).velocity([0.0, -0.2]).shape(Shape::rectangle(1.0, 0.2)));
    let pool = pour(&mut world, water(0.1), [0.0; 2], [2.0, 1.0]);
    (0..3).for_each(|level| {
        _ = world.particles_mut(pool).unwrap().add_point(Point::at([-0.975, 0.05 + 0.06 * level as Real]))
    });
    world.run(100);
    world.edit(lid).set_velocity([0.0; 2]).unwrap();
    world.run(600);
    assert!(world.particles(pool).unwrap().velocities()[..200].iter().all(|speed| speed.norm() < 0.05));
    // Sound goes 1.5 spacings in a sub-step. So in the four of a calm pool, a blow at one wall does not reach the other.
    let system = world.particles_mut(pool).unwrap();
    let near: Vec<_> = system.points().filter(|(_, point)| (0.0..0.3).contains(&point.position.x)).collect();
    near.into_iter().for_each(|(id, _)| system.set_velocity(id, [5.0, 0.0]).unwrap());
    world.step();
    assert!(
        world.particles(pool).unwrap().points().all(|(_, point)| point.position.x < 1.7 || point.velocity.norm() < 0.1)
    );
}

#[test]
fn the_surface_encloses_the_fluid_and_is_drawn_filled() {
    struct Paint(Real);
    impl DebugDraw for Paint {
        fn line(&mut self, _: Vector, _: Vector, _: DrawStyle) {}

        fn fill(&mut self, corners: &[Vector], style: DrawStyle) {
            self.0 += if style.subject == DrawSubject::Fluid { area(corners) } else { 0.0 };
        }
    }
    fn area(outline: &[Vector]) -> Real {
        0.5 * outline.iter().zip(outline.iter().cycle().skip(1)).map(|(a, b)| a.perp(b)).sum::<Real>()
    }
    let (mut world, mut paint) = (weightless(), Paint(0.0));
    world.add(Body::fixed().shape(Shape::rectangle(1.0, 1.0)));
    let pool = pour(&mut world, water(0.05), [-2.0, -1.0], [2.0, 1.0]);
    let mut areas: Vec<_> = world.particles(pool).unwrap().surface(1.0).iter().map(|outline| area(outline)).collect();
    areas.sort_by(Real::total_cmp);
    assert_eq!(areas.len(), 2);
    assert_at(Vector::new(areas[0], areas[1]), [-1.0, 8.0], 0.1);
    world.debug_draw(&mut paint, Aabb::new([-9.0; 2], [9.0; 2]), DrawLayers::default());
    assert_near(paint.0, areas[0] + areas[1], 1e-3);
}

/// Two fluids and a boat, with a link that does not collide and an overlap that has begun.
fn harbor() -> World {
    let mut world = open_air();
    world.add(Body::fixed().shape(tank(9.0, 9.0)).shape(Shape::circle(0.2).position([1.0, 0.5]).sensor(true)));
    world.add(Body::dynamic().position([2.0, 3.5]).shape(Shape::rectangle(1.0, 0.5).density(400.0)));
    let pool = pour(&mut world, water(0.1), [0.0; 2], [4.0, 3.0]);
    pour(&mut world, Fluid::new(0.06, 700.0).viscosity(0.1).surface_tension(5.0), [5.0, 0.0], [6.2, 1.2]);
    let system = world.particles_mut(pool).unwrap();
    system.set_settings(system.settings().clone().events(true)).unwrap();
    system.add_emitter(Emitter::new([7.0, 3.0], [-1.0, 0.0], 0.3)).unwrap();
    system.add_drain(Aabb::new([8.0, 0.0], [9.0, 1.0])).unwrap();
    let mut tether = Particles::default();
    let [hook, bob] = [[8.0, 8.0], [8.0, 7.0]].map(|place| tether.add_point(Point::at(place)).unwrap());
    tether.add_link(hook, bob, jostle2d::particles::Link::rigid().collides(false)).and(tether.pin(hook)).unwrap();
    world.add_particles(tether);
    world.run(20);
    world
}

#[test]
fn copies_go_on_with_the_same_bits_and_events() {
    let mut world = harbor();
    let mut threaded = world.clone();
    threaded.set_executor(Executor::with_threads(2).unwrap().with_simd(SimdLevel::Scalar).unwrap());
    let (mut opened, snapshot) = (jostle2d::loader().load(&world.to_bytes()).unwrap(), world.snapshot());
    let (events, hash) = (world.run(30), world.state_hash());
    world.restore(&snapshot);
    for copy in [&mut world, &mut threaded, &mut opened] {
        assert!(copy.run(30) == events && copy.state_hash() == hash);
    }
}

/// It was written by [`harbor`], and must never be written again.
const VERSION_2: &[u8] = include_bytes!("../fixtures/version_2.world");

#[test]
fn version_2_opens_with_its_fluids() {
    let mut world = jostle2d::loader().load(VERSION_2).unwrap();
    let [pool, oil, tether] = world.particle_systems().map(|(_, system)| system).collect::<Vec<_>>()[..] else {
        panic!()
    };
    assert_eq!((pool.settings().fluid, pool.settings().events), (Some(water(0.1)), true));
    assert_eq!(pool.emitters().next().unwrap().1, Emitter::new([7.0, 3.0], [-1.0, 0.0], 0.3));
    assert_eq!(pool.drains().next().unwrap().1, Aabb::new([8.0, 0.0], [9.0, 1.0]));
    assert_eq!(oil.settings().fluid, Some(Fluid::new(0.06, 700.0).viscosity(0.1).surface_tension(5.0)));
    assert_eq!((oil.point_count(), tether.links().next().unwrap().2.collides), (100, false));
    world.clear();
    assert!(world.run(1).iter().any(|event| matches!(event, Event::EndParticleSensor(_))));
}

#[test]
fn bad_values_and_too_many_points_are_refused() {
    let bad = [
        Fluid::new(0.0, 1.0),
        Fluid::new(0.1, -1.0),
        Fluid::new(1e5, 1e9),
        water(0.1).viscosity(Real::NAN),
        water(0.1).surface_tension(-1.0),
    ];
    assert!(bad.iter().all(|&fluid| Particles::new(ParticleSettings::new().fluid(fluid)).is_err()));
    let mut pool = Particles::new(ParticleSettings::new().fluid(water(0.1))).unwrap();
    for side in [100.1, 1e9] {
        let error = pool.fill(&Geometry::rectangle(side, side).unwrap(), Pose::IDENTITY).unwrap_err();
        assert!(error.to_string().contains("1,000,000"), "{error}");
    }
    assert!(pool.fill(&Geometry::plane(), Pose::IDENTITY).is_err());
    assert!(pool.add_emitter(Emitter::new([0.0; 2], [1.0, 0.0], 0.0)).is_err() && pool.add_drain(Aabb::EMPTY).is_err());
    assert_eq!((pool.point_count(), pool.emitters().count(), pool.drains().count()), (0, 0, 0));
    assert!(Particles::default().fill(&Geometry::circle(1.0).unwrap(), Pose::IDENTITY).is_err());
}
