//! Counts where outlines cross. Filling them takes memory for each place, and n edges may have n² / 2 of them.

use std::collections::HashSet;

use jostle2d_base::{Result, require};
use jostle2d_math::Real;
use parry2d::bounding_volume::Aabb;
use parry2d::partitioning::{Bvh, BvhBuildStrategy};

use crate::drawing::GridPoint;
use crate::parry::Vec2;

/// Far more than any drawing has. It keeps a short scribble from asking for gigabytes.
const MOST_CROSSINGS: usize = 1_000_000;

/// How many edges in a row share a leaf of the tree. Testing them in pairs is quicker than a tree of single edges.
const RUN: usize = 16;

/// Its ends, in ascending order.
type Edge = [GridPoint; 2];

/// The pairs of edges of which one cuts the other. An edge that is drawn again counts once.
pub(super) fn count(rings: &[Vec<GridPoint>]) -> Result<usize> {
    let mut seen = HashSet::with_capacity(rings.iter().map(Vec::len).sum());
    let new_edges = |ring: &Vec<GridPoint>| {
        let edges = ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&a, &b)| [a.min(b), a.max(b)]);
        edges.filter(|&[a, b]| seen.insert([a.x, a.y, b.x, b.y])).collect()
    };
    let edges: Vec<Vec<Edge>> = rings.iter().map(new_edges).collect();
    let runs: Vec<_> = edges.iter().flat_map(|ring| ring.chunks(RUN)).collect();
    let corner = |point: &GridPoint| Vec2::new(point.x as Real, point.y as Real);
    let boxes: Vec<_> = runs.iter().map(|run| Aabb::from_points(run.as_flattened().iter().map(corner))).collect();
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);

    let cuts = |edge: Edge, others: &[Edge]| others.iter().filter(|&&other| one_cuts_the_other(edge, other)).count();
    let mut count = 0;
    for (index, (run, bounds)) in runs.iter().zip(&boxes).enumerate() {
        count += (0..run.len()).map(|edge| cuts(run[edge], &run[..edge])).sum::<usize>();
        for later in tree.intersect_aabb(bounds).map(|other| other as usize).filter(|&other| other > index) {
            count += run.iter().map(|&edge| cuts(edge, runs[later])).sum::<usize>();
        }
        require(count <= MOST_CROSSINGS, "SVG path data", "must have at most 1,000,000 crossings")?;
    }
    Ok(count)
}

/// Whether they cross, or an end of one lies between the ends of the other.
#[inline]
fn one_cuts_the_other(first: Edge, second: Edge) -> bool {
    let is_before = |[a, b]: Edge, [c, d]: Edge| b.x < c.x || a.y.max(b.y) < c.y.min(d.y);
    if is_before(first, second) || is_before(second, first) {
        return false;
    }
    let side = |[a, b]: Edge, point: GridPoint| (b - a).cross_product(point - a).signum();
    let straddles = |edge: Edge, [a, b]: Edge| side(edge, a) * side(edge, b) < 0;
    let ends_on =
        |edge: Edge, other: Edge| other.iter().any(|&end| edge[0] < end && end < edge[1] && side(edge, end) == 0);
    (straddles(first, second) && straddles(second, first)) || ends_on(first, second) || ends_on(second, first)
}
