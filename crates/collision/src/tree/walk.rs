//! Searches that go to the nearest boxes first, and stop looking past what they have found.

use std::hint::select_unpredictable;

use jostle2d_geometry::internal::Course;
use jostle2d_math::{Aabb, Real, Vector};
use jostle2d_parallel::lanes::{LANES, Simd, Wide, WideVector};

use super::{Node, NodeLane, Tree};

/// Stands in for one over zero. Its product with any coordinate is still finite.
const STEEP: Real = 1e18;

/// The bits of a key that hold a lane.
const LANE: u32 = LANES as u32 - 1;

/// How far each of a node's boxes is, or infinity.
pub(crate) trait Gauge<S: Simd> {
    fn distances(&self, node: &Node) -> Wide<S>;
}

/// Along a ray, for a box that is carried on it.
pub(crate) struct Along<S: Simd> {
    simd: S,
    inverse: Vector,
    front: WideVector<S>,
    back: WideVector<S>,
}

impl<S: Simd> Along<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, ray: &Course, half_size: Vector) -> Self {
        let steepness = |part: Real| (1.0 / part).clamp(-STEEP, STEEP);
        let inverse = Vector::new(steepness(ray.direction.x), steepness(ray.direction.y));
        let lead = Vector::new(half_size.x.copysign(inverse.x), half_size.y.copysign(inverse.y));
        Self { simd, inverse, front: splat(simd, ray.origin + lead), back: splat(simd, ray.origin - lead) }
    }
}

impl<S: Simd> Gauge<S> for Along<S> {
    #[inline(always)]
    fn distances(&self, node: &Node) -> Wide<S> {
        let Self { simd, inverse, front, back } = *self;
        // Picking the sides by the ray's signs, and not by size, keeps the empty lanes empty.
        let (near_x, far_x) = if inverse.x > 0.0 { (&node.low.x, &node.high.x) } else { (&node.high.x, &node.low.x) };
        let (near_y, far_y) = if inverse.y > 0.0 { (&node.low.y, &node.high.y) } else { (&node.high.y, &node.low.y) };
        let entry = ((near_x.load(simd) - front.x) * inverse.x).max((near_y.load(simd) - front.y) * inverse.y);
        let exit = ((far_x.load(simd) - back.x) * inverse.x).min((far_y.load(simd) - back.y) * inverse.y);
        let entry = entry.max(entry.constant(0.0));
        entry.le(exit).select(entry, entry.constant(Real::INFINITY))
    }
}

/// From a box.
#[derive(Clone, Copy)]
pub(crate) struct Around<S: Simd> {
    simd: S,
    low: WideVector<S>,
    high: WideVector<S>,
}

impl<S: Simd> Around<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, aabb: &Aabb) -> Self {
        Self { simd, low: splat(simd, aabb.min), high: splat(simd, aabb.max) }
    }
}

impl<S: Simd> Gauge<S> for Around<S> {
    #[inline(always)]
    fn distances(&self, node: &Node) -> Wide<S> {
        let (Self { simd, low, high }, zero) = (*self, Wide::splat(self.simd, 0.0));
        let (before, after) = (node.low.load(simd) - high, low - node.high.load(simd));
        let gap = WideVector { x: before.x.max(after.x).max(zero), y: before.y.max(after.y).max(zero) };
        // An endless box would otherwise reach the empty lanes too.
        let is_used = node.low.x.load(simd).le(node.high.x.load(simd));
        is_used.select(gap.dot(gap).sqrt(), zero.constant(Real::INFINITY))
    }
}

/// Hands `visit` the items of one tree or two within `limit`, which must be finite. It answers how far to go on looking.
///
/// The trees take turns by their next items' distances, so neither is searched beyond a hit in the other. An item is
/// `announced` as soon as it is next, so that its memory is fetched while the other tree is walked.
#[inline(always)]
pub(crate) fn walk<S: Simd>(
    trees: &[Tree],
    gauge: &impl Gauge<S>,
    mut limit: Real,
    announce: impl Fn(u32),
    visit: &mut dyn FnMut(u32) -> Real,
) {
    let (count, trees @ [first, last]) = (trees.len(), [&trees[0], &trees[trees.len() - 1]]);
    let mut starts = [&first.nodes[first.root], &last.nodes[last.root]];
    // The way down to where the search starts takes no sorting, and the processor can follow both trees at once.
    loop {
        let mut has_descended = false;
        for (node, tree) in starts.iter_mut().zip(trees) {
            let distances = gauge.distances(node);
            let around = distances.le(distances.constant(0.0)).bits();
            let descends = (around != 0) & !node.is_leaf;
            let child =
                select_unpredictable(descends, node.children[around.trailing_zeros() as usize % LANES], tree.root);
            *node = select_unpredictable(descends, &tree.nodes[child], *node);
            has_descended |= descends;
        }
        if !has_descended {
            break;
        }
    }
    let mut walks = [Walk::new(first, starts[0], gauge), Walk::new(last, starts[1], gauge)];
    for walk in &mut walks[..count] {
        walk.advance(gauge, limit, &announce);
    }
    loop {
        let walk = &mut walks[usize::from(walks[1].distance < walks[0].distance)];
        if walk.distance == Real::INFINITY {
            return;
        }
        if walk.distance <= limit {
            limit = visit(walk.item);
        }
        walk.advance(gauge, limit, &announce);
    }
}

/// A node whose children are being visited, nearest first. Sorting them would take branches that no processor can guess.
struct Walk<'a> {
    tree: &'a Tree,
    node: &'a Node,
    /// Each child's distance as bits, which are in the same order as the numbers, with its lane in the lowest three.
    keys: [u32; LANES],
    /// The keys below this have been visited.
    floor: u32,
    /// The next item, and how far its box is. That is infinity once there is none.
    item: u32,
    distance: Real,
}

impl<'a> Walk<'a> {
    #[inline(always)]
    fn new<S: Simd>(tree: &'a Tree, node: &'a Node, gauge: &impl Gauge<S>) -> Self {
        Self { tree, node, keys: keys_of(gauge.distances(node)), floor: 0, item: 0, distance: Real::INFINITY }
    }

    /// There is no stack: a parent's keys are quickly found again, and its child knows its own lane.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, gauge: &impl Gauge<S>, limit: Real, announce: impl Fn(u32)) {
        let (mut node, mut keys, mut floor) = (self.node, self.keys, self.floor);
        loop {
            // The visited keys wrap round, and become the largest.
            let key = floor.saturating_add(keys.iter().fold(u32::MAX, |least, key| least.min(key.wrapping_sub(floor))));
            // Once all have been visited, the key is all ones: not a number, and so within no limit.
            let (distance, child) = (Real::from_bits(key & !LANE), node.children[(key & LANE) as usize]);
            if distance <= limit && node.is_leaf {
                announce(child);
                return *self = Self { tree: self.tree, node, keys, floor: key + 1, item: child, distance };
            } else if distance <= limit {
                node = &self.tree.nodes[child];
                (keys, floor) = (keys_of(gauge.distances(node)), 0);
            } else if node.place == NodeLane::NOWHERE {
                return self.distance = Real::INFINITY;
            } else {
                let lane = node.place.lane();
                node = &self.tree.nodes[node.place.node()];
                keys = keys_of(gauge.distances(node));
                floor = keys[lane] + 1;
            }
        }
    }
}

#[inline(always)]
fn keys_of<S: Simd>(distances: Wide<S>) -> [u32; LANES] {
    let distances = distances.store();
    std::array::from_fn(|lane| distances[lane].to_bits() & !LANE | lane as u32)
}

#[inline(always)]
fn splat<S: Simd>(simd: S, vector: Vector) -> WideVector<S> {
    WideVector { x: Wide::splat(simd, vector.x), y: Wide::splat(simd, vector.y) }
}
