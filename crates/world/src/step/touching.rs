//! Begin and end events. A contact exists a little before its pieces touch, and a shape may have many pieces, so
//! neither event follows a contact's own life.

use jostle2d_base::append;
use jostle2d_dynamics::lanes::ContactLanes;
use jostle2d_math::Real;
use jostle2d_parallel::lanes::{LANES, Simd, Wide};

use super::scan::ContactScan;
use crate::contacts::Contacts;
use crate::events::Reporter;
use crate::graph::Graph;
use crate::shape::Shapes;
use crate::{Event, EventKinds};

/// In radians. A contact is of the faces that met as the step began, and after such a turn others may touch.
const LARGE_TURN: Real = 0.2;

/// The contacts that have begun or ceased to touch. One touches if it is close, or has pushed in this step.
struct Flips;

impl Flips {
    /// It takes a wider gap to end a contact than to begin one, so that a trembling one does not flicker.
    #[inline(always)]
    fn widest_gap(sets: &Graph<'_>, was_touching: bool) -> Real {
        if was_touching { sets.space.tolerances().graze } else { sets.space.tolerances().touch }
    }
}

impl ContactScan for Flips {
    // Bodies at rest may have been set apart, or creep apart.
    const SKIPS_RESTING: bool = false;

    #[inline(always)]
    fn suspects<S: Simd>(sets: &Graph<'_>, simd: S, slots: &[u32; LANES], lanes: &ContactLanes<S>) -> u32 {
        let touching =
            (0..LANES).fold(0, |bits, lane| bits | u32::from(sets.contacts.touching.contains(slots[lane])) << lane);
        let close = lanes.gaps[0].min(lanes.gaps[1]).le(Wide::splat(simd, Self::widest_gap(sets, true))).bits();
        !(touching & close) & ((1 << LANES) - 1)
    }

    #[inline(always)]
    fn is_confirmed<S: Simd>(sets: &Graph<'_>, slot: u32, lanes: &ContactLanes<S>, lane: usize) -> bool {
        let (was_touching, gap) =
            (sets.contacts.touching.contains(slot), lanes.gaps[0].min(lanes.gaps[1]).store()[lane]);
        let widest = Self::widest_gap(sets, was_touching);
        let bodies = lanes.slots.each_ref().map(|side| side[lane]);
        // Bodies at rest have not met and parted within the step, and to ask the solver would cost two cache misses.
        if !was_touching && sets.bodies.are_at_rest(bodies) {
            return gap <= widest;
        }
        let touches_elsewhere = || {
            let has_spun = bodies.iter().any(|&body| sets.bodies.motions[body as usize].turn.abs() > LARGE_TURN);
            has_spun && sets.space.is_within(bodies, slot, widest)
        };
        was_touching != (gap <= widest || sets.contacts.impulse(slot, sets.solver) > 0.0 || touches_elsewhere())
    }
}

pub(super) fn report_touches(graph: &mut Graph<'_>) {
    if !graph.events.kinds.contains(EventKinds::CONTACTS) {
        return;
    }
    graph.with_list(|graph, flips| {
        graph.scan_contacts::<Flips>(|contacts| &contacts.active, flips);
        let mut reporter = graph.events.reporter(graph.clock, graph.bodies, graph.shapes);
        for &slot in &*flips {
            match graph.contacts.touching.contains(slot) {
                true => graph.contacts.stop_touching(slot, &mut reporter),
                false => graph.contacts.start_touching(slot, &mut reporter),
            }
        }
        graph.contacts.report_parted_pieces(&mut reporter);
    });
}

impl Contacts {
    /// The contact's shapes in a fixed order, and whether they may have other contacts.
    pub(crate) fn shapes_of(&self, slot: u32, shapes: &Shapes) -> ([u32; 2], bool) {
        let [a, b] = self.details[slot as usize].shapes;
        ([a.min(b), a.max(b)], [a, b].iter().any(|&shape| shapes[shape].has_many_pieces))
    }

    pub(crate) fn start_touching(&mut self, slot: u32, reporter: &mut Reporter<'_>) {
        self.touching.insert(slot);
        let (shapes, has_many_pieces) = self.shapes_of(slot, reporter.shapes);
        if has_many_pieces {
            let before = self.touching_pieces.get(shapes);
            self.touching_pieces.insert(shapes, before.unwrap_or(0) + 1);
            if before.is_some() {
                return;
            }
        }
        let event = Event::BeginContact(reporter.contact_event(shapes));
        append(reporter.list, event);
    }

    #[inline]
    pub(crate) fn stop_touching(&mut self, slot: u32, reporter: &mut Reporter<'_>) {
        if !self.touching.remove(slot) {
            return;
        }
        let (shapes, has_many_pieces) = self.shapes_of(slot, reporter.shapes);
        if has_many_pieces {
            let before = self.touching_pieces.get(shapes).unwrap_or(1);
            self.touching_pieces.insert(shapes, before - 1);
            self.parted_pieces.push(shapes);
        } else {
            reporter.list.push(Event::EndContact(reporter.contact_event(shapes)));
        }
    }

    pub(crate) fn report_parted_pieces(&mut self, reporter: &mut Reporter<'_>) {
        for index in 0..self.parted_pieces.len() {
            let shapes = self.parted_pieces[index];
            if self.touching_pieces.get(shapes) == Some(0) {
                self.touching_pieces.remove(shapes);
                reporter.list.push(Event::EndContact(reporter.contact_event(shapes)));
            }
        }
        self.parted_pieces.clear();
    }
}
