//! Runs the contact kernels over a group's batches.

use std::ops::Range;

use jostle2d_dynamics::Problem;
use jostle2d_dynamics::internal::coefficients;
use jostle2d_math::Real;
use jostle2d_parallel::internal::{LANES, Simd};

use super::kernels::{SoftLaw, Variant, Work};
use super::{Block, ContactBatches, Kind, VACANT_RADIUS};
use crate::bodies::{Bodies, Start};
use crate::layout::COLORS;
use crate::tuning::Tuning;

/// In N·s/m: a grip that does not creep.
const RIGID_GRIP: Real = 1e30;

/// The working copies of a group's blocks, in the order in which they are solved.
#[derive(Clone, Debug, Default)]
pub(crate) struct ContactWork {
    runs: Vec<Run>,
    single: Vec<Work<1>>,
    double: Vec<Work<2>>,
    soft: Vec<(Work<2>, SoftLaw)>,
}

#[derive(Clone, Debug)]
struct Run {
    kind: Kind,
    color: u8,
    blocks: Range<usize>,
}

/// Evaluates `$body` for each working block of a run, with the kernels' variant as a constant.
macro_rules! each_block {
    ($self:ident, $run:ident, |$index:pat_param, $work:ident, $variant:ident| $body:expr) => {
        match $run.kind {
            Kind::One => each_block!(@rigid $self.single, $run, true, $index, $work, $variant, $body),
            Kind::Two => each_block!(@rigid $self.double, $run, true, $index, $work, $variant, $body),
            Kind::GroundOne => each_block!(@rigid $self.single, $run, false, $index, $work, $variant, $body),
            Kind::GroundTwo => each_block!(@rigid $self.double, $run, false, $index, $work, $variant, $body),
            Kind::Soft => {
                for ($index, ($work, law)) in $self.soft[$run.blocks.clone()].iter_mut().enumerate() {
                    let $variant = Variant { a_moves: true, law: Some(law) };
                    $body;
                }
            }
        }
    };
    (@rigid $list:expr, $run:ident, $a_moves:literal, $index:pat_param, $work:ident, $variant:ident, $body:expr) => {
        for ($index, $work) in $list[$run.blocks.clone()].iter_mut().enumerate() {
            let $variant = Variant { a_moves: $a_moves, law: None };
            $body;
        }
    };
}

impl ContactWork {
    /// Makes room for these batches, and lists their runs.
    pub(crate) fn plan(&mut self, batches: &ContactBatches) {
        self.runs.clear();
        let mut used = [0; 3];
        for kinds in [&[Kind::One, Kind::Two, Kind::Soft][..], &[Kind::GroundOne, Kind::GroundTwo]] {
            for (color, &kind) in (0..COLORS as u8).flat_map(|color| kinds.iter().map(move |kind| (color, kind))) {
                let (count, used) = (batches.batch(color, kind).blocks.len(), &mut used[kind as usize % 3]);
                if count > 0 {
                    self.runs.push(Run { kind, color, blocks: *used..*used + count });
                    *used += count;
                }
            }
        }
        self.reserve(used);
    }

    /// Makes room for all that `other` has room for.
    pub(crate) fn grow_to(&mut self, other: &Self) {
        self.runs.reserve(other.runs.capacity().saturating_sub(self.runs.len()));
        self.reserve([other.single.len(), other.double.len(), other.soft.len()]);
    }

    fn reserve(&mut self, [single, double, soft]: [usize; 3]) {
        self.single.resize_with(single.max(self.single.len()), Default::default);
        self.double.resize_with(double.max(self.double.len()), Default::default);
        self.soft.resize_with(soft.max(self.soft.len()), Default::default);
    }

    #[inline(always)]
    pub(crate) fn begin<S: Simd>(
        &mut self,
        simd: S,
        batches: &ContactBatches,
        bodies: &mut Bodies<'_>,
        problem: &Problem<'_>,
        tuning: &Tuning,
    ) {
        for run in &self.runs {
            let blocks = &batches.batch(run.color, run.kind).blocks;
            if run.kind == Kind::Soft {
                let laws = self.soft[run.blocks.clone()].iter_mut().map(|(_, law)| law);
                laws.zip(blocks).for_each(|(law, block)| *law = soft_law(block, problem, tuning.h));
            }
            each_block!(self, run, |index, work, variant| {
                let (block, all) = (&blocks[index], problem.bodies.all);
                let starts = [Start::gather(simd, all, &block.bodies[0]), Start::gather(simd, all, &block.bodies[1])];
                work.begin(simd, variant, block, starts, bodies.velocity, tuning.h)
            });
        }
    }

    #[inline(always)]
    pub(crate) fn push<S: Simd>(&mut self, simd: S, bodies: &mut Bodies<'_>, tuning: &Tuning) {
        let velocity = &mut *bodies.velocity;
        for run in &self.runs {
            each_block!(self, run, |_, work, variant| work.push(simd, variant, velocity, tuning));
        }
    }

    #[inline(always)]
    pub(crate) fn relax<S: Simd>(&mut self, simd: S, bodies: &mut Bodies<'_>, tuning: &Tuning) {
        // Equal lengths let one bounds check serve both slices.
        let displacement = &bodies.displacement[..bodies.velocity.len()];
        let velocity = &mut *bodies.velocity;
        for run in &self.runs {
            each_block!(self, run, |_, work, variant| work.relax(simd, variant, velocity, displacement, tuning));
        }
    }

    #[inline(always)]
    pub(crate) fn end<S: Simd>(&mut self, simd: S, batches: &mut ContactBatches, tuning: &Tuning) {
        for run in &self.runs {
            let blocks = &mut batches.batch_mut(run.color, run.kind).blocks;
            each_block!(self, run, |index, work, _variant| work.end(simd, &mut blocks[index], tuning.inverse_h));
        }
    }
}

fn soft_law(block: &Block, problem: &Problem<'_>, h: Real) -> SoftLaw {
    let mut law = SoftLaw::default();
    for lane in 0..LANES {
        law.is_rigid[lane] = 1.0;
        if block.radii[0][lane] == VACANT_RADIUS {
            continue;
        }
        let contact = &problem.contacts[block.slots[lane]];
        let softness = problem.contact_softness[contact.softness as usize];
        let (normal, grip) = (coefficients(softness.normal, problem.dt), coefficients(softness.friction, problem.dt));
        for part in 0..2 {
            law.stiffness[part][lane] = h * normal[part];
            law.damping[part][lane] = h * normal[2 + part];
            law.grip[part][lane] = h * grip[2 + part];
        }
        if softness.friction.is_rigid() {
            law.grip[0][lane] = RIGID_GRIP;
        }
        law.is_rigid[lane] = Real::from(u8::from(softness.normal.is_rigid()));
        law.slip_target[lane] = contact.slip_target;
        law.second_gap[lane] = if contact.count == 2 { 0.0 } else { -VACANT_RADIUS };
    }
    law
}
