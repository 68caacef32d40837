//! Queries find particles, they make events, fields move them, and a character stands on them.

use std::f32::consts::PI;

use jostle2d::gameplay::{Character, Explosion, PointGravity, Water, Wind};
use jostle2d::particles::{Link, Part, Point, Rope, SoftBody};
use jostle2d::prelude::*;

use super::{add_one, read};
use crate::support::{DT, GRAVITY, Shorthands, assert_at, assert_near, between, grounded, open_air, weightless};

#[test]
fn queries_find_what_they_would_among_shapes_after_steps_and_edits() {
    let (mut world, mut random) = (weightless(), fastrand::Rng::with_seed(3));
    let mut place = move || Vector::new(between(&mut random, -5.0, 5.0), between(&mut random, -5.0, 5.0));
    let mut system = Particles::new(ParticleSettings::new().filter(Filter::new(2, 2))).unwrap();
    for _ in 0..20 {
        let start = place();
        system
            .add_rope(Rope::new(start, start + place() * 0.3, 2).point(Point::default().radius(0.1).velocity(place())))
            .unwrap();
    }
    let id = world.add_particles(system);
    for round in 0..20 {
        let first = world.particles(id).unwrap().points().next().unwrap().0;
        if round % 2 == 0 {
            world.step()
        } else {
            _ = world.particles_mut(id).unwrap().remove_point(first)
        }
        let (system, mut twin) = (world.particles(id).unwrap(), weightless());
        system
            .positions()
            .iter()
            .for_each(|&place| _ = twin.add(Body::fixed().position(place).shape(Shape::circle(0.1))));
        for (_, ends, _) in system.links() {
            let [a, b] = ends.map(|end| system.position(end).unwrap());
            let rod = Body::fixed().position(0.5 * (a + b)).angle((b - a).y.atan2((b - a).x));
            twin.add(rod.shape(Shape::capsule((b - a).norm(), 0.1)));
        }
        let (ours, theirs, probe) = (world.query_particles(), twin.query(), Geometry::rectangle(0.5, 0.2).unwrap());
        let (ray, pose, way) = (Ray::new(place() * 2.0, place()), Pose::new(place(), 1.0), place());
        let distances = [
            (
                ours.cast_ray(ray).unwrap().map(|hit| hit.distance),
                theirs.cast_ray(ray).unwrap().map(|hit| hit.distance),
            ),
            (
                ours.cast_shape(&probe, pose, way).unwrap().map(|hit| hit.distance),
                theirs.cast_shape(&probe, pose, way).unwrap().map(|hit| hit.distance),
            ),
            (
                ours.nearest(way, 9.0).unwrap().map(|hit| hit.distance),
                theirs.nearest(way, 9.0).unwrap().map(|hit| hit.distance),
            ),
        ];
        distances
            .into_iter()
            .for_each(|(ours, theirs)| assert_near(ours.unwrap_or(-9.0), theirs.unwrap_or(-9.0), 1e-3));
        let area = Aabb::new(place(), place());
        assert_eq!(ours.overlapping_box(area).unwrap().len(), theirs.overlapping_box(area).unwrap().len());
        assert_eq!(
            ours.overlapping(&probe, pose, 1.0).unwrap().len(),
            theirs.overlapping(&probe, pose, 1.0).unwrap().len()
        );
        assert!(ours.mask(1).nearest(way, 99.0).unwrap().is_none());
    }
}

fn meetings(events: Vec<Event>) -> Vec<(&'static str, Part, BodyId)> {
    let named = events.into_iter().filter_map(|event| match event {
        Event::BeginParticleContact(event) => Some(("begin", event)),
        Event::EndParticleContact(event) => Some(("end", event)),
        Event::BeginParticleSensor(event) => Some(("enter", event)),
        Event::EndParticleSensor(event) => Some(("leave", event)),
        _ => None,
    });
    named.map(|(kind, event)| (kind, event.part, event.body)).collect()
}

#[test]
fn a_point_reports_a_thin_sensor_and_the_ground_when_asked() {
    for (speed, is_asked) in [(0.0, true), (200.0, true), (0.0, false)] {
        let (mut world, ground) = grounded();
        let gate = world.add(Body::fixed().position([0.0, 5.0]).shape(Shape::line(2.0).sensor(true)));
        let point = Point::at([0.0, 10.0]).radius(0.05).velocity([0.0, -speed]);
        let (system, point) = add_one(&mut world, ParticleSettings::new().events(is_asked), point);
        let (part, asked) =
            (Part::Point(point), |events: &[_]| events[..if is_asked { events.len() } else { 0 }].to_vec());
        assert_eq!(
            meetings(world.run(300)),
            asked(&[("enter", part, gate), ("leave", part, gate), ("begin", part, ground)])
        );
        assert!(world.particles(system).unwrap().is_asleep());
        world.remove_particles(system);
        assert_eq!(meetings(world.run(2)), asked(&[("end", part, ground)]));
    }
}

#[test]
fn a_sleeping_link_reports_a_sensor_that_passes_and_a_body_that_lands() {
    let (mut world, mut system) = (open_air(), Particles::new(ParticleSettings::new().events(true)).unwrap());
    system.add_rope(Rope::new([-2.0, 0.0], [2.0, 0.0], 1).point(Point::default().pinned(true))).unwrap();
    let part = Part::Link(system.links().next().unwrap().0);
    world.add_particles(system);
    world.run(60);
    let eye = world
        .add(Body::kinematic().position([0.0, 9.0]).velocity([0.0, -100.0]).shape(Shape::circle(0.1).sensor(true)));
    assert_eq!(meetings(world.run(20)), [("enter", part, eye), ("leave", part, eye)]);
    let ball = world.add(Body::dynamic().position([0.0, 1.0]).shape(Shape::circle(0.1)));
    assert_eq!(meetings(world.run(120)), [("begin", part, ball)]);
    world.remove_body(ball);
    assert_eq!(meetings(world.run(2)), [("end", part, ball)]);
}

fn run_in(world: &mut World, field: &mut impl Hooks, steps: usize) {
    (0..steps).for_each(|_| _ = world.advance_with(DT, field));
}

#[test]
fn a_point_orbits_a_planet() {
    let mut world = weightless();
    let moon = add_one(&mut world, ParticleSettings::new(), Point::at([4.0, 0.0]).velocity([0.0, 2.0]).mass(7.0));
    run_in(&mut world, &mut PointGravity::new([0.0; 2], 2.0, 4.0).unwrap(), (120.0 * PI) as usize);
    assert_at(read(&world, moon).position, [-4.0, 0.0], 0.05);
}

#[test]
fn air_gives_a_point_its_terminal_speed_and_blows_a_thread() {
    for mass in [1e-4, 0.01, 0.1] {
        let mut world = open_air();
        let seed = add_one(&mut world, ParticleSettings::new(), Point::default().radius(0.1).mass(mass));
        run_in(&mut world, &mut Wind::new([0.0; 2]).unwrap(), 400);
        assert_near(read(&world, seed).velocity.y / (mass * GRAVITY / 0.01).sqrt(), -1.0, 0.02);
    }
    // The wind on a rod that leans by θ is 0.05 · 25 · cos θ, and half of that is on the bob.
    let (mut world, mut system) = (open_air(), Particles::new(ParticleSettings::new().drag(2.0)).unwrap());
    let thread = system.add_rope(Rope::new([0.0; 2], [0.0, -1.0], 1).point(Point::default().mass(0.1))).unwrap();
    system.pin(thread[0]).unwrap();
    let system = world.add_particles(system);
    run_in(&mut world, &mut Wind::new([5.0, 0.0]).unwrap(), 600);
    let bob = read(&world, (system, thread[1])).position;
    assert_near(bob.x / -bob.y, 0.625 * -bob.y, 0.02);
    assert!(world.particles(system).unwrap().is_asleep());
}

#[test]
fn a_water_field_floats_a_point_and_a_soft_ball_half_under() {
    for size in [0.1, 1.0, 10.0] {
        let (mut world, mut ball) = (open_air(), Particles::default());
        let mass = 0.5 * PI * size * size;
        let cork =
            add_one(&mut world, ParticleSettings::new(), Point::at([5.0 * size, -3.0 * size]).radius(size).mass(mass));
        ball.add_soft_body(SoftBody::ball([0.0, size], size, 40).point(Point::default().mass(mass / 40.0))).unwrap();
        let ball = world.add_particles(ball);
        run_in(&mut world, &mut Water::new(Aabb::new([-99.0; 2], [99.0, 0.0]), 1.0).unwrap(), 1500);
        assert_near(read(&world, cork).position.y / size, 0.0, 0.06);
        assert_near(world.particles(ball).unwrap().aabb().center().y / size, 0.0, 0.12);
    }
}

#[test]
fn a_blast_throws_the_points_that_have_no_cover() {
    let (mut world, mut system) = (weightless(), Particles::default());
    world.add(Body::fixed().position([-1.0, 0.0]).shape(Shape::rectangle(0.1, 1.0)));
    [[2.0, 0.0], [-2.0, 0.0], [0.0, 9.0]].into_iter().for_each(|place| _ = system.add_point(Point::at(place)).unwrap());
    let system = world.add_particles(system);
    Explosion::new([0.0; 2], 4.0, 20.0).apply(&mut world).unwrap();
    // The two within its radius share the impulse, and half of that is left half-way out.
    assert_eq!(
        world.particles(system).unwrap().velocities(),
        [Vector::new(5.0, 0.0), Vector::zeros(), Vector::zeros()]
    );
}

#[test]
fn a_character_stands_on_a_rope_bridge_and_walks_across() {
    for (link, mass, sag) in [
        (Link::rigid().length(0.505), 1.0, 0.71),
        (Link::rigid().length(0.505), 0.02, 0.71),
        (Link::spring(1e5, 1e4), 1.0, 1.26),
    ] {
        let (mut world, mut system) = (open_air(), Particles::default());
        [-7.0, 7.0]
            .into_iter()
            .for_each(|x| _ = world.add(Body::fixed().position([x, -1.0]).shape(Shape::rectangle(4.0, 2.0))));
        let rope = Rope::new([-5.0, 0.0], [5.0, 0.0], 20).link(link).point(Point::default().mass(mass).radius(0.02));
        let rope = system.add_rope(rope).unwrap();
        system.pin(rope[0]).and(system.pin(rope[20])).unwrap();
        let bridge = world.add_particles(system);
        let mut hero = Character::capsule(0.6, 1.8).mass(70.0).position([0.0, 2.0]).add_to(&mut world).unwrap();
        run_in(&mut world, &mut hero, 600);
        assert_eq!(hero.ground().and_then(|ground| ground.link).map(|(system, _)| system), Some(bridge));
        assert_near(world.get(hero.body()).position().y, 0.92 - sag, 0.08);
        hero.walk(3.0).unwrap();
        for _ in 0..180 {
            run_in(&mut world, &mut hero, 1);
            assert!(world.get(hero.body()).position().y > 0.7 - sag);
        }
        assert_at(world.get(hero.body()).position(), [8.5, 0.9], 0.5);
        assert!(hero.is_grounded() && hero.ground().unwrap().link.is_none());
    }
}
