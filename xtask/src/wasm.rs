//! Building a package as a WebAssembly module, with the script that loads it.

use std::path::Path;

use anyhow::{Context, Result};

use crate::cargo::{cargo, run};
use crate::cross::WASM;
use crate::workspace::Folders;

/// Cargo names the module `artifact`. It ends up as `stem` with `_bg.wasm` appended, and the script with `.js`.
pub(crate) fn build(package: &str, profile: &str, artifact: &str, stem: &Path) -> Result<()> {
    // A folder of its own, since the toolchain may be another one, and would then rebuild the desktop's build scripts.
    let folder = Folders::find()?.target.join("wasm");
    let mut compile = WASM.cargo(&format!("build --locked --profile {profile} --package {package}"))?;
    let flags = "target.wasm32-unknown-unknown.rustflags = ['-C', 'target-feature=+simd128']";
    run(compile.args(["--config", flags, "--target-dir"]).arg(&folder))?;

    let module = folder.join(WASM.triple).join(profile).join(format!("{artifact}.wasm"));
    let (out, name) = stem.parent().zip(stem.file_name()).context("the module needs a folder and a name")?;
    let mut bindgen = cargo("run --quiet --locked --package jostle2d-bindgen --target-dir");
    run(bindgen.arg(folder.join("bindgen")).arg("--").args([&module, out]).arg(name))
}
