//! One scene on one solver.

use std::fmt;

use jostle2d::prelude::*;
use jostle2d::solvers::{Direct, Soft, Spook};
use jostle2d::{Result, WorldBuilder};

use crate::dice::Dice;
use crate::digest::Digest;
use crate::scenes::{SCENES, Scene};

/// The steps after which the hash is noted. The early ones tell a difference in building from one in stepping.
const CHECKPOINTS: [u64; 4] = [0, 1, 10, 90];

type Solver = (&'static str, fn() -> WorldBuilder);

const SOLVERS: [Solver; 4] = [
    ("auto", jostle2d::world),
    ("soft", || World::builder(Soft::default())),
    ("direct", || World::builder(Direct::around(Soft::default()).taking_all())),
    ("spook", || World::builder(Spook::default())),
];

pub(crate) struct Trial {
    scene: &'static Scene,
    solver: Solver,
}

impl Trial {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        SCENES.iter().flat_map(|scene| SOLVERS.map(|solver| Self { scene, solver }))
    }

    /// The hashes at the checkpoints, each of the whole run so far.
    pub(crate) fn play(&self, executor: Executor) -> Result<String> {
        let mut world = self.solver.1().executor(executor).event_kinds(EventKinds::all()).build()?;
        let (mut dice, mut digest) = (Dice::new(1), Digest::new());
        let mut script = (self.scene.build)(&mut world, &mut dice)?;
        let mut has_happened = vec![false; self.scene.must_happen.len()];
        digest.observe(&world, &mut dice)?;
        let mut hashes = Vec::new();
        for checkpoint in CHECKPOINTS {
            while world.steps() < checkpoint {
                script(&mut world, &mut dice)?;
                world.step();
                digest.observe(&world, &mut dice)?;
                for (seen, (_, is_happening)) in has_happened.iter_mut().zip(self.scene.must_happen) {
                    *seen |= is_happening(&world);
                }
            }
            hashes.push(format!("{:016x}", digest.value()));
        }
        for (seen, (what, _)) in has_happened.into_iter().zip(self.scene.must_happen) {
            assert!(seen, "{self} no longer has {what}, so its hashes prove less than they should");
        }
        Ok(hashes.join(" "))
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<9} {:<6}", self.scene.name, self.solver.0)
    }
}
