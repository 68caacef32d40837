//! Running, pausing, and going back.

use std::ops::RangeInclusive;
use std::time::Duration;

use jostle2d::Real;
use web_time::Instant;

use super::history::revision;
use super::{Keys, Session};
use crate::script::Controls;

/// No further step is begun once a frame's steps have taken this long. The world then runs slowly, and stays fluid.
const STEPPING_BUDGET: Duration = Duration::from_millis(12);

/// In seconds. A longer frame was a stall, such as a hidden tab, and is not made up for.
const LONGEST_FRAME: Real = 0.1;

impl Session {
    /// Lets a frame's time pass.
    pub fn advance(&mut self, seconds: Real) {
        if self.is_paused {
            return;
        }
        // The frame in which time goes on again began while it stood still.
        let seconds = if std::mem::take(&mut self.is_resuming) { 0.0 } else { seconds };
        // Unlike `clamp`, this takes a NaN for zero.
        self.backlog += if seconds > 0.0 { seconds.min(LONGEST_FRAME) * self.speed } else { 0.0 };
        let (start, dt) = (Instant::now(), self.world().dt());
        while self.backlog >= dt && !self.is_paused {
            self.backlog -= dt;
            self.step();
            if start.elapsed() > STEPPING_BUDGET {
                self.backlog %= dt;
            }
        }
    }

    /// Takes one step, paused or not.
    pub fn step(&mut self) {
        self.leave_the_future();
        self.use_tools(crate::tools::Toolbox::before_step);
        let subject = self.subject();
        self.plot.before_step(self.stages[self.focus].world(), subject);
        let keys = std::mem::replace(&mut self.tapped, self.keys);
        let pointer = self.tools.pointer.map(|pointer| pointer.at);
        let controls = Controls { keys, pointer, is_pressed: self.tools.is_pressed(), held: None };
        for pane in 0..self.stages.len() {
            let start = Instant::now();
            let outcome = self.stages[pane].step(controls);
            if pane == self.focus {
                self.profile.record(self.world().timings(), start.elapsed());
            }
            self.is_paused |= outcome.is_err();
            self.note(outcome);
        }
        self.plot.after_step(self.stages[self.focus].world());
        self.timeline.record(&self.stages);
    }

    /// How far the picture is from the last step but one to the last.
    pub(super) fn alpha(&self) -> Real {
        if self.is_paused { 1.0 } else { (self.backlog / self.world().dt()).min(1.0) }
    }

    /// Says which arrow keys are down.
    pub fn set_keys(&mut self, keys: Keys) {
        self.tapped = if self.is_paused { keys } else { self.tapped.or(keys) };
        self.keys = keys;
    }

    /// Whether the arrow keys do anything.
    pub fn takes_keys(&self) -> bool {
        self.stage().script.takes_keys()
            || self.world().constraints().any(|joint| crate::joints::drive::Binding::of(joint).is_some())
    }

    /// Whether time stands still.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Stops time, or lets it go on.
    pub fn set_paused(&mut self, is_paused: bool) {
        if self.is_paused && !is_paused {
            // The picture showed the last step, and must not jump back.
            (self.backlog, self.is_resuming) = (self.world().dt(), true);
        }
        self.is_paused = is_paused;
    }

    /// Seconds of the world in a second of the clock.
    pub fn speed(&self) -> Real {
        self.speed
    }

    /// For slow motion, or fast. A speed that is not a positive number is ignored.
    pub fn set_speed(&mut self, speed: Real) {
        if speed > 0.0 && speed.is_finite() {
            self.speed = speed;
        }
    }

    /// Starts again, with the settings that the user has chosen. If something has been built, this can be undone.
    pub fn reset(&mut self) {
        self.tools.forget();
        let left = self.go_to(self.start.clone());
        if revision(&left) > 0 {
            self.history.push(left);
        }
    }

    /// The times that can be gone to.
    pub fn span(&self) -> RangeInclusive<f64> {
        let now = self.world().time();
        self.timeline.times().next().unwrap_or(now)..=self.timeline.times().next_back().unwrap_or(now).max(now)
    }

    /// Pauses at the kept moment that is nearest to a time. What lies after it stays until the next step or edit.
    pub fn scrub_to(&mut self, time: f64) {
        self.is_paused = true;
        if !self.is_looking_back {
            self.timeline.keep(&self.stages);
        }
        if let Some(moment) = self.timeline.nearest(time) {
            self.stages = moment.to_vec();
            self.stages.iter_mut().for_each(crate::Stage::let_go);
            self.tools.abandon();
            self.begin_edit();
            self.apply_overrides();
            self.is_looking_back = true;
        }
    }

    /// Pauses at the kept moment before this one.
    pub fn step_back(&mut self) {
        let now = self.world().time();
        let before = self.timeline.times().rfind(|&time| time < now);
        self.scrub_to(before.unwrap_or(now));
    }
}
