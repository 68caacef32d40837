//! Bodies that are solved together while they are in the cache, with the constraints among them.

use jostle2d_base::state;
use jostle2d_dynamics::Overload;

use crate::contacts::ContactBatches;
use crate::joints::JointBatches;
use crate::refinement::Squash;

/// Solver bodies in a group. The first stands for every body that is still. A full group's work about fills a 512 KB cache.
pub(crate) const GROUP_CAPACITY: usize = 1024;

/// The constraints within a group, or those between groups.
#[derive(Debug, Default)]
pub(crate) struct Batches {
    pub(crate) contacts: ContactBatches,
    pub(crate) joints: JointBatches,
    pub(crate) count: usize,
    /// Found in the last sub-step, and handed to the partner before the step ends.
    pub(crate) overloads: Vec<Overload>,
    /// With no partner: the joints whose bodies may need ballast, found and handed on likewise.
    pub(crate) strained: Vec<u32>,
    pub(crate) squash: Squash,
}

state!(Batches { contacts, joints, count, ..overloads, strained, squash });

#[derive(Debug, Default)]
pub(crate) struct Group {
    /// The body of each local id, or [`NONE`](jostle2d_base::NONE).
    pub(crate) members: Vec<u32>,
    pub(super) vacancies: Vec<u16>,
    pub(crate) batches: Batches,
    /// How many constraints of the boundary reach into the group.
    pub(crate) ties: usize,
    /// Within a step: a partner moves some of its bodies.
    pub(crate) is_shared: bool,
}

state!(Group { members, vacancies, batches, ties, ..is_shared });

impl Group {
    /// Whether the group must take turns with the boundary or with a partner.
    #[inline]
    pub(crate) fn is_tied(&self) -> bool {
        self.ties > 0 || self.is_shared
    }
}
