//! Seeded inputs, so that two runs time the same work.

use std::f32::consts::PI;

use fastrand::Rng;
use jostle2d_math::{Pose, Real};

/// How many inputs a benchmark of one small function goes through. Too many for a branch predictor to learn, and few
/// enough to stay in the cache.
pub(crate) const BATCH: usize = 4096;

pub(crate) fn seeded() -> Rng {
    Rng::with_seed(1)
}

pub(crate) fn between(random: &mut Rng, low: Real, high: Real) -> Real {
    low + (high - low) * random.f32()
}

pub(crate) fn any_angle(random: &mut Rng) -> Real {
    between(random, -PI, PI)
}

/// Poses at any angle, up to `reach` from the origin along each axis.
pub(crate) fn scattered_poses(count: usize, reach: Real) -> Vec<Pose> {
    let random = &mut seeded();
    (0..count).map(|_| Pose::new([(); 2].map(|()| between(random, -reach, reach)), any_angle(random))).collect()
}
