//! Springs, and soft equations.

use std::f32::consts::TAU;

use jostle2d_base::{BodyId, Result};
use jostle2d_constraints::{Distance, LinearSpring, Revolute, RotationalSpring};
use jostle2d_dynamics::Softness;
use jostle2d_math::Real;
use jostle2d_world::{Connect, World};

use super::Case;
use super::lab::{G, Lab, Rig, disc, percent_off, period, worst};

pub(super) const CASES: &[Case] = &[
    ("a linear spring has its period", 1.0, "%", linear_period),
    ("a rotational spring has its period", 1.0, "%", rotational_period),
    ("a spring loses only what it damps", 5.0, "%", amplitude),
    ("a spring is bounded at any stiffness", 0.6, "m", bounded),
    ("a soft equation stretches F / k", 1.0, "%", stretch),
];

/// 2 kg, pulled out half a metre from its rest at the origin.
fn on_spring(rig: &Rig, stiffness: Real, damping: Real) -> Result<(World, BodyId)> {
    let mut world = rig.space()?;
    let bob = world.add_body(disc(0.5, 0.0, 2.0))?;
    let spring = LinearSpring::local([-2.0, 0.0], [0.0; 2], stiffness).rest_length(2.0).damping(damping);
    world.add_constraint(spring.to_world(bob)).map(|_| (world, bob))
}

fn linear_period(rig: &Rig) -> Result<Real> {
    let (mut world, bob) = on_spring(rig, 50.0, 0.0)?;
    Ok(percent_off(period(&world.track(300, bob, |bob| bob.position().x)), TAU / 5.0))
}

fn rotational_period(rig: &Rig) -> Result<Real> {
    let mut world = rig.space()?;
    let wheel = world.add_body(disc(0.0, 0.0, 8.0))?;
    world.add_constraint(RotationalSpring::new(9.0).rest_angle(0.5).to_world(wheel))?;
    Ok(percent_off(period(&world.track(400, wheel, |wheel| wheel.angle() - 0.5)), TAU / 3.0))
}

fn amplitude(rig: &Rig) -> Result<Real> {
    let after_ten_seconds = |damping: Real| {
        let (mut world, bob) = on_spring(rig, 50.0, damping)?;
        let bob = world.run(600).get(bob);
        Ok(percent_off(libm::hypotf(bob.position().x, bob.velocity().x / 5.0), 0.5 * libm::expf(-damping * 2.5)))
    };
    Ok(worst([after_ten_seconds(0.0)?, after_ten_seconds(0.4)?]))
}

fn bounded(rig: &Rig) -> Result<Real> {
    let swings = [1e3, 1e4, 1e5, 1e6, 1e8, 1e12].map(|stiffness| {
        let (mut world, bob) = on_spring(rig, stiffness, 0.0)?;
        Ok(worst(world.track(120, bob, |bob| bob.position().norm())))
    });
    swings.into_iter().collect::<Result<Vec<_>>>().map(worst)
}

fn stretch(rig: &Rig) -> Result<Real> {
    let mut world = rig.earth()?;
    let [on_rod, on_rope, on_hinge] = [0.0, 5.0, 10.0].map(|x| world.add_body(disc(x, 0.0, 2.0)));
    let (on_rod, on_rope, on_hinge) = (on_rod?, on_rope?, on_hinge?);
    let (rod, rope) = (Distance::at([0.0, 2.0], [0.0; 2]), Distance::at([5.0, 2.0], [5.0, 0.0]).rope(2.0));
    world.add_constraint(rod.to_world(on_rod).softness(Softness::new(200.0, 30.0)))?;
    world.add_constraint(rope.to_world(on_rope).softness(Softness::from_relaxation(100.0, 10.0)))?;
    world.add_constraint(Revolute::at([10.0, 0.0]).to_world(on_hinge).softness(Softness::from_frequency(2.0, 1.0)))?;
    world.run(240);
    let sags = [(on_rod, 2.0 * G / 200.0), (on_rope, 2.0 * G / 100.0), (on_hinge, G / (4.0 * TAU * TAU))];
    Ok(worst(sags.map(|(bob, sag)| percent_off(-world.get(bob).position().y, sag))))
}
