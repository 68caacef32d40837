//! Files that ask for too much are refused, with the limit, before anything is built.

use jostle2d_scene::Scene;

use crate::assert_refused;

fn with_shapes(shape: &str, count: usize) -> String {
    format!(r#"{{"bodies": [{{"shapes": [{}]}}]}}"#, vec![shape; count].join(","))
}

fn grid(row: &str, rows: usize) -> String {
    format!(r#"{{"type": "grid", "cell_size": [1, 1], "cells": [{}]}}"#, vec![format!("\"{row}\""); rows].join(","))
}

/// Each half of a circle is some 1,100 points.
fn discs(count: usize) -> String {
    let path = "M0 0 a9 9 0 0 0 0 18 a9 9 0 0 0 0-18".repeat(count);
    format!(r#"{{"type": "svg", "tolerance": 1e-9, "path": "{path}"}}"#)
}

#[test]
fn counts_over_the_whole_file_are_limited() {
    let cause = |text: String| Scene::from_json(&text).unwrap_err().cause().to_owned();
    assert!(cause("{},".repeat(4_000_001)).contains("limit of 4000000 objects"));
    assert!(cause(",".repeat(32_000_000)).contains("limit of 32000000 values"));
    assert!(Scene::from_json(&format!(r#"{{"description": "{}"}}"#, "{".repeat(4_000_001))).is_ok());
}

#[test]
fn a_grid_counts_its_surface_and_its_cells() {
    let striped = with_shapes(&grid(&"##.".repeat(1000), 1001), 1);
    assert_refused(&striped, "bodies[0].shapes[0].cells", "limit of 2000000 vertices, heights and surface cells");
    assert!(Scene::from_json(&with_shapes(&grid(&"#".repeat(3000), 1001), 1)).is_ok());
    let huge = with_shapes(&grid(&".".repeat(8001), 8000), 1);
    assert_refused(&huge, "bodies[0].shapes[0].cells", "limit of 64000000 cells");
}

#[test]
fn heightfields_add_up() {
    let field = format!(r#"{{"type": "heightfield", "element_width": 1, "heights": [{}0]}}"#, "0,".repeat(1_000_000));
    assert_refused(&with_shapes(&field, 2), "bodies[0].shapes[1].heights", "limit of 2000000 vertices, heights");
}

#[test]
fn short_svg_paths_count_as_what_they_flatten_to() {
    assert_refused(&with_shapes(&discs(50), 1), "bodies[0].shapes[0].path", "limit of 100000 vertices in one outline");
    let error = Scene::from_json(&with_shapes(&discs(40), 40)).unwrap_err();
    assert!(error.path().ends_with(".path") && error.cause().contains("limit of 2000000"), "{error}");
}

#[test]
fn the_crossings_of_paths_add_up() {
    // Each of 250 bars crosses each of the 250 of the other way at four points.
    let bars: Vec<_> = (0..250).map(|i| format!("M{0} -1h1v502h-1z M-1 {0}h502v1h-502z", 2 * i)).collect();
    let trellis = format!(r#"{{"type": "svg", "path": "{}"}}"#, bars.concat());
    assert!(Scene::from_json(&with_shapes(&trellis, 4)).is_ok());
    assert_refused(&with_shapes(&trellis, 5), "bodies[0].shapes[4].path", "limit of 1000000 crossings");
}

#[test]
fn a_limit_is_met_before_the_numbers_are_read() {
    let text = |items: usize| {
        with_shapes(
            &format!("{{\"v\\u0065rtices\":\n  [{}[0, 1]], \"type\": \"polygon\"}}", "[0, ?],".repeat(items - 1)),
            1,
        )
    };
    let refusal = |items| Scene::from_json(&text(items)).unwrap_err().to_string();
    assert!(refusal(100_000).contains("not valid JSON"));
    let place = "line 2, column 3: bodies[0].shapes[0].vertices";
    assert_eq!(refusal(100_001), format!("{place}: goes past the limit of 100000 vertices in one outline"));
}

#[test]
fn a_polygon_counts_with_its_holes_also_in_an_action() {
    let triangle = "[[0,0],[1,0],[0,1]]";
    let shape =
        format!(r#"{{"type": "polygon", "vertices": {triangle}, "holes": [{}]}}"#, vec![triangle; 33_333].join(","));
    let text =
        format!(r#"{{"actions": [{{"step": 9, "do": "add_body", "body": {{"name": "a", "shapes": [{shape}]}}}}]}}"#);
    assert_refused(&text, "actions[0].body.shapes[0].vertices", "limit of 100000 vertices in one outline");
}
