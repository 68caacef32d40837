//! Points against the shapes of a world.

use jostle2d::particles::{Point, Rope};
use jostle2d::prelude::*;

use super::{add_one, read};
use crate::support::{GRAVITY, Shorthands, assert_near, between, grounded, open_air, solid_shapes, weightless};

/// Each has its top at y = 0 from x = −20 to 20, and all but the first few have joins.
fn floors() -> Vec<Body> {
    let tiles = |body: Body, i: i32| body.shape(Shape::rectangle(1.0, 1.0).position([i as Real, -0.5]));
    let shapes = [
        Shape::plane(),
        Shape::line(40.0),
        Shape::chain((-20..=20).map(|i| [i as Real, 0.0])),
        Shape::new(Geometry::heightfield([0.0; 41], 1.0).unwrap()).position([-20.0, 0.0]),
        Shape::new(Geometry::grid(40, 1, [1.0, 1.0], |_, _| true).unwrap()).position([-20.0, -1.0]),
    ];
    shapes.into_iter().map(|shape| Body::fixed().shape(shape)).chain([(-20..=20).fold(Body::fixed(), tiles)]).collect()
}

#[test]
fn fast_points_stop_at_every_floor() {
    let mut random = fastrand::Rng::with_seed(5);
    for floor in floors() {
        let (mut world, mut system) = (open_air(), Particles::default());
        world.add(floor);
        for index in 0..100 {
            let velocity =
                [between(&mut random, -10.0, 10.0) * (index % 3) as Real, between(&mut random, -400.0, -5.0)];
            let point = Point::at([(index % 10) as Real, between(&mut random, 0.2, 3.0)]).velocity(velocity);
            system.add_point(point.radius(0.1 * (index % 2) as Real)).unwrap();
        }
        let system = world.add_particles(system);
        world.run(30);
        for (_, point) in world.particles(system).unwrap().points() {
            assert_near(point.position.y, point.radius.max(0.001), 0.0008);
        }
    }
}

#[test]
fn a_point_slides_over_joins_as_far_as_friction_lets_it() {
    for (floor, radius) in floors().into_iter().flat_map(|floor| [(floor.clone(), 0.001), (floor, 0.2)]) {
        let mut world = open_air();
        world.add(floor);
        let point =
            add_one(&mut world, ParticleSettings::new(), Point::at([-9.0, radius]).radius(radius).velocity([9.0, 0.0]));
        for _ in 0..200 {
            world.step();
            assert_near(read(&world, point).position.y, radius, 0.001);
        }
        assert_near(read(&world, point).position.x + 9.0, 81.0 / (2.0 * 0.3 * GRAVITY), 0.1);
    }
}

#[test]
fn points_bounce_off_every_solid_and_a_near_miss_flies_on() {
    for shape in solid_shapes(1.0) {
        let mut world = weightless();
        let body = world.add(Body::fixed().shape(shape.friction(0.0)));
        let (settings, top) = (ParticleSettings::new().restitution(1.0), world.get(body).aabb().max.y);
        let [hit, miss] = [0.0, top + 0.06]
            .map(|y| add_one(&mut world, settings.clone(), Point::at([-3.0, y]).radius(0.05).velocity([50.0, 0.0])));
        world.run(10);
        assert_near(read(&world, hit).velocity.norm(), 50.0, 0.01);
        assert!(read(&world, hit).velocity.x < 35.0);
        assert_eq!(read(&world, miss).velocity, Vector::new(50.0, 0.0));
    }
}

#[test]
fn an_elastic_point_keeps_its_height() {
    let (mut world, _) = grounded();
    let point = add_one(&mut world, ParticleSettings::new().restitution(1.0), Point::at([0.0, 2.0]).radius(0.1));
    world.run(600);
    let heights = (0..120).map(|_| {
        world.step();
        read(&world, point).position.y
    });
    assert_near(heights.fold(0.0, Real::max), 2.0, 0.02);
}

#[test]
fn nothing_leaves_a_thin_cage_however_it_is_whipped_or_crushed() {
    let mut world = open_air();
    world.add(Body::fixed().shape(Shape::new(Geometry::closed_chain([[-2.0, 2.0], [0.0, -3.0], [2.0, 2.0]]).unwrap())));
    world.add(Body::dynamic().mass(1000.0).position([0.0, 1.0]).shape(Shape::circle(0.4)));
    let mut system = Particles::default();
    let rope = system.add_rope(Rope::new([-1.0, 0.0], [1.0, 0.0], 30).point(Point::default().mass(0.01))).unwrap();
    let (system, mut random) = (world.add_particles(system), fastrand::Rng::with_seed(2));
    for _ in 0..240 {
        let kick = [between(&mut random, -200.0, 200.0), between(&mut random, -200.0, 200.0)];
        world.particles_mut(system).unwrap().set_velocity(rope[random.usize(..31)], kick).unwrap();
        world.step();
        let is_within = |place: Vector| place.y < 2.0 && 2.5 * place.x.abs() < place.y + 3.0;
        assert!(world.particles(system).unwrap().points().all(|(_, point)| is_within(point.position)));
    }
}

#[test]
fn filters_sensors_and_one_way_shapes_let_points_pass() {
    let slab = Shape::rectangle(4.0, 0.5);
    let one_way = slab.clone().one_way([0.0, 1.0]);
    let cases = [
        (slab.clone(), 1.0, true),
        (slab.clone().sensor(true), 1.0, false),
        (slab.filter(Filter::new(1, 2)), 1.0, false),
        (one_way.clone(), 1.0, true),
        (one_way, -1.0, false),
    ];
    for (shape, side, blocks) in cases {
        let mut world = weightless();
        world.add(Body::fixed().shape(shape));
        let point = add_one(
            &mut world,
            ParticleSettings::new(),
            Point::at([0.0, side]).radius(0.1).velocity([0.0, -2.0 * side]),
        );
        world.run(60);
        assert_near(read(&world, point).position.y, if blocks { 0.35 } else { -side }, 0.002);
    }
}

#[test]
fn conveyors_and_fast_paddles_carry_points() {
    let mut world = open_air();
    world.add(Body::fixed().shape(Shape::plane().surface_velocity(2.0)));
    world.add(
        Body::kinematic()
            .position([-9.0, 9.0])
            .velocity([120.0, 0.0])
            .angle(std::f32::consts::FRAC_PI_2)
            .shape(Shape::line(4.0)),
    );
    let [carried, struck] =
        [0.1, 9.0].map(|y| add_one(&mut world, ParticleSettings::new(), Point::at([0.0, y]).radius(0.1)));
    world.run(60);
    assert_near(read(&world, carried).velocity.x, 2.0, 1e-3);
    assert_near(read(&world, struck).velocity.x, 120.0, 0.1);
}
