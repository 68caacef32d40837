//! The arithmetic that every awake body goes through on every step.

use std::hint::black_box;

use criterion::{Bencher, Criterion, Throughput};
use jostle2d_math::{Aabb, Pose, Position, Rotation, Vector};

use crate::inputs::{BATCH, scattered_poses};

pub(crate) fn bench(criterion: &mut Criterion) {
    let poses = scattered_poses(BATCH, 2.0);
    let angles: Vec<_> = poses.iter().map(Pose::angle).collect();
    let points: Vec<_> = poses.iter().map(|pose| pose.position).collect();
    let boxes: Vec<_> = points.iter().map(|&point| Aabb::new(point, point + Vector::repeat(1.0))).collect();
    let frame = black_box(poses[0]);
    let far_away = black_box(Position::from_f64([20_000.1, -300.7]));
    let window = black_box(Aabb::new([-1.0, -1.0], [1.0, 1.0]));

    let mut group = criterion.benchmark_group("math");
    group.throughput(Throughput::Elements(BATCH as u64));
    group.bench_function("rotation", |timer| map(timer, &angles, Rotation::new));
    // What the reproducible rotation costs or gains.
    group.bench_function("rotation_by_platform", |timer| map(timer, &angles, f32::sin_cos));
    group.bench_function("angle", |timer| map(timer, &poses, |pose| pose.angle()));
    group.bench_function("point_to_world", |timer| map(timer, &points, |point| frame.to_world(point)));
    group.bench_function("advance_position", |timer| map(timer, &points, |shift| far_away + shift));
    group.bench_function("boxes_overlap", |timer| map(timer, &boxes, |other| window.overlaps(&other)));
}

/// Times `function` on all the inputs, in a plain loop that the compiler may vectorise as it would in the engine.
fn map<I: Copy, O>(timer: &mut Bencher, inputs: &[I], function: impl Fn(I) -> O) {
    let mut outputs = Vec::with_capacity(inputs.len());
    timer.iter(|| {
        outputs.clear();
        outputs.extend(black_box(inputs).iter().map(|&input| function(input)));
        black_box(&outputs);
    });
}
