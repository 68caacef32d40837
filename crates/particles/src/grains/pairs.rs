//! The pairs of points that may touch, as they last from step to step.

use jostle2d_base::{persist, state};
use jostle2d_math::{Real, Vector};
use jostle2d_parallel::lanes::{Lanes, VectorLanes};

use crate::colors::Indices;

/// *Places* to a chunk: with their four numbers each, they fit the fastest cache.
pub(super) const CHUNK: usize = 2048;

/// The first two places of a chunk are spares, far apart, for lanes that are not in use.
pub(super) const SPARES: usize = 2;

/// Points to a chunk.
pub(super) const RANKS: usize = CHUNK - SPARES;

/// The place of the point that is this far along the grid's order.
#[inline]
pub(super) fn place_of(rank: usize) -> usize {
    rank + SPARES * (rank / RANKS + 1)
}

/// The pairs of points that may touch, with their impulses.
#[derive(Debug, Default)]
pub(crate) struct Pairs {
    /// By place.
    pub(super) ids: Vec<u32>,
    /// Those of each chunk, which count places from its start, and then those of the boundary.
    pub(super) blocks: Vec<PairBlock>,
    /// Where each chunk's blocks end.
    pub(super) ends: Vec<u32>,
    /// For each block, or one for all if the points are all alike.
    pub(super) kinds: Vec<PairKinds>,
    /// Some pairs bounce or have no memory.
    pub(super) has_fleeting: bool,
    /// By id: where the pairs were found for, as seen from the points' mean.
    pub(super) anchors: Vec<Vector>,
    /// Of the island's systems and their revisions, and of the systems and their ids.
    pub(super) revision: u64,
    pub(super) layout: u64,
    /// The sub-step that the impulses are for.
    pub(super) h: Real,
    /// How many sub-steps it takes to keep the points apart.
    pub(crate) substeps: Real,
    /// For how long the points have been boiling, in sub-steps earned, and where their mean was when that began.
    pub(super) boiling: Real,
    pub(super) center: Vector,
}

state!(Pairs { ids, blocks, ends, kinds, has_fleeting, anchors, revision, layout, h, substeps, boiling, center });

/// Eight pairs that share no point.
#[derive(Clone, Copy, Debug)]
pub(super) struct PairBlock {
    pub(super) places: [Indices; 2],
    /// On the second point in the last sub-step, as the change of relative velocity that it makes.
    pub(super) impulse: VectorLanes,
}

persist!(PairBlock { places, impulse });

/// What does not change about eight pairs.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PairKinds {
    /// Each point's part in a change of relative velocity.
    pub(super) shares: [Lanes; 2],
    /// The sum of the radii.
    pub(super) reach: Lanes,
    pub(super) friction: Lanes,
    pub(super) restitution: Lanes,
    /// One if the pair starts from its last impulse, and zero if not.
    pub(super) memory: Lanes,
}

persist!(PairKinds { shares, reach, friction, restitution, memory });
