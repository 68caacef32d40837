//! Turns frames of any length into whole steps.

use jostle2d_base::{Result, non_negative};
use jostle2d_math::{Real, max, min};

use crate::{Hooks, World, step};

/// In seconds. No game draws this seldom, but it is a usual count of milliseconds.
const SUSPICIOUS_FRAME: Real = 2.0;

/// As a share of a step. Frames whose sum falls short of a step only by rounding still take it.
const ROUNDING: f64 = 1e-6;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock {
    pub(crate) steps: u64,
    pub(crate) time: f64,
    /// Frame time that no step has used yet, in seconds.
    pub(crate) backlog: f64,
    /// Whether the last call that steps was `advance`.
    pub(crate) interpolates: bool,
}

/// What a call of [`World::advance`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Advance {
    /// How many steps it took.
    pub steps: u32,
    /// How many seconds of the world's time it gave up on.
    pub dropped: Real,
    /// What was odd about the frame time, if anything.
    pub warning: Option<AdvanceWarning>,
}

/// What was odd about a frame time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AdvanceWarning {
    /// It was negative or not finite, so nothing was done.
    NotATime,
    /// It was two seconds or more, and so most likely in milliseconds. One step was taken.
    LooksLikeMilliseconds,
    /// It needed more than [`max_steps`](crate::WorldBuilder::max_steps), so the world runs in slow motion.
    FellBehind,
}

impl std::fmt::Display for AdvanceWarning {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::NotATime => "the frame time must be a finite number of seconds, zero or more",
            Self::LooksLikeMilliseconds => "the frame time looks like milliseconds, but must be in seconds",
            Self::FellBehind => "the frame needed more steps than the cap allows",
        })
    }
}

impl World {
    /// Takes exactly one step.
    pub fn step(&mut self) {
        self.step_with(&mut ());
    }

    /// Takes exactly one step, between the hooks.
    pub fn step_with(&mut self, hooks: &mut impl Hooks) {
        self.begin_call(false);
        self.hooked_step(hooks, 0.0);
        self.end_call();
    }

    /// Lets `frame_seconds` pass: takes as many whole steps as are due, and keeps the rest for the next call.
    ///
    /// Forces applied since the last call act for `frame_seconds`, however many steps that makes. Draw the bodies at
    /// their [interpolated poses](crate::BodyRef::interpolated_pose).
    pub fn advance(&mut self, frame_seconds: Real) -> Advance {
        self.advance_with(frame_seconds, &mut ())
    }

    /// As [`World::advance`], with hooks around each step.
    pub fn advance_with(&mut self, frame_seconds: Real, hooks: &mut impl Hooks) -> Advance {
        if !(0.0..Real::INFINITY).contains(&frame_seconds) {
            return Advance { warning: Some(AdvanceWarning::NotATime), ..Advance::default() };
        }
        let (frame, dt) = (f64::from(frame_seconds) * f64::from(self.settings.time_scale), f64::from(self.settings.dt));
        let most = dt * f64::from(self.settings.max_steps);
        let (taken, warning) = match frame {
            _ if frame <= most * (1.0 + ROUNDING) => (frame, None),
            _ if frame_seconds >= SUSPICIOUS_FRAME => (dt, Some(AdvanceWarning::LooksLikeMilliseconds)),
            _ => (most, Some(AdvanceWarning::FellBehind)),
        };
        self.begin_call(true);
        self.particles.bank_forces(taken as Real);
        self.bodies.bank_forces(taken as Real);
        self.clock.backlog += taken;
        let steps = ((self.clock.backlog / dt + ROUNDING) as u32).min(self.settings.max_steps);
        self.bodies.time_courses((self.clock.backlog / dt) as Real);
        for _ in 0..steps {
            let share = min(dt / self.clock.backlog, 1.0);
            self.clock.backlog = max(self.clock.backlog - dt, 0.0);
            self.hooked_step(hooks, share as Real);
        }
        self.end_call();
        Advance { steps, dropped: (frame - taken) as Real, warning }
    }

    fn begin_call(&mut self, interpolates: bool) {
        self.clock.interpolates = interpolates;
        self.events.drop_offered();
        self.bodies.settled_before.clear();
    }

    /// What is noted from here on lasts through the next call, since a game reads it only after that.
    fn end_call(&mut self) {
        self.events.offer();
        std::mem::swap(&mut self.bodies.settled, &mut self.bodies.settled_before);
    }

    fn hooked_step(&mut self, hooks: &mut impl Hooks, banked_share: Real) {
        hooks.before_step(self);
        self.follow_courses();
        self.run_controllers(hooks, |controller, control| controller.before_step(control));
        step::run(self, banked_share, hooks);
        self.clock.steps += 1;
        self.clock.time += f64::from(self.settings.dt);
        self.run_controllers(hooks, |controller, control| controller.after_step(control));
        hooks.after_step(self);
        self.particles.hold_forces();
        self.bodies.hold_forces();
    }

    /// How many of the world's seconds pass in a second of frame time.
    pub fn time_scale(&self) -> Real {
        self.settings.time_scale
    }

    /// Makes [`World::advance`] run in slow motion, fast, or with zero not at all. The steps keep their length, so the
    /// motion is the same.
    ///
    /// # Errors
    ///
    /// If the time scale is negative, or is not finite.
    pub fn set_time_scale(&mut self, time_scale: Real) -> Result<()> {
        non_negative("time scale", time_scale).map(|time_scale| self.settings.time_scale = time_scale)
    }

    /// How many steps have been taken.
    pub fn steps(&self) -> u64 {
        self.clock.steps
    }

    /// The sum of the steps taken, in seconds.
    pub fn time(&self) -> f64 {
        self.clock.time
    }

    /// How far into the last step bodies should be drawn, from 0 to 1. After [`World::step`] it is 1.
    pub fn alpha(&self) -> Real {
        if self.clock.interpolates { min(self.clock.backlog as Real / self.settings.dt, 1.0) } else { 1.0 }
    }
}
