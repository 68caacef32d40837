//! Carries out the solver's answer.

use jostle2d_base::ones;
use jostle2d_collision::internal::{Frame, Risk, Space};
use jostle2d_dynamics::{Motion, RigidBody};
use jostle2d_math::{Real, Vector, length, max, min};
use jostle2d_parallel::dispatch;

use crate::Event;
use crate::body::{Bodies, SleepState};
use crate::builder::Settings;
use crate::graph::Graph;

/// Body slots to a task: four words of the awake set.
const BODIES_PER_TASK: usize = 256;

/// Fewer awake bodies than this are not worth a second thread.
const FEWEST_TO_SHARE: usize = 1000;

/// A motion whose numbers add up to more than this has gone wrong.
pub(super) const SANE: Real = 1e18;

/// In metres: the contact margin. An acceleration that moves a body less than this in a step needs no sweep.
pub(crate) const SLIGHT_PUSH: Real = 0.02;

/// In steps of rest: what a step at just over the sleep speed takes back. A heap in which some body or other twitches now
/// and then can sleep, and one step at ten times that speed starts the wait anew.
const TWITCH_COST: Real = 3.0;

/// Lists the bodies whose motion may have run into something unseen, and those whose motion has gone wrong.
pub(super) fn list_risks(graph: &mut Graph<'_>, risks: &mut Vec<(u32, Risk)>, broken: &mut Vec<u32>) {
    let Graph { bodies, space, .. } = graph;
    let words = bodies.awake.words().chunks(BODIES_PER_TASK / 64);
    let mut held_back = std::mem::take(&mut bodies.held_back);
    held_back.resize_with(words.len(), Vec::new);
    let tasks = words.zip(&mut held_back).enumerate();
    let is_large = bodies.awake.count() >= FEWEST_TO_SHARE;
    space.executor().for_each_if(is_large, tasks, |(task, (words, held_back))| {
        ones(words).map(|index| (task * BODIES_PER_TASK) as u32 + index).for_each(|body| {
            let motion = &bodies.motions[body as usize];
            match if is_sane(motion) { space.risk(body, motion.shift, motion.turn) } else { Risk::All } {
                Risk::None => {}
                risk => held_back.push((body, risk)),
            }
        });
    });
    for (body, risk) in held_back.iter_mut().flat_map(|bodies| bodies.drain(..)) {
        if tame(graph, body) { risks.push((body, risk)) } else { broken.push(body) }
    }
    graph.bodies.held_back = held_back;
}

/// Brings a motion within the caps, and says whether it could.
fn tame(graph: &mut Graph<'_>, body: u32) -> bool {
    let (state, motion) = (&mut graph.bodies.states[body as usize], &mut graph.bodies.motions[body as usize]);
    if !is_sane(motion) {
        (state.velocity, state.angular_velocity) = (Vector::zeros(), 0.0);
        graph.reporter().add_body_event(Event::SetAside, body);
        return false;
    }
    // Pushing out of an overlap moves a body without giving it speed, so the caps on speed do not bound that.
    if state.is_dynamic() {
        (motion.shift, motion.turn) = graph.settings.capped_motion(motion.shift, motion.turn);
    }
    true
}

pub(super) fn move_bodies(bodies: &mut Bodies, space: &mut Space, settings: &Settings) {
    let (executor, is_large) = (space.executor().clone(), bodies.awake.count() >= FEWEST_TO_SHARE);
    let awake = bodies.awake.words();
    let hot = bodies.states.some_mut(awake).chunks_mut(BODIES_PER_TASK).zip(bodies.motions.chunks(BODIES_PER_TASK));
    let rest = bodies
        .sleep_states
        .some_mut(awake)
        .chunks_mut(BODIES_PER_TASK)
        .zip(space.frames_mut().chunks_mut(BODIES_PER_TASK));
    let tasks = hot.zip(rest).zip(awake.chunks(BODIES_PER_TASK / 64));
    executor.for_each_if(is_large, tasks, |(((states, motions), (sleep_states, frames)), words)| {
        dispatch!(executor.backend(), _simd => for i in ones(words).map(|index| index as usize) {
            carry_out(&motions[i], &mut states[i], &mut sleep_states[i], &mut frames[i], settings);
        });
    });
}

/// Tells the broad phase where a body's present velocity will take it.
pub(crate) fn expect_motion(bodies: &mut Bodies, space: &mut Space, settings: &Settings, body: u32) {
    if bodies.awake.contains(body) {
        let state = &mut bodies.states[body as usize];
        cap_speed(state, settings);
        let (shift, turn) = expected(state, settings);
        space.expect(body, shift, turn);
    }
}

impl Settings {
    /// A step's shift and turn, within the caps on speed.
    pub(crate) fn capped_motion(&self, shift: Vector, turn: Real) -> (Vector, Real) {
        let (farthest, widest) = (self.max_speed * self.dt, self.max_angular_speed * self.dt);
        (shift * (farthest / max(length(shift), farthest)), turn.clamp(-widest, widest))
    }
}

#[inline]
fn is_sane(motion: &Motion) -> bool {
    (motion.velocity.abs() + motion.shift.abs()).sum() + motion.angular_velocity.abs() + motion.turn.abs() < SANE
}

#[inline(always)]
fn carry_out(motion: &Motion, state: &mut RigidBody, sleep: &mut SleepState, frame: &mut Frame, settings: &Settings) {
    state.advance(motion);
    cap_speed(state, settings);
    frame.advance(state.center, state.rotation(), motion.shift, motion.turn);
    let (shift, turn) = expected(state, settings);
    frame.expect(shift, turn);

    // A body that is being pushed out of an overlap moves without having a velocity.
    let by_velocity = length(state.velocity) + state.angular_velocity.abs() * sleep.extent;
    let by_position = (length(motion.shift) + motion.turn.abs() * sleep.extent) / settings.dt;
    let speed = max(by_velocity, 0.5 * by_position);
    let most = if sleep.is_dynamic { settings.sleep_speed } else { 0.0 };
    sleep.is_slow = sleep.allows_sleep && speed <= most;
    let lost = TWITCH_COST * settings.dt * speed / max(most, Real::MIN_POSITIVE);
    sleep.still_time = if sleep.is_slow {
        sleep.still_time + settings.dt
    } else {
        max(min(sleep.still_time, settings.sleep_time) - lost, 0.0)
    };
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
