//! Steps whose hooks veto pairs, edit contacts and remove bodies.

use jostle2d::prelude::*;
use jostle2d::{ContactEdit, ShapeRef};

use super::caller::Caller;

impl Hooks for Caller {
    fn before_step(&mut self, world: &mut World) {
        if self.random.u8(..20) == 0 {
            world.remove_body(self.body(world));
        }
    }

    fn allow_pair(&mut self, a: ShapeRef<'_>, _: ShapeRef<'_>) -> bool {
        assert!(a.is_hooked());
        self.random.u8(..4) > 0
    }

    fn edit_contact(&mut self, contact: &mut ContactEdit<'_>) {
        assert!(contact.patch().normal().sum().is_finite(), "{contact:?}");
        let number = self.number(0.0, 1.0);
        let outcome = match self.random.u8(..4) {
            0 => contact.set_friction(number),
            1 => contact.set_restitution(number),
            2 => contact.set_surface_velocity(number),
            _ => return contact.disable(),
        };
        assert!(outcome.is_err() || number.is_finite());
    }
}

impl Caller {
    pub(super) fn step_with_hooks(&mut self, world: &mut World, events: &mut Vec<Event>) {
        world.step_with(self);
        world.drain_events_into(events);
        world.advance_with(self.number(0.0, 0.05), self);
    }
}
