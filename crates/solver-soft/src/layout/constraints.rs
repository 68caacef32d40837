//! Gives contacts and joints their colours and lanes, one at a time.

use jostle2d_base::NONE;
use jostle2d_dynamics::Problem;
use jostle2d_math::{Real, Vector};
use smallvec::SmallVec;

use super::place::{BOUNDARY, ContactSort, JointSort, Place, Sort};
use super::strips::strip_of;
use super::{Batches, GROUP_CAPACITY, Layout};
use crate::contacts::{Entry, Impulses, Kind, impulses_of};
use crate::joints::signature;
use crate::packing::OVERFLOW;

/// A bit for each of two bodies that impulses move.
#[inline]
fn holders([a, b]: [u32; 2], problem: &Problem<'_>) -> u8 {
    u8::from(problem.bodies[a].is_dynamic()) | u8::from(problem.bodies[b].is_dynamic()) << 1
}

impl Layout {
    #[inline]
    fn home<S>(&self, place: &Place<S>) -> &Batches {
        match place.home.checked_sub(BOUNDARY) {
            Some(strip) => &self.strips[strip as usize].boundary,
            None => &self.groups[place.home as usize].batches,
        }
    }

    #[inline]
    fn home_mut<S>(&mut self, place: &Place<S>) -> &mut Batches {
        match place.home.checked_sub(BOUNDARY) {
            Some(strip) => &mut self.strips[strip as usize].boundary,
            None => &mut self.groups[place.home as usize].batches,
        }
    }

    /// The global ids that a constraint's bodies had when it was placed.
    #[inline]
    fn global_ids<S: Sort>(&self, place: &Place<S>) -> [u32; 2] {
        place.sort.ids(self.home(place), place.color, place.position).map(|id| place.global_id(id))
    }

    /// Finds a home and the first free colour, and the bodies' ids there. `None` if neither body is active.
    #[inline]
    fn claim<S: Sort>(&mut self, bodies: [u32; 2], sort: S, problem: &Problem<'_>) -> Option<(Place<S>, [u32; 2])> {
        self.bring_together(bodies);
        let ends = bodies.map(|body| self.solver_bodies[body as usize]);
        let home = match ends.map(|end| end.group()) {
            [Some(a), Some(b)] if a != b => {
                [a, b].into_iter().for_each(|group| self.groups[group].ties += 1);
                let (strip, reach) = (strip_of(a.min(b)), strip_of(a.max(b)));
                self.strips[strip].reach = self.strips[strip].reach.max(reach);
                BOUNDARY + strip as u32
            }
            [a, b] => a.or(b)? as u32,
        };
        let mut place = Place { home, position: 0, bodies, holders: holders(bodies, problem), color: 0, sort };
        let palette = place.palette();
        place.color = ((ends[0].colors[palette] | ends[1].colors[palette]) & !(1 << OVERFLOW)).trailing_ones() as u8;
        for (side, body) in bodies.into_iter().enumerate() {
            let end = &mut self.solver_bodies[body as usize];
            end.constraints += 1;
            end.colors[palette] |= place.color_held(side);
        }
        self.home_mut(&place).count += 1;
        Some((place, ends.map(|end| place.kernel_id(end.global_id))))
    }

    /// The constraint must still be in its lane.
    #[inline]
    fn release<S: Sort>(&mut self, place: &Place<S>) {
        self.home_mut(place).count -= 1;
        for side in 0..2 {
            let end = &mut self.solver_bodies[place.bodies[side] as usize];
            end.constraints -= 1;
            end.colors[place.palette()] &= !place.color_held(side);
        }
        if place.is_in_boundary() {
            self.global_ids(place)
                .into_iter()
                .for_each(|global_id| self.groups[global_id as usize / GROUP_CAPACITY].ties -= 1);
        }
    }

    /// Whether a place still suits a constraint between these bodies.
    #[inline]
    fn suits<S: Sort>(&self, place: &Place<S>, bodies: [u32; 2], problem: &Problem<'_>) -> bool {
        // Only a body that has come or gone can have another id or type.
        let are_settled = problem.bodies.added.is_empty() && problem.bodies.removed.is_empty();
        let are_the_same = || {
            bodies.map(|body| self.solver_bodies[body as usize].global_id) == self.global_ids(place)
                && holders(bodies, problem) == place.holders
        };
        place.bodies == bodies && (are_settled || are_the_same())
    }

    #[inline]
    pub(super) fn contact_impulses(&self, place: &Place<ContactSort>) -> Impulses {
        self.home(place).contacts.batch(place.color, place.sort.kind).entry(place.position).impulses
    }

    pub(super) fn add_contact(&mut self, slot: u32, problem: &Problem<'_>, impulses: Impulses) {
        let contact = &problem.contacts[slot];
        let kind = Kind::of(contact, self.solver_bodies[contact.bodies[0] as usize].global_id == NONE);
        let sort = ContactSort { kind, points: contact.count };
        let Some((place, ids)) = self.claim(contact.bodies, sort, problem) else { return };
        let batch = self.home_mut(&place).contacts.batch_mut(place.color, kind);
        let position = batch.push(place.color, &Entry { slot, ids, impulses });
        self.contacts[slot as usize] = Place { position, ..place };
    }

    pub(super) fn remove_contact(&mut self, slot: u32) {
        let place = std::mem::replace(&mut self.contacts[slot as usize], Place::nowhere());
        if place.is_somewhere() {
            self.release(&place);
            let batch = self.home_mut(&place).contacts.batch_mut(place.color, place.sort.kind);
            if let Some(moved) = batch.swap_remove(place.color, place.position) {
                self.contacts[moved as usize].position = place.position;
            }
        }
    }

    #[inline]
    pub(super) fn update_contact(&mut self, slot: u32, problem: &Problem<'_>) {
        let (contact, place) = (&problem.contacts[slot], &self.contacts[slot as usize]);
        let ContactSort { kind, points } = place.sort;
        let is_same_kind = points == contact.count && (kind == Kind::Soft) == Kind::needs_law(contact);
        if !(is_same_kind && self.suits(place, contact.bodies, problem)) {
            let impulses = self.carried_impulses(slot, problem, self.h);
            self.remove_contact(slot);
            self.add_contact(slot, problem, impulses);
        }
    }

    /// The impulses that a contact had, for sub-steps of `h`, and dealt out to the points that it has now.
    pub(super) fn carried_impulses(&self, slot: u32, problem: &Problem<'_>, h: Real) -> Impulses {
        let (contact, place) = (&problem.contacts[slot], &self.contacts[slot as usize]);
        if !place.is_somewhere() {
            return impulses_of(problem.start_forces(slot), h);
        }
        let [first, second, friction, total] = self.contact_impulses(place);
        let [first, second] = match (place.sort.points, contact.count) {
            // When the bodies trade places the normal turns round, and with it the order of the points.
            (2, 2) if place.bodies != contact.bodies => [second, first],
            (2, 2) => [first, second],
            (_, 2) => {
                let [a, b] = contact.bodies.map(|body| &problem.bodies[body]);
                let is_first_nearer = contact.evaluate(a, b).map(|point| point.gap).is_sorted();
                if is_first_nearer { [first, 0.0] } else { [0.0, first] }
            }
            _ => [first + second, 0.0],
        };
        let scale = h / self.h;
        [first * scale, second * scale, friction * scale, total]
    }

    pub(super) fn add_joint(&mut self, slot: u32, problem: &Problem<'_>, impulse: impl Fn(usize) -> Vector) {
        let joint = &problem.joints[slot];
        let signature = signature(joint);
        if signature.is_empty() {
            return;
        }
        let Some((place, ids)) = self.claim(joint.bodies(), JointSort::default(), problem) else { return };
        let batches = &mut self.home_mut(&place).joints;
        let batch = batches.find_or_add(place.color, &signature);
        let position = batches.batch_mut(place.color, batch).push(place.color, (slot, ids), problem, impulse);
        self.joints[slot as usize] = Place { position, sort: JointSort { batch: batch as u16 }, ..place };
    }

    pub(super) fn remove_joint(&mut self, slot: u32) {
        let place = std::mem::replace(&mut self.joints[slot as usize], Place::nowhere());
        if place.is_somewhere() {
            self.release(&place);
            let batch = self.home_mut(&place).joints.batch_mut(place.color, place.sort.batch.into());
            if let Some(moved) = batch.swap_remove(place.color, place.position) {
                self.joints[moved as usize].position = place.position;
            }
        }
    }

    pub(super) fn update_joint(&mut self, slot: u32, problem: &Problem<'_>) {
        let (joint, place) = (&problem.joints[slot], self.joints[slot as usize]);
        if self.suits(&place, joint.bodies(), problem) {
            let batch = self.home_mut(&place).joints.batch_mut(place.color, place.sort.batch.into());
            if *batch.signature() == signature(joint) {
                return batch.set_equations(place.position, slot, problem);
            }
        }
        let carried: SmallVec<[_; 8]> = self.joint_impulses(slot).collect();
        self.remove_joint(slot);
        self.add_joint(slot, problem, |index| {
            carried.iter().find(|old| old.0 == index).map_or_else(Vector::zeros, |old| old.1)
        });
    }

    /// See [`crate::joints::Batch::impulses`].
    pub(crate) fn joint_impulses(&self, slot: u32) -> impl Iterator<Item = (usize, Vector, Vector)> + '_ {
        let place = self.joints.get(slot as usize).filter(|place| place.is_somewhere());
        place.into_iter().flat_map(|place| {
            self.home(place).joints.batch(place.color, place.sort.batch.into()).impulses(place.position)
        })
    }

    pub(crate) fn has_joint(&self, slot: u32) -> bool {
        self.joints[slot as usize].is_somewhere()
    }
}
