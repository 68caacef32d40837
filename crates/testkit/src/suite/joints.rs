//! Each kind of constraint and of measure, with limits and motors.

use std::f32::consts::TAU;

use jostle2d_base::Result;
use jostle2d_constraints::{Constraint, Distance, Ends, Gear, Lock, Motor, Prismatic, Pulley, Revolute, Target, Wheel};
use jostle2d_dynamics::{Equation, Goal, Measure, Row, Softness, persist};
use jostle2d_math::{Real, Vector};
use jostle2d_world::{Body, Connect, Shape};

use super::Case;
use super::lab::{G, Lab, Rig, cube, disc, percent_off, period, worst};

pub(super) const CASES: &[Case] = &[
    ("a pendulum has its period", 0.5, "%", pendulum),
    ("a motor keeps its speed, or its torque", 1.0, "%", motors),
    ("a motor goes to its target", 0.01, "rad", position_motor),
    ("hinge limits hold beyond a turn", 0.01, "rad", hinge_limits),
    ("a slider falls onto its limit", 0.01, "m or rad", slider),
    ("a slider on a spinning arm turns with it", 0.02, "m", turning_slider),
    ("a swinging rod keeps its length", 0.01, "m", rod),
    ("a rope is slack, then taut", 0.01, "m", rope),
    ("a lock holds a beam", 0.01, "m", lock),
    ("gears pass on speed and inertia", 1.0, "%", gears),
    ("a pulley accelerates as Atwood's", 1.0, "%", pulley),
    ("a car sags, and drives at ω r", 3.0, "%", car),
    ("a target drags a body", 0.01, "m", target),
    ("a raw row holds", 1.0, "%", raw_row),
    ("a disabled equation does nothing", 0.1, "%", disabled),
];

fn pendulum(rig: &Rig) -> Result<Real> {
    let mut world = rig.earth()?;
    let bob = world.add_body(disc(2.0 * libm::sinf(0.1), -2.0 * libm::cosf(0.1), 1.0))?;
    world.add_constraint(Revolute::at([0.0; 2]).to_world(bob))?;
    let truth = TAU * ((4.0 + 0.125) / (2.0 * G)).sqrt() * (1.0 + 0.1 * 0.1 / 16.0);
    Ok(percent_off(period(&world.track(600, bob, |bob| bob.position().x)), truth))
}

/// The angle and the spin of a wheel of unit inertia on this hinge.
fn spin(rig: &Rig, hinge: Revolute, steps: u32) -> Result<(Real, Real)> {
    let mut world = rig.earth()?;
    let wheel = world.add_body(disc(0.0, 0.0, 8.0))?;
    world.add_constraint(hinge.to_world(wheel))?;
    let wheel = world.run(steps).get(wheel);
    Ok((wheel.angle(), wheel.angular_velocity()))
}

fn motors(rig: &Rig) -> Result<Real> {
    let (_, strong) = spin(rig, Revolute::at([0.0; 2]).motor(Motor::speed(3.0, 1000.0)), 120)?;
    let (_, weak) = spin(rig, Revolute::at([0.0; 2]).motor(Motor::speed(-50.0, 2.0)), 120)?;
    Ok(worst([percent_off(strong, 3.0), percent_off(weak, -4.0)]))
}

fn position_motor(rig: &Rig) -> Result<Real> {
    Ok((spin(rig, Revolute::at([0.0; 2]).motor(Motor::position(8.0, 5.0, 500.0)), 180)?.0 - 8.0).abs())
}

fn hinge_limits(rig: &Rig) -> Result<Real> {
    let stop = |speed| spin(rig, Revolute::at([0.0; 2]).limits(-7.0, 10.0).motor(Motor::speed(speed, 5.0)), 300);
    Ok(worst([stop(4.0)?.0 - 10.0, stop(-4.0)?.0 + 7.0]))
}

fn slider(rig: &Rig) -> Result<Real> {
    let mut world = rig.earth()?;
    let block = world.add_body(cube(0.3, 0.0))?;
    world.add_constraint(Prismatic::at([0.0; 2], [0.6, 0.8]).limits(-2.0, 1.0).to_world(block))?;
    Ok(worst([world.run(180).distance(block, [0.3 - 1.2, -1.6]), world.get(block).angle()]))
}

fn turning_slider(rig: &Rig) -> Result<Real> {
    let mut world = rig.space()?;
    let arm = world.add_body(Body::kinematic().angular_velocity(1.0))?;
    let bead = world.add_body(disc(1.0, 0.0, 1.0).velocity([0.0, 1.0]).angular_velocity(1.0))?;
    world.add_constraint(Prismatic::at([1.0, 0.0], [1.0, 0.0]).between(arm, bead))?;
    // A bead on a wire that turns at 1 rad/s is flung out as cosh t.
    Ok(world.run(60).distance(bead, Vector::new(libm::cosf(1.0), libm::sinf(1.0)) * libm::coshf(1.0)))
}

fn rod(rig: &Rig) -> Result<Real> {
    let mut world = rig.earth()?;
    let bob = world.add_body(disc(2.0, 0.0, 1.0))?;
    world.add_constraint(Distance::local([0.0; 2], [0.0; 2]).to_world(bob))?;
    Ok(worst(world.track(180, bob, |bob| bob.position().norm() - 2.0)))
}

fn rope(rig: &Rig) -> Result<Real> {
    let mut world = rig.earth()?;
    let bob = world.add_body(disc(0.0, -1.0, 1.0))?;
    world.add_constraint(Distance::local([0.0; 2], [0.0; 2]).rope(3.0).to_world(bob))?;
    let falls_freely = percent_off(world.run(30).get(bob).velocity().y, -0.5 * G) < 0.1;
    Ok(if falls_freely { world.run(120).distance(bob, [0.0, -3.0]) } else { Real::INFINITY })
}

fn lock(rig: &Rig) -> Result<Real> {
    let mut world = rig.earth()?;
    let beam = world.add_body(Body::dynamic().position([1.0, 0.0]).shape(Shape::rectangle(2.0, 0.25)))?;
    world.add_constraint(Lock::at([0.0; 2]).to_world(beam))?;
    Ok(worst(world.track(120, beam, |beam| (beam.to_world([1.0, 0.0]) - Vector::new(2.0, 0.0)).norm())))
}

fn gears(rig: &Rig) -> Result<Real> {
    let (mut world, ratio) = (rig.earth()?, -2.5);
    let (driver, driven) = (world.add_body(disc(0.0, 0.0, 8.0))?, world.add_body(disc(3.0, 0.0, 8.0))?);
    world.add_constraint(Revolute::at([0.0; 2]).motor(Motor::speed(100.0, 5.0)).to_world(driver))?;
    world.add_constraint(Revolute::at([3.0, 0.0]).to_world(driven))?;
    world.add_constraint(Gear::new(ratio).between(driver, driven))?;
    world.run(240);
    let truth = 5.0 * 4.0 / (1.0 + ratio * ratio);
    let [driver, driven] = [driver, driven].map(|gear| world.get(gear).angular_velocity());
    Ok(worst([percent_off(driver, truth), percent_off(driven, ratio * truth)]))
}

fn pulley(rig: &Rig) -> Result<Real> {
    let rise = |ratio: Real| {
        let mut world = rig.earth()?;
        let (heavy, light) = (world.add_body(disc(-1.0, 0.0, 3.0))?, world.add_body(disc(1.0, 0.0, 1.0))?);
        world.add_constraint(Pulley::new([-1.0, 10.0], [1.0, 10.0]).ratio(ratio).between(heavy, light))?;
        let truth = G * (3.0 * ratio - 1.0) / (3.0 * ratio * ratio + 1.0);
        Ok(percent_off(world.run(60).get(light).velocity().y, truth))
    };
    Ok(worst([rise(1.0)?, rise(2.0)?]))
}

fn car(rig: &Rig) -> Result<Real> {
    let mut world = rig.ground(1.0)?;
    let chassis = world.add_body(Body::dynamic().position([0.0, 1.0]).mass(100.0).shape(Shape::rectangle(3.0, 0.4)))?;
    for x in [-1.0, 1.0] {
        let tyre = Body::dynamic().position([x, 0.4]).mass(10.0).shape(Shape::circle(0.4).friction(1.0));
        let tyre = world.add_body(tyre)?;
        let strut = Wheel::at([x, 0.4], [0.0, 1.0]).suspension(Softness::new(5000.0, 600.0));
        world.add_constraint(strut.motor(Motor::speed(-10.0, 40.0)).between(chassis, tyre))?;
    }
    let speed = world.run(420).get(chassis).velocity().x;
    let sags = world.constraints().map(|strut| strut.translation().unwrap_or(Real::NAN));
    Ok(worst(sags.map(|sag| percent_off(sag, 50.0 * G / 5000.0)).chain([percent_off(speed, 4.0)])))
}

fn target(rig: &Rig) -> Result<Real> {
    let mut world = rig.space()?;
    let body = world.add_body(disc(0.0, 0.0, 2.0))?;
    let hand = world.add_constraint(Target::at([0.0; 2], 2000.0).to_world(body))?;
    world.constraint_mut(hand)?.edit(|hand: &mut Target| hand.target = Vector::new(2.0, 1.0))?;
    Ok(world.run(120).distance(body, [2.0, 1.0]))
}

/// A disc one metre across that unwinds from a string as it falls: y − θ / 2 = 0.
#[derive(Clone, Debug)]
struct YoYo {}

persist!(YoYo {});

impl Constraint for YoYo {
    const NAME: &'static str = "yo-yo";

    fn equations(&self, ends: &Ends<'_>) -> impl IntoIterator<Item = Equation> {
        let value = ends.b.body.pose().position.y - 0.5 * ends.b.body.angle() as Real;
        let row = Row::new([Vector::zeros(), Vector::y()], [0.0, -0.5], value);
        [Equation::new("string", Measure::Raw(row), Goal::Hold(0.0))]
    }

    fn is_renewed_each_step(&self) -> bool {
        true
    }
}

fn raw_row(rig: &Rig) -> Result<Real> {
    let mut world = rig.earth()?;
    let toy = world.add_body(disc(0.0, 0.0, 1.0))?;
    world.add_constraint(YoYo {}.to_world(toy))?;
    let toy = world.run(60).get(toy);
    Ok(worst([percent_off(toy.velocity().y, -G * 2.0 / 3.0), percent_off(0.5 * toy.angle(), toy.position().y)]))
}

fn disabled(rig: &Rig) -> Result<Real> {
    let mut world = rig.earth()?;
    let body = world.add_body(disc(0.0, 0.0, 1.0))?;
    let lock = world.add_constraint(Lock::new().to_world(body))?;
    world.run(30);
    world.constraint_mut(lock)?.set_equation_enabled("point", false)?;
    Ok(percent_off(world.run(60).get(body).velocity().y, -G))
}
