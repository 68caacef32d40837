//! A scene's actions, made ready so that applying one looks up no name and prepares no shape.

use jostle2d_base::{BodyId, ConstraintId, copied};
use jostle2d_constraints::Target;
use jostle2d_dynamics::BodyType;
use jostle2d_math::{Real, Vector, min};
use jostle2d_world::{Body, BodyMut, ConstraintMut, World};

use crate::fault::{At, Result};
use crate::format::{self, Command, Document, Xy};
use crate::references::Scheduled;
use crate::staging::UserData;
use crate::{build, controllers, joining, joint_kinds};

/// What an engine call gives.
type Outcome = jostle2d_base::Result<()>;

/// One action.
#[derive(Debug)]
pub(crate) struct Cue {
    pub(crate) step: u64,
    /// The index in the file's `actions`.
    action: usize,
    /// The number in the scene of the body or joint that it names.
    target: usize,
    /// The body that it adds, if it adds one.
    newcomer: Option<Box<(Body, build::Origins)>>,
}

impl Cue {
    pub(crate) fn new(
        document: &Document,
        Scheduled { action, target }: Scheduled,
        user_data: UserData,
    ) -> Result<Self> {
        let newcomer = match &document.actions[action].command {
            Command::AddBody { body } => {
                Some(build::body(body, user_data.of(target, body.user_data)).at("body").at(action).at("actions")?)
            }
            _ => None,
        };
        Ok(Self { step: document.actions[action].step, action, target, newcomer: newcomer.map(Box::new) })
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
    /// The scene's own step, in seconds. Its actions count in these, whatever the world's has been set to.
    pub(crate) dt: Real,
}

copied!(Stage { world, bodies, joints, held, dt });

#[derive(Clone, Copy, Debug)]
pub(crate) struct HeldForce {
    pub(crate) body: usize,
    force: Xy,
    torque: Real,
    /// How many of the scene's steps it has still to act for. A world's step of another length takes a fraction.
    pub(crate) left: f64,
    pub(crate) action: usize,
}

impl Stage {
    pub(crate) fn new(world: World) -> Self {
        Self { dt: world.dt(), world, bodies: Vec::new(), joints: Vec::new(), held: Vec::new() }
    }

    /// How many of the scene's steps one of the world's takes.
    pub(crate) fn pace(&self) -> f64 {
        f64::from(self.world.dt()) / f64::from(self.dt)
    }

    /// How many of the scene's steps have passed.
    pub(crate) fn now(&self) -> u64 {
        // Half a step allows for rounding in the sum of the steps.
        ((self.world.time() + 0.5 * f64::from(min(self.dt, self.world.dt()))) / f64::from(self.dt)) as u64
    }

    /// How many of the world's steps there are until one of the scene's.
    pub(crate) fn steps_until(&self, step: u64) -> u64 {
        if self.dt == self.world.dt() {
            return step.saturating_sub(self.now());
        }
        ((step as f64 * f64::from(self.dt) - self.world.time()) / f64::from(self.world.dt())).round() as u64
    }

    /// Adds the scene's next body, which has been `built` from what is `given`.
    pub(crate) fn add_body(&mut self, built: Body, origins: &build::Origins, given: &format::Body) -> Result<BodyId> {
        let id = self.world.add_body(built).map_err(|error| origins.fault(error))?;
        self.bodies.push(id);
        if let Some(character) = &given.character {
            controllers::add_character(&mut self.world, id, character).at("character")?;
        }
        Ok(id)
    }

    /// Once all that would wake a body has been added.
    pub(crate) fn suspend(&mut self, number: usize, given: &format::Body) {
        if given.suspended == Some(true) {
            self.world.body_mut(self.bodies[number]).map(|mut body| body.sleep()).ok();
        }
    }

    /// An action on a body or joint that has gone, because it broke or the caller removed it, does nothing.
    pub(crate) fn perform(&mut self, document: &Document, cue: &Cue) -> Result<()> {
        let (world, &Cue { action, target, .. }) = (&mut self.world, cue);
        let outcome = match document.actions[action].command {
            Command::AddBody { body: ref given } => {
                let (body, origins) = cue.newcomer.as_deref().expect("a cue is made with the body that it adds");
                self.add_body(body.clone(), origins, given).at("body").at(action).at("actions")?;
                self.suspend(target, given);
                Ok(())
            }
            Command::RemoveBody { .. } => {
                world.remove_body(self.bodies[target]);
                Ok(())
            }
            Command::RemoveConstraint { .. } => {
                world.remove_constraint(self.joints[target]);
                Ok(())
            }
            Command::ApplyForce { force, torque, steps, .. } => {
                let (force, torque) = (force.unwrap_or_default(), torque.unwrap_or_default());
                self.held.push(HeldForce { body: target, force, torque, left: steps.unwrap_or(1) as f64, action });
                wake(world, self.bodies[target]);
                Ok(())
            }
            Command::ApplyImpulse { impulse, point, .. } => edit_body(world, self.bodies[target], |body| match point {
                Some(point) => body.apply_impulse_at(impulse, point),
                None => body.apply_impulse(impulse),
            }),
            Command::SetVelocity { velocity, angular_velocity, .. } => edit_body(world, self.bodies[target], |body| {
                velocity.map_or(Ok(()), |velocity| body.set_velocity(velocity))?;
                angular_velocity.map_or(Ok(()), |velocity| body.set_angular_velocity(velocity))
            }),
            Command::SetPosition { position, angle, .. } => {
                edit_body(world, self.bodies[target], |body| match (position, angle) {
                    // One teleport, so that nothing is woken at a place that the body only passes through.
                    (Some(position), Some(angle)) => body.set_position_and_angle(position, angle),
                    (Some(position), None) => body.set_position(position),
                    (None, angle) => angle.map_or(Ok(()), |angle| body.set_angle(angle)),
                })
            }
            Command::SetMass { mass, .. } => edit_body(world, self.bodies[target], |body| body.set_mass(mass)),
            Command::SetType { body_type, .. } => {
                edit_body(world, self.bodies[target], |body| body.set_body_type(build::body_type(body_type)))
            }
            Command::SetMotor { motor, .. } => {
                edit_joint(world, self.joints[target], |joint| joint_kinds::set_motor(joint, joining::motor(motor)))
            }
            Command::SetTarget { target: point, .. } => edit_joint(world, self.joints[target], |mut joint| {
                joint.edit(|pull: &mut Target| pull.target = point.into())
            }),
            Command::SetGravity { gravity } => {
                // The engine wakes nothing for a value that it already has, and the format promises to.
                if Vector::from(gravity) == world.gravity() {
                    self.bodies.iter().for_each(|&body| wake(world, body));
                }
                world.set_gravity(gravity)
            }
        };
        outcome.at(action).at("actions")
    }

    /// Applies the held forces for one step.
    pub(crate) fn push(&mut self) -> Result<()> {
        let pace = self.pace();
        self.held.retain(|held| held.left > 0.0 && self.world.body(self.bodies[held.body]).is_some());
        for held in &self.held {
            // The last step may outlast the force.
            let share = min((held.left / pace) as Real, 1.0);
            let mut body = self.world.body_mut(self.bodies[held.body])?;
            body.apply_force(Vector::from(held.force) * share)
                .and(body.apply_torque(held.torque * share))
                .at(held.action)
                .at("actions")?;
        }
        self.held.iter_mut().for_each(|held| held.left -= pace);
        Ok(())
    }
}

fn edit_body(world: &mut World, body: BodyId, edit: impl FnOnce(&mut BodyMut<'_>) -> Outcome) -> Outcome {
    let Ok(mut body) = world.body_mut(body) else { return Ok(()) };
    edit(&mut body)?;
    // The engine ignores an impulse on a kinematic body, but every action wakes the body that it names.
    if body.get().is_asleep() {
        body.wake();
    }
    Ok(())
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
