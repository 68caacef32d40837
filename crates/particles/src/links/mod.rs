//! Solving links. A [`Plan`] sorts them into soft springs and strands, and lays both out in lanes.

mod check;
pub(crate) mod planner;
mod springs;
mod strands;
mod taut;
mod tearing;

use jostle2d_base::{persist, state};
use jostle2d_math::Real;

use self::springs::SpringBlock;
use self::strands::Rung;
pub(crate) use self::strands::{StrandScratch, Strands};
use crate::colors::Indices;

/// A system's links, laid out for a length of sub-step.
#[derive(Debug, Default)]
pub(crate) struct Plan {
    pub(crate) is_stale: bool,
    /// The sub-step that the springs were laid out for, if there are any.
    h: Option<Real>,
    springs: Vec<SpringBlock>,
    /// The slots of the links in `springs`.
    spring_links: Vec<u32>,
    is_damped: bool,
    can_tear: bool,
    /// The length of the longest link that collides.
    pub(crate) longest: Real,
    /// A *bundle* is eight strands side by side that share no point, and a rung is one point of each.
    rungs: Vec<Rung>,
    /// For each rung, the slots of the links that lead to its points.
    rung_links: Vec<Indices>,
    bundles: Vec<Bundle>,
}

state!(Plan { is_stale, h, springs, spring_links, is_damped, can_tear, longest, rungs, rung_links, bundles });

#[derive(Clone, Copy, Debug)]
struct Bundle {
    start: u32,
    end: u32,
    /// Some link pulled so hard in the last sub-step that it is stiff sideways too.
    is_taut: bool,
    /// With three colours or more, a pass in one direction feeds vibrations. So the pass comes back the way it went.
    is_solved_twice: bool,
}

persist!(Bundle { start, end, is_taut, is_solved_twice });

impl Bundle {
    fn range(&self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Plan {
    pub(crate) fn has_springs(&self) -> bool {
        self.h.is_some()
    }

    pub(crate) fn has_strands(&self) -> bool {
        !self.bundles.is_empty()
    }
}
