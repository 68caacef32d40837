//! Begin and end events. A contact exists a little before its pieces touch, and a shape may have many pieces, so
//! neither event follows a contact's own life.

use jostle2d_base::append;
use jostle2d_dynamics::lanes::ContactLanes;
use jostle2d_math::Real;
use jostle2d_parallel::lanes::{LANES, Simd, Wide};

use super::scan::ContactScan;
use crate::{Event, EventKinds, World};

/// In radians. A contact is of the faces that met as the step began, and after such a turn others may touch.
const LARGE_TURN: Real = 0.2;

/// The contacts that have begun or ceased to touch. One touches if it is close, or has pushed in this step.
struct Flips;

impl Flips {
    /// It takes a wider gap to end a contact than to begin one, so that a trembling one does not flicker.
    #[inline(always)]
    fn widest_gap(world: &World, was_touching: bool) -> Real {
        if was_touching { world.space.tolerances().graze } else { world.space.tolerances().touch }
    }
}

impl ContactScan for Flips {
    // Bodies at rest may have been set apart, or creep apart.
    const SKIPS_RESTING: bool = false;

    #[inline(always)]
    fn suspects<S: Simd>(world: &World, simd: S, slots: &[u32; LANES], lanes: &ContactLanes<S>) -> u32 {
        let touching =
            (0..LANES).fold(0, |bits, lane| bits | u32::from(world.contacts.touching.contains(slots[lane])) << lane);
        let close = lanes.gaps[0].min(lanes.gaps[1]).le(Wide::splat(simd, Self::widest_gap(world, true))).bits();
        !(touching & close) & ((1 << LANES) - 1)
    }

    #[inline(always)]
    fn is_confirmed<S: Simd>(world: &World, slot: u32, lanes: &ContactLanes<S>, lane: usize) -> bool {
        let (was_touching, gap) =
            (world.contacts.touching.contains(slot), lanes.gaps[0].min(lanes.gaps[1]).store()[lane]);
        let widest = Self::widest_gap(world, was_touching);
        let bodies = lanes.slots.each_ref().map(|side| side[lane]);
        // Bodies at rest have not met and parted within the step, and to ask the solver would cost two cache misses.
        if !was_touching && world.bodies.are_at_rest(bodies) {
            return gap <= widest;
        }
        let touches_elsewhere = || {
            let has_spun = bodies.iter().any(|&body| world.bodies.motions[body as usize].turn.abs() > LARGE_TURN);
            has_spun && world.space.is_within(bodies, slot, widest)
        };
        was_touching != (gap <= widest || world.contact_impulse(slot) > 0.0 || touches_elsewhere())
    }
}

impl World {
    pub(super) fn report_touches(&mut self) {
        if !self.events.kinds.contains(EventKinds::CONTACTS) {
            return;
        }
        self.scan_contacts::<Flips>(
            |world| &world.contacts.active,
            |world, slot| match world.contacts.touching.contains(slot) {
                true => world.stop_touching(slot),
                false => world.start_touching(slot),
            },
        );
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
        let event = Event::BeginContact(self.contact_event(shapes));
        append(&mut self.events.list, event);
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
