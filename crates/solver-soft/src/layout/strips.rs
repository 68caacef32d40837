//! The boundary is cut into strips of groups, so that one end of a large island can be solved before the other.

use std::ops::Range;

use jostle2d_base::state;

use super::Batches;

/// The first strip has this many groups, which fit the cache together. Most worlds then have one boundary, with full lanes.
const FIRST_STRIP: usize = 16;

/// Groups in each later strip. Some ten strips are being solved at a time, and they should fit the cache too.
const LATER_STRIP: usize = 2;

#[derive(Debug, Default)]
pub(crate) struct Strip {
    /// The constraints between two groups of which the earlier is in this strip.
    pub(crate) boundary: Batches,
    /// None of those reaches a strip after this one.
    pub(crate) reach: usize,
}

state!(Strip { boundary, reach });

#[inline]
pub(super) fn strip_of(group: usize) -> usize {
    group.checked_sub(FIRST_STRIP).map_or(0, |later| 1 + later / LATER_STRIP)
}

/// The groups in some strips, of `count` groups in all.
pub(crate) fn groups_of(strips: Range<usize>, count: usize) -> Range<usize> {
    let first_group =
        |strip: usize| strip.checked_sub(1).map_or(0, |later| FIRST_STRIP + later * LATER_STRIP).min(count);
    first_group(strips.start)..first_group(strips.end)
}
