//! The scenes. They are chaotic, so that a difference in one bit grows, and large, so that threads share the work.

mod fluids;
mod game;
mod heap;
mod linkages;
mod particles;
mod parts;

use jostle2d::Result;
use jostle2d::prelude::*;

use crate::dice::Dice;

/// What a scene does before each step.
type Script = Box<dyn FnMut(&mut World, &mut Dice) -> Result<()>>;

/// Something that a scene is there to exercise, and whether the last step had it.
type Sign = (&'static str, fn(&World) -> bool);

pub(crate) struct Scene {
    pub(crate) name: &'static str,
    pub(crate) build: fn(&mut World, &mut Dice) -> Result<Script>,
    pub(crate) must_happen: &'static [Sign],
}

macro_rules! event {
    ($kind:ident) => {
        (stringify!($kind), |world| world.events().iter().any(|event| matches!(event, Event::$kind(_))))
    };
}

/// Each stage stays on one thread below some size, and the largest of those is 1,500. Spook makes no groups.
const SHARED_WORK: Sign = ("work for several threads", |world| {
    let stats = world.stats();
    stats.awake_bodies > 1500 && (stats.solver.groups > 1 || world.solver_name() == "spook")
});

pub(crate) const SCENES: &[Scene] = &[
    Scene {
        name: "heap",
        build: heap::build,
        must_happen: &[
            SHARED_WORK,
            event!(Impact),
            event!(BeginSensor),
            event!(EndSensor),
            event!(Sleep),
            event!(Wake),
        ],
    },
    Scene { name: "linkages", build: linkages::build, must_happen: &[SHARED_WORK, event!(ConstraintBroken)] },
    Scene { name: "particles", build: particles::build, must_happen: &[event!(LinkTorn)] },
    Scene { name: "fluids", build: fluids::build, must_happen: &[event!(BeginParticleContact)] },
    Scene { name: "game", build: game::build, must_happen: &[event!(Impact)] },
];
