//! Races `jostle` against Box2D and Rapier on the standard scenes, for time and accuracy.

mod build;
mod runner;
mod table;

use std::num::{NonZeroU16, NonZeroU32};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use jostle2d_testkit::scenes::{self, StandardScene};

use crate::runner::Runner;
use crate::table::{Row, Score};

/// Races jostle against Box2D and Rapier on the standard scenes. Run nothing else meanwhile.
///
/// jostle comes from a plain release build, and the peers are built for this very processor. The speed-up is the faster
/// peer's time over jostle's. A scene is faulty if an engine fails on it, or if jostle's defect is neither harmless
/// nor close to that of the more accurate peer; the exit status is then 1.
///
/// The scene files stay in target/race, for profiling.
#[derive(Parser)]
#[command(name = "cargo xtask bench --peers", bin_name = "cargo xtask bench --peers")]
struct Options {
    /// How many threads each engine gets
    #[arg(long, value_name = "N", default_value = "1")]
    threads: NonZeroU16,
    /// Race only these scenes, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = scene_names())]
    only: Vec<String>,
    /// How often each engine runs each scene; its best time counts
    #[arg(long, value_name = "N", default_value = "3")]
    runs: NonZeroU16,
    /// Build every scene with about this many moving bodies, instead of at its full size
    #[arg(long, value_name = "N")]
    bodies: Option<NonZeroU32>,
}

fn scene_names() -> PossibleValuesParser {
    PossibleValuesParser::new(scenes::ALL.iter().map(StandardScene::name))
}

fn main() -> ExitCode {
    match race_all(&Options::parse()) {
        Ok(status) => status,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn race_all(options: &Options) -> Result<ExitCode> {
    let target = build::target_directory()?;
    let runners = build::runners(&target, options.threads.get())?;
    let folder = target.join("race");
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;

    println!("{}", table::header());
    let (mut speed_ups, mut faulty) = (Vec::new(), Vec::new());
    let is_chosen = |name| options.only.is_empty() || options.only.iter().any(|chosen| chosen == name);
    for scene in scenes::ALL.iter().filter(|scene| is_chosen(scene.name())) {
        match race(scene, &runners, &folder, options) {
            Ok(row) => {
                println!("{row}");
                speed_ups.push(row.speed_up());
                faulty.extend((!row.is_accurate()).then_some(scene.name()));
            }
            Err(error) => {
                println!("{}", table::failure(scene.name(), &error));
                faulty.push(scene.name());
            }
        }
    }
    println!("{}", table::footer(options.threads.get(), &speed_ups, &faulty));
    Ok(if faulty.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn race(scene: &StandardScene, runners: &[Runner; 3], folder: &Path, options: &Options) -> Result<Row> {
    let workload = scene.build(options.bodies.map_or(scene.full_size(), NonZeroU32::get));
    let file = folder.join(scene.name()).with_extension("json");
    std::fs::write(&file, workload.json()).with_context(|| format!("cannot write {}", file.display()))?;

    let mut scores = [Score { step_ms: f64::INFINITY, defect: 0.0 }; 3];
    // The engines take turns, so that a busy spell on the machine slows them alike.
    for _ in 0..options.runs.get() {
        for (runner, score) in runners.iter().zip(&mut scores) {
            let run = runner.run(&file, options.threads.get())?;
            score.step_ms = score.step_ms.min(run.step_ms);
            score.defect = score.defect.max(workload.defect(&run.bodies));
        }
    }
    Ok(Row { scene: scene.name(), scores, unit: workload.defect_unit(), harmless_defect: workload.harmless_defect() })
}
