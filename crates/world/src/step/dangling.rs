//! Lets a figure that lies still fall asleep, though a limb of it dangles.
//!
//! Nothing in a hinge takes energy, so a rag doll's forearm that hangs free would swing for ever, and keep its whole
//! heap awake. Once most of an island has stayed in its place for long, and all that moves is a slow limb, the limbs are
//! damped.

use jostle2d_base::refill;
use jostle2d_dynamics::{Equation, Goal, Measure};
use jostle2d_math::{Real, exp, length, max};

use crate::graph::Graph;

/// As multiples of the sleep time: after how long a rest the limbs are checked, and after how long they are damped.
const CHECKED_AFTER: Real = 5.0;
const DAMPED_AFTER: Real = 10.0;

/// As a multiple of the sleep speed: the fastest that a limb may swing, 2 m/s by default.
const SLOW_SWING: Real = 40.0;

/// The greatest share of an island's mass that may be swinging.
const SWINGING_SHARE: Real = 0.25;

/// Per second: about half of critical, for a forearm.
const DAMPING: Real = 5.0;

/// What an island is like, while it is looked at.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Repose {
    /// The mass of the bodies that have stayed in their places for long enough to damp the others, and that of all.
    rested_mass: Real,
    mass: Real,
    is_due: bool,
    /// Something other than a slow limb keeps it awake.
    is_busy: bool,
}

/// `time` is that since the last call. Limbs that only tremble in place are taken off the list.
pub(super) fn calm_dangling_limbs(graph: &mut Graph<'_>, restless: &mut Vec<u32>, time: Real) {
    let [checked, damped] = [CHECKED_AFTER, DAMPED_AFTER].map(|times| times * graph.settings.sleep_time);
    let is_due = |body: &u32| graph.bodies.sleep_states[*body as usize].still_time >= checked;
    if graph.constraints.active_list.active().is_empty() || !graph.bodies.active_list.active().iter().any(is_due) {
        return;
    }
    let mut islands = std::mem::take(&mut graph.bodies.reposes);
    refill(&mut islands, graph.islands.bound(), Repose::default());
    for body in graph.bodies.active_list.active().iter().filter(|body| is_due(body)) {
        islands[graph.islands.of(*body) as usize].is_due = true;
    }
    graph.driven_bodies().for_each(|body| islands[graph.islands.of(body) as usize].is_busy = true);
    for &body in &*restless {
        let island = &mut islands[graph.islands.of(body) as usize];
        island.is_busy = island.is_busy || !(island.is_due && is_slow_limb(graph, body));
    }
    for index in 0..graph.bodies.active_list.active().len() {
        let body = graph.bodies.active_list.active()[index];
        let (island, mass) = (&mut islands[graph.islands.of(body) as usize], graph.bodies.records[body].mass.mass);
        let still_time = &mut graph.bodies.sleep_states[body as usize].still_time;
        // A limb that is fast only at the bottom of its swing must not be damped at the top, so the wait starts anew.
        if island.is_busy && *still_time >= checked {
            *still_time = graph.settings.sleep_time;
        }
        let rest = max(*still_time, stay(graph, body, (island.is_due && !island.is_busy).then_some(time)));
        (island.mass, island.rested_mass) =
            (island.mass + mass, island.rested_mass + if rest >= damped { mass } else { 0.0 });
    }
    restless.retain(|&body| {
        let island = islands[graph.islands.of(body) as usize];
        if island.is_busy || island.rested_mass < (1.0 - SWINGING_SHARE) * island.mass {
            return true;
        }
        let (state, kept) = (&mut graph.bodies.states[body as usize], exp(-DAMPING * time));
        (state.velocity, state.angular_velocity) = (state.velocity * kept, state.angular_velocity * kept);
        graph.bodies.limb_places[body].1 < damped + checked
    });
    graph.bodies.reposes = islands;
}

/// For how long a limb has kept within the way that it would cover at the sleep speed in the sleep time. Without a `time`
/// that has passed, the count starts anew.
fn stay(graph: &mut Graph<'_>, body: u32, time: Option<Real>) -> Real {
    if graph.bodies.joints[body].is_empty() {
        return 0.0;
    }
    let state = &graph.bodies.states[body as usize];
    let (center, arc) =
        (state.center.rounded(), state.angle() as Real * graph.bodies.sleep_states[body as usize].extent);
    let (place, stay) = &mut graph.bodies.limb_places[body];
    let is_near =
        length(center - place.0) + (arc - place.1).abs() <= graph.settings.sleep_speed * graph.settings.sleep_time;
    (*place, *stay) = time.filter(|_| is_near).map_or(((center, arc), 0.0), |time| (*place, *stay + time));
    *stay
}

/// A limb hangs on a hinge with limits, which a pendulum or a wheel does not.
fn is_slow_limb(graph: &Graph<'_>, body: u32) -> bool {
    let (state, sleep) = (&graph.bodies.states[body as usize], &graph.bodies.sleep_states[body as usize]);
    let speed = length(state.velocity) + state.angular_velocity.abs() * sleep.extent;
    let is_stop = |equation: &Equation| {
        equation.enabled && matches!((equation.measure, equation.goal), (Measure::Angle { .. }, Goal::Range(..)))
    };
    let has_stop = |&slot: &u32| graph.constraints.joints[slot as usize].equations().iter().any(is_stop);
    sleep.allows_sleep
        && sleep.is_dynamic
        && !graph.bodies.forced.contains(body)
        && speed <= SLOW_SWING * graph.settings.sleep_speed
        && graph.bodies.joints[body].iter().any(has_stop)
}
