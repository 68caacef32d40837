//! Models the speed-up on more cores than the machine has, from the tasks and the serial stretches of real steps.
//!
//! A scene is played on one thread that poses as many, and times every task. Each job's tasks are then dealt, in their
//! order, to whichever of so many cores is free first. Memory bandwidth and moves between caches are left out, so the
//! figure for two cores is printed as a check on the model.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use criterion::Criterion;
use jostle2d::parallel::{Job, Threads};
use jostle2d::{EventKinds, Executor};
use jostle2d_scene::{Player, Scene};
use jostle2d_testkit::scenes::{self, StandardScene};

const CORES: [usize; 3] = [2, 8, 16];

/// In seconds: what starting and ending a job costs, and what taking a task from its queue does.
const JOB_COST: f64 = 1e-6;
const TASK_COST: f64 = 1e-7;

/// In bodies. A smaller scene hardly shares its work.
const LARGE: u32 = 2000;

/// The seconds that each task of each job took.
#[derive(Default)]
struct Recorder(Mutex<Vec<Vec<f64>>>);

impl Threads for Recorder {
    fn count(&self) -> usize {
        CORES[CORES.len() - 1]
    }

    fn run(&self, job: Job<'_>) {
        let (mut tasks, mut last) = (Vec::with_capacity(256), Instant::now());
        job.work_observed(0, || {
            let now = Instant::now();
            tasks.push((now - std::mem::replace(&mut last, now)).as_secs_f64());
        });
        self.0.lock().expect("no task panics").push(tasks);
    }
}

/// Seconds, summed over the steps.
#[derive(Default)]
struct Model {
    whole: f64,
    serial: f64,
    on_cores: [f64; CORES.len()],
}

pub(crate) fn bench(criterion: &mut Criterion) {
    // Criterion has no way to ask whether its filter takes a name, so each scene is a benchmark that times next to nothing.
    let mut group = criterion.benchmark_group("cores");
    group.sample_size(10).warm_up_time(std::time::Duration::from_millis(1));
    group.measurement_time(std::time::Duration::from_millis(10));
    for standard in scenes::all().iter().filter(|standard| standard.full_size() >= LARGE) {
        let jobs = std::cell::LazyCell::new(|| model(standard));
        group.bench_function(standard.name(), |timer| {
            timer.iter(|| jobs.iter().map(|tasks| span(tasks, 8)).sum::<f64>())
        });
    }
}

/// Prints the scene's figures, and returns the jobs of its last step.
fn model(standard: &StandardScene) -> Vec<Vec<f64>> {
    let scene = Scene::from_json(standard.build(standard.full_size()).json()).expect("a valid file");
    let recorder = Arc::new(Recorder::default());
    let builder = jostle2d::world().event_kinds(EventKinds::empty()).executor(Executor::on(Arc::clone(&recorder)));
    let (mut player, mut model, mut jobs) =
        (Player::new(&scene, builder).expect("a valid scene"), Model::default(), Vec::new());
    for step in 0..scene.steps() {
        let start = Instant::now();
        player.step().expect("valid actions");
        let whole = start.elapsed().as_secs_f64();
        jobs = std::mem::take(&mut *recorder.0.lock().expect("no task panics"));
        // The first step builds the trees and the solver's layout.
        if step > 0 {
            let serial = whole - jobs.iter().flatten().sum::<f64>();
            (model.whole, model.serial) = (model.whole + whole, model.serial + serial);
            for (time, cores) in model.on_cores.iter_mut().zip(CORES) {
                *time += serial + jobs.iter().map(|tasks| span(tasks, cores)).sum::<f64>();
            }
        }
    }
    let ([two, eight, sixteen], share) =
        (model.on_cores.map(|time| model.whole / time), 100.0 * model.serial / model.whole);
    println!(
        "\n{}: {share:.0}% serial; modelled {two:.2}x on 2 cores, {eight:.1}x on 8, {sixteen:.1}x on 16",
        standard.name()
    );
    jobs
}

/// How long a job takes on so many cores.
fn span(tasks: &[f64], cores: usize) -> f64 {
    let mut busy_until = vec![0.0; cores];
    for task in tasks {
        *busy_until.iter_mut().min_by(|a: &&mut f64, b| a.total_cmp(b)).expect("some core") += task + TASK_COST;
    }
    JOB_COST + busy_until.into_iter().fold(0.0, f64::max)
}
