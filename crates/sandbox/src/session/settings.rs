//! What the user changes while the world runs.

use std::collections::BTreeMap;

use jostle2d::{Real, Result, Vector};

use super::Session;
use crate::{Outcome, SolverChoice, Stage};

/// The user's choices. They outlast a reset and a journey in time, so that one run can be compared with another.
#[derive(Clone, Debug, Default)]
pub(super) struct Overrides {
    /// By pane.
    solvers: BTreeMap<usize, SolverChoice>,
    gravity: Option<Vector>,
    dt: Option<Real>,
    allows_sleep: Option<bool>,
}

impl Overrides {
    fn apply(&self, pane: usize, stage: &mut Stage) -> Result<()> {
        stage.set_solver(self.solvers.get(&pane).copied().unwrap_or(stage.solver()))?;
        let world = stage.world_mut();
        if let Some(gravity) = self.gravity.filter(|&gravity| gravity != world.gravity()) {
            world.set_gravity(gravity)?;
        }
        if let Some(dt) = self.dt.filter(|&dt| dt != world.dt()) {
            world.set_dt(dt)?;
        }
        if let Some(allows_sleep) = self.allows_sleep.filter(|&allows| allows != world.allows_sleep()) {
            world.set_allow_sleep(allows_sleep);
        }
        Ok(())
    }
}

impl Session {
    /// Changes the solver of [`Session::stage`].
    pub fn set_solver(&mut self, solver: SolverChoice) -> Outcome {
        let mut overrides = self.overrides.clone();
        overrides.solvers.insert(self.focus, solver);
        self.adopt(overrides)
    }

    /// Changes gravity in every pane.
    pub fn set_gravity(&mut self, gravity: Vector) -> Outcome {
        self.adopt(Overrides { gravity: Some(gravity), ..self.overrides.clone() })
    }

    /// Changes how many steps make a second.
    pub fn set_step_rate(&mut self, hertz: Real) -> Outcome {
        self.adopt(Overrides { dt: Some(hertz.recip()), ..self.overrides.clone() })
    }

    /// Lets bodies at rest fall asleep, or keeps all awake.
    pub fn set_allow_sleep(&mut self, allows_sleep: bool) -> Outcome {
        self.adopt(Overrides { allows_sleep: Some(allows_sleep), ..self.overrides.clone() })
    }

    /// Takes over from the session of an earlier version of the same file: its tool and pace, and those of its settings that
    /// the file has not changed.
    pub(crate) fn carry_on_from(&mut self, earlier: &Self) {
        (self.is_paused, self.speed, self.overlays) = (earlier.is_paused, earlier.speed, earlier.overlays);
        self.set_tool(earlier.tool());
        let ([old, new], mut kept) = ([&earlier.start[0], &self.start[0]], earlier.overrides.clone());
        kept.solvers.retain(|_, _| old.solver() == new.solver());
        kept.gravity.take_if(|_| old.world().gravity() != new.world().gravity());
        kept.dt.take_if(|_| old.world().dt() != new.world().dt());
        kept.allows_sleep.take_if(|_| old.world().allows_sleep() != new.world().allows_sleep());
        self.overrides = kept;
        self.apply_overrides();
    }

    pub(super) fn apply_overrides(&mut self) {
        let outcome = self.adopt(self.overrides.clone());
        self.note(outcome);
    }

    /// A choice that the engine refuses is not kept.
    fn adopt(&mut self, overrides: Overrides) -> Outcome {
        self.stages.iter_mut().enumerate().try_for_each(|(pane, stage)| overrides.apply(pane, stage))?;
        self.overrides = overrides;
        Ok(())
    }
}
