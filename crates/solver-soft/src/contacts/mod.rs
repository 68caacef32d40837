//! Contacts in lanes.

mod kernels;
mod passes;

use jostle2d_dynamics::{Contact, ContactForces};
use jostle2d_math::{Real, persist, persist_variants, state};
use jostle2d_parallel::internal::{LANES, Lanes, VectorLanes};

pub(crate) use self::passes::ContactWork;
use crate::bodies::Indices;
use crate::layout::{COLORS, Packing};

/// The radius of an unused lane: its gap is so wide that it never pushes.
const VACANT_RADIUS: Real = -1e15;

/// Which kernel a contact needs. Those of the ground come last in a pass, which gives them the last word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    #[default]
    One,
    Two,
    /// With a softness of its own or on a conveyor, and one point or two.
    Soft,
    /// Body A stands still.
    GroundOne,
    GroundTwo,
}

persist_variants!(Kind { One, Two, Soft, GroundOne, GroundTwo });

const KINDS: usize = 5;

impl Kind {
    pub(crate) fn of(contact: &Contact, a_stands_still: bool) -> Self {
        match (Self::needs_law(contact), a_stands_still, contact.count) {
            (true, ..) => Self::Soft,
            (false, false, 2) => Self::Two,
            (false, false, _) => Self::One,
            (false, true, 2) => Self::GroundTwo,
            (false, true, _) => Self::GroundOne,
        }
    }

    #[inline]
    pub(crate) fn needs_law(contact: &Contact) -> bool {
        contact.softness != 0 || contact.slip_target != 0.0
    }

    pub(crate) fn is_ground(self) -> bool {
        matches!(self, Self::GroundOne | Self::GroundTwo)
    }
}

/// What eight contacts keep from step to step. The geometry is that of [`Contact`].
#[derive(Clone, Copy, Debug)]
struct Block {
    slots: Indices,
    bodies: [Indices; 2],
    seats: [Indices; 2],
    normal: VectorLanes,
    anchor: VectorLanes,
    points: [VectorLanes; 2],
    radii: [Lanes; 2],
    lead: Lanes,
    /// One or zero.
    radial: Lanes,
    friction: Lanes,
    normal_forces: [Lanes; 2],
    friction_force: Lanes,
    impulse: Lanes,
}

persist!(Block {
    slots,
    bodies,
    seats,
    normal,
    anchor,
    points,
    radii,
    lead,
    radial,
    friction,
    normal_forces,
    friction_force,
    impulse
});

impl Default for Block {
    fn default() -> Self {
        let (zero, zeros) = (Lanes::default(), VectorLanes::default());
        Self {
            slots: [0; LANES],
            bodies: [[0; LANES]; 2],
            seats: [[0; LANES]; 2],
            normal: zeros,
            anchor: zeros,
            points: [zeros; 2],
            radii: [Lanes([VACANT_RADIUS; LANES]), zero],
            lead: zero,
            radial: zero,
            friction: zero,
            normal_forces: [zero; 2],
            friction_force: zero,
            impulse: zero,
        }
    }
}

impl Block {
    #[inline]
    fn set_geometry(&mut self, lane: usize, contact: &Contact) {
        self.normal.set(lane, contact.normal);
        self.anchor.set(lane, contact.anchor);
        for side in 0..2 {
            self.points[side].set(lane, contact.points[side]);
            self.radii[side][lane] = contact.radii[side];
        }
        self.lead[lane] = contact.lead;
        self.radial[lane] = Real::from(u8::from(contact.radial));
        self.friction[lane] = contact.friction;
    }

    #[inline]
    fn forces(&self, lane: usize) -> ContactForces {
        let normal = [self.normal_forces[0][lane], self.normal_forces[1][lane]];
        ContactForces::new(normal, self.friction_force[lane], self.impulse[lane])
    }

    #[inline]
    fn set_forces(&mut self, lane: usize, forces: &ContactForces) {
        [self.normal_forces[0][lane], self.normal_forces[1][lane]] = forces.normal;
        (self.friction_force[lane], self.impulse[lane]) = (forces.friction, forces.impulse);
    }

    #[inline]
    fn entry(&self, lane: usize) -> Entry {
        let mut contact = Contact::default();
        contact.bodies = [self.bodies[0][lane], self.bodies[1][lane]];
        (contact.normal, contact.anchor) = (self.normal.get(lane), self.anchor.get(lane));
        contact.points = [self.points[0].get(lane), self.points[1].get(lane)];
        contact.radii = [self.radii[0][lane], self.radii[1][lane]];
        (contact.lead, contact.radial, contact.friction) =
            (self.lead[lane], self.radial[lane] > 0.0, self.friction[lane]);
        contact.start_forces = self.forces(lane);
        Entry { slot: self.slots[lane], seats: [self.seats[0][lane], self.seats[1][lane]], contact }
    }

    #[inline]
    fn set_entry(&mut self, lane: usize, entry: &Entry) {
        self.slots[lane] = entry.slot;
        for side in 0..2 {
            (self.bodies[side][lane], self.seats[side][lane]) = (entry.contact.bodies[side], entry.seats[side]);
        }
        self.set_geometry(lane, &entry.contact);
        self.set_forces(lane, &entry.contact.start_forces);
    }

    #[inline]
    fn vacate(&mut self, lane: usize) {
        (self.seats[0][lane], self.seats[1][lane], self.radii[0][lane]) = (0, 0, VACANT_RADIUS);
        self.set_forces(lane, &ContactForces::default());
    }
}

/// One lane of a block.
pub(crate) struct Entry {
    pub(crate) slot: u32,
    pub(crate) seats: [u32; 2],
    pub(crate) contact: Contact,
}

/// The contacts of one kind and colour.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    blocks: Vec<Block>,
    packing: Packing,
}

state!(Batch { blocks, packing });

impl Batch {
    /// Returns the contact's position.
    #[inline]
    pub(crate) fn push(&mut self, color: u8, entry: &Entry) -> u32 {
        let position = self.packing.push(color);
        let (block, lane) = Packing::split(position);
        if block == self.blocks.len() {
            self.blocks.push(Block::default());
        }
        self.blocks[block].set_entry(lane, entry);
        position
    }

    /// Fills the hole with the last contact, and returns that one's slot if it has moved.
    #[inline]
    pub(crate) fn swap_remove(&mut self, color: u8, position: u32) -> Option<u32> {
        let last = self.packing.pop(color);
        let ((block, lane), (last_block, last_lane)) = (Packing::split(position), Packing::split(last));
        let moved = (position != last).then(|| {
            let entry = self.blocks[last_block].entry(last_lane);
            self.blocks[block].set_entry(lane, &entry);
            entry.slot
        });
        self.blocks[last_block].vacate(last_lane);
        self.blocks.truncate(self.packing.blocks());
        moved
    }

    #[inline]
    pub(crate) fn set_geometry(&mut self, position: u32, contact: &Contact) {
        let (block, lane) = Packing::split(position);
        self.blocks[block].set_geometry(lane, contact);
    }

    #[inline]
    pub(crate) fn forces(&self, position: u32) -> ContactForces {
        let (block, lane) = Packing::split(position);
        self.blocks[block].forces(lane)
    }
}

/// The contacts of a group, or of the seam.
#[derive(Debug, Default)]
pub(crate) struct ContactBatches {
    batches: [[Batch; KINDS]; COLORS],
}

state!(ContactBatches { batches });

impl ContactBatches {
    #[inline]
    pub(crate) fn batch(&self, color: u8, kind: Kind) -> &Batch {
        &self.batches[usize::from(color)][kind as usize]
    }

    #[inline]
    pub(crate) fn batch_mut(&mut self, color: u8, kind: Kind) -> &mut Batch {
        &mut self.batches[usize::from(color)][kind as usize]
    }

    pub(crate) fn clear(&mut self) {
        for batch in self.batches.as_flattened_mut() {
            batch.blocks.clear();
            batch.packing = Packing::default();
        }
    }
}
