//! A steady step allocates nothing, and nor does rollback once it is warm.
//!
//! The count is of the whole process, so that worker threads are in it. That is why this is a binary of its own, with
//! one test.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering};

use jostle2d::prelude::*;

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: every call goes to the system allocator unchanged, so its guarantees hold. Counting neither allocates nor
// unwinds. The provided `realloc` and `alloc_zeroed` go through `alloc`, and so are counted.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Ordering::Relaxed);
        // SAFETY: the caller has promised what `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `System`, through `alloc`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations_in(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.load(Ordering::Relaxed);
    work();
    ALLOCATIONS.load(Ordering::Relaxed) - before
}

fn world_with(threads: usize, allows_sleep: bool) -> World {
    let executor = Executor::with_threads(threads).unwrap();
    jostle2d::world().executor(executor).event_kinds(EventKinds::all()).allow_sleep(allows_sleep).build().unwrap()
}

fn unit_box(x: Real, y: Real) -> Body {
    Body::dynamic().position([x, y]).shape(Shape::rectangle(1.0, 1.0).friction(0.6))
}

/// One island that spans several solver groups.
fn resting_pyramid(threads: usize) -> usize {
    let mut world = world_with(threads, false);
    world.add_body(Body::fixed().shape(Shape::plane())).unwrap();
    for row in 0..46 {
        for column in 0..46 - row {
            world.add_body(unit_box(column as Real + 0.5 * row as Real, 0.5 + row as Real)).unwrap();
        }
    }
    (0..200).for_each(|_| world.step());
    assert!(world.stats().solver.groups > 1 && world.stats().awake_bodies > 1000);
    allocations_in(|| {
        (0..40).for_each(|_| world.step());
        (0..40).for_each(|_| assert!(world.advance(1.0 / 45.0).steps > 0));
    })
}

/// The swing dies down, so the lists that grow with speed have had their longest in the warm-up.
fn swinging_chains(threads: usize) -> usize {
    let mut world = world_with(threads, true);
    for chain in 0..110 {
        let (x, mut above) = (30.0 * chain as Real, None);
        for link in 0..10 {
            let depth = link as Real;
            let body = Body::dynamic().position([x, -depth - 0.5]).velocity([0.8 * depth, 0.0]).linear_damping(0.2);
            let body = world.add_body(body.shape(Shape::rectangle(0.2, 1.0))).unwrap();
            let hinge = Revolute::at([x, -depth]).limits(-1.0, 1.0);
            let hinge = match above.replace(body) {
                Some(above) => hinge.between(above, body),
                None => hinge.motor(Motor::position(0.0, 1.0, 0.01)).to_world(body),
            };
            world.add_constraint(hinge.break_force(1e6)).unwrap();
        }
    }
    (0..330).for_each(|_| world.step());
    assert!(world.stats().solver.groups > 1 && world.stats().awake_bodies > 1000);
    allocations_in(|| (0..100).for_each(|_| world.step()))
}

/// Boxes and balls that are thrown up again and again, so that each kind of event keeps coming.
fn hopping_bodies(threads: usize) -> usize {
    const PERIOD: u64 = 96;
    let mut world = world_with(threads, true);
    world.add_body(Body::fixed().shape(Shape::chain((-1..=600).map(|i| [2.0 * i as Real, 0.0])))).unwrap();
    let hoppers: Vec<BodyId> = (0..550)
        .map(|column| {
            let x = 2.0 * column as Real;
            world.add_body(unit_box(x, 0.5)).unwrap();
            let ball = Body::dynamic().position([x, 1.5]).shape(Shape::circle(0.5).restitution(0.2));
            world.add_body(if column % 2 == 0 { ball } else { unit_box(x, 1.5) }).unwrap()
        })
        .collect();
    let mut throw = |world: &mut World| {
        if world.steps().is_multiple_of(PERIOD) {
            hoppers.iter().for_each(|&body| world.body_mut(body).unwrap().apply_force([0.0, 130.0]).unwrap());
        }
    };
    let (mut events, mut counts) = (Vec::new(), [0; 5]);
    let mut run = |periods: u64| {
        counts = [0; 5];
        for _ in 0..periods * PERIOD / 2 {
            world.advance_with(2.0 * world.dt(), &mut throw);
            world.drain_events_into(&mut events);
            for event in events.drain(..) {
                match event {
                    Event::BeginContact(_) => counts[0] += 1,
                    Event::EndContact(_) => counts[1] += 1,
                    Event::Impact(_) => counts[2] += 1,
                    Event::Sleep(_) => counts[3] += 1,
                    Event::Wake(_) => counts[4] += 1,
                    other => panic!("{other:?}"),
                }
            }
        }
        assert!(counts.iter().all(|&count| count >= hoppers.len()), "{counts:?}");
    };
    run(5);
    allocations_in(|| run(2))
}

/// Grains that are stirred by a paddle, beside a cloth and a rope that swings a lamp.
#[cfg(feature = "particles")]
fn stirred_particles(threads: usize) -> usize {
    use jostle2d::particles::{Cloth, Fluid, Point, Rope};
    let mut world = world_with(threads, false);
    world.add_body(Body::fixed().shape(Shape::chain([[-8.0, 9.0], [-8.0, 0.0], [8.0, 0.0], [8.0, 9.0]]))).unwrap();
    let paddle = Body::kinematic().position([0.0, 1.0]).angular_velocity(2.0);
    world.add_body(paddle.shape(Shape::rectangle(1.0, 0.1))).unwrap();
    let mut grains = Particles::new(ParticleSettings::new().self_collision(true)).unwrap();
    for index in 0..3000 {
        let (column, row) = ((index % 130) as Real, (index / 130) as Real);
        grains.add_point(Point::at([0.12 * column - 7.8 + 0.05 * (row % 2.0), 0.1 + 0.12 * row]).radius(0.05)).unwrap();
    }
    world.add_particles(grains);
    world.add_body(Body::fixed().shape(Shape::chain([[40.0, 9.0], [40.0, 0.0], [52.0, 0.0], [52.0, 9.0]]))).unwrap();
    let pool =
        world.add_particles(Particles::new(ParticleSettings::new().fluid(Fluid::new(0.05, 9.0)).events(true)).unwrap());
    world.fill(pool, &Geometry::rectangle(12.0, 1.0).unwrap(), Pose::new([46.0, 0.5], 0.0)).unwrap();
    let mut hanging = Particles::default();
    let cloth = hanging.add_cloth(Cloth::new([20.0, 0.0], [22.0, -2.0], 20, 20)).unwrap();
    let rope = hanging.add_rope(Rope::new([30.0, 0.0], [32.0, 0.0], 20)).unwrap();
    [cloth[0], cloth[19], rope[0]].into_iter().for_each(|point| hanging.pin(point).unwrap());
    let (hanging, lamp) = (world.add_particles(hanging), world.add_body(unit_box(32.5, 0.0).mass(50.0)).unwrap());
    world.attach(hanging, rope[20], lamp).unwrap();
    (0..400).for_each(|_| world.step());
    allocations_in(|| (0..60).for_each(|_| world.step()))
}

/// A jumble of everything that lives on the heap, rewound by three steps at every step.
fn rolled_back() -> usize {
    let mut world = world_with(1, true);
    world
        .add_body(
            Body::fixed().shape(Shape::grid(90, 2, [1.0, 1.0], |_, _| true).position([-9.0, -2.0]).material("tiles")),
        )
        .unwrap();
    world.add_body(Body::fixed().shape(Shape::rectangle(200.0, 1.0).sensor(true))).unwrap();
    let hub = (0..6).fold(unit_box(-5.0, 3.0).mass(900.0), |body, _| body.shape(Shape::regular_polygon(9, 0.5)));
    let mut above = world.add_body(hub).unwrap();
    for index in 0..300 {
        let body = world.add_body(unit_box(1.1 * (index % 60) as Real, 0.5 + 1.1 * (index / 60) as Real)).unwrap();
        if index < 8 {
            let rail = Wheel::at(world.body(body).unwrap().position(), [1.0, 0.0]);
            world.add_constraint(rail.between(std::mem::replace(&mut above, body), body)).unwrap();
        }
    }
    let mut rope = jostle2d::particles::Particles::default();
    rope.add_rope(jostle2d::particles::Rope::new([20.0, 7.0], [30.0, 7.0], 40)).unwrap();
    world.add_particles(rope);
    let start = world.snapshot();
    let mut ring = vec![start.clone(); 4];
    let mut run = || {
        let mut count = allocations_in(|| world.restore(&start));
        for step in 0..120 {
            count += allocations_in(|| world.save_into(&mut ring[step % 4]));
            world.step();
            count += allocations_in(|| world.restore(&ring[step.saturating_sub(3) % 4]));
            while world.steps() <= step as u64 {
                world.step();
            }
        }
        count
    };
    assert!(run() > 0);
    run()
}

#[test]
fn a_steady_step_allocates_nothing() {
    assert_eq!(allocations_in(|| drop(std::hint::black_box(vec![0_u8; 1]))), 1, "the counter must count");
    let counts = [1, 2].map(|threads| [resting_pyramid(threads), swinging_chains(threads), hopping_bodies(threads)]);
    assert_eq!(counts, [[0; 3]; 2], "pyramid, chains and hoppers, on one thread and on two");
    assert_eq!(rolled_back(), 0);
    #[cfg(feature = "particles")]
    assert_eq!([1, 2].map(stirred_particles), [0; 2], "particles, on one thread and on two");
}
