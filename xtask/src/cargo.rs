//! Running Cargo and other programs.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

/// A command that takes longer has its time shown.
const SLOW: Duration = Duration::from_secs(10);

/// Cargo at the root of the workspace, with arguments that are separated by spaces.
pub(crate) fn cargo(arguments: &str) -> Command {
    program(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()), arguments)
}

/// Like [`cargo`], for any program.
pub(crate) fn program(name: impl AsRef<OsStr>, arguments: &str) -> Command {
    // Read at run time, since two checkouts that share a target directory share this program too.
    let package = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
    let mut command = Command::new(name);
    command.current_dir(Path::new(&package).join("..")).args(arguments.split_whitespace());
    command
}

/// Shows the command, and runs it with its output on the terminal.
pub(crate) fn run(command: &mut Command) -> Result<()> {
    let line = describe(command);
    eprintln!("$ {line}");
    let start = Instant::now();
    let status = command.status().with_context(|| format!("cannot start `{line}`"))?;
    if start.elapsed() > SLOW {
        eprintln!("`{line}` took {} s", start.elapsed().as_secs());
    }
    ensure!(status.success(), "`{line}` failed with {status}");
    Ok(())
}

/// What the command prints.
pub(crate) fn read(command: &mut Command) -> Result<String> {
    let line = describe(command);
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot start `{line}`"))?;
    ensure!(output.status.success(), "`{line}` failed with {}", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn describe(command: &Command) -> String {
    let settings = command.get_envs().filter_map(|(name, value)| Some(format!("{}={:?}", name.display(), value?)));
    let arguments = command.get_args().map(|argument| argument.display().to_string());
    let name = Path::new(command.get_program()).file_stem().map(|name| name.display().to_string());
    settings.chain(name).chain(arguments).collect::<Vec<_>>().join(" ")
}
