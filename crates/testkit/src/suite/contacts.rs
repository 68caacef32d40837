//! Resting, sliding, rolling, bouncing and stacking.

use jostle2d_base::{BodyId, Result};
use jostle2d_dynamics::{ContactMaterial, Softness};
use jostle2d_math::{Real, Rotation, Vector};
use jostle2d_world::{Body, Shape, World};

use super::Case;
use super::lab::{G, Lab, Rig, cube, disc, floor, percent_off, worst};

pub(super) const CASES: &[Case] = &[
    ("dropped shapes come to rest", 0.01, "m", resting),
    ("friction holds a box on a slope", 0.002, "m in 5 s", holding),
    ("a box slides at g (sin − μ cos)", 1.0, "%", sliding),
    ("friction follows the load", 2.0, "%", stopping),
    ("a disc rolls at 2/3 g sin", 1.0, "%", rolling),
    ("a ball bounces to e² of its height", 3.0, "%", bouncing),
    ("a collision keeps momentum", 0.01, "m/s", momentum),
    ("overlapping bodies part gently", 4.0, "m/s", parting),
    ("a stack of four stands", 0.02, "m", low_stack),
    ("a kinematic platform carries a box", 0.01, "m", platform),
    ("a world in pixels behaves alike", 0.02, "m", pixels),
    ("a soft contact sinks F / k", 2.0, "%", soft_depth),
    ("a soft grip creeps at F / c", 2.0, "%", soft_grip),
];

fn resting(rig: &Rig) -> Result<Real> {
    let shapes = [(Shape::circle(0.5), 0.5), (Shape::rectangle(1.0, 0.6), 0.3), (Shape::capsule(1.0, 0.25), 0.25)];
    let errors = shapes.map(|(shape, height)| {
        let mut world = rig.ground(0.5)?;
        let body = world.add_body(Body::dynamic().position([0.0, 2.0]).shape(shape))?;
        Ok(world.run(120).distance(body, [0.0, height]))
    });
    errors.into_iter().collect::<Result<Vec<_>>>().map(worst)
}

/// A shape one metre high, at rest on a slope of `tilt` radians.
fn on_slope(rig: &Rig, tilt: Real, friction: Real, shape: Shape) -> Result<(World, BodyId)> {
    let mut world = rig.earth()?;
    world.add_body(floor(friction).angle(tilt))?;
    let body = Body::dynamic().position(Rotation::new(tilt) * Vector::new(0.0, 0.5)).angle(tilt);
    world.add_body(body.shape(shape.friction(friction))).map(|body| (world, body))
}

fn holding(rig: &Rig) -> Result<Real> {
    let (mut world, slab) = on_slope(rig, 0.4, 0.5, Shape::rectangle(2.0, 1.0))?;
    let start = world.run(60).get(slab).position();
    Ok(world.run(300).distance(slab, start))
}

fn sliding(rig: &Rig) -> Result<Real> {
    let (mut world, slab) = on_slope(rig, 0.5, 0.3, Shape::rectangle(2.0, 1.0))?;
    let acceleration = G * (libm::sinf(0.5) - 0.3 * libm::cosf(0.5));
    Ok(percent_off(world.run(120).get(slab).velocity().norm(), 2.0 * acceleration))
}

fn stopping(rig: &Rig) -> Result<Real> {
    let distance = |mass| {
        let mut world = rig.ground(0.4)?;
        let slab = Body::dynamic().position([0.0, 0.25]).velocity([8.0, 0.0]).mass(mass);
        let slab = world.add_body(slab.shape(Shape::rectangle(2.0, 0.5).friction(0.4)))?;
        Ok(percent_off(world.run(180).get(slab).position().x, 64.0 / (2.0 * 0.4 * G)))
    };
    Ok(worst([distance(0.01)?, distance(500.0)?]))
}

fn rolling(rig: &Rig) -> Result<Real> {
    let (mut world, wheel) = on_slope(rig, 0.35, 0.8, Shape::circle(0.5))?;
    let (wheel, speed) = (world.run(120).get(wheel), 2.0 * (2.0 / 3.0) * G * libm::sinf(0.35));
    Ok(worst([percent_off(wheel.velocity().norm(), speed), percent_off(wheel.angular_velocity(), speed / 0.5)]))
}

fn bouncing(rig: &Rig) -> Result<Real> {
    let mut world = rig.ground(0.5)?;
    let ball = world.add_body(Body::dynamic().position([0.0, 5.5]).shape(Shape::circle(0.5).restitution(0.8)))?;
    world.run(61);
    Ok(percent_off(worst(world.track(120, ball, |ball| ball.position().y - 0.5)), 5.0 * 0.8 * 0.8))
}

fn momentum(rig: &Rig) -> Result<Real> {
    let mut world = rig.space()?;
    let pair = [world.add_body(disc(-2.0, 0.0, 1.0).velocity([4.0, 0.0]))?, world.add_body(disc(0.0, 0.0, 3.0))?];
    let [light, heavy] = pair.map(|body| world.run(30).get(body).velocity().x);
    // They may part slowly, but must not go on closing.
    Ok(worst([(light + 3.0 * heavy) / 4.0 - 1.0, (light - heavy).max(0.0)]))
}

fn parting(rig: &Rig) -> Result<Real> {
    let mut world = rig.space()?;
    let (left, right) = (world.add_body(cube(0.0, 0.0))?, world.add_body(cube(0.2, 0.0))?);
    let fastest = worst(world.track(120, right, |body| body.velocity().norm()));
    Ok(if world.distance(right, world.get(left).position()) > 0.98 { fastest } else { Real::INFINITY })
}

fn low_stack(rig: &Rig) -> Result<Real> {
    let mut world = rig.ground(0.6)?;
    for (x, y) in [(0.0, 0.5), (0.05, 1.5), (-0.05, 2.5)] {
        world.add_body(cube(x, y))?;
    }
    let top = world.add_body(cube(0.0, 3.5))?;
    Ok(worst(world.track(300, top, |top| (top.position() - Vector::new(0.0, 3.5)).norm())))
}

fn platform(rig: &Rig) -> Result<Real> {
    let mut world = rig.earth()?;
    let lift = Body::kinematic().position([0.0, -0.25]).velocity([1.0, 0.5]);
    world.add_body(lift.shape(Shape::rectangle(6.0, 0.5).friction(0.6)))?;
    let load = world.add_body(cube(0.0, 0.5))?;
    let start = world.run(60).get(load).position();
    Ok(worst([world.run(120).distance(load, start + Vector::new(2.0, 1.0)), start.y - 1.0]))
}

fn pixels(rig: &Rig) -> Result<Real> {
    let meter = 64.0;
    let mut world = rig.builder().units_per_meter(meter).gravity([0.0, -G * meter]).build()?;
    world.add_body(Body::fixed().shape(Shape::plane()))?;
    // Half sunk, so that a cap on the speed of parting that was left in metres would show.
    let sunk = world.add_body(Body::dynamic().shape(Shape::rectangle(meter, meter)))?;
    Ok(world.run(120).distance(sunk, [0.0, 0.5 * meter]) / meter)
}

fn soft_depth(rig: &Rig) -> Result<Real> {
    let depth = |softness, body: Body| {
        let mut world = rig.ground(0.5)?;
        world.set_default_contact_material(ContactMaterial::new().softness(softness))?;
        let body = world.add_body(body)?;
        Ok(0.5 - world.run(240).get(body).position().y)
    };
    Ok(worst([
        percent_off(depth(Softness::new(1000.0, 100.0), disc(0.0, 0.5, 5.0))?, 5.0 * G / 1000.0),
        percent_off(depth(Softness::from_relaxation(400.0, 4.0), disc(0.0, 0.5, 2.0))?, 2.0 * G / 400.0),
        // A box stands on two points, each of that stiffness.
        percent_off(depth(Softness::new(200.0, 20.0), cube(0.0, 0.5))?, G / 400.0),
    ]))
}

fn soft_grip(rig: &Rig) -> Result<Real> {
    let (mut world, slab) = on_slope(rig, 0.2, 1.0, Shape::rectangle(2.0, 1.0))?;
    world.set_default_contact_material(ContactMaterial::new().friction_softness(Softness::new(0.0, 20.0)))?;
    Ok(percent_off(world.run(120).get(slab).velocity().norm(), 2.0 * G * libm::sinf(0.2) / 20.0))
}
