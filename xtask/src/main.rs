//! The project's chores, run as `cargo xtask`.

mod cargo;
mod ci;
mod cross;
mod determinism;
mod install;
mod layers;
mod npm;
mod playground;
mod semver;
mod wasm;
mod workspace;

use std::process::ExitCode;

use anyhow::{Result, bail, ensure};

use crate::cargo::{cargo, run};

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  ci                  Check layers, formatting, lints, tests and documentation
  layers              Check only that each crate depends on lower layers
  play [DEMO or FILE] Open the playground in a window; --list names the demos
  web [--port N]      Build the playground as a static site in target/site, and serve it on localhost
  web --build-only    Only build it
  web-test [CHECK]    Try it, and the npm package's example pages, in headless Chromium with real clicks and drags
  npm [--out DIR]     Build the npm package, and leave its tarball in target/npm or in DIR
  npm --test          Build it, lint it, check its types and test it in Node
  npm --bench         Race it against Matter.js, p2-es, Box2D and Rapier, and watch its memory
  snapshot            Run the tests of every crate that has snapshots
  snapshot --accept   Run them, and overwrite the snapshots that differ
  determinism [BUILD] Check the pinned hashes on every executor, in the builds debug, release, wasm, wasm-simd and
                      aarch64, or in those named. With --accept, renew the pins if the runs agree with each other
  install-check       Install the last commit from git, and build a fresh game from git and from the packaged crates
                      With --debug, install the command unoptimised, which is far quicker
  semver REV          Check with cargo-semver-checks that the public API has not broken since a commit
                      Names of packages after it, such as jostle2d-math, narrow the check to those
  bench [FILTER]      Run the benchmarks whose names match, such as geometry or scenes/tumbler
                      Further flags go to criterion: --list, --quick, --save-baseline NAME, --baseline NAME
  bench --peers       Race jostle against Box2D and Rapier on the standard scenes
                      --threads N, --only NAMES, --runs N, --bodies N; --help explains them
                      --only dam_break races a fluid against Salva instead
  bench --bevy [N]    Race the Bevy plugin against Avian in whole frames, on at least N threads
  bench --solver NAME Compare a solver with the default one on the standard scenes, for time and accuracy
                      Several names, as in soft,spook, are compared with the first; the other flags are as above
  bench --against REV Compare the work tree with a commit, and fail if it has become slower or less accurate";

const BEVY_RACE: &str = "benches/bevy/Cargo.toml";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).map(|text| text.to_string_lossy().into_owned()).collect();
    match dispatch(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch(arguments: &[&str]) -> Result<()> {
    match arguments {
        ["ci"] => ci::run_all(),
        ["layers"] => layers::check(),
        ["snapshot"] => snapshot("no"),
        ["snapshot", "--accept"] => snapshot("always"),
        ["bench", "--bevy", threads @ ..] => race_in_bevy(threads),
        ["bench", rest @ ..]
            if rest
                .iter()
                .any(|flag| *flag == "--peers" || flag.starts_with("--solver") || flag.starts_with("--against")) =>
        {
            race(rest)
        }
        [] | ["help"] | ["-h" | "--help"] | [_, "-h" | "--help"] => {
            println!("{USAGE}");
            Ok(())
        }
        ["determinism", rest @ ..] => determinism::check(rest),
        ["npm", rest @ ..] => npm::dispatch(rest),
        ["install-check"] => install::check(false),
        ["install-check", "--debug"] => install::check(true),
        ["semver", revision, names @ ..] => semver::check(revision, names),
        [command @ ("play" | "web" | "web-test"), rest @ ..] => playground::dispatch(command, rest),
        ["bench", rest @ ..] => run(cargo("bench --package jostle2d-benches --bench layers --").args(rest)),
        _ => bail!("no such command: {}\n\n{USAGE}", arguments.join(" ")),
    }
}

/// The race is a package of its own, because it needs the standard scenes and the other chores should not wait for them.
fn race(arguments: &[&str]) -> Result<()> {
    run(cargo("run --quiet --package jostle2d-race --").args(arguments))
}

/// Bevy's umbrella crate asks for a newer Rust than the parts that the race uses need.
fn race_in_bevy(arguments: &[&str]) -> Result<()> {
    let target = workspace::Folders::find()?.target.join("bevy-race");
    ["jostle", "avian"].into_iter().try_for_each(|engine| {
        let mut race =
            cargo(&format!("run --release --locked --ignore-rust-version --features {engine} --bin {engine}"));
        run(race.args(["--manifest-path", BEVY_RACE, "--target-dir"]).arg(&target).arg("--").args(arguments))
    })
}

/// `update` is a value of `INSTA_UPDATE`. Snapshots must be files: rewriting inline ones would take cargo-insta.
fn snapshot(update: &str) -> Result<()> {
    let mut packages = workspace::packages()?;
    packages.retain(|package| package.test_dependencies.iter().any(|name| name == "insta"));
    ensure!(!packages.is_empty(), "no crate has insta as a dev-dependency, so there are no snapshots");
    let selection = packages.iter().flat_map(|package| ["--package", &package.name]);
    run(cargo("test --tests --no-fail-fast").args(selection).env("INSTA_UPDATE", update))
}
