//! Scenes of loose bodies in a container.

use fastrand::Rng;
use serde_json::json;

use super::measure::{Measure, Region};
use super::parts::{
    Draft, With, between, bin, capsule, cells, centered, circle, dynamic, fixed, grid_size, one_of, rectangle,
    regular_polygon, ring,
};

pub(super) fn tumbler(size: u32) -> Draft {
    /// In metres, between the boxes as they start.
    const PITCH: f64 = 0.4;
    /// In kg/m²: the drum far outweighs its load.
    const DRUM_DENSITY: f64 = 50.0;

    let (columns, rows) = grid_size(f64::from(size), 1.0);
    let place = |index, count| PITCH * (f64::from(index) - f64::from(count) / 2.0);
    let boxes = cells(columns, rows).map(|(column, row)| {
        let shape = rectangle(0.25, 0.25).with("friction", 0.6);
        dynamic(format!("{column}_{row}"), [place(column, columns), place(row, rows)], [shape])
    });
    let boxes: Vec<_> = boxes.collect();

    let reach = PITCH * f64::from(columns.max(rows)) / 2.0 + 1.0;
    let sides = [-reach, reach].map(|x| rectangle(1.0, 2.0 * reach).with("position", [x, 0.0]));
    let ends = [-reach, reach].map(|y| rectangle(2.0 * reach, 1.0).with("position", [0.0, y]));
    let walls: Vec<_> = sides.into_iter().chain(ends).map(|wall| wall.with("density", DRUM_DENSITY)).collect();
    let motor = json!({ "speed": 0.45, "max_force": 1e8 });
    let axle = json!({ "type": "revolute", "body_b": "drum", "anchor": [0.0, 0.0], "motor": motor });

    let measure = Measure::crowding(&boxes, Region::Disc { radius: 1.4 * reach });
    let bodies = [vec![dynamic("drum", [0.0, 0.0], walls)], boxes].concat();
    Draft { constraints: vec![axle], ..Draft::new(600, bodies, measure) }
}

pub(super) fn mixer(size: u32) -> Draft {
    /// In metres, between the pieces as they start: just wider than the widest.
    const PITCH: f64 = 0.72;
    /// In metres. A smaller bowl would be mostly paddle and margin.
    const SMALLEST_RADIUS: f64 = 8.0;

    // This radius leaves a large bowl about half full.
    let radius = (0.4 * f64::from(size)).sqrt().max(SMALLEST_RADIUS);
    let rim = json!({ "type": "chain", "vertices": ring((6.0 * radius) as u32, radius), "loop": true });
    let bowl = fixed("bowl", [0.0, 0.0], [rim.with("friction", 0.1)]);
    let paddle = dynamic("paddle", [0.0, -radius / 2.0], [rectangle(1.0, 0.8 * radius).with("friction", 0.0)])
        .with("type", "kinematic")
        .with("angular_velocity", 1.5);

    let kinds =
        [circle(0.3), capsule(0.3, 0.18), rectangle(0.5, 0.5), regular_polygon(5, 0.33), regular_polygon(7, 0.33)]
            .map(|shape| shape.with("friction", 0.1).with("restitution", 0.1));
    let span = 2 * (radius / PITCH) as u32 + 1;
    let spots = cells(span, span).map(|(row, column)| [column, row].map(|index| PITCH * centered(index, span)));
    let clear_spots = spots.filter(|&[x, y]| libm::hypot(x, y) < radius - 1.5 && x.abs() > 1.2);
    let mut random = Rng::with_seed(1);
    let piece = |(index, spot)| dynamic(format!("piece{index}"), spot, [one_of(&mut random, &kinds)]);
    let pieces: Vec<_> = (0..size).zip(clear_spots).map(piece).collect();

    let measure = Measure::crowding(&pieces, Region::Disc { radius });
    Draft::new(400, [vec![bowl, paddle], pieces].concat(), measure)
}

pub(super) fn ball_pit(size: u32) -> Draft {
    /// In metres, between the balls as they start: just wider than the widest.
    const PITCH: f64 = 0.55;

    let (columns, rows) = grid_size(f64::from(size), 4.0);
    let mut random = Rng::with_seed(2);
    let balls = cells(columns, rows).map(|(column, row)| {
        // Without the nudge, each column would balance.
        let x = PITCH * centered(column, columns) + between(&mut random, -0.02, 0.02);
        let shape = circle(between(&mut random, 0.18, 0.25));
        dynamic(format!("{column}_{row}"), [x, 0.5 + PITCH * f64::from(row)], [shape])
    });
    let balls: Vec<_> = balls.collect();

    let width = PITCH * f64::from(columns) + 1.0;
    let measure = Measure::crowding(&balls, Region::Room { width, height: f64::INFINITY });
    Draft::new(300, [bin(width, 1.2 * f64::from(rows)), balls].concat(), measure)
}
