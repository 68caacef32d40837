use std::sync::Arc;

use jostle2d_base::{ParticlesId, copied};
use jostle2d_particles::Particles;
use jostle2d_world::{BodyRef, ConstraintRef, World, WorldBuilder};

use crate::format::Document;
use crate::script::{Cue, Stage};
use crate::staging::{self, UserData};
use crate::{Error, Scene, capture, fault};

/// A scene's world, and the actions that are still to come.
///
/// The player keeps its own numbers in the user data of the scene's bodies, constraints and particles, which is how an event
/// leads to a [name](Player::body_name) even after a removal. A clone goes on exactly as the original does, and
/// `clone_from` is as cheap as a [restore](World::restore).
#[derive(Debug)]
pub struct Player {
    stage: Stage,
    script: Arc<Script>,
    next_cue: usize,
}

copied!(Player { stage, script, next_cue });

/// What never changes as a scene plays.
#[derive(Debug)]
struct Script {
    scene: Scene,
    cues: Vec<Cue>,
    joint_names: Vec<String>,
    systems: Vec<ParticlesId>,
    user_data: UserData,
}

impl Player {
    /// Builds the scene's world. The `builder` brings the solver, the executor and the kinds of events; the scene sets
    /// gravity, the step, sleep and the units. See [`Scene::solver`] for the solver that the scene asks for.
    ///
    /// # Errors
    ///
    /// For what only the engine can judge, such as a dent in a convex outline. Actions are judged now too.
    pub fn new(scene: &Scene, builder: WorldBuilder) -> Result<Self, Error> {
        Self::build(scene, builder, UserData::Numbers).map_err(|fault| fault.locate(&scene.text))
    }

    /// As [`Player::new`], but things get the file's user data, and [`Player::to_scene`] writes what they have by then.
    /// Such a player cannot tell a name from user data, or resume.
    ///
    /// # Errors
    ///
    /// As [`Player::new`].
    pub fn with_user_data(scene: &Scene, builder: WorldBuilder) -> Result<Self, Error> {
        Self::build(scene, builder, UserData::Given).map_err(|fault| fault.locate(&scene.text))
    }

    fn build(scene: &Scene, builder: WorldBuilder, user_data: UserData) -> fault::Result<Self> {
        let Scene { document, references, .. } = scene;
        let (stage, systems) = staging::set_up(scene, builder, user_data)?;
        let joints = document.constraints.iter().enumerate().chain(document.springs.iter().enumerate());
        let joint_names =
            joints.map(|(index, joint)| joint.name.clone().unwrap_or_else(|| index.to_string())).collect();
        let cues = references.schedule.iter().map(|&entry| Cue::new(document, entry, user_data));
        let cues = cues.collect::<fault::Result<Vec<_>>>()?;
        rehearse(&stage, document, &cues)?;
        let script = Script { scene: scene.clone(), cues, joint_names, systems, user_data };
        Ok(Self { stage, script: Arc::new(script), next_cue: 0 })
    }

    /// This player, which must be new, going on from a [saved](World::to_bytes) world of the same scene.
    ///
    /// # Errors
    ///
    /// If the world does not have the bodies and constraints that the scene has after so many steps.
    pub fn resume(self, world: World) -> Result<Self, Error> {
        let Self { stage, script, next_cue: 0 } = self else { return Err(Error::new("only a new player can resume")) };
        let next_cue = script.cues.partition_point(|cue| cue.step < world.steps());
        let stage = stage.resumed(world, &script.scene.document, &script.cues[..next_cue]);
        Ok(Self { stage: stage.ok_or_else(|| Error::new("the saved world is not from this scene"))?, script, next_cue })
    }

    /// Applies the actions that are due, and takes one step. The world's events then cover both.
    ///
    /// # Errors
    ///
    /// When an action that was sound at the start has become impossible, such as an impulse whose moment overflows
    /// because its body has flown so far. The step is not taken, and another call fails in the same way.
    pub fn step(&mut self) -> Result<(), Error> {
        self.act()?;
        self.stage.world.step();
        Ok(())
    }

    /// The first half of [`Player::step`], for a caller that steps the world itself. Call it once before each step.
    ///
    /// # Errors
    ///
    /// As [`Player::step`].
    pub fn act(&mut self) -> Result<(), Error> {
        self.perform_cues().map_err(|fault| fault.locate(&self.script.scene.text))
    }

    fn perform_cues(&mut self) -> fault::Result<()> {
        let steps = self.stage.now();
        while let Some(cue) = self.script.cues.get(self.next_cue).filter(|cue| cue.step <= steps) {
            self.stage.perform(&self.script.scene.document, cue)?;
            self.next_cue += 1;
        }
        self.stage.push()
    }

    /// The world as it stands.
    pub fn world(&self) -> &World {
        &self.stage.world
    }

    /// The world, to edit between steps. An action on something that you have removed does nothing. With
    /// another length of step, actions keep their times.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.stage.world
    }

    /// The rest of the play as a scene: the world [as it stands](Scene::from_world), with the names and user data of
    /// the file, the steps that remain, and the actions that are still to come.
    ///
    /// # Errors
    ///
    /// As [`Scene::from_world`].
    pub fn to_scene(&self) -> Result<Scene, Error> {
        let Script { scene, systems, user_data, .. } = &*self.script;
        Scene::from_document(&capture::rest_of_play(scene, &self.stage, systems, self.next_cue, *user_data)?)
    }

    /// The scene's bodies that exist now, oldest first, with their names.
    pub fn bodies(&self) -> impl Iterator<Item = (&str, BodyRef<'_>)> {
        let named = self.script.scene.references.body_names.iter().zip(&self.stage.bodies);
        named.filter_map(|(name, &id)| Some((name.as_str(), self.stage.world.body(id)?)))
    }

    /// The body that has this name now. It searches them all, so keep the id if you need it often.
    pub fn body(&self, name: &str) -> Option<BodyRef<'_>> {
        self.bodies().find(|&(own, _)| own == name).map(|(_, body)| body)
    }

    /// The constraint or spring that has this name in the file, unless it is gone. It searches them all.
    pub fn constraint(&self, name: &str) -> Option<ConstraintRef<'_>> {
        let document = &self.script.scene.document;
        let mut joints = document.constraints.iter().chain(&document.springs).zip(&self.stage.joints);
        let (_, &id) = joints.find(|(joint, _)| joint.name.as_deref() == Some(name))?;
        self.stage.world.constraint(id)
    }

    /// The id of the particle system that has this name, unless it is gone.
    pub fn particles_id(&self, name: &str) -> Option<ParticlesId> {
        let mut named = self.script.scene.references.systems.iter().zip(&self.script.systems);
        let (_, &id) = named.find(|((own, _), _)| own == name)?;
        self.stage.world.particles(id).map(|_| id)
    }

    /// The scene's particle systems that exist now, in the file's order, with their names.
    pub fn particle_systems(&self) -> impl Iterator<Item = (&str, &Particles)> {
        let named = self.script.scene.references.systems.iter().zip(&self.script.systems);
        named.filter_map(|((name, _), id)| Some((name.as_str(), self.stage.world.particles(*id)?)))
    }

    /// The name of the scene's body with this user data, whether or not it still exists.
    pub fn body_name(&self, user_data: u64) -> Option<&str> {
        name_at(&self.script.scene.references.body_names, user_data)
    }

    /// The name of the scene's system of particles with this user data.
    pub fn particles_name(&self, user_data: u64) -> Option<&str> {
        let systems = &self.script.scene.references.systems;
        systems.get(usize::try_from(user_data).ok()?).map(|(name, _)| name.as_str())
    }

    /// The name of the scene's constraint or spring with this user data; or if it has none, its index in its list.
    pub fn constraint_name(&self, user_data: u64) -> Option<&str> {
        name_at(&self.script.joint_names, user_data)
    }
}

fn name_at(names: &[String], user_data: u64) -> Option<&str> {
    names.get(usize::try_from(user_data).ok()?).map(String::as_str)
}

/// Performs every cue on a copy of the stage without stepping, so that the engine's objections come at once.
fn rehearse(stage: &Stage, document: &Document, cues: &[Cue]) -> fault::Result<()> {
    if cues.is_empty() {
        return Ok(());
    }
    let mut copy = stage.clone();
    cues.iter().try_for_each(|cue| copy.perform(document, cue))?;
    copy.push()
}
