//! Bevy's threads, lent to the engine.

use bevy_tasks::{ComputeTaskPool, TaskPool};
use jostle2d::parallel::{Job, Threads};

/// An app with no `TaskPoolPlugin` has none until it is asked for.
pub(crate) fn pool() -> &'static TaskPool {
    ComputeTaskPool::get_or_init(TaskPool::default)
}

#[derive(Debug)]
pub(crate) struct ComputeThreads;

impl Threads for ComputeThreads {
    fn count(&self) -> usize {
        pool().thread_num()
    }

    fn run(&self, job: Job<'_>) {
        pool().scope(|scope| {
            (1..job.threads()).for_each(|thread| scope.spawn(async move { job.work(thread) }));
            job.work(0);
        });
    }
}
