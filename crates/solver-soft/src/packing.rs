//! Where the constraints of one batch lie in its blocks of lanes.

use jostle2d_base::persist;
use jostle2d_parallel::lanes::LANES;

/// The last colour takes what fits in no other, and holds one constraint to a block.
pub(crate) const COLORS: usize = 16;
pub(crate) const OVERFLOW: u8 = COLORS as u8 - 1;

/// Counts off the positions of a batch. A position is a block's index times eight, plus the lane.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Packing {
    end: u32,
}

persist!(Packing { end });

impl Packing {
    #[inline]
    fn stride(color: u8) -> u32 {
        if color == OVERFLOW { LANES as u32 } else { 1 }
    }

    #[inline]
    pub(crate) fn push(&mut self, color: u8) -> u32 {
        self.end += Self::stride(color);
        self.end - Self::stride(color)
    }

    #[inline]
    pub(crate) fn pop(&mut self, color: u8) -> u32 {
        self.end -= Self::stride(color);
        self.end
    }

    #[inline]
    pub(crate) fn blocks(self) -> usize {
        (self.end as usize).div_ceil(LANES)
    }

    #[inline]
    pub(crate) fn split(position: u32) -> (usize, usize) {
        (position as usize / LANES, position as usize % LANES)
    }

    pub(crate) fn fills(self, color: u8, blocks: usize) -> bool {
        self.end.is_multiple_of(Self::stride(color)) && self.blocks() == blocks
    }

    pub(crate) fn uses(self, color: u8, position: u32) -> bool {
        position < self.end && position.is_multiple_of(Self::stride(color))
    }
}

/// What a lane in use says of its constraint, and where it is within its home.
pub(crate) struct Lane {
    pub(crate) slot: u32,
    pub(crate) ids: [u32; 2],
    pub(crate) color: u8,
    pub(crate) batch: usize,
    pub(crate) position: u32,
}
