//! Plays chaotic scenes on every solver and on every executor that this build has, and prints their hashes.
//!
//! Each line is an executor, a bar, and a line as in `pins.txt`. `cargo xtask determinism` compares them.

mod dice;
mod digest;
mod host;
mod scenes;
mod trial;

use jostle2d::{Executor, Result, SimdLevel};

use crate::trial::Trial;

/// An even count, an odd one, and more than most scenes have tasks.
const THREAD_COUNTS: [usize; 3] = [2, 3, 8];

const SIMD_LEVELS: [SimdLevel; 6] =
    [SimdLevel::Scalar, SimdLevel::Sse2, SimdLevel::Avx2, SimdLevel::Avx512, SimdLevel::Neon, SimdLevel::Wasm];

fn main() {
    host::show_panics();
    for executor in executors().expect("the executors should start") {
        for trial in Trial::all() {
            let outcome = trial.play(executor.clone()).unwrap_or_else(|error| panic!("{trial}: {error}"));
            host::print_line(&format!("SIMD {}, threads {} | {trial} {outcome}", executor.simd(), executor.threads()));
        }
    }
}

fn executors() -> Result<Vec<Executor>> {
    // An emulator takes minutes for each, so it gets the one that covers most.
    if std::env::args().any(|argument| argument == "--emulated") {
        return Ok(vec![Executor::with_threads(2)?]);
    }
    let levels = SIMD_LEVELS.into_iter().filter(|level| level.is_available());
    let counts = THREAD_COUNTS.into_iter().filter(|_| host::HAS_THREADS);
    levels.map(|level| Executor::serial().with_simd(level)).chain(counts.map(Executor::with_threads)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hashes_are_the_pinned_ones() {
        let executor = Executor::with_threads(2).unwrap();
        let lines = Trial::all().map(|trial| format!("{trial} {}", trial.play(executor.clone()).unwrap()));
        let pins = include_str!("../pins.txt").lines().filter(|line| !line.starts_with('#'));
        assert_eq!(
            lines.collect::<Vec<_>>(),
            pins.collect::<Vec<_>>(),
            "the motion has changed; if that is meant, run `cargo xtask determinism --accept`"
        );
    }
}
