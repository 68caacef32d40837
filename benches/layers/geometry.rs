//! Each kernel of ours beside the parry2d function for the same pair or query. docs/architecture.md has the ratios.
//!
//! parry2d gets the better terms: its function is called directly, while ours includes the choice of kernel, and its
//! searches start from the right normal, as they would for a pair that has hardly moved.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use jostle2d_geometry::internal::{Course, Margins, Piece, Proximity, collide, pieces};
use jostle2d_geometry::{Form, Geometry};
use jostle2d_math::{Pose, Real, Rotation, Vector};
use parry2d::math::{Pose as ParryPose, Vector as ParryVector};
use parry2d::query::details::{
    contact_manifold_ball_ball, contact_manifold_capsule_capsule, contact_manifold_convex_ball,
    contact_manifold_cuboid_cuboid, contact_manifold_pfm_pfm,
};
use parry2d::query::{self, ShapeCastOptions};
use parry2d::shape::{Ball, Capsule, ConvexPolygon, Cuboid, Shape};

use crate::inputs::{BATCH, any_angle, between, seeded};

type ParryManifold = parry2d::query::ContactManifold<(), ()>;

/// In metres: the world's speculative distance.
const MARGIN: Real = 0.02;

/// The two cases that reach a kernel, with how far each pose is from first touch, in metres. Pairs that are further
/// apart never leave the broad phase.
const CASES: [(&str, [Real; 2]); 2] = [("touching", [-0.01, 0.0]), ("apart", [0.06, 0.15])];

pub(crate) fn bench(criterion: &mut Criterion) {
    let circle = Geometry::circle(0.5).expect("a valid circle");
    let rectangle = Geometry::rectangle(1.0, 0.8).expect("a valid box");
    let capsule = Geometry::capsule(0.6, 0.25).expect("a valid capsule");
    let [pentagon, heptagon] = [5, 7].map(|sides| Geometry::regular_polygon(sides, 0.5).expect("a valid polygon"));

    let ball = black_box(Ball::new(0.5));
    let cuboid = black_box(Cuboid::new(ParryVector::new(0.5, 0.4)));
    let pill = black_box(Capsule::new_x(0.3, 0.25));
    let [five, seven] = [&pentagon, &heptagon].map(parry_polygon);

    compare(criterion, "circle-circle", [&circle, &circle], |pose, manifold| {
        contact_manifold_ball_ball(pose, &ball, &ball, MARGIN, manifold);
    });
    compare(criterion, "circle-box", [&rectangle, &circle], |pose, manifold| {
        contact_manifold_convex_ball(pose, &cuboid, &ball, None, None, MARGIN, manifold, false);
    });
    compare(criterion, "circle-polygon", [&heptagon, &circle], |pose, manifold| {
        contact_manifold_convex_ball(pose, &seven, &ball, None, None, MARGIN, manifold, false);
    });
    compare(criterion, "box-box", [&rectangle, &rectangle], |pose, manifold| {
        contact_manifold_cuboid_cuboid(pose, &cuboid, &cuboid, MARGIN, manifold);
    });
    compare(criterion, "polygon-polygon", [&pentagon, &heptagon], |pose, manifold| {
        contact_manifold_pfm_pfm(pose, &five, 0.0, None, &seven, 0.0, None, MARGIN, manifold);
    });
    compare(criterion, "capsule-capsule", [&capsule, &capsule], |pose, manifold| {
        contact_manifold_capsule_capsule(pose, &pill, &pill, MARGIN, manifold);
    });
    compare(criterion, "box-capsule", [&rectangle, &capsule], |pose, manifold| {
        contact_manifold_pfm_pfm(pose, &cuboid, 0.0, None, &pill.segment, pill.radius, None, MARGIN, manifold);
    });

    compare_queries(criterion, "circle", &circle, &ball);
    compare_queries(criterion, "box", &rectangle, &cuboid);
    compare_queries(criterion, "capsule", &capsule, &pill);
    compare_queries(criterion, "polygon", &heptagon, &seven);
}

/// A shape against a ray, a point and another of its kind, from just clear of it. Most rays and casts hit.
fn compare_queries(criterion: &mut Criterion, kind: &str, geometry: &Geometry, shape: &impl Shape) {
    let (piece, random) = (black_box(only_piece(geometry)), &mut seeded());
    let aimed = |pose: Pose| {
        let direction = Rotation::new(between(random, -0.5, 0.5)) * -pose.position.normalize();
        let ray = query::Ray::new(parry_pose(&pose).translation, ParryVector::new(direction.x, direction.y));
        (pose, Course { origin: pose.position, direction, length: 10.0, has_back_faces: false }, parry_pose(&pose), ray)
    };
    let cases: Vec<_> = poses_near_touch([geometry; 2], [0.1, 1.0]).into_iter().map(aimed).collect();
    let mut group = criterion.benchmark_group(format!("geometry/{kind}"));
    group.throughput(Throughput::Elements(BATCH as u64));
    macro_rules! time {
        ($name:literal, $case:pat => $query:expr) => {
            group.bench_function($name, |timer| timer.iter(|| cases.iter().for_each(|$case| _ = black_box($query))));
        };
    }
    let (still, options) = (ParryPose::IDENTITY, ShapeCastOptions::with_max_time_of_impact(10.0));
    time!("ray/jostle", (_, way, ..) => piece.cross(way, &|_, _| false, |spot| _ = black_box(spot)));
    time!("ray/parry", (.., ray) => shape.cast_local_ray_and_get_normal(ray, 10.0, true));
    time!("point/jostle", (pose, ..) => piece.clearance(pose.position));
    time!("point/parry", (.., ray) => {
        let nearest = shape.project_local_point(ray.origin, false);
        (nearest.is_inside, (ray.origin - nearest.point).normalize_and_length())
    });
    time!("gap/jostle", (pose, ..) => piece.separation(&piece, pose));
    time!("gap/parry", (.., pose, _) => query::contact(&still, shape, pose, shape, 10.0));
    time!("cast/jostle", (pose, way, ..) => piece.catch(&piece, pose, way, &|_, _| false));
    time!("cast/parry", (.., pose, ray) => query::cast_shapes(&still, ParryVector::ZERO, shape, pose, ray.dir, shape, options));
}

fn compare(
    criterion: &mut Criterion,
    pair: &str,
    shapes: [&Geometry; 2],
    parry: impl Fn(&ParryPose, &mut ParryManifold),
) {
    let [first, second] = black_box(shapes.map(only_piece));
    let margins = black_box(Margins { contact: MARGIN, second_point: MARGIN, graze: 0.0 });
    let mut group = criterion.benchmark_group(format!("geometry/{pair}"));
    group.throughput(Throughput::Elements(BATCH as u64));
    for (case, offsets) in CASES {
        group.bench_function(format!("{case}/jostle"), |timer| {
            let poses = poses_near_touch(shapes, offsets);
            let mut results = vec![Proximity::apart(0.0); BATCH];
            timer.iter(|| {
                for (pose, result) in poses.iter().zip(&mut results) {
                    *result = collide(&first, &second, pose, &margins);
                }
                black_box(&results);
            });
        });
        group.bench_function(format!("{case}/parry"), |timer| {
            let poses: Vec<_> = poses_near_touch(shapes, offsets).iter().map(parry_pose).collect();
            let mut results = vec![ParryManifold::new(); BATCH];
            timer.iter(|| {
                for (pose, result) in poses.iter().zip(&mut results) {
                    // Otherwise parry2d would reuse the old points. In jostle2d that is the pair cache's job.
                    result.points.clear();
                    parry(pose, result);
                }
                black_box(&results);
            });
        });
    }
}

/// Poses of the second shape, at any angle and on any side of the first, and `low` to `high` metres from touching it.
fn poses_near_touch([first, second]: [&Geometry; 2], [low, high]: [Real; 2]) -> Vec<Pose> {
    /// Each halves the doubt about where the shapes touch, from 2 m down to 0.1 mm.
    const BISECTIONS: u32 = 14;

    let random = &mut seeded();
    let pose_near_touch = |_| {
        let (heading, rotation) = (Rotation::new(any_angle(random)), Rotation::new(any_angle(random)));
        let pose_at = |distance| Pose { position: heading * Vector::new(distance, 0.0), rotation };
        let (mut near, mut far) = (0.0, 2.0);
        for _ in 0..BISECTIONS {
            let middle = (near + far) / 2.0;
            let patches = first.contacts(Pose::IDENTITY, second, pose_at(middle), 0.0).expect("a finite pose");
            if patches.is_empty() { far = middle } else { near = middle }
        }
        pose_at(near + between(random, low, high))
    };
    (0..BATCH).map(pose_near_touch).collect()
}

fn only_piece(geometry: &Geometry) -> Piece {
    let mut found = None;
    pieces(geometry, Pose::IDENTITY, |piece| found = Some(piece));
    found.expect("a convex shape is one piece")
}

fn parry_polygon(geometry: &Geometry) -> ConvexPolygon {
    let Form::Convex { vertices, .. } = geometry.form() else { panic!("not a polygon") };
    let vertices = vertices.iter().map(|vertex| ParryVector::new(vertex.x, vertex.y)).collect();
    ConvexPolygon::from_convex_polyline(vertices).expect("a polygon with an area")
}

fn parry_pose(pose: &Pose) -> ParryPose {
    ParryPose::new(ParryVector::new(pose.position.x, pose.position.y), pose.angle())
}
