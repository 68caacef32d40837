use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use jostle2d_base::{Error, Result};

use crate::simd_level::Backend;
use crate::{Job, SimdLevel, Threads};

/// More threads than this is a mistake, and would only use up the process's memory.
const MOST_THREADS: usize = 256;

/// Runs tasks, and names the vector instructions to use. It works on the calling thread alone, with workers of its own, or
/// on [`Threads`] that it is lent.
///
/// Clones share the threads. While one clone is using workers of its own, the others run on their calling threads.
#[derive(Clone)]
pub struct Executor {
    level: SimdLevel,
    backend: Backend,
    threads: Option<Arc<dyn Threads>>,
}

impl fmt::Debug for Executor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Executor").field("simd", &self.level).field("threads", &self.threads()).finish()
    }
}

impl Default for Executor {
    fn default() -> Self {
        Self::serial()
    }
}

impl Executor {
    /// One thread, and the fastest instructions that this processor has.
    pub fn serial() -> Self {
        let (level, backend) = Backend::best();
        Self { level, backend, threads: None }
    }

    /// One that runs on these threads. It starts none of its own, and never spins while it waits for work.
    pub fn on(threads: impl Threads) -> Self {
        Self { threads: Some(Arc::new(threads)), ..Self::serial() }
    }

    /// `count` threads, the calling one among them. More than one needs the `threads` feature.
    ///
    /// The workers sleep between steps, and end when the last clone is dropped.
    ///
    /// # Errors
    ///
    /// If the count is not from 1 to 256, is above 1 without the feature, or is more than the system will start.
    pub fn with_threads(count: usize) -> Result<Self> {
        match count {
            1 => Ok(Self::serial()),
            #[cfg(feature = "threads")]
            2..=MOST_THREADS => match crate::pool::Pool::start(count - 1) {
                Ok(pool) => Ok(Self::on(pool)),
                Err(_) => Err(Error::invalid("threads", "must be no more than the system will start")),
            },
            #[cfg(not(feature = "threads"))]
            2..=MOST_THREADS => Err(Error::invalid("threads", "must be 1 without the `threads` feature")),
            _ => Err(Error::invalid("threads", "must be from 1 to 256")),
        }
    }

    /// This executor with other vector instructions, if the processor has them.
    ///
    /// # Errors
    ///
    /// If the processor lacks them.
    pub fn with_simd(mut self, level: SimdLevel) -> Result<Self> {
        self.backend = Backend::of(level).ok_or(Error::invalid("SIMD level", "must be one that this processor has"))?;
        self.level = level;
        Ok(self)
    }

    /// The vector instructions in use.
    pub fn simd(&self) -> SimdLevel {
        self.level
    }

    /// What to give [`dispatch!`](crate::dispatch) to run with this executor's instructions.
    #[inline]
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// How many threads may work at once.
    pub fn threads(&self) -> usize {
        self.threads.as_ref().map_or(1, |threads| threads.count().clamp(1, MOST_THREADS))
    }

    /// Calls `work` on each task, in any order, and returns when all are done. It allocates nothing, though
    /// threads that were lent may.
    ///
    /// A task should be worth some microseconds. A single task runs without troubling the workers.
    pub fn for_each<T>(&self, tasks: impl DoubleEndedIterator<Item = T> + Send, work: impl Fn(T) + Sync) {
        self.for_each_with(&mut [(); MOST_THREADS], tasks, |(), task| work(task));
    }

    /// As [`Executor::for_each`] if the tasks `are_worth_sharing`, and on this thread alone otherwise.
    pub fn for_each_if<T>(
        &self,
        are_worth_sharing: bool,
        tasks: impl DoubleEndedIterator<Item = T> + Send,
        work: impl Fn(T) + Sync,
    ) {
        if are_worth_sharing { self.for_each(tasks, work) } else { tasks.for_each(work) }
    }

    /// As [`Executor::for_each`], and lends each thread one of the `scratches`. No more threads work than there are
    /// scratches, and none does if there are none.
    pub fn for_each_with<S: Send, T>(
        &self,
        scratches: &mut [S],
        mut tasks: impl DoubleEndedIterator<Item = T> + Send,
        work: impl Fn(&mut S, T) + Sync,
    ) {
        if let Some(lent) = &self.threads
            && let threads @ 2.. = self.threads().min(scratches.len()).min(tasks.size_hint().1.unwrap_or(usize::MAX))
        {
            let queue = Mutex::new((scratches.iter_mut(), &mut tasks));
            let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
            let work = |thread: usize, after_each: &mut dyn FnMut()| {
                let Some(scratch) = lock().0.next() else { return };
                // Threads start from opposite ends, so that from one call to the next each tends to get the
                // same tasks, whose data is still in its cache.
                let next = || if thread.is_multiple_of(2) { lock().1.next() } else { lock().1.next_back() };
                while let Some(task) = next() {
                    work(scratch, task);
                    after_each();
                }
            };
            lent.run(Job { threads, work: &work });
        }
        if let Some(scratch) = scratches.first_mut() {
            tasks.for_each(|task| work(scratch, task));
        }
    }
}
