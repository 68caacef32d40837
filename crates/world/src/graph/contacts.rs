//! Adding, changing and removing contacts.

use jostle2d_collision::internal::Space;

use super::Graph;
use crate::material_table::Mixture;

impl Graph<'_> {
    #[inline]
    pub(crate) fn set_contact_active(&mut self, slot: u32, is_active: bool) {
        if !is_active {
            self.keep_contact_forces(slot);
        }
        self.contacts.set_active(slot, is_active);
    }

    pub(crate) fn keep_contact_forces(&mut self, slot: u32) {
        self.contacts.kept_forces.set(slot, self.contacts.forces(slot, self.solver));
    }

    /// After a teleport or a change of mass, the forces that a body's contacts had would be a bad start.
    pub(crate) fn forget_contact_forces(&mut self, body: u32) {
        for slot in self.space.tags(body) {
            self.contacts.kept_forces.take(slot);
            self.contacts.active_list.restart(slot);
        }
    }

    pub(crate) fn remove_contact(&mut self, slot: u32) {
        self.contacts.stop_touching(slot, &mut self.events.reporter(self.clock, self.bodies, self.shapes));
        self.contacts.set_active(slot, false);
        self.disconnect(self.contacts.all[slot].bodies);
        self.contacts.all.free(slot);
    }

    /// Keeps an awake pair from having a contact, or lets it again.
    pub(crate) fn set_vetoed(&mut self, pair: u32, is_vetoed: bool) {
        if let Some(slot) = self.space.set_vetoed(pair, is_vetoed) {
            self.remove_contact(slot);
        }
    }

    /// Runs an edit of the space, and removes the contacts that it ends. Their bodies wake.
    pub(crate) fn edit_space(&mut self, edit: impl FnOnce(&mut Space, &mut dyn FnMut(u32))) {
        self.with_list(|graph, ended| {
            edit(graph.space, &mut |slot| ended.push(slot));
            for &slot in &*ended {
                graph.remove_contact(slot);
                graph.contacts.all[slot].bodies.into_iter().for_each(|body| graph.wake_if_dynamic(body));
            }
        });
        let mut reporter = self.events.reporter(self.clock, self.bodies, self.shapes);
        self.contacts.report_parted_pieces(&mut reporter);
        self.space.report_overlaps(|sensed| reporter.add_overlap(sensed));
    }

    /// Mixes the materials of a body's contacts again, and wakes those that change.
    pub(crate) fn remix_contacts(&mut self, body: u32) {
        self.with_list(|graph, slots| {
            slots.extend(graph.space.tags(body));
            for &slot in &*slots {
                let (bodies, before) = (graph.contacts.all[slot].bodies, graph.contacts.mixture(slot));
                let mixture = graph.contacts.mixture_of_shapes(slot, graph.shapes, graph.materials);
                // An index may stay the same while the softness behind it changes.
                if mixture != before || mixture.softness != 0 {
                    bodies.into_iter().for_each(|body| graph.wake_if_dynamic(body));
                    graph.set_mixture(slot, mixture);
                }
            }
        });
    }

    pub(crate) fn set_mixture(&mut self, slot: u32, mixture: Mixture) {
        self.contacts.set_mixture(slot, mixture);
        self.set_contact_active(slot, self.contacts.active_list.is_active(slot));
    }
}
