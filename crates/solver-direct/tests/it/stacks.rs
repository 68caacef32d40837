//! Towers stand, and what is pressed does not sink, at any size and step rate.

use jostle2d::prelude::*;

use crate::rigs::{block, floor, stack};
use crate::support::{GRAVITY, RATES, Shorthands, assert_below, at_rate, auto, direct, head, soft, spook, spread};

/// Cubes of 1 cm to 5 m, 3 to 40 high. Returns the top one and its side.
fn tower(world: &mut World, random: &mut fastrand::Rng) -> (BodyId, Real) {
    let (side, count) = (spread(random, 0.01, 5.0), random.usize(3..=40));
    println!("{count} cubes of {side} m, at {} Hz", 1.0 / world.dt());
    (stack(world, [side, side], vec![spread(random, 0.01, 100.0); count]), side)
}

#[test]
fn towers_stand_and_outlast_a_tap() {
    let mut random = fastrand::Rng::with_seed(1);
    for rate in RATES.into_iter().cycle().take(24) {
        let mut world = at_rate(auto(), rate);
        let (top, side) = tower(&mut world, &mut random);
        let (start, steps) = (world.get(top).position(), world.steps_in(4.0));
        world.run(steps / 4);
        world.body_mut(top).unwrap().set_velocity([0.01 * (GRAVITY * side).sqrt(), 0.0]).unwrap();
        assert_below(
            "the sway, in widths",
            world.worst(2 * steps, |world| (world.get(top).position().x - start.x).abs()) / side,
            0.1,
        );
        assert_below("the share of its height lost", 1.0 - world.get(top).position().y / start.y, 0.02);
    }
}

#[test]
fn no_solver_throws_a_tower_up() {
    for make in [direct, soft, spook] {
        let mut random = fastrand::Rng::with_seed(2);
        for rate in RATES {
            let mut world = at_rate(make(), rate);
            tower(&mut world, &mut random);
            let (start, steps) = (head(&world), world.steps_in(4.0));
            assert_below("the gain of head, as a share", world.worst(steps, head) / start - 1.0, 0.01);
        }
    }
}

#[test]
fn a_tower_stands_beside_a_pile_that_touches_it() {
    let mut world = auto();
    let top = stack(&mut world, [1.0, 1.0], [1.0; 25]);
    for (row, column) in (0..8).flat_map(|row| (row..8).map(move |column| (row as Real, column as Real))) {
        world.add(block([1.02 + column - 0.5 * row, 0.5 + row], 1.0, 1.0));
    }
    assert_below("the sway", world.worst(1800, |world| world.get(top).position().x.abs()), 0.1);
}

#[test]
fn a_stack_of_coins_keeps_its_height() {
    for (rate, count) in RATES.into_iter().zip([10, 10, 40, 25]) {
        let mut world = at_rate(auto(), rate);
        let top = stack(&mut world, [0.024, 0.002], vec![0.007; count]);
        let start = world.get(top).position().y;
        world.run(world.steps_in(2.0));
        assert_below("the share of its height lost", 1.0 - world.get(top).position().y / start, 0.02);
    }
}

#[test]
fn a_stack_of_rising_masses_holds() {
    for (factor, rate) in [1.5, 3.0, 8.0, 40.0].into_iter().flat_map(|factor: Real| RATES.map(|rate| (factor, rate))) {
        let mut world = at_rate(auto(), rate);
        let top =
            stack(&mut world, [1.0, 1.0], (0..=Real::log(3000.0, factor).ceil() as i32).map(|row| factor.powi(row)));
        let (start, steps) = (world.get(top).position(), world.steps_in(4.0));
        assert_below(
            &format!("the shift, by {factor} at {rate} Hz"),
            world.worst(steps, |world| (world.get(top).position() - start).norm()),
            0.02,
        );
    }
}

#[test]
fn a_car_rests_on_light_planks() {
    for chassis in [90.0, 300.0, 900.0, 1200.0, 9000.0] {
        let mut world = auto();
        floor(&mut world, 0.0);
        let part = |place: [Real; 2], shape: Shape, mass| {
            Body::dynamic().mass(mass).position(place).shape(shape.friction(1.0))
        };
        let car = world.add(part([0.0, 1.1], Shape::rectangle(3.0, 0.5), chassis));
        let [wheel, _] = [-1.1, 1.1].map(|x| {
            world.add(part([x, 0.1], Shape::rectangle(1.0, 0.2), 1.0));
            let wheel = world.add(part([x, 0.6], Shape::circle(0.4), chassis / 22.0));
            world.join(
                Wheel::at([x, 0.6], [0.0, 1.0]).suspension(Softness::new(50.0 * chassis, 5.0 * chassis)),
                car,
                wheel,
            );
            wheel
        });
        world.run(240);
        assert_below(&format!("the depth under {chassis} kg"), 0.6 - world.get(wheel).position().y, 0.01);
    }
}

/// Loose rows of balls of 1 kg in a cup of thin walls. Returns them, and half the cup's width.
fn fill_cup(world: &mut World, radius: Real, [columns, rows]: [usize; 2]) -> (Vec<BodyId>, Real) {
    let (half, mut random) = ((1.1 * columns as Real + 1.0) * radius, fastrand::Rng::with_seed(3));
    world.add(Body::fixed().shape(Shape::chain([[-half, 10.0], [-half, 0.0], [half, 0.0], [half, 10.0]])));
    let ball = |index: usize| {
        let x = 2.2 * ((index % columns) as Real - 0.5 * (columns - 1) as Real) + 0.2 * random.f32() - 0.1;
        let place = [radius * x, radius * (1.0 + 2.1 * (index / columns) as Real)];
        world.add(Body::dynamic().mass(1.0).position(place).shape(Shape::circle(radius)))
    };
    ((0..columns * rows).map(ball).collect(), half)
}

/// The share of a cup that its balls fill, up to the highest. No packing fills more than 91%.
fn filled_share(world: &World, balls: &[BodyId], radius: Real, half: Real) -> Real {
    let height = balls.iter().map(|&ball| world.get(ball).position().y + radius).fold(0.0, Real::max);
    balls.len() as Real * std::f32::consts::PI * radius * radius / (2.0 * half * height)
}

#[test]
fn pressed_balls_stay_in_a_thin_cup() {
    for (load, radius, columns, rows) in [
        (50.0, 0.01, 3, 4),
        (500.0, 0.01, 3, 4),
        (500.0, 0.02, 6, 6),
        (2000.0, 0.1, 4, 5),
        (500.0, 0.001, 3, 4),
        (500.0, 0.003, 3, 4),
        (500.0, 0.01, 3, 12),
        (2000.0, 0.01, 3, 12),
        (50_000.0, 0.01, 3, 4),
    ] {
        let mut world = auto();
        let (balls, half) = fill_cup(&mut world, radius, [columns, rows]);
        let [lid, _] = [(0.25, 0.08 * load), (0.75, load)].map(|(y, mass)| {
            let place = [0.0, 2.1 * radius * rows as Real + y];
            world.add(Body::dynamic().mass(mass).position(place).shape(Shape::rectangle(2.0 * half - radius, 0.5)))
        });
        // The lid falls some way, and must not squash them even for a moment.
        let most = world.worst(240, |world| filled_share(world, &balls, radius, half));
        assert_below(&format!("the most filled by balls of {radius} m"), most, if radius < 0.01 { 1.2 } else { 1.0 });
        let places = balls.iter().map(|&ball| world.get(ball).position());
        let highest = places.clone().map(|place| place.y).fold(0.0, Real::max);
        assert_below("the height of a ball beside the lid", highest, world.get(lid).position().y - 0.25);
        let clearance = places.map(|place| place.y.min(half - place.x.abs())).fold(Real::MAX, Real::min);
        assert_below(&format!("the depth in the wall under {load} kg, in radii"), 1.0 - clearance / radius, 0.6);
        assert_below(
            &format!("the share filled by balls of {radius} m"),
            filled_share(&world, &balls, radius, half),
            1.0,
        );
    }
}

#[test]
fn a_deep_pile_of_small_balls_keeps_its_volume() {
    for (radius, side, rate) in
        [(0.01, 30, 60.0), (0.01, 15, 30.0), (0.03, 30, 60.0), (0.1, 20, 30.0), (0.01, 20, 120.0)]
    {
        let mut world = at_rate(auto(), rate);
        let (balls, half) = fill_cup(&mut world, radius, [side, side]);
        world.run(world.steps_in(2.0));
        assert_below(
            &format!("the share filled by {side}² of {radius} m"),
            filled_share(&world, &balls, radius, half),
            0.91,
        );

        // With the pile gone, so are the sub-steps that it took.
        balls[1..].iter().for_each(|&ball| assert!(world.remove_body(ball)));
        world.run(200);
        assert_eq!(world.stats().solver.substeps, 4);
    }
}
