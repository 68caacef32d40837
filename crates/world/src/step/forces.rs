//! Turns applied forces into accelerations.
//!
//! A call of `advance` may take no step or several. So it banks the frame's forces as impulses, and each step draws
//! the share that its length is of the time still owed.

use jostle2d_math::Real;

use crate::World;
use crate::body::Wrench;

impl World {
    pub(crate) fn bank_forces(&mut self, seconds: Real) {
        self.particles.bank_forces(seconds);
        for body in self.bodies.forced.iter() {
            let load = &mut self.bodies.loads[body];
            load.banked += std::mem::take(&mut load.applied) * seconds;
        }
    }

    /// Keeps the forces applied so far from being banked: they are for one step, not for a frame.
    pub(crate) fn hold_forces(&mut self) {
        self.particles.hold_forces();
        for body in self.bodies.forced.iter() {
            let load = &mut self.bodies.loads[body];
            load.held += std::mem::take(&mut load.applied);
        }
    }

    pub(super) fn apply_forces(&mut self, banked_share: Real) {
        self.with_list(|world, forced| {
            world.bodies.forced.list_into(forced);
            for &body in &*forced {
                let load = &mut world.bodies.loads[body];
                let drawn = load.banked * banked_share;
                load.banked -= drawn;
                let direct = std::mem::take(&mut load.applied) + std::mem::take(&mut load.held);
                let wrench = direct + drawn / world.settings.dt;
                // A body stays listed for one step after its last force, to have its acceleration reset.
                world.bodies.forced.set(body, wrench != Wrench::zeros() || load.banked != Wrench::zeros());
                world.reset_acceleration(body);
                let state = &mut world.bodies.states[body as usize];
                state.acceleration += state.inverse_mass.component_mul(&wrench.xy());
                state.angular_acceleration = state.inverse_inertia * wrench.z;
                world.expect_motion(body);
            }
        });
    }

    /// Leaves only gravity acting on a body.
    pub(crate) fn reset_acceleration(&mut self, body: u32) {
        let gravity = self.settings.pull() * self.bodies.records[body].gravity_scale;
        let state = &mut self.bodies.states[body as usize];
        state.acceleration =
            gravity.zip_map(&state.inverse_mass, |pull, freedom| if freedom > 0.0 { pull } else { 0.0 });
        state.angular_acceleration = 0.0;
    }
}
