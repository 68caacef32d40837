//! What floats on a fluid, and what holds it.

use std::f32::consts::PI;

use jostle2d::particles::{Link, Point, SoftBody};
use jostle2d::prelude::*;

use super::{WATER, middle, places, pour, tank, water};
use crate::particles::on_each_solver;
use crate::support::{GRAVITY, Shorthands, assert_at, assert_near, open_air, weightless};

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
fn a_dropped_bucket_of_any_mass_stays_put_and_its_water_stays_down() {
    for mass in [0.001, 0.01, 0.4, 50.0, 300.0] {
        let rebounds = (0..16).map(|index| {
            let (mut world, fall) = (open_air(), 0.5 * Real::powi(1.2, index));
            world.add(Body::fixed().shape(Shape::plane()));
            let (bucket, drink) = full_bucket(&mut world, mass, 0.1 + fall);
            world.run((60.0 * (2.0 * fall / GRAVITY).sqrt()) as usize + 2);
            // Of the centre of mass, so this includes the spray.
            let rise = |_| {
                world.step();
                middle(&world, drink).y - 0.5
            };
            let rebound = (0..70).map(rise).fold(0.0, Real::max) / fall;
            assert!(rebound < 0.33, "{mass} kg from {fall} m: {rebound}");
            assert_at(world.get(bucket).position(), [0.0, 0.1], 0.1 * fall);
            rebound
        });
        assert!(rebounds.sum::<Real>() / 16.0 < 0.15, "{mass} kg");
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
    for (mass, x) in [0.001, 0.01, 0.1, 1.0, 10.0].into_iter().flat_map(|mass| [0.0, 0.01, 0.03].map(|x| (mass, x))) {
        let mut world = open_air();
        sling(&mut world, mass, [x, 2.0]);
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
fn a_spinning_flask_of_any_mass_keeps_its_angular_momentum() {
    for mass in [0.1, 1.0, 10.0, 100.0, 1000.0] {
        let mut world = weightless();
        let walls = [0.0, 0.5, 1.0, 1.5].map(|turns| Rotation::new(turns * PI) * Vector::new(0.55, 0.0));
        let walls = walls.map(|at| Shape::rectangle(0.1, 1.2).position(at).angle(at.y.atan2(at.x)));
        let flask = world.add(walls.into_iter().fold(Body::dynamic().mass(mass).angular_velocity(2.0), Body::shape));
        let drink = pour(&mut world, water(0.1), [-0.5; 2], [0.5; 2]);
        let system = world.particles_mut(drink).unwrap();
        for (id, point) in system.points().collect::<Vec<_>>() {
            system.set_velocity(id, [-2.0 * point.position.y, 2.0 * point.position.x]).unwrap();
        }
        let momentum = |world: &World| {
            let (flask, points) = (world.get(flask), world.particles(drink).unwrap().points());
            let own = flask.inertia() * flask.angular_velocity() + mass * flask.position().perp(&flask.velocity());
            own + points.map(|(_, point)| point.mass * point.position.perp(&point.velocity)).sum::<Real>()
        };
        let before = momentum(&world);
        world.run(300);
        assert_near(momentum(&world) / before, 1.0, 0.025);
    }
}

/// The lattice of points under pressure must not hold it. Heights are in spacings.
#[test]
fn a_small_body_goes_on_rising_or_sinking_deep_under_water() {
    for (spacing, is_ball, density) in [(0.01, true, 0.5), (0.1, false, 0.5), (1.0, true, 2.0), (0.1, false, 2.0)] {
        let mut world = open_air();
        world.add(Body::fixed().shape(tank(30.0 * spacing, 90.0 * spacing)));
        let shape =
            if is_ball { Shape::circle(2.5 * spacing) } else { Shape::rectangle(10.0 * spacing, 2.0 * spacing) };
        let body =
            world.add(Body::dynamic().position([15.0 * spacing, 28.0 * spacing]).shape(shape.density(density * WATER)));
        pour(&mut world, water(spacing), [0.0; 2], [30.0 * spacing, 60.0 * spacing]);
        for _ in 0..2 {
            let start = world.get(body).position().y;
            world.run((600.0 * spacing.sqrt()) as usize);
            let rise = (world.get(body).position().y - start) / spacing;
            assert!(rise * Real::signum(1.0 - density) > 2.0, "{spacing} {density}: {rise}");
        }
    }
}
