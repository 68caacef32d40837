//! The broad and narrow phase together, through the collision-only world.

use criterion::{BatchSize, Criterion, Throughput};
use jostle2d_base::ShapeId;
use jostle2d_collision::CollisionWorld;
use jostle2d_geometry::Geometry;
use jostle2d_math::{Pose, Real, Vector};

use crate::inputs::scattered_poses;

const SHAPES: usize = 10_000;

/// In metres: half the side of a field in which the shapes touch about one neighbour each.
const REACH: Real = 70.0;

/// How many frames a shape travels before it turns back.
const FRAMES_EACH_WAY: u32 = 60;

pub(crate) fn bench(criterion: &mut Criterion) {
    let poses = scattered_poses(SHAPES, REACH);
    let mut group = criterion.benchmark_group("collision");
    group.throughput(Throughput::Elements(SHAPES as u64));

    group.bench_function("fill", |timer| timer.iter_with_large_drop(|| filled(&poses)));
    group.bench_function("empty", |timer| {
        let remove_all = |(world, ids): &mut (CollisionWorld, Vec<_>)| ids.iter().all(|&id| world.remove(id));
        timer.iter_batched_ref(|| filled(&poses), remove_all, BatchSize::PerIteration);
    });

    // Speeds are in metres a frame. Slow shapes stay within their padded boxes, and fast ones leave them at once.
    let cases = [("few_move", SHAPES / 100, 0.05), ("all_creep", SHAPES, 0.0005), ("all_race", SHAPES, 0.2)];
    for (name, movers, speed) in cases {
        group.bench_function(name, |timer| {
            let (mut world, ids) = filled(&poses);
            let mut frame = 0_u32;
            timer.iter(|| {
                frame = (frame + 1) % (2 * FRAMES_EACH_WAY);
                let travel = Vector::new(speed * frame.min(2 * FRAMES_EACH_WAY - frame) as Real, 0.0);
                for (&id, start) in ids.iter().zip(&poses).take(movers) {
                    world.set_pose(id, Pose { position: start.to_world(travel), ..*start }).expect("a live shape");
                }
                world.contacts().count()
            });
        });
    }
}

/// A world of mixed shapes whose contacts have been found once.
fn filled(poses: &[Pose]) -> (CollisionWorld, Vec<ShapeId>) {
    let kinds = [
        Geometry::circle(0.4),
        Geometry::rectangle(0.8, 0.6),
        Geometry::capsule(0.5, 0.2),
        Geometry::regular_polygon(6, 0.45),
    ];
    let kinds = kinds.map(|kind| kind.expect("a valid shape"));
    let mut world = CollisionWorld::new();
    let add = |(&pose, kind)| world.add(kind, pose).expect("a finite pose");
    let ids = poses.iter().zip(kinds.iter().cycle()).map(add).collect();
    assert!(world.contacts().count() > 0, "the shapes are too sparse to be worth timing");
    (world, ids)
}
