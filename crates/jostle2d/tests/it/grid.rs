//! Tile grids.

use jostle2d::prelude::*;

use crate::support::{Shorthands, open_air, solid_shapes, unit_box};

/// Solid up to y = 0, in cells of 2 by 1, from x = 0.
fn world_with_grid(columns: u32, rows: u32) -> (World, BodyId) {
    let mut world = open_air();
    let grid = Geometry::grid(columns, rows + 2, [2.0, 1.0], |_, row| row < rows).unwrap();
    let ground = world.add(Body::fixed().shape(Shape::new(grid).position([0.0, -(rows as Real)])));
    (world, ground)
}

#[test]
fn every_shape_lands_on_it_with_one_begin() {
    for shape in solid_shapes(0.8) {
        let (mut world, _) = world_with_grid(4, 4);
        let body = world.add(Body::dynamic().locks(Locks::ROTATION).position([2.0, 1.0]).shape(shape));
        let events = world.run(120);
        assert!(world.get(body).aabb().min.y.abs() < 0.002);
        assert_eq!(
            events.iter().filter(|event| matches!(event, Event::BeginContact(_) | Event::EndContact(_))).count(),
            1
        );
    }
}

#[test]
fn digging_drops_the_sleeper_above_and_wakes_no_other() {
    let (mut world, ground) = world_with_grid(6, 5);
    let (above, beside) = (world.add(unit_box(3.0, 0.5)), world.add(unit_box(9.0, 0.5).asleep(true)));
    world.run(60);
    assert!(world.get(above).is_asleep());
    for row in [4, 3] {
        world.edit_shape(ground).set_cell(1, row, false).unwrap();
    }
    assert_eq!(world.take_events().len(), 2, "a wake and an end");
    world.run(120);
    assert!((world.get(above).position() - Vector::new(3.0, -1.5)).norm() < 0.01);
    assert!(world.get(beside).is_asleep());
}

#[test]
fn a_new_cell_catches_a_falling_body_and_a_clone_keeps_its_own_cells() {
    let (mut world, ground) = world_with_grid(3, 2);
    let body = world.add(unit_box(3.0, 3.0));
    let mut unedited = world.clone();
    world.edit_shape(ground).set_cell(1, 3, true).unwrap();
    for (world, height) in [(&mut world, 2.5), (&mut unedited, 0.5)] {
        world.run(120);
        assert!((world.get(body).position().y - height).abs() < 0.002);
    }
}

#[test]
fn a_body_meets_as_few_pieces_on_a_million_cells_as_on_a_handful() {
    let pairs = |columns, rows| {
        let (mut world, _) = world_with_grid(columns, rows);
        world.add(unit_box(3.0, 0.5));
        world.run(10);
        world.stats().pairs
    };
    assert_eq!((pairs(4, 3), pairs(1000, 1000)), (1, 1));
}

#[test]
fn random_edits_leave_the_same_ground_as_building_it_afresh() {
    let (mut random, mut cells) = (fastrand::Rng::with_seed(8), [[false; 8]; 6]);
    let (mut world, mut fresh) = (open_air(), open_air());
    let ground = world.add(Body::fixed().shape(Shape::new(Geometry::grid(8, 6, [1.0, 1.0], |_, _| false).unwrap())));
    for _ in 0..600 {
        let (column, row, is_solid) = (random.u32(..8), random.u32(..6), random.u8(..4) > 0);
        cells[row as usize][column as usize] = is_solid;
        world.edit_shape(ground).set_cell(column, row, is_solid).unwrap();
    }
    let grid = Geometry::grid(8, 6, [1.0, 1.0], |column, row| cells[row as usize][column as usize]).unwrap();
    assert_eq!(world.shape(world.first_shape(ground)).unwrap().geometry(), &grid);
    fresh.add(Body::fixed().shape(Shape::new(grid)));
    let contacts = [world, fresh].map(|mut world| {
        world.add(Body::dynamic().position([4.0, 3.0]).shape(Shape::circle(20.0)));
        world.step();
        world.stats().pairs
    });
    assert!(contacts[0] == contacts[1] && contacts[0] > 20);
}

#[test]
fn mistakes_are_named() {
    let (mut world, ground) = world_with_grid(3, 2);
    let body = world.add(unit_box(3.0, 3.0));
    assert_eq!(
        world.edit_shape(ground).set_cell(3, 0, true).unwrap_err().to_string(),
        "a cell must lie within the grid"
    );
    assert_eq!(
        world.edit_shape(body).set_cell(0, 0, true).unwrap_err().to_string(),
        "a shape with cells must be a grid"
    );
    assert!(world.edit(ground).set_body_type(BodyType::Dynamic).is_err());
    for (columns, size) in [(0, 1.0), (u32::MAX, 1.0), (2, 0.0), (2, Real::NAN)] {
        assert!(Geometry::grid(columns, 2, [size, 1.0], |_, _| true).is_err());
    }
}

#[test]
fn an_edited_grid_keeps_its_cells_when_another_shape_of_its_body_moves() {
    let mut world = open_air();
    let grid = Shape::grid(4, 1, [1.0, 1.0], |column, _| column < 2);
    let ground = world.add(Body::fixed().shape(grid).shape(Shape::circle(0.5).position([-5.0, 0.0])));
    let shapes: Vec<_> = world.get(ground).shapes().map(|shape| shape.id()).collect();
    world.shape_mut(shapes[0]).unwrap().set_cell(3, 0, true).unwrap();
    world.shape_mut(shapes[1]).unwrap().set_offset(Pose::new([-6.0, 0.0], 0.0)).unwrap();
    let boxes =
        [0.5, 1.5, 3.5].map(|x| world.add(Body::dynamic().position([x, 1.3]).shape(Shape::rectangle(0.5, 0.5))));
    world.run(60);
    assert_eq!(boxes.map(|body| (world.get(body).position().y - 1.25).abs() < 0.01), [true; 3]);
    assert_eq!(jostle2d::loader().check_cache(&world.to_bytes()), Ok(()));
}
