//! What a crater costs in levels of any size, with the step after it.

use criterion::{BatchSize, BenchmarkId, Criterion};
use jostle2d::gameplay::Stencil;
use jostle2d::prelude::{Body, BodyId, Geometry, Pose, Real, Rotation, Shape, World};

/// In metres: between two corners of the ground, and the radius of a crater.
const SPACING: Real = 0.1;
const RADIUS: Real = 1.5;

/// In one run.
const CRATERS: u8 = 20;

pub(crate) fn bench(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("craters");
    for corners in [1000, 10_000, 100_000] {
        let level = std::cell::LazyCell::new(|| hills(corners));
        group.bench_function(BenchmarkId::from_parameter(corners), |timer| {
            let (start, ground) = &*level;
            let shell =
                |world: &mut World| (0..CRATERS).for_each(|shot| blast(world, *ground, 10.0 + 4.0 * Real::from(shot)));
            timer.iter_batched_ref(|| start.clone(), shell, BatchSize::PerIteration);
        });
    }
    group.finish();
}

/// One polygon, which has had its first crater.
fn hills(corners: u32) -> (World, BodyId) {
    let top = (0..corners)
        .map(|corner| SPACING * corner as Real)
        .map(|x| [x, 0.5 * Rotation::new(x).sin() + 0.02 * Rotation::new(17.0 * x).sin()]);
    let outline = top.chain([[SPACING * corners as Real, -10.0], [0.0, -10.0]]);
    let mut world = jostle2d::world().build().expect("the default settings");
    let ground = world.add_body(Body::fixed().shape(Shape::polygon(outline, &[]))).expect("a simple outline");
    blast(&mut world, ground, 3.0);
    (world, ground)
}

fn blast(world: &mut World, ground: BodyId, x: Real) {
    let stencil = Stencil::new(Geometry::circle(RADIUS).expect("a positive radius"), Pose::new([x, 0.0], 0.0));
    stencil.loosen_up_to(20.0).carve(world, ground).expect("a polygon");
    world.step();
}
