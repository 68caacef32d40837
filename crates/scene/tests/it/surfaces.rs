//! Grids, and the further kinds of friction.

use jostle2d_geometry::Geometry;

use crate::load;

#[test]
fn a_grid_is_drawn_with_its_top_row_first() {
    let text = r####"{"bodies": [{"shapes": [{"type": "grid", "cells": ["#..", "###"], "cell_size": [2, 1]}]}]}"####;
    let player = load(text).unwrap();
    let shape = player.world().bodies().flat_map(|body| body.shapes()).next().unwrap();
    assert_eq!(shape.geometry(), &Geometry::grid(3, 2, [2.0, 1.0], |column, row| row == 0 || column == 0).unwrap());
    for (typed, cause) in [("#.", "row 1 has 3 cells, but row 0 has 2"), ("#x.", "row 0 may hold only")] {
        let error = load(&text.replace("#..", typed)).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("cells"), "{error}");
    }
}

#[test]
fn static_friction_and_rolling_resistance_reach_shapes_and_contact_materials() {
    let player = load(
        r#"{"contact_materials": [{"materials": ["a", "a"], "static_friction": 0.9, "rolling_resistance": 0.2}],
            "bodies": [{"shapes": [{"type": "plane", "material": "a", "static_friction": 0.7, "rolling_resistance": 0.1}]}]}"#,
    )
    .unwrap();
    let shape = player.world().bodies().flat_map(|body| body.shapes()).next().unwrap();
    assert_eq!((shape.static_friction(), shape.rolling_resistance()), (0.7, 0.1));
    let material = player.world().contact_material("a", "a").unwrap();
    assert_eq!((material.static_friction, material.rolling_resistance), (Some(0.9), Some(0.2)));
}

#[test]
fn the_keys_that_let_things_pass_reach_the_shape() {
    let text = r#"{"world": {"contact_material": {"surface_velocity": -1}}, "bodies": [{"shapes": [{"type": "plane", "team": -2,
        "sensor": true, "responds": false, "drops_through": true, "surface_velocity": 3, "one_way": true, "one_way_side": [0, -2]}]}]}"#;
    let player = load(text).unwrap();
    let shape = player.world().bodies().flat_map(|body| body.shapes()).next().unwrap();
    assert!(shape.is_sensor() && !shape.responds() && shape.drops_through());
    assert_eq!((shape.filter().team(), shape.surface_velocity(), shape.one_way()), (-2, 3.0, Some([0.0, -1.0].into())));
    assert_eq!(player.world().default_contact_material().surface_velocity, Some(-1.0));
    for (sound, typed, key) in
        [("-2,", "1.5,", "team"), ("[0, -2]", "[0, 0]", "one_way_side"), ("\"one_way\": true,", "", "one_way_side")]
    {
        assert!(load(&text.replace(sound, typed)).unwrap_err().path().ends_with(key));
    }
}
