//! Random numbers that are the same on every platform.

use fastrand::Rng;
use jostle2d::{Real, Vector};

/// As many as a `Real` counts exactly.
const FRACTIONS: u32 = 1 << 24;

/// It draws only `u32`s, since `Rng::usize` and `Rng::choice` give other numbers where `usize` has another width.
pub(crate) struct Dice(Rng);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }

    pub(crate) fn below(&mut self, count: usize) -> usize {
        self.0.u32(..count as u32) as usize
    }

    pub(crate) fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub(crate) fn between(&mut self, low: Real, high: Real) -> Real {
        low + (high - low) * (self.0.u32(..FRACTIONS) as Real / FRACTIONS as Real)
    }

    /// Each coordinate is at most `reach` in size.
    pub(crate) fn vector(&mut self, reach: Real) -> Vector {
        Vector::new(self.between(-reach, reach), self.between(-reach, reach))
    }
}
