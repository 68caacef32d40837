//! Things of any size meet at any speed, with no flag, and only if their outlines do.

use fastrand::Rng;
use jostle2d::prelude::*;

use crate::support::{DT, Shorthands, assert_near, between, kinds, solid_shapes, weightless};

fn logarithmic(random: &mut Rng, low: Real, high: Real) -> Real {
    between(random, low.ln(), high.ln()).exp()
}

/// A target at the origin, and a missile that is about to fly past it along x.
struct Throw {
    world: World,
    bodies: [BodyId; 2],
    least_size: Real,
    speed: Real,
    steps: usize,
    name: String,
}

impl Throw {
    /// `offset` is given the height at which the two would just graze, and their sizes.
    fn new(random: &mut Rng, offset: impl FnOnce(&mut Rng, Real, [Real; 2]) -> Real) -> Self {
        let (mut world, restitution) = (weightless(), [0.0, 0.0, 0.5, 1.0][random.usize(..4)]);
        let sizes = [(); 2].map(|()| logarithmic(random, 1e-3, 100.0));
        let target_type =
            [BodyType::Dynamic, BodyType::Dynamic, BodyType::Static, BodyType::Kinematic][random.usize(..4)];
        let kinds = [(); 2].map(|()| random.usize(..7));
        let bodies = [0, 1].map(|side| {
            let plank = Shape::rectangle(sizes[side], 0.05 * sizes[side]);
            let shape = solid_shapes(sizes[side]).into_iter().chain([plank]).nth(kinds[side]).unwrap();
            let body = Body::new([target_type, BodyType::Dynamic][side]).angle(between(random, -3.0, 3.0));
            world.add(body.allow_sleep(false).shape(shape.restitution(restitution)))
        });
        let reach = 0.7 * (sizes[0] + sizes[1]);
        let speed = logarithmic(random, (reach / 2.0).max(0.3), 499.0);
        let distance = reach + 0.002 + between(random, 0.0, 2.0) * speed * DT;
        let grazing = world.get(bodies[0]).aabb().max.y - world.get(bodies[1]).aabb().min.y;
        let height = offset(random, grazing, sizes);
        world.edit(bodies[1]).set_position([-distance, height]).unwrap();
        world.edit(bodies[1]).set_velocity([speed, 0.0]).unwrap();
        let least_size = sizes[0].min(sizes[1]);
        let name = format!("{target_type:?} {kinds:?} of {sizes:?} m at {speed} m/s, e = {restitution}");
        Self { world, bodies, least_size, speed, steps: (2.0 * distance / (speed * DT)) as usize + 4, name }
    }
}

#[test]
fn what_is_thrown_at_a_body_hits_it_and_goes_on_as_its_velocity_says() {
    let mut random = Rng::with_seed(151);
    for _ in 0..1500 {
        let Throw { mut world, bodies: [target, missile], speed, steps, name, .. } =
            Throw::new(&mut random, |random, _, sizes| between(random, -0.02, 0.02) * sizes[0].max(sizes[1]));
        let (mut has_hit, mut slowed) = (false, 0);
        for _ in 0..steps {
            let (place, velocity) = (world.get(missile).center_of_mass(), world.get(missile).velocity());
            has_hit |= kinds(&world.run(1)).contains(&"begin");
            let is_steady = (world.get(missile).velocity() - velocity).norm() < 0.01 * velocity.norm();
            let moved = (world.get(missile).center_of_mass() - place).norm();
            slowed += usize::from(is_steady && velocity.norm() > 0.1 * speed && moved < 0.5 * velocity.norm() * DT);
        }
        let [target, missile] = [target, missile].map(|body| world.get(body));
        let change = (missile.velocity() - target.velocity() - Vector::new(speed, 0.0)).norm();
        assert!(has_hit && (change > 0.01 * speed || target.angular_velocity() != 0.0), "passed through: {name}");
        assert!(slowed <= 1, "hung for {slowed} steps: {name}");
    }
}

#[test]
fn what_is_thrown_past_a_body_is_not_deflected() {
    let mut random = Rng::with_seed(152);
    for _ in 0..1500 {
        let Throw { mut world, bodies: [target, missile], least_size, speed, steps, name } =
            Throw::new(&mut random, |_, grazing, _| grazing);
        // A tenth of the size, and never more than the gap at which a contact is made.
        let start = world.get(missile).position() + Vector::new(0.0, (0.1 * least_size).min(0.02));
        world.edit(missile).set_position(start).unwrap();
        world.run(steps);
        assert_eq!(world.get(missile).velocity(), Vector::new(speed, 0.0), "{name}");
        assert_eq!(world.get(target).velocity(), Vector::zeros(), "{name}");
        assert_near(world.get(missile).position().x - start.x, speed * DT * steps as Real, 1e-3 * start.x.abs());
    }
}

#[test]
fn a_boulder_does_not_swallow_a_pebble() {
    let mut random = Rng::with_seed(153);
    for _ in 0..200 {
        let [radius, size, speed] =
            [(0.3, 30.0), (1e-3, 0.03), (1.0, 100.0)].map(|(a, b)| logarithmic(&mut random, a, b));
        let (mut world, gap) = (weightless(), 0.1 + between(&mut random, 1.0, 3.0) * speed * DT);
        let boulder = Body::dynamic().position([-radius - gap, 0.0]).velocity([speed, 0.0]);
        let boulder = world.add(boulder.shape(Shape::circle(radius)));
        let pebble = world.add(Body::dynamic().shape(Shape::circle(size)));
        for _ in 0..12 {
            world.step();
            let clear = world.get(pebble).position().x - world.get(boulder).position().x - radius;
            assert!(clear > 0.0, "{size} m is {clear} m clear of {radius} m at {speed} m/s");
        }
    }
}

#[test]
fn a_shot_reaches_an_edge_of_any_width() {
    for thickness in [1e-3, 5e-3, 9e-3, 0.1] {
        for shape in [Shape::particle(), Shape::rectangle(0.05, 0.05).angle(std::f32::consts::FRAC_PI_4)] {
            let mut world = weightless();
            world.add(Body::fixed().shape(Shape::rectangle(1.0, thickness)));
            let shot = world.add(Body::dynamic().mass(1.0).position([-1.5, 0.0]).velocity([100.0, 0.0]).shape(shape));
            world.run(1);
            assert_near(world.get(shot).aabb().max.x, -0.5, 0.005);
            assert!(world.get(shot).velocity().x.abs() < 1.0, "{thickness} m");
        }
    }
}

#[test]
fn a_spinning_paddle_hits_what_it_sweeps() {
    for spin in [10.0, 30.0, 90.0, 200.0] {
        for (body_type, radius) in
            [(BodyType::Kinematic, 0.02), (BodyType::Kinematic, 0.003), (BodyType::Dynamic, 0.02)]
        {
            for tenth in 4..10 {
                let mut world = weightless();
                let paddle = Body::new(body_type).mass(1e4).angular_velocity(spin);
                world.add(paddle.shape(Shape::rectangle(2.0, 0.02).friction(0.0)));
                let heading = Rotation::new((spin * DT).min(3.0) * tenth as Real / 10.0);
                let ball = Body::dynamic().mass(0.01).position(heading * Vector::new(0.9, 0.0));
                let ball = world.add(ball.shape(Shape::circle(radius)));
                world.step();
                let along = world.get(ball).velocity().dot(&(heading * Vector::y()));
                assert!(
                    (0.95..1.25).contains(&(along / (0.9 * spin))),
                    "{body_type:?}, {spin} rad/s, {tenth}: {along}"
                );
            }
        }
    }
}

#[test]
fn a_flipper_that_snaps_up_hits_the_ball() {
    for (spin, radius) in [(30.0, 0.27), (30.0, 0.03), (60.0, 0.1)] {
        for height in 0..10 {
            let mut world = weightless();
            let flipper = world.add(Body::dynamic().mass(5.0).shape(Shape::capsule(1.5, 0.08).position([0.75, 0.0])));
            let hinge = Revolute::at([0.0, 0.0]).limits(0.0, 1.0).motor(Motor::speed(spin, 5e4));
            world.add_constraint(hinge.to_world(flipper)).unwrap();
            let ball = Body::dynamic().mass(0.08).position([1.0, 0.4 + 0.05 * height as Real]).velocity([0.0, -20.0]);
            let ball = world.add(ball.shape(Shape::circle(radius)));
            world.run(6);
            assert!(world.get(ball).velocity().y > 0.0, "{spin} rad/s, radius {radius}, height {height}");
        }
    }
}

#[test]
fn a_ball_in_a_curved_lane_goes_as_far_as_its_speed_says() {
    for (lane, radius) in [(5.0, 0.27), (0.25, 0.0135)] {
        for turn_per_step in [0.03, 0.1, 0.3, 1.0] {
            let mut world = weightless();
            let corners =
                (0..128).map(|i| Rotation::new(std::f32::consts::TAU * i as Real / 128.0) * Vector::x() * lane);
            world.add(Body::fixed().shape(Shape::closed_chain(corners).friction(0.0)));
            let ball =
                Body::dynamic().position([0.998 * lane - radius, 0.0]).velocity([0.0, turn_per_step * lane / DT]);
            let ball = world.add(ball.shape(Shape::circle(radius)));
            let (mut turned, mut owed) = (0.0, 0.0);
            for _ in 0..20 {
                let (before, speed) = (world.get(ball).position(), world.get(ball).velocity().norm());
                world.step();
                let after = world.get(ball).position();
                turned += before.perp(&after).atan2(before.dot(&after));
                owed += 0.5 * (speed + world.get(ball).velocity().norm()) * DT / (lane - radius);
                assert!(after.norm() < lane - 0.85 * radius, "{lane} m at {turn_per_step}: sunk to {}", after.norm());
            }
            assert_near(turned / owed, 1.0, 0.02);
            // Each of the 128 corners leaves the cosine of its angle.
            let kept = world.get(ball).velocity().norm() * DT / (turn_per_step * lane);
            assert_near(kept, (-turned * std::f32::consts::PI / 128.0).exp(), 0.03);
        }
    }
}

#[test]
fn a_moving_sensor_sees_a_fast_body_cross_it() {
    let blade = Shape::rectangle(0.05, 4.0).sensor(true);
    let carriers = [
        Body::kinematic().velocity([-3.0, 0.0]).shape(blade.clone()),
        Body::dynamic().mass(1.0).velocity([0.0, 1.0]).shape(blade.clone()),
        Body::kinematic().angular_velocity(1.0).shape(blade),
    ];
    for (index, carrier) in carriers.into_iter().enumerate() {
        for speed in [9.0, 40.0, 130.0, 480.0] {
            let mut world = weightless();
            world.add(carrier.clone());
            world.add(Body::dynamic().position([-3.1, 0.0]).velocity([speed, 0.0]).shape(Shape::circle(0.03)));
            assert_eq!(kinds(&world.run(30)), ["enter", "leave"], "carrier {index}, {speed} m/s");
        }
    }
}

#[test]
fn no_load_presses_a_body_through_a_thin_floor() {
    let solvers = [jostle2d::world(), World::builder(jostle2d::solvers::Soft::default())];
    for (index, builder) in solvers.into_iter().enumerate() {
        for (kind, shape) in solid_shapes(0.3).into_iter().enumerate() {
            for mass in [1e2, 1e4, 1e6, Real::INFINITY] {
                let mut world = builder.clone().build().unwrap();
                world.add(Body::fixed().shape(Shape::chain([[-0.6, 3.0], [-0.6, 0.0], [0.6, 0.0], [0.6, 3.0]])));
                let body = world.add(Body::dynamic().mass(1.0).position([0.0, 0.2]).shape(shape.clone()));
                let press =
                    if mass.is_finite() { Body::dynamic().mass(mass) } else { Body::kinematic().velocity([0.0, -0.5]) };
                world.add(
                    press.locks(Locks::ROTATION | Locks::X).position([0.0, 0.9]).shape(Shape::rectangle(1.1, 1.0)),
                );
                for _ in 0..90 {
                    world.step();
                    let place = world.get(body).center_of_mass();
                    assert!(place.y > 0.0 && place.x.abs() < 0.6, "solver {index}, shape {kind}, {mass} kg: {place:?}");
                }
            }
        }
    }
}

#[test]
fn nothing_is_ground_through_a_bowl_by_the_blade_that_sweeps_it_round() {
    for (radius, size, spin) in [(40.0, 0.7, 5.0), (40.0, 0.7, 15.0), (4.0, 0.1, 10.0)] {
        let mut world = jostle2d::world().build().unwrap();
        let corners = (0..360).map(|i| Rotation::new((i as Real).to_radians()) * Vector::x() * radius);
        world.add(Body::fixed().shape(Shape::closed_chain(corners).friction(0.1)));
        let hub = [0.0, -0.5 * radius];
        let blade = world.add(Body::dynamic().position(hub).shape(Shape::rectangle(2.0 * size, radius).friction(0.0)));
        world.add_constraint(Revolute::at(hub).motor(Motor::speed(spin, 1e12)).to_world(blade)).unwrap();
        let shapes = solid_shapes(size);
        let bits: Vec<_> = (0..300)
            .map(|i| {
                let place = Vector::new((i % 30) as Real + 2.0, (i / 30) as Real) * size - Vector::y() * 0.75 * radius;
                let place = if place.norm() < radius - size { place } else { place + Vector::y() * 11.0 * size };
                world.add(Body::dynamic().position(place).shape(shapes[i % 6].clone().friction(0.1)))
            })
            .collect();
        for step in 0..120 {
            world.step();
            let farthest = bits.iter().map(|&bit| world.get(bit).center_of_mass().norm()).fold(0.0, Real::max);
            assert!(farthest < radius, "{radius} m at {spin} rad/s: {farthest} m out in step {step}");
        }
    }
}

#[test]
fn a_ricochet_wakes_and_strikes_a_sleeper_in_the_same_step() {
    let mut world = weightless();
    world.add(Body::fixed().position([2.0, 0.0]).shape(Shape::rectangle(0.1, 4.0).friction(0.0)));
    let ball = Body::dynamic().shape(Shape::circle(0.1).restitution(1.0).friction(0.0));
    (0..50).for_each(|i| _ = world.add(ball.clone().position([i as Real, 10.0]).asleep(true)));
    let sleeper = world.add(ball.clone().mass(1.0).position([-1.0, 0.0]).asleep(true));
    world.run(64);
    world.add(ball.mass(3.0).velocity([400.0, 0.0]));
    world.step();
    // The cap on speed leaves 500 of its 600 m/s.
    assert_near(world.get(sleeper).velocity().x, -500.0, 0.1);
}
