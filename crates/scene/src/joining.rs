//! From the format's constraints and springs to the engine's.

use jostle2d_base::{BodyId, ConstraintId, Result};
use jostle2d_constraints::{
    Constraint, Distance, Gear, LinearSpring, Lock, Motor, Prismatic, Pulley, Revolute, RotationalSpring, Target, Wheel,
};
use jostle2d_dynamics::Softness;
use jostle2d_gameplay::{GroundFriction, Tire};
use jostle2d_math::Real;
use jostle2d_world::{Connect, ConstraintMut, World};

use crate::fault::{self, At, Fault, each};
use crate::format::{self, Bound, Drive, EquationEdit, JointKind, LocalAnchors, Rail};

/// An entry of `constraints` or `springs`, with its bodies found.
pub(crate) struct Joining<'a> {
    pub(crate) joint: &'a format::Joint,
    pub(crate) a: Option<BodyId>,
    pub(crate) b: BodyId,
    pub(crate) user_data: u64,
}

impl Joining<'_> {
    pub(crate) fn add_to(&self, world: &mut World) -> fault::Result<ConstraintId> {
        let id = self.add_kind(world)?;
        each("equations", &self.joint.equations, |_, edit| edit_equation(world.constraint_mut(id)?, edit))?;
        Ok(id)
    }

    fn add_kind(&self, world: &mut World) -> Result<ConstraintId> {
        match self.joint.kind {
            JointKind::Revolute { anchor, local, drive } => {
                let mut hinge = anchor.map_or_else(|| Revolute::local(local.a(), local.b()), Revolute::at);
                (hinge.limits, hinge.motor) = limits_and_motor(drive);
                self.connect(world, self.phased(hinge, Revolute::zero_angle))
            }
            JointKind::Prismatic { rail, lock_rotation, drive } => {
                let mut slider = match rail {
                    Rail { local, local_axis: Some(axis), .. } => {
                        Prismatic::local(local.a(), local.b(), axis).zero_at_anchor()
                    }
                    Rail { anchor, axis, .. } => Prismatic::at(anchor.unwrap_or_default(), axis.unwrap_or_default()),
                };
                (slider.limits, slider.motor) = limits_and_motor(drive);
                slider.locks_rotation = lock_rotation.unwrap_or(true);
                self.connect(world, self.phased(slider, Prismatic::zero_angle))
            }
            JointKind::Distance { local, length, rod_length, limits, motor } => {
                let mut rod = Distance::local(local.a(), local.b());
                (rod.limits, rod.motor) = limits_and_motor(Drive { limits, motor });
                rod.limits = rod.limits.map(|[lower, upper]| [lower.max(0.0), upper]);
                rod.length = length.or(rod_length);
                self.connect(world, rod)
            }
            JointKind::Lock { anchor, local } => {
                let weld = match local {
                    LocalAnchors { local_anchor_a: None, local_anchor_b: None } => {
                        anchor.map_or_else(Lock::new, Lock::at)
                    }
                    _ => Lock::local(local.a(), local.b()),
                };
                self.connect(world, self.phased(weld, Lock::zero_angle))
            }
            JointKind::Gear { ratio } => self
                .connect(world, self.joint.phase.into_iter().fold(Gear::new(ratio.unwrap_or(1.0)), Gear::zero_angle)),
            JointKind::Wheel { rail, stiffness, damping, suspension, drive } => {
                let mut wheel = match rail {
                    Rail { local, local_axis: Some(axis), .. } => {
                        Wheel::local(local.a(), local.b(), axis).zero_at_anchor()
                    }
                    Rail { anchor, axis, .. } => Wheel::at(anchor.unwrap_or_default(), axis.unwrap_or_default()),
                };
                (wheel.limits, wheel.motor) = limits_and_motor(drive);
                wheel.suspension =
                    suspension.map_or(Softness::new(stiffness.unwrap_or(0.0), damping.unwrap_or(0.0)), softness);
                self.connect(world, self.phased(wheel, Wheel::zero_angle))
            }
            JointKind::Pulley { ground_anchor_a, ground_anchor_b, local, ratio, length } => {
                let mut pulley = Pulley::new(ground_anchor_a, ground_anchor_b).local(local.a(), local.b());
                (pulley.ratio, pulley.length) = (ratio.unwrap_or(1.0), length);
                self.connect(world, pulley)
            }
            JointKind::Target { anchor, local_anchor_b, target, pull_force, pull_softness } => {
                let max_force = pull_force.map(|force| force.0).or(self.joint.max_force).unwrap_or(Real::INFINITY);
                let mut pull = match local_anchor_b {
                    Some(anchor) => Target::local(anchor, [0.0; 2], max_force),
                    None => Target::at(anchor.unwrap_or_default(), max_force),
                };
                pull.target = target.map_or(pull.target, Into::into);
                pull.softness = pull_softness.or(self.joint.softness).map_or(pull.softness, softness);
                self.connect(world, pull)
            }
            JointKind::Tire { position, angle, grip, engine_force, brake_force, top_speed } => {
                let mut tire = Tire::new(position.unwrap_or_default(), grip);
                (tire.angle, tire.top_speed) = (angle.unwrap_or(0.0), top_speed);
                (tire.engine_force, tire.brake_force) = (engine_force.unwrap_or(0.0), brake_force.unwrap_or(0.0));
                self.connect(world, tire)
            }
            JointKind::GroundFriction { deceleration } => self.connect(world, GroundFriction::new(deceleration)),
            JointKind::Linear { local, rest_length, stiffness, damping } => {
                let mut spring = LinearSpring::local(local.a(), local.b(), stiffness).damping(damping.unwrap_or(0.0));
                spring.rest_length = rest_length;
                self.connect(world, spring)
            }
            JointKind::Rotational { rest_angle, stiffness, damping } => {
                let spring = RotationalSpring::new(stiffness).damping(damping.unwrap_or(0.0));
                self.connect(
                    world,
                    self.phased(spring.rest_angle(rest_angle.unwrap_or(0.0)), RotationalSpring::zero_angle),
                )
            }
        }
    }

    fn phased<C>(&self, constraint: C, zero_angle: fn(C, f64) -> C) -> C {
        self.joint.phase.or(self.joint.reference_angle).into_iter().fold(constraint, zero_angle)
    }

    fn connect<C: Constraint>(&self, world: &mut World, constraint: C) -> Result<ConstraintId> {
        let mut connection = match self.a {
            Some(a) => constraint.between(a, self.b),
            None => constraint.to_world(self.b),
        };
        if let Some(angle) = self.joint.reference_angle {
            connection = connection.reference_angle(angle);
        }
        world.add_constraint(
            connection
                .collide_connected(self.joint.collide_connected.unwrap_or(self.joint.kind.is_spring()))
                .softness(self.joint.softness.map_or(Softness::RIGID, softness))
                .max_force(self.joint.max_force.unwrap_or(Real::INFINITY))
                .break_force(self.joint.break_force.unwrap_or(Real::INFINITY))
                .break_torque(self.joint.break_torque.unwrap_or(Real::INFINITY))
                .user_data(self.user_data),
        )
    }
}

fn edit_equation(mut joint: ConstraintMut<'_>, edit: &EquationEdit) -> fault::Result<()> {
    let names: Vec<_> = joint.get().equations().map(|equation| equation.name).collect();
    if !names.contains(&&*edit.name) {
        return Err(Fault::new(format!("this type has only the equations {}", names.join(", ")))).at("name");
    }
    joint.set_equation_enabled(&edit.name, edit.enabled.unwrap_or(true))?;
    edit.softness.map_or(Ok(()), |given| joint.set_equation_softness(&edit.name, softness(given))).at("softness")
}

fn limits_and_motor(drive: Drive) -> (Option<[Real; 2]>, Option<Motor>) {
    (drive.limits.map(|limits| limits.map(|limit| limit.0)), drive.motor.map(motor))
}

pub(crate) fn softness(softness: format::Softness) -> Softness {
    match softness {
        format::Softness::Rigid => Softness::RIGID,
        format::Softness::Damping { stiffness, damping } => Softness::new(stiffness, damping),
        format::Softness::Relaxation { stiffness, relaxation } => Softness::from_relaxation(stiffness, relaxation),
        format::Softness::Frequency { hertz, damping_ratio } => Softness::from_frequency(hertz, damping_ratio),
    }
}

pub(crate) fn motor(format::Motor { speed, max_force: Bound(max_force), target }: format::Motor) -> Motor {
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
