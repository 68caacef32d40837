//! What the user changes while the world runs.

use std::collections::BTreeMap;

use jostle2d::{Real, Result, Vector};

use super::Session;
use crate::{SolverChoice, Stage};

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
    pub fn set_solver(&mut self, solver: SolverChoice) {
        let mut overrides = self.overrides.clone();
        overrides.solvers.insert(self.focus, solver);
        self.adopt(overrides);
    }

    /// Changes gravity in every pane.
    pub fn set_gravity(&mut self, gravity: Vector) {
        self.adopt(Overrides { gravity: Some(gravity), ..self.overrides.clone() });
    }

    /// Changes how many steps make a second.
    pub fn set_step_rate(&mut self, hertz: Real) {
        self.adopt(Overrides { dt: Some(hertz.recip()), ..self.overrides.clone() });
    }

    /// Lets bodies at rest fall asleep, or keeps all awake.
    pub fn set_allow_sleep(&mut self, allows_sleep: bool) {
        self.adopt(Overrides { allows_sleep: Some(allows_sleep), ..self.overrides.clone() });
    }

    /// Takes over from the session of an earlier version of the same file: its settings, tool and pace.
    pub fn carry_on_from(&mut self, earlier: &Self) {
        (self.is_paused, self.speed) = (earlier.is_paused, earlier.speed);
        self.set_tool(earlier.tool());
        self.adopt(earlier.overrides.clone());
    }

    pub(super) fn apply_overrides(&mut self) {
        self.adopt(self.overrides.clone());
    }

    /// A choice that the engine refuses is not kept.
    fn adopt(&mut self, overrides: Overrides) {
        let outcome = self.stages.iter_mut().enumerate().try_for_each(|(pane, stage)| overrides.apply(pane, stage));
        if outcome.is_ok() {
            self.overrides = overrides;
        }
        self.note(outcome);
    }
}
