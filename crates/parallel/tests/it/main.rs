//! Threads and lanes give the results of plain code.

mod lanes;
#[cfg(feature = "threads")]
mod threads;
