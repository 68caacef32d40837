//! Benchmarks of each layer, lowest first, and then of whole scenes. A benchmark's name starts with its module's.

mod chain;
mod collision;
mod cores;
mod craters;
mod geometry;
mod inputs;
mod math;
mod particles;
mod rollback;
mod scale;
mod scenes;
mod solver;
mod world;

use std::time::Duration;

use criterion::Criterion;

fn main() {
    // Shorter than criterion's defaults, to get through the whole list in a few minutes. Its flags override these.
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .sample_size(30)
        .configure_from_args();
    math::bench(&mut criterion);
    geometry::bench(&mut criterion);
    collision::bench(&mut criterion);
    solver::bench(&mut criterion);
    world::bench(&mut criterion);
    chain::bench(&mut criterion);
    craters::bench(&mut criterion);
    particles::bench(&mut criterion);
    rollback::bench(&mut criterion);
    scale::bench(&mut criterion);
    scenes::bench(&mut criterion);
    cores::bench(&mut criterion);
    criterion.final_summary();
}
