use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Barrier;
use std::time::Duration;

use jostle2d_parallel::Executor;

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
