//! Begin and end events. A contact exists a little before its pieces touch, and a shape may have many pieces, so
//! neither event follows a contact's own life.

use jostle2d_math::Real;
use jostle2d_math::internal::min;

use crate::{Event, EventKinds, World};

/// Steps between two looks at a touching contact whose bodies are at rest. They may still creep apart.
const RESTING_INTERVAL: u32 = 16;

impl World {
    pub(super) fn report_touches(&mut self) {
        if !self.events.kinds.contains(EventKinds::CONTACTS) {
            return;
        }
        let (touch, parting) = (self.space.tolerances().touch, self.space.tolerances().graze);
        for index in 0..self.contacts.roster.active().len() {
            let slot = self.contacts.roster.active()[index];
            let was_touching = self.contacts.touching.contains(slot);
            let is_due = slot.wrapping_add(self.clock.steps as u32).is_multiple_of(RESTING_INTERVAL);
            let contact = &self.contacts.all[slot];
            if was_touching && !is_due && contact.bodies.iter().all(|&body| self.bodies.is_at_rest(body)) {
                continue;
            }
            let [a, b] = contact.bodies.map(|body| &self.bodies.states[body as usize]);
            let gap = contact.evaluate(a, b).map(|point| point.gap).fold(Real::MAX, min);
            // It takes a wider gap to end a contact than to begin one, so that a trembling one does not flicker.
            let is_touching =
                gap <= if was_touching { parting } else { touch } || self.solver.contact(slot).impulse > 0.0;
            match (was_touching, is_touching) {
                (false, true) => self.start_touching(slot),
                (true, false) => self.stop_touching(slot),
                _ => {}
            }
        }
        self.report_parted_pieces();
    }

    /// The contact's shapes in a fixed order, and whether they may have other contacts.
    pub(crate) fn shapes_of(&self, slot: u32) -> ([u32; 2], bool) {
        let [a, b] = self.contacts.details[slot as usize].shapes;
        ([a.min(b), a.max(b)], [a, b].iter().any(|&shape| self.shapes[shape].has_many_pieces))
    }

    pub(crate) fn start_touching(&mut self, slot: u32) {
        self.contacts.touching.insert(slot);
        let (shapes, has_many_pieces) = self.shapes_of(slot);
        if has_many_pieces {
            let before = self.contacts.touching_pieces.get(shapes);
            self.contacts.touching_pieces.insert(shapes, before.unwrap_or(0) + 1);
            if before.is_some() {
                return;
            }
        }
        self.events.list.push(Event::BeginContact(self.contact_event(shapes)));
    }

    #[inline]
    pub(crate) fn stop_touching(&mut self, slot: u32) {
        if !self.contacts.touching.remove(slot) {
            return;
        }
        let (shapes, has_many_pieces) = self.shapes_of(slot);
        if has_many_pieces {
            let before = self.contacts.touching_pieces.get(shapes).unwrap_or(1);
            self.contacts.touching_pieces.insert(shapes, before - 1);
            self.contacts.parted_pieces.push(shapes);
        } else {
            self.events.list.push(Event::EndContact(self.contact_event(shapes)));
        }
    }

    pub(crate) fn report_parted_pieces(&mut self) {
        for index in 0..self.contacts.parted_pieces.len() {
            let shapes = self.contacts.parted_pieces[index];
            if self.contacts.touching_pieces.get(shapes) == Some(0) {
                self.contacts.touching_pieces.remove(shapes);
                self.events.list.push(Event::EndContact(self.contact_event(shapes)));
            }
        }
        self.contacts.parted_pieces.clear();
    }
}
