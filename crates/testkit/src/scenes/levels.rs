//! Scenes that run like a game: sleep is on, and things happen to the world as it goes.

use fastrand::Rng;
use serde_json::json;

use super::measure::{Measure, Region};
use super::parts::{
    Draft, With, between, bin, capsule, centered, circle, dynamic, fixed, kick, one_of, rectangle, regular_polygon,
};

/// Anywhere above the underside of a floor one metre thick.
const ABOVE_FLOOR: Region = Region::Above { y: -1.0 };

pub(super) fn debris(size: u32) -> Draft {
    const STEPS: u32 = 600;
    /// In steps.
    const LIFE: u32 = 240;
    /// In metres, from one drop to the next. A prime, so that the drops visit every metre before they repeat.
    const STRIDE: u32 = 37;
    /// In metres of floor on each side, for pieces that roll away.
    const MARGIN: u32 = 50;

    let width = (size / 12).max(4);
    let width = width + u32::from(width.is_multiple_of(STRIDE));
    let tile_count = width + 2 * MARGIN + 1;
    let tile = |index| rectangle(1.0, 1.0).with("position", [centered(index, tile_count), 0.0]);
    let tiles = fixed("tiles", [0.0, -0.5], (0..tile_count).map(tile).collect::<Vec<_>>());

    let mut random = Rng::with_seed(4);
    let (mut pieces, mut actions) = (Vec::new(), Vec::new());
    for index in 0..(size * STEPS).div_ceil(LIFE) {
        let step = index * LIFE / size;
        let x = f64::from(index * STRIDE % width) - f64::from(width) / 2.0;
        let stem = rectangle(0.2, 0.6).with("position", [between(&mut random, -0.3, 0.3), 0.2]);
        let piece = dynamic(format!("piece{index}"), [x, 12.0], [rectangle(0.8, 0.2), stem])
            .with("angle", between(&mut random, -3.0, 3.0))
            .with("velocity", [0.0, -5.0]);
        actions.push(json!({ "step": step, "do": "add_body", "body": piece }));
        pieces.push(piece);
        if let Some(oldest) = index.checked_sub(size) {
            actions.push(json!({ "step": step, "do": "remove_body", "body": format!("piece{oldest}") }));
        }
    }
    Draft { sleep: true, actions, ..Draft::new(STEPS, vec![tiles], Measure::crowding(&pieces, ABOVE_FLOOR)) }
}

pub(super) fn quiet_level(size: u32) -> Draft {
    const STEPS: u32 = 3000;
    const STACK_HEIGHT: u32 = 4;
    /// The columns at each end that get no kick, so that no box leaves the level.
    const CALM_COLUMNS: u32 = 2;
    /// In steps, on average, between two kicks of the same stack.
    const STEPS_BETWEEN_KICKS: u32 = 16_000;

    let stacks = (size / STACK_HEIGHT).max((2 * CALM_COLUMNS + 1).pow(2));
    let columns = stacks.isqrt();
    let place =
        |stack: u32, height: f64| [6.0 * f64::from(stack % columns), 12.0 * f64::from(stack / columns) + height];
    let ledges = (0..stacks).map(|stack| fixed(format!("ledge{stack}"), place(stack, -0.5), [rectangle(6.0, 1.0)]));
    let boxes = (0..stacks * STACK_HEIGHT).map(|index| {
        let (stack, level) = (index / STACK_HEIGHT, index % STACK_HEIGHT);
        let position = place(stack, f64::from(level) + 0.5);
        dynamic(format!("{stack}_{level}"), position, [rectangle(1.0, 1.0)]).with("asleep", true)
    });
    let boxes: Vec<_> = boxes.collect();

    let is_inner = |stack: &u32| (CALM_COLUMNS..columns - CALM_COLUMNS).contains(&(stack % columns));
    let inner_stacks: Vec<_> = (0..stacks - columns).filter(is_inner).collect();
    let mut random = Rng::with_seed(5);
    let kick_a_top =
        |step| kick(step, format!("{}_{}", one_of(&mut random, &inner_stacks), STACK_HEIGHT - 1), [1.5, 3.0]);
    let actions = (0..STEPS).step_by(STEPS_BETWEEN_KICKS.div_ceil(stacks) as usize).map(kick_a_top).collect();

    let measure = Measure::crowding(&boxes, ABOVE_FLOOR);
    Draft { sleep: true, actions, ..Draft::new(STEPS, ledges.chain(boxes).collect(), measure) }
}

pub(super) fn small_game(size: u32) -> Draft {
    const STEPS: u32 = 6000;
    /// In steps, on average, between two kicks of the same body.
    const STEPS_BETWEEN_KICKS: u32 = 450;

    let columns = (size * 3 / 2).isqrt();
    let (width, height) = (f64::from(columns) + 5.0, f64::from(size / columns) + 20.0);
    let mut room = bin(width, height);
    room.push(fixed("lid", [0.0, height + 1.0], [rectangle(width + 4.0, 2.0)]));

    let kinds =
        [circle(0.4).with("restitution", 0.4), rectangle(0.8, 0.6), capsule(0.5, 0.2), regular_polygon(6, 0.45)];
    let mut random = Rng::with_seed(6);
    let pieces = (0..size).map(|index| {
        let position = [centered(index % columns, columns), f64::from(1 + index / columns)];
        dynamic(format!("piece{index}"), position, [one_of(&mut random, &kinds)])
    });
    let pieces: Vec<_> = pieces.collect();
    let kick_one = |step| kick(step, format!("piece{}", random.u32(..size)), [between(&mut random, -3.0, 3.0), 6.0]);
    let actions = (0..STEPS).step_by(STEPS_BETWEEN_KICKS.div_ceil(size) as usize).map(kick_one).collect();

    let measure = Measure::crowding(&pieces, Region::Room { width, height });
    Draft { sleep: true, actions, ..Draft::new(STEPS, [room, pieces].concat(), measure) }
}
