//! Scenes of 5,000 bodies in a headless Bevy app, with one step to a frame, interpolation, and no sleep. All else is at each
//! plugin's defaults. An argument gives the least number of threads to compute on.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;

const BODIES: usize = 5000;
const FRAMES: u32 = 600;
const RUNS: usize = 5;

/// A physics plugin.
pub trait Engine {
    /// For the table.
    const NAME: &'static str;

    /// Adds the plugin. Its step may add to the [`Stopwatch`].
    fn install(app: &mut App);

    /// Adds a static box.
    fn wall(entity: &mut EntityWorldMut<'_>, size: Vec2);

    /// Adds a dynamic ball or box, 1 m across.
    fn body(entity: &mut EntityWorldMut<'_>, is_round: bool);
}

/// The time spent in the engine's own step.
#[derive(Resource, Debug, Default)]
pub struct Stopwatch(pub Duration);

#[derive(Component)]
struct Loose;

/// Where a body starts, and whether it is round.
type Layout = fn(usize) -> (Vec2, bool);

/// Balls and boxes fall into a bin.
fn pile(index: usize) -> (Vec2, bool) {
    let (column, row) = ((index % 100) as f32, (index / 100) as f32);
    (Vec2::new(1.2 * (column - 49.5) + 0.3 * (row % 2.0), 1.0 + 1.2 * row), index.is_multiple_of(3))
}

/// A pyramid of boxes stands, with 100 at its base.
fn pyramid(index: usize) -> (Vec2, bool) {
    let (mut row, mut column) = (0, index);
    while column >= 100 - row {
        (row, column) = (row + 1, column - (100 - row));
    }
    (Vec2::new(column as f32 + 0.5 * row as f32 - 49.5, 0.5 + row as f32), false)
}

/// The mean frame and the mean step in ms, and the bodies' mean height at the end.
fn play<E: Engine>(layout: Layout) -> [f64; 3] {
    let (mut app, frame) = (App::new(), Duration::from_secs(1) / 60);
    let mut task_pool_options = TaskPoolOptions::default();
    task_pool_options.compute.min_threads =
        std::env::args().nth(1).map_or(1, |count| count.parse().expect("a number of threads"));
    app.add_plugins((MinimalPlugins.set(TaskPoolPlugin { task_pool_options }), TransformPlugin))
        .init_resource::<Stopwatch>();
    app.insert_resource(Time::<Fixed>::from_duration(frame)).insert_resource(TimeUpdateStrategy::ManualDuration(frame));
    E::install(&mut app);
    app.finish();
    app.cleanup();
    for (x, y, width, height) in [(0.0, -1.0, 130.0, 2.0), (-63.0, 50.0, 2.0, 100.0), (63.0, 50.0, 2.0, 100.0)] {
        E::wall(&mut app.world_mut().spawn(Transform::from_xyz(x, y, 0.0)), Vec2::new(width, height));
    }
    for (place, is_round) in (0..BODIES).map(layout) {
        E::body(&mut app.world_mut().spawn((Loose, Transform::from_translation(place.extend(0.0)))), is_round);
    }
    // The first frame has no step, and the second builds the world.
    (0..2).for_each(|_| app.update());
    app.insert_resource(Stopwatch::default());
    let start = Instant::now();
    (0..FRAMES).for_each(|_| app.update());
    let times = [start.elapsed(), app.world().resource::<Stopwatch>().0];
    let [frame, step] = times.map(|time| 1e3 * time.as_secs_f64() / f64::from(FRAMES));
    let mut bodies = app.world_mut().query_filtered::<&Transform, With<Loose>>();
    [frame, step, bodies.iter(app.world()).map(|own| f64::from(own.translation.y)).sum::<f64>() / BODIES as f64]
}

/// No physics, but every `Transform` changes in each step. What its frame takes is Bevy's own share.
struct Bare;

impl Engine for Bare {
    const NAME: &'static str = "none";

    fn install(app: &mut App) {
        app.add_systems(FixedUpdate, |mut all: Query<&mut Transform, With<Loose>>| {
            all.iter_mut().for_each(|mut own| own.set_changed());
        });
    }

    fn wall(_: &mut EntityWorldMut<'_>, _: Vec2) {}

    fn body(_: &mut EntityWorldMut<'_>, _: bool) {}
}

fn median<E: Engine>(layout: Layout) -> [f64; 3] {
    let mut runs: [_; RUNS] = std::array::from_fn(|_| play::<E>(layout));
    runs.sort_by(|a, b| a[0].total_cmp(&b[0]));
    runs[RUNS / 2]
}

/// Prints the median run of each scene.
pub fn race<E: Engine>() {
    for (scene, layout) in [("pile", pile as Layout), ("pyramid", pyramid)] {
        let [frame, step, height] = median::<E>(layout);
        print!("{:<9} {scene:<8} {frame:6.2} ms a frame, mean height {height:.2} m", E::NAME);
        if step > 0.0 {
            let [bare, ..] = median::<Bare>(layout);
            let sync = frame - step - bare;
            print!("; step {step:.2}, Bevy {bare:.2}, syncing {sync:.2} ms or {:.1}%", 100.0 * sync / frame);
        }
        println!();
    }
}
