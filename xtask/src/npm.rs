//! The npm package: building, checking and timing it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::cargo::{cargo, program, read, run};
use crate::wasm;
use crate::workspace::Folders;

const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

pub(crate) fn dispatch(arguments: &[&str]) -> Result<()> {
    match arguments {
        [] => pack(&Folders::find()?.target.join("npm")).map(drop),
        ["--out", folder] => pack(&std::path::absolute(folder)?).map(drop),
        ["--test"] => run(&mut cargo("build --package jostle2d-cli")).and_then(|()| install("")).and_then(|()| test()),
        ["--bench"] => install("bench").and_then(|()| run(&mut npm("bench", "run --silent bench"))),
        _ => bail!("`npm` does not take `{}`; see `cargo xtask help`", arguments.join(" ")),
    }
}

/// npm in a folder of the package's source.
pub(crate) fn npm(folder: &str, arguments: &str) -> Command {
    let mut command = program(NPM, arguments);
    let root = command.get_current_dir().unwrap_or(Path::new(".")).to_owned();
    command.current_dir(root.join("crates/js").join(folder));
    command
}

/// No dependency needs a script of its own to be installed.
fn install_dependencies(folder: &str) -> Result<()> {
    run(&mut npm(folder, "ci --ignore-scripts --no-audit --no-fund"))
        .context("the npm package needs Node.js 20.19 or later")
}

/// Leaves the tarball in a folder, and returns its path.
fn pack(out: &Path) -> Result<PathBuf> {
    let folder = Folders::find()?.target.join("npm");
    let (bindings, package) = (folder.join("bindings"), folder.join("package"));
    install_dependencies("")?;
    wasm::build("jostle2d-js", "npm", "jostle2d_js", &bindings.join("engine"))?;
    run(npm("", "run --silent build --").args([&bindings, &package]).arg(env!("CARGO_PKG_VERSION")))?;
    fs::create_dir_all(out).with_context(|| format!("cannot make {}", out.display()))?;
    let tarball = out.join(read(npm("", "pack --silent --pack-destination").args([out, &package]))?.trim());
    eprintln!("The package is {}.", tarball.display());
    Ok(tarball)
}

/// Installs the dependencies of a folder, and the package among them as a user gets it.
pub(crate) fn install(folder: &str) -> Result<()> {
    let tarball = pack(&Folders::find()?.target.join("npm"))?;
    if !folder.is_empty() {
        install_dependencies(folder)?;
    }
    run(npm(folder, "install --no-save --ignore-scripts --no-audit --no-fund").arg(tarball))
}

/// Once it has been installed. The tests hold its hashes against those of the `jostle` command, which must have been built.
pub(crate) fn test() -> Result<()> {
    run(&mut npm("", "run check"))?;
    let command = Folders::find()?.target.join("debug/jostle");
    run(npm("", "test").env("JOSTLE", command))
}
