use jostle2d_math::{Real, Vector};
use jostle2d_parallel::Executor;

use super::surroundings::Surroundings;

/// What holds for every system in a step.
#[derive(Clone, Copy, Debug)]
pub struct Conditions<'a> {
    /// The length of the step.
    pub dt: Real,
    /// The acceleration of every free point.
    pub gravity: Vector,
    /// What the tolerances against shapes are to be multiplied by.
    pub units_per_meter: Real,
    /// No point ends the step faster.
    pub max_speed: Real,
    /// A system is at rest while no point is faster.
    pub sleep_speed: Real,
    /// The share of the banked forces that this step uses up.
    pub banked_share: Real,
    /// The threads and instructions to use.
    pub executor: &'a Executor,
    /// The world that the systems are in, if they are in one.
    pub surroundings: Option<&'a dyn Surroundings>,
}

impl<'a> Conditions<'a> {
    pub(crate) fn alone(dt: Real, gravity: Vector, executor: &'a Executor) -> Self {
        let (units_per_meter, max_speed, surroundings) = (1.0, 1e18, None);
        Self { dt, gravity, units_per_meter, max_speed, sleep_speed: 0.0, banked_share: 0.0, executor, surroundings }
    }

    /// Slower meetings do not bounce, or a point at rest would never stop. Without gravity all do.
    pub(crate) fn bounce_speed(&self) -> Real {
        2.0 * self.gravity.norm() * self.dt
    }
}
