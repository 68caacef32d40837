//! What the world costs apart from solving: editing it, copying it, and stepping it when little happens.

use std::cell::LazyCell;

use criterion::{BatchSize, Criterion};
use jostle2d::prelude::{Body, BodyId, Real, Shape, World};

const COLUMNS: u32 = 2500;
const COLUMN_HEIGHT: u32 = 4;

/// In metres.
const PITCH: Real = 2.0;

/// In steps: two seconds, which is ample for a column to fall asleep.
const SETTLING_TIME: u32 = 120;

pub(crate) fn bench(criterion: &mut Criterion) {
    // Lazy, so that a filter which leaves these out does not wait for them to settle.
    let [asleep, resting] = [true, false].map(|allows_sleep| LazyCell::new(move || settled_level(allows_sleep)));
    let mut group = criterion.benchmark_group("world");
    group.bench_function("build_and_first_step", |timer| {
        timer.iter_with_large_drop(|| {
            let mut world = level(true);
            world.step();
            world
        });
    });
    group.bench_function("step_empty", |timer| {
        let mut world = jostle2d::world().build().expect("the default settings");
        timer.iter(|| world.step());
    });
    for (name, start) in [("step_asleep", &asleep), ("step_resting", &resting)] {
        group.bench_function(name, |timer| {
            let mut world = World::clone(start);
            timer.iter(|| world.step());
        });
    }
    group.bench_function("wake_all", |timer| {
        let wake_and_step = |world: &mut World| {
            world.set_gravity([0.0, -9.0]).expect("a finite gravity");
            world.step();
        };
        timer.iter_batched_ref(|| World::clone(&asleep), wake_and_step, BatchSize::PerIteration);
    });
    group.bench_function("add_step_remove_one", |timer| {
        let mut world = World::clone(&asleep);
        timer.iter(|| {
            let visitor = add_box(&mut world, [0.0, 20.0]);
            world.step();
            world.remove_body(visitor)
        });
    });
    group.bench_function("clone", |timer| {
        let world: &World = &resting;
        timer.iter(|| world.clone());
    });
    group.bench_function("state_hash", |timer| {
        let world: &World = &resting;
        timer.iter(|| world.state_hash());
    });
}

/// Columns of unit boxes on a plane.
fn level(allows_sleep: bool) -> World {
    let mut world = jostle2d::world().allow_sleep(allows_sleep).build().expect("valid settings");
    world.add_body(Body::fixed().shape(Shape::plane())).expect("a valid body");
    for column in 0..COLUMNS {
        for row in 0..COLUMN_HEIGHT {
            add_box(&mut world, [PITCH * column as Real, row as Real + 0.5]);
        }
    }
    world
}

fn settled_level(allows_sleep: bool) -> World {
    let mut world = level(allows_sleep);
    (0..SETTLING_TIME).for_each(|_| world.step());
    let sleepers = world.bodies().filter(|body| body.is_asleep()).count() as u32;
    assert_eq!(sleepers, if allows_sleep { COLUMNS * COLUMN_HEIGHT } else { 0 });
    world
}

fn add_box(world: &mut World, position: [Real; 2]) -> BodyId {
    world.add_body(Body::dynamic().position(position).shape(Shape::rectangle(1.0, 1.0))).expect("a valid body")
}
