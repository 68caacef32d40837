//! Finding a Cargo that can build for another platform.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::cargo::{cargo, program, run};

/// A target, and the variable that names the `cargo` of another toolchain, for machines whose own has no standard library for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub(crate) triple: &'static str,
    other_cargo: &'static str,
}

pub(crate) const WASM: Target = Target { triple: "wasm32-unknown-unknown", other_cargo: "JOSTLE_WASM_CARGO" };
pub(crate) const ARM: Target = Target { triple: "aarch64-unknown-linux-gnu", other_cargo: "JOSTLE_ARM_CARGO" };

impl Target {
    /// Like [`cargo`], with `--target` at the end. It installs the target if need be.
    pub(crate) fn cargo(self, arguments: &str) -> Result<Command> {
        let mut command = cargo(arguments);
        if !self.is_known_to(&std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into())) {
            match std::env::var_os(self.other_cargo) {
                Some(other) => command = self.on_other_toolchain(&command, other)?,
                None => run(program("rustup", "target add").arg(self.triple)).with_context(|| {
                    format!(
                        "to build for {}, set {} to the cargo of a toolchain that can",
                        self.triple, self.other_cargo
                    )
                })?,
            }
        }
        command.args(["--target", self.triple]);
        Ok(command)
    }

    fn on_other_toolchain(self, own: &Command, other: OsString) -> Result<Command> {
        let Self { triple, other_cargo } = self;
        let other = std::path::absolute(other).with_context(|| format!("{other_cargo} is not a path"))?;
        let rustc = other.with_file_name("rustc").into_os_string();
        if !self.is_known_to(&rustc) {
            bail!("{other_cargo} is {}, but no rustc beside it can build for {triple}", other.display());
        }
        let mut command = Command::new(other);
        command.args(own.get_args()).env("RUSTC", rustc).current_dir(own.get_current_dir().unwrap_or(Path::new(".")));
        Ok(command)
    }

    fn is_known_to(self, rustc: &OsString) -> bool {
        let output = Command::new(rustc).args(["--print", "target-libdir", "--target", self.triple]).output();
        output.is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir())
    }
}
