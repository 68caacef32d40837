//! Scenes in which nearly everything moves fast, so that finding and measuring pairs is most of a step.

use fastrand::Rng;
use serde_json::{Value, json};

use super::jointed::add_ragdoll;
use super::measure::{Measure, Region};
use super::parts::{
    Draft, With, between, bin, capsule, cells, centered, circle, dynamic, fixed, grid_size, one_of, rectangle,
    regular_polygon, ring,
};

/// After the benchmark of that name in Erin Catto's Box2D, which has the same sizes, but starts with its pieces overlapping.
pub(super) fn spinner(size: u32) -> Draft {
    /// In metres: the room that each kind of piece starts with in its row, and the height of a row.
    const WIDTHS: [f64; 3] = [1.0, 0.7, 0.7];
    const HEIGHT: f64 = 0.701;
    const FULL_SIZE: f64 = 6076.0;

    let radius = 40.0 * (f64::from(size) / FULL_SIZE).sqrt().max(0.25);
    let rim = ring((9.0 * radius) as u32, radius);
    let bowl = fixed("bowl", [0.0, 0.0], [json!({ "type": "chain", "vertices": rim, "loop": true, "friction": 0.1 })]);
    let axle = [0.0, -0.5 * radius];
    let blade = dynamic("blade", axle, [rectangle(1.2, radius).with("friction", 0.0)]);
    let motor = json!({ "speed": 5.0, "max_force": 1e12 });
    let drive = json!({ "type": "revolute", "body_b": "blade", "anchor": axle, "motor": motor });

    let kinds = [capsule(0.5, 0.25), circle(0.35), rectangle(0.7, 0.7)]
        .map(|shape| shape.with("friction", 0.1).with("restitution", 0.1).with("density", 0.25));
    let (mut pieces, mut left, mut y) = (Vec::new(), -radius, radius);
    while pieces.len() < size as usize {
        let kind = pieces.len() % kinds.len();
        let x = left + 0.5 * WIDTHS[kind];
        if libm::hypot(x, y) < radius - 0.6 && (x.abs() > 1.1 || y > 0.5) {
            pieces.push(dynamic(format!("piece{}", pieces.len()), [x, y], [kinds[kind].clone()]));
        }
        (left, y) = if x < radius { (x + 0.5 * WIDTHS[kind] + 0.001, y) } else { (-radius, y - HEIGHT) };
    }
    let measure = Measure::crowding(&pieces, Region::Disc { radius });
    Draft { sleep: true, constraints: vec![drive], ..Draft::new(300, [vec![bowl, blade], pieces].concat(), measure) }
}

pub(super) fn compounds(size: u32) -> Draft {
    /// In metres, between the bodies as they start: just wider than the widest.
    const PITCH: f64 = 1.3;

    let ball = |x: f64| circle(0.2).with("position", [x, 0.0]);
    let kinds: [Vec<Value>; 3] = [
        vec![rectangle(0.8, 0.15), ball(-0.4), ball(0.4)],
        vec![rectangle(1.0, 0.25), rectangle(0.25, 1.0)],
        vec![rectangle(0.9, 0.25), rectangle(0.25, 0.6).with("position", [0.325, 0.3])],
    ];
    let ((columns, rows), mut random) = (grid_size(f64::from(size), 3.0), Rng::with_seed(7));
    let bodies = cells(columns, rows).map(|(column, row)| {
        let place = [PITCH * centered(column, columns), PITCH * f64::from(row + 1)];
        dynamic(format!("{column}_{row}"), place, one_of(&mut random, &kinds))
            .with("angle", between(&mut random, -3.0, 3.0))
    });
    let (bodies, width): (Vec<_>, _) = (bodies.collect(), PITCH * f64::from(columns) + 1.0);
    let measure = Measure::crowding(&bodies, Region::Room { width, height: f64::INFINITY });
    Draft::new(300, [bin(width, PITCH * f64::from(rows + 2)), bodies].concat(), measure)
}

/// Stones of three kinds on a grid that is centred on `middle`.
fn gravel((columns, rows): (u32, u32), middle: [f64; 2]) -> Vec<Value> {
    let kinds = [circle(0.25), rectangle(0.4, 0.4), regular_polygon(6, 0.27)].map(|shape| shape.with("friction", 0.5));
    let mut random = Rng::with_seed(8);
    let stone = |(column, row)| {
        let x = middle[0] + GRAVEL_PITCH * centered(column, columns) + between(&mut random, -0.01, 0.01);
        dynamic(
            format!("{column}_{row}"),
            [x, middle[1] + GRAVEL_PITCH * centered(row, rows)],
            [one_of(&mut random, &kinds)],
        )
    };
    cells(columns, rows).map(stone).collect()
}

/// In metres, between stones as they start: just wider than the widest.
const GRAVEL_PITCH: f64 = 0.57;

pub(super) fn drum(size: u32) -> Draft {
    const STAVES: u32 = 48;
    const STAVES_PER_VANE: usize = 6;

    let grid = grid_size(f64::from(size), 1.0);
    let (stones, radius) = (gravel(grid, [0.0, 0.0]), 0.75 * GRAVEL_PITCH * f64::from(grid.0.max(grid.1)) + 3.0);
    let mut parts = Vec::new();
    for (index, [x, y]) in ring(STAVES, radius).into_iter().enumerate() {
        let part = |shape: Value| shape.with("position", [x, y]).with("angle", libm::atan2(y, x)).with("friction", 0.5);
        parts.push(part(rectangle(1.0, 7.0 * radius / f64::from(STAVES))));
        parts.extend(index.is_multiple_of(STAVES_PER_VANE).then(|| part(rectangle(4.0, 0.5))));
    }
    // At this speed the stones ride half way up, and cascade.
    let drum =
        dynamic("drum", [0.0, 0.0], parts).with("type", "kinematic").with("angular_velocity", 1.5 / radius.sqrt());
    let measure = Measure::crowding(&stones, Region::Disc { radius });
    Draft::new(400, [vec![drum], stones].concat(), measure)
}

pub(super) fn plough(size: u32) -> Draft {
    const STEPS: u32 = 400;

    let grid = grid_size(f64::from(size), 16.0);
    let [width, depth] = [grid.0, grid.1].map(|count| GRAVEL_PITCH * f64::from(count));
    let stones = gravel(grid, [0.0, 0.5 * depth]);
    // It crosses half of the heap.
    let blade = rectangle(0.5, depth + 2.0).with("angle", 0.5).with("friction", 0.2);
    let plough = dynamic("plough", [-0.5 * (width + depth) - 1.0, 0.5 * depth + 1.5], [blade])
        .with("type", "kinematic")
        .with("velocity", [30.0 * (width + depth) / f64::from(STEPS), 0.0]);
    let room = width + 2.0 * depth + 8.0;
    let measure = Measure::crowding(&stones, Region::Room { width: room, height: f64::INFINITY });
    Draft { sleep: true, ..Draft::new(STEPS, [bin(room, 8.0 * depth + 8.0), vec![plough], stones].concat(), measure) }
}

pub(super) fn shelves(size: u32) -> Draft {
    const BODIES_EACH: f64 = 11.0;
    const DOLLS_PER_SHELF: u32 = 5;
    /// In metres: from one shelf to the next above it, and from one doll to the next beside it.
    const PITCH: [f64; 2] = [8.0, 2.0];

    let (columns, shelves) = grid_size(f64::from(size) / BODIES_EACH / 2.0, f64::from(DOLLS_PER_SHELF));
    let (mut bodies, mut hinges, mut random) = (Vec::new(), Vec::new(), Rng::with_seed(9));
    let tile_count = 4 * columns + 40;
    for shelf in 0..shelves {
        let tile = |index| rectangle(0.5, 0.5).with("position", [0.5 * centered(index, tile_count), 0.0]);
        let height = PITCH[0] * f64::from(shelf);
        bodies.push(fixed(
            format!("shelf{shelf}"),
            [0.0, height - 0.25],
            (0..tile_count).map(tile).collect::<Vec<_>>(),
        ));
        for (column, level) in cells(columns, 2) {
            let x = PITCH[1] * centered(column, columns) + between(&mut random, -0.2, 0.2);
            let y = height + 2.5 * f64::from(level) + between(&mut random, 2.0, 2.5);
            add_ragdoll(&format!("{shelf}_{column}_{level}"), [x, y], &mut bodies, &mut hinges);
        }
    }
    let measure = Measure::hinge_gap(&bodies, &hinges);
    Draft { sleep: true, constraints: hinges, ..Draft::new(240, bodies, measure) }
}
