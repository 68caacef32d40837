//! A scene's actions, made ready so that applying one looks up no name and prepares no shape.

use jostle2d_base::{BodyId, ConstraintId, copied};
use jostle2d_constraints::{Motor, Target};
use jostle2d_dynamics::BodyType;
use jostle2d_math::{Real, Vector};
use jostle2d_world::{Body, BodyMut, ConstraintMut, World};

use crate::fault::{At, Result};
use crate::format::{Command, Document, Xy};
use crate::references::Scheduled;
use crate::{build, joining};

/// What an engine call gives.
type Outcome = jostle2d_base::Result<()>;

/// One action.
#[derive(Debug)]
pub(crate) struct Cue {
    pub(crate) step: u64,
    /// The index in the file's `actions`.
    action: usize,
    edit: Edit,
}

/// A `usize` here is a body's or a joint's number in the scene.
#[derive(Debug)]
enum Edit {
    AddBody(Box<Body>, build::Origins),
    RemoveBody(usize),
    ChangeBody(usize, BodyChange),
    HoldForce { body: usize, push: Push, steps: u64 },
    RemoveJoint(usize),
    SetMotor(usize, Motor),
    SetTarget(usize, Vector),
    SetGravity(Vector),
}

#[derive(Clone, Copy, Debug)]
enum BodyChange {
    Impulse { impulse: Xy, point: Option<Xy> },
    Velocity { linear: Option<Xy>, angular: Option<Real> },
    Place { position: Option<Xy>, angle: Option<Real> },
    Mass(Real),
    Type(BodyType),
}

#[derive(Clone, Copy, Debug)]
struct Push {
    force: Xy,
    torque: Real,
}

impl Cue {
    pub(crate) fn new(document: &Document, Scheduled { action, target }: Scheduled) -> Result<Self> {
        let change = |change| Edit::ChangeBody(target, change);
        let edit = match document.actions[action].command {
            Command::AddBody { ref body } => {
                let (built, origins) = build::body(body, target as u64).at("body").at(action).at("actions")?;
                Edit::AddBody(Box::new(built), origins)
            }
            Command::RemoveBody { .. } => Edit::RemoveBody(target),
            Command::RemoveConstraint { .. } => Edit::RemoveJoint(target),
            Command::ApplyImpulse { impulse, point, .. } => change(BodyChange::Impulse { impulse, point }),
            Command::ApplyForce { force, torque, steps, .. } => {
                let push = Push { force: force.unwrap_or_default(), torque: torque.unwrap_or_default() };
                Edit::HoldForce { body: target, push, steps: steps.unwrap_or(1) }
            }
            Command::SetVelocity { velocity, angular_velocity, .. } => {
                change(BodyChange::Velocity { linear: velocity, angular: angular_velocity })
            }
            Command::SetPosition { position, angle, .. } => change(BodyChange::Place { position, angle }),
            Command::SetMass { mass, .. } => change(BodyChange::Mass(mass)),
            Command::SetType { body_type, .. } => change(BodyChange::Type(build::body_type(body_type))),
            Command::SetGravity { gravity } => Edit::SetGravity(gravity.into()),
            Command::SetMotor { motor, .. } => Edit::SetMotor(target, joining::motor(motor)),
            Command::SetTarget { target: point, .. } => Edit::SetTarget(target, point.into()),
        };
        Ok(Self { step: document.actions[action].step, action, edit })
    }
}

/// A world, with what the cues need to act on it.
#[derive(Debug)]
pub(crate) struct Stage {
    pub(crate) world: World,
    /// By number in the scene. The ids of removed ones stay, and are stale.
    pub(crate) bodies: Vec<BodyId>,
    pub(crate) joints: Vec<ConstraintId>,
    pub(crate) held: Vec<HeldForce>,
}

copied!(Stage { world, bodies, joints, held });

#[derive(Clone, Copy, Debug)]
pub(crate) struct HeldForce {
    pub(crate) body: usize,
    push: Push,
    /// The number of the first step that it no longer acts in, counted from 0.
    pub(crate) until: u64,
    pub(crate) action: usize,
}

impl Stage {
    pub(crate) fn new(world: World) -> Self {
        Self { world, bodies: Vec::new(), joints: Vec::new(), held: Vec::new() }
    }

    /// An action on a body or joint that has gone, because it broke or the caller removed it, does nothing.
    pub(crate) fn perform(&mut self, cue: &Cue) -> Result<()> {
        let world = &mut self.world;
        let outcome = match cue.edit {
            Edit::AddBody(ref body, ref origins) => {
                let added = world.add_body(Body::clone(body)).map_err(|error| origins.fault(error));
                self.bodies.push(added.at("body").at(cue.action).at("actions")?);
                Ok(())
            }
            Edit::RemoveBody(body) => {
                world.remove_body(self.bodies[body]);
                Ok(())
            }
            Edit::ChangeBody(body, change) => {
                world.body_mut(self.bodies[body]).map_or(Ok(()), |body| change.apply(body))
            }
            Edit::HoldForce { body, push, steps } => {
                self.held.push(HeldForce { body, push, until: cue.step.saturating_add(steps), action: cue.action });
                wake(world, self.bodies[body]);
                Ok(())
            }
            Edit::RemoveJoint(joint) => {
                world.remove_constraint(self.joints[joint]);
                Ok(())
            }
            Edit::SetMotor(joint, motor) => {
                edit_joint(world, self.joints[joint], |joint| crate::joint_kinds::set_motor(joint, motor))
            }
            Edit::SetTarget(joint, point) => {
                edit_joint(world, self.joints[joint], |mut joint| joint.edit(|pull: &mut Target| pull.target = point))
            }
            Edit::SetGravity(gravity) => {
                // The engine wakes nothing for a value that it already has, and the format promises to.
                if gravity == world.gravity() {
                    self.bodies.iter().for_each(|&body| wake(world, body));
                }
                world.set_gravity(gravity)
            }
        };
        outcome.at(cue.action).at("actions")
    }

    /// Applies the held forces for one step.
    pub(crate) fn push(&mut self) -> Result<()> {
        self.held.retain(|held| held.until > self.world.steps() && self.world.body(self.bodies[held.body]).is_some());
        for held in &self.held {
            let mut body = self.world.body_mut(self.bodies[held.body])?;
            body.apply_force(held.push.force).and(body.apply_torque(held.push.torque)).at(held.action).at("actions")?;
        }
        Ok(())
    }
}

impl BodyChange {
    fn apply(self, mut body: BodyMut<'_>) -> Outcome {
        match self {
            Self::Impulse { impulse, point: Some(point) } => body.apply_impulse_at(impulse, point),
            Self::Impulse { impulse, point: None } => body.apply_impulse(impulse),
            Self::Velocity { linear, angular } => {
                linear.map_or(Ok(()), |velocity| body.set_velocity(velocity))?;
                angular.map_or(Ok(()), |velocity| body.set_angular_velocity(velocity))
            }
            // One teleport, so that nothing is woken at a place that the body only passes through.
            Self::Place { position: Some(position), angle: Some(angle) } => {
                body.set_position_and_angle(position, angle)
            }
            Self::Place { position: Some(position), angle: None } => body.set_position(position),
            Self::Place { position: None, angle } => angle.map_or(Ok(()), |angle| body.set_angle(angle)),
            Self::Mass(mass) => body.set_mass(mass),
            Self::Type(body_type) => body.set_body_type(body_type),
        }?;
        // The engine ignores an impulse on a kinematic body, but every action wakes the body that it names.
        if body.get().is_asleep() {
            body.wake();
        }
        Ok(())
    }
}

fn wake(world: &mut World, body: BodyId) {
    if let Ok(mut body) = world.body_mut(body) {
        body.wake();
    }
}

fn edit_joint(world: &mut World, joint: ConstraintId, edit: impl FnOnce(ConstraintMut<'_>) -> Outcome) -> Outcome {
    let Ok(joint) = world.constraint_mut(joint) else { return Ok(()) };
    let bodies = [joint.get().body_a(), Some(joint.get().body_b())];
    edit(joint)?;
    // The engine wakes nothing for a value that it already has, and the format promises to.
    for body in bodies.into_iter().flatten() {
        // Waking a static body would wake all that rests on it.
        if world.body(body).is_some_and(|body| body.body_type() == BodyType::Dynamic) {
            wake(world, body);
        }
    }
    Ok(())
}
