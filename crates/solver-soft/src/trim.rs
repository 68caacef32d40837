//! What the kernels need to know of [ballast](crate::ballast) and of split bodies.

use jostle2d_dynamics::lanes::BodyLanes;
use jostle2d_math::Real;
use jostle2d_parallel::lanes::{LANES, Lanes, Simd, Wide};

/// The largest (hω)² with which forces may turn a body. A step is stable to 4, but forces are known a step late.
pub(crate) const LARGEST_TURNING: Real = 0.25;

/// The least share of their stiffness that split rows keep. Each corrects only a part of its error, so its impulse lags
/// up to twice as far behind, and at full stiffness it would feed a swing.
const SPLIT_FIRMNESS: Real = 0.35;

/// How the kernels are to take a body in this step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trim {
    /// The body's own share of its inertia.
    pub(crate) own_share: Real,
    /// In rad/s: what is taken off its spin as the step begins.
    pub(crate) lost_spin: Real,
    /// What rows multiply its inverse mass by when they choose their impulses.
    pub(crate) parts: Real,
}

impl Default for Trim {
    fn default() -> Self {
        Self { own_share: 1.0, lost_spin: 0.0, parts: 1.0 }
    }
}

/// The trim of every body, by slot, in a step in which some body has one.
#[derive(Clone, Copy)]
pub(crate) struct Trims<'a>(pub(crate) &'a [Trim]);

impl Trims<'_> {
    #[inline(always)]
    pub(crate) fn of(self, body: u32) -> Trim {
        self.0[body as usize]
    }

    /// Adds the ballast to the bodies in these slots.
    #[inline(always)]
    pub(crate) fn weigh_down<S: Simd>(self, simd: S, bodies: &mut [BodyLanes<S>; 2], slots: &[[u32; LANES]; 2]) {
        for (body, slots) in bodies.iter_mut().zip(slots) {
            body.inverse_inertia = body.inverse_inertia * Lanes(slots.map(|slot| self.of(slot).own_share)).load(simd);
        }
    }

    #[inline(always)]
    pub(crate) fn parts<S: Simd>(self, simd: S, slots: &[u32; LANES]) -> Wide<S> {
        Lanes(slots.map(|slot| self.of(slot).parts)).load(simd)
    }
}

/// The share of its stiffness that a row keeps, if its bodies are split into at most so many parts.
#[inline(always)]
pub(crate) fn split_firmness<S: Simd>(parts: Wide<S>) -> Wide<S> {
    parts.recip_or_zero().max(parts.constant(SPLIT_FIRMNESS))
}
