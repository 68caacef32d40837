//! Contacts in lanes.

mod check;
mod kernels;
mod passes;

use jostle2d_base::{NONE, append, persist, persist_variants, state};
use jostle2d_dynamics::{Contact, ContactForces};
use jostle2d_math::Real;
use jostle2d_parallel::lanes::{LANES, Lanes};

pub(crate) use self::passes::ContactWork;
use crate::bodies::Indices;
use crate::packing::{COLORS, Packing};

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

/// What eight contacts keep from step to step. Their geometry is fetched anew in each step: it changes too often to be
/// worth copying into lanes.
#[derive(Clone, Copy, Debug)]
struct Block {
    /// [`NONE`] in an unused lane.
    slots: Indices,
    ids: [Indices; 2],
    /// Of the last sub-step.
    normal_impulses: [Lanes; 2],
    friction_impulse: Lanes,
    /// Along the normal, in the whole step.
    total_impulse: Lanes,
}

persist!(Block { slots, ids, normal_impulses, friction_impulse, total_impulse });

impl Default for Block {
    fn default() -> Self {
        let (ids, normal_impulses, friction_impulse, total_impulse) = Default::default();
        Self { slots: [NONE; LANES], ids, normal_impulses, friction_impulse, total_impulse }
    }
}

impl Block {
    #[inline]
    fn entry(&self, lane: usize) -> Entry {
        let ([first, second], ids) = (&self.normal_impulses, [self.ids[0][lane], self.ids[1][lane]]);
        let impulses = [first[lane], second[lane], self.friction_impulse[lane], self.total_impulse[lane]];
        Entry { slot: self.slots[lane], ids, impulses }
    }

    #[inline]
    fn set_entry(&mut self, lane: usize, entry: &Entry) {
        (self.slots[lane], [self.ids[0][lane], self.ids[1][lane]]) = (entry.slot, entry.ids);
        let [first, second] = &mut self.normal_impulses;
        [first[lane], second[lane], self.friction_impulse[lane], self.total_impulse[lane]] = entry.impulses;
    }
}

/// A contact's impulses: at each point and of friction in the last sub-step, and along the normal in the whole step.
pub(crate) type Impulses = [Real; 4];

#[inline]
pub(crate) fn impulses_of(forces: ContactForces, h: Real) -> Impulses {
    [forces.normal[0] * h, forces.normal[1] * h, forces.friction * h, forces.impulse]
}

#[inline]
pub(crate) fn forces_of([first, second, friction, total]: Impulses, h: Real) -> ContactForces {
    let rate = 1.0 / h;
    ContactForces::new([first * rate, second * rate], friction * rate, total)
}

/// One lane of a block.
pub(crate) struct Entry {
    pub(crate) slot: u32,
    pub(crate) ids: [u32; 2],
    pub(crate) impulses: Impulses,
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
            append(&mut self.blocks, Block::default());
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
        self.blocks[last_block].set_entry(last_lane, &Entry { slot: NONE, ids: [0; 2], impulses: [0.0; 4] });
        self.blocks.truncate(self.packing.blocks());
        moved
    }

    #[inline]
    pub(crate) fn entry(&self, position: u32) -> Entry {
        let (block, lane) = Packing::split(position);
        self.blocks[block].entry(lane)
    }
}

/// The contacts of a group, or of the boundary.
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
