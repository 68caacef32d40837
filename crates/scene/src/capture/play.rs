//! A scene that is part of the way through: its world, under the file's names, and the actions that remain.

use std::iter::zip;

use jostle2d_base::ParticlesId;
use jostle2d_math::Real;

use super::{Label, Labels};
use crate::format::{Action, Command, Document};
use crate::script::Stage;
use crate::staging::UserData;
use crate::{Error, Scene};

/// `next_cue` is the first of the scene's actions, in the order of their steps, that has not been applied.
pub(crate) fn rest_of_play(
    scene: &Scene,
    stage: &Stage,
    systems: &[ParticlesId],
    next_cue: usize,
    user_data: UserData,
) -> Result<Document, Error> {
    let mut labels = labels(scene, stage, systems);
    if user_data == UserData::Given {
        labels.take_user_data_from(&stage.world);
    }
    let mut document = super::document(&stage.world, &labels)?;
    let (settings, first) = (&mut document.world, &scene.document.world);
    // A play that is over would make a scene of no steps.
    settings.steps = Some(stage.steps_until(first.steps())).filter(|&left| left > 0).or(first.steps);
    let name = settings.solver.name.take();
    settings.solver = first.solver.clone();
    settings.solver.name = name;
    document.description.clone_from(&scene.document.description);
    document.presentation.clone_from(&scene.document.presentation);
    document.actions = held_forces(scene, stage).chain(coming_actions(scene, stage, next_cue)).collect();
    Ok(document)
}

fn labels<'a>(scene: &'a Scene, stage: &Stage, systems: &[ParticlesId]) -> Labels<'a> {
    let Scene { document, references, .. } = scene;
    let label = |name, user_data: Option<u64>| Label { name, user_data: user_data.unwrap_or_default() };
    let added = references.schedule.iter().filter_map(|entry| match &document.actions[entry.action].command {
        Command::AddBody { body } => Some(&**body),
        _ => None,
    });
    let bodies = document.bodies.iter().chain(added).zip(&references.body_names);
    let joints = document.constraints.iter().chain(&document.springs);
    let system_names = references.systems.iter().map(|(name, _)| name);
    let system_labels = document.particles.iter().zip(system_names.clone());
    Labels {
        bodies: zip(&stage.bodies, bodies)
            .map(|(&id, (body, name))| (id, label(Some(&**name), body.user_data)))
            .collect(),
        joints: zip(&stage.joints, joints)
            .map(|(&id, joint)| (id, label(joint.name.as_deref(), joint.user_data)))
            .collect(),
        systems: zip(systems, system_labels)
            .map(|(&id, (system, name))| (id, label(Some(&**name), system.user_data)))
            .collect(),
        taken: references.body_names.iter().chain(system_names).map(String::as_str).collect(),
    }
}

fn held_forces(scene: &Scene, stage: &Stage) -> impl Iterator<Item = Action> {
    let acting =
        stage.held.iter().filter(|held| held.left > 0.0 && stage.world.body(stage.bodies[held.body]).is_some());
    acting.map(move |held| {
        let mut command = scene.document.actions[held.action].command.clone();
        fit_force(&mut command, Some(held.left), stage.pace());
        Action { step: 0, command }
    })
}

/// Those on a body or joint that has gone would do nothing, and a file may not name one.
fn coming_actions(scene: &Scene, stage: &Stage, next_cue: usize) -> impl Iterator<Item = Action> {
    scene.references.schedule[next_cue..].iter().filter_map(|entry| {
        let Action { step, command } = &scene.document.actions[entry.action];
        let has_target = match command {
            Command::AddBody { .. } | Command::SetGravity { .. } => true,
            Command::RemoveConstraint { .. } | Command::SetMotor { .. } | Command::SetTarget { .. } => {
                stage.world.constraint(stage.joints[entry.target]).is_some()
            }
            _ => stage.bodies.get(entry.target).is_none_or(|&body| stage.world.body(body).is_some()),
        };
        let (first, mut command) = (stage.steps_until(*step), command.clone());
        fit_force(&mut command, None, stage.pace());
        has_target.then_some(Action { step: first, command })
    })
}

/// Makes a force last whole steps of the world, with the impulse of the scene's steps that are `left` of it, or of all of them.
fn fit_force(command: &mut Command, left: Option<f64>, pace: f64) {
    let Command::ApplyForce { force, torque, steps, .. } = command else { return };
    let length = left.unwrap_or(steps.unwrap_or(1) as f64) / pace;
    let whole = (length.round() as u64).max(1);
    let share = (length / whole as f64) as Real;
    (*force, *torque) = (force.map(|force| force.map(|part| part * share)), torque.map(|torque| torque * share));
    *steps = Some(whole).filter(|&whole| whole > 1 || steps.is_some() || left.is_some());
}
