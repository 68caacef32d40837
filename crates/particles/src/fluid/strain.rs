//! How a point's compression becomes its pressure.
//!
//! ```text
//! compression = pressing + excused        pressure = B · pressing / (1 + excused)²
//! ```
//!
//! The divisor is the ρ² of the method's p / ρ². Without it, crushed points would be too stiff for the sub-step.

use jostle2d_math::{Real, min};
use jostle2d_parallel::lanes::{LANES, Lanes, Mask, Simd, Wide};

use crate::parts::Strain;
use crate::ramp::ramp;

/// The share of a lasting compression that comes to be excused. It follows with a lag, which damps sound at any depth, as a
/// viscosity that spared the waves could not.
pub(super) const EXCUSED: Real = 0.3;

/// The greatest pressure, over the modulus. More strain is excused at once.
const YIELD: Real = 0.04;

/// A strain of more than this many times the lasting one comes of a blow.
const BLOW: Real = 1.5;

/// A blow has ended once its strains give back this share of the work that they take. To wait for all of it would be a few
/// sub-steps too late, and sound crosses a bucket in five.
const SPENT: Real = 0.5;

/// A point is wholly slack if it lacks so many times its lasting strain to be under pressure, or the second strain.
const SLACK: [Real; 2] = [10.0, 0.05];

/// Taken from the lasting strain in each sub-step, so that it comes to zero and not to a slow, subnormal number.
const FADING: Real = 1e-12;

/// The same for all points, through one step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Law {
    pub(super) modulus: Real,
    /// The share of their way that the lasting and the excused strain go in a sub-step.
    pub(super) relaxing: Real,
    /// The share of its lost area that a crushed point regains in a sub-step, and the least strain that it does.
    pub(super) swelling: Real,
    pub(super) least_swelling: Real,
    /// What the fluid's own weight may add to a point's strain as it flows about. That is no blow.
    pub(super) head: Real,
}

/// The [`Strain`]s of a cluster.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Strains {
    pub(super) compression: Lanes,
    pressing: Lanes,
    excused: Lanes,
    lasting: Lanes,
    /// The part of the pressing strain that comes of a blow.
    excess: Lanes,
}

impl Strains {
    pub(super) fn load(&mut self, lane: usize, strain: &Strain) {
        (self.pressing[lane], self.excused[lane]) = (strain.pressing, strain.excused);
        self.lasting[lane] = strain.lasting;
    }

    pub(super) fn store(&self, lane: usize, strain: &mut Strain) {
        (strain.pressing, strain.excused) = (self.pressing[lane], self.excused[lane]);
        strain.lasting = self.lasting[lane];
    }

    /// One for a point under pressure, and less the slacker it is. One at the surface is pressed only now and then, and a light body
    /// would chatter on it if it counted only at those times.
    pub(super) fn tautness(&self, lane: usize) -> Real {
        let play = min(SLACK[0] * self.lasting[lane], SLACK[1]) + Real::MIN_POSITIVE;
        ramp(self.compression[lane] - self.excused[lane], [-play, 0.0])
    }

    /// Takes a sub-step to this compression, and returns the pressure and the work that a blow has taken. Only `free` points feel
    /// blows. Once the sum of all that work is negative, the fluid is about to spring back.
    #[inline(always)]
    pub(super) fn respond<S: Simd>(&mut self, simd: S, compression: Wide<S>, free: Mask<S>, law: &Law) -> [Wide<S>; 2] {
        let (zero, one) = (Wide::splat(simd, 0.0), Wide::splat(simd, 1.0));
        let (excused, lasting) = (self.excused.load(simd), self.lasting.load(simd));
        let squared_fullness = |excused: Wide<S>| (one + excused.max(zero)) * (one + excused.max(zero));
        let rise = compression - self.pressing.load(simd) - excused;
        let excused = excused.max(compression - squared_fullness(excused) * YIELD);
        let pressing = (compression - excused).max(zero);
        let excess = free.keep((pressing - lasting * BLOW - law.head).max(zero));
        (self.compression, self.pressing) = (compression.store(), pressing.store());
        self.excess = excess.store();
        self.lasting = (lasting + (pressing - lasting) * law.relaxing - FADING).max(zero).store();

        let relaxed = excused + (compression.max(zero) * EXCUSED - excused) * law.relaxing;
        // Swelling against the pressure of a blow would do work, and throw the fluid.
        let swelling = (excused * (one + excused) * law.swelling).max(zero.constant(law.least_swelling));
        let swollen = excused - excess.le(zero).keep(swelling);
        self.excused = relaxed.max(swollen.min(compression)).store();
        [pressing * law.modulus / squared_fullness(excused), excess * rise.min(rise * SPENT)]
    }

    /// Excuses what a blow has left, and takes it out of the pressures. A real liquid stores next to no energy in one, and so this
    /// is done when the fluid is about to spring back, as for a restitution of zero. Any sooner, and it would give way under a piston.
    /// Each point on its own could not tell that moment from its jostling.
    pub(super) fn relieve(&mut self, pressures: &mut [[Real; 2]; LANES]) {
        for (lane, [pressure, _]) in pressures.iter_mut().enumerate() {
            let excess = self.excess[lane];
            if excess > 0.0 {
                *pressure *= 1.0 - excess / self.pressing[lane];
                self.pressing[lane] -= excess;
                self.excused[lane] += excess;
            }
        }
    }
}
