//! Turns applied forces into accelerations, and lends bodies their added mass for the step.

use jostle2d_math::{Real, Vector};

use super::expect_motion;
use crate::body::{AddedMass, Bodies, Wrench};
use crate::builder::Settings;
use crate::graph::Graph;

pub(super) fn apply_forces(graph: &mut Graph<'_>, banked_share: Real) {
    graph.with_list(|Graph { bodies, space, settings, .. }, forced| {
        bodies.forced.list_into(forced);
        for &body in &*forced {
            let load = &mut bodies.loads[body];
            let wrench = load.draw(banked_share, settings.dt);
            let has_added_mass = bodies.added_masses[body] != AddedMass::default();
            // A body stays listed for one step after its last force, to have its acceleration reset.
            let stays = wrench != Wrench::zeros() || load.banked != Wrench::zeros() || has_added_mass;
            bodies.forced.set(body, stays);
            bodies.reset_acceleration(body, settings);
            let state = &mut bodies.states[body as usize];
            state.acceleration += state.inverse_mass.component_mul(&wrench.xy());
            state.angular_acceleration = state.inverse_inertia * wrench.z;
            if has_added_mass {
                let added = bodies.added_masses[body].draw(banked_share, settings.dt);
                bodies.add_mass(body, added);
            }
            expect_motion(bodies, space, settings, body);
        }
    });
}

impl Bodies {
    pub(crate) fn bank_forces(&mut self, seconds: Real) {
        for body in self.forced.iter() {
            self.loads[body].bank(seconds);
            if self.added_masses[body] != AddedMass::default() {
                self.added_masses[body].bank(seconds);
            }
        }
    }

    /// Keeps the forces applied so far from being banked: they are for one step, not for a frame.
    pub(crate) fn hold_forces(&mut self) {
        for body in self.forced.iter() {
            self.loads[body].hold();
            if self.added_masses[body] != AddedMass::default() {
                self.added_masses[body].hold();
            }
        }
    }

    /// The body's weight, its damping and the forces on it stay as strong, and have more to move.
    pub(crate) fn add_mass(&mut self, body: u32, added: Vector) {
        let state = &mut self.states[body as usize];
        self.unladen.push((body, *state));
        let linear = 1.0 / (1.0 + added.x * state.inverse_mass.max());
        let angular = 1.0 / (1.0 + added.y * state.inverse_inertia);
        state.inverse_mass *= linear;
        state.acceleration *= linear;
        state.linear_damping *= linear;
        state.inverse_inertia *= angular;
        state.angular_acceleration *= angular;
        state.angular_damping *= angular;
    }

    pub(super) fn shed_added_masses(&mut self) {
        for (body, own) in self.unladen.drain(..).rev() {
            let state = &mut self.states[body as usize];
            (state.inverse_mass, state.linear_damping) = (own.inverse_mass, own.linear_damping);
            (state.inverse_inertia, state.angular_damping) = (own.inverse_inertia, own.angular_damping);
        }
    }

    /// Leaves only gravity acting on a body.
    pub(crate) fn reset_acceleration(&mut self, body: u32, settings: &Settings) {
        let gravity = settings.pull() * self.records[body].gravity_scale;
        let state = &mut self.states[body as usize];
        state.acceleration =
            gravity.zip_map(&state.inverse_mass, |pull, freedom| if freedom > 0.0 { pull } else { 0.0 });
        state.angular_acceleration = 0.0;
    }
}
