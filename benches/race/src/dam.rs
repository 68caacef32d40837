//! The race of a dam break, against Salva.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::runner::Runner;

/// In metres. The column is 100 points high, and its tank three times as wide as it is.
const SPACING: f64 = 0.05;
const ROWS: u32 = 100;
const COLUMNS: u32 = 200;

const STEPS: u32 = 180;
const EVERY: &str = "20";

/// Salva gets the fewest of these with which it holds its water as well as jostle does, or else the last.
const SUBSTEPS: [&str; 4] = ["4", "8", "16", "24"];

/// In spacings: the radius within which a point's neighbours are counted.
const REACH: f64 = 4.0;

struct Outcome {
    step_ms: f64,
    /// The greatest share of its volume that the fluid had lost in a frame: by being squeezed, and through the walls.
    loss: f64,
}

/// Prints a row for each run, and says whether jostle lost no more volume than Salva in the run that counts.
pub(crate) fn race(jostle: &Runner, salva: &Runner, folder: &Path) -> Result<bool> {
    let file = folder.join("dam_break.json");
    std::fs::write(&file, scene().to_string())?;
    let ours = outcome(Command::new(&jostle.program).arg("run").arg(&file).args(["--json", "--every", EVERY]))?;
    println!("\na dam break of {} points, on one thread", ROWS * COLUMNS);
    println!("{:24}{:9.3} ms{:7.2}% lost", "jostle", ours.step_ms, 100.0 * ours.loss);
    for substeps in SUBSTEPS {
        let theirs = outcome(Command::new(&salva.program).arg(&file).args([substeps, EVERY]))?;
        let (label, speed_up) = (format!("salva, {substeps} sub-steps"), theirs.step_ms / ours.step_ms);
        println!("{label:24}{:9.3} ms{:7.2}% lost{speed_up:9.2}x", theirs.step_ms, 100.0 * theirs.loss);
        if theirs.loss < ours.loss {
            return Ok(substeps != SUBSTEPS[0]);
        }
    }
    Ok(true)
}

fn width() -> f64 {
    3.0 * SPACING * f64::from(COLUMNS)
}

fn scene() -> Value {
    let place = |index: u32| [index % COLUMNS, index / COLUMNS].map(|count| SPACING * (f64::from(count) + 0.5));
    let (points, top): (Vec<_>, _) = ((0..ROWS * COLUMNS).map(place).collect(), 6.0 * SPACING * f64::from(ROWS));
    let tank = json!({ "type": "chain", "vertices": [[0.0, top], [0.0, 0.0], [width(), 0.0], [width(), top]] });
    json!({
        "world": { "steps": STEPS, "sleep": false },
        "bodies": [{ "type": "static", "shapes": [tank] }],
        "particles": [{ "points": points, "radius": 0.5 * SPACING, "fluid": { "density": 1000 } }],
    })
}

fn outcome(command: &mut Command) -> Result<Outcome> {
    let output = command.output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    let mut lines =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter().collect::<Result<Vec<Value>, _>>()?;
    let total = lines.pop().and_then(|last| last["summary"]["step_ms_total"].as_f64()).context("it has no summary")?;
    let frames = lines
        .iter_mut()
        .map(|frame| serde_json::from_value(frame["particles"][0]["points"].take()).unwrap_or_default());
    Ok(Outcome {
        step_ms: total / f64::from(STEPS),
        loss: frames.map(|points: Vec<_>| loss(&points)).fold(0.0, f64::max),
    })
}

/// A point's area is one over the density of the points round it, by a kernel that neither engine uses. Spray gains nothing.
fn loss(points: &[[f64; 2]]) -> f64 {
    let (reach, mut cells) = (REACH * SPACING, HashMap::<_, Vec<[f64; 2]>>::new());
    let cell = |point: [f64; 2]| point.map(|coordinate| (coordinate / reach).floor() as i64);
    let inside = || points.iter().filter(|[x, y]| (-reach..width() + reach).contains(x) && *y > -reach);
    inside().for_each(|&point| cells.entry(cell(point)).or_default().push(point));
    let area = |point: &[f64; 2]| {
        let [column, row] = cell(*point);
        let near = (0..9).filter_map(|index| cells.get(&[column + index % 3 - 1, row + index / 3 - 1])).flatten();
        let weight = |other: &[f64; 2]| {
            (1.0 - ((other[0] - point[0]).hypot(other[1] - point[1]) / reach).powi(2)).max(0.0).powi(3)
        };
        (std::f64::consts::PI * REACH * REACH / 4.0 / near.map(weight).sum::<f64>()).min(1.0)
    };
    1.0 - inside().map(area).sum::<f64>() / f64::from(ROWS * COLUMNS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_loss_is_what_has_been_squeezed_out_or_has_leaked() {
        let points: Vec<[f64; 2]> = serde_json::from_value(scene()["particles"][0]["points"].take()).unwrap();
        let squeezed: Vec<_> = points.iter().map(|&[x, y]| [x, 0.9 * y]).collect();
        assert!(loss(&points) < 0.002 && (loss(&squeezed) - 0.1).abs() < 0.01);
        assert!((loss(&points[..15_000]) - 0.25).abs() < 0.002);
    }
}
