//! Bodies that are stopped for a while, and then go on as they were: frozen ones, and those that are put to sleep.

use jostle2d_dynamics::Motion;

use super::BodyMut;
use crate::World;
use crate::graph::Graph;

impl BodyMut<'_> {
    /// Holds the body still, or lets it go on with the velocities that it had. Meanwhile it is an obstacle that nothing
    /// moves, and keeps its contacts and constraints.
    pub fn set_frozen(&mut self, is_frozen: bool) {
        let (world, body) = (&mut *self.world, self.slot);
        if world.bodies.records[body].is_frozen == is_frozen {
            return;
        }
        world.graph().wake(body);
        if is_frozen {
            world.freeze(body);
        } else {
            world.bodies.records[body].is_frozen = false;
            world.derive_from_mass(body);
            let state = &mut world.bodies.states[body as usize];
            (state.velocity, state.angular_velocity) = world.bodies.kept_velocities.remove(body).unwrap_or_default();
        }
        self.velocity_changed();
    }

    /// Puts the body to sleep now, with its island. Whatever wakes them, they go on with the velocities that they had.
    ///
    /// Says whether it sleeps. It does not if one of them may not, or touches or hangs on a kinematic body that moves.
    /// The cost follows the number of bodies that are awake.
    pub fn sleep(&mut self) -> bool {
        let (body, mut graph) = (self.slot, self.world.graph());
        if graph.bodies.awake.contains(body) && graph.settings.allows_sleep {
            graph.suspend_island(body);
        }
        self.get().is_asleep()
    }
}

impl World {
    pub(crate) fn freeze(&mut self, body: u32) {
        let state = &self.bodies.states[body as usize];
        self.bodies.kept_velocities.insert(body, (state.velocity, state.angular_velocity));
        self.bodies.records[body].is_frozen = true;
        self.derive_from_mass(body);
    }
}

impl Graph<'_> {
    fn suspend_island(&mut self, body: u32) {
        self.split_islands();
        let (bodies, island) = (&*self.bodies, self.islands.of(body));
        let (members, others): (Vec<u32>, Vec<u32>) =
            bodies.active_list.active().iter().partition(|&&other| self.islands.of(other) == island);
        let is_driver = |other: u32| !bodies.states[other as usize].is_dynamic() && bodies.is_stirring(other);
        let may_sleep = |&member: &u32| {
            bodies.sleep_states[member as usize].allows_sleep && !self.linked_bodies(member).any(is_driver)
        };
        if members.iter().all(may_sleep) {
            for member in members {
                let state = &self.bodies.states[member as usize];
                if (state.velocity, state.angular_velocity) != Default::default() {
                    self.bodies.kept_velocities.insert(member, (state.velocity, state.angular_velocity));
                }
            }
            self.sleep_all_but(&others);
        }
    }

    /// Gives a body that has just woken the velocities that it had, on top of any that a blow has given it since.
    pub(crate) fn resume(&mut self, body: u32) {
        if !self.bodies.records[body].is_frozen
            && let Some((velocity, spin)) = self.bodies.kept_velocities.remove(body)
        {
            let state = &mut self.bodies.states[body as usize];
            (state.velocity, state.angular_velocity) = (state.velocity + velocity, state.angular_velocity + spin);
            // It may have been woken after the solver.
            self.bodies.motions[body as usize] = Motion::steady(state.velocity, state.angular_velocity, 0.0);
            self.expect_motion(body);
        }
    }
}
