//! Particles and bodies push and pull each other, on every solver.

use jostle2d::particles::{Link, Point, Rope, SoftBody};
use jostle2d::prelude::*;

use super::{add_bin, hang, heap, on_each_solver};
use crate::support::{Shorthands, assert_at, assert_near, ball, grounded, unit_box, weightless};

fn momentum(world: &World) -> Vector {
    let points = world.particle_systems().flat_map(|(_, system)| system.points());
    let of_points: Vector = points.map(|(_, point)| point.velocity * point.mass).sum();
    of_points + world.bodies().map(|body| body.velocity() * body.mass()).sum::<Vector>()
}

#[test]
fn momentum_is_kept_between_particles_and_bodies() {
    for mut world in on_each_solver() {
        world.set_gravity([0.0, 0.0]).unwrap();
        let struck = world.add(unit_box(0.2, 0.0).mass(2.0).velocity([0.0, 4.0]));
        let towed = world.add(ball(0.0, -3.0).mass(30.0).velocity([1.0, 0.0]));
        let mut system = heap(10, 10, 1.0, 0.05);
        let rope = system.add_rope(Rope::new([0.0, -0.5], [0.0, -2.5], 10).point(Point::default().mass(0.1))).unwrap();
        let system = world.add_particles(system);
        world.attach(system, rope[0], struck).and(world.attach(system, rope[10], towed)).unwrap();
        let mut shot = Particles::default();
        shot.add_point(Point::at([-3.0, 0.1]).velocity([20.0, 0.0]).radius(0.1)).unwrap();
        world.add_particles(shot);
        let before = momentum(&world);
        world.run(120);
        assert_at(momentum(&world), before, 0.02);
        assert!(world.get(towed).velocity().y > 0.1 && world.get(struck).velocity().x.abs() > 0.1);
    }
}

#[test]
fn a_light_rope_swings_a_heavy_lamp() {
    for mass in [1.0, 1000.0] {
        for mut world in on_each_solver() {
            let lamp = world.add(ball(3.5, 0.0).mass(mass));
            hang(&mut world, lamp, [3.0, 0.0]);
            let mut farthest: Real = 0.0;
            for _ in 0..150 {
                world.step();
                assert!(world.get(lamp).position().norm() < 3.51);
                farthest = farthest.min(world.get(lamp).position().x);
            }
            assert!(farthest < -3.2, "it swung only to {farthest}");
        }
    }
}

#[test]
fn a_rope_holds_a_load_through_a_light_hook() {
    for (mass, speed) in [(20.0, 0.5), (200.0, 0.01), (200.0, 2.0), (2000.0, 0.5)] {
        for mut world in on_each_solver() {
            let hook = world.add(Body::dynamic().mass(0.5).position([0.0, -3.1]).shape(Shape::circle(0.1)));
            let load = world.add(unit_box(0.0, -3.7).mass(mass).velocity([speed, 0.0]));
            world.add_constraint(Revolute::at([0.0, -3.2]).between(hook, load)).unwrap();
            hang(&mut world, hook, [0.0, -3.0]);
            for step in 0..300 {
                world.step();
                assert_near(world.get(hook).position().norm(), 3.1, 0.01);
                assert!(step < 100 || world.get(hook).velocity().norm() < 1.1 * speed + 0.005, "{mass} kg");
            }
        }
    }
}

#[test]
fn a_deep_heap_of_smooth_grains_sleeps() {
    for (columns, rows) in [(10, 60), (30, 20), (6, 100)] {
        let (mut world, mut grains) = (crate::support::open_air(), heap(columns, rows, 0.1, 0.01));
        add_bin(&mut world, 0.12 * columns as Real + 0.1);
        grains.set_settings(grains.settings().clone().friction(0.0)).unwrap();
        let grains = world.add_particles(grains);
        world.run(2400);
        assert!(world.particles(grains).unwrap().is_asleep(), "{rows} deep");
    }
}

#[test]
fn a_body_comes_to_rest_in_a_hammock() {
    for mass in [1.0, 200.0] {
        for mut world in on_each_solver() {
            let mut system = Particles::default();
            let rope = Rope::new([-2.0, 0.0], [2.0, 0.0], 40).link(Link::rigid().length(0.105));
            let rope = system.add_rope(rope.point(Point::default().mass(0.05).radius(0.05))).unwrap();
            system.pin(rope[0]).and(system.pin(rope[40])).unwrap();
            let (system, body) = (world.add_particles(system), world.add(ball(0.2, 1.5).mass(mass)));
            world.run(600);
            assert!(world.get(body).is_asleep() && world.particles(system).unwrap().is_asleep());
            // Two straight halves of 2.1 m would meet 0.64 m down, and the ball sits 0.58 m above that.
            assert_at(world.get(body).position(), [0.0, -0.06], 0.06);
        }
    }
}

#[test]
fn a_soft_ball_keeps_its_area_under_a_load() {
    for mut world in on_each_solver() {
        world.add(Body::fixed().shape(Shape::plane()));
        let mut system = Particles::default();
        let skin = SoftBody::ball([0.0, 0.55], 0.5, 32).link(Link::spring(1500.0, 2.0));
        let (_, area) = system.add_soft_body(skin.point(Point::default().mass(0.05).radius(0.05))).unwrap();
        let full = system.enclosed_area(area).unwrap();
        let system = world.add_particles(system);
        let press = Body::dynamic().mass(20.0).position([0.0, 1.2]).locks(Locks::X | Locks::ROTATION);
        let press = world.add(press.shape(Shape::rectangle(4.0, 0.2)));
        for _ in 0..240 {
            world.step();
            assert_near(world.particles(system).unwrap().enclosed_area(area).unwrap() / full, 1.0, 0.05);
        }
        assert!((0.5..1.0).contains(&world.get(press).position().y), "{}", world.get(press).position().y);
    }
}

#[test]
fn a_light_crate_under_heavy_grains_stays_calm() {
    for mut world in on_each_solver() {
        add_bin(&mut world, 2.6);
        let light = world.add(Body::dynamic().mass(0.2).position([0.0, 0.25]).shape(Shape::rectangle(1.0, 0.5)));
        let grains = world.add_particles(heap(20, 20, 0.6, 0.1));
        for _ in 0..480 {
            world.step();
            assert_at(world.get(light).position(), [0.0, 0.25], 0.03);
        }
        assert!(world.get(light).is_asleep() && world.particles(grains).unwrap().is_asleep());
    }
}

#[test]
fn a_deep_heap_keeps_its_volume() {
    let (mut world, _) = grounded();
    add_bin(&mut world, 1.6);
    let grains = world.add_particles(heap(12, 150, 0.2, 0.01));
    world.run(400);
    let places: Vec<_> = world.particles(grains).unwrap().points().map(|(_, point)| point.position).collect();
    assert!(places.iter().all(|place| place.x.abs() < 0.8 && place.y > 0.0));
    let densest = places.len() as Real * std::f32::consts::PI * 0.05 * 0.05 / 0.907 / 1.6;
    assert_near(2.0 * places.iter().map(|place| place.y).sum::<Real>() / places.len() as Real / densest, 1.08, 0.1);
}

#[test]
fn two_systems_collide_only_if_both_do_and_their_filters_agree() {
    let plain = ParticleSettings::new().self_collision(true).restitution(1.0);
    let aloof = [plain.clone().self_collision(false), plain.clone().filter(Filter::new(1, 2))];
    for (settings, given) in [(plain.clone(), 3.0)].into_iter().chain(aloof.map(|settings| (settings, 0.0))) {
        let mut world = weightless();
        super::add_one(&mut world, plain.clone(), Point::at([-2.0, 0.0]).radius(0.2).velocity([3.0, 0.0]));
        let target = super::add_one(&mut world, settings, Point::default().radius(0.2));
        world.run(60);
        assert_near(super::read(&world, target).velocity.x, given, 1e-3);
    }
}
