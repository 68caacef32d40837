//! The pieces that scenes are written with. Lengths are in metres.

use std::f64::consts::TAU;

use fastrand::Rng;
use serde_json::{Value, json};

use super::measure::Measure;

/// In m/s².
const EARTH_GRAVITY: [f64; 2] = [0.0, -9.82];

/// A scene before it is written out.
pub(super) struct Draft {
    pub steps: u32,
    pub sleep: bool,
    pub gravity: [f64; 2],
    pub bodies: Vec<Value>,
    pub constraints: Vec<Value>,
    pub actions: Vec<Value>,
    pub measure: Measure,
    pub harmless_defect: f64,
}

impl Draft {
    /// Sleep starts off, so that it cannot hide creep or jitter.
    pub(super) fn new(steps: u32, bodies: Vec<Value>, measure: Measure) -> Self {
        Self {
            steps,
            sleep: false,
            gravity: EARTH_GRAVITY,
            bodies,
            constraints: Vec::new(),
            actions: Vec::new(),
            harmless_defect: measure.usual_harmless_defect(),
            measure,
        }
    }
}

/// Adds a key to a JSON object.
pub(super) trait With {
    fn with(self, key: &str, value: impl Into<Value>) -> Self;
}

impl With for Value {
    fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self[key] = value.into();
        self
    }
}

pub(super) fn circle(radius: f64) -> Value {
    json!({ "type": "circle", "radius": radius })
}

pub(super) fn rectangle(width: f64, height: f64) -> Value {
    json!({ "type": "box", "width": width, "height": height })
}

pub(super) fn capsule(length: f64, radius: f64) -> Value {
    json!({ "type": "capsule", "length": length, "radius": radius })
}

pub(super) fn regular_polygon(sides: u32, radius: f64) -> Value {
    json!({ "type": "convex", "vertices": ring(sides, radius) })
}

/// Evenly spaced points on a circle, counter-clockwise.
pub(super) fn ring(count: u32, radius: f64) -> Vec<[f64; 2]> {
    let directions = (0..count).map(|index| libm::sincos(TAU * f64::from(index) / f64::from(count)));
    directions.map(|(sin, cos)| [radius * cos, radius * sin]).collect()
}

pub(super) fn dynamic(name: impl Into<String>, position: [f64; 2], shapes: impl Into<Vec<Value>>) -> Value {
    json!({ "name": name.into(), "type": "dynamic", "position": position }).with("shapes", shapes.into())
}

pub(super) fn fixed(name: impl Into<String>, position: [f64; 2], shapes: impl Into<Vec<Value>>) -> Value {
    dynamic(name, position, shapes).with("type", "static")
}

/// A floor whose top is y = 0 and two walls, around a space centred on x = 0.
pub(super) fn bin(width: f64, height: f64) -> Vec<Value> {
    let wall = |name, side: f64| fixed(name, [side * (width / 2.0 + 1.0), height / 2.0], [rectangle(2.0, height)]);
    vec![fixed("floor", [0.0, -1.0], [rectangle(width + 4.0, 2.0)]), wall("left_wall", -1.0), wall("right_wall", 1.0)]
}

pub(super) fn hinge(body_a: &str, body_b: &str, anchor: [f64; 2]) -> Value {
    json!({ "type": "revolute", "body_a": body_a, "body_b": body_b, "anchor": anchor })
}

pub(super) fn kick(step: u32, body: String, impulse: [f64; 2]) -> Value {
    json!({ "step": step, "do": "apply_impulse", "body": body, "impulse": impulse })
}

/// The columns and rows of a grid of about `count` cells that is `aspect` times as wide as it is tall.
pub(super) fn grid_size(count: f64, aspect: f64) -> (u32, u32) {
    let rows = (count / aspect).sqrt().round().max(1.0);
    ((count / rows).round().max(1.0) as u32, rows as u32)
}

/// Every column and row of a grid, column by column.
pub(super) fn cells(columns: u32, rows: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..columns).flat_map(move |column| (0..rows).map(move |row| (column, row)))
}

/// Where item `index` of `count` stands in a row of unit pitch that is centred on zero.
pub(super) fn centered(index: u32, count: u32) -> f64 {
    f64::from(index) - f64::from(count - 1) / 2.0
}

pub(super) fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * random.f64()
}

/// Draws a `u32`, because a `usize` would be another draw on a 32-bit platform.
pub(super) fn one_of<T: Clone>(random: &mut Rng, items: &[T]) -> T {
    items[random.u32(..items.len() as u32) as usize].clone()
}
