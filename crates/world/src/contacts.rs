//! The world's contacts: made from the narrow phase's manifolds, and kept in stable slots for the solver.

use jostle2d_collision::internal::Change;
use jostle2d_dynamics::internal::{Mixture, Roster};
use jostle2d_dynamics::{Contact, ContactForces};
use jostle2d_geometry::internal::Manifold;
use jostle2d_math::internal::{BitSet, FlatMap, NONE, Pool, Tracked};
use jostle2d_math::{Real, persist, state};

use crate::{Hooks, World};

#[derive(Debug, Default)]
pub(crate) struct Contacts {
    pub(crate) all: Pool<Contact>,
    pub(crate) details: Tracked<Details>,
    pub(crate) roster: Roster,
    /// The active contacts that have some restitution.
    pub(crate) bouncy: BitSet,
    /// Those that have much of it.
    pub(crate) lively: BitSet,
    /// The active contacts with a static friction of their own, and those with rolling resistance.
    pub(crate) sticky: BitSet,
    pub(crate) draggy: BitSet,
    /// The active contacts with a surface velocity.
    pub(crate) conveying: BitSet,
    /// The contacts whose begin has been counted.
    pub(crate) touching: BitSet,
    /// For two shapes of which one has several pieces: how many of their contacts are touching.
    pub(crate) touching_pieces: FlatMap<[u32; 2], u32>,
    /// For a sensor and a shape, or for two shapes of which one does not respond: how many pairs of pieces overlap.
    pub(crate) overlaps: FlatMap<[u32; 2], u32>,
    /// Such shapes that have lost a contact in this step. Another of their pieces may yet take over.
    pub(crate) parted_pieces: Vec<[u32; 2]>,
}

state!(Contacts {
    all,
    details,
    roster,
    bouncy,
    lively,
    sticky,
    draggy,
    conveying,
    touching,
    touching_pieces,
    overlaps,
    ..parted_pieces
});

/// What the solver need not know of a contact.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Details {
    /// Of the pair's first and second piece.
    pub(crate) shapes: [u32; 2],
    pub(crate) bodies: [u32; 2],
    pub(crate) mixture: Mixture,
    /// On the second body: what rolling resistance has found that it takes to hold the two still.
    pub(crate) rolling_torque: Real,
}

persist!(Details { shapes, bodies, mixture, rolling_torque });

impl Contacts {
    #[inline]
    fn set_geometry(&mut self, slot: u32, manifold: &Manifold, lead: Real) {
        let (contact, [first, second]) = (&mut self.all[slot], self.details[slot as usize].bodies);
        contact.bodies = if manifold.flipped { [second, first] } else { [first, second] };
        (contact.normal, contact.anchor, contact.points) = (manifold.normal, manifold.anchor, manifold.points);
        (contact.radii, contact.count, contact.radial, contact.lead) =
            (manifold.radii, manifold.count, manifold.radial, lead);
        self.roster.touch(slot);
    }

    #[inline]
    fn set_mixture(&mut self, slot: u32, mixture: Mixture) {
        (self.all[slot].friction, self.all[slot].softness) = (mixture.friction, mixture.softness);
        self.all[slot].slip_target = 0.0 - mixture.surface_velocity;
        self.details[slot as usize].mixture = mixture;
    }

    #[inline]
    fn set_active(&mut self, slot: u32, is_active: bool) {
        let mixture = &self.details[slot as usize].mixture;
        self.roster.set_active(slot, is_active);
        self.roster.touch(slot);
        self.bouncy.set(slot, is_active && mixture.restitution > 0.0);
        self.lively.set(slot, is_active && mixture.restitution >= crate::step::LIVELY);
        self.sticky.set(slot, is_active && mixture.static_friction > mixture.friction);
        self.draggy.set(slot, is_active && mixture.rolling_resistance > 0.0);
        self.conveying.set(slot, is_active && mixture.surface_velocity != 0.0 && mixture.static_friction > 0.0);
    }
}

impl World {
    /// The narrow phase. Bodies that it wakes have their own pairs tested in the same step.
    pub(crate) fn update_contacts(&mut self, hooks: &mut dyn Hooks) {
        let mut first = 0;
        self.with_list(|world, made| {
            while first < world.space.watch_count() {
                world.veto_pairs(first, hooks);
                world.with_list(|world, parted| {
                    world.collect_changes(first, made, parted);
                    parted.iter().for_each(|&slot| world.remove_contact(slot));
                });
                first = world.space.watch_count();
                for slot in made.drain(..) {
                    let is_active = world.connect(world.contacts.all[slot].bodies);
                    world.set_contact_active(slot, is_active);
                }
            }
        });
    }

    fn collect_changes(&mut self, first: usize, made: &mut Vec<u32>, parted: &mut Vec<u32>) {
        let Self { space, contacts, shapes, materials, .. } = self;
        space.update_contacts(first, |mut slot, change, pair| {
            let Change::Contact { manifold, lead } = change else {
                parted.push(slot);
                return NONE;
            };
            if slot == NONE {
                let pair = pair();
                slot = contacts.all.insert(Contact::default());
                contacts.details.grow_with(slot as usize + 1, Details::default);
                contacts.details[slot as usize] =
                    Details { shapes: pair.shapes, bodies: pair.owners, ..Details::default() };
                contacts.set_mixture(
                    slot,
                    materials.mix(&shapes[pair.shapes[0]].material, &shapes[pair.shapes[1]].material),
                );
                made.push(slot);
            }
            contacts.set_geometry(slot, manifold, *lead);
            slot
        });
    }

    #[inline]
    pub(crate) fn set_contact_active(&mut self, slot: u32, is_active: bool) {
        if !is_active {
            self.keep_contact_forces(slot);
        }
        self.contacts.set_active(slot, is_active);
    }

    /// What a contact did in the last step in which it was awake.
    #[inline]
    pub(crate) fn contact_forces(&self, slot: u32) -> ContactForces {
        if self.contacts.roster.is_solved(slot) {
            self.solver.contact(slot)
        } else {
            self.contacts.all[slot].start_forces
        }
    }

    pub(crate) fn keep_contact_forces(&mut self, slot: u32) {
        self.contacts.all[slot].start_forces = self.contact_forces(slot);
    }

    /// After a teleport or a change of mass, the forces that a body's contacts had would be a bad start.
    pub(crate) fn forget_contact_forces(&mut self, body: u32) {
        for slot in self.space.tags(body) {
            self.contacts.all[slot].start_forces = ContactForces::default();
            self.contacts.roster.restart(slot);
        }
    }

    pub(crate) fn remove_contact(&mut self, slot: u32) {
        self.stop_touching(slot);
        self.contacts.set_active(slot, false);
        self.contacts.all.free(slot);
        self.islands.loosen();
    }

    /// Runs an edit of the space, and removes the contacts that it ends. Their bodies wake.
    pub(crate) fn edit_space(
        &mut self,
        edit: impl FnOnce(&mut jostle2d_collision::internal::Space, &mut dyn FnMut(u32)),
    ) {
        self.with_list(|world, ended| {
            edit(&mut world.space, &mut |slot| ended.push(slot));
            for &slot in &*ended {
                world.remove_contact(slot);
                world.contacts.details[slot as usize].bodies.into_iter().for_each(|body| world.wake_if_dynamic(body));
            }
        });
        self.report_parted_pieces();
        self.report_sensed();
    }

    /// What the materials of a contact's shapes come to.
    pub(crate) fn mixture_of(&self, slot: u32) -> Mixture {
        let [a, b] = self.contacts.details[slot as usize].shapes;
        self.materials.mix(&self.shapes[a].material, &self.shapes[b].material)
    }

    pub(crate) fn set_mixture(&mut self, slot: u32, mixture: Mixture) {
        self.contacts.set_mixture(slot, mixture);
        self.set_contact_active(slot, self.contacts.roster.is_active(slot));
    }

    /// Mixes the materials of a body's contacts again, and wakes those that change.
    pub(crate) fn remix_contacts(&mut self, body: u32) {
        self.with_list(|world, slots| {
            slots.extend(world.space.tags(body));
            for &slot in &*slots {
                let Details { bodies, mixture: before, .. } = world.contacts.details[slot as usize];
                let mixture = world.mixture_of(slot);
                // An index may stay the same while the softness behind it changes.
                if mixture != before || mixture.softness != 0 {
                    bodies.into_iter().for_each(|body| world.wake_if_dynamic(body));
                    world.set_mixture(slot, mixture);
                }
            }
        });
    }
}
