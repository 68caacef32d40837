//! Where parry2d would give a wrong answer, and we do not. If the parry2d half of a test fails after an upgrade, our
//! own code for that case may no longer be needed.

use std::f32::consts::TAU;

use jostle2d_geometry::{Form, Geometry, Ray};
use jostle2d_math::{Pose, Real};
use parry2d::math::{Pose as ParryPose, Vector as ParryVector};
use parry2d::query::{self, ContactManifold};
use parry2d::shape::{Capsule, ConvexPolygon, SharedShape};

use crate::support::assert_near;

#[test]
fn inertia_of_capsules_and_rounded_shapes() {
    let square = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    for (theirs, ours) in [
        (SharedShape::capsule_x(0.5, 1.0), Geometry::capsule(1.0, 1.0)),
        (SharedShape::round_cuboid(1.0, 1.0, 0.5), Geometry::rounded_convex(square, 0.5)),
    ] {
        // Ours is checked against closed forms and integration in the `mass` module.
        let ratio =
            theirs.mass_properties(1.0).principal_inertia() / ours.unwrap().mass_properties(1.0).unwrap().inertia;
        assert!((ratio - 1.0).abs() > 0.01, "{theirs:?}: {ratio}");
    }
}

#[test]
fn a_polygon_of_many_sides_keeps_them_all() {
    let corners: Vec<_> = (0..240).map(|i| ParryVector::from_angle(TAU * i as Real / 240.0)).collect();
    assert!(ConvexPolygon::from_convex_polyline(corners.clone()).is_none_or(|polygon| polygon.points().len() < 240));
    let ours = Geometry::convex(corners.iter().map(ParryVector::to_array)).unwrap();
    assert!(matches!(ours.form(), Form::Convex { vertices, .. } if vertices.len() == 240));
}

#[test]
fn winding_and_convexity_are_checked() {
    let clockwise = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0]];
    let theirs = ConvexPolygon::from_convex_polyline(clockwise.map(ParryVector::from).to_vec()).unwrap();
    assert_eq!(theirs.normals()[0], ParryVector::X, "the left side faces in");
    let (ours, ball) = (Geometry::convex(clockwise).unwrap(), Geometry::circle(0.2).unwrap());
    let patches = ours.contacts(Pose::IDENTITY, &ball, Pose::new([-0.1, 0.5], 0.0), 0.0).unwrap();
    assert_near(patches[0].normal().x, -1.0, 1e-6);

    let dart = [[0.0, 0.0], [2.0, 0.0], [1.0, 0.5], [1.0, 2.0]];
    assert!(ConvexPolygon::from_convex_polyline(dart.map(ParryVector::from).to_vec()).is_some());
    assert!(Geometry::convex(dart).is_err());
}

#[test]
fn poses_that_are_not_finite_never_reach_parry() {
    let (plane, capsule) = (Geometry::plane(), Geometry::capsule(1.0, 0.5).unwrap());
    for pose in [Pose::new([Real::NAN, 0.0], 0.0), Pose::new([0.0, 0.0], Real::INFINITY)] {
        assert!(plane.contacts(Pose::IDENTITY, &capsule, pose, 0.0).is_err());
    }
}

#[test]
fn a_plane_may_come_second() {
    let (at, turned) = (ParryPose::new(ParryVector::new(2.0, 0.4), 1.0), Pose::new([2.0, 0.4], 1.0));
    let (square, plane) = (SharedShape::cuboid(0.5, 0.5), SharedShape::halfspace(ParryVector::Y));
    let gap = 0.4 - 0.5 * (Real::sin(1.0) + Real::cos(1.0));
    let theirs = parry2d::query::contact(&at, &*square, &ParryPose::IDENTITY, &*plane, 0.0).unwrap();
    assert!(theirs.is_none_or(|contact| (contact.dist - gap).abs() > 0.1));
    let ours =
        Geometry::rectangle(1.0, 1.0).unwrap().contacts(turned, &Geometry::plane(), Pose::IDENTITY, 0.0).unwrap();
    assert_near(ours[0].points()[0].gap, gap, 1e-6);
}

#[test]
fn crossed_capsules_part_the_shortest_way() {
    let capsule = Geometry::capsule(4.0, 0.25).unwrap();
    let patches = capsule.contacts(Pose::IDENTITY, &capsule, Pose::new([0.3, 1.8], TAU / 4.0), 0.0).unwrap();
    assert_near(patches[0].normal().y, 1.0, 1e-5);
    assert_near(patches[0].points()[0].gap, -0.7, 1e-5);
}

#[test]
fn capsules_of_a_centimetre_touch_where_they_cross() {
    let (theirs, mut found) = (Capsule::new_x(0.005, 0.001), ContactManifold::<(), ()>::new());
    let across = ParryPose::new(ParryVector::new(0.002, 0.001), 1.0);
    query::details::contact_manifold_capsule_capsule(&across, &theirs, &theirs, 0.0, &mut found);
    assert!(found.points.iter().all(|point| point.dist > 0.0));
    let ours = Geometry::capsule(0.01, 0.001).unwrap();
    let patches = ours.contacts(Pose::IDENTITY, &ours, Pose::new([0.002, 0.001], 1.0), 0.0).unwrap();
    assert!(patches[0].points().iter().any(|point| point.gap < -0.002));
}

#[test]
fn a_ray_from_afar_passes_a_small_disc() {
    let ray = query::Ray::new(ParryVector::new(-500.0, 0.05), ParryVector::X);
    assert!(SharedShape::ball(0.01).cast_local_ray(&ray, 1000.0, true).is_some());
    let ours = Geometry::circle(0.01).unwrap().cast_ray(Pose::IDENTITY, Ray::new([-500.0, 0.05], [1.0, 0.0]));
    assert_eq!(ours, Ok(None));
}
