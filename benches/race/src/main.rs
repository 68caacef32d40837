//! Races `jostle` against Box2D and Rapier, or its solvers against each other, on the standard scenes, for time and accuracy.

mod build;
mod casts;
mod chart;
mod comparison;
mod dam;
mod runner;
mod table;

use std::num::{NonZeroU16, NonZeroU32};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use jostle2d_testkit::scenes::{self, StandardScene, Workload};

use crate::runner::Runner;
use crate::table::{Row, Score};

/// Races jostle against Box2D and Rapier, or its solvers against each other, on the standard scenes. Run nothing else meanwhile.
///
/// jostle comes from a plain release build, and the peers are built for this very processor. With --peers, the speed-up is the faster
/// peer's time over jostle's. A scene is faulty if an engine fails on it, or if jostle's defect is neither harmless
/// nor close to that of the more accurate peer; the exit status is then 1.
///
/// The scene files stay in target/race, for profiling, and --peers leaves a chart there, race.svg.
#[derive(Parser)]
#[command(name = "cargo xtask bench", bin_name = "cargo xtask bench")]
struct Options {
    /// Race against Box2D and Rapier
    #[arg(long, required_unless_present_any = ["solver", "against"])]
    peers: bool,
    /// Compare the work tree with this commit. The exit status is 1 if it has become slower or less accurate
    #[arg(long, value_name = "REV", conflicts_with_all = ["peers", "solver"])]
    against: Option<String>,
    /// Compare a solver with the default one, or several, separated by commas, with the first. With --peers, the one
    /// that jostle races on
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    solver: Vec<String>,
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

/// The names by which `--only` picks the race of rays and shape casts, and that of a fluid against Salva.
const CASTS: &str = "casts";
const DAM: &str = "dam_break";

fn scene_names() -> PossibleValuesParser {
    PossibleValuesParser::new(scenes::all().iter().map(StandardScene::name).chain([CASTS, DAM]))
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(status) => status,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<ExitCode> {
    let mut solvers: Vec<_> = options.solver.iter().map(|name| Some(name.as_str())).collect();
    ensure!(!options.peers || solvers.len() <= 1, "--peers takes one solver at a time");
    if solvers.len() < if options.peers || options.against.is_some() { 1 } else { 2 } {
        solvers.insert(0, None);
    }
    let target = build::target_directory()?;
    let mut runners = build::jostle(&target, &solvers)?;
    let folder = target.join("race");
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;

    // So that a misspelt solver is reported once, and at once.
    let empty = folder.join("empty.json");
    std::fs::write(&empty, "{}").with_context(|| format!("cannot write {}", empty.display()))?;
    runners.iter().try_for_each(|runner| runner.run(&empty, 1).map(drop))?;

    if let Some(revision) = &options.against {
        runners.insert(0, build::jostle_at(&target, revision)?);
    }
    if !options.peers {
        return Ok(compare(&runners, &folder, options));
    }
    runners.extend(build::peers(&target, options.threads.get())?);
    let has_casts = options.only.is_empty() || options.only.iter().any(|name| name == CASTS);
    let prober = has_casts.then(|| build::prober(&target)).transpose()?;
    let mut is_sound = chosen_scenes(options).next().is_none() || race_peers(&runners, &folder, options)?;
    // It takes minutes, so it must be asked for.
    if options.only.iter().any(|name| name == DAM) {
        is_sound &= dam::race(&runners[0], &build::salva(&target), &folder)?;
    }
    if let Some(prober) = prober {
        runners[0] = prober;
        is_sound &= casts::race(&runners, &folder)?;
    }
    Ok(if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn chosen_scenes(options: &Options) -> impl Iterator<Item = &'static StandardScene> {
    scenes::all().iter().filter(|scene| options.only.is_empty() || options.only.iter().any(|name| name == scene.name()))
}

fn compare(runners: &[Runner], folder: &Path, options: &Options) -> ExitCode {
    let names: Vec<_> = runners.iter().map(|runner| runner.name.as_str()).collect();
    println!("{}", comparison::header(&names));
    let (mut rows, mut status, mut worse) = (Vec::new(), ExitCode::SUCCESS, Vec::new());
    for scene in chosen_scenes(options) {
        match race(scene, runners, folder, options) {
            Ok((workload, scores)) => {
                println!("{}", comparison::row(scene.name(), &scores, workload.defect_unit()));
                worse.extend(
                    comparison::is_worse(scores[0], scores[1], workload.harmless_defect()).then_some(scene.name()),
                );
                rows.push(scores);
            }
            Err(error) => {
                println!("{}", table::failure(scene.name(), &error));
                status = ExitCode::FAILURE;
            }
        }
    }
    print!("{}", comparison::footer(&names, &rows));
    if options.against.is_some() && !worse.is_empty() {
        println!("worse than before: {}", worse.join(", "));
        return ExitCode::FAILURE;
    }
    status
}

/// Says whether no scene was faulty.
fn race_peers(runners: &[Runner], folder: &Path, options: &Options) -> Result<bool> {
    println!("{}", table::header());
    let (mut rows, mut faulty) = (Vec::new(), Vec::new());
    for scene in chosen_scenes(options) {
        match race(scene, runners, folder, options) {
            Ok((workload, scores)) => {
                let (unit, harmless_defect) = (workload.defect_unit(), workload.harmless_defect());
                let row = Row { scene: scene.name(), scores: [scores[0], scores[1], scores[2]], unit, harmless_defect };
                println!("{row}");
                faulty.extend((!row.is_accurate()).then_some(scene.name()));
                rows.push(row);
            }
            Err(error) => {
                println!("{}", table::failure(scene.name(), &error));
                faulty.push(scene.name());
            }
        }
    }
    let speed_ups: Vec<_> = rows.iter().map(Row::speed_up).collect();
    println!("{}", table::footer(options.threads.get(), &speed_ups, &faulty));
    let file = folder.join("race.svg");
    std::fs::write(&file, chart::svg(&rows)).with_context(|| format!("cannot write {}", file.display()))?;
    Ok(faulty.is_empty())
}

fn race(scene: &StandardScene, runners: &[Runner], folder: &Path, options: &Options) -> Result<(Workload, Vec<Score>)> {
    let workload = scene.build(options.bodies.map_or(scene.full_size(), NonZeroU32::get));
    let file = folder.join(scene.name()).with_extension("json");
    std::fs::write(&file, workload.json()).with_context(|| format!("cannot write {}", file.display()))?;

    let mut scores = vec![Score { step_ms: f64::INFINITY, slowest_ms: f64::INFINITY, defect: 0.0 }; runners.len()];
    // The engines take turns, so that a busy spell on the machine slows them alike.
    for _ in 0..options.runs.get() {
        for (runner, score) in runners.iter().zip(&mut scores) {
            let run = runner.run(&file, options.threads.get())?;
            score.step_ms = score.step_ms.min(run.step_ms);
            score.slowest_ms = score.slowest_ms.min(run.slowest_ms);
            score.defect = score.defect.max(workload.defect(&run.bodies));
        }
    }
    Ok((workload, scores))
}
