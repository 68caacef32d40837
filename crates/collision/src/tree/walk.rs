//! Searches that go to the nearest boxes first, and stop looking past what they have found.

use jostle2d_geometry::internal::Course;
use jostle2d_math::{Aabb, Real, Vector};
use jostle2d_parallel::internal::{LANES, Simd, Wide, WideVector};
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
            simd,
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
            simd,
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
        simd: S,
        mut limit: Real,
        visit: &mut dyn FnMut(u32) -> Real,
        distances: impl Fn(&Node) -> Wide<S>,
    ) -> Real {
        let mut pending = SmallVec::<[(Real, u32); 64]>::new();
        pending.push((0.0, self.root));
        while let Some((distance, slot)) = pending.pop() {
            if distance > limit {
                continue;
            }
            let (node, first) = (&self.nodes[slot], pending.len());
            let distances = distances(node);
            let (mut hits, distances) = (distances.le(Wide::splat(simd, limit)).bits(), distances.store());
            while hits != 0 {
                let lane = hits.trailing_zeros() as usize % LANES;
                hits &= hits - 1;
                // The nearest ends up on top.
                pending.push((distances[lane], node.children[lane]));
                let new = &mut pending[first..];
                for index in (1..new.len()).rev() {
                    if new[index - 1].0 >= new[index].0 {
                        break;
                    }
                    new.swap(index - 1, index);
                }
            }
            if node.is_leaf {
                for &(distance, item) in pending[first..].iter().rev() {
                    if distance <= limit {
                        limit = visit(item);
                    }
                }
                pending.truncate(first);
            }
        }
        limit
    }
}

#[inline(always)]
fn splat<S: Simd>(simd: S, vector: Vector) -> WideVector<S> {
    WideVector { x: Wide::splat(simd, vector.x), y: Wide::splat(simd, vector.y) }
}
