//! Mass, centre and inertia.

use std::f32::consts::PI;

use fastrand::Rng;
use jostle2d_base::Result;
use jostle2d_geometry::{Geometry, MassProperties};
use jostle2d_math::{Pose, Real, Vector, cross};

use crate::support::{assert_at, assert_near, between, random_outline};

const DENSITY: Real = 2.5;

fn weigh(geometry: Result<Geometry>) -> MassProperties {
    geometry.unwrap().mass_properties(DENSITY).unwrap()
}

/// `area` and `moment` are at a density of one.
#[track_caller]
fn assert_exact(found: MassProperties, area: Real, center: [Real; 2], moment: Real) {
    assert_near(found.mass / (DENSITY * area), 1.0, 2e-6);
    assert_at(found.center, center, 1e-6 * (1.0 + Vector::from(center).norm()));
    assert_near(found.inertia / (DENSITY * moment), 1.0, 2e-6);
}

#[test]
fn circle_and_box() {
    assert_exact(weigh(Geometry::circle(2.0)), 4.0 * PI, [0.0; 2], 8.0 * PI);
    assert_exact(weigh(Geometry::rectangle(2.0, 3.0)), 6.0, [0.0; 2], 6.0 * 13.0 / 12.0);
}

#[test]
fn a_capsule_is_a_box_and_two_half_discs() {
    for (length, radius) in [(2.0, 0.5), (0.01, 1.0), (50.0, 0.1)] {
        let (bar, disc) = (2.0 * radius * length, PI * radius * radius);
        let (half, centroid) = (length / 2.0, 4.0 * radius / (3.0 * PI));
        let moment = bar * (length * length + 4.0 * radius * radius) / 12.0
            + disc * (radius * radius / 2.0 + half * half + 2.0 * half * centroid);
        assert_exact(weigh(Geometry::capsule(length, radius)), bar + disc, [0.0; 2], moment);
    }
}

#[test]
fn a_triangle_in_either_winding_and_far_from_its_origin() {
    for far in [0.0, 4096.0] {
        let corners = [[far, far], [far + 3.0, far], [far, far + 6.0]];
        let moment = 9.0 * (9.0 + 36.0 + 45.0) / 36.0;
        assert_exact(weigh(Geometry::convex(corners)), 9.0, [far + 1.0, far + 2.0], moment);
        assert_exact(weigh(Geometry::convex(corners.into_iter().rev())), 9.0, [far + 1.0, far + 2.0], moment);
    }
}

#[test]
fn regular_polygons() {
    for sides in [3, 4, 7, 240, 4096] {
        let wedge = 2.0 * PI / sides as Real;
        let area = sides as Real * wedge.sin() * 2.0;
        let moment = area * 4.0 * (2.0 + wedge.cos()) / 6.0;
        assert_exact(weigh(Geometry::regular_polygon(sides, 2.0)), area, [0.0; 2], moment);
    }
}

/// Whether a point is within `radius` of a counter-clockwise outline, or inside it.
fn covers(corners: &[Vector], radius: Real, point: Vector) -> bool {
    let edges = || corners.iter().zip(corners.iter().cycle().skip(1)).map(|(a, b)| (b - a, point - a));
    let distance =
        |(edge, to): (Vector, Vector)| (to - edge * (to.dot(&edge) / edge.dot(&edge)).clamp(0.0, 1.0)).norm();
    edges().all(|(edge, to)| cross(edge, to) >= 0.0) || edges().any(|edge| distance(edge) <= radius)
}

#[test]
fn rounded_polygons_agree_with_a_sum_over_a_fine_grid() {
    const CELLS: usize = 400;
    let mut random = Rng::with_seed(1);
    for _ in 0..8 {
        let (mut corners, radius) = (random_outline(&mut random), between(&mut random, 0.05, 0.5));
        let cell = 3.2 / CELLS as Real;
        let middle = |index: usize| (index as Real + 0.5) * cell - 1.6;
        let grid = (0..CELLS * CELLS).map(|index| Vector::new(middle(index % CELLS), middle(index / CELLS)));
        let inside: Vec<_> = grid.filter(|&point| covers(&corners, radius, point)).map(|p| p.cast::<f64>()).collect();
        let center = inside.iter().copied().reduce(|sum, point| sum + point).unwrap() / inside.len() as f64;
        let spread: f64 = inside.iter().map(|point| (point - center).norm_squared()).sum();

        if random.bool() {
            corners.reverse();
        }
        let (found, cell_mass) = (weigh(Geometry::rounded_convex(corners, radius)), DENSITY * cell * cell);
        assert_near(found.mass / (cell_mass * inside.len() as Real), 1.0, 2e-3);
        assert_at(found.center, center.cast::<Real>(), 1e-3);
        assert_near(found.inertia / (cell_mass * spread as Real), 1.0, 4e-3);
    }
}

#[test]
fn two_placed_parts_make_the_whole() {
    let left = weigh(Geometry::rectangle(1.0, 2.0)).placed(Pose::new([0.5, 1.0], 0.0));
    let right = weigh(Geometry::rectangle(2.0, 3.0)).placed(Pose::new([2.5, 1.0], PI / 2.0));
    assert_exact(left.combined(right).combined(MassProperties::default()), 8.0, [2.0, 1.0], 8.0 * 20.0 / 12.0);
}

#[test]
fn what_has_no_area_has_no_mass() {
    for geometry in [Geometry::line(2.0), Ok(Geometry::plane()), Geometry::chain([[0.0, 0.0], [1.0, 1.0]])] {
        assert_eq!(weigh(geometry), MassProperties::default());
    }
    assert!(Geometry::circle(1e18).unwrap().mass_properties(1e18).is_err());
}
