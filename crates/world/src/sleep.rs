//! Putting islands to sleep, and waking them.
//!
//! A contact or joint is active exactly when it has an awake dynamic body. Then any other dynamic body on it is awake
//! too, and on the same island. Kinematic bodies are islands of their own.

use jostle2d_dynamics::{BodyType, Motion};
use jostle2d_math::{Real, Vector};

use crate::body::{Bodies, Trend};
use crate::{Event, EventKinds, World};

/// Steps between two looks for islands at rest. Each look is a pass over all that is awake.
const SLEEP_INTERVAL: u64 = 4;

/// Steps between two splittings of islands when nothing is near sleep. Then only solvers care.
const SPLIT_INTERVAL: u64 = 32;

/// A link's two bodies if both are dynamic, and otherwise the one that is, twice.
#[inline]
fn dynamic_ends(bodies: &Bodies, [a, b]: [u32; 2]) -> [u32; 2] {
    let is_dynamic = |body: u32| bodies.sleep_states[body as usize].is_dynamic;
    [if is_dynamic(a) { a } else { b }, if is_dynamic(b) { b } else { a }]
}

impl World {
    /// Wakes a body's island, and has the body stay awake for the time that it takes to fall asleep.
    pub(crate) fn wake(&mut self, body: u32) {
        self.bodies.sleep_states[body as usize].still_time = 0.0;
        if !self.bodies.is_asleep(body) {
            return;
        }
        self.with_list(|world, woken| {
            world.rouse(body, woken);
            let mut next = 0;
            while let Some(&body) = woken.get(next) {
                next += 1;
                if world.events.kinds.contains(EventKinds::SLEEP) {
                    world.events.list.push(Event::Wake(world.body_event(body)));
                }
                world.review_links(body, woken);
            }
        });
    }

    /// Wakes a body, and what it carries: one that is not dynamic shares no island with those.
    pub(crate) fn disturb(&mut self, body: u32) {
        self.wake(body);
        if !self.bodies.states[body as usize].is_dynamic() && self.bodies.sleepers > 0 {
            self.with_list(|world, neighbors| {
                neighbors.extend(world.linked_bodies(body));
                neighbors.iter().for_each(|&neighbor| world.wake_if_dynamic(neighbor));
            });
        }
    }

    /// Wakes what lies within `gap` of a body. That finds bodies that were added asleep, which have no contacts yet.
    pub(crate) fn wake_near(&mut self, body: u32, gap: Real) {
        self.wake_particles_near(body);
        if self.bodies.sleepers > 0 {
            self.with_list(|world, neighbors| {
                world.space.neighbors(body, gap, |neighbor| neighbors.push(neighbor));
                neighbors.sort_unstable();
                neighbors.iter().for_each(|&neighbor| world.wake_if_dynamic(neighbor));
            });
        }
    }

    /// Before a body is taken away or changed: wakes it and all that may rest on it.
    pub(crate) fn unsettle(&mut self, body: u32) {
        self.disturb(body);
        self.wake_near(body, self.space.tolerances().contact);
    }

    /// After a body has been put somewhere: wakes what it now overlaps.
    pub(crate) fn wake_overlapped(&mut self, body: u32) {
        self.wake_near(body, -self.space.tolerances().graze);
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
        self.bodies.active_list.set_active(body, is_awake);
        self.bodies.sleep_states[body as usize].still_time = 0.0;
        self.space.set_awake(body, is_awake);
        if !is_awake {
            self.bodies.motions[body as usize] = Motion::default();
            self.bodies.settled.insert(body);
        }
    }

    /// Makes a body's contacts and joints active or not, after it has changed. Sleepers that they reach are roused.
    pub(crate) fn review_links(&mut self, body: u32, woken: &mut Vec<u32>) {
        self.with_list(|world, contacts| {
            contacts.extend(world.space.tags(body));
            for &slot in &*contacts {
                let is_active =
                    world.link(world.contacts.all[slot].bodies, world.contacts.active_list.is_active(slot), woken);
                world.set_contact_active(slot, is_active);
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
            let ends = dynamic_ends(&self.bodies, bodies);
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
        let [body, _] = dynamic_ends(&self.bodies, bodies);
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

    fn linked_bodies(&self, body: u32) -> impl Iterator<Item = u32> + '_ {
        let contacts = self.space.tags(body).map(|slot| self.contacts.all[slot].bodies);
        let joints = self.bodies.joints[body].iter().map(|&slot| self.constraints.joints[slot as usize].bodies());
        contacts.chain(joints).map(move |[a, b]| if a == body { b } else { a })
    }

    pub(crate) fn put_resting_islands_to_sleep(&mut self) {
        let step = self.clock.steps + 1;
        if self.settings.allows_sleep && step.is_multiple_of(Trend::interval(&self.settings)) {
            self.sample_slow_bodies();
        }
        let is_due = self.settings.allows_sleep && step.is_multiple_of(SLEEP_INTERVAL);
        let may_sleep = is_due && self.bodies.active_list.active().iter().any(|&body| self.is_tired(body));
        if self.islands.may_have_split() && (may_sleep || step.is_multiple_of(SPLIT_INTERVAL)) {
            self.split_islands();
        }
        if may_sleep {
            self.with_list(|world, restless| {
                world.list_restless(restless);
                world.calm_dangling_limbs(restless, SLEEP_INTERVAL as Real * world.settings.dt);
                world.tie_islands_by_particles(restless);
                world.sleep_all_but(restless);
            });
        }
        if is_due {
            self.put_particles_to_sleep();
        }
    }

    fn sample_slow_bodies(&mut self) {
        // With half a step for rounding: a body that has been slow for longer was so at the last sample too.
        let since_last = (Trend::interval(&self.settings) as Real + 0.5) * self.settings.dt;
        let bodies = &mut self.bodies;
        for slot in bodies.active_list.active().iter().map(|&body| body as usize) {
            let sleep = &bodies.sleep_states[slot];
            if sleep.still_time > 0.0 {
                let trend = &mut bodies.trends[slot];
                if sleep.still_time < since_last {
                    *trend = Trend::default();
                }
                trend.sample(&bodies.states[slot], sleep.extent);
            }
        }
    }

    /// Whether a body has been slow for long enough, and would stay put.
    fn is_tired(&self, body: u32) -> bool {
        self.bodies.sleep_states[body as usize].still_time >= self.settings.sleep_time
            && self.bodies.trends[body as usize].stays_put(&self.settings)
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
            self.bodies.trends[body as usize] = Trend::AT_REST;
        }
        self.with_list(|world, restless| {
            world.list_restless(restless);
            world.sleep_all_but(restless);
        });
        woken.iter().for_each(|&body| self.bodies.sleep_states[body as usize].still_time = 0.0);
        self.events.list.clear();
    }

    fn split_islands(&mut self) {
        let contacts = self.contacts.active_list.active().iter().map(|&slot| self.contacts.all[slot].bodies);
        let joints =
            self.constraints.active_list.active().iter().map(|&slot| self.constraints.joints[slot as usize].bodies());
        self.islands.split(
            self.bodies.active_list.active(),
            contacts.chain(joints).map(|ends| dynamic_ends(&self.bodies, ends)),
        );
    }

    /// Puts every island to sleep that has none of these bodies.
    pub(crate) fn sleep_all_but(&mut self, restless: &[u32]) {
        self.with_list(|world, sleepers| {
            world.islands.put_to_sleep(world.bodies.active_list.active(), restless.iter().copied(), sleepers);
            world.put_to_sleep(sleepers);
        });
    }

    /// Bodies that are moving, and those that a kinematic body, a conveyor or a motor is about to move, however slowly.
    fn list_restless(&self, restless: &mut Vec<u32>) {
        let is_awake = |body: &u32| self.bodies.awake.contains(*body);
        for &body in self.bodies.active_list.active() {
            if !self.is_tired(body) {
                restless.push(body);
                if !self.bodies.sleep_states[body as usize].is_dynamic && self.bodies.is_stirring(body) {
                    restless.extend(self.linked_bodies(body).filter(is_awake));
                }
            }
        }
        restless.extend(self.driven_bodies());
    }

    /// The awake bodies on a conveyor or a running motor.
    pub(crate) fn driven_bodies(&self) -> impl Iterator<Item = u32> + '_ {
        let conveyed = self.contacts.conveying.iter().flat_map(|slot| self.contacts.all[slot].bodies);
        let motored = self.constraints.driven.iter().flat_map(|slot| self.constraints.joints[slot as usize].bodies());
        conveyed.chain(motored).filter(|&body| self.bodies.awake.contains(body))
    }

    /// `sleepers` are whole islands that have been made into rings.
    fn put_to_sleep(&mut self, sleepers: &[u32]) {
        self.bodies.sleepers += sleepers.len();
        for &body in sleepers {
            self.set_awake(body, false);
            let state = &mut self.bodies.states[body as usize];
            (state.velocity, state.angular_velocity) = (Vector::zeros(), 0.0);
            if self.events.kinds.contains(EventKinds::SLEEP) {
                self.events.list.push(Event::Sleep(self.body_event(body)));
            }
        }
        sleepers.iter().for_each(|&body| self.review_links(body, &mut Vec::new()));
    }

    /// Takes a body out of the islands, for good or until [`World::enlist`].
    pub(crate) fn withdraw(&mut self, body: u32) {
        self.unsettle(body);
        if self.bodies.awake.contains(body) {
            self.set_awake(body, false);
            self.islands.loosen();
        }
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
        self.with_list(|world, neighbors| {
            neighbors.extend(world.linked_bodies(body));
            neighbors.iter().for_each(|&neighbor| world.wake_if_dynamic(neighbor));
        });
        self.review_links(body, &mut Vec::new());
    }
}
