//! The flags that choose how a world is simulated.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use jostle2d::{Executor, SimdLevel, World, WorldBuilder};
use jostle2d_scene::{Error, Scene, SolverChoice, SolverKind};

use crate::failure::Failure;

/// The values of `--simd`. The first is the default.
const SIMD_LEVELS: &[(&str, Option<SimdLevel>)] = &[
    ("auto", None),
    ("scalar", Some(SimdLevel::Scalar)),
    ("sse2", Some(SimdLevel::Sse2)),
    ("avx2", Some(SimdLevel::Avx2)),
    ("avx512", Some(SimdLevel::Avx512)),
    ("neon", Some(SimdLevel::Neon)),
    ("wasm", Some(SimdLevel::Wasm)),
];

#[derive(Debug, Args)]
pub(crate) struct Engine {
    /// The solver for contacts and constraints [default: as the scene says, or else the first]
    #[arg(long, value_name = "NAME", value_parser = solver_kind())]
    solver: Option<SolverKind>,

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

fn solver_kind() -> impl TypedValueParser<Value = SolverKind> {
    PossibleValuesParser::new(SolverKind::ALL.map(SolverKind::name))
        .try_map(|word| SolverKind::named(&word).ok_or("not one of the possible values"))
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
        self.solver.map(SolverKind::name)
    }

    pub(crate) fn builder(&self, scene: &Scene) -> Result<WorldBuilder, Error> {
        SolverChoice::of_scene(scene, self.solver)?
            .solver()
            .map(World::builder)
            .map_err(|error| scene.solver_error("name", error))
    }
}
