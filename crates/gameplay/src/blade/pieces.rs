//! Finds which fragments hold together.

use jostle2d_base::Result;
use jostle2d_dynamics::Islands;
use jostle2d_math::{Real, Vector, cross, max, min};

use super::fragments::{Cut, Fragment};
use super::weigh;
use crate::outline::{convex_parts, edges};

/// Sorts fragments into pieces, the heaviest first.
pub(super) fn gather(fragments: Vec<Fragment>, cut: &Cut) -> Result<Vec<Vec<Fragment>>> {
    let (solid, riders): (Vec<_>, Vec<_>) = fragments.into_iter().partition(|fragment| fragment.mass.mass > 0.0);
    // What holds together now, and what did so by touching before the cut.
    let (mut after, mut before) = (Islands::default(), Islands::default());
    [&mut after, &mut before].into_iter().for_each(|islands| islands.reset(solid.len()));
    let bounds: Vec<_> =
        solid.iter().map(|fragment| fragment.geometry.aabb(fragment.offset).padded(cut.tolerance)).collect();
    let mut pairs: Vec<_> = (0..solid.len()).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
    let centers = |(a, b): (usize, usize)| [solid[a].mass.center, solid[b].mass.center];

    for &(a, b) in pairs.iter().filter(|&&(a, b)| bounds[a].overlaps(&bounds[b])) {
        let patches =
            solid[a].geometry.contacts(solid[a].offset, &solid[b].geometry, solid[b].offset, cut.tolerance)?;
        for point in patches.iter().flat_map(|patch| patch.points()).filter(|point| point.gap <= cut.tolerance) {
            before.join([a as u32, b as u32]);
            if !cut.severs([&solid[a], &solid[b]], point.position) {
                after.join([a as u32, b as u32]);
            }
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

    let mut pieces: Vec<Vec<Fragment>> = solid.iter().map(|_| Vec::new()).collect();
    for (index, fragment) in solid.into_iter().enumerate() {
        pieces[after.of(index as u32) as usize].push(fragment);
    }
    pieces.retain(|piece| !piece.is_empty());
    pieces.sort_by(|a, b| weigh(b).mass.total_cmp(&weigh(a).mass));
    for rider in riders {
        let nearest = nearest(&pieces, rider.geometry.aabb(rider.offset).center());
        if let Some(piece) = pieces.get_mut(nearest) {
            piece.push(rider);
        }
    }
    Ok(pieces)
}

/// The index of the piece that holds a point, or is nearest to it.
pub(super) fn nearest(pieces: &[Vec<Fragment>], point: Vector) -> usize {
    // How far the point is beyond the farthest edge of a convex part. That is negative inside.
    let gap = |fragment: &Fragment| {
        let mut least = Real::MAX;
        convex_parts(&fragment.geometry, fragment.offset, |part| {
            least = min(least, edges(&part).map(|(a, b)| cross(point - a, (b - a).normalize())).fold(Real::MIN, max));
        });
        least
    };
    let gaps = pieces
        .iter()
        .map(|piece| piece.iter().filter(|fragment| fragment.mass.mass > 0.0).map(gap).fold(Real::MAX, min));
    gaps.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}
