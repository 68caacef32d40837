//! The threads that an executor runs on: its own, or those of a game.

use std::fmt;
use std::sync::Arc;

/// Threads that an [`Executor`](crate::Executor) can borrow, such as a game's job system.
///
/// ```
/// use jostle2d_parallel::{Executor, Job, Threads};
///
/// struct Scoped(usize);
///
/// impl Threads for Scoped {
///     fn count(&self) -> usize {
///         self.0
///     }
///
///     fn run(&self, job: Job<'_>) {
///         std::thread::scope(|scope| {
///             (1..job.threads()).for_each(|thread| _ = scope.spawn(move || job.work(thread)));
///             job.work(0);
///         });
///     }
/// }
///
/// let mut heights = vec![1.0; 1000];
/// Executor::on(Scoped(4)).for_each(heights.chunks_mut(100), |chunk| chunk.fill(2.0));
/// assert_eq!(heights.iter().sum::<f32>(), 2000.0);
/// ```
pub trait Threads: Send + Sync + 'static {
    /// How many can work at once, the calling one among them.
    fn count(&self) -> usize;

    /// Calls [`Job::work`] on up to [`Job::threads`] threads, and returns once those calls have.
    ///
    /// No call waits for another, so it does no harm if some start late or never. What none has done is done afterwards,
    /// on the calling thread. A step brings some tens of jobs, each of 10 µs to a few milliseconds.
    fn run(&self, job: Job<'_>);
}

impl<T: Threads + ?Sized> Threads for Arc<T> {
    fn count(&self) -> usize {
        T::count(self)
    }

    fn run(&self, job: Job<'_>) {
        T::run(self, job);
    }
}

/// A queue of tasks, from which any number of threads may take.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub(crate) threads: usize,
    pub(crate) work: &'a (dyn Fn(usize, &mut dyn FnMut()) + Sync),
}

impl Job<'_> {
    /// The most threads that it can keep busy.
    pub fn threads(self) -> usize {
        self.threads
    }

    /// Does tasks until none is left. A `thread` that always gives the same number tends to get the tasks whose data it
    /// has in its cache.
    pub fn work(self, thread: usize) {
        self.work_observed(thread, || {});
    }

    /// As [`Job::work`], and calls `after_each` task, as a profiler would.
    pub fn work_observed(self, thread: usize, mut after_each: impl FnMut()) {
        (self.work)(thread, &mut after_each);
    }
}

impl fmt::Debug for Job<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job").field("threads", &self.threads).finish_non_exhaustive()
    }
}
