//! The seam is cut into bands of groups, so that one end of a large island can be solved before the other.

use std::ops::Range;

use jostle2d_math::state;

use super::Batches;

/// The first band has this many groups, which fit the cache together. Most worlds then have one seam, with full lanes.
const FIRST_BAND: usize = 16;

/// Groups in each later band. Some ten bands are being solved at a time, and they should fit the cache too.
const LATER_BAND: usize = 2;

#[derive(Debug, Default)]
pub(crate) struct Band {
    /// The constraints between two groups of which the earlier is in this band.
    pub(crate) seam: Batches,
    /// None of those reaches a band after this one.
    pub(crate) reach: usize,
}

state!(Band { seam, reach });

#[inline]
pub(super) fn band_of(group: usize) -> usize {
    group.checked_sub(FIRST_BAND).map_or(0, |later| 1 + later / LATER_BAND)
}

/// The groups in some bands, of `count` groups in all.
pub(crate) fn groups_of(bands: Range<usize>, count: usize) -> Range<usize> {
    let first_group = |band: usize| band.checked_sub(1).map_or(0, |later| FIRST_BAND + later * LATER_BAND).min(count);
    first_group(bands.start)..first_group(bands.end)
}
