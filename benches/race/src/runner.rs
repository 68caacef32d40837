//! Runs a scene file on one engine, and reads what it prints.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use jostle2d_testkit::scenes::BodyState;
use serde::Deserialize;

/// A program that has the `run` command of `jostle`.
pub(crate) struct Runner {
    pub name: String,
    pub program: PathBuf,
    /// The value of `--solver`, which only jostle takes.
    pub solver: Option<String>,
}

pub(crate) struct Run {
    /// The mean time of a step.
    pub step_ms: f64,
    /// The longest step but for the first, where the runner tells that apart.
    pub slowest_ms: f64,
    pub bodies: Vec<BodyState>,
}

impl Runner {
    pub(crate) fn run(&self, scene: &Path, threads: u16) -> Result<Run> {
        let mut command = Command::new(&self.program);
        command.arg("run").arg(scene).args(["--json", "--threads", &threads.to_string()]);
        command.args(self.solver.iter().flat_map(|solver| ["--solver", solver]));
        let output = command.output().with_context(|| format!("cannot start {}", self.program.display()))?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{} failed with {}: {}", self.name, output.status, complaint.trim());
        parse(&String::from_utf8_lossy(&output.stdout)).with_context(|| format!("cannot read {}'s result", self.name))
    }
}

#[derive(Deserialize)]
struct Frame {
    bodies: Vec<Body>,
}

#[derive(Deserialize)]
struct Body {
    name: String,
    position: [f64; 2],
    angle: f64,
    velocity: [f64; 2],
}

#[derive(Deserialize)]
struct LastLine {
    summary: Summary,
}

#[derive(Deserialize)]
struct Summary {
    steps: f64,
    step_ms_total: f64,
    #[serde(default)]
    step_ms_max_after_first: f64,
}

fn parse(output: &str) -> Result<Run> {
    // Box2D prints warnings among the results, and not always on lines of their own.
    let mut objects = output.lines().rev().filter_map(|line| Some(&line[line.find('{')?..]));
    let LastLine { summary } = serde_json::from_str(objects.next().context("it has no summary")?)?;
    let Frame { bodies } = serde_json::from_str(objects.next().context("it has no frame")?)?;
    let bodies = bodies.into_iter().map(|body| BodyState::new(body.name, body.position, body.angle, body.velocity));
    Ok(Run {
        step_ms: summary.step_ms_total / summary.steps,
        slowest_ms: summary.step_ms_max_after_first,
        bodies: bodies.collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAME: &str = r#"{"step":4,"bodies":[{"name":"ball","position":[1,2],"angle":3,"velocity":[4,5]}]}"#;
    const SUMMARY: &str = r#"{"summary":{"steps":4,"step_ms_total":10}}"#;

    #[test]
    fn reads_the_last_frame_among_warnings() {
        let run = parse(&format!("{{\"bodies\":[]}}\nunstable: {FRAME}\n{SUMMARY}\nleak\n")).unwrap();
        assert_eq!(run.step_ms, 2.5);
        assert_eq!(run.bodies, [BodyState::new("ball", [1.0, 2.0], 3.0, [4.0, 5.0])]);
    }

    #[test]
    fn refuses_missing_lines_and_numbers() {
        for output in ["", FRAME, SUMMARY, &format!("{}\n{SUMMARY}", FRAME.replace('3', "null"))] {
            assert!(parse(output).is_err(), "{output}");
        }
    }
}
