//! Trapezoids, fillets and scaling.

use std::f32::consts::PI;

use jostle2d_base::Result;
use jostle2d_geometry::Geometry;
use jostle2d_math::{Aabb, Pose, Vector};

use crate::support::{assert_at, assert_near};

#[track_caller]
fn assert_refused(result: Result<Geometry>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn a_trapezoid_has_its_area_and_centroid() -> Result<()> {
    let mass = Geometry::trapezoid(4.0, 2.0, 3.0)?.mass_properties(1.0)?;
    assert_near(mass.mass, 9.0, 1e-5);
    assert_at(mass.center, [0.0, -1.0 / 6.0], 1e-6);
    assert_near(Geometry::trapezoid(4.0, 0.0, 3.0)?.mass_properties(1.0)?.mass, 6.0, 1e-5);
    assert_refused(Geometry::trapezoid(0.0, 0.0, 1.0), "one of the widths");
    Ok(())
}

#[test]
fn fillets_keep_the_edges_in_place() -> Result<()> {
    let rounded = Geometry::rounded_rectangle(4.0, 2.0, 0.5)?;
    assert_eq!(rounded.aabb(Pose::IDENTITY), Aabb::new([-2.0, -1.0], [2.0, 1.0]));
    assert_near(rounded.mass_properties(1.0)?.mass, 8.0 - (4.0 - PI) * 0.25, 1e-5);
    // The inscribed circle of this triangle has radius 1, so fillets of radius r take away r² (6 − π).
    let triangle = Geometry::convex([[0.0, 0.0], [4.0, 0.0], [0.0, 3.0]])?;
    assert_near(triangle.filleted(0.5)?.mass_properties(1.0)?.mass, 6.0 - (6.0 - PI) * 0.25, 1e-5);
    assert_refused(triangle.filleted(1.5), "some of every edge");
    assert_refused(Geometry::rounded_rectangle(4.0, 2.0, 1.0), "some of every edge");
    assert_refused(rounded.filleted(0.1), "still sharp");
    Ok(())
}

#[test]
fn scaling_stretches_bounds_area_and_centroid() -> Result<()> {
    let arrow = [[0.0, 0.0], [2.0, 1.0], [4.0, 0.0], [2.0, 3.0]];
    let (mirror, stretch, even) = ([-2.0, 3.0], [2.0, 3.0], [2.0, -2.0]);
    let cases = [
        (Geometry::circle(1.0)?, even),
        (Geometry::capsule(1.0, 0.5)?, even),
        (Geometry::trapezoid(3.0, 1.0, 2.0)?.filleted(0.2)?, even),
        (Geometry::rectangle(1.0, 2.0)?, mirror),
        (Geometry::trapezoid(3.0, 1.0, 2.0)?, mirror),
        (Geometry::polygon(arrow, &[])?, mirror),
        (Geometry::line(2.0)?, mirror),
        (Geometry::particle(), mirror),
        (Geometry::closed_chain(arrow)?, mirror),
        (Geometry::grid(3, 2, [1.0, 0.5], |_, _| true)?, stretch),
    ];
    for (before, factors) in cases {
        let (after, bounds) = (before.scaled(factors)?, before.aabb(Pose::IDENTITY));
        let expected = Aabb::new(
            bounds.min.component_mul(&Vector::from(factors)),
            bounds.max.component_mul(&Vector::from(factors)),
        );
        assert_at(after.aabb(Pose::IDENTITY).min, expected.min, 1e-5);
        assert_at(after.aabb(Pose::IDENTITY).max, expected.max, 1e-5);
        let (before, after) = (before.mass_properties(1.0)?, after.mass_properties(1.0)?);
        assert_near(after.mass, before.mass * (factors[0] * factors[1]).abs(), 1e-4);
        assert_at(after.center, before.center.component_mul(&Vector::from(factors)), 1e-5);
    }
    assert_eq!(Geometry::heightfield([1.0, 2.0], 0.5)?.scaled(stretch)?, Geometry::heightfield([3.0, 6.0], 1.0)?);
    let ledge = Geometry::one_sided_chain([[-1.0, 0.0], [1.0, 0.0]])?;
    assert_eq!(ledge.scaled([-1.0, 1.0])?, ledge);
    Ok(())
}

#[test]
fn a_scale_that_the_form_cannot_take_is_refused() -> Result<()> {
    for round in [Geometry::circle(1.0)?, Geometry::capsule(1.0, 1.0)?, Geometry::rounded_rectangle(1.0, 1.0, 0.1)?] {
        assert_refused(round.scaled([1.0, 2.0]), "the same along x and y");
    }
    assert_refused(Geometry::heightfield([0.0; 2], 1.0)?.scaled([1.0, -1.0]), "mirror a heightfield");
    assert_refused(Geometry::plane().scaled([1.0, -1.0]), "mirror a plane");
    assert_refused(Geometry::line(1.0)?.scaled([1.0, 0.0]), "must not be zero");
    assert_refused(Geometry::line(1e10)?.scaled([1e10, 1.0]), "finite");
    Ok(())
}
