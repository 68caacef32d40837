//! From a world's shapes back to the level.

use jostle2d::prelude::*;
use jostle2d_import::{Level, Units};

use crate::support::{FULL, H, METERS, SLOPE, Stage, layer, map, properties, tile_map, tileset};

fn cave() -> String {
    let set =
        tileset(&[(FULL, ""), (FULL, "sound=crunch"), (SLOPE, ""), (r#"<object y="8" width="16" height="8"/>"#, "")]);
    let coin = format!(
        r#"<object name="gold" type="coin" x="4" y="20" width="8" height="8">{}</object>"#,
        properties("sensor=true")
    );
    let ground = layer("ground", &[[0; 6], [0, 0, 3, 3 | H, 4, 4], [1, 2, 1, 1, 1, 1], [1; 6]]);
    map(6, 4, &format!("{set}{ground}<objectgroup>{coin}</objectgroup>"))
}

/// The column, row and id of the tile that a ray hits.
fn struck(level: &Level, world: &World, from: [Real; 2], direction: [Real; 2]) -> Option<(i32, i32, u32)> {
    let hit = world.query().cast_ray(Ray::new(from, direction)).unwrap()?;
    level.tile_at(world, hit.shape, hit.point).map(|tile| (tile.column, tile.row, tile.id))
}

#[test]
fn a_hit_tells_its_tile() {
    let expected = [(0, 2, 0), (1, 2, 1), (2, 1, 2), (3, 1, 2), (4, 1, 3), (5, 1, 3)];
    for (units, size, top, down) in [(METERS, 1.0, 9.0, -1.0), (Units::Pixels, 16.0, -99.0, 1.0)] {
        let Stage { level, world } = Stage::clean(&cave(), units);
        for (column, tile) in expected.into_iter().enumerate() {
            for share in [0.01, 0.5, 0.99] {
                assert_eq!(struck(&level, &world, [(column as Real + share) * size, top], [0.0, down]), Some(tile));
            }
        }
    }
    let stage = Stage::clean(&cave(), METERS);
    assert_eq!(struck(&stage.level, &stage.world, [9.0, 0.5], [-1.0, 0.0]), Some((5, 3, 0)));
    let grid = stage.shape_at([1.5, 1.5]).unwrap().id();
    let tile = stage.level.tile_at(&stage.world, grid, [1.5, 2.0]).unwrap();
    assert_eq!(
        (tile.layer, tile.tileset, tile.class, tile.center),
        ("ground", "set", "class 1", Vector::new(1.5, 1.5))
    );
    assert_eq!(tile.properties.text("sound"), Some("crunch"));
    for point in [[1.5, 3.0], [Real::NAN, 0.0], [1e18, -1e18]] {
        assert!(stage.level.tile_at(&stage.world, grid, point).is_none());
    }
}

#[test]
fn a_hit_far_up_a_large_tile_tells_its_cell() {
    let tree = tileset(&[("", "")]).replace(r#"tileheight="16""#, r#"tileheight="64""#);
    let Stage { level, world } = Stage::clean(&tile_map(&tree, &[[0, 0], [0, 0], [0, 0], [1, 1]]), METERS);
    assert_eq!(struck(&level, &world, [1.5, 9.0], [0.0, -1.0]), Some((1, 3, 0)));
}

#[test]
fn contacts_and_events_tell_their_tile_and_object() {
    let Stage { level, mut world } = Stage::clean(&cave(), METERS);
    let ball = world.add_body(Body::dynamic().position([0.5, 4.0]).shape(Shape::circle(0.2))).unwrap();
    let mut collected = Vec::new();
    for _ in 0..90 {
        world.step();
        for event in world.take_events() {
            if let Event::BeginSensor(contact) = event {
                collected.extend(
                    contact.shape_data.into_iter().filter_map(|data| level.object_of(data)).map(|coin| &*coin.class),
                );
            }
        }
    }
    assert_eq!(collected, ["coin"]);
    let contact = &world.body(ball).unwrap().contacts()[0];
    let tile = level.tile_at(&world, contact.other_shape, contact.patch.points()[0].position).unwrap();
    assert_eq!((tile.column, tile.row), (0, 2));
}

#[test]
fn a_tile_can_be_dug_away() {
    let Stage { level, mut world } = Stage::clean(&cave(), METERS);
    let hit = world.query().cast_ray(Ray::new([1.5, 9.0], [0.0, -1.0])).unwrap().unwrap();
    let (center, shape) =
        (level.tile_at(&world, hit.shape, hit.point).unwrap().center, world.shape(hit.shape).unwrap());
    let Form::Grid(grid) = shape.geometry().form() else { panic!("whole tiles make a grid") };
    let [column, row] = grid.cell_at(shape.pose().to_local(center)).unwrap();
    world.shape_mut(hit.shape).unwrap().set_cell(column, row, false).unwrap();
    assert_eq!(struck(&level, &world, [1.5, 9.0], [0.0, -1.0]), Some((1, 3, 0)));
    assert_eq!(struck(&level, &world, [1.5, 1.5], [1.0, 0.0]), Some((2, 2, 0)));
}

#[test]
fn a_layer_that_has_moved_still_tells_its_tiles() {
    let Stage { level, mut world } = Stage::clean(&cave(), METERS);
    let ground = level.body(&world, "ground").unwrap();
    world.body_mut(ground).unwrap().set_position_and_angle([100.0, 0.0], std::f32::consts::FRAC_PI_2).unwrap();
    assert_eq!(struck(&level, &world, [90.0, 1.5], [1.0, 0.0]), Some((1, 2, 1)));
}

#[test]
fn a_late_joiner_needs_only_the_level_and_the_saved_world() {
    let mut host = jostle2d::world().build().unwrap();
    host.add_body(Body::fixed().shape(Shape::circle(1.0).position([50.0, 0.0]).user_data(1))).unwrap();
    let ids = Level::from_files(&[("cave.tmx", cave())], METERS).unwrap().add_to(&mut host).unwrap();
    host.body_mut(ids[1]).unwrap().set_user_data(7);

    let mut world = jostle2d::loader().load(&host.to_bytes()).unwrap();
    let level = Level::from_files(&[("elsewhere/copy.tmx", cave().replace('\n', "\r\n"))], METERS).unwrap();
    assert_eq!([level.body(&world, "ground"), level.body(&world, "gold")], [Some(ids[0]), Some(ids[1])]);
    assert_eq!(struck(&level, &world, [2.5, 9.0], [0.0, -1.0]), Some((2, 1, 2)));
    assert!(level.object_of(0).is_none() && level.object_of(1).is_none() && level.object_of(u64::MAX).is_none());
    world.remove_body(ids[1]);
    assert_eq!((level.body(&world, "gold"), level.bodies(&world).count()), (None, 1));
}

#[test]
fn two_levels_in_one_world_know_their_own() {
    let Stage { level, mut world } = Stage::clean(&cave(), METERS);
    let other = Level::from_files(&[("other.tmx", tile_map(&tileset(&[(FULL, "")]), &[[1]]))], METERS).unwrap();
    let added = other.add_to(&mut world).unwrap();
    assert_eq!(other.bodies(&world).map(|(body, _)| body).collect::<Vec<_>>(), added);
    assert_eq!(level.bodies(&world).count(), 2);
}

#[test]
fn a_level_that_the_world_refuses_changes_nothing() {
    // The places and the mass of the second body are each in range, but its inertia is not.
    let drawing = r#"<svg><rect width="9" height="9"/>
        <g data-mass="1e18"><rect width="512" height="512"/><rect x="9e8" width="512" height="512"/></g></svg>"#;
    let level = Level::from_files(&[("huge.svg", drawing)], Units::Meters { pixels_per_meter: 0.001 }).unwrap();
    let mut world = jostle2d::world().build().unwrap();
    let before = world.to_bytes();
    assert!(level.add_to(&mut world).is_err());
    assert_eq!(world.to_bytes(), before);
}
