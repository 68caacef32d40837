//! Checks batches of contacts that were read from a file.

use jostle2d_base::NONE;
use jostle2d_parallel::lanes::LANES;

use super::{Batch, Block, ContactBatches};
use crate::packing::Lane;

impl ContactBatches {
    /// Hands `used` each lane in use, with its batch's kind as a number. Says whether all the others are blank.
    pub(crate) fn list_lanes(&self, mut used: impl FnMut(Lane)) -> bool {
        let Self { batches } = self;
        (0..).zip(batches).all(|(color, batches)| {
            (0..).zip(batches).all(|(batch, Batch { blocks, packing })| {
                let mut lanes = (0..).zip(blocks.iter().flat_map(|block| (0..LANES).map(move |lane| (block, lane))));
                packing.fills(color, blocks.len())
                    && lanes.all(|(position, (block, lane))| {
                        let Block { slots, ids, normal_impulses: _, friction_impulse: _, total_impulse: _ } = block;
                        let (slot, ids) = (slots[lane], ids.map(|side| side[lane]));
                        let is_used = packing.uses(color, position);
                        if is_used {
                            used(Lane { slot, ids, color, batch, position });
                        }
                        is_used || (slot, ids) == (NONE, [0; 2])
                    })
            })
        })
    }
}
