//! Everything that must hold before a change lands.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::Result;
use serde_json::Value;

use crate::cargo::{cargo, program, read, run};
use crate::workspace::Folders;
use crate::{BEVY_RACE, layers, npm};

/// Workspaces of their own, which `--all` and `--workspace` do not reach.
const OUTSIDERS: [&str; 4] =
    [BEVY_RACE, "benches/peers/Cargo.toml", "examples/macroquad/Cargo.toml", "fuzz/Cargo.toml"];

/// The folders of the physics suite: the whole world on the default solver, its tools and queries, and the other solvers.
const PHYSICS: [&str; 6] = ["collision", "gameplay", "jostle2d", "solver-soft", "solver-spook", "testkit"];

/// The long tests of bookkeeping and of threads, which do not turn on geometry's route.
const RUN_ONCE: [&str; 2] = ["random_calls::", "determinism::"];

/// The longest sweeps of fluids, which would take CI past its twenty minutes if they ran twice. Shorter tests of the same laws
/// run on both routes.
const LONG_SWEEPS: [&str; 6] = [
    "a_body_of_any_size_is_buoyed_by_its_own_area",
    "a_bucket_has_the_weight_of_its_water_and_of_the_stones_in_it",
    "a_crowd_of_any_density_comes_to_rest_afloat",
    "a_lake_in_the_same_system_does_not_hide_a_piston",
    "a_small_body_rises_or_sinks_all_the_way_through_deep_water",
    "light_litter_is_not_flung_by_the_water_that_it_falls_on",
];

/// They have no tests in Rust. The playground's logic is tested in `sandbox`, and its window by `web-test`, so a hundred crates
/// for windows need not be built.
const UNTESTED: [&str; 3] = ["jostle2d-bindgen", "jostle2d-js", "jostle2d-playground"];

/// The quick checks come first, so that a slip shows at once.
pub(crate) fn run_all() -> Result<()> {
    let start = Instant::now();
    for (command, component) in [("fmt --version", "rustfmt"), ("clippy --version", "clippy")] {
        if !cargo(command).output().is_ok_and(|output| output.status.success()) {
            run(program("rustup", "component add").arg(component))?;
        }
    }
    run(&mut cargo("fmt --all --check"))?;
    for manifest in OUTSIDERS {
        run(cargo("fmt --check --manifest-path").arg(manifest))?;
    }
    layers::check()?;
    run(&mut cargo("clippy --locked --workspace --all-targets --all-features -- -D warnings"))?;
    // Together, the members turn on each other's features. Only alone does the facade show the build without them.
    run(&mut cargo("clippy --locked --package jostle2d --no-default-features -- -D warnings"))?;
    run(cargo("doc --locked --workspace --all-features --no-deps").env("RUSTDOCFLAGS", "-D warnings -D missing_docs"))?;
    // Much of each of these takes only one core, so they run in pairs.
    side_by_side(|| run(tests().arg("--no-run")), || npm::install(""))?;
    // The first includes the doc tests and the examples.
    side_by_side(
        || run(&mut tests()),
        || npm::test().and_then(|()| lint_outsiders()).and_then(|()| test_general_route()),
    )?;
    eprintln!("All checks passed in {} s.", start.elapsed().as_secs());
    Ok(())
}

fn side_by_side(first: impl FnOnce() -> Result<()>, second: impl FnOnce() -> Result<()> + Send) -> Result<()> {
    std::thread::scope(|scope| {
        let second = scope.spawn(second);
        first().and(second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

fn tests() -> Command {
    let mut command = cargo("test --locked --workspace --all-features --no-fail-fast");
    command.args(UNTESTED.iter().flat_map(|package| ["--exclude", package])).env("INSTA_UPDATE", "no");
    command
}

/// The physics again, with every pair and query on parry2d's general route. Naming the packages to Cargo would turn other features
/// on, and build them anew.
fn test_general_route() -> Result<()> {
    for line in read(tests().args(["--no-run", "--message-format", "json"]))?.lines() {
        let built: Value = serde_json::from_str(line)?;
        let (Some(executable), Some(manifest)) = (built["executable"].as_str(), built["manifest_path"].as_str()) else {
            continue;
        };
        let folder = Path::new(manifest).with_file_name("");
        let is_suite = ["it", "general"].iter().any(|&name| built["target"]["name"] == name);
        if is_suite && PHYSICS.iter().any(|name| folder.ends_with(name)) {
            let mut suite = program(executable, "--quiet");
            suite.args(RUN_ONCE.iter().chain(&LONG_SWEEPS).flat_map(|name| ["--skip", name])).current_dir(folder);
            run(suite.env("JOSTLE2D_NO_FAST_PATHS", "1").env("INSTA_UPDATE", "no"))?;
        }
    }
    Ok(())
}

fn lint_outsiders() -> Result<()> {
    // They share the target folder, so that the engine and its dependencies need not be checked again.
    let target = Folders::find()?.target;
    for manifest in OUTSIDERS {
        let mut lint = cargo("clippy --locked --all-targets --all-features --ignore-rust-version --manifest-path");
        // A lint links nothing, and naming a library keeps libFuzzer from being compiled.
        lint.env("CUSTOM_LIBFUZZER_PATH", "unused/libfuzzer.a");
        run(lint.arg(manifest).arg("--target-dir").arg(&target).args(["--", "-D", "warnings"]))?;
    }
    Ok(())
}
