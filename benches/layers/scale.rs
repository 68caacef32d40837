//! How time and memory grow with a world's size and with its age. The figures for memory and growth are printed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{LazyCell, RefCell};
use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use criterion::Criterion;
use jostle2d::Snapshot;
use jostle2d::prelude::{Body, Real, Shape, World};

/// Bodies in the two piles that are compared.
const SIZES: [u32; 2] = [10_000, 100_000];

/// Rows in a pile. It grows sideways, so that each body has the same work at any size.
const DEPTH: u32 = 20;

/// In steps: long enough for a pile to come down.
const SETTLING_TIME: u32 = 120;

/// Steps after that.
const TIMED_STEPS: usize = 60;

/// How often those are replayed for the comparison: enough for each to meet a quiet moment.
const ROUNDS: usize = 10;

/// A bin then holds 500 bodies, which are an island of their own.
const COLUMNS_PER_BIN: u32 = 25;

static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

struct Weighing;

// SAFETY: every call goes to the system allocator unchanged, so its guarantees hold. Counting neither allocates nor
// unwinds. The provided `realloc` and `alloc_zeroed` go through these two.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Weighing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(HELD.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        // SAFETY: the caller has promised what `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the pointer came from `System`, through `alloc`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Weighing = Weighing;

pub(crate) fn bench(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("scale");
    group.sample_size(10);
    for (name, columns_per_bin) in [("pile", u32::MAX), ("bins", COLUMNS_PER_BIN)] {
        let piles = LazyCell::new(|| RefCell::new(compared_piles(columns_per_bin)));
        for (index, count) in SIZES.into_iter().enumerate() {
            group.bench_function(format!("{name}_{count}"), |timer| {
                let pile = &mut piles.borrow_mut()[index];
                timer.iter_custom(|steps| (0..steps).map(|_| pile.time_step()).sum());
            });
        }
    }
    let world = LazyCell::new(|| RefCell::new(aged_fountain()));
    group.bench_function("fountain_after_a_million_steps", |timer| {
        let mut fountain = world.borrow_mut();
        timer.iter(|| fountain.step());
    });
    let world = LazyCell::new(burst_spot);
    group.bench_function("2000_on_one_spot", |timer| {
        timer.iter_batched_ref(|| World::clone(&world), World::step, criterion::BatchSize::PerIteration);
    });
}

fn grounded() -> World {
    let mut world = jostle2d::world().allow_sleep(false).build().expect("valid settings");
    world.add_body(Body::fixed().shape(Shape::plane())).expect("a valid body");
    world
}

fn grain(index: u32) -> Body {
    Body::dynamic().shape(if index.is_multiple_of(3) { Shape::rectangle(0.9, 0.9) } else { Shape::circle(0.5) })
}

/// Times the same few steps over and over. Otherwise a small pile would get more of them, and be timed when it is calmer.
struct Replay {
    world: World,
    start: Snapshot,
}

impl Replay {
    fn of(world: World) -> Self {
        Self { start: world.snapshot(), world }
    }

    fn time_step(&mut self) -> Duration {
        if self.world.steps() == self.start.steps() + TIMED_STEPS as u64 {
            self.world.restore(&self.start);
        }
        let start = Instant::now();
        self.world.step();
        start.elapsed()
    }
}

/// The piles take turns and each step counts at its best, since a machine's speed drifts between two benchmarks.
fn compared_piles(columns_per_bin: u32) -> [Replay; 2] {
    let mut piles = SIZES.map(|count| Replay::of(settled_pile(count, columns_per_bin)));
    let mut best = [[Duration::MAX; TIMED_STEPS]; 2];
    for _ in 0..ROUNDS {
        for (pile, best) in piles.iter_mut().zip(&mut best) {
            best.iter_mut().for_each(|best| *best = pile.time_step().min(*best));
        }
    }
    let [small, large] = best.map(|steps| 1e3 * steps.iter().sum::<Duration>().as_secs_f64() / TIMED_STEPS as f64);
    println!("\na step grows from {small:.2} ms to {large:.1} ms, which is {:.1} times", large / small);
    piles
}

fn settled_pile(count: u32, columns_per_bin: u32) -> World {
    let (before, columns, mut world) = (HELD.load(Relaxed), count / DEPTH, grounded());
    let columns_per_bin = columns_per_bin.min(columns);
    let bin_width = 1.05 * columns_per_bin as Real + 1.5;
    for wall in 0..=columns / columns_per_bin {
        let wall = Body::fixed().position([wall as Real * bin_width - 1.0, 0.0]);
        world.add_body(wall.shape(Shape::rectangle(1.0, 100.0))).expect("a valid body");
    }
    for index in 0..count {
        let (column, row) = (index / DEPTH, (index % DEPTH) as Real);
        let x = (column / columns_per_bin) as Real * bin_width + 1.05 * (column % columns_per_bin) as Real;
        world.add_body(grain(index).position([x + 0.5 * (row % 2.0), 0.5 + row])).expect("a valid body");
    }
    (0..SETTLING_TIME).for_each(|_| world.step());
    let (bytes, contacts) = ((HELD.load(Relaxed) - before) / count as usize, world.stats().contacts);
    println!("\na pile of {count} bodies with {contacts} contacts holds {bytes} bytes a body");
    world
}

/// Each step makes a body, and removes the oldest of thirty.
struct Fountain {
    world: World,
    bodies: VecDeque<jostle2d::BodyId>,
}

impl Fountain {
    fn step(&mut self) {
        let index = self.world.steps() as u32;
        let body = grain(index).position([1.1 * (index % 7) as Real, 0.5 + (index % 4) as Real]);
        self.bodies.push_back(self.world.add_body(body).expect("a valid body"));
        if self.bodies.len() > 30 {
            self.bodies.pop_front().map(|oldest| self.world.remove_body(oldest));
        }
        self.world.step();
    }
}

fn aged_fountain() -> Fountain {
    let before = HELD.load(Relaxed);
    let mut fountain = Fountain { world: grounded(), bodies: VecDeque::new() };
    for steps in [10_000, 100_000, 1_000_000] {
        while fountain.world.steps() < steps {
            fountain.step();
        }
        println!(
            "\nafter {steps} steps of making and removing bodies, the world holds {} KB",
            (HELD.load(Relaxed) - before) / 1000
        );
    }
    fountain
}

fn burst_spot() -> World {
    let (before, mut world) = (HELD.load(Relaxed), grounded());
    PEAK.store(before, Relaxed);
    for index in 0..2000 {
        world.add_body(grain(index).position([0.0, 5.0])).expect("a valid body");
    }
    (0..10).for_each(|_| world.step());
    println!("\n2000 bodies on one spot take {} MB at the most", (PEAK.load(Relaxed) - before) / 1_000_000);
    world
}
