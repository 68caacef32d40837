//! Twenty steps of a loaded chain, on the default solver and on the soft one alone. Throughput is in link-steps, so it
//! stays level as long as the cost is linear in the length.

use std::cell::LazyCell;

use criterion::{BatchSize, BenchmarkId, Criterion, Throughput};
use jostle2d::prelude::{Body, Connect, Filter, Real, Revolute, Shape, World};
use jostle2d::solvers::Soft;

/// In metres. A link weighs 1 kg.
const LINK: Real = 0.5;

/// In kg.
const LOAD: Real = 1000.0;

/// In m/s: the load's first speed. It keeps the chain moving, so that there are errors to mend.
const PUSH: Real = 2.0;

/// Steps before the timing starts, in which the solvers lay out their work and their lists reach full length.
const WARM_UP: u32 = 10;

/// Each iteration takes these same steps from the same state, however many iterations there are.
const STEPS: u32 = 20;

pub(crate) fn bench(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("chain");
    for links in [100, 1000, 10_000] {
        group.throughput(Throughput::Elements(u64::from(links * STEPS)));
        for (name, is_exact) in [("auto", true), ("soft", false)] {
            // Lazy, so that a chain which the filter leaves out costs nothing.
            let start = LazyCell::new(|| loaded_chain(is_exact, links));
            group.bench_function(BenchmarkId::new(name, links), |timer| {
                // A clone's lists have no spare room, so its first step is not a steady one.
                let prepare = || {
                    let mut world = World::clone(&start);
                    world.step();
                    world
                };
                let run = |world: &mut World| (0..STEPS).for_each(|_| world.step());
                timer.iter_batched_ref(prepare, run, BatchSize::PerIteration);
            });
        }
    }
}

/// Hangs straight down from the origin, and collides with nothing.
fn loaded_chain(is_exact: bool, links: u32) -> World {
    let builder = if is_exact { jostle2d::world() } else { World::builder(Soft::default()) };
    let mut world = builder.allow_sleep(false).build().expect("valid settings");
    let mut above = None;
    for index in 0..=links {
        let top = -LINK * index as Real;
        let (body, shape) = if index < links {
            (Body::dynamic().mass(1.0).position([0.0, top - 0.5 * LINK]), Shape::rectangle(0.1, LINK))
        } else {
            (Body::dynamic().mass(LOAD).position([0.0, top - 1.0]).velocity([PUSH, 0.0]), Shape::circle(1.0))
        };
        let body = world.add_body(body.shape(shape.filter(Filter::new(1, 0)))).expect("a valid body");
        let hinge = Revolute::at([0.0, top]);
        let hinge = match above.replace(body) {
            Some(above) => hinge.between(above, body),
            None => hinge.to_world(body),
        };
        world.add_constraint(hinge).expect("a valid hinge");
    }
    (0..WARM_UP).for_each(|_| world.step());
    assert_eq!(world.stats().solver.direct_islands, u32::from(is_exact));
    world
}
