//! Scenes with great differences of mass.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use fastrand::Rng;
use serde_json::Value;

use super::measure::{Measure, Region};
use super::parts::{Draft, With, between, capsule, cells, circle, dynamic, fixed, grid_size, hinge, rectangle};

/// About that of wood on wood.
const FRICTION: f64 = 0.6;

/// In metres, of the boxes that are knocked down.
const BOX_SIDE: f64 = 0.5;

/// In metres of floor on each side of those boxes. At twice the speed of a ball, one flies 150 m in five seconds.
const RUN_OUT: f64 = 200.0;

/// A circle, box or capsule with the density that gives it this mass, since the peers' runners read no masses.
fn weighing(mass: f64, shape: Value) -> Value {
    let [width, height, length, radius] =
        ["width", "height", "length", "radius"].map(|key| shape[key].as_f64().unwrap_or_default());
    shape.with("density", mass / (width * height + (2.0 * length + PI * radius) * radius))
}

fn wooden_box(name: String, position: [f64; 2], mass: f64) -> Value {
    dynamic(name, position, [weighing(mass, rectangle(BOX_SIDE, BOX_SIDE)).with("friction", FRICTION)])
}

/// Its top is y = 0, and it lies under everything from x = 0 to `width`.
fn floor(width: f64) -> Value {
    fixed("floor", [width / 2.0, -1.0], [rectangle(width + 2.0 * RUN_OUT, 2.0).with("friction", FRICTION)])
}

pub(super) fn heavy_ball(size: u32) -> Draft {
    /// In kg.
    const BOX_MASS: f64 = 1.0;
    /// In kg: about as much as all the boxes at the full size.
    const BALL_MASS: f64 = 500.0;
    /// In m/s: half a box in a step.
    const BALL_SPEED: f64 = 15.0;

    // A pyramid has base · (base + 1) / 2 boxes.
    let base = (2 * size).isqrt();
    let places = (0..base).flat_map(|row| (0..base - row).map(move |place| (row, place)));
    let boxes = places.map(|(row, place)| {
        let position = [f64::from(place) + f64::from(row) / 2.0, f64::from(row) + 0.5].map(|boxes| BOX_SIDE * boxes);
        wooden_box(format!("{row}_{place}"), position, BOX_MASS)
    });
    let ball = dynamic("ball", [-3.0, 1.5], [weighing(BALL_MASS, circle(1.0))]).with("velocity", [BALL_SPEED, 0.0]);
    let moving: Vec<_> = boxes.chain([ball]).collect();

    let measure = Measure::crowding(&moving, Region::Above { y: 0.0 });
    Draft::new(240, [vec![floor(BOX_SIDE * f64::from(base))], moving].concat(), measure)
}

pub(super) fn demolition(size: u32) -> Draft {
    const LINKS: u32 = 30;
    /// In metres.
    const LINK_LENGTH: f64 = 0.25;
    /// In metres.
    const BALL_RADIUS: f64 = 0.75;
    /// In kg.
    const LINK_MASS: f64 = 1.0;
    /// In kg: a thousand links.
    const BALL_MASS: f64 = 1000.0;
    /// In kg. At the full size the wall weighs as much as the ball.
    const BOX_MASS: f64 = 5.0;
    /// In metres, under the ball at the bottom of its swing if the chain keeps its length.
    const CLEARANCE: f64 = 0.75;

    // The chain starts level, to the left of its pin. Its parts meet the wall, and not each other.
    let height = LINK_LENGTH * f64::from(LINKS) + 2.0 * BALL_RADIUS + CLEARANCE;
    let pin = |index: u32| [-LINK_LENGTH * f64::from(index), height];
    let name = |index: u32| if index < LINKS { format!("link{index}") } else { "ball".to_owned() };
    let chain = (0..=LINKS).map(|index| {
        let (reach, shape) = if index < LINKS {
            (LINK_LENGTH / 2.0, weighing(LINK_MASS, capsule(LINK_LENGTH, 0.04)))
        } else {
            (BALL_RADIUS, weighing(BALL_MASS, circle(BALL_RADIUS)))
        };
        dynamic(name(index), [pin(index)[0] - reach, height], [shape.with("group", 2).with("mask", 1)])
    });
    let holder = |index: u32| index.checked_sub(1).map_or("jib".to_owned(), name);
    let hinges: Vec<_> = (0..=LINKS).map(|index| hinge(&holder(index), &name(index), pin(index))).collect();
    let jib = fixed("jib", pin(0), [circle(0.1).with("mask", 0)]);

    let (columns, rows) = grid_size(f64::from(size.saturating_sub(LINKS + 1)), 2.0);
    let wall = cells(columns, rows).map(|(column, row)| {
        let position = [2.0 * BALL_RADIUS + BOX_SIDE * f64::from(column), BOX_SIDE * (f64::from(row) + 0.5)];
        wooden_box(format!("{column}_{row}"), position, BOX_MASS)
    });

    let bodies: Vec<_> = [floor(BOX_SIDE * f64::from(columns)), jib].into_iter().chain(chain).chain(wall).collect();
    let measure = Measure::hinge_gap(&bodies, &hinges);
    Draft { constraints: hinges, ..Draft::new(300, bodies, measure) }
}

pub(super) fn lifelike_ragdolls(size: u32) -> Draft {
    const BODIES_EACH: u32 = 10;
    /// Each doll of a pit needs a collision group of its own, and there are 32.
    const DOLLS_IN_A_PIT: u32 = 20;
    /// In metres, from the middle of one wall to that of the next.
    const PIT_WIDTH: f64 = 6.0;
    /// In metres, between the dolls as they start. It is their height.
    const PITCH: f64 = 1.8;

    let dolls = size.div_ceil(BODIES_EACH);
    let pits = dolls.div_ceil(DOLLS_IN_A_PIT);
    let mut bodies = vec![floor(PIT_WIDTH * f64::from(pits))];
    let wall = |index: u32| fixed(format!("wall{index}"), [PIT_WIDTH * f64::from(index), 20.0], [rectangle(0.5, 40.0)]);
    bodies.extend((0..=pits).map(wall));
    let (mut random, mut hinges) = (Rng::with_seed(7), Vec::new());
    for doll in 0..dolls {
        let (pit, level) = (doll / DOLLS_IN_A_PIT, doll % DOLLS_IN_A_PIT);
        let x = PIT_WIDTH * (f64::from(pit) + 0.5) + between(&mut random, -1.5, 1.5);
        let (chest, angle) = ([x, 1.5 + PITCH * f64::from(level)], between(&mut random, 0.0, TAU));
        add_person(doll, chest, angle, 2 << level, &mut bodies, &mut hinges);
    }
    let measure = Measure::hinge_gap(&bodies, &hinges);
    Draft { constraints: hinges, ..Draft::new(600, bodies, measure) }
}

/// A figure of 66 kg with its arms spread, whose parts pass through all that is in its `group`.
fn add_person(doll: u32, [x, y]: [f64; 2], angle: f64, group: u32, bodies: &mut Vec<Value>, hinges: &mut Vec<Value>) {
    let (sin, cos) = libm::sincos(angle);
    let place = |[u, v]: [f64; 2]| [x + cos * u - sin * v, y + sin * u + cos * v];
    let name = |part: &str| format!("{doll}_{part}");
    // The shapes are turned and the bodies are not, as the measure of the hinges needs.
    let level = |length, radius| capsule(length, radius).with("angle", angle);
    let upright = |length, radius| capsule(length, radius).with("angle", angle + FRAC_PI_2);
    let mut add = |part: &str, at, shape, mass| {
        bodies.push(dynamic(name(part), place(at), [weighing(mass, shape).with("group", group).with("mask", !group)]));
    };
    let mut join = |a: &str, b: &str, at, limit: f64| {
        hinges.push(hinge(&name(a), &name(b), place(at)).with("limits", [-limit, limit]));
    };

    add("torso", [0.0, 0.0], upright(0.4, 0.12), 30.0);
    add("head", [0.0, 0.45], circle(0.11), 5.0);
    join("torso", "head", [0.0, 0.33], 0.6);
    for (side, sign) in [("left", -1.0), ("right", 1.0)] {
        let [thigh, shin, arm, forearm] = ["thigh", "shin", "arm", "forearm"].map(|limb| format!("{side}_{limb}"));
        add(&arm, [0.28 * sign, 0.22], level(0.22, 0.045), 2.0);
        add(&forearm, [0.56 * sign, 0.22], level(0.22, 0.04), 1.5);
        add(&thigh, [0.08 * sign, -0.5], upright(0.32, 0.06), 8.0);
        add(&shin, [0.08 * sign, -0.92], upright(0.32, 0.05), 4.0);
        join("torso", &arm, [0.14 * sign, 0.22], 1.5);
        join(&arm, &forearm, [0.42 * sign, 0.22], 1.2);
        join("torso", &thigh, [0.08 * sign, -0.3], 0.9);
        join(&thigh, &shin, [0.08 * sign, -0.71], 1.1);
    }
}
