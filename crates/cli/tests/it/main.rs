//! Tests of the `jostle` command, run as a user runs it.

mod demos;
mod failures;
mod frames;
mod levels;
mod pictures;
mod saving;
mod scenes;
mod solvers;
mod tables;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

fn bundled(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../demos/scenes").join(name)
}

/// Tests run side by side, so each uses a `name` of its own.
fn scratch(name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, content).unwrap();
    path
}

fn jostle(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_jostle"));
    command.args(arguments.split_whitespace());
    command
}

fn command(scene: &Path, flags: &str) -> Command {
    let mut command = jostle("run");
    command.arg(scene).args(flags.split_whitespace());
    command
}

/// The output of a run that must succeed in silence.
fn stdout(scene: &Path, flags: &str) -> String {
    let output = command(scene, flags).output().unwrap();
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""));
    String::from_utf8(output.stdout).unwrap()
}

/// The frames and the summary of a run with `--json`.
fn trace(scene: &Path, flags: &str) -> (Vec<Value>, Value) {
    let text = stdout(scene, &format!("--json {flags}"));
    let mut lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let summary = lines.pop().unwrap()["summary"].take();
    (lines, summary)
}

/// The number at `pointer` in the state of the body called `name`.
fn number(frame: &Value, name: &str, pointer: &str) -> f64 {
    let body = frame["bodies"].as_array().unwrap().iter().find(|body| body["name"] == name).unwrap();
    body.pointer(pointer).unwrap().as_f64().unwrap()
}
