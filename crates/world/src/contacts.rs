//! The world's contacts: made from the narrow phase's manifolds, and kept in stable slots for the solver.

use jostle2d_base::{BitSet, FlatMap, Pool, Sparse, Tracked, persist, state};
use jostle2d_dynamics::{ActiveList, Contact, ContactForces};
use jostle2d_geometry::internal::Manifold;
use jostle2d_math::Real;

use crate::erased::AnySolver;
use crate::material_table::{MaterialTable, Mixture};
use crate::shape::Shapes;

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
    /// Such shapes that have lost a contact in this step. Another of their pieces may yet take over.
    pub(crate) parted_pieces: Vec<[u32; 2]>,
    /// A bit for each contact that has passed a scan.
    pub(crate) picks: Vec<u64>,
}

state! { Contacts {
    all, details, grips, kept_forces, active_list, active, bouncy, incoming, blows, foreseen, sticky, draggy, conveying,
    touching, touching_pieces, ..parted_pieces, picks
} }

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
    pub(crate) fn add(&mut self, bodies: [u32; 2], shapes: [u32; 2], mixture: Mixture) -> u32 {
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
    pub(crate) fn set_geometry(&mut self, slot: u32, owners: [u32; 2], manifold: &Manifold, lead: Real) {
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
    pub(crate) fn set_mixture(&mut self, slot: u32, mixture: Mixture) {
        let (contact, Mixture { friction, static_friction, rolling_resistance, .. }) = (&mut self.all[slot], mixture);
        (contact.friction, contact.softness) = (friction, mixture.softness);
        contact.slip_target = 0.0 - mixture.surface_velocity;
        self.details[slot as usize].restitution = mixture.restitution;
        let frictions = if static_friction > friction { [friction, static_friction] } else { [0.0; 2] };
        self.grips.set(slot, Grip { frictions, rolling_resistance, ..self.grips[slot] });
    }

    #[inline]
    pub(crate) fn set_active(&mut self, slot: u32, is_active: bool) {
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

    /// What a contact did in the last step in which it was awake.
    #[inline]
    pub(crate) fn forces(&self, slot: u32, solver: &dyn AnySolver) -> ContactForces {
        if self.active_list.is_solved(slot) { solver.contact(slot) } else { self.kept_forces[slot] }
    }

    /// A contact's whole normal impulse in the last step in which it was awake.
    #[inline]
    pub(crate) fn impulse(&self, slot: u32, solver: &dyn AnySolver) -> Real {
        self.forces(slot, solver).impulse + self.blows.get(slot).unwrap_or(0.0)
    }

    /// What the materials of a contact's shapes come to.
    pub(crate) fn mixture_of_shapes(&self, slot: u32, shapes: &Shapes, materials: &MaterialTable) -> Mixture {
        let [a, b] = self.details[slot as usize].shapes;
        materials.mix(&shapes[a].material, &shapes[b].material)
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
