//! Wakes what an edit of a body affects.

use jostle2d_collision::internal::Space;
use jostle2d_math::Real;

use super::Trend;
use crate::World;
use crate::step::list_restless;

impl World {
    /// Wakes what lies within `gap` of a body. That finds bodies that were added asleep, which have no contacts yet.
    pub(crate) fn wake_near(&mut self, body: u32, gap: Real) {
        self.wake_particles_near(body);
        if self.bodies.sleepers > 0 {
            self.wake_found(|space, found| space.neighbors(body, gap, found));
        }
    }

    /// Wakes the dynamic bodies that a search finds, in an order that does not depend on the search.
    pub(crate) fn wake_found(&mut self, search: impl FnOnce(&Space, &mut dyn FnMut(u32))) {
        self.with_list(|world, found| {
            search(&world.space, &mut |body| found.push(body));
            found.sort_unstable();
            found.iter().for_each(|&body| world.graph().wake_if_dynamic(body));
        });
    }

    /// Before a body is taken away or changed: wakes it and all that may rest on it.
    pub(crate) fn unsettle(&mut self, body: u32) {
        self.graph().disturb(body);
        self.wake_near(body, self.space.tolerances().contact);
    }

    /// After a body has been put somewhere: wakes what it now overlaps.
    pub(crate) fn wake_overlapped(&mut self, body: u32) {
        self.wake_near(body, -self.space.tolerances().graze);
    }

    /// Takes a body out of the islands, for good or until [`World::enlist`].
    pub(crate) fn withdraw(&mut self, body: u32) {
        self.unsettle(body);
        if self.bodies.awake.contains(body) {
            self.graph().set_awake(body, false);
            self.islands.loosen();
        }
    }

    /// For the reader of scene files, before the first step. These bodies were added asleep, and what was added after
    /// them may have woken them. They sleep again, unless something that is awake holds or drives them.
    #[doc(hidden)]
    pub fn put_back_to_sleep(&mut self, bodies: &[jostle2d_base::BodyId]) {
        let woken = bodies.iter().filter_map(|&id| self.bodies.find(id).ok());
        let woken: Vec<u32> = woken.filter(|&body| self.bodies.awake.contains(body)).collect();
        if woken.is_empty() || self.clock.steps > 0 {
            return;
        }
        for &body in &woken {
            self.bodies.sleep_states[body as usize].still_time = self.settings.sleep_time;
            self.bodies.trends[body] = Trend::AT_REST;
        }
        self.graph().with_list(|graph, restless| {
            list_restless(graph, restless);
            graph.sleep_all_but(restless);
        });
        woken.iter().for_each(|&body| self.bodies.sleep_states[body as usize].still_time = 0.0);
        self.events.list.clear();
    }
}
