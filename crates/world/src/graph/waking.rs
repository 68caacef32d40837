//! Putting islands to sleep, and waking them.
//!
//! A contact or joint is active exactly when it has an awake dynamic body. Then any other dynamic body on it is awake
//! too, and on the same island. Kinematic bodies are islands of their own.

use jostle2d_dynamics::{BodyType, Motion};
use jostle2d_math::Vector;

use super::Graph;
use crate::body::Bodies;
use crate::step::expect_motion;
use crate::{Event, EventKinds};

/// A link's two bodies if both are dynamic, and otherwise the one that is, twice.
#[inline]
pub(crate) fn dynamic_ends(bodies: &Bodies, [a, b]: [u32; 2]) -> [u32; 2] {
    let is_dynamic = |body: u32| bodies.sleep_states[body as usize].is_dynamic;
    [if is_dynamic(a) { a } else { b }, if is_dynamic(b) { b } else { a }]
}

impl Graph<'_> {
    /// Wakes a body's island, and has the body stay awake for the time that it takes to fall asleep.
    pub(crate) fn wake(&mut self, body: u32) {
        self.bodies.sleep_states[body as usize].still_time = 0.0;
        if !self.bodies.is_asleep(body) {
            return;
        }
        self.with_list(|graph, woken| {
            graph.rouse(body, woken);
            let mut next = 0;
            while let Some(&body) = woken.get(next) {
                next += 1;
                if graph.events.kinds.contains(EventKinds::SLEEP) {
                    graph.reporter().add_body_event(Event::Wake, body);
                }
                graph.review_links(body, woken);
            }
        });
    }

    /// Wakes a body, and what it carries: one that is not dynamic shares no island with those.
    pub(crate) fn disturb(&mut self, body: u32) {
        self.wake(body);
        if !self.bodies.states[body as usize].is_dynamic() && self.bodies.sleepers > 0 {
            self.with_list(|graph, neighbors| {
                neighbors.extend(graph.linked_bodies(body));
                neighbors.iter().for_each(|&neighbor| graph.wake_if_dynamic(neighbor));
            });
        }
    }

    pub(crate) fn wake_if_dynamic(&mut self, body: u32) {
        if self.bodies.states[body as usize].is_dynamic() {
            self.wake(body);
        }
    }

    fn rouse(&mut self, body: u32, woken: &mut Vec<u32>) {
        let first = woken.len();
        self.islands.rouse(body, woken);
        self.bodies.sleepers -= woken.len() - first;
        woken[first..].iter().for_each(|&body| self.set_awake(body, true));
    }

    pub(crate) fn set_awake(&mut self, body: u32, is_awake: bool) {
        self.bodies.awake.set(body, is_awake);
        self.bodies.set_active(body, is_awake);
        self.bodies.sleep_states[body as usize].still_time = 0.0;
        self.space.set_awake(body, is_awake);
        if !is_awake {
            self.bodies.motions[body as usize] = Motion::default();
            self.bodies.settled.insert(body);
        } else if !self.bodies.kept_velocities.entries().is_empty() {
            self.resume(body);
        }
    }

    /// Makes a body's contacts and joints active or not, after it has changed. Sleepers that they reach are roused.
    pub(crate) fn review_links(&mut self, body: u32, woken: &mut Vec<u32>) {
        self.with_list(|graph, contacts| {
            contacts.extend(graph.space.tags(body));
            for &slot in &*contacts {
                let is_active =
                    graph.link(graph.contacts.all[slot].bodies, graph.contacts.active_list.is_active(slot), woken);
                graph.set_contact_active(slot, is_active);
            }
        });
        for index in 0..self.bodies.joints[body].len() {
            let slot = self.bodies.joints[body][index];
            let bodies = self.constraints.joints[slot as usize].bodies();
            let is_active = bodies.iter().all(|&body| self.bodies.records[body].is_enabled)
                && self.link(bodies, self.constraints.active_list.is_active(slot), woken);
            self.set_joint_active(slot, is_active);
        }
    }

    /// Whether a link between these bodies is active. If so, it joins their islands.
    #[inline]
    fn link(&mut self, bodies: [u32; 2], was_active: bool, woken: &mut Vec<u32>) -> bool {
        let are_dynamic = bodies.map(|body| self.bodies.states[body as usize].is_dynamic());
        let are_awake = bodies.map(|body| self.bodies.awake.contains(body));
        let is_active = (are_dynamic[0] && are_awake[0]) || (are_dynamic[1] && are_awake[1]);
        if is_active {
            if are_dynamic == [true; 2] && are_awake != [true; 2] {
                self.rouse(bodies[usize::from(are_awake[0])], woken);
            }
            let ends = dynamic_ends(self.bodies, bodies);
            self.islands.join(ends);
            if was_active {
                self.islands.forget_link(ends[0]);
            }
        }
        is_active
    }

    /// Notes that a link between these bodies is gone.
    #[inline]
    pub(crate) fn disconnect(&mut self, bodies: [u32; 2]) {
        let [body, _] = dynamic_ends(self.bodies, bodies);
        if self.bodies.awake.contains(body) {
            self.islands.forget_link(body);
        }
        self.islands.loosen();
    }

    /// Makes a new contact or joint's bodies share their waking, and says whether the link is active.
    #[inline]
    pub(crate) fn connect(&mut self, bodies: [u32; 2]) -> bool {
        for side in 0..2 {
            if self.bodies.is_asleep(bodies[side]) && self.bodies.is_stirring(bodies[1 - side]) {
                self.wake_if_dynamic(bodies[side]);
            }
        }
        self.link(bodies, false, &mut Vec::new())
    }

    pub(crate) fn linked_bodies(&self, body: u32) -> impl Iterator<Item = u32> + '_ {
        let contacts = self.space.tags(body).map(|slot| self.contacts.all[slot].bodies);
        let joints = self.bodies.joints[body].iter().map(|&slot| self.constraints.joints[slot as usize].bodies());
        contacts.chain(joints).map(move |[a, b]| if a == body { b } else { a })
    }

    /// The awake bodies on a conveyor or a running motor.
    pub(crate) fn driven_bodies(&self) -> impl Iterator<Item = u32> + '_ {
        let conveyed = self.contacts.conveying.iter().flat_map(|slot| self.contacts.all[slot].bodies);
        let motored = self.constraints.driven.iter().flat_map(|slot| self.constraints.joints[slot as usize].bodies());
        conveyed.chain(motored).filter(|&body| self.bodies.awake.contains(body))
    }

    /// Finds the islands anew, if one may have come apart.
    pub(crate) fn split_islands(&mut self) {
        let Self { islands, bodies, contacts, constraints, .. } = self;
        if islands.may_have_split() {
            let touches = contacts.active_list.active().iter().map(|&slot| contacts.all[slot].bodies);
            let joints =
                constraints.active_list.active().iter().map(|&slot| constraints.joints[slot as usize].bodies());
            islands.split(bodies.active_list.active(), touches.chain(joints).map(|ends| dynamic_ends(bodies, ends)));
        }
    }

    /// Puts every island to sleep that has none of these bodies.
    pub(crate) fn sleep_all_but(&mut self, restless: &[u32]) {
        self.with_list(|graph, sleepers| {
            graph.islands.put_to_sleep(graph.bodies.active_list.active(), restless.iter().copied(), sleepers);
            graph.put_to_sleep(sleepers);
        });
    }

    /// `sleepers` are whole islands that have been made into rings.
    fn put_to_sleep(&mut self, sleepers: &[u32]) {
        self.bodies.sleepers += sleepers.len();
        for &body in sleepers {
            self.set_awake(body, false);
            let state = &mut self.bodies.states[body as usize];
            (state.velocity, state.angular_velocity) = (Vector::zeros(), 0.0);
            if self.events.kinds.contains(EventKinds::SLEEP) {
                self.reporter().add_body_event(Event::Sleep, body);
            }
        }
        sleepers.iter().for_each(|&body| self.review_links(body, &mut Vec::new()));
    }

    pub(crate) fn expect_motion(&mut self, body: u32) {
        expect_motion(self.bodies, self.space, self.settings, body);
    }

    /// Puts an enabled body that is in no island into one, awake, and lets its links follow.
    pub(crate) fn enlist(&mut self, body: u32) {
        if self.bodies.states[body as usize].body_type == BodyType::Static {
            return self.review_links(body, &mut Vec::new());
        }
        self.islands.add_awake(body);
        self.set_awake(body, true);
        self.expect_motion(body);
        // With the neighbours awake first, reviewing the links has nobody to rouse.
        self.with_list(|graph, neighbors| {
            neighbors.extend(graph.linked_bodies(body));
            neighbors.iter().for_each(|&neighbor| graph.wake_if_dynamic(neighbor));
        });
        self.review_links(body, &mut Vec::new());
    }
}
