//! The race of ray casts and shape casts, in a field of scattered shapes.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::runner::Runner;

/// Shapes along each side of the field, 3 m apart.
const SIDE: u32 = 100;
const PITCH: f64 = 3.0;

const RAYS: usize = 10_000;
const SQUARES: usize = 1000;

/// In metres. The peers' shape casts stop up to 5 mm short or long, and a slanting hit multiplies that.
const AGREEMENT: f64 = 0.05;

/// Prints a row for the rays and one for the shape casts, and says whether the engines agree on what is hit.
pub(crate) fn race(runners: &[Runner], folder: &Path) -> Result<bool> {
    let (scene, file, mut random) = (folder.join("field.json"), folder.join("casts.json"), Rng::with_seed(1));
    let (rays, squares) = (casts(&mut random, RAYS, 50.0), casts(&mut random, SQUARES, 20.0));
    std::fs::write(&scene, field(&mut random).to_string())?;
    std::fs::write(&file, json!({ "rays": rays, "squares": squares, "half_side": 0.25 }).to_string())?;
    let answer = |runner: &Runner| -> Result<[(f64, Vec<f64>); 2]> {
        let output = Command::new(&runner.program).arg("probe").args([&scene, &file]).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(serde_json::from_slice(&output.stdout)?)
    };
    let answers = runners.iter().map(|runner| answer(runner).with_context(|| format!("{} cannot cast", runner.name)));
    let answers = answers.collect::<Result<Vec<_>>>()?;

    println!("\nms in all, among {} shapes", SIDE * SIDE);
    let mut do_agree = true;
    for (kind, (name, casts)) in [("rays", rays), ("shape casts", squares)].into_iter().enumerate() {
        let [ours, box2d, rapier] = [0, 1, 2].map(|engine| &answers[engine][kind]);
        let differs = |&index: &usize| {
            let length = casts[index][1][0].hypot(casts[index][1][1]);
            [box2d, rapier].iter().all(|peer| (peer.1[index] - ours.1[index]).abs() * length > AGREEMENT)
        };
        let (label, odd) = (format!("{} {name}", casts.len()), (0..casts.len()).filter(differs).count());
        let speed_up = box2d.0.min(rapier.0) / ours.0;
        println!(
            "{label:16}{:9.3}{:9.3}{:9.3}{speed_up:9.2}x  {odd} agree with neither peer",
            ours.0, box2d.0, rapier.0
        );
        // A cast that grazes a corner may go either way.
        do_agree &= odd <= casts.len() / 200;
    }
    Ok(do_agree)
}

/// Static and sleeping shapes in turn, each within a metre of the middle of its cell.
fn field(random: &mut Rng) -> Value {
    let body = |cell: u32| {
        let size = 0.3 + 0.4 * random.f64();
        let shape = match random.u8(..4) {
            0 => json!({ "type": "circle", "radius": size }),
            1 => json!({ "type": "box", "width": 2.0 * size, "height": size }),
            2 => json!({ "type": "capsule", "length": size, "radius": 0.5 * size }),
            _ => {
                json!({ "type": "convex", "vertices": [[size, 0], [0.3, size], [-size, 0.3], [-size, -0.3], [0.3, -size]] })
            }
        };
        let position = [cell % SIDE, cell / SIDE].map(|index| PITCH * f64::from(index) + 0.4 * random.f64() - 0.2);
        let kind = if random.bool() { "static" } else { "dynamic" };
        json!({ "name": cell.to_string(), "type": kind, "position": position, "angle": 6.0 * random.f64(), "asleep": true, "shapes": [shape] })
    };
    let bodies: Vec<_> = (0..SIDE * SIDE).map(body).collect();
    json!({ "world": { "gravity": [0, 0], "steps": 1, "sleep": true }, "bodies": bodies, "constraints": [], "actions": [] })
}

/// Each starts at the corner of a cell, clear of all shapes, since the engines differ on starts inside one.
fn casts(random: &mut Rng, count: usize, length: f64) -> Vec<[[f64; 2]; 2]> {
    let cast = |_| {
        let (start, angle) =
            ([(); 2].map(|()| PITCH * (f64::from(random.u32(..SIDE)) + 0.5)), std::f64::consts::TAU * random.f64());
        [start, [length * angle.cos(), length * angle.sin()]]
    };
    (0..count).map(cast).collect()
}
