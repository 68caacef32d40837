//! Which lists of vertices are accepted, and how they are tidied.

use fastrand::Rng;
use jostle2d_base::Result;
use jostle2d_geometry::{Form, Geometry};
use jostle2d_math::{Pose, Real, Rotation, Vector};

use crate::support::{assert_at, random_outline};

fn vertices(geometry: Result<Geometry>) -> Vec<Vector> {
    match geometry.unwrap().form() {
        Form::Convex { vertices, .. } | Form::Chain { vertices, .. } => vertices.to_vec(),
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn assert_refused(geometry: Result<Geometry>, requirement: &str) {
    let message = geometry.unwrap_err().to_string();
    assert!(message.contains(requirement), "{message:?} should mention {requirement:?}");
}

#[test]
fn repeated_and_collinear_points_are_dropped_from_any_start_and_winding() {
    let mut random = Rng::with_seed(1);
    for _ in 0..1000 {
        let corners = random_outline(&mut random);
        let mut untidy = Vec::new();
        for (index, &corner) in corners.iter().enumerate() {
            untidy.extend(std::iter::repeat_n(corner, random.usize(1..4)));
            untidy.extend(random.bool().then(|| (corner + corners[(index + 1) % corners.len()]) / 2.0));
        }
        let start = random.usize(..untidy.len());
        untidy.rotate_left(start);
        if random.bool() {
            untidy.reverse();
        }
        let mut tidy = vertices(Geometry::convex(untidy.clone()));
        let first = tidy.iter().position(|&corner| corner == corners[0]).unwrap_or_default();
        tidy.rotate_left(first);
        assert_eq!(tidy, corners, "from {untidy:?}");
    }
}

#[test]
fn tiny_huge_and_thin_outlines_are_kept() {
    for [width, height] in [[1e-6, 1e-6], [1e9, 1e9], [100.0, 0.001]] {
        assert_eq!(vertices(Geometry::convex([[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]])).len(), 4);
    }
}

#[test]
fn outlines_that_are_not_convex_are_refused() {
    let star = (0..5).map(|i| Rotation::new(0.8 * std::f32::consts::PI * i as Real) * Vector::x());
    let square = [[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0]];
    assert_refused(Geometry::convex(star), "convex");
    assert_refused(Geometry::convex(square.repeat(2)), "convex");
    assert_refused(Geometry::convex([[0.0, 0.0], [2.0, 0.0], [1.0, 0.5], [1.0, 2.0]]), "convex");
    assert_refused(Geometry::convex([[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 2.0]]), "convex");
}

#[test]
fn an_outline_with_a_spike_is_refused_rather_than_trimmed() {
    let spiked = [[0.0, 0.0], [5.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0]];
    for start in 0..spiked.len() {
        assert_refused(Geometry::convex(spiked.iter().cycle().skip(start).take(spiked.len()).copied()), "convex");
    }
}

#[test]
fn outlines_with_no_area_are_refused() {
    assert_refused(Geometry::convex([[0.0, 0.0], [1.0, 0.0]]), "three or more");
    assert_refused(Geometry::convex([[1.0, 1.0]; 4]), "area");
    assert_refused(Geometry::convex([[0.0, 0.0], [0.1, 0.3], [0.3, 0.9]]), "area");
    assert_refused(Geometry::convex([[0.0, 0.0], [1.0, 0.0], [Real::NAN, 1.0]]), "finite");
}

#[test]
fn sizes_must_be_positive_and_finite() {
    for bad in [0.0, -1.0, Real::NAN, Real::INFINITY] {
        assert_refused(Geometry::circle(bad), "radius");
        assert_refused(Geometry::rectangle(bad, 1.0), "width");
        assert_refused(Geometry::capsule(bad, 1.0), "length");
        assert_refused(Geometry::line(bad), "length");
        assert_refused(Geometry::regular_polygon(5, bad), "radius");
    }
    assert_refused(Geometry::regular_polygon(2, 1.0), "sides");
}

#[test]
fn chains_lose_only_their_repeated_points() {
    let points = [[0.0, 0.0], [1.0, 0.0], [1.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 0.0]];
    assert_eq!(vertices(Geometry::chain(points)).len(), 5);
    assert_eq!(vertices(Geometry::closed_chain(points)).len(), 4);
    assert_refused(Geometry::chain([[1.0, 1.0]; 3]), "two or more");
    assert_refused(Geometry::closed_chain([[0.0, 0.0], [1.0, 0.0], [0.0, 0.0]]), "three or more");
}

#[test]
fn boxes_round_shapes_are_tight() {
    let pose = Pose::new([10.0, 20.0], Real::atan2(3.0, 4.0));
    for (geometry, half) in [
        (Geometry::circle(2.0), [2.0, 2.0]),
        (Geometry::rectangle(10.0, 5.0), [5.5, 5.0]),
        (Geometry::capsule(10.0, 1.0), [5.0, 4.0]),
        (Geometry::line(10.0), [4.0, 3.0]),
    ] {
        let aabb = geometry.unwrap().aabb(pose);
        assert_at(aabb.max - pose.position, half, 1e-5);
        assert_at(pose.position - aabb.min, half, 1e-5);
    }
}
