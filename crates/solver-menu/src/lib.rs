//! The solvers by name, with the settings that a scene file gives them.
//!
//! It serves the `jostle` command and the playground, and may change in any release.

// Hidden items are not part of the API that releases keep.
#![doc(hidden)]

use jostle2d::solvers::{Direct, Soft, Spook};
use jostle2d::{Real, Result, World, WorldBuilder};
use jostle2d_scene::{Error, Scene, SolverSettings};

/// The solvers on offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolverKind {
    /// Exact for the islands that need it, and soft for the rest.
    Auto,
    /// Sub-stepped soft constraints.
    Soft,
    /// Exact wherever that can be afforded.
    Direct,
    /// Gauss-Seidel on SPOOK equations.
    Spook,
}

impl SolverKind {
    /// All of them, the default first.
    pub const ALL: [Self; 4] = [Self::Auto, Self::Soft, Self::Direct, Self::Spook];

    /// Its name in a scene file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Soft => "soft",
            Self::Direct => "direct",
            Self::Spook => "spook",
        }
    }

    /// The one of this [name](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// A line on how it works.
    pub fn description(self) -> &'static str {
        match self {
            Self::Auto => "Exact for the islands that need it, and soft for the rest",
            Self::Soft => "Sub-stepped soft constraints: the fastest",
            Self::Direct => "Exact for every island that it can afford",
            Self::Spook => "Gauss-Seidel on SPOOK equations, as in p2",
        }
    }
}

/// A solver, and the settings of all of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SolverChoice {
    /// Which one runs.
    pub kind: SolverKind,
    /// For all but SPOOK.
    pub substeps: u32,
    /// For SPOOK.
    pub iterations: u32,
    /// For SPOOK.
    pub tolerance: Real,
    /// For SPOOK.
    pub splits_islands: bool,
}

impl Default for SolverChoice {
    fn default() -> Self {
        let spook = Spook::default();
        Self {
            kind: SolverKind::Auto,
            substeps: Soft::default().substeps(),
            iterations: spook.iterations(),
            tolerance: spook.tolerance(),
            splits_islands: spook.splits_islands(),
        }
    }
}

/// Makes the chosen solver and hands it on. Each is of another type, which a function could not do.
macro_rules! with_solver {
    ($choice:ident, $take:expr) => {{
        let soft = || Soft::default().with_substeps($choice.substeps);
        let spook = || Spook::default().with_iterations($choice.iterations)?.with_tolerance($choice.tolerance);
        match $choice.kind {
            SolverKind::Auto => $take(Direct::around(soft()?)),
            SolverKind::Soft => $take(soft()?),
            SolverKind::Direct => $take(Direct::around(soft()?).taking_all()),
            SolverKind::Spook => $take(spook()?.with_island_splitting($choice.splits_islands)),
        }
    }};
}

impl SolverChoice {
    /// What a scene asks for, or its settings for a solver that is `wanted` instead.
    pub fn of_scene(scene: &Scene, wanted: Option<SolverKind>) -> Result<Self, Error> {
        let (asked, default) = (scene.solver(), Self::default());
        let named = || asked.name.as_deref().map_or(Some(default.kind), SolverKind::named);
        let kind = wanted.or_else(named).ok_or_else(|| {
            let known = SolverKind::ALL.map(SolverKind::name).join(", ");
            scene.solver_error("name", format_args!("unknown solver; the known ones are {known}"))
        })?;
        let choice = Self {
            kind,
            substeps: asked.substeps.unwrap_or(default.substeps),
            iterations: asked.iterations.unwrap_or(default.iterations),
            tolerance: asked.tolerance.unwrap_or(default.tolerance),
            splits_islands: asked.island_splitting.unwrap_or(default.splits_islands),
        };
        // Installing it would refuse the same values, but could not say where in the file they stand.
        let at = |key| move |error| scene.solver_error(key, error);
        if kind == SolverKind::Spook {
            Spook::default().with_iterations(choice.iterations).map_err(at("iterations"))?;
            Spook::default().with_tolerance(choice.tolerance).map_err(at("tolerance"))?;
        } else {
            Soft::default().with_substeps(choice.substeps).map_err(at("substeps"))?;
        }
        Ok(choice)
    }

    /// What a scene file must say to get this solver.
    pub fn settings(self) -> SolverSettings {
        let (mut settings, is_spook) = (SolverSettings::default(), self.kind == SolverKind::Spook);
        settings.name = Some(self.kind.name().to_owned());
        settings.substeps = (!is_spook).then_some(self.substeps);
        settings.iterations = is_spook.then_some(self.iterations);
        settings.tolerance = is_spook.then_some(self.tolerance);
        settings.island_splitting = is_spook.then_some(self.splits_islands);
        settings
    }

    /// Starts on a world with this solver.
    pub fn builder(self) -> Result<WorldBuilder> {
        Ok(with_solver!(self, World::builder))
    }

    /// Replaces a world's solver with this one.
    pub fn install(self, world: &mut World) -> Result<()> {
        with_solver!(self, |solver| world.set_solver(solver));
        Ok(())
    }
}
