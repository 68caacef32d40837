//! Finds which fragments hold together.

use jostle2d_base::Result;
use jostle2d_dynamics::Islands;

use super::cut::Cut;
use crate::destruction::fragment::{Fragment, sort_into_pieces, touches};

/// Sorts fragments into pieces, the heaviest first.
pub(super) fn gather(fragments: Vec<Fragment>, cut: &Cut) -> Result<Vec<Vec<Fragment>>> {
    let (solid, riders): (Vec<_>, Vec<_>) = fragments.into_iter().partition(|fragment| fragment.mass.mass > 0.0);
    // What holds together now, and what did so by touching before the cut.
    let (mut after, mut before) = (Islands::default(), Islands::default());
    [&mut after, &mut before].into_iter().for_each(|islands| islands.reset(solid.len()));
    let mut pairs: Vec<_> = (0..solid.len()).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
    let centers = |(a, b): (usize, usize)| [solid[a].mass.center, solid[b].mass.center];

    for ([a, b], point) in touches(&solid, cut.tolerance)? {
        before.join([a as u32, b as u32]);
        if !cut.severs([&solid[a], &solid[b]], point) {
            after.join([a as u32, b as u32]);
        }
    }
    // The shapes of a compound need not touch. Those that never did stay with their nearest neighbours.
    let distance = |&pair: &(usize, usize)| (centers(pair)[0] - centers(pair)[1]).norm_squared();
    pairs.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    for (a, b) in pairs {
        if !cut.separates(centers((a, b))) && before.of(a as u32) != before.of(b as u32) {
            before.join([a as u32, b as u32]);
            after.join([a as u32, b as u32]);
        }
    }
    Ok(sort_into_pieces(solid, |index| after.of(index as u32) as usize, riders))
}
