//! Picks out the constraints whose load is growing fast, for a partner that may take them over.

use jostle2d_base::append;
use jostle2d_dynamics::{Link, Overload};
use jostle2d_math::Real;
use jostle2d_parallel::lanes::{LANES, Simd, Wide};

use crate::bodies::TwistLanes;
use crate::tuning::Tuning;

/// By how much an impulse has grown over the step, from that of the last sub-step and the sum of all. With one
/// sub-step there is nothing to compare, so all of it counts.
#[inline(always)]
pub(crate) fn growth<S: Simd>(last: Wide<S>, total: Wide<S>, tuning: &Tuning) -> Wide<S> {
    let earlier = (tuning.substeps - 1) as Real;
    // Those before the last have their mean at the middle of the step.
    if earlier > 0.0 { (last - (total - last) * (1.0 / earlier)) * 2.0 } else { last }
}

/// Lists the lanes that give enough. An unused lane has no impulse, and so is never among them.
#[inline(always)]
pub(crate) fn report<S: Simd>(
    give: Wide<S>,
    masses: &[TwistLanes; 2],
    link: impl Fn(usize) -> (Link, [u32; 2]),
    found: &mut Vec<Overload>,
) {
    let mut lanes = give.gt(give.constant(Overload::LEAST)).bits();
    while lanes != 0 {
        let lane = lanes.trailing_zeros() as usize % LANES;
        lanes &= lanes - 1;
        let ((link, bodies), inverse) = (link(lane), |side: usize| masses[side].linear.get(lane).max());
        append(found, Overload::new(link, bodies, [inverse(0), inverse(1)], give.store()[lane]));
    }
}
