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
