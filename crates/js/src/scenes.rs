//! Scene files.

use jostle2d::prelude::*;
use jostle2d_scene::{Player, Scene, SolverChoice};
use wasm_bindgen::prelude::*;

use crate::bridge::{self, Fault, Result};
use crate::engine::{Engine, Host, Thrown};
use crate::value::Write;

impl From<jostle2d_scene::Error> for Fault {
    fn from(error: jostle2d_scene::Error) -> Self {
        Self::new(&error.to_string())
    }
}

/// A scene that is being played.
#[derive(Debug)]
pub(crate) struct Play {
    pub(crate) player: Player,
    /// The player numbers the scene's bodies in their user data. Those below this have been given their names.
    named: u64,
}

jostle2d::base::copied!(Play { player, named });

fn name(id: impl Write, name: Option<&str>) {
    bridge::label(&id.write(), &name.map_or(JsValue::UNDEFINED, JsValue::from), &JsValue::UNDEFINED);
}

impl Play {
    fn open(text: &str) -> Result<Self> {
        let scene = Scene::from_json(text)?;
        let builder = World::builder(SolverChoice::of_scene(&scene, None)?.solver()?);
        Ok(Self { player: Player::new(&scene, builder)?, named: 0 })
    }

    /// Applies the actions that are due.
    pub(crate) fn act(&mut self) -> Result<()> {
        let outcome = self.player.act();
        self.name_new_bodies();
        Ok(outcome?)
    }

    fn name_new_bodies(&mut self) {
        for (own, body) in self.player.bodies() {
            if body.user_data() >= self.named {
                self.named = body.user_data() + 1;
                name(body.id(), Some(own));
            }
        }
    }

    fn name_all(&mut self) {
        self.name_new_bodies();
        let player = &self.player;
        for joint in player.world().constraints() {
            name(joint.id(), player.constraint_name(joint.user_data()));
        }
        for (id, system) in player.world().particle_systems() {
            name(id, player.particles_name(system.settings().user_data));
        }
    }
}

#[wasm_bindgen]
impl Engine {
    /// The world of a scene file, on the solver that it names.
    #[wasm_bindgen(js_name = fromScene)]
    pub fn from_scene(text: &str) -> Thrown<Self> {
        Ok(Self::of(Host::Scene(Play::open(text)?.into())))
    }

    /// Gives the handles of a scene that has just been opened their names.
    #[wasm_bindgen(js_name = nameAll)]
    pub fn name_all(&self) -> Thrown<()> {
        if let Host::Scene(play) = &mut *self.host()? {
            play.name_all();
        }
        Ok(())
    }
}
