//! Outlines from SVG path data.

use std::f32::consts::PI;

use fastrand::Rng;
use jostle2d_geometry::Geometry;
use jostle2d_math::{Pose, Real};

use crate::support::{assert_at, assert_near};

fn areas(data: &str) -> Vec<Real> {
    let polygons = Geometry::from_svg_path(data, 1e-4).unwrap();
    polygons.iter().map(|polygon| polygon.mass_properties(1.0).unwrap().mass).collect()
}

#[test]
fn curves_and_arcs_enclose_their_areas() {
    let cases = [
        ("M-1 0 A1 1 0 0 1 1 0 a1 1 0 0 1 -2 0", PI),
        ("M0 0 H1 A1 1 0 1 0 0 1 z", 0.75 * PI),
        ("M0 0 H1 A1 1 0 0 1 0 1 z", 0.25 * PI),
        ("M0 0 H1 A1 1 0 0 0 0 1 z", 1.0 - 0.25 * PI),
        ("M0 -2 A.2 .1 90 0 1 0 2 z", PI),
        ("M0 0 Q1 2 2 0 z", 4.0 / 3.0),
        ("M0 0 q1 2 2 0 t2 0 V-3 H0", 12.0),
        ("M0 0 C0 1 1 1 1 0 z", 0.6),
        ("M0 0 c0 1 1 1 1 0 s1 -1 1 0 v-3 h-2", 6.0),
        ("M0 0 C1 0 2 0 3 0 Q3 1 3 2 A0 0 0 0 0 0 2", 6.0),
    ];
    for (data, area) in cases {
        assert_near(areas(data)[0], area, 1e-3);
    }
    let dome = Geometry::from_svg_path("M-1 0 A1 1 0 0 1 1 0", 1e-4).unwrap();
    assert_at(dome[0].aabb(Pose::IDENTITY).min, [-1.0, -1.0], 1e-3);
}

#[test]
fn sub_paths_nest_as_holes_and_islands() {
    let (island, apart, hole, land) = ("M4 4h1v1h-1z", "M20 0h2v2h-2z", "M2 2h6v6h-6z", "M0 0h10v10H0z");
    assert_eq!(areas(&[island, apart, "M50 50 h1", hole, land].concat()), [64.0, 4.0, 1.0]);
}

#[test]
fn bad_data_is_refused() {
    let cases = [
        ("", "must enclose an area"),
        ("M0 0 H4 V3 # H0", "cannot be read past a point: see (4, 3)"),
        ("M0 0 L4 2 V0 L0 2", "cross itself: see (2, 1)"),
        ("M0 0 H1e30 V1", "finite"),
    ];
    for (data, cause) in cases {
        let message = Geometry::from_svg_path(data, 0.01).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn any_commands_give_an_error_or_finite_polygons() {
    let numbers = ["0", "1", "1", "0", "2", "-3", ".5", "1e-30", "1e-300", "1e17", "1e300"];
    let commands = [('M', 2), ('l', 2), ('h', 1), ('V', 1), ('C', 6), ('s', 4), ('Q', 4), ('t', 2), ('a', 7), ('z', 0)];
    let (random, mut filled) = (&mut Rng::with_seed(4), 0);
    for _ in 0..1000 {
        let mut data = String::from("M0 0");
        for _ in 0..random.usize(1..5) {
            let (letter, count) = commands[random.usize(..commands.len())];
            data.push(letter);
            data.extend((0..count).flat_map(|_| [numbers[random.usize(..numbers.len())], " "]));
        }
        for polygon in Geometry::from_svg_path(&data, 0.01).unwrap_or_default() {
            assert!(polygon.aabb(Pose::IDENTITY).size().sum().is_finite(), "{data}");
            filled += 1;
        }
    }
    assert!(filled > 50, "{filled}");
}
