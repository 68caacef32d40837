//! Bodies with nothing in their way.

use jostle2d_base::Result;
use jostle2d_dynamics::Locks;
use jostle2d_math::Real;
use jostle2d_world::{Body, Shape};

use super::Case;
use super::lab::{G, Lab, Rig, disc, percent_off, worst};

pub(super) const CASES: &[Case] = &[
    ("a body falls g t² / 2", 1.0, "%", falling),
    ("damping is exponential", 1.0, "%", damping),
    ("force and torque accelerate", 0.1, "%", force_and_torque),
    ("a kinematic body keeps its velocity", 0.001, "m or rad", kinematic),
    ("a locked axis stays still", 0.0, "m", locked_axis),
];

fn falling(rig: &Rig) -> Result<Real> {
    let mut world = rig.earth()?;
    let ball = world.add_body(disc(0.0, 0.0, 3.0))?;
    Ok(percent_off(world.run(120).get(ball).position().y, -2.0 * G))
}

fn damping(rig: &Rig) -> Result<Real> {
    let mut world = rig.space()?;
    let ball = disc(0.0, 0.0, 3.0).velocity([4.0, 0.0]).angular_velocity(4.0);
    let ball = world.add_body(ball.linear_damping(0.5).angular_damping(1.0))?;
    let ball = world.run(120).get(ball);
    let (speed, spin) = (4.0 * libm::expf(-1.0), 4.0 * libm::expf(-2.0));
    Ok(worst([percent_off(ball.velocity().x, speed), percent_off(ball.angular_velocity(), spin)]))
}

fn force_and_torque(rig: &Rig) -> Result<Real> {
    let mut world = rig.space()?;
    let ball = world.add_body(disc(0.0, 0.0, 4.0))?;
    for _ in 0..60 {
        world.body_mut(ball)?.apply_force([6.0, 0.0])?;
        world.body_mut(ball)?.apply_torque(-1.0)?;
        world.step();
    }
    Ok(worst([percent_off(world.get(ball).velocity().x, 1.5), percent_off(world.get(ball).angular_velocity(), -2.0)]))
}

fn kinematic(rig: &Rig) -> Result<Real> {
    let mut world = rig.earth()?;
    let body = world.add_body(Body::kinematic().velocity([1.0, 2.0]).angular_velocity(5.0))?;
    world.run(120);
    Ok(worst([world.distance(body, [2.0, 4.0]), world.get(body).angle() - 10.0]))
}

fn locked_axis(rig: &Rig) -> Result<Real> {
    let mut world = rig.earth()?;
    let ball = world.add_body(disc(0.0, 0.0, 1.0).locks(Locks::X))?;
    world.add_body(Body::fixed().angle(0.5).position([0.0, -1.0]).shape(Shape::plane()))?;
    Ok(worst(world.track(90, ball, |ball| ball.position().x)))
}
