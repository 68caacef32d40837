//! The shapes that are more than a size or two.

use jostle2d_base::Result;
use jostle2d_geometry::Geometry;

use crate::{assert_refused, load};

fn scene(keys: &str) -> String {
    format!(r#"{{"bodies": [{{"shapes": [{{"type": {keys}}}]}}]}}"#)
}

fn built(keys: &str) -> Vec<Geometry> {
    let player = load(&scene(keys)).unwrap();
    player.world().bodies().flat_map(|body| body.shapes()).map(|shape| shape.geometry().clone()).collect()
}

#[test]
fn each_is_built_as_the_file_gives_it() -> Result<()> {
    let (triangle, hole) = ([[0.0, 0.0], [9.0, 0.0], [0.0, 9.0]], vec![[1.0, 1.0], [2.0, 1.0], [1.0, 2.0]]);
    let cases = [
        (format!(r#""polygon", "vertices": {triangle:?}, "holes": [{hole:?}]"#), Geometry::polygon(triangle, &[hole])?),
        (
            format!(r#""convex", "vertices": {triangle:?}, "corner_radius": 1"#),
            Geometry::convex(triangle)?.filleted(1.0)?,
        ),
        (format!(r#""chain", "vertices": {triangle:?}, "one_sided": true"#), Geometry::one_sided_chain(triangle)?),
        (
            format!(r#""chain", "vertices": {triangle:?}, "one_sided": true, "loop": true"#),
            Geometry::closed_one_sided_chain(triangle)?,
        ),
        (r#""particle""#.into(), Geometry::particle()),
        (r#""heightfield", "heights": [1, 2], "element_width": 3"#.into(), Geometry::heightfield([1.0, 2.0], 3.0)?),
        (r#""box", "width": 4, "height": 3, "corner_radius": 1"#.into(), Geometry::rounded_rectangle(4.0, 3.0, 1.0)?),
        (r#""trapezoid", "bottom_width": 4, "top_width": 2, "height": 1"#.into(), Geometry::trapezoid(4.0, 2.0, 1.0)?),
    ];
    cases.into_iter().for_each(|(keys, geometry)| assert_eq!(built(&keys), [geometry]));
    Ok(())
}

#[test]
fn an_svg_path_makes_a_shape_of_each_polygon() -> Result<()> {
    let polygons = built(r#""svg", "path": "M0 0 h2 v2 h-2 z M4 0 h1 v1 h-1 z", "scale": [2, -1]"#);
    let centers = polygons.iter().map(|polygon| Ok(polygon.mass_properties(1.0)?.center.into()));
    assert_eq!(centers.collect::<Result<Vec<[f32; 2]>>>()?, [[2.0, -1.0], [9.0, -0.5]]);
    Ok(())
}

#[test]
fn the_fill_rule_and_holes_decide_the_area() {
    let area = |keys: &str| built(keys)[0].mass_properties(1.0).unwrap().mass;
    let nested = r#""svg", "path": "M0 0 h4 v4 h-4 z M1 1 h2 v2 h-2 z""#;
    let rules = ["", r#", "fill_rule": "nonzero""#, r#", "fill_rule": "evenodd""#];
    assert_eq!(rules.map(|rule| area(&format!("{nested}{rule}"))), [16.0, 16.0, 12.0]);
    assert_eq!(area(r#""polygon", "vertices": [[0, 0], [4, 0], [0, 4]], "holes": [[], [[1, 1], [2, 1]]]"#), 8.0);
}

#[test]
fn a_bad_shape_is_numbered_as_in_the_file() {
    let two_polygons = r#"{"type": "svg", "path": "M0 0 h1 v1 z M2 0 h1 v1 z"}"#;
    let body = |shape: &str| format!(r#"{{"name": "a", "type": "dynamic", "shapes": [{two_polygons}, {shape}]}}"#);
    let (heavy, grid) =
        (r#"{"type": "circle", "radius": 1e18}"#, r##"{"type": "grid", "cells": ["#"], "cell_size": [1, 1]}"##);
    for (shape, cause) in [(heavy, "finite"), (grid, "a grid belongs on a static or kinematic body")] {
        assert_refused(&format!(r#"{{"bodies": [{}]}}"#, body(shape)), "bodies[0].shapes[1]", cause);
        let later = format!(r#"{{"actions": [{{"step": 1, "do": "add_body", "body": {}}}]}}"#, body(shape));
        assert_refused(&later, "actions[0].body.shapes[1]", cause);
    }
}

#[test]
fn faults_name_their_key() {
    let cases = [
        (r#""polygon", "vertices": [[0, 0], [4, 2], [4, 0], [0, 2]]"#, "vertices", "cross itself: see (2, 1)"),
        (r#""polygon", "vertices": [[0, 0], [1, 0], [0, 1]], "holes": [[[5, 5], [6, 5], [5, 6]]]"#, "holes", "inside"),
        (r#""box", "width": 1, "height": 1, "corner_radius": 2"#, "corner_radius", "some of every edge"),
        (r#""svg", "path": "M0 0 ?""#, "path", "well formed"),
        (r#""svg", "path": "M0 0 h1 v1", "scale": [0, 1]"#, "scale", "zero"),
        (r#""svg", "path": "M0 0 h1 v1", "fill_rule": "even-odd""#, "fill_rule", "evenodd"),
    ];
    for (keys, key, cause) in cases {
        assert_refused(&scene(keys), &format!("bodies[0].shapes[0].{key}"), cause);
    }
}
