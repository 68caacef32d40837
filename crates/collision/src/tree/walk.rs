//! Searches that go to the nearest boxes first, and stop looking past what they have found.

use jostle2d_geometry::internal::Course;
use jostle2d_math::{Aabb, Real, Vector};
use jostle2d_parallel::lanes::{LANES, Simd, Wide, WideVector};
use smallvec::SmallVec;

use super::{Node, Tree};

/// Stands in for one over zero. Its product with any coordinate is still finite.
const STEEP: Real = 1e18;

impl Tree {
    /// Hands `visit` the items that a box of this half size may meet along a ray. It answers how far to go on looking,
    /// and the last answer is returned.
    #[inline(always)]
    pub(crate) fn search_along<S: Simd>(
        &self,
        simd: S,
        ray: &Course,
        half_size: Vector,
        visit: &mut dyn FnMut(u32) -> Real,
    ) -> Real {
        let inverse = ray.direction.map(|part| (1.0 / part).clamp(-STEEP, STEEP));
        let lead = half_size.zip_map(&inverse, Real::copysign);
        let (front, back) = (splat(simd, ray.origin + lead), splat(simd, ray.origin - lead));
        self.walk(
            ray.length,
            visit,
            #[inline(always)]
            |node| {
                // Picking the sides by the ray's signs, and not by size, keeps the empty lanes empty.
                let (near_x, far_x) =
                    if inverse.x > 0.0 { (&node.low.x, &node.high.x) } else { (&node.high.x, &node.low.x) };
                let (near_y, far_y) =
                    if inverse.y > 0.0 { (&node.low.y, &node.high.y) } else { (&node.high.y, &node.low.y) };
                let entry = ((near_x.load(simd) - front.x) * inverse.x).max((near_y.load(simd) - front.y) * inverse.y);
                let exit = ((far_x.load(simd) - back.x) * inverse.x).min((far_y.load(simd) - back.y) * inverse.y);
                let entry = entry.max(entry.constant(0.0));
                entry.le(exit).select(entry, entry.constant(Real::INFINITY))
            },
        )
    }

    /// As [`Tree::search_along`], for the items within `reach` of a box.
    #[inline(always)]
    pub(crate) fn search_near<S: Simd>(
        &self,
        simd: S,
        aabb: &Aabb,
        reach: Real,
        visit: &mut dyn FnMut(u32) -> Real,
    ) -> Real {
        let (low, high, zero) = (splat(simd, aabb.min), splat(simd, aabb.max), Wide::splat(simd, 0.0));
        self.walk(
            reach,
            visit,
            #[inline(always)]
            |node| {
                let (before, after) = (node.low.load(simd) - high, low - node.high.load(simd));
                let gap = WideVector { x: before.x.max(after.x).max(zero), y: before.y.max(after.y).max(zero) };
                // An endless box would otherwise reach the empty lanes too.
                let is_used = node.low.x.load(simd).le(node.high.x.load(simd));
                is_used.select(gap.dot(gap).sqrt(), zero.constant(Real::INFINITY))
            },
        )
    }

    /// `limit` must be finite.
    #[inline(always)]
    fn walk<S: Simd>(
        &self,
        mut limit: Real,
        visit: &mut dyn FnMut(u32) -> Real,
        distances: impl Fn(&Node) -> Wide<S>,
    ) -> Real {
        let mut above = SmallVec::<[Level<'_>; 8]>::new();
        let mut level = Level::new(&self.nodes[self.root], distances(&self.nodes[self.root]));
        loop {
            match level.next_within(limit) {
                Some(item) if level.node.is_leaf => limit = visit(item),
                Some(child) => {
                    let node = &self.nodes[child];
                    above.push(std::mem::replace(&mut level, Level::new(node, distances(node))));
                }
                None => match above.pop() {
                    Some(parent) => level = parent,
                    None => return limit,
                },
            }
        }
    }
}

/// A node whose children are being visited, nearest first. Sorting them would take branches that no processor can guess.
struct Level<'a> {
    node: &'a Node,
    /// Each child's distance as bits, which are in the same order as the numbers, with its lane in the lowest three.
    keys: [u32; LANES],
    /// The keys below this have been visited.
    floor: u32,
}

impl<'a> Level<'a> {
    const LANE: u32 = LANES as u32 - 1;

    #[inline(always)]
    fn new<S: Simd>(node: &'a Node, distances: Wide<S>) -> Self {
        let distances = distances.store();
        Self { node, keys: std::array::from_fn(|lane| distances[lane].to_bits() & !Self::LANE | lane as u32), floor: 0 }
    }

    #[inline(always)]
    fn next_within(&mut self, limit: Real) -> Option<u32> {
        // The visited keys wrap round, and become the largest.
        let ahead = self.keys.iter().fold(u32::MAX, |least, key| least.min(key.wrapping_sub(self.floor)));
        let key = self.floor.saturating_add(ahead);
        self.floor = key.wrapping_add(1);
        // Once all have been visited, the key is all ones: not a number, and so within no limit.
        (Real::from_bits(key & !Self::LANE) <= limit).then(|| self.node.children[(key & Self::LANE) as usize])
    }
}

#[inline(always)]
fn splat<S: Simd>(simd: S, vector: Vector) -> WideVector<S> {
    WideVector { x: Wide::splat(simd, vector.x), y: Wide::splat(simd, vector.y) }
}
