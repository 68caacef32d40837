//! Nothing trips where tiles meet.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

use jostle2d::gameplay::Character;
use jostle2d::prelude::*;

use crate::support::{FULL, H, METERS, SLOPE, Stage, V, assert_near, layer, map, tile_map, tileset};

const SLAB: &str = r#"<object width="16" height="6"/>"#;
const ROUGH: &str = r#"<object x="0.2" y="0.3" width="15.7" height="9.1"/>"#;
const LINE: &str = r#"<object><polyline points="0,0 16,0"/></object>"#;

/// It reaches past the 128 columns within which areas are merged.
const LENGTH: usize = 140;

/// Floors whose top is at y = 1.
fn floors() -> Vec<(&'static str, String)> {
    let set = tileset(&[
        (FULL, ""),
        (FULL, "material=ice"),
        (SLAB, ""),
        (ROUGH, ""),
        (LINE, ""),
        (SLOPE, ""),
        (SLAB, "one_way=true"),
    ]);
    let row = |pattern: &[u32]| [pattern.iter().copied().cycle().take(LENGTH).collect::<Vec<_>>()];
    let floor = |pattern: &[u32]| tile_map(&set, &row(pattern));
    vec![
        ("two surfaces", floor(&[1, 2])),
        ("slabs", floor(&[3, 3 | H])),
        ("freehand", floor(&[1, 4, 4 | H])),
        ("lines", floor(&[5, 5 | H])),
        ("teeth", floor(&[6 | V, 6 | V | H, 6 | V])),
        ("ledges", floor(&[7, 7, 1])),
        ("all sorts", floor(&[1, 3, 5, 2, 6 | V, 4])),
        (
            "two layers",
            map(LENGTH, 1, &format!("{set}{}{}", layer("a", &row(&[1, 0, 3, 0])), layer("b", &row(&[0, 1, 0, 3])))),
        ),
    ]
}

/// A hill of 45° that rises from (2, 1) to (14, 13), with whole tiles under its slopes and a top that goes on to x = 24.
fn hill() -> World {
    let cell = |column: usize, height: usize| match height {
        0 => 1,
        _ if column == height + 1 => 2,
        _ => u32::from(column > height + 1),
    };
    let rows: Vec<Vec<u32>> =
        (0..13).rev().map(|height| (0..24).map(|column| cell(column, height)).collect()).collect();
    Stage::clean(&tile_map(&tileset(&[(FULL, ""), (SLOPE, "")]), &rows), METERS).world
}

#[test]
fn a_box_slides_and_a_ball_rolls_at_its_speed() {
    for (name, text) in floors() {
        let floor = Stage::clean(&text, METERS).world;
        for speed in [-11.0, -2.0, 2.0, 11.0] {
            let start = Body::dynamic().position([128.0 - speed, 1.4]).velocity([speed, 0.0]);
            let slider = start.clone().shape(Shape::rectangle(0.8, 0.8).friction(0.0));
            for body in [slider, start.angular_velocity(-speed / 0.4).shape(Shape::circle(0.4))] {
                let mut world = floor.clone();
                let body = world.add_body(body).unwrap();
                for step in 0..110 {
                    world.step();
                    let error = (world.body(body).unwrap().velocity() - Vector::new(speed, 0.0)).norm();
                    assert!(error < 0.01 * speed.abs(), "{name}, {speed} m/s: off by {error} in step {step}");
                }
            }
        }
    }
}

#[test]
fn a_slope_acts_as_one_incline() {
    let (up, out) = (Vector::new(FRAC_1_SQRT_2, FRAC_1_SQRT_2), Vector::new(-FRAC_1_SQRT_2, FRAC_1_SQRT_2));
    for shape in [Shape::rectangle(0.6, 0.6), Shape::circle(0.3)] {
        let mut world = hill();
        let body = Body::dynamic().position(Vector::new(3.5, 2.5) + 0.3 * out).angle(FRAC_PI_4).velocity(12.0 * up);
        let body = world.add_body(body.shape(shape.friction(0.0))).unwrap();
        // Up for ten metres, and down again.
        for step in 1..=200 {
            world.step();
            let expected = (12.0 - 10.0 * FRAC_1_SQRT_2 * step as Real / 60.0) * up;
            assert_near(world.body(body).unwrap().velocity().into(), expected.into(), 0.05);
        }
    }
}

fn characters() -> [jostle2d::gameplay::CharacterBuilder; 2] {
    [Character::capsule(0.6, 1.8), Character::rectangle(0.6, 1.8)]
}

#[test]
fn a_character_walks_every_floor_without_a_step() {
    for (name, text) in floors() {
        for character in characters() {
            let mut world = Stage::clean(&text, METERS).world;
            let mut hero = character.position([120.0, 1.9]).step_height(0.0).add_to(&mut world).unwrap();
            hero.walk(6.0).unwrap();
            for step in 0..150 {
                world.step_with(&mut hero);
                assert!(hero.is_grounded() && hero.wall().is_none(), "{name}: step {step}");
            }
            assert_near(world.body(hero.body()).unwrap().position().into(), [135.0, 1.9], 0.03);
        }
    }
}

#[test]
fn a_character_walks_a_hill_as_if_it_were_one_polygon() {
    let mut whole = jostle2d::world().gravity([0.0, -10.0]).build().unwrap();
    let outline = [[0.0, 0.0], [24.0, 0.0], [24.0, 13.0], [14.0, 13.0], [2.0, 1.0], [0.0, 1.0]];
    whole.add_body(Body::fixed().shape(Shape::polygon(outline, &[]))).unwrap();
    for character in characters() {
        let [tiled, plain] = [hill(), whole.clone()].map(|mut world| {
            let mut hero = character.clone().position([1.0, 1.9]).add_to(&mut world).unwrap();
            let walk = |step: usize| {
                hero.walk(if step < 270 { 5.0 } else { -5.0 }).unwrap();
                world.step_with(&mut hero);
                assert!(hero.is_grounded() && hero.wall().is_none(), "step {step}");
                world.body(hero.body()).unwrap().position()
            };
            (0..540).map(walk).collect::<Vec<_>>()
        });
        assert_near([tiled[269].y, tiled[539].y], [13.9, 1.9], 0.03);
        tiled.into_iter().zip(plain).for_each(|(tiled, plain)| assert_near(tiled.into(), plain.into(), 0.02));
    }
}

#[test]
fn a_ledge_lets_a_jump_through_and_then_holds() {
    for shape in [FULL, SLAB, LINE] {
        let mut world =
            Stage::clean(&tile_map(&tileset(&[(shape, "one_way=true")]), &[[1, 1], [0, 0], [0, 0]]), METERS).world;
        let jumper = Body::dynamic().position([1.0, 1.0]).velocity([0.0, 8.0]).shape(Shape::rectangle(0.5, 0.5));
        let jumper = world.add_body(jumper).unwrap();
        (0..120).for_each(|_| world.step());
        assert_near(world.body(jumper).unwrap().position().into(), [1.0, 3.25], 0.01);
    }
}
