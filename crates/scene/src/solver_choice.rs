//! The solvers by name, with the settings that a scene file gives them.

use jostle2d_base::Result;
use jostle2d_math::Real;
use jostle2d_solver_direct::Direct;
use jostle2d_solver_soft::Soft;
use jostle2d_solver_spook::Spook;
use jostle2d_world::BoxedSolver;

use crate::{Error, Scene, SolverSettings};

/// The solvers on offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolverKind {
    /// Exact for the links that need it, and soft for the rest.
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
            Self::Auto => "Exact for the links that need it, and soft for the rest",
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

impl SolverChoice {
    /// What a scene asks for, or its settings for a solver that is `wanted` instead.
    ///
    /// # Errors
    ///
    /// If the name is unknown or a setting is out of range. The error says where in the file.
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
        // Making it would refuse the same values, but could not say where in the file they stand.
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

    /// Makes the solver.
    ///
    /// # Errors
    ///
    /// If one of its settings is out of range.
    pub fn solver(self) -> Result<BoxedSolver> {
        let soft = || Soft::default().with_substeps(self.substeps);
        let spook = || Spook::default().with_iterations(self.iterations)?.with_tolerance(self.tolerance);
        Ok(match self.kind {
            SolverKind::Auto => Direct::around(soft()?).into(),
            SolverKind::Soft => soft()?.into(),
            SolverKind::Direct => Direct::around(soft()?).taking_all().into(),
            SolverKind::Spook => spook()?.with_island_splitting(self.splits_islands).into(),
        })
    }
}
