//! A tree for things that have no proxies of their own: particles.

use jostle2d_geometry::internal::Course;
use jostle2d_math::{Aabb, Real, Vector};
use jostle2d_parallel::dispatch;
use jostle2d_parallel::lanes::Backend;

use super::{Along, Around, Tree, walk};

/// Numbered boxes, which are replaced all at once. Each search hands `visit` those within its reach, the nearest first, and
/// is answered how far to go on looking.
#[derive(Debug, Default)]
pub struct BoxTree {
    /// None until it is first filled, since even an empty tree takes memory.
    tree: Option<Tree>,
}

impl BoxTree {
    /// Takes these in place of what it held. It keeps its memory.
    pub fn fill(&mut self, boxes: &[Aabb]) {
        self.tree.get_or_insert_default().fill(boxes.len(), &|item| boxes[item as usize]);
    }

    /// Searches round a box. The reach must be finite.
    pub fn around(&self, backend: Backend, aabb: &Aabb, reach: Real, visit: &mut dyn FnMut(u32) -> Real) {
        let trees @ [_] = self.tree.as_slice() else { return };
        dispatch!(backend, simd => walk(trees, &Around::new(simd, aabb), reach, drop, visit));
    }

    /// Searches along a ray that carries a box of this half size.
    pub fn along(&self, backend: Backend, ray: &Course, half_size: Vector, visit: &mut dyn FnMut(u32) -> Real) {
        let trees @ [_] = self.tree.as_slice() else { return };
        dispatch!(backend, simd => walk(trees, &Along::new(simd, ray, half_size), ray.length, drop, visit));
    }
}
