//! What saving and restoring cost beside the step between them.

use std::cell::LazyCell;
use std::time::{Duration, Instant};

use criterion::Criterion;
use jostle2d::prelude::{Body, Real, Shape, World};

/// Snapshots in the ring, as in a game that may rewind an eighth of a second.
const RING: usize = 8;

/// In steps: long enough for a level to settle.
const SETTLING_TIME: u32 = 120;

type Build = fn() -> World;

pub(crate) fn bench(criterion: &mut Criterion) {
    let worlds: [(&str, Build); 5] = [
        ("pyramid_5050_awake", || pyramid(100)),
        ("heap_5000_stirred", stirred_heap),
        ("100_awake_0_asleep", || columns(0)),
        ("100_awake_5000_asleep", || columns(5000)),
        ("100_awake_50000_asleep", || columns(50_000)),
    ];
    for (name, build) in worlds {
        let start = LazyCell::new(|| {
            let mut world = build();
            (0..SETTLING_TIME).for_each(|_| world.step());
            world
        });
        let mut group = criterion.benchmark_group(format!("rollback/{name}"));
        for (part, name) in ["step", "save_into", "restore"].into_iter().enumerate() {
            group.bench_function(name, |timer| {
                let mut world = World::clone(&start);
                let mut ring = vec![world.snapshot(); RING];
                timer.iter_custom(|rounds| (0..rounds).map(|_| round(&mut world, &mut ring)[part]).sum());
            });
        }
    }
}

/// Saves, steps, goes back, and steps again. Returns the times of a step, of the save and of the restore.
fn round(world: &mut World, ring: &mut [jostle2d::Snapshot]) -> [Duration; 3] {
    let time = |work: &mut dyn FnMut()| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    let snapshot = &mut ring[world.steps() as usize % RING];
    let save = time(&mut || world.save_into(snapshot));
    let step = time(&mut || world.step());
    let restore = time(&mut || world.restore(snapshot));
    world.step();
    [step, save, restore]
}

fn grounded() -> World {
    let mut world = jostle2d::world().build().expect("the default settings");
    world.add_body(Body::fixed().shape(Shape::plane())).expect("a valid body");
    world
}

fn add_box(world: &mut World, position: [Real; 2], allows_sleep: bool) {
    let body =
        Body::dynamic().position(position).allow_sleep(allows_sleep).shape(Shape::rectangle(1.0, 1.0).friction(0.6));
    world.add_body(body).expect("a valid body");
}

fn pyramid(base: u32) -> World {
    let mut world = grounded();
    for (row, column) in (0..base).flat_map(|row| (0..base - row).map(move |column| (row as Real, column as Real))) {
        add_box(&mut world, [column + 0.5 * row, 0.5 + row], false);
    }
    world
}

/// Boxes in a turning drum, where contacts come and go all the time.
fn stirred_heap() -> World {
    let mut world = jostle2d::world().build().expect("the default settings");
    let wall = |side: u8| {
        let angle = std::f32::consts::FRAC_PI_2 * Real::from(side);
        Shape::rectangle(104.0, 4.0).position([-50.0 * angle.sin(), 50.0 * angle.cos()]).angle(angle)
    };
    world.add_body((0..4).map(wall).fold(Body::kinematic().angular_velocity(0.2), Body::shape)).expect("a valid body");
    (0..5000)
        .for_each(|i| add_box(&mut world, [1.05 * (i % 90) as Real - 46.5, 1.05 * (i / 90) as Real - 47.0], false));
    world
}

/// Columns of five boxes. The twenty that stay awake are spread evenly among the others.
fn columns(asleep: u32) -> World {
    let (mut world, pitch) = (grounded(), asleep / 100 + 1);
    for (column, row) in (0..20 * pitch).flat_map(|column| (0..5).map(move |row| (column, row))) {
        add_box(&mut world, [2.0 * column as Real, 0.5 + row as Real], column % pitch != 0);
    }
    world
}
