//! A scene that is part of the way through: its world, under the file's names, and the actions that remain.

use std::iter::zip;

use jostle2d_base::ParticlesId;

use super::{Label, Labels};
use crate::format::{Action, Command, Document};
use crate::script::Stage;
use crate::{Error, Scene};

/// `next_cue` is the first of the scene's actions, in the order of their steps, that has not been applied.
pub(crate) fn rest_of_play(
    scene: &Scene,
    stage: &Stage,
    systems: &[ParticlesId],
    next_cue: usize,
) -> Result<Document, Error> {
    let mut document = super::document(&stage.world, &labels(scene, stage, systems))?;
    let (settings, first) = (&mut document.world, &scene.document.world);
    // A play that is over would make a scene of no steps.
    settings.steps = first.steps().checked_sub(stage.world.steps()).filter(|&left| left > 0).or(first.steps);
    let name = settings.solver.name.take();
    settings.solver = first.solver.clone();
    settings.solver.name = name;
    document.description.clone_from(&scene.document.description);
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
    let now = stage.world.steps();
    let acting =
        stage.held.iter().filter(move |held| held.until > now && stage.world.body(stage.bodies[held.body]).is_some());
    acting.map(move |held| {
        let mut command = scene.document.actions[held.action].command.clone();
        if let Command::ApplyForce { steps, .. } = &mut command {
            *steps = Some(held.until - now);
        }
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
        has_target.then(|| Action { step: step.saturating_sub(stage.world.steps()), command: command.clone() })
    })
}
