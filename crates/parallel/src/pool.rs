//! Worker threads that help the caller with a borrowed closure. This is the engine's only `unsafe` code.
//!
//! A step forks and joins some twenty times within a millisecond. A general pool allocates for each fork, or puts
//! the caller to sleep. Here the caller opens a gate, starts on the work itself, and at the end waits only for
//! workers that came in. A worker that is asleep or has no core holds nobody up.
#![allow(unsafe_code)]

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::{Job, Threads};

/// The gate is one word: how many workers are inside, whether it is open, and above those the job's number.
const INSIDE: usize = (1 << 12) - 1;
const OPEN: usize = 1 << 12;
const NEXT_JOB: usize = 1 << 13;

/// How long an idle worker stays awake: longer than the serial stretches of a step, far shorter than a frame.
const PATIENCE: Duration = Duration::from_micros(600);

/// Polls before a waiting thread offers its core to others: some ten microseconds.
const SPINS: u32 = 400;

#[derive(Debug, Default)]
struct Shared {
    gate: AtomicUsize,
    /// Points to the caller's [`Job`] while the gate is open or a worker is inside.
    job: AtomicPtr<()>,
    sleepers: AtomicUsize,
    in_use: AtomicBool,
    ending: AtomicBool,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

#[derive(Debug)]
pub(crate) struct Pool {
    shared: Arc<Shared>,
    workers: Vec<JoinHandle<()>>,
}

impl Pool {
    pub(crate) fn start(workers: usize) -> std::io::Result<Self> {
        let mut pool = Self { shared: Arc::default(), workers: Vec::new() };
        for index in 1..=workers {
            let shared = Arc::clone(&pool.shared);
            pool.workers.push(thread::Builder::new().name("jostle2d".into()).spawn(move || shared.serve(index))?);
        }
        Ok(pool)
    }

    fn wake_all(&self) {
        self.workers.iter().for_each(|worker| worker.thread().unpark());
    }
}

impl Threads for Pool {
    fn count(&self) -> usize {
        self.workers.len() + 1
    }

    /// Works here, and on each worker that arrives before that is over.
    fn run(&self, job: Job<'_>) {
        let shared = &*self.shared;
        if shared.in_use.swap(true, Acquire) {
            return job.work(0);
        }
        shared.job.store(std::ptr::from_ref(&job).cast_mut().cast(), Relaxed);
        shared.gate.fetch_add(NEXT_JOB | OPEN, SeqCst);
        if shared.sleepers.load(SeqCst) > 0 {
            self.wake_all();
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| job.work(0)));
        shared.gate.fetch_and(!OPEN, Relaxed);
        let mut polls = 0;
        while shared.gate.load(Acquire) & INSIDE != 0 {
            pause(&mut polls);
        }
        let workers_panic = shared.panic.lock().unwrap_or_else(PoisonError::into_inner).take();
        shared.in_use.store(false, Release);
        if let Some(panic) = outcome.err().or(workers_panic) {
            resume_unwind(panic);
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shared.ending.store(true, SeqCst);
        self.wake_all();
        for worker in self.workers.drain(..) {
            // A worker catches the panics of its jobs, so it has nothing to report.
            let _ = worker.join();
        }
    }
}

impl Shared {
    fn serve(&self, index: usize) {
        let mut served = 0;
        while let Some(gate) = self.await_job(served) {
            if self.gate.compare_exchange_weak(gate, gate + 1, Acquire, Relaxed).is_err() {
                continue;
            }
            served = gate & !INSIDE;
            // SAFETY: the exchange counted this worker in while the gate was open. `Pool::run` stores the pointer
            // before it opens the gate, and the exchange acquires that store. It neither returns nor unwinds until it
            // has shut the gate and seen the count at zero, and `in_use` keeps other callers out until then. So the
            // job and all that it borrows outlive this use, which ends before the count is lowered. The job is `Sync`.
            let job = unsafe { *self.job.load(Relaxed).cast::<Job<'_>>() };
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| job.work(index))) {
                *self.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
            }
            self.gate.fetch_sub(1, Release);
        }
    }

    /// The gate, once it is open for another job than `served`. `None` when the pool ends.
    fn await_job(&self, served: usize) -> Option<usize> {
        let is_new = |gate: usize| gate & OPEN != 0 && gate & !INSIDE != served;
        let (mut polls, mut idle_since) = (0, None);
        while !self.ending.load(Relaxed) {
            let gate = self.gate.load(Relaxed);
            if is_new(gate) {
                return Some(gate);
            }
            pause(&mut polls);
            if polls == SPINS && idle_since.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
                self.sleepers.fetch_add(1, SeqCst);
                if !is_new(self.gate.load(SeqCst)) {
                    thread::park();
                }
                self.sleepers.fetch_sub(1, SeqCst);
                (polls, idle_since) = (0, None);
            }
        }
        None
    }
}

fn pause(polls: &mut u32) {
    if *polls < SPINS {
        *polls += 1;
        std::hint::spin_loop();
    } else {
        thread::yield_now();
    }
}
