//! Looks at one owner against the trees directly, for what its pairs cannot tell.

use jostle2d_geometry::internal::{Margins, Piece, Proximity, collide};
use jostle2d_math::{Aabb, Real, Vector, max};
use jostle2d_parallel::dispatch;

use super::{Mobility, Space, tree_of};
use crate::rules::Traits;

/// A fixed owner with more pieces than this has them looked up in the tree.
const MOST_TO_WALK: usize = 64;

impl Space {
    /// Hands `found` each moving owner with a piece less than `gap` from one of this owner's, once for each such pair.
    pub fn neighbors(&self, owner: u32, gap: Real, mut found: impl FnMut(u32)) {
        self.proxies_of(owner).for_each(|proxy| self.neighbors_of_piece(proxy, gap, &mut found));
    }

    /// As [`Space::neighbors`], for one piece.
    pub fn neighbors_of_piece(&self, proxy: u32, gap: Real, mut found: impl FnMut(u32)) {
        let (bounds, piece) = (&self.bounds[proxy as usize], &self.proxies[proxy].piece);
        let margins = Margins { contact: max(gap, 0.0), second_point: 0.0, graze: self.tolerances.graze };
        self.candidates(1, proxy, &bounds.padded, &mut |other| {
            let other_owner = self.bounds[other as usize].owner;
            let view = self.frames[bounds.owner as usize].view_of(&self.frames[other_owner as usize]);
            if matches!(collide(piece, &self.proxies[other].piece, &view, &margins), Proximity::Near(manifold) if manifold.gap() < gap) {
                found(other_owner);
            }
        });
    }

    /// Appends the proxies of a shape, in the order of their slots. `place` gives a box round it in the world.
    pub fn list_pieces(&self, owner: u32, shape: u32, place: impl FnOnce() -> Aabb, proxies: &mut Vec<u32>) {
        let mut visit = |proxy: u32| proxies.extend((self.proxies[proxy].shape == shape).then_some(proxy));
        if self.frames[owner as usize].mobility == Mobility::Fixed && self.proxies_of(owner).nth(MOST_TO_WALK).is_some()
        {
            self.each_in_tree(0, &place(), &mut visit);
        } else {
            self.proxies_of(owner).for_each(visit);
        }
        proxies.sort_unstable();
    }

    /// The proxy of a shape's piece that has exactly this centre.
    pub fn find_piece(&self, owner: u32, shape: u32, center: Vector) -> Option<u32> {
        self.find_at(owner, shape, center, |piece| piece.center() == center && !piece.is_interior())
    }

    /// The proxy of a grid's interior, if anything senses and so may need another look at it.
    pub fn find_interior(&self, owner: u32, shape: u32, inside: Vector) -> Option<u32> {
        (self.sensing_pieces > 0).then(|| self.find_at(owner, shape, inside, Piece::is_interior))?
    }

    fn find_at(&self, owner: u32, shape: u32, point: Vector, is_wanted: impl Fn(&Piece) -> bool) -> Option<u32> {
        let (frame, mut found) = (&self.frames[owner as usize], None);
        let place = frame.pose().to_world(point);
        self.each_in_tree(tree_of(frame.mobility), &Aabb::new(place, place), &mut |proxy| {
            if self.proxies[proxy].shape == shape && is_wanted(&self.proxies[proxy].piece) {
                found = Some(proxy);
            }
        });
        found
    }

    /// The proxies of a tree that overlap `aabb` and may collide with `proxy`.
    pub(super) fn candidates(&self, tree: usize, proxy: u32, aabb: &Aabb, found: &mut dyn FnMut(u32)) {
        let is_solid = |proxy: u32| !self.bounds[proxy as usize].traits.intersects(Traits::HOLLOW);
        if is_solid(proxy) {
            self.each_in_tree(tree, aabb, &mut |other| {
                if self.may_pair(proxy, other) && is_solid(other) {
                    found(other);
                }
            });
        }
    }

    pub(super) fn each_in_tree(&self, tree: usize, aabb: &Aabb, found: &mut dyn FnMut(u32)) {
        dispatch!(self.executor.backend(), simd => self.trees[tree].search(simd, aabb, &mut *found));
    }
}
