//! From the format's constraints and springs to the engine's.

use jostle2d_constraints::{
    Constraint, Distance, Gear, LinearSpring, Lock, Motor, Prismatic, Pulley, Revolute, RotationalSpring, Target, Wheel,
};
use jostle2d_dynamics::Softness;
use jostle2d_math::{BodyId, ConstraintId, Real, Result};
use jostle2d_world::{Connect, ConstraintMut, World};

use crate::format::{self, JointKind};

/// An entry of `constraints` or `springs`, with its bodies found.
pub(crate) struct Joining<'a> {
    pub(crate) joint: &'a format::Joint,
    pub(crate) a: Option<BodyId>,
    pub(crate) b: BodyId,
    /// Which of the scene's joints it is, which becomes its user data.
    pub(crate) number: usize,
}

impl Joining<'_> {
    pub(crate) fn add_to(&self, world: &mut World) -> Result<ConstraintId> {
        match self.joint.kind {
            JointKind::Revolute { anchor, local, drive } => {
                let mut hinge = anchor.map_or_else(|| Revolute::local(local.a(), local.b()), Revolute::at);
                (hinge.limits, hinge.motor) = (drive.limits, drive.motor.map(motor));
                self.connect(world, hinge)
            }
            JointKind::Prismatic { anchor, axis, lock_rotation, drive } => {
                let mut slider = Prismatic::at(anchor, axis).lock_rotation(lock_rotation.unwrap_or(true));
                (slider.limits, slider.motor) = (drive.limits, drive.motor.map(motor));
                self.connect(world, slider)
            }
            JointKind::Distance { local, length, limits, motor: winch } => {
                let mut rod = Distance::local(local.a(), local.b());
                (rod.length, rod.limits, rod.motor) = (length, limits, winch.map(motor));
                self.connect(world, rod)
            }
            JointKind::Lock { anchor } => self.connect(world, anchor.map_or_else(Lock::new, Lock::at)),
            JointKind::Gear { ratio } => self.connect(world, Gear::new(ratio.unwrap_or(1.0))),
            JointKind::Wheel { anchor, axis, stiffness, damping, drive } => {
                let mut wheel = Wheel::at(anchor, axis).suspension(Softness::new(stiffness, damping.unwrap_or(0.0)));
                (wheel.limits, wheel.motor) = (drive.limits, drive.motor.map(motor));
                self.connect(world, wheel)
            }
            JointKind::Pulley { ground_anchor_a, ground_anchor_b, local, ratio } => {
                let pulley = Pulley::new(ground_anchor_a, ground_anchor_b).local(local.a(), local.b());
                self.connect(world, pulley.ratio(ratio.unwrap_or(1.0)))
            }
            JointKind::Target { anchor, target } => {
                let mut pull = Target::at(anchor, self.joint.max_force.unwrap_or(Real::INFINITY));
                pull.target = target.unwrap_or(anchor).into();
                pull.softness = self.joint.softness.map_or(pull.softness, softness);
                self.connect(world, pull)
            }
            JointKind::Linear { local, rest_length, stiffness, damping } => {
                let mut spring = LinearSpring::local(local.a(), local.b(), stiffness).damping(damping.unwrap_or(0.0));
                spring.rest_length = rest_length;
                self.connect(world, spring)
            }
            JointKind::Rotational { rest_angle, stiffness, damping } => {
                let spring = RotationalSpring::new(stiffness).damping(damping.unwrap_or(0.0));
                self.connect(world, spring.rest_angle(rest_angle.unwrap_or(0.0)))
            }
        }
    }

    fn connect<C: Constraint>(&self, world: &mut World, constraint: C) -> Result<ConstraintId> {
        let connection = match self.a {
            Some(a) => constraint.between(a, self.b),
            None => constraint.to_world(self.b),
        };
        world.add_constraint(
            connection
                .collide_connected(self.joint.collide_connected.unwrap_or(self.joint.kind.is_spring()))
                .softness(self.joint.softness.map_or(Softness::RIGID, softness))
                .max_force(self.joint.max_force.unwrap_or(Real::INFINITY))
                .break_force(self.joint.break_force.unwrap_or(Real::INFINITY))
                .break_torque(self.joint.break_torque.unwrap_or(Real::INFINITY))
                .user_data(self.number as u64),
        )
    }
}

fn softness(softness: format::Softness) -> Softness {
    match softness {
        format::Softness::Damping { stiffness, damping } => Softness::new(stiffness, damping),
        format::Softness::Relaxation { stiffness, relaxation } => Softness::from_relaxation(stiffness, relaxation),
        format::Softness::Frequency { hertz, damping_ratio } => Softness::from_frequency(hertz, damping_ratio),
    }
}

pub(crate) fn motor(format::Motor { speed, max_force, target }: format::Motor) -> Motor {
    target.map_or(Motor::speed(speed, max_force), |target| Motor::position(target, speed, max_force))
}

pub(crate) fn set_motor(mut joint: ConstraintMut<'_>, motor: Motor) -> Result<()> {
    match joint.get().kind() {
        Prismatic::NAME => joint.edit(|slider: &mut Prismatic| slider.motor = Some(motor)),
        Distance::NAME => joint.edit(|winch: &mut Distance| winch.motor = Some(motor)),
        Wheel::NAME => joint.edit(|wheel: &mut Wheel| wheel.motor = Some(motor)),
        _ => joint.edit(|hinge: &mut Revolute| hinge.motor = Some(motor)),
    }
}
