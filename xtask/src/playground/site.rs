//! Building the playground as a static site.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::cargo::{cargo, read, run};
use crate::cross::WASM;

/// The files of the site, with their media types.
pub(super) const FILES: [(&str, &str); 3] = [
    ("index.html", "text/html; charset=utf-8"),
    ("playground.js", "text/javascript"),
    ("playground_bg.wasm", "application/wasm"),
];

/// Returns the folder of the site.
pub(super) fn build() -> Result<PathBuf> {
    let metadata: Value = serde_json::from_str(&read(&mut cargo("metadata --format-version 1 --no-deps"))?)?;
    let folder = |key: &str| metadata[key].as_str().map(Path::new).context("`cargo metadata` names no folders");
    let (root, target) = (folder("workspace_root")?, folder("target_directory")?);

    let mut compile = WASM.cargo("build --profile play --package jostle2d-playground")?;
    check_bindgen()?;
    // A folder of its own, since the toolchain may be another one, and would then rebuild the desktop's build scripts.
    let build_folder = target.join("wasm");
    let flags = "target.wasm32-unknown-unknown.rustflags = ['-C', 'target-feature=+simd128']";
    run(compile.args(["--config", flags, "--target-dir"]).arg(&build_folder))?;

    let site = target.join("site");
    let status = Command::new("wasm-bindgen")
        .args("--target web --no-typescript --remove-name-section --out-name playground --out-dir".split(' '))
        .args([&site, &build_folder.join(WASM.triple).join("play/jostle2d-playground.wasm")])
        .status()
        .context("cannot start wasm-bindgen")?;
    ensure!(status.success(), "wasm-bindgen failed with {status}");
    std::fs::copy(root.join("crates/playground/index.html"), site.join("index.html"))
        .context("cannot copy the page to the site")?;
    eprintln!("The site is in {}.", site.display());
    Ok(site)
}

/// The command must have exactly the version of the library.
fn check_bindgen() -> Result<()> {
    let id = read(&mut cargo("pkgid wasm-bindgen"))?;
    let wanted = id.trim().rsplit('@').next().unwrap_or_default();
    let found = Command::new("wasm-bindgen").arg("--version").output().map(|output| output.stdout).unwrap_or_default();
    ensure!(
        String::from_utf8_lossy(&found).split_whitespace().nth(1) == Some(wanted),
        "wasm-bindgen {wanted} is not on the PATH: run `cargo install wasm-bindgen-cli --version {wanted}`"
    );
    Ok(())
}
