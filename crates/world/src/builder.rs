use jostle2d_base::{Result, finite_vector, non_negative, positive, require, sane_units, setters};
use jostle2d_math::{Real, Vector};
use jostle2d_parallel::Executor;

use crate::erased::{AnySolver, BoxedSolver};
use crate::{EventKinds, World};

/// In m/s²: the Earth's, as p2 has it.
const GRAVITY: Real = 9.82;

/// In m/s: faster than sound. A body that has been falling for a minute gets no faster.
const MAX_SPEED: Real = 500.0;

/// In rad/s: a car's wheel at 270 km/h. At 60 steps a second that is two thirds of a turn in a step.
const MAX_ANGULAR_SPEED: Real = 250.0;

/// In m/s: too slow to see.
const SLEEP_SPEED: Real = 0.05;

/// In seconds: long enough to tell a steady acceleration from jitter.
const SLEEP_TIME: Real = 0.5;

/// In m/s: a fall from 5 cm. Slower meetings make no sound.
const IMPACT_SPEED: Real = 1.0;

/// Keeps up with 8 frames a second at the default step. A slower machine gets slow motion, not ever longer frames.
const MAX_STEPS: u32 = 8;

/// The world's settings, in its own units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub(crate) gravity: Vector,
    pub(crate) has_gravity: bool,
    pub(crate) time_scale: Real,
    pub(crate) dt: Real,
    pub(crate) units_per_meter: Real,
    pub(crate) max_steps: u32,
    pub(crate) max_speed: Real,
    pub(crate) max_angular_speed: Real,
    pub(crate) allows_sleep: bool,
    pub(crate) sleep_speed: Real,
    pub(crate) sleep_time: Real,
    pub(crate) impact_speed: Real,
}

impl Settings {
    pub(crate) fn checked(self) -> Result<Self> {
        sane_units(self.units_per_meter)?;
        require(self.max_steps > 0, "max steps", "must be above zero")?;
        finite_vector("gravity", self.gravity)?;
        checked_dt(self.dt).and(non_negative("time scale", self.time_scale))?;
        positive("max speed", self.max_speed).and(positive("max angular speed", self.max_angular_speed))?;
        non_negative("sleep speed", self.sleep_speed).and(positive("sleep time", self.sleep_time))?;
        non_negative("impact speed", self.impact_speed).map(|_| self)
    }

    /// The gravity that acts.
    pub(crate) fn pull(&self) -> Vector {
        if self.has_gravity { self.gravity } else { Vector::zeros() }
    }
}

/// The settings for a new [`World`]. They are checked by [`build`](WorldBuilder::build).
///
/// Defaults that hold a length are given in metres, and scaled by [`units_per_meter`](WorldBuilder::units_per_meter).
/// Values that you set are in your own units, and never scaled.
///
/// ```
/// # use jostle2d::prelude::*;
/// // Pixels with y down, at 120 steps a second.
/// let world = jostle2d::world().units_per_meter(50.0).gravity([0.0, 500.0]).dt(1.0 / 120.0).build()?;
/// assert_eq!(world.gravity().y, 500.0);
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct WorldBuilder {
    solver: Box<dyn AnySolver>,
    executor: Executor,
    events: EventKinds,
    gravity: Option<Vector>,
    dt: Real,
    units_per_meter: Real,
    max_steps: u32,
    max_speed: Option<Real>,
    max_angular_speed: Real,
    allows_sleep: bool,
    sleep_speed: Option<Real>,
    sleep_time: Real,
    impact_speed: Option<Real>,
}

impl World {
    /// See [`WorldBuilder::max_steps`].
    pub fn max_steps(&self) -> u32 {
        self.settings.max_steps
    }

    /// See [`WorldBuilder::max_speed`].
    pub fn max_speed(&self) -> Real {
        self.settings.max_speed
    }

    /// See [`WorldBuilder::max_angular_speed`].
    pub fn max_angular_speed(&self) -> Real {
        self.settings.max_angular_speed
    }

    /// See [`WorldBuilder::sleep_speed`].
    pub fn sleep_speed(&self) -> Real {
        self.settings.sleep_speed
    }

    /// See [`WorldBuilder::sleep_time`].
    pub fn sleep_time(&self) -> Real {
        self.settings.sleep_time
    }

    /// See [`WorldBuilder::impact_speed`].
    pub fn impact_speed(&self) -> Real {
        self.settings.impact_speed
    }

    /// See [`WorldBuilder::event_kinds`].
    pub fn event_kinds(&self) -> EventKinds {
        self.events.kinds
    }

    /// Starts on a world that uses this solver: any [`Solver`](jostle2d_dynamics::Solver), or a [`BoxedSolver`].
    pub fn builder(solver: impl Into<BoxedSolver>) -> WorldBuilder {
        WorldBuilder {
            solver: solver.into().0,
            executor: Executor::serial(),
            events: EventKinds::all(),
            gravity: None,
            dt: 1.0 / 60.0,
            units_per_meter: 1.0,
            max_steps: MAX_STEPS,
            max_speed: None,
            max_angular_speed: MAX_ANGULAR_SPEED,
            allows_sleep: true,
            sleep_speed: None,
            sleep_time: SLEEP_TIME,
            impact_speed: None,
        }
    }
}

impl WorldBuilder {
    setters! {
        /// The acceleration of every dynamic body. The default is 9.82 m/s² toward −y.
        fn gravity(gravity: impl Into<Vector>) => gravity = Some(gravity.into());
        /// The length of a step, in seconds. The default is 1/60.
        fn dt(dt: Real) => dt = dt;
        /// How many of your units make a metre, for a world in pixels. It scales the engine's tolerances and defaults.
        fn units_per_meter(units_per_meter: Real) => units_per_meter = units_per_meter;
        /// The most steps that one call of [`World::advance`] takes. The default is 8.
        fn max_steps(max_steps: u32) => max_steps = max_steps;
        /// The cap on the speed of dynamic bodies. The default is 500 m/s.
        fn max_speed(max_speed: Real) => max_speed = Some(max_speed);
        /// The cap on the angular speed of dynamic bodies. The default is 250 rad/s.
        fn max_angular_speed(max_angular_speed: Real) => max_angular_speed = max_angular_speed;
        /// Whether islands at rest fall asleep, and then cost nothing. By default they do.
        fn allow_sleep(allows_sleep: bool) => allows_sleep = allows_sleep;
        /// A body is at rest while no part of it is faster than this, unless it is about to move on, as at the end of a
        /// swing. The default is 0.05 m/s.
        fn sleep_speed(sleep_speed: Real) => sleep_speed = Some(sleep_speed);
        /// How long all bodies of an island must be at rest before it sleeps. The default is half a second.
        fn sleep_time(sleep_time: Real) => sleep_time = sleep_time;
        /// The least approach speed that makes an [`Impact`](crate::Impact). The default is 1 m/s.
        fn impact_speed(impact_speed: Real) => impact_speed = Some(impact_speed);
        /// Which events to report. The default is all. Leaving some out saves time, and never changes the motion.
        fn event_kinds(kinds: EventKinds) => events = kinds;
        /// The threads and vector instructions to use. The default is one thread. The motion does not depend on them.
        fn executor(executor: Executor) => executor = executor;
    }

    /// The world, or what is wrong with the settings.
    ///
    /// # Errors
    ///
    /// If a setting is out of the range that its method gives.
    pub fn build(self) -> Result<World> {
        let meter = self.units_per_meter;
        let settings = Settings {
            gravity: self.gravity.unwrap_or(Vector::new(0.0, -GRAVITY * meter)),
            has_gravity: true,
            time_scale: 1.0,
            dt: self.dt,
            units_per_meter: meter,
            max_steps: self.max_steps,
            max_speed: self.max_speed.unwrap_or(MAX_SPEED * meter),
            max_angular_speed: self.max_angular_speed,
            allows_sleep: self.allows_sleep,
            sleep_speed: self.sleep_speed.unwrap_or(SLEEP_SPEED * meter),
            sleep_time: self.sleep_time,
            impact_speed: self.impact_speed.unwrap_or(IMPACT_SPEED * meter),
        };
        Ok(World::new(settings.checked()?, self.solver, self.executor, self.events))
    }
}

pub(crate) fn checked_dt(dt: Real) -> Result<Real> {
    require((1e-9..=1e6).contains(&positive("dt", dt)?), "dt", "must be from 1e-9 to 1e6 seconds").map(|()| dt)
}
