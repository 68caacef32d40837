//! Checks batches of joints that were read from a file.

use jostle2d_parallel::lanes::LANES;

use super::{Batch, Head, JointBatches, Signature};
use crate::packing::Lane;

/// In one colour. A place has sixteen bits for its batch, and half of them are left for those to come.
const MOST_BATCHES: usize = 1 << 15;

impl JointBatches {
    /// Hands `used` each lane in use, with its bodies and its signature. Says whether all the others are blank.
    pub(crate) fn list_lanes(&self, mut used: impl FnMut(Lane, [u32; 2], &Signature)) -> bool {
        let Self { by_color } = self;
        (0..).zip(by_color).all(|(color, batches)| {
            batches.len() < MOST_BATCHES
                && (0..).zip(batches.iter()).all(|(batch, Batch { signature, heads, rows, packing })| {
                    let mut lanes = (0..).zip(heads.iter().flat_map(|head| (0..LANES).map(move |lane| (head, lane))));
                    packing.fills(color, heads.len())
                        && !signature.is_empty()
                        && heads.len().checked_mul(signature.len()) == Some(rows.len())
                        && lanes.all(|(position, (Head { slots, bodies, ids, is_used }, lane))| {
                            let [bodies, ids] = [bodies, ids].map(|sides| sides.map(|side| side[lane]));
                            if !packing.uses(color, position) {
                                return (slots[lane], bodies, ids, is_used[lane]) == (0, [0; 2], [0; 2], 0.0);
                            }
                            used(Lane { slot: slots[lane], ids, color, batch, position }, bodies, signature);
                            is_used[lane] == 1.0
                        })
                })
        })
    }
}
