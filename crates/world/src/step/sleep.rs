//! Finds the islands that have come to rest.

use jostle2d_math::Real;

use super::dangling::calm_dangling_limbs;
use crate::body::{Bodies, Trend};
use crate::builder::Settings;
use crate::graph::Graph;
use crate::particles::Systems;

/// Steps between two looks for islands at rest. Each look is a pass over all that is awake.
const SLEEP_INTERVAL: u64 = 4;

/// Steps between two splittings of islands when nothing is near sleep. Then only solvers care.
const SPLIT_INTERVAL: u64 = 32;

pub(super) fn put_resting_islands_to_sleep(graph: &mut Graph<'_>, particles: &mut Systems) {
    let step = graph.clock.steps + 1;
    if graph.settings.allows_sleep && step.is_multiple_of(Trend::interval(graph.settings)) {
        sample_slow_bodies(graph.bodies, graph.settings);
        particles.sample_slow_systems(graph.settings);
    }
    let is_due = graph.settings.allows_sleep && step.is_multiple_of(SLEEP_INTERVAL);
    let may_sleep =
        is_due && graph.bodies.active_list.active().iter().any(|&body| graph.bodies.is_tired(body, graph.settings));
    if may_sleep || step.is_multiple_of(SPLIT_INTERVAL) {
        graph.split_islands();
    }
    if may_sleep {
        graph.with_list(|graph, restless| {
            list_restless(graph, restless);
            calm_dangling_limbs(graph, restless, SLEEP_INTERVAL as Real * graph.settings.dt);
            particles.tie_islands(graph, restless);
            graph.sleep_all_but(restless);
        });
    }
    if is_due {
        particles.put_to_sleep(graph);
    }
}

fn sample_slow_bodies(bodies: &mut Bodies, settings: &Settings) {
    for slot in bodies.active_list.active().iter().map(|&body| body as usize) {
        let (sleep, state) = (&bodies.sleep_states[slot], &bodies.states[slot]);
        if sleep.still_time > 0.0 {
            let now = [state.velocity.x, state.velocity.y, state.angular_velocity * sleep.extent];
            bodies.trends[slot as u32].sample(now, sleep.still_time, settings);
        }
    }
}

/// Bodies that are moving, and those that a kinematic body, a conveyor or a motor is about to move, however slowly.
pub(crate) fn list_restless(graph: &Graph<'_>, restless: &mut Vec<u32>) {
    let is_awake = |body: &u32| graph.bodies.awake.contains(*body);
    for &body in graph.bodies.active_list.active() {
        if !graph.bodies.is_tired(body, graph.settings) {
            restless.push(body);
            if !graph.bodies.sleep_states[body as usize].is_dynamic && graph.bodies.is_stirring(body) {
                restless.extend(graph.linked_bodies(body).filter(is_awake));
            }
        }
    }
    restless.extend(graph.driven_bodies());
}
