//! The flags that choose how a world is simulated.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use jostle2d::solvers::{Direct, Soft, Spook};
use jostle2d::{Executor, SimdLevel, World, WorldBuilder};
use jostle2d_scene::{Error, Scene};

use crate::failure::Failure;

/// Makes a solver with the scene's options for it. Those for other solvers are left alone.
type StartWorld = fn(&Scene) -> Result<WorldBuilder, Error>;

/// The values of `--solver`, and of a scene's solver name. The first is the default.
const SOLVERS: &[(&str, StartWorld)] = &[
    ("auto", |scene| soft(scene).map(Direct::around).map(World::builder)),
    ("soft", |scene| soft(scene).map(World::builder)),
    ("direct", |scene| soft(scene).map(|soft| World::builder(Direct::around(soft).taking_all()))),
    ("spook", |scene| spook(scene).map(World::builder)),
];

/// The values of `--simd`. The first is the default.
const SIMD_LEVELS: &[(&str, Option<SimdLevel>)] = &[
    ("auto", None),
    ("scalar", Some(SimdLevel::Scalar)),
    ("sse2", Some(SimdLevel::Sse2)),
    ("avx2", Some(SimdLevel::Avx2)),
    ("neon", Some(SimdLevel::Neon)),
    ("wasm", Some(SimdLevel::Wasm)),
];

#[derive(Debug, Args)]
pub(crate) struct Engine {
    /// The solver for contacts and constraints [default: as the scene says, or else the first]
    #[arg(long, value_name = "NAME", value_parser = row_of(SOLVERS))]
    solver: Option<usize>,

    /// How many threads to use; the result is the same for any number
    #[arg(long, value_name = "T", default_value_t = 1, allow_negative_numbers = true)]
    threads: usize,

    /// The vector instructions to use; the result is the same for all
    #[arg(long, value_name = "LEVEL", default_value = SIMD_LEVELS[0].0, value_parser = row_of(SIMD_LEVELS))]
    simd: usize,
}

/// Parses a name from the table into the index of its row. Help and errors list the names.
fn row_of<T: Sync>(table: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = usize> {
    PossibleValuesParser::new(table.iter().map(|&(name, _)| name))
        .try_map(|word| table.iter().position(|&(name, _)| name == word).ok_or("not one of the possible values"))
}

impl Engine {
    pub(crate) fn executor(&self) -> Result<Executor, Failure> {
        let executor = Executor::with_threads(self.threads)
            .map_err(|error| Failure::BadInput(format!("--threads {}: {error}", self.threads)))?;
        let best = SimdLevel::detect();
        let level = SIMD_LEVELS[self.simd].1.unwrap_or(best);
        executor.with_simd(level).map_err(|_| {
            Failure::BadInput(format!("--simd {level}: this processor does not have it; its best level is {best}"))
        })
    }

    /// The value of `--solver`.
    pub(crate) fn solver_name(&self) -> Option<&'static str> {
        self.solver.map(|row| SOLVERS[row].0)
    }

    pub(crate) fn builder(&self, scene: &Scene) -> Result<WorldBuilder, Error> {
        let row = self.solver.map_or_else(|| solver_of(scene), Ok)?;
        SOLVERS[row].1(scene)
    }
}

/// The row of the solver that the scene names.
fn solver_of(scene: &Scene) -> Result<usize, Error> {
    let Some(wanted) = &scene.solver().name else { return Ok(0) };
    let names: Vec<_> = SOLVERS.iter().map(|&(name, _)| name).collect();
    let unknown =
        || scene.solver_error("name", format_args!("unknown solver; the known ones are {}", names.join(", ")));
    names.iter().position(|name| name == wanted).ok_or_else(unknown)
}

fn soft(scene: &Scene) -> Result<Soft, Error> {
    let solver = Soft::default();
    let substeps = scene.solver().substeps.unwrap_or(solver.substeps());
    solver.with_substeps(substeps).map_err(|error| scene.solver_error("substeps", error))
}

fn spook(scene: &Scene) -> Result<Spook, Error> {
    let (settings, default) = (scene.solver(), Spook::default());
    Spook::default()
        .with_island_splitting(settings.island_splitting.unwrap_or(default.splits_islands()))
        .with_iterations(settings.iterations.unwrap_or(default.iterations()))
        .map_err(|error| scene.solver_error("iterations", error))?
        .with_tolerance(settings.tolerance.unwrap_or(default.tolerance()))
        .map_err(|error| scene.solver_error("tolerance", error))
}
