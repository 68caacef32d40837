//! Soft springs, as plain forces.
//!
//! force = −stiffness · (distance − length) − damping · the speed of stretching.
//!
//! The dampers act before the sub-step's forces, on velocities that are zero at rest. So they add nothing to the
//! stretch at which a load hangs.

use jostle2d_base::persist;
use jostle2d_math::Real;
use jostle2d_parallel::dispatch;
use jostle2d_parallel::lanes::{Backend, Lanes, Quad, Simd};

use super::Plan;
use crate::colors::Indices;
use crate::parts::LinkRecord;
use crate::solver::{WidePoints, scattered_directions, solver_id};

/// Eight springs. A lane that is not in use ties the spare id to itself.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SpringBlock {
    pub(super) ids: [Indices; 2],
    inverse_masses: [Lanes; 2],
    length: Lanes,
    /// Times the sub-step, so that they give impulses.
    stiffness: Lanes,
    damping: Lanes,
}

persist!(SpringBlock { ids, inverse_masses, length, stiffness, damping });

impl SpringBlock {
    pub(super) fn set(&mut self, lane: usize, link: &LinkRecord, inverse_masses: [Real; 2], h: Real) {
        for (side, inverse_mass) in inverse_masses.into_iter().enumerate() {
            self.ids[side][lane] = solver_id(link.ends[side]) as u32;
            self.inverse_masses[side][lane] = inverse_mass;
        }
        (self.length[lane], self.stiffness[lane], self.damping[lane]) =
            (link.length, h * link.stiffness, h * link.damping);
    }
}

impl Plan {
    pub(crate) fn damp_springs(&self, backend: Backend, state: &mut [Quad]) {
        if self.is_damped {
            dispatch!(backend, simd => pass::<_, true>(simd, &self.springs, state));
        }
    }

    pub(crate) fn pull_springs(&self, backend: Backend, state: &mut [Quad]) {
        if !self.springs.is_empty() {
            dispatch!(backend, simd => pass::<_, false>(simd, &self.springs, state));
        }
    }
}

#[inline(always)]
fn pass<S: Simd, const DAMPS: bool>(simd: S, blocks: &[SpringBlock], state: &mut [Quad]) {
    for block in blocks {
        let (mut a, mut b) =
            (WidePoints::gather(simd, state, &block.ids[0]), WidePoints::gather(simd, state, &block.ids[1]));
        let (along, distance) = (b.position - a.position).normalized_or(scattered_directions(simd));
        let pull = if DAMPS {
            block.damping.load(simd) * along.dot(b.velocity - a.velocity)
        } else {
            block.stiffness.load(simd) * (distance - block.length.load(simd))
        };
        a.velocity = a.velocity + along * (pull * block.inverse_masses[0].load(simd));
        b.velocity = b.velocity - along * (pull * block.inverse_masses[1].load(simd));
        a.scatter(simd, state, &block.ids[0]);
        b.scatter(simd, state, &block.ids[1]);
    }
}
