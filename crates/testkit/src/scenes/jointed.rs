//! Scenes of hinged bodies.

use std::f64::consts::FRAC_PI_2;

use fastrand::Rng;
use serde_json::{Value, json};

use super::measure::Measure;
use super::parts::{Draft, With, between, bin, capsule, cells, centered, circle, dynamic, fixed, grid_size, hinge};

pub(super) fn joint_grid(size: u32) -> Draft {
    /// How many balls of the top row are pinned on each side of the middle one.
    const PINS_EACH_SIDE: u32 = 3;

    // A single row could be all pins.
    let (columns, rows) = grid_size(f64::from(size.max(4)), 1.0);
    let name = |column: u32, row: u32| format!("{column}_{row}");
    let is_pinned = |column: u32, row: u32| row == 0 && column.abs_diff(columns / 2) <= PINS_EACH_SIDE;
    let (mut bodies, mut hinges) = (Vec::new(), Vec::new());
    for (column, row) in cells(columns, rows) {
        let (ball, x, y) = (name(column, row), f64::from(column), -f64::from(row));
        let shapes = [circle(0.4).with("group", 2).with("mask", 1)];
        bodies.push(if is_pinned(column, row) { fixed(&ball, [x, y], shapes) } else { dynamic(&ball, [x, y], shapes) });
        if row > 0 {
            hinges.push(hinge(&name(column, row - 1), &ball, [x, y + 0.5]));
        }
        if column > 0 && !(is_pinned(column, row) && is_pinned(column - 1, row)) {
            hinges.push(hinge(&name(column - 1, row), &ball, [x - 0.5, y]));
        }
    }
    let measure = Measure::hinge_gap(&bodies, &hinges);
    Draft { constraints: hinges, ..Draft::new(200, bodies, measure) }
}

pub(super) fn ragdolls(size: u32) -> Draft {
    const BODIES_EACH: f64 = 11.0;

    let (columns, rows) = grid_size(f64::from(size) / BODIES_EACH, 7.5);
    let mut random = Rng::with_seed(3);
    let mut bodies = bin(f64::from(columns) + 1.0, 3.75 * f64::from(rows));
    let mut hinges = Vec::new();
    for (column, row) in cells(columns, rows) {
        let feet = [centered(column, columns) + between(&mut random, -0.2, 0.2), 0.5 + 2.1 * f64::from(row)];
        add_ragdoll(&format!("{column}_{row}"), feet, &mut bodies, &mut hinges);
    }
    let measure = Measure::hinge_gap(&bodies, &hinges);
    Draft { constraints: hinges, ..Draft::new(300, bodies, measure) }
}

/// A figure 1.8 m tall, standing at `[x, y]`.
pub(super) fn add_ragdoll(doll: &str, [x, y]: [f64; 2], bodies: &mut Vec<Value>, hinges: &mut Vec<Value>) {
    /// In N·m. A weak motor at rest is friction in the joint.
    const JOINT_FRICTION: f64 = 0.02;

    let name = |part: &str| format!("{doll}_{part}");
    let upright = |length, radius| capsule(length, radius).with("angle", FRAC_PI_2);
    let mut add = |part: &str, [dx, dy]: [f64; 2], shape| bodies.push(dynamic(name(part), [x + dx, y + dy], [shape]));
    let mut join = |a: &str, b: &str, [dx, dy]: [f64; 2], limits: [f64; 2]| {
        let motor = json!({ "speed": 0.0, "max_force": JOINT_FRICTION });
        hinges.push(hinge(&name(a), &name(b), [x + dx, y + dy]).with("limits", limits).with("motor", motor));
    };

    add("hip", [0.0, 1.0], upright(0.1, 0.11));
    add("chest", [0.0, 1.35], upright(0.2, 0.11));
    add("head", [0.0, 1.7], circle(0.11));
    join("hip", "chest", [0.0, 1.15], [-0.5, 0.5]);
    join("chest", "head", [0.0, 1.57], [-0.6, 0.6]);
    for (side, sign) in [("left", -1.0), ("right", 1.0)] {
        let [thigh, shin, arm, forearm] = ["thigh", "shin", "arm", "forearm"].map(|limb| format!("{side}_{limb}"));
        let (leg_x, arm_x) = (0.08 * sign, 0.19 * sign);
        add(&thigh, [leg_x, 0.68], upright(0.26, 0.06));
        add(&shin, [leg_x, 0.27], upright(0.28, 0.05));
        add(&arm, [arm_x, 1.32], upright(0.2, 0.04));
        add(&forearm, [arm_x, 1.02], upright(0.2, 0.04));
        join("hip", &thigh, [leg_x, 0.88], [-1.0, 1.0]);
        join(&thigh, &shin, [leg_x, 0.48], [-1.6, 0.0]);
        join("chest", &arm, [arm_x, 1.46], [-2.0, 2.0]);
        join(&arm, &forearm, [arm_x, 1.17], [0.0, 2.0]);
    }
}
