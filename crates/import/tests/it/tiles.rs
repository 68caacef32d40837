//! Where the shapes of tile layers are, and what they are like.

use jostle2d::prelude::*;
use jostle2d_import::Units;

use crate::support::{D, FULL, H, METERS, SLOPE, Stage, V, layer, map, properties, tile_map, tileset};

/// Its right angle is at the upper left, with legs of 8 pixels along x and 4 along y.
const WEDGE: &str = r#"<object><polygon points="0,0 8,0 0,4"/></object>"#;

#[test]
fn a_tile_without_shapes_is_solid_only_if_its_tileset_has_none() {
    let plain = tileset(&[("", ""), ("", "")]).replace(r#"firstgid="1""#, r#"firstgid="3""#);
    let stage = Stage::clean(&tile_map(&(tileset(&[(FULL, ""), ("", "")]) + &plain), &[[1, 2, 3, 4, 0]]), METERS);
    assert_eq!([0.5, 1.5, 2.5, 3.5, 4.5].map(|x| stage.shape_at([x, 0.5]).is_some()), [true, false, true, true, false]);
    assert!(matches!(stage.shape("ground").geometry().form(), Form::Grid(_)));
}

#[test]
fn metres_have_y_up_and_pixels_have_it_down() {
    let text = tile_map(&tileset(&[(FULL, "")]), &[[0, 1, 0], [0, 1, 1], [0, 0, 0], [0, 0, 0]]);
    let stage = Stage::clean(&text, Units::Meters { pixels_per_meter: 8.0 });
    stage.assert_box("ground", [2.0, 4.0, 6.0, 8.0]);
    assert!(stage.shape_at([5.0, 5.0]).is_some() && stage.shape_at([5.0, 7.0]).is_none());
    assert_eq!(stage.level.bounds(), Aabb::new([0.0, 0.0], [6.0, 8.0]));

    let stage = Stage::clean(&text, Units::Pixels);
    stage.assert_box("ground", [16.0, 0.0, 48.0, 32.0]);
    assert!(stage.shape_at([40.0, 24.0]).is_some() && stage.shape_at([40.0, 8.0]).is_none());
}

#[test]
fn all_eight_flips() {
    for (flags, bounds, right_angle) in [
        (0, [0.0, 0.0, 8.0, 4.0], [0.5, 0.5]),
        (H, [8.0, 0.0, 16.0, 4.0], [15.5, 0.5]),
        (V, [0.0, 12.0, 8.0, 16.0], [0.5, 15.5]),
        (H | V, [8.0, 12.0, 16.0, 16.0], [15.5, 15.5]),
        (D, [0.0, 0.0, 4.0, 8.0], [0.5, 0.5]),
        (D | H, [12.0, 0.0, 16.0, 8.0], [15.5, 0.5]),
        (D | V, [0.0, 8.0, 4.0, 16.0], [0.5, 15.5]),
        (D | H | V, [12.0, 8.0, 16.0, 16.0], [15.5, 15.5]),
    ] {
        let stage = Stage::clean(&tile_map(&tileset(&[(WEDGE, "")]), &[[1 | flags]]), Units::Pixels);
        stage.assert_box("ground", bounds);
        assert!(stage.shape_at(right_angle).is_some() && stage.area("ground") == 16.0);
    }
}

#[test]
fn a_large_tile_stands_in_the_lower_left_corner_of_its_cell() {
    let large = tileset(&[("", "")]).replace(r#"tilewidth="16" tileheight="16""#, r#"tilewidth="32" tileheight="48""#);
    let check = |set: &str, cell: u32, bounds| {
        Stage::clean(&tile_map(set, &[[0, 0], [0, 0], [0, 0], [0, cell]]), Units::Pixels).assert_box("ground", bounds);
    };
    check(&large, 1, [16.0, 16.0, 48.0, 64.0]);
    check(&large, 1 | D, [16.0, 32.0, 64.0, 64.0]);
    check(&large.replace("<image", r#"<tileoffset x="3" y="-5"/><image"#), 1 | H, [19.0, 11.0, 51.0, 59.0]);
    check(&large.replace("columns", r#"tilerendersize="grid" columns"#), 1, [16.0, 48.0, 32.0, 64.0]);
    let fitted = large.replace("columns", r#"tilerendersize="grid" fillmode="preserve-aspect-fit" columns"#);
    check(&fitted, 1, [24.0 - 16.0 / 3.0, 48.0, 24.0 + 16.0 / 3.0, 64.0]);
    let collection = r#"<tileset firstgid="1" tilewidth="90" tileheight="90" tilecount="1" columns="0">
        <tile id="7"><image source="post.png" width="4" height="40"/></tile></tileset>"#;
    check(collection, 8, [16.0, 24.0, 20.0, 64.0]);
}

#[test]
fn tiles_are_merged_by_surface() {
    let halves = r#"<object width="16" height="8"/><object y="8" width="16" height="8"/>"#;
    let slab = r#"<object y="8" width="16" height="8"/>"#;
    let line = r#"<object><polyline points="0,0 16,0"/></object>"#;
    let set =
        tileset(&[(FULL, ""), (halves, "sensor=false"), (FULL, "friction=0"), (slab, ""), (SLOPE, ""), (line, "")]);
    let rows = [[6, 6 | H, 6, 0, 0], [0, 4, 4 | H, 4, 5], [0; 5], [1, 2, 3, 1, 3]];
    let stage = Stage::clean(&tile_map(&set, &rows), METERS);
    let describe = |shape: jostle2d::ShapeRef<'_>| match shape.geometry().form() {
        Form::Grid(grid) => format!("grid of {} with friction {}", grid.columns(), shape.friction()),
        Form::Chain { vertices, .. } => format!("chain of {}", vertices.len()),
        _ => format!("area of {}", shape.geometry().mass_properties(1.0).unwrap().mass),
    };
    let shapes: Vec<_> = stage.body("ground").shapes().map(describe).collect();
    assert_eq!(
        shapes,
        ["grid of 4 with friction 0.3", "grid of 3 with friction 0", "area of 1.5", "area of 0.5", "chain of 4"]
    );
}

#[test]
fn round_shapes_stay_round() {
    let ball = r#"<object x="2" y="2" width="8" height="8"><ellipse/></object>"#;
    let stage = Stage::clean(&tile_map(&tileset(&[(ball, "")]), &[[0, 1 | H]]), METERS);
    assert!(matches!(stage.shape("ground").geometry().form(), Form::Circle { radius: 0.25, .. }));
    stage.assert_box("ground", [1.375, 0.375, 1.875, 0.875]);
}

#[test]
fn a_shape_that_was_drawn_freehand_meets_the_edges() {
    let rough = r#"<object x="0.18" y="-0.09" width="15.64" height="16.27"/>"#;
    let strip = r#"<object width="16" height="0.25"/>"#;
    let stage = Stage::clean(&tile_map(&tileset(&[(rough, "")]), &[[1, 1]]), METERS);
    assert!(matches!(stage.shape("ground").geometry().form(), Form::Grid(_)));
    Stage::clean(&tile_map(&tileset(&[(strip, "")]), &[[1, 1]]), Units::Pixels)
        .assert_box("ground", [0.0, 0.0, 32.0, 0.25]);
}

#[test]
fn offsets_add_up_through_groups_and_hidden_layers_count() {
    let inner = layer("ground", &[[1]]).replace("<layer", r#"<layer offsetx="1.5" visible="0""#);
    let groups = format!(r#"<group offsetx="16" offsety="-4"><group offsety="20" visible="0">{inner}</group></group>"#);
    let stage = Stage::clean(&map(1, 1, &(tileset(&[(FULL, "")]) + &groups)), Units::Pixels);
    stage.assert_box("ground", [17.5, 16.0, 33.5, 32.0]);
}

#[test]
fn an_infinite_map_starts_at_its_lowest_leftmost_tile() {
    let chunks = r#"<layer name="ground" width="9" height="9"><data encoding="csv">
        <chunk x="-18" y="-2" width="2" height="2">0,1,0,0</chunk>
        <chunk x="4" y="0" width="2" height="2">0,0,1,0</chunk>
        </data></layer>"#;
    let text = map(9, 9, &(tileset(&[(FULL, "")]) + chunks)).replace("<map", r#"<map infinite="1""#);
    let stage = Stage::clean(&text, METERS);
    assert_eq!(stage.level.bounds(), Aabb::new([0.0, 0.0], [22.0, 4.0]));
    let cell = |point| {
        stage.level.tile_at(&stage.world, stage.shape_at(point)?.id(), point).map(|tile| (tile.column, tile.row))
    };
    assert_eq!([[0.5, 3.5], [21.5, 0.5], [0.5, 0.5]].map(cell), [Some((-17, -2)), Some((4, 1)), None]);
    Stage::clean(&text, Units::Pixels).assert_box("ground", [-272.0, -32.0, 80.0, 32.0]);
}

#[test]
fn the_nearest_property_counts() {
    let own = format!(r#"<object width="16" height="16">{}</object>"#, properties("friction=0.9"));
    let set = tileset(&[(FULL, ""), (FULL, "friction=0.7 One-Way=true"), (&own, "friction=0.7 sensor=true")]);
    let ground = layer("ground", &[[1, 2 | V, 3]]).replace("<data", &(properties("friction=0.5") + "<data"));
    let group = format!("<group>{}{ground}</group>", properties("friction=0.1 restitution=0.25"));
    let text = map(3, 1, &(properties("material=stone restitution=1") + &set + &group));
    let stage = Stage::clean(&text, METERS);
    let shapes = [0.5, 1.5, 2.5].map(|x| stage.shape_at([x, 0.5]).unwrap());
    assert_eq!(shapes.map(|shape| shape.friction()), [0.5, 0.7, 0.9]);
    assert_eq!(shapes.map(|shape| shape.is_sensor()), [false, false, true]);
    assert_eq!(shapes.map(|shape| shape.one_way()), [None, Some(Vector::y()), None]);
    assert_eq!(shapes.map(|shape| (shape.material(), shape.restitution())), [(Some("stone"), 0.25); 3]);
    assert_eq!(Stage::clean(&text, Units::Pixels).shape_at([24.0, 8.0]).unwrap().one_way(), Some(-Vector::y()));
}

#[test]
fn what_a_layer_cannot_use_is_named() {
    let set = tileset(&[
        (FULL, "collides=true"),
        ("", "sensor=true"),
        (FULL, "friction=-1"),
        ("<object><point/></object>", ""),
    ]);
    let content = [
        set,
        layer("ground", &[[1, 3, 9, 9]]),
        layer("flowers", &[[2, 4, 0, 0]]),
        layer("far", &[[1; 4]]).replace("<layer", r#"<layer parallaxx="0.5""#),
        layer("quiet", &[[1; 4]]).replace("<data", &(properties("collides=false") + "<data")),
        layer("heavy", &[[1, 0, 0, 0]]).replace("<data", &(properties("mass=2") + "<data")),
        r#"<imagelayer name="sky"><image source="sky.png"/></imagelayer><novelty/>"#.to_owned(),
    ];
    let stage = Stage::new(&map(4, 1, &content.concat()), METERS);
    stage.assert_messages(&[
        ("tile 1 of", "no collision shape"),
        ("tile 2 of", "friction must be a number that is not negative"),
        ("tile 3 of", "a point"),
        ("\"ground\"", "2 in all, the first at column 2, row 0"),
        ("\"flowers\"", "none of its tiles"),
        ("\"far\"", "parallax"),
        ("\"heavy\"", "cannot be dynamic"),
        ("\"sky\"", "an image"),
        ("<novelty>", "not known"),
    ]);
    assert_eq!(stage.world.body_count(), 2);
    Stage::new(&tile_map("", &[[5]]), METERS)
        .assert_messages(&[("\"ground\"", "in no tileset"), ("level", "nothing to collide")]);
}
