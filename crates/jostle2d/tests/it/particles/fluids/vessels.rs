//! What holds a fluid.

use std::f32::consts::PI;

use fastrand::Rng;
use jostle2d::particles::{Link, Point};
use jostle2d::prelude::*;

use super::{WATER, middle, places, pour, tank, water};
use crate::particles::on_each_solver;
use crate::support::{GRAVITY, Shorthands, assert_at, assert_near, open_air, weightless};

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

/// It is `width` wide inside, with its origin in the middle of its floor, and holds 800 kg at a width of 1 m.
fn bucket_of_width(world: &mut World, width: Real, mass: Real, height: Real) -> (BodyId, ParticlesId) {
    let sides = [([0.0, -0.05], 1.2, 0.1), ([-0.55, 0.6], 0.1, 1.2), ([0.55, 0.6], 0.1, 1.2)];
    let sides = sides.map(|(at, x, y)| Shape::rectangle(x * width, y * width).position(Vector::from(at) * width));
    let bucket = world.add(sides.into_iter().fold(Body::dynamic().mass(mass).position([0.0, height]), Body::shape));
    (bucket, pour(world, water(0.1 * width), [-0.5 * width, height], [0.5 * width, height + 0.8 * width]))
}

fn full_bucket(world: &mut World, mass: Real, height: Real) -> (BodyId, ParticlesId) {
    bucket_of_width(world, 1.0, mass, height)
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
            // Within a tenth of the spacing.
            assert_at(middle(&world, drink), [0.0, 0.5], 0.01);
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

/// Drops a full bucket on a floor. Returns how far its water then rises, as a share of the fall, and where the bucket ends.
fn drop_bucket(width: Real, mass: Real, fall: Real) -> (Real, Vector) {
    let mut world = open_air();
    world.add(Body::fixed().shape(Shape::plane()));
    let (bucket, drink) = bucket_of_width(&mut world, width, mass, 0.1 * width + fall);
    world.run((60.0 * (2.0 * fall / GRAVITY).sqrt()) as usize + 2);
    // Of the centre of mass, so this includes the spray.
    let rise = |_| {
        world.step();
        middle(&world, drink).y - 0.5 * width
    };
    let rebound = (0..(70.0 * width.sqrt()) as usize).map(rise).fold(0.0, Real::max) / fall;
    (rebound, world.get(bucket).position())
}

#[test]
fn a_dropped_bucket_of_any_mass_stays_put_and_its_water_stays_down() {
    for mass in [0.001, 0.01, 0.4, 50.0, 300.0] {
        let rebounds = (0..16).map(|index| {
            let fall = 0.5 * Real::powi(1.2, index);
            let (rebound, place) = drop_bucket(1.0, mass, fall);
            assert!(rebound < 0.2, "{mass} kg from {fall} m: {rebound}");
            assert_at(place, [0.0, 0.1], 0.1 * fall);
            rebound
        });
        assert!(rebounds.sum::<Real>() / 16.0 < 0.06, "{mass} kg");
    }
}

#[test]
fn water_stays_down_in_a_dropped_bucket_of_any_size() {
    for (width, mass) in [0.1, 1.0, 10.0].into_iter().flat_map(|width| [(width, 0.4), (width, 300.0)]) {
        let falls = (0..8).map(|index| 0.5 * width * Real::powi(1.45, index));
        let mean = falls.map(|fall| drop_bucket(width, mass * width * width, fall).0).sum::<Real>() / 8.0;
        assert!(mean < 0.08, "{width} m, {mass} kg/m²: {mean}");
    }
}

#[test]
fn a_bucket_that_has_just_been_filled_falls_freely() {
    for (width, speed) in [0.1, 1.0, 10.0].into_iter().flat_map(|width| [(width, 0.0), (width, 30.0)]) {
        let mut world = open_air();
        let (bucket, drink) = bucket_of_width(&mut world, width, 300.0 * width * width, 0.0);
        // A fast drop somewhere else makes no difference.
        world.particles_mut(drink).unwrap().add_point(Point::at([3.0 * width, 0.0]).velocity([speed, 0.0])).unwrap();
        let steps = (20.0 * width.sqrt()) as usize;
        world.run(steps);
        let kick = world.get(bucket).velocity().y + GRAVITY * steps as Real / 60.0;
        assert_near(kick / (GRAVITY * width).sqrt(), 0.0, 0.1);
    }
}

#[test]
fn a_light_bucket_does_not_stir_the_water_that_it_falls_with() {
    for (mass, seed) in [0.001, 0.01, 0.05].into_iter().flat_map(|mass| [(mass, 1), (mass, 2)]) {
        let (mut world, mut random) = (open_air(), Rng::with_seed(seed));
        let (bucket, drink) = full_bucket(&mut world, mass, 0.0);
        let system = world.particles_mut(drink).unwrap();
        for (id, point) in system.points().collect::<Vec<_>>() {
            let jitter = Vector::new(random.f32() - 0.5, 0.5 * random.f32()) * 0.01;
            system.set_position(id, point.position + jitter).unwrap();
        }
        let unrest = |world: &World| {
            let velocities = world.particles(drink).unwrap().velocities();
            let mean = velocities.iter().sum::<Vector>() / velocities.len() as Real;
            velocities.iter().map(|velocity| (velocity - mean).norm_squared()).sum::<Real>()
        };
        world.run(10);
        let before = unrest(&world);
        world.run(50);
        assert!(unrest(&world) < before, "{mass} kg");
        assert_near(world.get(bucket).angle() as Real, 0.0, 0.1);
    }
}

#[test]
fn light_litter_is_not_flung_by_the_heavy_grains_that_bury_it() {
    for size in [0.02, 0.06, 0.15] {
        let (mut world, mut random) = (open_air(), Rng::with_seed(1));
        world.add(Body::fixed().shape(tank(3.0, 9.0)));
        let mut grains = Particles::new(ParticleSettings::new().self_collision(true)).unwrap();
        for (column, row) in (0..29).flat_map(|column| (0..8).chain(22..26).map(move |row| (column, row))) {
            let place = Vector::new(column as Real + 1.0 + 0.05 * random.f32(), row as Real + 0.5) * 0.1;
            grains.add_point(Point::at(place).mass(10.0).radius(0.047)).unwrap();
        }
        world.add_particles(grains);
        let place = |index: usize| [0.2 + 0.17 * (index % 15) as Real, 1.3 + 0.2 * (index / 15) as Real];
        let litter = (0..45).map(|index| Body::dynamic().position(place(index)).shape(Shape::rectangle(size, size)));
        let litter: Vec<_> = litter.map(|body| world.add(body)).collect();
        // Half as fast again as the top grains land.
        let fastest = 1.5 * (2.0 * GRAVITY * 1.4).sqrt();
        for _ in 0..150 {
            world.step();
            assert!(litter.iter().all(|&id| world.get(id).velocity().norm() < fastest), "{size}");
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

/// The sizes are in spacings. The gauge is too heavy to move, and so its momentum sums the force.
#[test]
fn water_does_not_press_on_a_dry_body_behind_its_wall() {
    const MASS: Real = 1e12;
    for (spacing, gap) in [(0.1, 0.01), (0.1, 0.3), (0.1, 0.8), (0.01, 0.1), (1.0, 0.01)] {
        for (size, is_ball) in [(5.0, false), (5.0, true), (0.4, true)] {
            let mut world = jostle2d::world().allow_sleep(false).build().unwrap();
            world.add(Body::fixed().shape(tank(10.0 * spacing, 90.0 * spacing)));
            let shape = if is_ball {
                Shape::circle(0.5 * size * spacing)
            } else {
                Shape::rectangle(size * spacing, size * spacing)
            };
            let place = Vector::new(10.0 + gap + 0.5 * size, 5.0) * spacing;
            let gauge = world.add(Body::dynamic().mass(MASS).gravity_scale(0.0).position(place).shape(shape));
            pour(&mut world, water(spacing), [0.0; 2], [10.0 * spacing, 15.0 * spacing]);
            world.run(120);
            let force = world.get(gauge).velocity().norm() * MASS / 2.0;
            let buoyancy = WATER * GRAVITY * (size * spacing).powi(2);
            assert!(force < 0.01 * buoyancy, "{spacing} {gap} {size} {is_ball}: {}", force / buoyancy);
        }
    }
}

/// The floor under a thin bottom would take some of the water's weight, and leave the bucket less friction.
#[test]
fn a_thin_bucket_has_the_friction_of_its_whole_weight() {
    for (spacing, pull) in [0.1, 1.0].into_iter().flat_map(|spacing| [(spacing, 0.25), (spacing, 0.35)]) {
        let mut world = open_air();
        world.add(
            Body::fixed()
                .position([0.0, -spacing])
                .shape(Shape::rectangle(400.0 * spacing, 2.0 * spacing).friction(0.3)),
        );
        let walls = [([0.0, 0.05], 20.2, 0.1), ([-10.05, 6.0], 0.1, 12.0), ([10.05, 6.0], 0.1, 12.0)].map(
            |(at, width, height)| {
                Shape::rectangle(width * spacing, height * spacing).position(Vector::from(at) * spacing).friction(0.3)
            },
        );
        let bucket =
            world.add(walls.into_iter().fold(Body::dynamic().mass(20.0 * WATER * spacing * spacing), Body::shape));
        pour(&mut world, water(spacing), [-10.0 * spacing, 0.1 * spacing], [10.0 * spacing, 5.1 * spacing]);
        let steps = (400.0 * spacing.sqrt()) as usize;
        // The slope comes on slowly, so that the water does not slosh.
        for step in 0..3 * steps {
            world.set_gravity([pull * GRAVITY * Real::min(step as Real / (2 * steps) as Real, 1.0), -GRAVITY]).unwrap();
            world.step();
        }
        let slide = world.get(bucket).position().x / spacing;
        assert!(if pull < 0.3 { slide.abs() < 0.1 } else { slide > 1.0 }, "{spacing} {pull}: {slide}");
    }
}
