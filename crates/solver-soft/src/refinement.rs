//! Takes more sub-steps while a large share of the contacts is squashed, as in a deep pile of small bodies.
//!
//! A contact sinks by the same length for each body that it carries, whatever their size. That length goes with the
//! square of the sub-step, so twice the work holds a pile four times as well.

use jostle2d_base::persist;
use jostle2d_dynamics::Problem;
use jostle2d_math::Real;

/// The share of the distance between two centres by which their contact may sink: among few bodies, and among very many.
const SQUASHED: [Real; 2] = [0.04, 0.12];

/// Half way between those two. The more bodies there are, the less one of them shows, and the more a sub-step costs.
const MANY_BODIES: Real = 3000.0;

/// A contact that sinks by less than this share of that would not be squashed one level down, with a margin.
pub(crate) const PRESSED: Real = 0.3;

/// In m/s. Bodies that are swept along at this speed hide twice as much.
pub(crate) const BLURRING_SPEED: Real = 2.0;

/// At each level: the sub-steps, in halves of the least number. The last holds 64 times the load of the first.
const LEVELS: [u32; 7] = [2, 3, 4, 6, 8, 12, 16];

/// So many contacts may be squashed, and one more for so many bodies or joints. Solving those exactly costs less than
/// another level, and the light limbs in a heap of rag dolls are out of sight.
const FEW: usize = 30;
const BODIES_PER_SQUASHED: usize = 5;
const JOINTS_PER_SQUASHED: usize = 2;

/// Steps for which a level must have been needless. A pile that rings sheds its load for a moment.
const PATIENCE: u8 = 30;

/// How many contacts of a step were squashed, and how many [`PRESSED`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Squash {
    pub(crate) squashed: usize,
    pub(crate) pressed: usize,
}

impl Squash {
    /// See [`SQUASHED`].
    pub(crate) fn tolerance(problem: &Problem<'_>) -> Real {
        let bodies = problem.bodies.active.len() as Real;
        SQUASHED[0] + (SQUASHED[1] - SQUASHED[0]) * bodies / (bodies + MANY_BODIES)
    }
}

impl std::ops::AddAssign for Squash {
    fn add_assign(&mut self, other: Self) {
        (self.squashed, self.pressed) = (self.squashed + other.squashed, self.pressed + other.pressed);
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Refinement {
    level: u8,
    needless_for: u8,
}

persist!(Refinement { level, needless_for });

impl Refinement {
    pub(crate) fn substeps(self, least: u32) -> u32 {
        (least * LEVELS[usize::from(self.level).min(LEVELS.len() - 1)]).div_ceil(2)
    }

    /// After a step.
    pub(crate) fn update(&mut self, squash: Squash, Problem { bodies, joints, .. }: &Problem<'_>) {
        let allowed = FEW + bodies.active.len() / BODIES_PER_SQUASHED + joints.active.len() / JOINTS_PER_SQUASHED;
        self.needless_for = if squash.pressed <= allowed { self.needless_for.saturating_add(1) } else { 0 };
        if squash.squashed > allowed && usize::from(self.level) + 1 < LEVELS.len() {
            self.level += 1;
        } else if self.needless_for >= PATIENCE {
            *self = Self { level: self.level.saturating_sub(1), needless_for: 0 };
        }
    }
}
