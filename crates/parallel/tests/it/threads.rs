use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Barrier;
use std::time::Duration;

use jostle2d_parallel::{Executor, Job, Threads};

#[test]
fn every_task_runs_once_in_each_of_many_rounds() {
    let executor = Executor::with_threads(4).unwrap();
    let mut counts = [0; 37];
    for _ in 0..5000 {
        executor.for_each(counts.iter_mut(), |count| *count += 1);
    }
    assert_eq!(counts, [5000; 37]);
}

#[test]
fn a_sleeping_worker_is_woken_and_its_panic_reaches_the_caller() {
    let executor = Executor::with_threads(2).unwrap();
    std::thread::sleep(Duration::from_millis(20));
    let (both, caller) = (Barrier::new(2), std::thread::current().id());
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        executor.for_each(0..2, |_| {
            both.wait();
            assert_eq!(std::thread::current().id(), caller);
        });
    }));
    assert!(outcome.is_err());
    let mut counts = [0; 3];
    executor.for_each(counts.iter_mut(), |count| *count += 1);
    assert_eq!(counts, [1; 3]);
}

#[test]
fn a_task_may_use_the_executor_that_runs_it() {
    let executor = Executor::with_threads(3).unwrap();
    let mut grid = [[0; 5]; 5];
    executor.for_each(grid.iter_mut(), |row| executor.for_each(row.iter_mut(), |cell| *cell += 1));
    assert_eq!(grid, [[1; 5]; 5]);
}

#[test]
fn a_senseless_count_is_refused() {
    for count in [0, 257] {
        assert_eq!(Executor::with_threads(count).unwrap_err().to_string(), "threads must be from 1 to 256");
    }
}

/// A job system that is too busy to come, or comes with numbers of its own.
struct Unruly(&'static [usize]);

impl Threads for Unruly {
    fn count(&self) -> usize {
        4
    }

    fn run(&self, job: Job<'_>) {
        std::thread::scope(|scope| self.0.iter().for_each(|&thread| _ = scope.spawn(move || job.work(thread))));
    }
}

#[test]
fn every_task_runs_once_whichever_lent_threads_come() {
    for threads in [&[][..], &[3], &[0, 1, 2, 3], &[1, 1, 1], &[usize::MAX, 1000, 7, 6, 5, 4]] {
        for tasks in [0, 1, 2, 37, 1000] {
            let mut counts = vec![0; tasks];
            Executor::on(Unruly(threads)).for_each(counts.iter_mut(), |count| *count += 1);
            assert_eq!(counts, vec![1; tasks], "{threads:?}");
        }
    }
}

#[test]
fn no_task_runs_on_a_thread_that_was_not_lent() {
    let caller = std::thread::current().id();
    let mut threads = [None; 100];
    Executor::on(Unruly(&[])).for_each(threads.iter_mut(), |thread| *thread = Some(std::thread::current().id()));
    assert_eq!(threads, [Some(caller); 100]);
}
