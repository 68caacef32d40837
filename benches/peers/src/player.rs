//! Plays a scene on an engine.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use crate::scene::{Body, Constraint, Edit, Scene};
use crate::{Engine, Result, State};

pub(crate) struct Outcome<'a> {
    /// Of each step with its actions.
    pub step_times: Vec<Duration>,
    /// The bodies that are left, by name.
    pub bodies: Vec<(&'a str, State)>,
}

pub(crate) fn play<E: Engine>(scene: &Scene, threads: u16) -> Result<Outcome<'_>> {
    let mut player = Player::<E>::new(scene, threads)?;

    let mut actions = scene.actions.iter().peekable();
    let mut step_times = Vec::new();
    for step in 0..scene.world.steps {
        let start = Instant::now();
        while let Some(action) = actions.next_if(|action| action.step == step) {
            player.apply(&action.edit)?;
        }
        player.engine.step();
        step_times.push(start.elapsed());
    }

    let mut bodies: Vec<_> = player.handles.iter().map(|(&name, &body)| (name, player.engine.state(body))).collect();
    bodies.sort_by_key(|&(name, _)| name);
    Ok(Outcome { step_times, bodies })
}

pub(crate) struct Player<'a, E: Engine> {
    pub engine: E,
    /// Holds live bodies only, which is what keeps stale handles from the engine.
    handles: HashMap<&'a str, E::Handle>,
}

impl<'a, E: Engine> Player<'a, E> {
    pub(crate) fn new(scene: &'a Scene, threads: u16) -> Result<Self> {
        let mut player = Self { engine: E::new(&scene.world, threads)?, handles: HashMap::new() };
        player.load(scene).map(|()| player)
    }

    fn load(&mut self, scene: &'a Scene) -> Result<()> {
        scene.bodies.iter().try_for_each(|body| self.add_body(body))?;
        // Neither peer can hinge to the world itself.
        let mut ground = None;
        for Constraint::Revolute(hinge) in &scene.constraints {
            if hinge.body_a.as_ref() == Some(&hinge.body_b) {
                return Err(format!("a hinge joins {:?} to itself", hinge.body_b));
            }
            let body_a = match (&hinge.body_a, ground) {
                (Some(name), _) => self.handle(name)?,
                (None, Some(ground)) => ground,
                (None, None) => *ground.insert(self.engine.add_body(&Body::default())?),
            };
            self.engine.add_hinge(hinge, [body_a, self.handle(&hinge.body_b)?]);
        }
        self.engine.finish_loading();
        Ok(())
    }

    fn apply(&mut self, edit: &'a Edit) -> Result<()> {
        match edit {
            Edit::AddBody { body } => self.add_body(body)?,
            Edit::RemoveBody { body } => {
                self.engine.remove_body(self.handle(body)?);
                self.handles.remove(body.as_str());
            }
            Edit::ApplyImpulse { body, impulse } => self.engine.apply_impulse(self.handle(body)?, *impulse),
        }
        Ok(())
    }

    fn add_body(&mut self, body: &'a Body) -> Result<()> {
        let handle = self.engine.add_body(body).map_err(|cause| format!("body {:?}: {cause}", body.name))?;
        match self.handles.insert(&body.name, handle) {
            None => Ok(()),
            Some(_) => Err(format!("two bodies are named {:?}", body.name)),
        }
    }

    fn handle(&self, name: &str) -> Result<E::Handle> {
        self.handles.get(name).copied().ok_or_else(|| format!("no body is named {name:?}"))
    }
}
