//! The standard scenes at full size on one thread, each from its first step to its last. Loading is not timed.

use std::cell::LazyCell;

use criterion::{BatchSize, Criterion, SamplingMode};
use jostle2d::EventKinds;
use jostle2d_scene::{Player, Scene};
use jostle2d_testkit::scenes;

/// The fewest that criterion takes. A run lasts a second or so.
const RUNS: usize = 10;

pub(crate) fn bench(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("scenes");
    group.sampling_mode(SamplingMode::Flat).sample_size(RUNS);
    for standard in scenes::all() {
        // Lazy, so that a scene which the filter leaves out costs nothing.
        let scene =
            LazyCell::new(|| Scene::from_json(standard.build(standard.full_size()).json()).expect("a valid file"));
        let load = || Player::new(&scene, jostle2d::world().event_kinds(EventKinds::empty())).expect("a valid scene");
        let play = |player: &mut Player| (0..scene.steps()).for_each(|_| player.step().expect("valid actions"));
        group.bench_function(standard.name(), |timer| timer.iter_batched_ref(load, play, BatchSize::PerIteration));
    }
}
