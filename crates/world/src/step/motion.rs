//! Carries out the solver's answer.

use jostle2d_collision::internal::Frame;
use jostle2d_dynamics::{Motion, RigidBody};
use jostle2d_math::internal::{length, max, ones};
use jostle2d_math::{Real, Vector};

use crate::body::Pace;
use crate::builder::Settings;
use crate::{Event, World};

/// Body slots to a task: sixteen words of the awake set.
const BODIES_PER_TASK: usize = 1024;

/// Fewer awake bodies than this are not worth a second thread.
const FEWEST_TO_SHARE: usize = 1000;

/// A motion whose numbers add up to more than this has gone wrong.
const SANE: Real = 1e18;

/// In metres: the contact margin. An acceleration that moves a body less than this in a step needs no sweep.
const SLIGHT_PUSH: Real = 0.02;

impl World {
    pub(super) fn move_bodies(&mut self) {
        let (bodies, settings) = (&mut self.bodies, &self.settings);
        let (executor, is_large) = (self.space.executor().clone(), bodies.awake.count() >= FEWEST_TO_SHARE);
        let awake = bodies.awake.words();
        let words = awake.chunks(BODIES_PER_TASK / 64);
        let mut held_back = std::mem::take(&mut bodies.held_back);
        held_back.resize_with(words.len(), Vec::new);
        let hot = bodies
            .states
            .some_mut(awake)
            .chunks_mut(BODIES_PER_TASK)
            .zip(bodies.motions.some_mut(awake).chunks_mut(BODIES_PER_TASK));
        let rest = bodies
            .paces
            .some_mut(awake)
            .chunks_mut(BODIES_PER_TASK)
            .zip(self.space.frames_mut().chunks_mut(BODIES_PER_TASK));
        let tasks = hot.zip(rest).zip(words.zip(&mut held_back));
        executor.for_each_if(is_large, tasks, |(((states, motions), (paces, frames)), (words, held_back))| {
            ones(words).for_each(|index| {
                let i = index as usize;
                let motion = &motions[i];
                if is_sane(motion) && !frames[i].could_tunnel(motion.shift, motion.turn) {
                    carry_out(motion, &mut states[i], &mut paces[i], &mut frames[i], settings);
                } else {
                    held_back.push(index);
                }
            });
        });
        for (task, indices) in held_back.iter_mut().enumerate() {
            indices.drain(..).for_each(|index| self.move_with_care(index + (task * BODIES_PER_TASK) as u32));
        }
        self.bodies.held_back = held_back;
    }

    fn move_with_care(&mut self, body: u32) {
        let (bodies, slot) = (&mut self.bodies, body as usize);
        let motion = &mut bodies.motions[slot];
        if !is_sane(motion) {
            (bodies.states[slot].velocity, bodies.states[slot].angular_velocity) = (Vector::zeros(), 0.0);
            self.events.list.push(Event::SetAside(self.body_event(body)));
            return self.set_enabled(body, false);
        }
        // Pushing out of an overlap moves a body without giving it speed, so the caps on speed do not bound that.
        let (farthest, widest) =
            (self.settings.max_speed * self.settings.dt, self.settings.max_angular_speed * self.settings.dt);
        motion.shift *= farthest / max(length(motion.shift), farthest);
        motion.turn = motion.turn.clamp(-widest, widest);
        let share = self.space.safe_share(body, motion.shift, motion.turn);
        (motion.shift, motion.turn) = (motion.shift * share, motion.turn * share);
        carry_out(
            motion,
            &mut bodies.states[slot],
            &mut bodies.paces[slot],
            self.space.frame_mut(body),
            &self.settings,
        );
    }

    /// Tells the broad phase where a body's present velocity will take it.
    pub(crate) fn expect_motion(&mut self, body: u32) {
        if self.bodies.awake.contains(body) {
            let state = &mut self.bodies.states[body as usize];
            cap_speed(state, &self.settings);
            let (shift, turn) = expected(state, &self.settings);
            self.space.expect(body, shift, turn);
        }
    }
}

#[inline]
fn is_sane(motion: &Motion) -> bool {
    (motion.velocity.abs() + motion.shift.abs()).sum() + motion.angular_velocity.abs() + motion.turn.abs() < SANE
}

#[inline]
fn carry_out(motion: &Motion, state: &mut RigidBody, pace: &mut Pace, frame: &mut Frame, settings: &Settings) {
    state.advance(motion);
    cap_speed(state, settings);
    frame.advance(state.center, state.rotation(), motion.shift, motion.turn);
    let (shift, turn) = expected(state, settings);
    frame.expect(shift, turn);

    // A body that is being pushed out of an overlap moves without having a velocity.
    let by_velocity = length(state.velocity) + state.angular_velocity.abs() * pace.extent;
    let by_position = (length(motion.shift) + motion.turn.abs() * pace.extent) / settings.dt;
    let speed = max(by_velocity, 0.5 * by_position);
    let is_still = pace.allows_sleep && speed <= if pace.is_dynamic { settings.sleep_speed } else { 0.0 };
    pace.still_time = if is_still { pace.still_time + settings.dt } else { 0.0 };
}

#[inline]
fn cap_speed(state: &mut RigidBody, settings: &Settings) {
    let (speed_squared, spin) = (state.velocity.norm_squared(), state.angular_velocity.abs());
    if (speed_squared > settings.max_speed * settings.max_speed || spin > settings.max_angular_speed)
        && state.is_dynamic()
    {
        state.velocity *= settings.max_speed / max(state.velocity.cast::<f64>().norm() as Real, settings.max_speed);
        state.angular_velocity = state.angular_velocity.clamp(-settings.max_angular_speed, settings.max_angular_speed);
    }
}

/// An acceleration counts only if it outruns the contact margin. Gravity would point a sliding body into the ground.
#[inline]
fn expected(state: &RigidBody, settings: &Settings) -> (Vector, Real) {
    let (dt, slight) = (settings.dt, SLIGHT_PUSH * settings.units_per_meter);
    let push = state.acceleration * (dt * dt);
    let push = if push.norm_squared() > slight * slight { push } else { Vector::zeros() };
    (state.velocity * dt + push, state.angular_velocity * dt)
}
