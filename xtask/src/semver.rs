//! Checks that programs written against an earlier commit still compile.

use anyhow::{Context, Result, ensure};

use crate::cargo::{cargo, program, read, run};
use crate::workspace;

/// Checks the libraries with these package names, or all if there are none.
pub(crate) fn check(revision: &str, names: &[&str]) -> Result<()> {
    let commit =
        read(program("git", "rev-parse --verify --quiet --end-of-options").arg(format!("{revision}^{{commit}}")))
            .ok()
            .with_context(|| format!("{revision} is not a commit"))?;
    let is_installed = cargo("semver-checks --version").output().is_ok_and(|output| output.status.success());
    ensure!(is_installed, "cargo-semver-checks is missing: run `cargo install cargo-semver-checks --locked`");

    // A crate that did not exist then has no promises to keep, and would stop the tool.
    let old_lock = read(program("git", "show").arg(format!("{}:Cargo.lock", commit.trim())))?;
    let mut packages = workspace::packages()?;
    packages.retain(|package| package.is_published && package.has_library);
    for name in names {
        ensure!(packages.iter().any(|package| package.name == *name), "{name} is not a published library");
    }
    packages.retain(|package| names.is_empty() || names.contains(&package.name.as_str()));
    packages.retain(|package| old_lock.lines().any(|line| line == format!("name = \"{}\"", package.name)));
    ensure!(!packages.is_empty(), "none of the libraries existed at {revision}");

    // Whatever the version numbers say, additions pass and breaks do not.
    let mut command = cargo("semver-checks --all-features --release-type minor --baseline-rev");
    run(command.arg(commit.trim()).args(packages.iter().flat_map(|package| ["--package", &package.name])))
}
