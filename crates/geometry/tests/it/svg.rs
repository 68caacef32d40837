//! Outlines from SVG path data.

use std::f32::consts::PI;

use fastrand::Rng;
use jostle2d_geometry::{FillRule, Form, Geometry};
use jostle2d_math::{Pose, Real, Vector};

use crate::support::{assert_at, assert_near, between};

fn areas_of(polygons: &[Geometry]) -> Vec<Real> {
    polygons.iter().map(|polygon| polygon.mass_properties(1.0).unwrap().mass).collect()
}

fn areas(data: &str) -> Vec<Real> {
    areas_of(&Geometry::from_svg_path(data, 1e-4).unwrap())
}

fn even_odd_areas(data: &str) -> Vec<Real> {
    areas_of(&Geometry::from_svg_path_with_rule(data, 1e-4, FillRule::EvenOdd).unwrap())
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
    let (island, apart, land) = ("M4 4h1v1h-1z", "M20 0h2v2h-2z", "M0 0h10v10H0z");
    let [along, against] =
        ["M2 2h6v6h-6z", "M2 2v6h6v-6z"].map(|hole| [island, apart, "M50 50 h1", hole, land].concat());
    assert_eq!(areas(&along), [100.0, 4.0]);
    for found in [areas(&against), even_odd_areas(&along), even_odd_areas(&against)] {
        assert_eq!(found, [64.0, 4.0, 1.0]);
    }
}

#[test]
fn paths_may_overlap_repeat_and_cross() {
    let (overlapping, doubled) = ("M0 0h2v2h-2z M1 1h2v2h-2z", "M0 0h2v2h-2z M0 0h2v2h-2z M5 0h1v1h-1z");
    assert_eq!((areas(overlapping), even_odd_areas(overlapping)), (vec![7.0], vec![3.0, 3.0]));
    assert_eq!((areas(doubled), even_odd_areas(doubled)), (vec![4.0, 1.0], vec![1.0]));
    assert_eq!(areas("M0 0h2v2h-2z M2 0h2v2h-2z"), [8.0]);
    // The two halves of a bow tie wind opposite ways, so its signed area is zero.
    assert_eq!(areas("M0 0 L4 2 V0 L0 2"), [2.0, 2.0]);
}

#[test]
fn a_speck_is_dropped_unless_it_was_drawn() {
    let count = |data: &str| Geometry::from_svg_path(data, 0.01).unwrap().len();
    assert_eq!(count("M0 0 H10 V10 H0 V-.002 H-.002 V0 z"), 1);
    assert_eq!(count("M0 0 H10 V10 H0 V-2 H-2 V0 z"), 2);
    assert_eq!(count("M0 0 H10 V10 H0 z M-1 0 h.002 v.002 h-.002 z"), 2);
}

#[test]
fn a_hairline_between_two_roundings_of_a_path_is_dropped() {
    let twice = "M0 0 H3 V3 H0 z M.000001 .000001 H2.999999 V2.999999 H.000001 z";
    assert_eq!(even_odd_areas(&format!("{twice} M1 1 h1 v1 h-1 z")), [1.0]);
    assert_eq!(areas("M0 0 H3 V3 H0 z M1 1 v.000001 h1 v-.000001 z"), [9.0]);
}

/// How often closed outlines wind round a point, from the edges that a ray toward +x passes.
fn winding(rings: &[Vec<Vector>], point: Vector) -> i32 {
    let edges = rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    let straddling = edges.filter(|(a, b)| (a.y > point.y) != (b.y > point.y));
    let passed = straddling.filter(|(a, b)| point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x));
    passed.map(|(a, b)| if b.y > a.y { 1 } else { -1 }).sum()
}

#[test]
fn a_scribble_is_filled_once_wherever_its_rule_says() {
    let random = &mut Rng::with_seed(5);
    for round in 0..300 {
        // On a lattice, edges often touch and run along each other. A pitch of 0.7 turns those into near misses.
        let coordinate = |random: &mut Rng| match round % 3 {
            0 => Real::from(random.u8(..6)),
            1 => Real::from(random.u8(..8)) * 0.7,
            _ => between(random, 0.0, 5.0),
        };
        let mut ring =
            || (0..random.usize(3..12)).map(|_| Vector::new(coordinate(random), coordinate(random))).collect();
        let rings: [Vec<Vector>; 3] = [ring(), ring(), ring()];
        let mut data = String::new();
        for (index, point) in rings.iter().flat_map(|ring| ring.iter().enumerate()) {
            data += &format!("{}{} {}", if index == 0 { 'M' } else { 'L' }, point.x, point.y);
        }
        for rule in [FillRule::NonZero, FillRule::EvenOdd] {
            let mut parts = Vec::new();
            for polygon in Geometry::from_svg_path_with_rule(&data, 1e-4, rule).expect(&data) {
                let Form::Polygon(cut) = polygon.form() else { panic!("not a polygon") };
                parts.extend_from_slice(cut.parts());
            }
            for _ in 0..100 {
                let point = Vector::new(between(random, 0.0, 5.0), between(random, 0.0, 5.0));
                let turns = winding(&rings, point);
                let is_filled = if rule == FillRule::NonZero { turns != 0 } else { turns % 2 != 0 };
                assert_eq!(winding(&parts, point), i32::from(is_filled), "{rule:?} at {point:?} of {data}");
            }
        }
    }
}

/// A bar of a trellis crosses each of the other way at four points.
#[test]
fn crossings_are_limited() {
    let bars = (0..501).map(|i| format!("M{0} -1h1v1004h-1z M-1 {0}h1004v1h-1004z", 2 * i));
    let error = Geometry::from_svg_path(&bars.collect::<Vec<_>>().concat(), 0.01).unwrap_err();
    assert_eq!(error.to_string(), "SVG path data must have at most 1,000,000 crossings");
}

#[test]
fn bad_data_is_refused() {
    let cases = [
        ("", "must enclose an area"),
        ("M0 0 H4 V3 # H0", "cannot be read past a point: see (4, 3)"),
        ("M0 0 h1 v1 z M0 0 l1 1 v-1 z", "must enclose an area"),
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
