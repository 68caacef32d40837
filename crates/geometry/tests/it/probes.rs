//! Rays and casts, against parry2d and against known answers.

use fastrand::Rng;
use jostle2d_geometry::{Geometry, Ray};
use jostle2d_math::{Pose, Real, Rotation, Vector};
use parry2d::math::{Pose as Frame, Vector as Vec2};
use parry2d::query::{self, ShapeCastOptions};
use parry2d::shape::SharedShape;

use crate::support::{assert_at, assert_near, between, random_outline};

fn theirs(vector: Vector) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

/// The same convex shape for both, and a pose near `place`.
fn random_shape(random: &mut Rng, place: Vector) -> (Geometry, SharedShape, Pose, Frame) {
    let (size, radius, outline) = (between(random, 0.3, 2.0), between(random, 0.1, 0.5), random_outline(random));
    let corners = || outline.iter().copied().map(theirs).collect::<Vec<_>>();
    let (ours, parry) = match random.u8(..6) {
        0 => (Geometry::circle(radius), SharedShape::ball(radius)),
        1 => (Geometry::rectangle(size, 2.0 * radius), SharedShape::cuboid(0.5 * size, radius)),
        2 => (Geometry::capsule(size, radius), SharedShape::capsule_x(0.5 * size, radius)),
        3 => (Geometry::line(size), SharedShape::segment(Vec2::X * -0.5 * size, Vec2::X * 0.5 * size)),
        4 => (Geometry::convex(outline.clone()), SharedShape::convex_polyline_unmodified(corners()).unwrap()),
        _ => (
            Geometry::rounded_convex(outline.clone(), radius),
            SharedShape::round_convex_polyline(corners(), radius).unwrap(),
        ),
    };
    let (position, angle) = (place + Vector::new(random.f32(), random.f32()), between(random, -3.0, 3.0));
    (ours.unwrap(), parry, Pose::new(position, angle), Frame::new(theirs(position), angle))
}

#[test]
fn rays_stop_on_parrys_outline_and_not_after_it() {
    let (mut random, mut hits) = (Rng::with_seed(1), 0);
    for _ in 0..5000 {
        let (ours, parry, pose, frame) = random_shape(&mut random, Vector::zeros());
        let origin = Rotation::new(between(&mut random, 0.0, 6.3)) * Vector::new(5.0, 0.0);
        let direction = (Vector::new(random.f32(), random.f32()) - origin).normalize();
        let gap = |distance: Real| parry.distance_to_point(&frame, theirs(origin + direction * distance), true);
        let found = ours.cast_ray(pose, Ray::new(origin, direction)).unwrap();
        let expected = parry.cast_ray(&frame, &query::Ray::new(theirs(origin), theirs(direction)), 20.0, true);
        match (found, expected) {
            (Some(spot), expected) => {
                hits += 1;
                assert_near(gap(spot.distance), 0.0, 3e-3);
                assert!(expected.is_none_or(|theirs| spot.distance < theirs + 1e-3 || gap(theirs) > 1e-5));
                assert_near(parry.distance_to_point(&frame, theirs(spot.point + spot.normal), true), 1.0, 3e-3);
            }
            (None, Some(theirs)) => assert!(gap(theirs) > 0.0, "missed {ours:?}"),
            (None, None) => {}
        }
    }
    assert!(hits > 2000);
}

#[test]
fn casts_stop_where_parry_finds_the_shapes_touching() {
    let (mut random, mut hits) = (Rng::with_seed(2), 0);
    for _ in 0..5000 {
        let from = Rotation::new(between(&mut random, 0.0, 6.3)) * Vector::new(5.0, 0.0);
        let (target, parry_target, pose, frame) = random_shape(&mut random, Vector::zeros());
        let (moving, parry_moving, start, parry_start) = random_shape(&mut random, from);
        let way = (Rotation::new(between(&mut random, -0.4, 0.4)) * -from).normalize();
        let gap = |distance: Real| {
            let then = Frame::from_parts(theirs(start.position + way * distance), parry_start.rotation);
            query::distance(&frame, &*parry_target, &then, &*parry_moving).unwrap().distance
        };
        let Some(spot) = target.cast_shape(pose, &moving, start, way * 12.0).unwrap() else {
            let options = ShapeCastOptions::with_max_time_of_impact(12.0);
            let theirs = query::cast_shapes(
                &frame,
                Vec2::ZERO,
                &*parry_target,
                &parry_start,
                theirs(way),
                &*parry_moving,
                options,
            );
            let is_deep = |hit: query::ShapeCastHit| {
                hit.normal1.dot(frame.rotation.inverse() * self::theirs(way)) < -0.1
                    && gap(hit.time_of_impact + 0.02) == 0.0
                    && gap(hit.time_of_impact + 0.1) == 0.0
            };
            assert!(!theirs.unwrap().is_some_and(is_deep), "missed {target:?} with {moving:?}");
            continue;
        };
        hits += 1;
        assert_near(gap(spot.distance), 0.0, 3e-3);
        assert!(gap(spot.distance - 0.05) > 0.0);
        assert_near(parry_target.distance_to_point(&frame, theirs(spot.point + spot.normal), true), 1.0, 3e-3);
        let then = Frame::from_parts(theirs(start.position + way * spot.distance), parry_start.rotation);
        assert_near(parry_moving.distance_to_point(&then, theirs(spot.point - spot.normal), true), 1.0, 3e-3);
    }
    assert!(hits > 2000);
}

fn distance(geometry: &Geometry, ray: Ray) -> Option<Real> {
    geometry.cast_ray(Pose::IDENTITY, ray).unwrap().map(|spot| spot.distance)
}

#[test]
fn a_ray_leaves_what_it_starts_in_unless_it_asks_for_back_faces() {
    let solids = [
        Geometry::circle(2.0).unwrap(),
        Geometry::rectangle(1.0, 4.0).unwrap(),
        Geometry::capsule(1.0, 2.0).unwrap(),
        Geometry::polygon([[-3.0, -1.0], [3.0, -1.0], [1.0, 0.5], [3.0, 2.0], [-3.0, 2.0], [-1.0, 1.0]], &[]).unwrap(),
    ];
    let terrain = [
        (Geometry::plane(), [0.0, -2.0]),
        (Geometry::grid(5, 5, [1.0, 1.0], |_, _| true).unwrap(), [2.5, 3.0]),
        (Geometry::heightfield([1.0, 3.0], 2.0).unwrap(), [1.0, 0.0]),
        (Geometry::one_sided_chain([[-1.0, 2.0], [1.0, 2.0]]).unwrap(), [0.0, 0.0]),
    ];
    for (geometry, origin) in solids.map(|solid| (solid, [0.0; 2])).into_iter().chain(terrain) {
        let ray = Ray::new(origin, [0.0, 5.0]);
        assert_eq!(distance(&geometry, ray), None, "{geometry:?}");
        let exit = geometry.cast_ray(Pose::IDENTITY, ray.back_faces(true)).unwrap().unwrap();
        assert_near(exit.distance, 2.0, 1e-5);
        assert!(exit.normal.y > 0.7);
        assert_eq!(distance(&geometry, ray.back_faces(true).max_distance(1.9)), None);
    }
}

#[test]
fn no_ray_slips_through_a_join() {
    let grounds = [
        Geometry::grid(8, 1, [0.3, 1.0], |_, _| true).unwrap(),
        Geometry::heightfield([1.0; 9], 0.3).unwrap(),
        Geometry::chain((0..9).map(|i| [0.3 * i as Real, 1.0])).unwrap(),
    ];
    for (ground, join, lean) in grounds.iter().flat_map(|g| (1..8).flat_map(move |j| (-9..10).map(move |l| (g, j, l))))
    {
        let (join, way) = (Vector::new(0.3 * join as Real, 1.0), Vector::new(0.25 * lean as Real, -1.0));
        let spot = ground.cast_ray(Pose::IDENTITY, Ray::new(join - way, way)).unwrap().unwrap();
        assert_at(spot.point, join, 1e-5);
        assert_at(spot.normal, [0.0, 1.0], 0.0);
    }
}

#[test]
fn a_cast_slides_along_what_it_rests_on_and_is_stopped_going_in() {
    let floor = Geometry::grid(20, 2, [1.0, 1.0], |column, row| row == 0 || column == 15).unwrap();
    let crate_ = Geometry::rectangle(1.0, 1.0).unwrap();
    for height in [1.5, 1.499, 1.51] {
        let cast =
            |way: [Real; 2]| floor.cast_shape(Pose::IDENTITY, &crate_, Pose::new([2.5, height], 0.0), way).unwrap();
        let wall = cast([30.0, 0.0]).unwrap();
        assert_eq!((wall.distance, wall.normal), (12.0, -Vector::x()));
        assert_near(cast([0.0, -1.0]).unwrap().distance, (height - 1.5).max(0.0), 1e-6);
        assert_eq!(cast([0.0, 1.0]), None);
    }
}

#[test]
fn bad_rays_are_refused_and_one_of_no_length_hits_nothing() {
    let disc = Geometry::circle(1.0).unwrap();
    let good = Ray::new([-1.0, 0.0], [1e-30, 0.0]);
    assert_eq!(distance(&disc, good), Some(0.0));
    assert_eq!(distance(&disc, Ray::between([-1.0, 0.0], [-1.0, 0.0])), None);
    let bad = [
        Ray::new([0.0; 2], [0.0; 2]),
        Ray::new([Real::NAN, 0.0], [1.0, 0.0]),
        good.max_distance(-1.0),
        good.max_distance(Real::NAN),
    ];
    assert!(bad.into_iter().all(|ray| disc.cast_ray(Pose::IDENTITY, ray).is_err()));
}
