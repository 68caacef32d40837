//! Collisions between points.
//!
//! Points are sorted by the cells of a grid, and that order is cut into *chunks*. The pairs within a chunk are a task
//! for one thread, and those between chunks, the *boundary*, come after. Pairs are found with room to spare, and serve
//! until some point has used that up.

mod check;
mod grid;
mod pairing;
mod rules;
mod solve;

use jostle2d_base::{persist, state};
use jostle2d_math::{Real, Vector};
use jostle2d_parallel::lanes::{Lanes, Quad, VectorLanes};

use self::grid::Grid;
use self::pairing::{Outbox, Recall};
use self::rules::Rules;
use crate::colors::Indices;

/// *Places* to a chunk: with their four numbers each, they fit the fastest cache.
const CHUNK: usize = 2048;

/// The first two places of a chunk are spares, far apart, for lanes that are not in use.
const SPARES: usize = 2;

/// Points to a chunk.
const RANKS: usize = CHUNK - SPARES;

/// The place of the point that is this far along the grid's order.
#[inline]
fn place_of(rank: usize) -> usize {
    rank + SPARES * (rank / RANKS + 1)
}

/// The pairs of points that may touch, with their impulses.
#[derive(Debug, Default)]
pub(crate) struct Pairs {
    /// By place.
    ids: Vec<u32>,
    /// Those of each chunk, which count places from its start, and then those of the boundary.
    blocks: Vec<PairBlock>,
    /// Where each chunk's blocks end.
    ends: Vec<u32>,
    /// For each block, or one for all if the points are all alike.
    kinds: Vec<PairKinds>,
    /// Some pairs bounce or have no memory.
    has_fleeting: bool,
    /// By id: where the pairs were found for, as seen from the points' mean.
    anchors: Vec<Vector>,
    /// Of the island's systems and their revisions, and of the systems and their ids.
    revision: u64,
    layout: u64,
    /// The sub-step that the impulses are for.
    h: Real,
    /// How many sub-steps it takes to keep the points apart.
    pub(crate) substeps: Real,
}

state!(Pairs { ids, blocks, ends, kinds, has_fleeting, anchors, revision, layout, h, substeps });

/// Eight pairs that share no point.
#[derive(Clone, Copy, Debug)]
struct PairBlock {
    places: [Indices; 2],
    /// On the second point in the last sub-step, as the change of relative velocity that it makes.
    impulse: VectorLanes,
}

persist!(PairBlock { places, impulse });

/// What does not change about eight pairs.
#[derive(Clone, Copy, Debug, Default)]
struct PairKinds {
    /// Each point's part in a change of relative velocity.
    shares: [Lanes; 2],
    /// The sum of the radii.
    reach: Lanes,
    friction: Lanes,
    restitution: Lanes,
    /// One if the pair starts from its last impulse, and zero if not.
    memory: Lanes,
}

persist!(PairKinds { shares, reach, friction, restitution, memory });

#[derive(Debug, Default)]
pub(crate) struct GrainScratch {
    is_active: bool,
    /// The mean of the points.
    diameter: Real,
    /// By chunk: the sums of the overlaps and of their squares.
    crushes: Vec<[Real; 2]>,
    grid: Grid,
    rules: Rules,
    recall: Recall,
    outboxes: Vec<Outbox>,
    /// By place.
    state: Vec<Quad>,
    /// By place: of the last sub-step's change of velocity, the part that is not to be repeated, and then the rest.
    support: Vec<Quad>,
}
