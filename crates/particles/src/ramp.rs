//! Conditions that fade, so that nothing jumps at a threshold.

use jostle2d_math::{Real, max, min};

/// Zero at the first of two values and beyond it, and one at the second and beyond that.
#[inline]
pub(crate) fn ramp(value: Real, [from, to]: [Real; 2]) -> Real {
    min(max((value - from) / (to - from), 0.0), 1.0)
}
