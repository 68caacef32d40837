//! Builds all that a scene has at its start.

use jostle2d_base::{ConstraintId, ParticlesId};
use jostle2d_world::WorldBuilder;

use crate::fault::{At, Result, each};
use crate::joining::Joining;
use crate::script::Stage;
use crate::{Scene, build, controllers, particles};

/// What becomes the user data of bodies, constraints and particle systems.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum UserData {
    /// Their numbers in the scene.
    Numbers,
    /// What the file gives.
    Given,
}

impl UserData {
    pub(crate) fn of(self, number: usize, given: Option<u64>) -> u64 {
        match self {
            Self::Numbers => number as u64,
            Self::Given => given.unwrap_or_default(),
        }
    }
}

/// The stage, and the particle systems in the file's order.
pub(crate) fn set_up(scene: &Scene, builder: WorldBuilder, user_data: UserData) -> Result<(Stage, Vec<ParticlesId>)> {
    let Scene { document, references, .. } = scene;
    let mut stage = Stage::new(build::world(document, builder)?);
    // So that adding a body does not grow the list in the middle of a timed step.
    stage.bodies.reserve_exact(references.body_names.len());
    let mut sleepers = Vec::new();
    each("bodies", &document.bodies, |number, body| {
        let (built, origins) = build::body(body, user_data.of(number, body.user_data))?;
        let id = stage.add_body(built, &origins, body)?;
        sleepers.extend(stage.world.body(id).filter(|body| body.is_asleep()).map(|_| id));
        Ok(())
    })?;
    each("no_collision", &references.pairs, |_, &[a, b]| {
        Ok(stage.world.set_collision_between(stage.bodies[a], stage.bodies[b], false)?)
    })?;
    add_joints(scene, &mut stage, user_data)?;
    let mut systems = Vec::new();
    each("particles", &document.particles, |number, system| {
        let bodies: Vec<_> = references.systems[number].1.iter().map(|&body| stage.bodies[body]).collect();
        systems.push(particles::add(&mut stage.world, system, user_data.of(number, system.user_data), &bodies)?);
        Ok(())
    })?;
    each("fields", &document.fields, |_, field| Ok(controllers::add_field(&mut stage.world, field).map(drop)?))?;
    stage.world.put_back_to_sleep(&sleepers);
    (0..document.bodies.len()).for_each(|number| stage.suspend(number, &document.bodies[number]));
    Ok((stage, systems))
}

fn add_joints(scene: &Scene, stage: &mut Stage, user_data: UserData) -> Result<()> {
    let Scene { document, references, .. } = scene;
    let constraints = document.constraints.iter().enumerate().map(|(index, joint)| ("constraints", index, joint));
    let springs = document.springs.iter().enumerate().map(|(index, joint)| ("springs", index, joint));
    let mut joints: Vec<_> = constraints.chain(springs).enumerate().collect();
    joints.sort_by_key(|&(number, (_, _, joint))| (joint.before.unwrap_or(number as u64), joint.before.is_none()));
    let mut ids = Vec::<(usize, ConstraintId)>::new();
    for (number, (key, index, joint)) in joints {
        let (ends, user_data) = (references.joint_ends[number], user_data.of(number, joint.user_data));
        let joining = Joining { joint, a: ends.a.map(|a| stage.bodies[a]), b: stage.bodies[ends.b], user_data };
        ids.push((number, joining.add_to(&mut stage.world).at(index).at(key)?));
    }
    ids.sort_unstable_by_key(|&(number, _)| number);
    stage.joints = ids.into_iter().map(|(_, id)| id).collect();
    Ok(())
}
