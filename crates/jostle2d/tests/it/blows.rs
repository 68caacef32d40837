//! A blow is solved with all that holds or touches its bodies, on every solver.

use fastrand::Rng;
use jostle2d::prelude::*;
use jostle2d::solvers::{Soft, Spook};
use jostle2d::{Impact, WorldBuilder};

use crate::support::{GRAVITY, Shorthands, assert_at, assert_near, between, weightless};

const RESTITUTIONS: [Real; 8] = [0.0, 0.01, 0.1, 0.3, 0.59, 0.61, 0.9, 1.0];

/// Each solver at 60 Hz, and the default one at 30 and 240.
fn builders() -> [WorldBuilder; 5] {
    let at = |rate: Real| jostle2d::world().dt(1.0 / rate);
    [at(60.0), at(30.0), at(240.0), World::builder(Soft::default()), World::builder(Spook::default())]
}

fn floored(builder: WorldBuilder, gravity: Real) -> World {
    let mut world = builder.gravity([0.0, -gravity]).build().unwrap();
    world.add(Body::fixed().position([0.0, -1.0]).shape(Shape::rectangle(60.0, 2.0)));
    world
}

fn run_for(world: &mut World, seconds: Real) -> Vec<Event> {
    world.run((seconds / world.dt()) as usize)
}

/// How high a body rises after a drop of 3 m, beside where it started.
fn rebound(world: &mut World, body: BodyId) -> Real {
    let start = world.get(body).position().y;
    run_for(world, 0.85);
    let heights = (0..(0.9 / world.dt()) as usize).map(|_| (world.step(), world.get(body).position().y).1);
    heights.fold(Real::MIN, Real::max) - (start - 3.0)
}

fn impacts(events: &[Event]) -> Vec<Impact> {
    events.iter().filter_map(|event| if let Event::Impact(hit) = event { Some(*hit) } else { None }).collect()
}

#[test]
fn a_welded_ball_bounces_as_one_body_with_its_rider() {
    for (index, builder) in builders().into_iter().enumerate() {
        for (restitution, mass) in [(0.5, 0.01), (0.5, 1.0), (0.9, 1.0), (0.7, 1000.0)] {
            let mut world = floored(builder.clone(), GRAVITY);
            let shape = Shape::circle(0.25).restitution(restitution);
            let ball = world.add(Body::dynamic().mass(1.0).position([0.0, 3.25]).shape(shape));
            let rider = world.add(Body::dynamic().mass(mass).position([0.0, 3.9]).shape(Shape::rectangle(0.4, 0.4)));
            world.add_constraint(Lock::new().between(ball, rider)).unwrap();
            let (found, expected) = (rebound(&mut world, ball), 3.0 * restitution * restitution);
            assert!((found / expected - 1.0).abs() < 0.02, "builder {index}, {mass} kg: {found} for {expected}");
        }
    }
}

#[test]
fn a_ball_of_any_mass_rebounds_from_planks_on_the_ground() {
    for (index, builder) in builders().into_iter().enumerate() {
        for (mass, planks, own) in [(0.1, 1, 0.0), (10.0, 3, 0.0), (1e4, 1, 0.0), (100.0, 1, 0.8), (1e4, 2, 0.8)] {
            let mut world = floored(builder.clone(), GRAVITY);
            for layer in 0..planks {
                let plank = Shape::rectangle(3.0, 0.2).restitution(own);
                world.add(Body::dynamic().mass(1.0).position([0.0, 0.1 + 0.2 * layer as Real]).shape(plank));
            }
            let ball = Body::dynamic().mass(mass).position([0.0, 3.5 + 0.2 * planks as Real]);
            let ball = world.add(ball.shape(Shape::circle(0.5).restitution(0.8)));
            let found = rebound(&mut world, ball);
            assert!((found / 1.92 - 1.0).abs() < 0.03, "builder {index}, {mass} kg on {planks} planks: {found}");
        }
    }
}

/// A pyramid of 1 m boxes of 1 kg, whose top course has so many, about x = 0.
fn pile_up(world: &mut World, courses: usize, on_top: usize) {
    for (course, count) in (0..courses).map(|course| (course as Real, courses - course + on_top - 1)) {
        for x in (0..count).map(|place| place as Real - 0.5 * (count - 1) as Real) {
            world.add(Body::dynamic().mass(1.0).position([x, course + 0.5]).shape(Shape::rectangle(0.98, 1.0)));
        }
    }
}

#[test]
fn a_ball_of_any_mass_rebounds_from_a_pyramid_of_any_size() {
    for (courses, mass) in [3, 5, 9, 25].into_iter().flat_map(|courses| [0.1, 10.0, 1e3].map(|mass| (courses, mass))) {
        let mut world = floored(jostle2d::world(), GRAVITY);
        pile_up(&mut world, courses, 1);
        let ball = Body::dynamic().mass(mass).position([0.0, 3.5 + courses as Real]);
        let ball = world.add(ball.shape(Shape::circle(0.5).restitution(0.8)));
        let found = rebound(&mut world, ball);
        assert!((found / 1.92 - 1.0).abs() < 0.03, "{mass} kg on {courses} courses: {found}");
    }
}

#[test]
fn every_box_of_a_long_row_bounces() {
    let mut world = floored(jostle2d::world(), GRAVITY);
    let shape = Shape::rectangle(0.5, 0.5).restitution(0.5);
    (-50..50).for_each(|i| _ = world.add(Body::dynamic().position([0.5 * i as Real, 3.25]).shape(shape.clone())));
    run_for(&mut world, 1.5 * (6.0 / GRAVITY).sqrt());
    world.bodies().skip(1).for_each(|body| assert_near(body.position().y, 1.0, 0.02));
}

#[test]
fn a_level_landing_on_a_pile_stays_level() {
    for (courses, restitution) in [1, 3, 5, 15].into_iter().flat_map(|courses| [0.0, 0.05, 0.5].map(|e| (courses, e))) {
        let mut world = floored(jostle2d::world(), GRAVITY);
        pile_up(&mut world, courses, 3);
        let body = symmetric_bodies(restitution).swap_remove(1).mass(3.0).position([0.0, 3.5 + courses as Real]);
        let body = world.add(body);
        for _ in 0..60 {
            world.step();
            let astray = world.get(body).velocity().x.abs() + world.get(body).angular_velocity().abs();
            assert!(astray < 0.03, "{courses} courses, e = {restitution}: {astray}");
        }
    }
}

#[test]
fn a_welded_row_of_balls_lands_as_one_body() {
    for (count, restitution, inner_radius) in [
        (4, 0.0, 0.2),
        (17, 0.5, 0.25),
        (24, 0.0, 0.2),
        (48, 0.5, 0.2),
        (64, 0.5, 0.25),
        (100, 0.0, 0.2),
        (100, 0.5, 0.2),
        (2000, 0.5, 0.2),
    ] {
        let (mut world, mut last) = (weightless(), None);
        world.add(Body::fixed().shape(Shape::plane()));
        for index in 0..count {
            let shape =
                Shape::circle(if index % (count - 1) == 0 { 0.25 } else { inner_radius }).restitution(restitution);
            let ball = Body::dynamic().mass(1.0).position([0.5 * index as Real - 25.0, 1.03]).velocity([0.0, -8.0]);
            let ball = world.add(ball.shape(shape));
            if let Some(last) = last.replace(ball) {
                world.add_constraint(Lock::new().between(last, ball)).unwrap();
            }
        }
        world.run(20);
        world.bodies().skip(1).for_each(|ball| assert_at(ball.velocity(), [0.0, 8.0 * restitution], 0.02));
    }
}

#[test]
fn a_rack_of_any_size_breaks_symmetrically() {
    for (rows, restitution) in [(3, 0.5), (5, 0.95), (6, 1.0), (10, 0.5), (14, 1.0), (20, 0.95), (32, 0.5), (60, 1.0)] {
        let mut world = weightless();
        let ball = |x: Real, y: Real| {
            Body::dynamic().mass(1.0).position([x, y]).shape(Shape::circle(0.25).restitution(restitution).friction(0.0))
        };
        world.add(ball(-1.03, 0.0).velocity([8.0, 0.0]));
        let mut row = |row: usize| -> Vec<_> {
            let x = 0.5 * row as Real * Real::sqrt(0.75);
            (0..=row).map(|place| world.add(ball(x, 0.5 * place as Real - 0.25 * row as Real))).collect()
        };
        let rack: Vec<_> = (0..rows).map(&mut row).collect();
        world.run(8);
        for (&left, &right) in rack.iter().flat_map(|row| row.iter().zip(row.iter().rev())) {
            let velocity = world.get(left).velocity();
            assert_at(world.get(right).velocity(), [velocity.x, -velocity.y], 0.01);
        }
        let energy = world.bodies().map(|ball| ball.kinetic_energy()).sum::<Real>() / 32.0;
        assert!(energy < 1.001 && (restitution < 1.0 || energy > 0.999), "{rows} rows keep {energy}");
    }
}

/// An arm of 2 m and 1 kg about its middle, so with an inertia of a third. It is struck 0.8 m out.
#[test]
fn a_motor_holds_against_a_blow_as_far_as_its_torque_goes() {
    for torque in [0.0, 30.0, 200.0, 1e6] {
        let mut world = weightless();
        let arm = world.add(Body::dynamic().mass(1.0).shape(Shape::rectangle(2.0, 0.02).friction(0.0)));
        world.add_constraint(Revolute::at([0.0, 0.0]).motor(Motor::speed(0.0, torque)).to_world(arm)).unwrap();
        let ball = Body::dynamic().mass(1.0).position([0.8, 0.16]).velocity([0.0, -6.0]);
        let ball = world.add(ball.shape(Shape::circle(0.1).restitution(1.0)));
        world.step();
        // The ball's impulse p turns the arm with 0.8 p, less the motor's, and they part at 6 m/s.
        let impulse = ((12.0 + 2.4 * torque / 60.0) / (1.0 + 1.92)).min(12.0);
        assert_near(world.get(ball).velocity().y, impulse - 6.0, 0.05);
    }
}

#[test]
fn a_blow_through_a_joint_shows_in_its_reaction_and_breaks_it() {
    for (strength, breaks) in [(500.0, true), (700.0, false)] {
        let mut world = weightless();
        let target = world.add(Body::dynamic().mass(1.0).shape(Shape::rectangle(1.0, 1.0)));
        let weld = world.add_constraint(Lock::new().to_world(target).break_force(strength)).unwrap();
        let ball = Body::dynamic().mass(1.0).position([-1.01, 0.0]).velocity([5.0, 0.0]);
        world.add(ball.shape(Shape::circle(0.5).restitution(1.0)));
        world.step();
        // 10 N·s in a sixtieth of a second.
        let reaction = world.constraint(weld).map(|weld| weld.reaction_force().norm());
        assert!(reaction.map_or(breaks, |force| !breaks && (force - 600.0).abs() < 1.0), "{reaction:?}");
    }
}

/// Each is symmetric about x = 0, and reaches 0.5 m below its origin.
fn symmetric_bodies(restitution: Real) -> Vec<Body> {
    let body =
        |shapes: Vec<Shape>| shapes.into_iter().map(|s| s.restitution(restitution)).fold(Body::dynamic(), Body::shape);
    let arch = [[-1.0, -0.5], [-0.5, -0.5], [0.0, 0.0], [0.5, -0.5], [1.0, -0.5], [1.0, 0.5], [-1.0, 0.5]];
    vec![
        body(vec![Shape::rectangle(3.3, 1.0)]),
        body([-0.7, 0.7].map(|x| Shape::circle(0.5).position([x, 0.0])).into()),
        body([-1.5, 0.0, 1.5].map(|x| Shape::rectangle(0.1, 1.0).position([x, 0.0])).into()),
        body(vec![Shape::polygon(arch, &[])]),
        body((0..21).map(|i| Shape::rectangle(0.2, 1.0).position([0.2 * i as Real - 2.0, 0.0])).collect()),
    ]
}

fn grounds() -> [Shape; 3] {
    [
        Shape::plane(),
        Shape::chain((-20..=20).map(|i| [0.5 * i as Real, 0.0])),
        Shape::grid(40, 2, [0.5, 0.5], |_, _| true).position([-10.0, -1.0]),
    ]
}

#[test]
fn a_level_landing_stays_level_at_every_restitution_and_is_one_impact() {
    let mut random = Rng::with_seed(15);
    for restitution in RESTITUTIONS {
        for (kind, body) in symmetric_bodies(restitution).into_iter().enumerate() {
            for (ground, shape) in grounds().into_iter().enumerate() {
                let builder = builders().into_iter().nth(random.usize(..5)).unwrap();
                let mut world = builder.gravity([0.0, 0.0]).build().unwrap();
                world.add(Body::fixed().shape(shape));
                let (speed, drop) = (3.0 * between(&mut random, 0.0, 4.0).exp(), between(&mut random, 0.1, 0.5));
                let body = world.add(body.clone().mass(2.0).position([0.0, 0.5 + drop]).velocity([0.0, -speed]));
                let hits = impacts(&run_for(&mut world, 0.25));
                let (found, case) = (world.get(body), format!("{kind} on {ground} at {speed} m/s, e = {restitution}"));
                let expected = Vector::new(0.0, if restitution * speed > 0.03 { restitution * speed } else { 0.0 });
                assert!((found.velocity() - expected).norm() < 2e-3 * speed, "{case}: {:?}", found.velocity());
                assert!(found.angular_velocity().abs() < 1e-3 * speed, "{case}: {}", found.angular_velocity());
                if found.shapes().count() == 1 {
                    assert_eq!(hits.len(), 1, "{case}");
                    assert!(hits[0].point.norm() < 0.02, "{case}: {:?}", hits[0].point);
                }
                let impulse: Real = hits.iter().map(|hit| hit.impulse).sum();
                assert!((impulse / (2.0 * (speed + expected.y)) - 1.0).abs() < 0.01, "{case}: {impulse}");
            }
        }
    }
}

#[test]
fn an_impact_lies_at_the_centre_of_pressure() {
    for restitution in [0.0, 0.5] {
        let mut world = floored(jostle2d::world(), 0.0);
        // The second shape only moves the centre of mass, to x = 0.3.
        let weight = Shape::rectangle(2.0, 0.5).position([0.6, 1.0]);
        let base = Shape::rectangle(2.0, 0.5).restitution(restitution);
        world.add(Body::dynamic().position([0.0, 0.6]).velocity([0.0, -4.0]).shape(base).shape(weight));
        let hits = impacts(&world.run(20));
        assert_eq!(hits.len(), 1);
        assert_at(hits[0].point, [0.3, 0.0], 0.01);
    }
}

#[test]
fn a_box_that_lands_on_tiles_at_a_slant_slides_on_without_tipping() {
    for (ground, shape) in grounds().into_iter().enumerate() {
        let mut world = weightless();
        world.add(Body::fixed().shape(shape));
        let body =
            world.add(Body::dynamic().position([0.1, 0.6]).velocity([6.0, -5.0]).shape(Shape::rectangle(2.0, 0.5)));
        world.run(20);
        assert_at(world.get(body).velocity(), [6.0 - 0.3 * 5.0, 0.0], 0.05);
        assert!(world.get(body).angular_velocity().abs() < 0.02, "ground {ground}");
    }
}

#[test]
fn a_rough_ball_leaves_a_wall_with_the_spin_that_coulomb_allows() {
    for (friction, restitution) in [(0.05, 0.2), (0.05, 0.8), (0.1, 0.5), (1.0, 0.5), (1.0, 1.0)] {
        let mut world = weightless();
        world.add(Body::fixed().shape(Shape::plane().friction(friction)));
        let shape = Shape::circle(0.5).friction(friction).restitution(restitution);
        let ball = world.add(Body::dynamic().position([0.0, 0.7]).velocity([3.0, -4.0]).shape(shape));
        world.run(10);
        // A disc rolls once it has lost a third of its speed.
        let lost = Real::min(friction * (1.0 + restitution) * 4.0, 1.0);
        assert_at(world.get(ball).velocity(), [3.0 - lost, 4.0 * restitution], 1e-3);
        assert_near(world.get(ball).angular_velocity(), -4.0 * lost, 1e-2);
    }
}

#[test]
fn a_cut_sends_the_ball_along_the_line_of_centres() {
    let mut random = Rng::with_seed(16);
    for _ in 0..200 {
        let (radius, angle) = (between(&mut random, -5.0, 1.0).exp(), between(&mut random, -1.3, 1.3));
        let speed = radius * between(&mut random, 3.5, 5.0).exp() + 0.5;
        let mut world = weightless();
        let ball = Body::dynamic().mass(1.0).shape(Shape::circle(radius).restitution(0.95).friction(0.0));
        let target = world.add(ball.clone());
        let start = [-2.0 * radius - between(&mut random, 0.01, 0.1) * speed, -2.0 * radius * angle.sin()];
        world.add(ball.position(start).velocity([speed, 0.0]));
        world.run(20);
        let expected = Rotation::new(angle) * Vector::x() * (0.975 * speed * angle.cos());
        let found = world.get(target).velocity();
        assert!((found - expected).norm() < 0.02 * speed, "{radius} m, {speed} m/s, {angle} rad: {found:?}");
    }
}

#[test]
fn a_gas_under_gravity_keeps_its_energy() {
    for (radius, rate) in [(0.15, 60.0), (0.4, 30.0), (0.03, 120.0)] {
        let mut world = jostle2d::world().gravity([0.0, -GRAVITY]).dt(1.0 / rate).build().unwrap();
        world.add(Body::fixed().shape(Shape::closed_chain([[0.0, 0.0], [8.0, 0.0], [8.0, 8.0], [0.0, 8.0]])));
        let (mut random, shape) = (Rng::with_seed(17), Shape::circle(radius).restitution(1.0).friction(0.0));
        for i in 0..49 {
            let velocity = Rotation::new(7.0 * random.f32()) * Vector::new(5.0, 0.0);
            let place = [1.0 + (i % 7) as Real, 1.0 + (i / 7) as Real];
            world.add(Body::dynamic().mass(1.0).position(place).velocity(velocity).shape(shape.clone()));
        }
        let energy = |world: &World| -> Real {
            world.bodies().skip(1).map(|body| body.kinetic_energy() + GRAVITY * body.position().y).sum()
        };
        let before = energy(&world);
        run_for(&mut world, 30.0);
        assert_near(energy(&world) / before, 1.0, 0.02);
    }
}

#[test]
fn a_gas_keeps_its_energy_however_dense() {
    for radius in [0.2, 0.4, 0.45] {
        let (mut world, mut random) = (weightless(), Rng::with_seed(19));
        world.add(Body::fixed().shape(Shape::closed_chain([[0.0, 0.0], [12.0, 0.0], [12.0, 12.0], [0.0, 12.0]])));
        for i in 0..144 {
            let ball = Body::dynamic().mass(1.0).position([0.5 + (i % 12) as Real, 0.5 + (i / 12) as Real]);
            let velocity = Rotation::new(7.0 * random.f32()) * Vector::new(4.0, 0.0);
            world.add(ball.velocity(velocity).shape(Shape::circle(radius).restitution(1.0).friction(0.0)));
        }
        world.run(300);
        assert_near(world.bodies().map(|body| body.kinetic_energy()).sum::<Real>() / (144.0 * 8.0), 1.0, 0.01);
    }
}

#[test]
fn no_blow_among_rough_shapes_gains_energy() {
    let mut random = Rng::with_seed(18);
    for case in 0..150 {
        let mut world = weightless();
        world.add(Body::fixed().shape(Shape::closed_chain([[-2.0, -2.0], [2.0, -2.0], [2.0, 2.0], [-2.0, 2.0]])));
        for (i, shape) in crate::support::solid_shapes(0.9).into_iter().enumerate() {
            let shape = shape.restitution(between(&mut random, 0.3, 1.5).min(1.0)).friction(2.0 * random.f32());
            let place = [1.2 * (i % 3) as Real - 1.2, 1.6 * (i / 3) as Real - 0.8];
            let velocity = Rotation::new(7.0 * random.f32()) * Vector::new(8.0, 0.0);
            world.add(
                Body::dynamic()
                    .mass(between(&mut random, -2.0, 2.0).exp())
                    .position(place)
                    .velocity(velocity)
                    .shape(shape),
            );
        }
        let mut least = Real::MAX;
        for step in 0..60 {
            world.step();
            let energy: Real = world.bodies().map(|body| body.kinetic_energy()).sum();
            assert!(energy < 1.01 * least, "case {case}, step {step}: {energy} J after {least} J");
            least = least.min(energy);
        }
    }
}

#[test]
fn a_pile_of_bouncy_balls_comes_to_rest_at_the_height_of_a_dull_one() {
    for (columns, rows) in [(1, 60), (4, 4), (12, 25)] {
        let mean_height = |restitution: Real| {
            let (mut world, half) = (crate::support::open_air(), 0.275 * columns as Real);
            world.add(Body::fixed().shape(Shape::chain([[-half, 60.0], [-half, 0.0], [half, 0.0], [half, 60.0]])));
            for i in 0..columns * rows {
                let place = [
                    0.55 * (i % columns) as Real + 0.27 + 0.002 * (i % 5) as Real - half,
                    0.5 + 0.55 * (i / columns) as Real,
                ];
                world.add(Body::dynamic().position(place).shape(Shape::circle(0.25).restitution(restitution)));
            }
            world.run(600);
            world.bodies().map(|body| body.position().y).sum::<Real>() / (columns * rows) as Real
        };
        assert_near(mean_height(0.9) / mean_height(0.0), 1.0, 0.08);
    }
}
