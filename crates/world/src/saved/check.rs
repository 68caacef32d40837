//! Checks a cache, which may hold any bytes, against the world that its description alone makes.
//!
//! | A cached value that | Must |
//! | --- | --- |
//! | is in the description too, or follows from it | be the same |
//! | names a slot, or counts some | agree with what it names or counts |
//! | has come out of past steps, and can be read: a contact's points, its force | be finite |
//! | only feeds a solver, such as an impulse to start from | nothing: a step sets aside what it would send to infinity |
//!
//! Each structure has its check beside it. A check names every field of its struct, with no `..`, so a new field does not
//! compile until it has a rule. The order matters: each check indexes only with what an earlier one has passed.

use jostle2d_base::{BitSet, Persist, Result, is_finite, is_numeric, require};
use jostle2d_collision::internal::PairContact;
use jostle2d_dynamics::{BodyType, Joint};

use crate::World;
use crate::body::{AddedMass, Bodies, SleepState};
use crate::contacts::{Contacts, Details, Grip};
use crate::step::Context;

impl World {
    /// Checks the world's structures against each other: bodies, trees, pairs, contacts, joints, islands, particles, and
    /// the solver's colours and lanes. It is the check that a saved world's cache must pass.
    ///
    /// It takes longer than a step, and is for tests: of the engine, or of a solver's [`check_cache`].
    ///
    /// # Errors
    ///
    /// Only if the engine or the solver has a bug. The error names the rule that is broken.
    ///
    /// [`check_cache`]: jostle2d_dynamics::Solver::check_cache
    pub fn validate(&self) -> Result<()> {
        self.check_caches(self, None).and_then(|()| self.bodies.check_poses())
    }

    /// `described` has been made from this `description`, and this world from that one and a cache.
    pub(super) fn check_caches(&self, described: &Self, description: Option<&[u8]>) -> Result<()> {
        let Self {
            bodies,
            constraints,
            islands,
            space,
            is_solver_fresh,
            // Each has its call below.
            contacts: _,
            particles: _,
            solver: _,
            // Not from the cache.
            settings: _,
            shapes: _,
            controllers: _,
            breakage: _,
            materials: _,
            events: _,
            clock: _,
            timings: _,
            impacts: _,
            spare_lists: _,
        } = self;
        let asleep = bodies.check(&described.bodies)?;
        islands.check(&bodies.awake, &asleep)?;
        self.check_contacts(space.check(&described.space, &bodies.records.live().collect(), &bodies.awake)?)?;
        constraints.check()?;
        self.check_links()?;
        self.check_particle_caches(described)?;
        if let Some(description) = description {
            let mut own = Vec::with_capacity(description.len());
            self.save_description(&mut own);
            require(own == description, "a cache", "must agree with its description")?;
        }
        if *is_solver_fresh { Ok(()) } else { self.check_solver() }
    }

    fn check_contacts(&self, of_pairs: Vec<PairContact>) -> Result<()> {
        let Contacts {
            all,
            details,
            grips,
            kept_forces,
            active_list,
            active,
            bouncy,
            incoming,
            blows,
            sticky,
            draggy,
            conveying,
            touching,
            touching_pieces,
            // It only keeps an event from being sent.
            foreseen: _,
            // Not from the cache.
            parted_pieces: _,
            picks: _,
        } = &self.contacts;
        let live = all.live();
        let are_listed = details.len() == all.slots().len()
            && *active == active_list.check(details.len())?
            && [active, touching].iter().all(|set| set.is_within(&live))
            && [bouncy, incoming, sticky, draggy, conveying].iter().all(|set| set.is_within(active));
        require(are_listed, "a listed contact", "must exist")?;
        require(is_finite(blows), "an impact's impulses", "must be finite")?;

        let mut unpaired = live;
        for (slot, [first, second], [first_shape, second_shape]) in of_pairs {
            require(unpaired.remove(slot), "a pair's contact", "must be its own")?;
            let (contact, Details { shapes, restitution }) = (&all[slot], details[slot as usize]);
            let ends = [([first, second], [first_shape, second_shape]), ([second, first], [second_shape, first_shape])];
            require(ends.contains(&(contact.bodies, shapes)), "a contact", "must be between its pair's pieces")?;
            let grip @ Grip { frictions: [sliding, resting], rolling_resistance, rolling_torque: _ } = grips[slot];
            let has_numbers = contact.is_sound(self.materials.softness().len())
                && is_finite(&(grip, restitution, kept_forces[slot]))
                && [sliding, resting, rolling_resistance, restitution].iter().all(|&number| number >= 0.0);
            require(has_numbers, "a contact's numbers", "must be in range")?;
        }
        require(unpaired.count() == 0, "a contact", "must have a pair")?;

        let of_pieces = touching.iter().map(|slot| self.contacts.shapes_of(slot, &self.shapes));
        let are_counted =
            touching_pieces.counts(of_pieces.filter_map(|(shapes, has_many)| has_many.then_some(shapes)).collect());
        require(are_counted, "the pieces that touch", "must be counted")
    }

    /// The rule of [sleep](crate::sleep).
    fn check_links(&self) -> Result<()> {
        let Self { bodies, contacts, constraints, islands, .. } = self;
        let is_right = |ends: [u32; 2], is_active: bool| {
            let dynamic = ends.into_iter().filter(|&body| bodies.states[body as usize].is_dynamic());
            let mut island = dynamic.map(|body| bodies.awake.contains(body).then(|| islands.of(body)));
            let (first, second) = (island.next().flatten(), island.next());
            let are_enabled = ends.iter().all(|&body| bodies.records[body].is_enabled);
            is_active == (are_enabled && first.is_some()) && (!are_enabled || second.is_none_or(|other| other == first))
        };
        let is_contact_right = |slot: u32| is_right(contacts.all[slot].bodies, contacts.active_list.is_active(slot));
        let is_joint_right =
            |slot: u32| is_right(constraints.joints[slot as usize].bodies(), constraints.active_list.is_active(slot));
        let are_right =
            contacts.all.live().iter().all(is_contact_right) && constraints.records.live().all(is_joint_right);
        require(are_right, "a link", "must be active while its island is awake")
    }

    fn check_solver(&self) -> Result<()> {
        let Self { bodies, contacts, constraints, islands, materials, settings, .. } = self;
        let mut active_lists = [&bodies.active_list, &contacts.active_list, &constraints.active_list].map(Clone::clone);
        active_lists.iter_mut().for_each(|active_list| active_list.settle());
        let context = Context { islands, materials, settings, space: &self.space };
        let next = context.problem(active_lists.each_ref(), &bodies.states, contacts, &constraints.joints);

        let come_or_gone: BitSet = next.bodies.added.iter().chain(next.bodies.removed).copied().collect();
        let have_stayed = |ends: [u32; 2]| !ends.iter().any(|&body| come_or_gone.contains(body));
        let are_listed = next.contacts.unchanged().iter().all(|slot| have_stayed(next.contacts[slot].bodies))
            && next.joints.unchanged().iter().all(|slot| have_stayed(next.joints[slot].bodies()));
        require(are_listed, "a link", "must change with its bodies")?;
        self.solver.check_kept(&next)?;

        let has_forces = |(slot, joint): (u32, &Joint)| {
            (0..joint.equations().len())
                .all(|index| is_finite(&self.constraints.equation_force(slot, index, &*self.solver, self.settings.dt)))
        };
        let are_finite = next.contacts.active.iter().all(|&slot| is_finite(&self.contacts.forces(slot, &*self.solver)))
            && next.joints.iter().all(has_forces);
        require(are_finite, "a solver's forces", "must be finite")
    }
}

impl Bodies {
    /// Returns the bodies that are asleep.
    fn check(&self, described: &Self) -> Result<BitSet> {
        let Self {
            states,
            motions,
            sleep_states,
            trends,
            limb_places,
            joints,
            added_masses,
            awake,
            active_list,
            sleepers,
            settled,
            settled_before,
            forced,
            records,
            // Not from the cache.
            springs: _,
            loads: _,
            ignored_pairs: _,
            kept_velocities: _,
            courses: _,
            unladen: _,
            held_back: _,
            restless: _,
            reposes: _,
            poses: _,
        } = self;
        let (count, own) = (records.slots().len(), self.slots().collect::<BitSet>());
        let are_listed = [states.len(), motions.len(), sleep_states.len()] == [count; 3]
            && joints.written().len() <= count
            && *awake == active_list.check(count)?
            && awake.is_within(&described.awake)
            && described.forced.is_within(forced)
            && [settled, settled_before, forced].iter().all(|set| set.is_within(&own));
        require(are_listed, "a listed body", "must exist")?;
        let is_mass = |added: &AddedMass| added.all_floats(|number| number >= 0.0);
        let has_numbers = is_finite(motions)
            && is_numeric(trends)
            && is_numeric(limb_places)
            && added_masses.written().iter().all(is_mass);
        require(has_numbers, "a body's motion", "must be finite")?;

        for body in 0..count as u32 {
            let [own, theirs] = [self, described].map(|bodies| {
                let mut joints = bodies.joints[body].clone();
                joints.sort_unstable();
                joints
            });
            let is_live = records.is_live(body);
            let is_described =
                if is_live { self.is_described(body, described) } else { !sleep_states[body as usize].can_move };
            require(is_described && own == theirs, "a body", "must be as it is described")?;
        }
        let asleep: BitSet = own.iter().filter(|&body| self.is_asleep(body)).collect();
        require(asleep.count() == *sleepers, "the sleeping bodies", "must be counted").map(|()| asleep)
    }

    fn is_described(&self, body: u32, described: &Self) -> bool {
        let (state, mut twin) = (self.states[body as usize], described.states[body as usize]);
        twin.springs = state.springs;
        // Loading caps a speed, so that is left to the comparison of descriptions.
        if state.body_type != BodyType::Static {
            (twin.velocity, twin.angular_velocity) = (state.velocity, state.angular_velocity);
        }
        if self.forced.contains(body) && state.is_dynamic() {
            (twin.acceleration, twin.angular_acceleration) = (state.acceleration, state.angular_acceleration);
        }
        let [own, theirs] = [self, described].map(|bodies| {
            let SleepState { extent, allows_sleep, is_dynamic, can_move, still_time: _, is_slow: _ } =
                bodies.sleep_states[body as usize];
            (extent, allows_sleep, is_dynamic, can_move)
        });
        state == twin && own == theirs
    }
}
