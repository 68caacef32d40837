//! Everything that must hold before a change lands.

use std::time::Instant;

use anyhow::Result;

use crate::cargo::{cargo, run};
use crate::workspace::Folders;
use crate::{layers, npm};

/// Workspaces of their own, which `--all` and `--workspace` do not reach.
const OUTSIDERS: [&str; 3] = ["benches/peers/Cargo.toml", "examples/macroquad/Cargo.toml", "fuzz/Cargo.toml"];

/// The physics suite: the whole world on the default solver, its tools and queries, and the other solvers.
const PHYSICS: [&str; 6] = [
    "jostle2d",
    "jostle2d-collision",
    "jostle2d-gameplay",
    "jostle2d-solver-soft",
    "jostle2d-solver-spook",
    "jostle2d-testkit",
];

/// The long tests of bookkeeping and of threads, which are the same on either of geometry's routes.
const NOT_PHYSICS: [&str; 2] = ["random_calls::", "determinism::"];

/// They have no tests in Rust. The playground's logic is tested in `sandbox`, and its window by `web-test`, so a hundred crates
/// for windows need not be built.
const UNTESTED: [&str; 3] = ["jostle2d-bindgen", "jostle2d-js", "jostle2d-playground"];

/// The quick checks come first, so that a slip shows at once.
pub(crate) fn run_all() -> Result<()> {
    let start = Instant::now();
    run(&mut cargo("fmt --all --check"))?;
    for manifest in OUTSIDERS {
        run(cargo("fmt --check --manifest-path").arg(manifest))?;
    }
    layers::check()?;
    run(&mut cargo("clippy --locked --workspace --all-targets --all-features -- -D warnings"))?;
    // Together, the members turn on each other's features. Only alone does the facade show the build without them.
    run(&mut cargo("clippy --locked --package jostle2d --no-default-features -- -D warnings"))?;
    run(cargo("doc --locked --workspace --all-features --no-deps").env("RUSTDOCFLAGS", "-D warnings -D missing_docs"))?;
    // The last link of the npm package takes one core, and so do the last of the tests, so they run side by side.
    std::thread::scope(|scope| {
        let package = scope.spawn(|| npm::install(""));
        test_crates().and(package.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })?;
    npm::test()?;
    lint_outsiders()?;
    eprintln!("All checks passed in {} s.", start.elapsed().as_secs());
    Ok(())
}

fn test_crates() -> Result<()> {
    // This includes the doc tests and the examples.
    let mut tests = cargo("test --locked --workspace --all-features --no-fail-fast");
    tests.args(UNTESTED.iter().flat_map(|package| ["--exclude", package]));
    run(tests.env("INSTA_UPDATE", "no"))?;
    // The physics again, with every pair and query on parry2d's general route. It comes last, since it rebuilds.
    let mut general = cargo("test --locked --all-features --no-fail-fast --test it --test general");
    general.args(PHYSICS.iter().flat_map(|package| ["--package", package]));
    general.arg("--").args(NOT_PHYSICS.iter().flat_map(|module| ["--skip", module]));
    run(general.env("JOSTLE2D_NO_FAST_PATHS", "1"))
}

fn lint_outsiders() -> Result<()> {
    // They share the target folder, so that the engine and its dependencies need not be checked again.
    let target = Folders::find()?.target;
    for manifest in OUTSIDERS {
        let mut lint = cargo("clippy --locked --all-targets --all-features --manifest-path");
        // A lint links nothing, and naming a library keeps libFuzzer from being compiled.
        lint.env("CUSTOM_LIBFUZZER_PATH", "unused/libfuzzer.a");
        run(lint.arg(manifest).arg("--target-dir").arg(&target).args(["--", "-D", "warnings"]))?;
    }
    Ok(())
}
