//! Scenes of neatly stacked boxes.

use serde_json::Value;

use super::measure::Measure;
use super::parts::{Draft, With, cells, centered, dynamic, fixed, grid_size, rectangle};

/// About that of wood on wood.
const STACK_FRICTION: f64 = 0.6;

/// Unit boxes, with the middle of the bottom edge at `[x, y]`.
fn pyramid(index: u32, base: u32, [x, y]: [f64; 2]) -> impl Iterator<Item = Value> {
    (0..base).flat_map(move |row| {
        (0..base - row).map(move |place| {
            let position = [x + centered(place, base - row), y + f64::from(row) + 0.5];
            dynamic(format!("{index}_{row}_{place}"), position, [rectangle(1.0, 1.0).with("friction", STACK_FRICTION)])
        })
    })
}

pub(super) fn large_pyramid(size: u32) -> Draft {
    /// In metres. The top box sinks by the sum of the overlaps of up to a hundred rows.
    const HARMLESS_DRIFT: f64 = 0.05;

    // A pyramid has base · (base + 1) / 2 boxes.
    let base = (2 * size).isqrt();
    let slab = rectangle(2.0 * f64::from(base), 2.0).with("friction", STACK_FRICTION);
    let mut bodies = vec![fixed("floor", [0.0, -1.0], [slab])];
    bodies.extend(pyramid(0, base, [0.0, 0.0]));
    let measure = Measure::drift(&bodies);
    Draft { harmless_defect: HARMLESS_DRIFT, ..Draft::new(300, bodies, measure) }
}

pub(super) fn many_pyramids(size: u32) -> Draft {
    const BASE: u32 = 10;
    const BOXES_EACH: u32 = BASE * (BASE + 1) / 2;
    /// In metres, which leaves one between neighbours.
    const PITCH: f64 = BASE as f64 + 1.0;

    let (columns, rows) = grid_size(f64::from(size) / f64::from(BOXES_EACH), 1.0);
    let mut bodies = Vec::new();
    for row in 0..rows {
        let y = f64::from(row) * PITCH;
        let shelf = rectangle(f64::from(columns) * PITCH + 2.0, 0.5).with("friction", STACK_FRICTION);
        bodies.push(fixed(format!("shelf{row}"), [0.0, y - 0.25], [shelf]));
        for column in 0..columns {
            bodies.extend(pyramid(row * columns + column, BASE, [centered(column, columns) * PITCH, y]));
        }
    }
    let measure = Measure::drift(&bodies);
    Draft::new(100, bodies, measure)
}

pub(super) fn smash(size: u32) -> Draft {
    /// In metres.
    const BRICK_SIDE: f64 = 0.4;
    /// In m/s: more than a brick's width in a step.
    const RAM_SPEED: f64 = 40.0;

    let (columns, rows) = grid_size(f64::from(size), 1.5);
    let ram_side = BRICK_SIDE * (f64::from(rows) / 4.0).max(1.0);
    let wall_x = 26.0 + ram_side / 2.0;
    let ram = dynamic("ram", [0.0, 0.0], [rectangle(ram_side, ram_side).with("density", 8.0)]);
    let mut bodies = vec![ram.with("velocity", [RAM_SPEED, 0.0])];
    bodies.extend(cells(columns, rows).map(|(column, row)| {
        let position = [wall_x + BRICK_SIDE * f64::from(column), BRICK_SIDE * (f64::from(row) - f64::from(rows) / 2.0)];
        dynamic(format!("{column}_{row}"), position, [rectangle(BRICK_SIDE, BRICK_SIDE)]).with("asleep", true)
    }));
    let measure = Measure::momentum(&bodies);
    Draft { sleep: true, gravity: [0.0, 0.0], ..Draft::new(200, bodies, measure) }
}
