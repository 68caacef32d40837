//! The world's contacts: made from the narrow phase's manifolds, and kept in stable slots for the solver.

use jostle2d_base::{BitSet, FlatMap, NONE, Pool, Sparse, Tracked, persist, state};
use jostle2d_collision::internal::Change;
use jostle2d_dynamics::{ActiveList, Contact, ContactForces};
use jostle2d_geometry::internal::Manifold;
use jostle2d_math::Real;

use crate::material_table::Mixture;
use crate::{Hooks, World};

#[derive(Debug, Default)]
pub(crate) struct Contacts {
    pub(crate) all: Pool<Contact>,
    pub(crate) details: Tracked<Details>,
    pub(crate) grips: Sparse<Grip>,
    /// What each contact did when the solver last had it.
    pub(crate) kept_forces: Sparse<ContactForces>,
    pub(crate) active_list: ActiveList,
    /// The active contacts, in the order of their slots.
    pub(crate) active: BitSet,
    /// The active contacts that have some restitution.
    pub(crate) bouncy: BitSet,
    /// The new contacts on small islands, while they close and are yet to touch.
    pub(crate) incoming: BitSet,
    /// By slot: the impulses that the last step's impacts have added to the solver's.
    pub(crate) blows: FlatMap<u32, Real>,
    /// In order: the contacts whose impact has been reported, though it ends in the next step.
    pub(crate) foreseen: Vec<u32>,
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
    /// A bit for each contact that has passed a scan.
    pub(crate) picks: Vec<u64>,
}

state!(Contacts {
    all,
    details,
    grips,
    kept_forces,
    active_list,
    active,
    bouncy,
    incoming,
    blows,
    foreseen,
    sticky,
    draggy,
    conveying,
    touching,
    touching_pieces,
    overlaps,
    ..parted_pieces, picks
});

/// What the solver need not know of a contact.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Details {
    /// Of bodies A and B.
    pub(crate) shapes: [u32; 2],
    pub(crate) restitution: Real,
}

persist!(Details { shapes, restitution });

/// The kinds of friction that most contacts do not have.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Grip {
    /// The coefficients while sliding and at rest, if they differ.
    pub(crate) frictions: [Real; 2],
    pub(crate) rolling_resistance: Real,
    /// On the body in the later slot: what rolling resistance has found that it takes to hold the two still.
    pub(crate) rolling_torque: Real,
}

persist!(Grip { frictions, rolling_resistance, rolling_torque });

impl Contacts {
    /// `bodies` and `shapes` are in the order of the pair's pieces.
    #[inline]
    fn add(&mut self, bodies: [u32; 2], shapes: [u32; 2], mixture: Mixture) -> u32 {
        let mut contact = Contact::default();
        contact.bodies = bodies;
        let slot = self.all.insert(contact);
        self.details.grow_with(slot as usize + 1, Details::default);
        self.details[slot as usize].shapes = shapes;
        self.grips.take(slot);
        self.kept_forces.take(slot);
        self.blows.remove(slot);
        self.set_mixture(slot, mixture);
        slot
    }

    #[inline]
    fn set_geometry(&mut self, slot: u32, owners: [u32; 2], manifold: &Manifold, lead: Real) {
        let contact = &mut self.all[slot];
        let before = contact.bodies;
        place_contact(contact, owners, manifold, lead);
        if contact.bodies != before {
            self.details[slot as usize].shapes.reverse();
        }
        self.active_list.touch(slot);
    }

    #[inline]
    pub(crate) fn mixture(&self, slot: u32) -> Mixture {
        let (contact, grip) = (&self.all[slot], &self.grips[slot]);
        let [friction, static_friction] = if grip.frictions[1] > 0.0 { grip.frictions } else { [contact.friction; 2] };
        Mixture {
            friction,
            static_friction,
            rolling_resistance: grip.rolling_resistance,
            restitution: self.details[slot as usize].restitution,
            surface_velocity: 0.0 - contact.slip_target,
            softness: contact.softness,
        }
    }

    #[inline]
    fn set_mixture(&mut self, slot: u32, mixture: Mixture) {
        let (contact, Mixture { friction, static_friction, rolling_resistance, .. }) = (&mut self.all[slot], mixture);
        (contact.friction, contact.softness) = (friction, mixture.softness);
        contact.slip_target = 0.0 - mixture.surface_velocity;
        self.details[slot as usize].restitution = mixture.restitution;
        let frictions = if static_friction > friction { [friction, static_friction] } else { [0.0; 2] };
        self.grips.set(slot, Grip { frictions, rolling_resistance, ..self.grips[slot] });
    }

    #[inline]
    fn set_active(&mut self, slot: u32, is_active: bool) {
        let mixture = if is_active { self.mixture(slot) } else { Mixture::default() };
        self.active_list.set_active(slot, is_active);
        self.active_list.touch(slot);
        self.active.set(slot, is_active);
        self.bouncy.set(slot, mixture.restitution > 0.0);
        if !is_active {
            self.incoming.remove(slot);
        }
        self.sticky.set(slot, mixture.static_friction > mixture.friction);
        self.draggy.set(slot, mixture.rolling_resistance > 0.0);
        self.conveying.set(slot, mixture.surface_velocity != 0.0 && mixture.static_friction > 0.0);
    }
}

/// Gives a contact the geometry of a manifold between the pieces of these two bodies.
#[inline]
pub(crate) fn place_contact(contact: &mut Contact, [first, second]: [u32; 2], manifold: &Manifold, lead: Real) {
    contact.bodies = if manifold.flipped { [second, first] } else { [first, second] };
    (contact.normal, contact.anchor, contact.points) = (manifold.normal, manifold.anchor, manifold.points);
    (contact.radii, contact.count, contact.radial, contact.lead) =
        (manifold.radii, manifold.count, manifold.radial, lead);
}

impl World {
    /// The narrow phase. Bodies that it wakes have their own pairs tested in the same step.
    pub(crate) fn update_contacts(&mut self, hooks: &mut dyn Hooks) {
        let mut first = 0;
        self.with_list(|world, made| {
            while first < world.space.awake_pair_count() {
                world.veto_pairs(first, hooks);
                world.with_list(|world, parted| {
                    world.collect_changes(first, made, parted);
                    parted.iter().for_each(|&slot| world.remove_contact(slot));
                });
                first = world.space.awake_pair_count();
                for slot in made.drain(..) {
                    let is_active = world.connect(world.contacts.all[slot].bodies);
                    world.set_contact_active(slot, is_active);
                    if is_active {
                        world.expect_landing(slot);
                    }
                }
            }
        });
    }

    /// The contact of a pair that touches within the step. If it has none it gets one, unless a hook disables that.
    pub(crate) fn contact_of(&mut self, pair: u32, manifold: &Manifold, hooks: &mut dyn Hooks) -> Option<u32> {
        if self.space.tag(pair).is_none() {
            let (owners, shapes @ [a, b]) = (self.space.owners_of(pair), self.space.shapes_of(pair));
            let mixture = self.materials.mix(&self.shapes[a].material, &self.shapes[b].material);
            let slot = self.contacts.add(owners, shapes, mixture);
            self.contacts.set_geometry(slot, owners, manifold, 0.0);
            self.space.set_tag(pair, slot);
            let is_active = self.connect(owners);
            self.set_contact_active(slot, is_active);
            if self.space.is_hooked(pair) {
                self.edit_contact(pair, hooks);
            }
        }
        self.space.tag(pair).filter(|&slot| self.contacts.active_list.is_active(slot))
    }

    fn collect_changes(&mut self, first: usize, made: &mut Vec<u32>, parted: &mut Vec<u32>) {
        let Self { space, contacts, shapes, materials, .. } = self;
        space.update_contacts(first, |mut slot, change, owners, pair_shapes| {
            let Change::Contact { manifold, lead } = change else {
                parted.push(slot);
                return NONE;
            };
            if slot == NONE {
                let [a, b] = pair_shapes();
                slot = contacts.add(owners, [a, b], materials.mix(&shapes[a].material, &shapes[b].material));
                made.push(slot);
            }
            contacts.set_geometry(slot, owners, manifold, *lead);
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
        if self.contacts.active_list.is_solved(slot) {
            self.solver.contact(slot)
        } else {
            self.contacts.kept_forces[slot]
        }
    }

    /// A contact's whole normal impulse in the last step in which it was awake.
    #[inline]
    pub(crate) fn contact_impulse(&self, slot: u32) -> Real {
        self.contact_forces(slot).impulse + self.contacts.blows.get(slot).unwrap_or(0.0)
    }

    pub(crate) fn keep_contact_forces(&mut self, slot: u32) {
        self.contacts.kept_forces.set(slot, self.contact_forces(slot));
    }

    /// After a teleport or a change of mass, the forces that a body's contacts had would be a bad start.
    pub(crate) fn forget_contact_forces(&mut self, body: u32) {
        for slot in self.space.tags(body) {
            self.contacts.kept_forces.take(slot);
            self.contacts.active_list.restart(slot);
        }
    }

    pub(crate) fn remove_contact(&mut self, slot: u32) {
        self.stop_touching(slot);
        self.contacts.set_active(slot, false);
        self.disconnect(self.contacts.all[slot].bodies);
        self.contacts.all.free(slot);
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
                world.contacts.all[slot].bodies.into_iter().for_each(|body| world.wake_if_dynamic(body));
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
        self.set_contact_active(slot, self.contacts.active_list.is_active(slot));
    }

    /// Mixes the materials of a body's contacts again, and wakes those that change.
    pub(crate) fn remix_contacts(&mut self, body: u32) {
        self.with_list(|world, slots| {
            slots.extend(world.space.tags(body));
            for &slot in &*slots {
                let (bodies, before) = (world.contacts.all[slot].bodies, world.contacts.mixture(slot));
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
