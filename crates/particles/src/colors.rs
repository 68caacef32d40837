//! Deals pairs of points into blocks of eight, of which no two share a point. A kernel can solve those at once.

use jostle2d_parallel::lanes::LANES;

/// One index for each lane.
pub(crate) type Indices = [u32; LANES];

/// The bits of a point's mask. A pair that finds them all taken gets a block to itself.
const COLORS: usize = 32;

#[derive(Debug, Default)]
pub(crate) struct Dealer {
    /// For each point: a bit for each colour that one of its pairs has. It is all zeros between deals.
    taken: Vec<u32>,
    colors: Vec<u8>,
}

impl Dealer {
    /// Colours pairs of points below `bound`. Returns how many blocks they fill, and each pair's block and lane.
    pub(crate) fn deal(
        &mut self,
        pairs: &[[u32; 2]],
        bound: usize,
    ) -> (usize, impl Iterator<Item = (usize, usize)> + '_) {
        self.taken.resize(self.taken.len().max(bound), 0);
        let (taken, mut counts) = (&mut self.taken[..], [0; COLORS + 1]);
        self.colors.clear();
        self.colors.extend(pairs.iter().map(|&[a, b]| {
            let used = taken[a as usize] | taken[b as usize];
            let bit = !used & used.wrapping_add(1);
            taken[a as usize] |= bit;
            taken[b as usize] |= bit;
            counts[used.trailing_ones() as usize] += 1;
            used.trailing_ones() as u8
        }));
        if pairs.len() < bound {
            pairs.as_flattened().iter().for_each(|&point| taken[point as usize] = 0);
        } else {
            taken[..bound].fill(0);
        }
        // A colour's blocks lie together, so that the processor can work on several at a time.
        let (mut next, mut lanes) = ([0; COLORS + 1], 0);
        for color in 0..COLORS {
            next[color] = lanes;
            lanes += usize::next_multiple_of(counts[color], LANES);
        }
        next[COLORS] = lanes;
        let points = self.colors.iter().map(move |&color| {
            let lane = next[usize::from(color)];
            next[usize::from(color)] += if usize::from(color) == COLORS { LANES } else { 1 };
            (lane / LANES, lane % LANES)
        });
        (lanes / LANES + counts[COLORS], points)
    }
}
