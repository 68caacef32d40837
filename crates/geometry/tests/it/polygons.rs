//! The decomposition of concave outlines, against the outlines themselves.

use std::f32::consts::TAU;

use fastrand::Rng;
use jostle2d_base::Error;
use jostle2d_geometry::{Form, Geometry};
use jostle2d_math::{Pose, Real, Rotation, Vector};

use crate::support::{assert_at, assert_near, between};

fn parts(polygon: &Geometry) -> &[Vec<Vector>] {
    let Form::Polygon(cut) = polygon.form() else { panic!("not a polygon") };
    cut.parts()
}

fn edges(ring: &[Vector]) -> impl Iterator<Item = (Vector, Vector)> + '_ {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// The area and its first moment, by the shoelace formula, for either winding.
fn moments(ring: &[Vector]) -> (Real, Vector) {
    let area = edges(ring).map(|(a, b)| a.perp(&b) / 2.0).sum::<Real>();
    (area.abs(), edges(ring).map(|(a, b)| (a + b) * a.perp(&b) / 6.0).sum::<Vector>() * area.signum())
}

fn encloses(ring: &[Vector], point: Vector) -> bool {
    let straddling = edges(ring).filter(|(a, b)| (a.y > point.y) != (b.y > point.y));
    straddling.filter(|(a, b)| point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)).count() % 2 == 1
}

/// A jagged ring in either winding, with repeats and midpoints. It holds the disc of half the least radius.
fn careless_star(random: &mut Rng, center: [Real; 2], least: Real, most: Real) -> Vec<Vector> {
    let count = random.usize(6..40);
    let corner = |i: usize| {
        let angle = TAU * (i as Real + between(random, 0.0, 0.7)) / count as Real;
        Vector::from(center) + Rotation::new(angle) * Vector::new(between(random, least, most), 0.0)
    };
    let corners: Vec<_> = (0..count).map(corner).collect();
    let mut ring: Vec<_> = edges(&corners).flat_map(|(a, b)| [a, [a, (a + b) / 2.0][random.usize(..2)]]).collect();
    if random.bool() {
        ring.reverse();
    }
    ring
}

#[test]
fn area_centroid_and_containment_are_kept() {
    let random = &mut Rng::with_seed(1);
    for _ in 0..200 {
        let outline = careless_star(random, [0.0, 0.0], 4.0, 8.0);
        let centers = [[-1.0, 0.0], [1.0, 0.0], [0.0, 1.3]].into_iter().take(random.usize(..4));
        let holes: Vec<_> = centers.map(|center| careless_star(random, center, 0.2, 0.6)).collect();
        let polygon = Geometry::polygon(outline.clone(), &holes).unwrap();
        assert_eq!(polygon, Geometry::polygon(outline.clone(), &holes).unwrap());

        let less = |all: (Real, Vector), hole: (Real, Vector)| (all.0 - hole.0, all.1 - hole.1);
        let (area, moment) = holes.iter().map(|hole| moments(hole)).fold(moments(&outline), less);
        let mass = polygon.mass_properties(2.0).unwrap();
        assert_near(mass.mass, 2.0 * area, 1e-5 * mass.mass);
        assert_at(mass.center, moment / area, 1e-4);

        for part in parts(&polygon) {
            assert!(part.iter().all(|corner| holes.iter().chain([&outline]).any(|ring| ring.contains(corner))));
            assert_near(
                Geometry::convex(part.clone()).unwrap().mass_properties(1.0).unwrap().mass,
                moments(part).0,
                1e-3,
            );
        }
        for reach in [2.0, 8.0].repeat(20) {
            let point = Vector::new(between(random, -reach, reach), between(random, -reach, reach));
            let is_solid = encloses(&outline, point) && !holes.iter().any(|hole| encloses(hole, point));
            assert_eq!(parts(&polygon).iter().filter(|part| encloses(part, point)).count(), usize::from(is_solid));
            let patches = polygon.contacts(Pose::IDENTITY, &Geometry::particle(), Pose::new(point, 0.0), 0.0).unwrap();
            assert_eq!(!patches.is_empty(), is_solid);
        }
    }
}

/// On a small lattice, outlines touch, overlap and cross at their vertices all the time.
#[test]
fn any_input_is_refused_or_filled_rightly() {
    let (random, mut filled) = (&mut Rng::with_seed(2), 0);
    for _ in 0..20_000 {
        let ring = |random: &mut Rng| -> Vec<_> {
            (0..random.usize(..8)).map(|_| Vector::new(random.u8(..5).into(), random.u8(..5).into())).collect()
        };
        let (outline, holes) = (ring(random), (0..random.usize(..3)).map(|_| ring(random)).collect::<Vec<_>>());
        let Ok(polygon) = Geometry::polygon(outline.clone(), &holes) else { continue };
        filled += 1;
        let area = moments(&outline).0 - holes.iter().map(|hole| moments(hole).0).sum::<Real>();
        assert_near(polygon.mass_properties(1.0).unwrap().mass, area, 1e-4);
        assert!(parts(&polygon).iter().all(|part| Geometry::convex(part.clone()).is_ok()), "{polygon:?}");
    }
    assert!(filled > 1000, "{filled}");
}

#[test]
fn extreme_numbers_give_an_error_or_a_finite_polygon() {
    let numbers = [0.0, -0.0, 1e-45, 1e-38, 1e-20, 1.0, 1.0 + Real::EPSILON, -1.0, 3.0, 1e18, -1e18, Real::NAN];
    let random = &mut Rng::with_seed(3);
    for _ in 0..20_000 {
        let (count, first) = (random.usize(3..7), random.usize(..numbers.len()));
        let mut number = || numbers[(first + random.usize(..5)) % numbers.len()];
        match Geometry::polygon((0..count).map(|_| [number(), number()]), &[]) {
            Ok(polygon) => assert!(polygon.aabb(Pose::IDENTITY).size().iter().all(|side| side.is_finite())),
            Err(error) => assert!(!error.to_string().contains("NaN"), "{error}"),
        }
    }
}

fn square(low: Real, high: Real) -> Vec<[Real; 2]> {
    vec![[low, low], [high, low], [high, high], [low, high]]
}

#[test]
fn parts_are_few_and_inertia_is_exact() {
    let cup = [[-2.0, 0.0], [2.0, 0.0], [2.0, 3.0], [1.5, 3.0], [1.5, 0.5], [-1.5, 0.5], [-1.5, 3.0], [-2.0, 3.0]];
    assert_eq!(parts(&Geometry::polygon(cup, &[]).unwrap()).len(), 3);
    let round = (0..200).map(|i| Rotation::new(TAU * i as Real / 200.0) * Vector::x());
    assert_eq!(parts(&Geometry::polygon(round, &[]).unwrap()).len(), 1);
    let frame = Geometry::polygon(square(997.0, 1003.0), &[square(999.0, 1001.0)]).unwrap();
    assert_eq!(parts(&frame).len(), 4);
    assert_near(frame.mass_properties(1.0).unwrap().inertia, (1296.0 - 16.0) / 6.0, 1e-4);
}

#[test]
fn a_hole_may_be_reached_through_a_slit() {
    let outside = [[0.0, 0.0], [3.0, 0.0], [3.0, 3.0], [0.0, 3.0], [0.0, 0.0]];
    let inside = [[1.0, 1.0], [1.0, 2.0], [2.0, 2.0], [2.0, 1.0], [1.0, 1.0]];
    assert_eq!(Geometry::polygon([outside, inside].concat(), &[]).unwrap().mass_properties(1.0).unwrap().mass, 8.0);
}

#[test]
fn holes_of_no_area_are_dropped() {
    let (point, line) = (vec![[1.0, 1.0]], vec![[1.0, 1.0], [2.0, 2.0], [3.0, 3.0]]);
    let there_and_back = vec![[1.0, 1.0], [2.0, 1.0], [2.0, 2.0], [2.0, 1.0]];
    let holes = [vec![], point, line, square(2.0, 3.0), there_and_back];
    let polygon = Geometry::polygon(square(0.0, 4.0), &holes).unwrap();
    assert_eq!(polygon.mass_properties(1.0).unwrap().mass, 15.0);
    assert_eq!(Ok(polygon), Geometry::polygon(square(0.0, 4.0), &[square(2.0, 3.0)]));
}

#[test]
fn errors_say_where() {
    let fault = |outline: Vec<[Real; 2]>, holes: &[Vec<[Real; 2]>], cause: &str| {
        let error = Geometry::polygon(outline, holes).unwrap_err();
        let Error::InvalidAt { point, .. } = error else { panic!("{error}") };
        assert!(error.to_string().contains(cause), "{error}");
        point
    };
    let bow_tie = vec![[0.0, 0.0], [4.0, 2.0], [4.0, 0.0], [0.0, 2.0]];
    assert_at(fault(bow_tie, &[], "an outline must not cross itself: see (2, 1)"), [2.0, 1.0], 0.0);
    let through_a_vertex = vec![[0.0, 0.0], [2.0, 1.0], [4.0, 3.0], [4.0, 0.0], [0.0, 2.0]];
    assert_at(fault(through_a_vertex, &[], "must not cross itself"), [2.0, 1.0], 0.0);
    assert_eq!(fault(square(0.0, 4.0), &[square(3.0, 5.0)], "a hole must not cross").sum(), 7.0);
    assert!(fault(square(0.0, 4.0), &[square(5.0, 6.0)], "must lie inside").min() >= 5.0);
    assert!(fault(square(0.0, 9.0), &[square(1.0, 8.0), square(4.0, 5.0)], "must not overlap").min() >= 4.0);
}

#[test]
fn a_long_outline_is_cut_in_passes_and_keeps_its_area() {
    let saw = |x: u16, y: Real| [x.into(), y + 0.25 * Real::from(x % 2)];
    let outline = (0..=2000).map(|x| saw(x, 0.0)).chain((0..=2000).rev().map(|x| saw(x, 500.0)));
    assert_eq!(Geometry::polygon(outline, &[]).unwrap().mass_properties(1.0).unwrap().mass, 1e6);
}

#[test]
fn a_concave_corner_does_not_hide_behind_an_edge_that_is_shorter_than_rounding() {
    // Two wings that meet at the origin, at a waist of 1e-28.
    let outline = [
        [1.0154537e-8, 6.1551725e-10],
        [-2.190053e-5, 5.8276234e-10],
        [0.0, 1.009742e-28],
        [-2.1900849e-5, -2.1900849e-5],
        [-7.6293945e-6, -2.18153e-5],
        [0.0, 0.0],
        [3.1122978e-19, -2.1900849e-5],
    ];
    for scale in [1.0, 65536.0] {
        let outline = outline.map(|corner| Vector::from(corner) * scale);
        let polygon = Geometry::polygon(outline, &[]).unwrap();
        assert!(parts(&polygon).iter().all(|part| Geometry::convex(part.iter().copied()).is_ok()), "{polygon:?}");
        let filled: Real = parts(&polygon).iter().map(|part| moments(part).0).sum();
        assert_near(filled / moments(&outline).0, 1.0, 1e-5);
    }
}
