//! Runs the package in `xtask/determinism` in every build, and holds its hashes against the pinned ones.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};

use crate::cargo::{cargo, run};
use crate::cross::{ARM, WASM};
use crate::workspace::Folders;

const PACKAGE: &str = "jostle2d-determinism";

const QEMU: &str = "qemu-aarch64";
const ARM_LINKER: &str = "aarch64-linux-gnu-gcc";
const ARM_LIBRARIES: &str = "/usr/aarch64-linux-gnu";

const HEADING: &str = "\
# A scene, a solver, and hashes of the run after 0, 1, 10 and 90 steps.
# `cargo xtask determinism` checks them, and with --accept renews them.
";

#[derive(Clone, Copy, Debug)]
enum Build {
    Native {
        profile: &'static str,
        folder: &'static str,
    },
    Wasm {
        feature: &'static str,
    },
    /// Under qemu-user, with Debian's cross compiler as the linker.
    Arm,
}

const BUILDS: [(&str, Build); 5] = [
    ("debug", Build::Native { profile: "dev", folder: "debug" }),
    ("release", Build::Native { profile: "release", folder: "release" }),
    ("wasm", Build::Wasm { feature: "-simd128" }),
    ("wasm-simd", Build::Wasm { feature: "+simd128" }),
    ("aarch64", Build::Arm),
];

/// The lines that one executor of one build gave.
struct Run {
    label: String,
    lines: Vec<String>,
}

pub(crate) fn check(arguments: &[&str]) -> Result<()> {
    let (start, accepts) = (Instant::now(), arguments.contains(&"--accept"));
    let wanted: Vec<_> = arguments.iter().filter(|&&word| word != "--accept").collect();
    if let Some(stray) = wanted.iter().find(|&&&word| !BUILDS.iter().any(|&(name, _)| name == word)) {
        bail!("no such build: {stray}; there are {}", BUILDS.map(|(name, _)| name).join(", "));
    }
    let folders = Folders::find()?;
    // All are planned first, so that a missing tool shows before the long builds.
    let chosen = BUILDS.iter().filter(|(name, _)| wanted.is_empty() || wanted.contains(&name));
    let plans = chosen.map(|&(name, build)| Ok((name, build.plan(&folders)?))).collect::<Result<Vec<_>>>()?;

    let mut runs = Vec::new();
    for (name, [mut compile, mut program]) in plans {
        run(&mut compile)?;
        runs.extend(collect(name, &mut program)?);
    }
    let faults: Vec<_> = runs[1..].iter().flat_map(|other| differences(&runs[0], other)).collect();
    ensure!(faults.is_empty(), "the runs disagree with each other:\n{}", faults.join("\n"));

    let file = folders.root.join("xtask/determinism/pins.txt");
    if accepts {
        let text = format!("{HEADING}{}\n", runs[0].lines.join("\n"));
        std::fs::write(&file, text).with_context(|| format!("cannot write {}", file.display()))?;
    }
    let faults = differences(&pins(&file)?, &runs[0]);
    ensure!(
        faults.is_empty(),
        "the runs agree with each other, but not with the pins; if the change is meant, add --accept:\n{}",
        faults.join("\n")
    );
    let (count, trials, seconds) = (runs.len(), runs[0].lines.len(), start.elapsed().as_secs());
    eprintln!("{count} configurations give the pinned hashes in all {trials} trials, after {seconds} s.");
    Ok(())
}

impl Build {
    /// The command that compiles it, and the one that runs it.
    fn plan(self, folders: &Folders) -> Result<[Command; 2]> {
        Ok(match self {
            Self::Native { profile, folder } => [
                cargo(&format!("build --package {PACKAGE} --profile {profile}")),
                Command::new(folders.target.join(folder).join(PACKAGE)),
            ],
            Self::Wasm { feature } => {
                Command::new("node").arg("--version").output().context("the wasm builds need Node.js on the PATH")?;
                let (mut compile, mut node) =
                    (WASM.cargo(&format!("build --package {PACKAGE} --release"))?, Command::new("node"));
                let (folder, flags) = (folders.target.join("wasm"), format!("-C\x1ftarget-feature={feature}"));
                // The variable overrules any flags in the user's configuration, which could make the two builds alike.
                compile.arg("--target-dir").arg(&folder).env("CARGO_ENCODED_RUSTFLAGS", flags);
                node.arg(folders.root.join("xtask/determinism/run.mjs"));
                node.arg(folder.join(WASM.triple).join(format!("release/{PACKAGE}.wasm")));
                [compile, node]
            }
            Self::Arm => {
                for (tool, package) in
                    [(QEMU, "qemu-user"), (ARM_LINKER, "gcc-aarch64-linux-gnu and libc6-dev-arm64-cross")]
                {
                    let output = Command::new(tool).arg("--version").output();
                    output.with_context(|| {
                        format!("the aarch64 build needs {tool} on the PATH; on Debian, install {package}")
                    })?;
                }
                let (mut compile, mut qemu) =
                    (ARM.cargo(&format!("build --package {PACKAGE} --release"))?, Command::new(QEMU));
                let folder = folders.target.join("arm");
                compile
                    .arg("--target-dir")
                    .arg(&folder)
                    .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", ARM_LINKER);
                qemu.args(["-L", ARM_LIBRARIES]).arg(folder.join(ARM.triple).join("release").join(PACKAGE));
                qemu.arg("--emulated");
                [compile, qemu]
            }
        })
    }
}

/// Names each executor as it starts, since a build runs for a while.
fn collect(build: &str, program: &mut Command) -> Result<Vec<Run>> {
    let mut child =
        program.stdout(Stdio::piped()).spawn().with_context(|| format!("cannot start the {build} build"))?;
    let mut runs: Vec<Run> = Vec::new();
    for line in BufReader::new(child.stdout.take().context("the program has no output")?).lines() {
        let line = line?;
        let Some((executor, hashes)) = line.split_once(" | ") else {
            eprintln!("{line}");
            continue;
        };
        let label = format!("{build}, {executor}");
        match runs.last_mut().filter(|run| run.label == label) {
            Some(run) => run.lines.push(hashes.to_owned()),
            None => {
                eprintln!("  {label}");
                runs.push(Run { label, lines: vec![hashes.to_owned()] });
            }
        }
    }
    let status = child.wait()?;
    ensure!(status.success(), "the {build} build failed with {status}");
    ensure!(!runs.is_empty(), "the {build} build printed no hashes");
    Ok(runs)
}

fn pins(file: &Path) -> Result<Run> {
    let text = std::fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    let lines = text.lines().filter(|line| !line.starts_with('#')).map(str::to_owned).collect();
    Ok(Run { label: "pinned".to_owned(), lines })
}

/// Each line that differs, as both have it.
fn differences(expected: &Run, found: &Run) -> Vec<String> {
    let show =
        |run: &Run, row: usize| format!("  {}  {}", run.lines.get(row).map_or("nothing", |line| line), run.label);
    let rows =
        (0..expected.lines.len().max(found.lines.len())).filter(|&row| expected.lines.get(row) != found.lines.get(row));
    rows.map(|row| format!("{}\n{}", show(expected, row), show(found, row))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run_of(label: &str, lines: &[&str]) -> Run {
        Run { label: label.to_owned(), lines: lines.iter().map(|&line| line.to_owned()).collect() }
    }

    #[test]
    fn changed_missing_and_extra_lines_all_differ() {
        let pinned = run_of("pinned", &["heap 1", "game 2"]);
        assert_eq!(differences(&pinned, &run_of("wasm", &["heap 1", "game 2"])), [""; 0]);
        assert_eq!(differences(&pinned, &run_of("wasm", &["heap 1", "game 3"])), ["  game 2  pinned\n  game 3  wasm"]);
        assert_eq!(differences(&pinned, &run_of("wasm", &["heap 1"])), ["  game 2  pinned\n  nothing  wasm"]);
        assert_eq!(differences(&run_of("pinned", &[]), &pinned).len(), 2);
    }
}
