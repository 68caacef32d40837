//! Collisions between points.
//!
//! Points are sorted by the cells of a grid, and that order is cut into *chunks*. The pairs within a chunk are a task
//! for one thread, and those between chunks, the *boundary*, come after. Pairs are found with room to spare, and serve
//! until some point has used that up.

mod check;
mod grid;
mod pairing;
pub(crate) mod pairs;
mod rules;
mod solve;

use jostle2d_math::{Real, Vector};
use jostle2d_parallel::lanes::Quad;

use self::grid::Grid;
use self::pairing::{Outbox, Recall};
use self::rules::Rules;

#[derive(Debug, Default)]
pub(crate) struct GrainScratch {
    is_active: bool,
    /// The means of the points, the second in the world.
    diameter: Real,
    center: Vector,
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
