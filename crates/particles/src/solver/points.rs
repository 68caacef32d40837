//! The points of an island during a step, one system after another.

use std::ops::Range;

use jostle2d_math::{Position, Real, Vector};
use jostle2d_parallel::lanes::Quad;

use super::quads::{largest, push, velocity};
use crate::parts::Traits;

/// One system of the island.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub(crate) system: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
    /// The share of a velocity that drag leaves after a sub-step.
    pub(crate) keep: Real,
}

impl Member {
    pub(crate) fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Drag, gravity and applied forces.
    pub(crate) fn kick(&self, state: &mut [Quad], gains: &[Vector], inverse_masses: &[Real]) {
        if self.keep < 1.0 {
            for (quad, _) in state.iter_mut().zip(inverse_masses).filter(|(_, inverse_mass)| **inverse_mass > 0.0) {
                (quad[2], quad[3]) = (quad[2] * self.keep, quad[3] * self.keep);
            }
        }
        state.iter_mut().zip(gains).for_each(|(quad, &gain)| push(quad, gain));
    }
}

/// All lists but `members` are by id.
#[derive(Debug, Default)]
pub(crate) struct SolverPoints {
    /// The length of a sub-step.
    pub(crate) h: Real,
    /// What positions are measured from, so that they are exact far out in the world too.
    pub(crate) origin: Position,
    pub(crate) members: Vec<Member>,
    pub(crate) state: Vec<Quad>,
    pub(crate) inverse_masses: Vec<Real>,
    pub(crate) radii: Vec<Real>,
    pub(crate) traits: Vec<Traits>,
    /// The velocity that gravity and applied forces add in a sub-step.
    pub(crate) gains: Vec<Vector>,
    /// How far the point is to move in this sub-step to mend overlaps, apart from its velocity.
    pub(crate) nudges: Vec<Vector>,
    /// Some nudge may not be zero.
    pub(crate) is_nudged: bool,
}

impl SolverPoints {
    pub(crate) fn member_index(&self, id: u32) -> usize {
        self.members.partition_point(|member| member.end <= id)
    }

    /// Whether a point collides and is free to move: a grain, or part of a fluid.
    pub(crate) fn is_loose(&self, id: u32) -> bool {
        self.inverse_masses[id as usize] > 0.0 && !self.traits[id as usize].intersects(Traits::HELD | Traits::GHOST)
    }

    /// The largest coordinate of these points' nudges, without its sign.
    #[inline(always)]
    pub(crate) fn longest_nudge(&self, points: Range<usize>) -> Real {
        if self.is_nudged { largest(self.nudges[points].iter().flat_map(|nudge| [&nudge.x, &nudge.y])) } else { 0.0 }
    }

    pub(crate) fn drift(&mut self) {
        let h = self.h;
        if !std::mem::take(&mut self.is_nudged) {
            return self
                .state
                .iter_mut()
                .for_each(|quad| (quad[0], quad[1]) = (quad[0] + quad[2] * h, quad[1] + quad[3] * h));
        }
        for (quad, nudge) in self.state.iter_mut().zip(&self.nudges) {
            let shift = velocity(quad) * h + *nudge;
            *quad = [quad[0] + shift.x, quad[1] + shift.y, quad[2], quad[3]];
        }
        self.nudges.fill(Vector::zeros());
    }
}
