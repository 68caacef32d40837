//! Runs the contact kernels over a group's batches.

use std::ops::Range;

use jostle2d_base::lengthen;
use jostle2d_dynamics::lanes::{ContactLanes, ContactSource, OUT_OF_REACH};
use jostle2d_dynamics::{Link, Overload, Problem};
use jostle2d_math::Real;
use jostle2d_parallel::lanes::{LANES, Simd};

use super::kernels::{SoftLaw, Variant, Work};
use super::{Block, ContactBatches, Kind};
use crate::bodies::{Bodies, Twist};
use crate::overloads::report;
use crate::packing::COLORS;
use crate::refinement::{BLURRING_SPEED, PRESSED, Squash};
use crate::trim::Trims;
use crate::tuning::Tuning;

/// In N·s/m: a grip that does not creep.
const RIGID_GRIP: Real = 1e30;

/// How many blocks ahead contacts are asked for: about as long as memory takes to answer.
const BLOCKS_AHEAD: usize = 2;

/// The working data of a group's blocks, in the order in which they are solved.
#[derive(Clone, Debug, Default)]
pub(crate) struct ContactWork {
    runs: Vec<Run>,
    single: Vec<Work<1, 0>>,
    double: Vec<Work<2, 1>>,
    soft: Vec<(Work<2, 1>, SoftLaw)>,
}

#[derive(Clone, Debug)]
struct Run {
    kind: Kind,
    color: u8,
    blocks: Range<usize>,
}

/// Evaluates `$body` for each block of a run and its working data, with the kernels' variant as a constant.
macro_rules! each_block {
    ($self:ident, $run:ident, $blocks:expr, |$block:pat_param, $work:ident, $variant:ident| $body:expr) => {
        let blocks = $blocks;
        match $run.kind {
            Kind::One => each_block!(@rigid $self.single, $run, blocks, true, $block, $work, $variant, $body),
            Kind::Two => each_block!(@rigid $self.double, $run, blocks, true, $block, $work, $variant, $body),
            Kind::GroundOne => each_block!(@rigid $self.single, $run, blocks, false, $block, $work, $variant, $body),
            Kind::GroundTwo => each_block!(@rigid $self.double, $run, blocks, false, $block, $work, $variant, $body),
            Kind::Soft => {
                for ($block, ($work, law)) in blocks.zip(&mut $self.soft[$run.blocks.clone()]) {
                    let $variant = Variant { a_moves: true, law: Some(law) };
                    $body;
                }
            }
        }
    };
    (@rigid $list:expr, $run:ident, $blocks:ident, $a_moves:literal, $block:pat_param, $work:ident, $variant:ident, $body:expr) => {
        for ($block, $work) in $blocks.zip(&mut $list[$run.blocks.clone()]) {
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
        lengthen(&mut self.single, single);
        lengthen(&mut self.double, double);
        lengthen(&mut self.soft, soft);
    }

    #[inline(always)]
    pub(crate) fn begin<S: Simd>(
        &mut self,
        simd: S,
        batches: &mut ContactBatches,
        bodies: &mut Bodies<'_>,
        problem: &Problem<'_>,
        trims: Option<Trims<'_>>,
        tuning: &Tuning,
    ) {
        let source = ContactSource::of(problem);
        let ask_for = |blocks: &[Block]| {
            for &slot in blocks.iter().flat_map(|block| &block.slots) {
                simd.prefetch(source.get(slot));
            }
        };
        for run in &self.runs {
            let blocks = &mut batches.batch_mut(run.color, run.kind).blocks[..];
            if run.kind == Kind::Soft {
                let laws = self.soft[run.blocks.clone()].iter_mut().map(|(_, law)| law);
                laws.zip(&*blocks).for_each(|(law, block)| *law = soft_law(block, problem, tuning.h));
            }
            ask_for(&blocks[..BLOCKS_AHEAD.min(blocks.len())]);
            each_block!(self, run, 0..blocks.len(), |index, work, variant| {
                ask_for(blocks.get(index + BLOCKS_AHEAD..=index + BLOCKS_AHEAD).unwrap_or_default());
                let mut lanes = ContactLanes::gather(simd, &source, &blocks[index].slots, work.may_be_radial(variant));
                if let Some(trims) = trims {
                    trims.weigh_down(simd, &mut lanes.bodies, &lanes.slots);
                }
                work.begin(simd, variant, &mut blocks[index], &lanes, bodies.velocity)
            });
        }
    }

    #[inline(always)]
    pub(crate) fn push<S: Simd>(
        &mut self,
        simd: S,
        batches: &mut ContactBatches,
        bodies: &mut Bodies<'_>,
        tuning: &Tuning,
    ) {
        let velocity = &mut *bodies.velocity;
        for run in &self.runs {
            let blocks = batches.batch_mut(run.color, run.kind).blocks.iter_mut();
            each_block!(self, run, blocks, |block, work, variant| work.push(simd, variant, block, velocity, tuning));
        }
    }

    #[inline(always)]
    pub(crate) fn relax<S: Simd>(
        &mut self,
        simd: S,
        batches: &mut ContactBatches,
        bodies: &mut Bodies<'_>,
        tuning: &Tuning,
    ) {
        // Equal lengths let one bounds check serve both slices.
        let displacement = &bodies.displacement[..bodies.velocity.len()];
        let velocity = &mut *bodies.velocity;
        for run in &self.runs {
            let blocks = batches.batch_mut(run.color, run.kind).blocks.iter_mut();
            each_block!(self, run, blocks, |block, work, variant| {
                work.relax(simd, variant, block, velocity, displacement, tuning)
            });
        }
    }

    /// Only rigid contacts between bodies count. Those with the ground are few, and four times as stiff.
    #[inline(always)]
    pub(crate) fn count_squashed<S: Simd>(
        &mut self,
        simd: S,
        batches: &ContactBatches,
        bodies: &Bodies<'_>,
        tolerance: Real,
        tuning: &Tuning,
    ) -> Squash {
        let (mut found, per_speed) = (Squash::default(), tuning.meters_per_unit / BLURRING_SPEED);
        for run in self.runs.iter().filter(|run| matches!(run.kind, Kind::One | Kind::Two)) {
            each_block!(self, run, batches.batch(run.color, run.kind).blocks.iter(), |block, work, _variant| {
                let (sag, span) = work.sag_and_span(simd, block, tuning);
                if !sag.gt(span * (PRESSED * tolerance)).any() {
                    continue;
                }
                let velocity = Twist::gather(simd, bodies.velocity, &block.ids[1]).linear;
                let most = span * tolerance * (velocity.dot(velocity) * (per_speed * per_speed) + 1.0);
                found.squashed += sag.gt(most).bits().count_ones() as usize;
                found.pressed += sag.gt(most * PRESSED).bits().count_ones() as usize;
            });
        }
        found
    }

    #[inline(always)]
    pub(crate) fn find_overloads<S: Simd>(
        &mut self,
        simd: S,
        batches: &ContactBatches,
        problem: &Problem<'_>,
        tuning: &Tuning,
        found: &mut Vec<Overload>,
    ) {
        for run in &self.runs {
            each_block!(self, run, batches.batch(run.color, run.kind).blocks.iter(), |block, work, _variant| {
                let give = work.added_give(simd, block, tuning) * tuning.meters_per_unit;
                let link = |lane: usize| (Link::Contact(block.slots[lane]), problem.contacts[block.slots[lane]].bodies);
                report(give, &work.masses, link, found)
            });
        }
    }
}

fn soft_law(block: &Block, problem: &Problem<'_>, h: Real) -> SoftLaw {
    let mut law = SoftLaw::default();
    for lane in 0..LANES {
        law.is_rigid[lane] = 1.0;
        let Some(contact) = problem.contacts.all.get(block.slots[lane] as usize) else { continue };
        let softness = problem.contact_softness[contact.softness as usize];
        let (normal, grip) = (softness.normal.coefficients(problem.dt), softness.friction.coefficients(problem.dt));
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
        law.second_gap[lane] = if contact.count == 2 { 0.0 } else { OUT_OF_REACH };
    }
    law
}
