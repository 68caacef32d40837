//! Gives contacts and joints their colours and lanes, one at a time.

use jostle2d_dynamics::{Contact, ContactForces, Problem};
use jostle2d_math::internal::NONE;
use jostle2d_math::{Vector, persist};
use smallvec::SmallVec;

use super::{Batches, GROUP_SEATS, Layout, OVERFLOW};
use crate::contacts::{self, Entry, Kind};
use crate::joints::signature;

/// The home of a constraint between two groups.
const SEAM: u32 = NONE - 1;

/// Constraints of one palette are solved together, so their colours must differ.
#[derive(Clone, Copy)]
enum Palette {
    Joints,
    Contacts,
    Ground,
}

/// Where a constraint sits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    /// A group's index, [`SEAM`], or [`NONE`].
    home: u32,
    pub(super) position: u32,
    bodies: [u32; 2],
    /// The bodies' seat numbers when the constraint was placed.
    numbers: [u32; 2],
    /// Which of the bodies hold the colour. One that impulses do not move needs none.
    holds_color: [bool; 2],
    color: u8,
    palette: u8,
    /// Of a contact: its kind and its count of points. Of a joint: the index of its batch.
    kind: Kind,
    points: u8,
    batch: u16,
}

persist!(Place { home, position, bodies, numbers, holds_color, color, palette, kind, points, batch });

impl Place {
    pub(super) const NOWHERE: Self = Self {
        home: NONE,
        position: 0,
        bodies: [NONE; 2],
        numbers: [NONE; 2],
        holds_color: [false; 2],
        color: 0,
        palette: 0,
        kind: Kind::One,
        points: 0,
        batch: 0,
    };

    #[inline]
    pub(super) fn is_somewhere(&self) -> bool {
        self.home != NONE
    }

    pub(super) fn bodies(&self) -> impl Iterator<Item = u32> {
        self.bodies.into_iter().filter(|&body| body != NONE)
    }

    /// The indices that the kernels use: within the group, or for the seam across all groups.
    #[inline]
    fn seats(&self) -> [u32; 2] {
        self.numbers.map(|number| match (number, self.home) {
            (NONE, _) => 0,
            (_, SEAM) => number,
            _ => number % GROUP_SEATS as u32,
        })
    }
}

impl Layout {
    #[inline]
    fn home(&self, place: &Place) -> &Batches {
        if place.home == SEAM { &self.seam } else { &self.groups[place.home as usize].batches }
    }

    #[inline]
    fn home_mut(&mut self, place: &Place) -> &mut Batches {
        if place.home == SEAM { &mut self.seam } else { &mut self.groups[place.home as usize].batches }
    }

    /// Finds a home and the first free colour. `None` if neither body is active.
    #[inline]
    fn claim(&mut self, bodies: [u32; 2], palette: Palette, problem: &Problem<'_>) -> Option<Place> {
        self.bring_together(bodies);
        let seats = bodies.map(|body| self.seats[body as usize]);
        let home = match seats.map(|seat| seat.group()) {
            [Some(a), Some(b)] if a != b => {
                [a, b].into_iter().for_each(|group| self.groups[group].ties += 1);
                SEAM
            }
            [a, b] => a.or(b)? as u32,
        };
        let palette = palette as usize + if home == SEAM { 3 } else { 0 };
        let holds_color = bodies.map(|body| problem.bodies[body].is_dynamic());
        let taken = (seats[0].colors[palette] | seats[1].colors[palette]) & !(1 << OVERFLOW);
        let color = taken.trailing_ones() as u8;
        for side in 0..2 {
            let seat = &mut self.seats[bodies[side] as usize];
            seat.constraints += 1;
            seat.colors[palette] |= u16::from(holds_color[side]) << color;
        }
        let numbers = seats.map(|seat| seat.number);
        let place = Place { home, bodies, numbers, holds_color, color, palette: palette as u8, ..Place::NOWHERE };
        self.home_mut(&place).count += 1;
        Some(place)
    }

    #[inline]
    fn release(&mut self, place: &Place) {
        self.home_mut(place).count -= 1;
        for side in 0..2 {
            let seat = &mut self.seats[place.bodies[side] as usize];
            seat.constraints -= 1;
            seat.colors[usize::from(place.palette)] &= !(u16::from(place.holds_color[side]) << place.color);
            if place.home == SEAM {
                self.groups[place.numbers[side] as usize / GROUP_SEATS].ties -= 1;
            }
        }
    }

    /// Whether a place still suits a constraint between these bodies.
    #[inline]
    fn suits(&self, place: &Place, bodies: [u32; 2], problem: &Problem<'_>) -> bool {
        // Only a body that has come or gone can have another seat or type.
        let are_settled = problem.bodies.added.is_empty() && problem.bodies.removed.is_empty();
        let is_same = |side: usize| {
            self.seats[bodies[side] as usize].number == place.numbers[side]
                && problem.bodies[bodies[side]].is_dynamic() == place.holds_color[side]
        };
        place.bodies == bodies && (are_settled || (is_same(0) && is_same(1)))
    }

    #[inline]
    pub(super) fn contact_batch(&self, place: &Place) -> &contacts::Batch {
        self.home(place).contacts.batch(place.color, place.kind)
    }

    pub(super) fn add_contact(&mut self, slot: u32, problem: &Problem<'_>, forces: ContactForces) {
        let mut contact = problem.contacts[slot];
        contact.start_forces = forces;
        let kind = Kind::of(&contact, self.seats[contact.bodies[0] as usize].number == NONE);
        let palette = if kind.is_ground() { Palette::Ground } else { Palette::Contacts };
        let Some(place) = self.claim(contact.bodies, palette, problem) else { return };
        let batch = self.home_mut(&place).contacts.batch_mut(place.color, kind);
        let position = batch.push(place.color, &Entry { slot, seats: place.seats(), contact });
        self.contacts[slot as usize] = Place { position, kind, points: contact.count, ..place };
    }

    pub(super) fn remove_contact(&mut self, slot: u32) {
        let place = std::mem::replace(&mut self.contacts[slot as usize], Place::NOWHERE);
        if place.is_somewhere() {
            self.release(&place);
            let batch = self.home_mut(&place).contacts.batch_mut(place.color, place.kind);
            if let Some(moved) = batch.swap_remove(place.color, place.position) {
                self.contacts[moved as usize].position = place.position;
            }
        }
    }

    #[inline]
    pub(super) fn update_contact(&mut self, slot: u32, problem: &Problem<'_>) {
        let (contact, place) = (&problem.contacts[slot], self.contacts[slot as usize]);
        let is_same_kind = place.points == contact.count && (place.kind == Kind::Soft) == Kind::needs_law(contact);
        if is_same_kind && self.suits(&place, contact.bodies, problem) {
            let batch = self.home_mut(&place).contacts.batch_mut(place.color, place.kind);
            return batch.set_geometry(place.position, contact);
        }
        let forces = self.carried_forces(slot, problem);
        self.remove_contact(slot);
        self.add_contact(slot, problem, forces);
    }

    /// The forces that a contact had, dealt out to the points that it has now.
    pub(super) fn carried_forces(&self, slot: u32, problem: &Problem<'_>) -> ContactForces {
        let (contact, place): (&Contact, _) = (&problem.contacts[slot], &self.contacts[slot as usize]);
        if !place.is_somewhere() {
            return contact.start_forces;
        }
        let mut forces = self.contact_batch(place).forces(place.position);
        let [first, second] = forces.normal;
        forces.normal = match (place.points, contact.count) {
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
        forces
    }

    pub(super) fn add_joint(&mut self, slot: u32, problem: &Problem<'_>, impulse: impl Fn(usize) -> Vector) {
        let joint = &problem.joints[slot];
        let signature = signature(joint);
        if signature.is_empty() {
            return;
        }
        let Some(place) = self.claim(joint.bodies(), Palette::Joints, problem) else { return };
        let batches = &mut self.home_mut(&place).joints;
        let batch = batches.find_or_add(place.color, &signature);
        let position = batches.batch_mut(place.color, batch).push(place.color, (slot, place.seats()), problem, impulse);
        self.joints[slot as usize] = Place { position, batch: batch as u16, ..place };
    }

    pub(super) fn remove_joint(&mut self, slot: u32) {
        let place = std::mem::replace(&mut self.joints[slot as usize], Place::NOWHERE);
        if place.is_somewhere() {
            self.release(&place);
            let batch = self.home_mut(&place).joints.batch_mut(place.color, place.batch.into());
            if let Some(moved) = batch.swap_remove(place.color, place.position) {
                self.joints[moved as usize].position = place.position;
            }
        }
    }

    pub(super) fn update_joint(&mut self, slot: u32, problem: &Problem<'_>) {
        let (joint, place) = (&problem.joints[slot], self.joints[slot as usize]);
        if self.suits(&place, joint.bodies(), problem) {
            let batch = self.home_mut(&place).joints.batch_mut(place.color, place.batch.into());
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
    pub(super) fn joint_impulses(&self, slot: u32) -> impl Iterator<Item = (usize, Vector, Vector)> + '_ {
        let place = self.joints.get(slot as usize).filter(|place| place.is_somewhere());
        place
            .into_iter()
            .flat_map(|place| self.home(place).joints.batch(place.color, place.batch.into()).impulses(place.position))
    }

    pub(super) fn has_joint(&self, slot: u32) -> bool {
        self.joints[slot as usize].is_somewhere()
    }
}
