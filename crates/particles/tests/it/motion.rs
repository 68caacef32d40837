use jostle2d_math::{Real, Vector};
use jostle2d_particles::{Integrator, Link, ParticleSettings, Particles, Point, Rope};

use crate::{DT, GRAVITY, assert_near, length_of, place, run, weightless};

#[test]
fn verlet_follows_the_parabola() {
    let mut system = Particles::default();
    let point = system.add_point(Point::default().velocity([3.0, 2.0])).unwrap();
    run(&mut system, 120);
    assert_near(place(&system, point).y, 4.0 - 2.0 * GRAVITY, 1e-3);
    assert_near(system.point(point).unwrap().velocity.y, 2.0 - 2.0 * GRAVITY, 1e-3);
}

#[test]
fn euler_in_pixels_is_the_textbook_update() {
    let settings = ParticleSettings::new().gravity([0.0, 1.0]).integrator(Integrator::Euler).substeps(1);
    let mut system = Particles::new(settings).unwrap();
    let point = system.add_point(Point::default().mass(2.0)).unwrap();
    system.apply_force(point, [3.0, 0.0]).unwrap();
    system.apply_force(point, [1.0, 0.0]).unwrap();
    (0..4).for_each(|_| system.step(1.0).unwrap());
    assert_eq!(place(&system, point), Vector::new(8.0, 1.0 + 2.0 + 3.0 + 4.0));
}

#[test]
fn drag_slows_exponentially() {
    let mut system = Particles::new(weightless().drag(1.5)).unwrap();
    let point = system.add_point(Point::default().velocity([1.0, 0.0])).unwrap();
    run(&mut system, 120);
    assert_near(system.point(point).unwrap().velocity.x, Real::exp(-3.0), 1e-4);
}

#[test]
fn slow_motion_is_not_rounded_away_far_from_the_origin() {
    let mut system = Particles::new(weightless()).unwrap();
    let point = system.add_point(Point::at([20_000.0, 0.0]).velocity([0.01, 0.0])).unwrap();
    run(&mut system, 600);
    assert_near(place(&system, point).x, 20_000.1, 0.003);
}

#[test]
fn a_spring_on_an_anchor_keeps_its_period_and_amplitude() {
    let mut system = Particles::new(weightless()).unwrap();
    let [anchor, bob] =
        [Point::anchor([0.0, 0.0]), Point::at([1.5, 0.0])].map(|point| system.add_point(point).unwrap());
    system.add_link(anchor, bob, Link::spring(std::f32::consts::TAU.powi(2), 0.0).length(1.0)).unwrap();
    run(&mut system, 600);
    assert_near(place(&system, bob).x, 1.5, 0.002);
}

#[test]
fn a_damped_spring_decays_at_its_rate() {
    let mut system = Particles::new(weightless()).unwrap();
    let [anchor, bob] =
        [Point::anchor([0.0, 0.0]), Point::at([1.5, 0.0])].map(|point| system.add_point(point).unwrap());
    // With a mass of 1, the amplitude falls as exp(−damping · t / 2), and this stiffness makes the period 1.
    system.add_link(anchor, bob, Link::spring(std::f32::consts::TAU.powi(2) + 0.25, 1.0).length(1.0)).unwrap();
    run(&mut system, 120);
    assert_near(place(&system, bob).x - 1.0, 0.5 * Real::exp(-1.0), 0.002);
}

#[test]
fn chains_obey_hooke_at_any_stiffness_and_damping() {
    for (stiffness, damping) in [(40.0, 2.0), (400.0, 8.0), (400.0, 500.0), (5e3, 0.0), (1e5, 0.0), (1e18, 0.0)] {
        let mut system = Particles::new(ParticleSettings::new().drag(2.0)).unwrap();
        let rope = Rope::new([0.0, 0.0], [0.0, -3.0], 10).link(Link::spring(stiffness, damping));
        let rope = system.add_rope(rope.point(Point::default().mass(0.1))).unwrap();
        system.pin(rope[0]).unwrap();
        run(&mut system, 900);
        let expected = 0.1 * GRAVITY / stiffness * 55.0;
        assert_near(length_of(&system, &rope) - 3.0, expected, 0.01 * expected + 1e-5);
    }
}

#[test]
fn a_dragged_point_arrives_and_can_be_thrown() {
    let mut system = Particles::new(weightless()).unwrap();
    let rope = system.add_rope(Rope::new([0.0, 0.0], [-1.0, 0.0], 10)).unwrap();
    for step in 1..=30 {
        system.drag_to(rope[0], [2.0 * DT * step as Real, 0.0]).unwrap();
        run(&mut system, 1);
    }
    assert_near(place(&system, rope[0]).x, 1.0, 1e-6);
    assert_near(system.position_at(rope[0], 0.5).unwrap().x, 1.0 - DT, 1e-5);
    system.unpin(rope[0]).unwrap();
    run(&mut system, 60);
    assert_near(place(&system, rope[10]).x, 2.0, 0.01);
}
