//! Finding a Cargo that can build for the browser.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::cargo::cargo;

pub(crate) const TARGET: &str = "wasm32-unknown-unknown";

/// Names the `cargo` of another toolchain, for machines whose own has no standard library for the target.
const OTHER_CARGO: &str = "JOSTLE_WASM_CARGO";

/// Like [`cargo`], with `--target` for the browser at the end.
pub(crate) fn wasm_cargo(arguments: &str) -> Result<Command> {
    let mut command = cargo(arguments);
    if !has_target(&std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into())) {
        command = on_other_toolchain(&command)?;
    }
    command.args(["--target", TARGET]);
    Ok(command)
}

fn on_other_toolchain(own: &Command) -> Result<Command> {
    let Some(other) = std::env::var_os(OTHER_CARGO) else {
        bail!(
            "this Rust cannot build for {TARGET}: run `rustup target add {TARGET}`, \
             or set {OTHER_CARGO} to the path of the cargo of a toolchain that can"
        );
    };
    let other = std::path::absolute(other).with_context(|| format!("{OTHER_CARGO} is not a path"))?;
    let rustc = other.with_file_name("rustc").into_os_string();
    if !has_target(&rustc) {
        bail!("{OTHER_CARGO} is {}, but no rustc beside it can build for {TARGET}", other.display());
    }
    let mut command = Command::new(other);
    command.args(own.get_args()).env("RUSTC", rustc).current_dir(own.get_current_dir().unwrap_or(Path::new(".")));
    Ok(command)
}

fn has_target(rustc: &OsString) -> bool {
    let output = Command::new(rustc).args(["--print", "target-libdir", "--target", TARGET]).output();
    output.is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir())
}
