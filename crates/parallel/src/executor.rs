#[cfg(feature = "threads")]
use std::sync::{Arc, Mutex, PoisonError};

use jostle2d_base::{Error, Result};

use crate::SimdLevel;
#[cfg(feature = "threads")]
use crate::pool::Pool;
use crate::simd_level::Backend;

/// More threads than this is a mistake, and would only use up the process's memory.
const MOST_THREADS: usize = 256;

/// Runs tasks, on the calling thread alone or with workers of its own, and names the vector instructions to use.
///
/// Clones share the workers. While one clone is using them, the others run on their calling threads.
#[derive(Clone, Debug)]
pub struct Executor {
    level: SimdLevel,
    backend: Backend,
    #[cfg(feature = "threads")]
    pool: Option<Arc<Pool>>,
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
        Self {
            level,
            backend,
            #[cfg(feature = "threads")]
            pool: None,
        }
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
            2..=MOST_THREADS => match Pool::start(count - 1) {
                Ok(pool) => Ok(Self { pool: Some(Arc::new(pool)), ..Self::serial() }),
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
        #[cfg(feature = "threads")]
        if let Some(pool) = &self.pool {
            return pool.workers() + 1;
        }
        1
    }

    /// Calls `work` on each task, in any order, and returns when all are done. It allocates nothing.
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
        tasks: impl DoubleEndedIterator<Item = T> + Send,
        work: impl Fn(&mut S, T) + Sync,
    ) {
        #[cfg(feature = "threads")]
        if let Some(pool) = &self.pool
            && tasks.size_hint().1.is_none_or(|most| most > 1)
        {
            let queue = Mutex::new((scratches.iter_mut(), tasks));
            let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
            return pool.run(&|thread| {
                let Some(scratch) = lock().0.next() else { return };
                // Threads start from opposite ends, so that from one call to the next each tends to get the
                // same tasks, whose data is still in its cache.
                let next = || if thread % 2 == 0 { lock().1.next() } else { lock().1.next_back() };
                while let Some(task) = next() {
                    work(scratch, task);
                }
            });
        }
        if let Some(scratch) = scratches.first_mut() {
            tasks.for_each(|task| work(scratch, task));
        }
    }
}
