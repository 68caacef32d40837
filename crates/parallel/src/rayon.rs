//! Rayon's pools, lent to an executor.

use rayon_core::{Scope, ThreadPool};

use crate::{Job, Threads};

/// The rayon pool that the calling thread is in, and otherwise the global one. A `ThreadPool` of your own, or an `Arc` of
/// one, can be lent as it is.
///
/// ```
/// use jostle2d_parallel::{Executor, Rayon};
///
/// assert_eq!(Executor::on(Rayon).threads(), rayon_core::current_num_threads());
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Rayon;

impl Threads for Rayon {
    fn count(&self) -> usize {
        rayon_core::current_num_threads()
    }

    fn run(&self, job: Job<'_>) {
        rayon_core::in_place_scope(|scope| share(scope, job));
    }
}

impl Threads for ThreadPool {
    fn count(&self) -> usize {
        self.current_num_threads()
    }

    fn run(&self, job: Job<'_>) {
        self.in_place_scope(|scope| share(scope, job));
    }
}

fn share<'a>(scope: &Scope<'a>, job: Job<'a>) {
    (1..job.threads()).for_each(|thread| scope.spawn(move |_| job.work(thread)));
    job.work(0);
}
