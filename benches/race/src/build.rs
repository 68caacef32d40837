//! Builds the programs that race.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::runner::Runner;

/// Where Cargo builds the workspace.
pub(crate) fn target_directory() -> Result<PathBuf> {
    #[derive(Deserialize)]
    struct Metadata {
        target_directory: PathBuf,
    }

    let output = finish(cargo().args(["metadata", "--format-version", "1", "--no-deps"]))?;
    Ok(serde_json::from_slice::<Metadata>(&output)?.target_directory)
}

/// jostle as its users get it, once for each of these solvers. `None` is the default one.
pub(crate) fn jostle(target: &Path, solvers: &[Option<&str>]) -> Result<Vec<Runner>> {
    finish(cargo().args(["build", "--release"])).context("cannot build jostle")?;
    let on_solver = |solver: &Option<&str>| Runner {
        name: solver.unwrap_or("default").to_owned(),
        solver: solver.map(str::to_owned),
        ..runner("jostle", target)
    };
    Ok(solvers.iter().map(on_solver).collect())
}

/// jostle as it is at a commit, built in a copy under `target`.
pub(crate) fn jostle_at(target: &Path, revision: &str) -> Result<Runner> {
    let git = || {
        let mut git = Command::new("git");
        git.current_dir(root());
        git
    };
    let commit =
        finish(git().args(["rev-parse", "--verify", "--end-of-options"]).arg(format!("{revision}^{{commit}}")));
    let commit = String::from_utf8(commit.with_context(|| format!("{revision} is not a commit"))?)?;
    let folder = target.join("against");
    let copy = folder.join(commit.trim());
    if !copy.join("Cargo.lock").exists() {
        // An index of its own leaves the checkout's alone.
        std::fs::create_dir_all(&copy)?;
        let index = folder.join("index");
        finish(git().env("GIT_INDEX_FILE", &index).args(["read-tree", commit.trim()]))?;
        finish(git().env("GIT_INDEX_FILE", &index).arg("--work-tree").arg(&copy).args([
            "checkout-index",
            "--all",
            "--force",
        ]))?;
    }
    let built = copy.join("target");
    finish(cargo().current_dir(&copy).args(["build", "--release", "--target-dir"]).arg(&built))
        .with_context(|| format!("cannot build jostle at {revision}"))?;
    Ok(Runner { name: commit[..8].to_owned(), ..runner("jostle", &built) })
}

/// The program that casts on jostle2d.
pub(crate) fn prober(target: &Path) -> Result<Runner> {
    finish(cargo().args(["build", "--release", "--package", "jostle2d-prober"])).context("cannot build the prober")?;
    Ok(runner("jostle2d-prober", target))
}

/// Each peer at its best.
pub(crate) fn peers(target: &Path, threads: u16) -> Result<[Runner; 2]> {
    let peers_target = target.join("peers");
    let mut peers = cargo();
    peers.args(["build", "--release", "--locked", "--manifest-path", "benches/peers/Cargo.toml"]);
    peers.arg("--target-dir").arg(&peers_target);
    peers.env("RUSTFLAGS", "-C target-cpu=native");
    // Left alone, boxdd-sys compiles Box2D at -O2 and with its assertions on.
    peers.env("CFLAGS", if cfg!(target_env = "msvc") { "/O2 /DNDEBUG" } else { "-O3 -DNDEBUG -march=native" });
    if threads > 1 {
        peers.args(["--features", "parallel"]);
    }
    finish(&mut peers).context("cannot build the peers")?;

    Ok([runner("box2d", &peers_target), runner("rapier", &peers_target)])
}

/// Once the [`peers`] have been built.
pub(crate) fn salva(target: &Path) -> Runner {
    runner("salva", &target.join("peers"))
}

fn runner(name: &str, target: &Path) -> Runner {
    Runner { name: name.to_owned(), program: target.join("release").join(format!("{name}{EXE_SUFFIX}")), solver: None }
}

fn root() -> PathBuf {
    // Read at run time, since two checkouts that share a target directory share this program too.
    let package = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
    Path::new(&package).join("../..")
}

/// Cargo at the root of the workspace, without compiler flags that the shell may have set.
fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(root());
    command.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
    command
}

/// Runs a program with its progress on the terminal, and returns what it prints.
fn finish(command: &mut Command) -> Result<Vec<u8>> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot start {name}"))?;
    ensure!(output.status.success(), "{name} failed with {}", output.status);
    Ok(output.stdout)
}
