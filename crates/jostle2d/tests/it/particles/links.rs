//! Links collide, with shapes and with points.

use std::f32::consts::PI;

use jostle2d::particles::{Cloth, Link, Point, PointId, Rope, SoftBody};
use jostle2d::prelude::*;

use super::{add_bin, add_one, on_each_solver, read};
use crate::support::{GRAVITY, Shorthands, assert_near, grounded, open_air, weightless};

fn strand(system: &mut Particles, places: impl IntoIterator<Item = [Real; 2]>, point: Point) -> Vec<PointId> {
    let add = |place| system.add_point(Point::at(place).mass(point.mass).radius(point.radius)).unwrap();
    let points: Vec<_> = places.into_iter().map(add).collect();
    points.windows(2).for_each(|ends| _ = system.add_link(ends[0], ends[1], Link::rigid()).unwrap());
    points
}

/// Of eight links between two pins, eight sizes apart, and sagging by about one.
fn hammock(size: Real, settings: ParticleSettings) -> Particles {
    let mut system = Particles::new(settings).unwrap();
    let places =
        (0..9).map(|index| index as Real).map(|index| [size * (index - 4.0), -0.8 * size * (PI * index / 8.0).sin()]);
    let points = strand(&mut system, places, Point::default().mass(0.1).radius(0.04 * size));
    system.pin(points[0]).and(system.pin(points[8])).unwrap();
    system
}

#[test]
fn a_rope_catches_bodies_that_are_smaller_than_its_links() {
    for (size, mass, speed) in
        [(0.5, 0.5, 0.0), (0.05, 0.5, 1.0), (5.0, 0.5, 10.0), (0.5, 0.005, 20.0), (0.5, 30.0, 2.0)]
    {
        let shapes = [
            Shape::circle(0.16 * size),
            Shape::rectangle(0.2 * size, 1.2 * size),
            Shape::rectangle(0.4 * size, 0.4 * size),
        ];
        for (mut world, shape) in on_each_solver().into_iter().zip(shapes) {
            world.add_particles(hammock(size, ParticleSettings::new()));
            let body =
                world.add(Body::dynamic().mass(mass).position([0.4 * size, size]).velocity([0.0, -speed]).shape(shape));
            for _ in 0..300 {
                world.step();
                let place = world.get(body).position() / size;
                assert!(place.y > -1.2 || place.x.abs() > 4.0, "{mass} kg of {size} m is at {place:?}");
            }
        }
    }
}

#[test]
fn a_link_that_does_not_collide_lets_a_body_through() {
    let (mut world, mut system) = (open_air(), hammock(0.5, ParticleSettings::new()));
    let links: Vec<_> = system.links().collect();
    links.into_iter().for_each(|(id, _, link)| system.set_link(id, link.collides(false)).unwrap());
    world.add_particles(system);
    let body = world.add(Body::dynamic().position([0.25, 0.0]).shape(Shape::circle(0.05)));
    world.run(60);
    assert_near(world.get(body).velocity().y, -GRAVITY, 0.01);
}

#[test]
fn a_rope_hangs_on_a_peg_that_is_thinner_than_its_links_are_long() {
    for (gap, mass) in [(0.2, 2.0), (0.02, 0.2), (2.0, 20.0), (0.2, 0.01)] {
        let (mut world, mut system) = (open_air(), Particles::new(ParticleSettings::new().friction(0.6)).unwrap());
        world.add(Body::fixed().shape(Shape::circle(0.2 * gap).friction(0.6)));
        let side = |x: Real| (0..10).map(move |index| [x * gap, (0.25 - index as Real) * gap]);
        let rope =
            strand(&mut system, side(-0.5).rev().chain(side(0.5)), Point::default().mass(0.001).radius(0.05 * gap));
        let system = world.add_particles(system);
        let weights = [rope[0], rope[19]].map(|end| {
            let place = read(&world, (system, end)).position;
            let weight = world.add(Body::dynamic().mass(mass).position(place).locks(Locks::ROTATION));
            world.attach(system, end, weight).map(|()| weight).unwrap()
        });
        world.run(300);
        assert_near(weights.map(|weight| world.get(weight).position().y).iter().sum::<Real>() / gap, -17.5, 0.7);
    }
}

#[test]
fn a_rope_runs_over_a_smooth_drum_as_in_atwoods_machine() {
    let (mut world, mut system) = (open_air(), Particles::new(ParticleSettings::new().friction(0.0)).unwrap());
    world.add(Body::fixed().shape(Shape::circle(0.5).friction(0.0)));
    let side = |x: Real| (1..60).map(move |index| [x * 0.511, -0.05 * index as Real]);
    let arc = (0..=32).map(|index| PI * index as Real / 32.0).map(|angle| [-0.511 * angle.cos(), 0.511 * angle.sin()]);
    let rope =
        strand(&mut system, side(-1.0).rev().chain(arc).chain(side(1.0)), Point::default().mass(0.001).radius(0.01));
    let system = world.add_particles(system);
    let [light, _] = [(rope[0], 2.0), (rope[rope.len() - 1], 3.0)].map(|(end, mass)| {
        let weight =
            world.add(Body::dynamic().mass(mass).position(read(&world, (system, end)).position).locks(Locks::ROTATION));
        world.attach(system, end, weight).map(|()| weight).unwrap()
    });
    world.run(60);
    assert_near(world.get(light).position().y + 2.95, 0.5 * GRAVITY / 5.15, 0.04);
}

#[test]
fn a_rope_catches_a_fast_grain() {
    for speed in [0.0, 30.0, 300.0] {
        let (mut world, settings) = (open_air(), ParticleSettings::new().self_collision(true));
        world.add_particles(hammock(0.5, settings.clone()));
        let grain =
            add_one(&mut world, settings, Point::at([0.25, 1.0]).mass(0.001).radius(0.01).velocity([0.0, -speed]));
        for _ in 0..120 {
            world.step();
            assert!(
                read(&world, grain).position.y > -0.6 || read(&world, grain).position.x.abs() > 2.0,
                "at {speed} m/s"
            );
        }
    }
}

#[test]
fn soft_bodies_stack_without_entering_each_other() {
    for (size, radius, link) in [
        (1.0, 0.0, Link::rigid()),
        (1.0, 0.02, Link::spring(800.0, 1.0)),
        (0.1, 0.0, Link::rigid()),
        (10.0, 0.0, Link::rigid()),
    ] {
        let (mut world, _) = grounded();
        add_bin(&mut world, 1.4 * size);
        let balls = [0, 1, 2, 3].map(|level| {
            let mut system = Particles::new(ParticleSettings::new().self_collision(true)).unwrap();
            let center = [0.1 * size * (level % 2) as Real, size * (0.6 + 1.3 * level as Real)];
            let ball = SoftBody::ball(center, 0.5 * size, 14 + level)
                .link(link)
                .point(Point::default().mass(0.05).radius(radius));
            system.add_soft_body(ball).unwrap();
            world.add_particles(system)
        });
        for _ in 0..30 {
            world.run(20);
            let rims = balls.map(|ball| world.particles(ball).unwrap().positions());
            for (own, other) in (0..4).flat_map(|own| (0..4).map(move |other| (own, other))).filter(|(a, b)| a != b) {
                let inside = Geometry::polygon(rims[own].iter().copied(), &[]).unwrap();
                assert!(!rims[other].iter().any(|&place| inside.contains(place)), "{size} m: {other} is in {own}");
            }
        }
        let heights = balls.map(|ball| world.particles(ball).unwrap().aabb().center().y);
        assert!(heights.is_sorted() && heights[3] > 2.2 * size, "{heights:?}");
    }
}

#[test]
fn fast_points_do_not_pass_each_other() {
    for (count, radius, speed) in [(2, 0.01, 400.0), (10, 0.01, 100.0), (10, 0.001, 30.0), (10, 1.0, 400.0)] {
        let mut world = weightless();
        let mut system = Particles::new(ParticleSettings::new().self_collision(true).restitution(1.0)).unwrap();
        for index in 0..count {
            let velocity = [if index == 0 { speed } else { 0.0 }, 0.0];
            system.add_point(Point::at([8.0 * radius * index as Real, 0.0]).radius(radius).velocity(velocity)).unwrap();
        }
        let system = world.add_particles(system);
        world.run(20);
        let system = world.particles(system).unwrap();
        assert!(system.positions().is_sorted_by_key(|place| place.x), "{radius} m at {speed} m/s");
        assert_near(system.velocities()[count - 1].x / speed, 1.0, 0.01);
    }
}

#[test]
fn a_bullet_does_not_pass_a_wall_of_many_grains() {
    let mut world = weightless();
    let mut system = Particles::new(ParticleSettings::new().self_collision(true)).unwrap();
    for index in 0..10_000 {
        system
            .add_point(Point::at([0.02 * (index % 5) as Real, 0.02 * (index / 5) as Real]).radius(0.01).pinned(true))
            .unwrap();
    }
    let bullet = system.add_point(Point::at([-3.0, 20.0]).radius(0.01).velocity([400.0, 0.0])).unwrap();
    let system = world.add_particles(system);
    world.run(3);
    assert!(read(&world, (system, bullet)).position.x < 0.0);
}

#[test]
fn a_cloth_hangs_by_two_corners() {
    for (side, size) in [(30, 0.3), (100, 10.0), (50, 50.0)] {
        let mut system = Particles::default();
        let cloth = system
            .add_cloth(Cloth::new([0.0; 2], [size, -size], side, side).point(Point::default().mass(0.01)))
            .unwrap();
        system.pin(cloth[0]).and(system.pin(cloth[side - 1])).unwrap();
        for _ in 0..10 {
            (0..20).for_each(|_| system.step(1.0 / 60.0).unwrap());
            for (_, ends, link) in system.links() {
                let [a, b] = ends.map(|end| system.position(end).unwrap());
                assert_near((b - a).norm() / link.length.unwrap(), 1.0, 0.02);
            }
        }
    }
}

#[test]
fn a_free_rope_lies_down_over_a_box_and_sleeps() {
    let (mut world, _) = grounded();
    world.add(Body::fixed().position([0.0, 0.5]).shape(Shape::rectangle(1.0, 1.0)));
    let mut system = Particles::new(ParticleSettings::new().drag(2.0)).unwrap();
    system.add_rope(Rope::new([-2.6, 1.2], [2.6, 1.2], 13).point(Point::default().radius(0.01))).unwrap();
    let system = world.add_particles(system);
    world.run(600);
    let inside = world.query_particles().overlapping_box(Aabb::new([-0.498, 0.0], [0.498, 0.998])).unwrap();
    assert!(inside.is_empty() && world.particles(system).unwrap().is_asleep(), "{inside:?}");
}
