//! Grains and cloth as particles, the same made of rigid bodies, and a fluid, on one thread with sleep off. Throughput is in
//! point-steps, so it stays level as long as the cost is linear in the number of points.

use std::cell::LazyCell;

use criterion::{BatchSize, BenchmarkId, Criterion, Throughput};
use jostle2d::particles::{Cloth, Fluid, Point};
use jostle2d::prelude::{Body, Connect, Distance, ParticleSettings, Particles, Real, Shape, World};

/// In metres: of a grain, and between the points of a cloth.
const RADIUS: Real = 0.05;
const SPACING: Real = 0.1;

/// In kg, of a point.
const MASS: Real = 0.01;

/// Of grains. A larger heap is wider, not deeper, so that each grain has the same work to do.
const ROWS: usize = 50;

/// Each iteration takes these same steps from the same state, however many iterations there are.
const STEPS: usize = 60;

pub(crate) fn bench(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("particles");
    group.sample_size(10);
    let mut measure = |name: &str, count: usize, warm_up: usize, build: &dyn Fn() -> World| {
        // Lazy, so that a world which the filter leaves out costs nothing.
        let start = LazyCell::new(|| {
            let mut world = build();
            (0..warm_up).for_each(|_| world.step());
            world
        });
        group.throughput(Throughput::Elements((count * STEPS) as u64));
        group.bench_function(BenchmarkId::new(name, count), |timer| {
            // A clone's lists have no spare room, so its first step is not a steady one.
            let prepare = || {
                let mut world = World::clone(&start);
                world.step();
                world
            };
            let run = |world: &mut World| (0..STEPS).for_each(|_| world.step());
            timer.iter_batched_ref(prepare, run, BatchSize::PerIteration);
        });
    };
    // In the first second the grains fall and crash into a heap. After five they lie still.
    for (phase, warm_up) in [("falling", 5), ("lying", 300)] {
        for count in [5000, 20_000, 80_000] {
            measure(&format!("grains_{phase}"), count, warm_up, &|| grains(count));
        }
        measure(&format!("rigid_circles_{phase}"), 20_000, warm_up, &|| rigid_circles(20_000));
    }
    for side in [50, 100, 200] {
        measure("cloth", side * side, 30, &|| cloth(side));
    }
    for count in [2000, 20_000, 200_000] {
        measure("dam_break", count, 30, &|| dam_break(count));
    }
    measure("rigid_mesh", 100 * 100, 30, &|| rigid_mesh(100));
}

fn restless_world() -> World {
    jostle2d::world().allow_sleep(false).build().expect("valid settings")
}

/// A bin, and where the grains start in it: in staggered rows, a little apart.
fn bin(count: usize) -> (World, impl Iterator<Item = [Real; 2]>) {
    let (mut world, columns, pitch) = (restless_world(), count / ROWS, 2.4 * RADIUS);
    let width = pitch * (columns + 1) as Real;
    let slabs =
        [([0.5 * width, -1.0], [width + 4.0, 2.0]), ([-1.0, 10.0], [2.0, 20.0]), ([width + 1.0, 10.0], [2.0, 20.0])];
    for (center, [width, height]) in slabs {
        world.add_body(Body::fixed().position(center).shape(Shape::rectangle(width, height))).expect("a valid wall");
    }
    let place = move |index: usize| {
        let (column, row) = ((index % columns) as Real, (index / columns) as Real);
        [pitch * (column + 0.7) + RADIUS * (row % 2.0), 0.2 + pitch * row]
    };
    (world, (0..count).map(place))
}

fn grains(count: usize) -> World {
    let (mut world, places) = bin(count);
    let mut grains = Particles::new(ParticleSettings::new().self_collision(true)).expect("valid settings");
    for place in places {
        grains.add_point(Point::at(place).mass(MASS).radius(RADIUS)).expect("a valid grain");
    }
    world.add_particles(grains);
    world
}

/// A column of water at one end of a tank that is twice as wide.
fn dam_break(count: usize) -> World {
    let (mut world, columns) = (bin(2 * count).0, count / ROWS);
    let mut water = Particles::new(ParticleSettings::new().fluid(Fluid::new(RADIUS, 1000.0))).expect("valid settings");
    for index in 0..count {
        let place = [index % columns, index / columns].map(|count| RADIUS * (2 * count + 1) as Real);
        water.add_point(Point::at(place)).expect("a valid point");
    }
    world.add_particles(water);
    world
}

fn rigid_circles(count: usize) -> World {
    let (mut world, places) = bin(count);
    for place in places {
        world
            .add_body(Body::dynamic().mass(MASS).position(place).shape(Shape::circle(RADIUS)))
            .expect("a valid circle");
    }
    world
}

/// Sideways, in m/s. It sets a cloth swinging, so that there are errors to mend.
fn push(index: usize, side: usize) -> [Real; 2] {
    [(index / side) as Real / side as Real, 0.0]
}

/// It hangs by its top row.
fn cloth(side: usize) -> World {
    let (mut world, mut system, size) = (restless_world(), Particles::default(), SPACING * (side - 1) as Real);
    let cloth = Cloth::new([0.0, 0.0], [size, -size], side, side).point(Point::default().mass(MASS));
    for (index, point) in system.add_cloth(cloth).expect("a valid cloth").into_iter().enumerate() {
        if index < side { system.pin(point) } else { system.set_velocity(point, push(index, side)) }
            .expect("a live point");
    }
    world.add_particles(system);
    world
}

/// The bodies have no shapes, so that only the constraints are timed.
fn rigid_mesh(side: usize) -> World {
    let (mut world, mut bodies) = (restless_world(), Vec::new());
    for index in 0..side * side {
        let body = if index < side { Body::fixed() } else { Body::dynamic().mass(MASS).velocity(push(index, side)) };
        let position = [SPACING * (index % side) as Real, -SPACING * (index / side) as Real];
        bodies.push(world.add_body(body.position(position)).expect("a valid body"));
        let left = (index >= side && index % side > 0).then(|| index - 1);
        for other in left.into_iter().chain(index.checked_sub(side)) {
            world
                .add_constraint(Distance::local([0.0; 2], [0.0; 2]).between(bodies[other], bodies[index]))
                .expect("a valid rod");
        }
    }
    world
}
