//! The command line, and what it prints.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use serde::Serialize;
use serde_json::json;

use crate::player::{Outcome, Player, play};
use crate::scene::Scene;
use crate::{Engine, Result, State};

/// The exit status for a bad file, as `jostle` has it.
const BAD_INPUT: u8 = 2;

#[derive(Parser)]
enum Command {
    /// Runs a standard scene, and prints its last frame and its timing as JSON lines
    Run {
        /// The scene file
        scene: PathBuf,
        /// The only kind of output there is
        #[arg(long, required = true)]
        json: bool,
        /// How many threads step the world
        #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
        threads: u16,
    },
    /// Times the rays and shape casts of a file in a scene, after one step
    Probe {
        /// The scene file
        scene: PathBuf,
        /// The file of casts
        probes: PathBuf,
    },
}

/// The whole program, for one engine.
pub fn main<E: Engine>() -> ExitCode {
    let (outcome, scene) = match Command::parse() {
        Command::Run { scene, threads, .. } => (run::<E>(&scene, threads), scene),
        Command::Probe { scene, probes } => (probe::<E>(&scene, &probes), scene),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("error: {}: {cause}", scene.display());
            ExitCode::from(BAD_INPUT)
        }
    }
}

fn read(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).map_err(|cause| cause.to_string())
}

fn probe<E: Engine>(scene: &Path, probes: &Path) -> Result<()> {
    let (scene, probes) = (Scene::from_json(&read(scene)?)?, read(probes)?);
    let mut engine = Player::<E>::new(&scene, 1)?.engine;
    // Rapier's queries see nothing before that.
    engine.step();
    crate::probes::answer(
        &probes,
        |origin, way| engine.cast_ray(origin, way),
        |half_side, center, way| engine.cast_square(half_side, center, way),
    )
    .map_err(|cause| cause.to_string())
}

fn run<E: Engine>(path: &Path, threads: u16) -> Result<()> {
    let scene = Scene::from_json(&read(path)?)?;
    print(&play::<E>(&scene, threads)?).map_err(|cause| format!("cannot print the result: {cause}"))
}

fn print(outcome: &Outcome) -> std::io::Result<()> {
    #[derive(Serialize)]
    struct Named<'a> {
        name: &'a str,
        #[serde(flatten)]
        state: &'a State,
    }

    let steps = outcome.step_times.len();
    let bodies: Vec<_> = outcome.bodies.iter().map(|(name, state)| Named { name, state }).collect();
    let milliseconds = || outcome.step_times.iter().map(|time| time.as_secs_f64() * 1e3);
    let summary = json!({
        "steps": steps,
        "step_ms_total": milliseconds().sum::<f64>(),
        "step_ms_max": milliseconds().fold(0.0, f64::max),
        "step_ms_max_after_first": milliseconds().skip(1).fold(0.0, f64::max),
    });
    writeln!(std::io::stdout(), "{}\n{}", json!({ "step": steps, "bodies": bodies }), json!({ "summary": summary }))
}
