//! The pieces that push, for things that have no proxies of their own: particles.

use jostle2d_geometry::internal::Piece;
use jostle2d_math::{Aabb, Vector};

use super::{Space, tree_of};
use crate::Filter;
use crate::rules::Traits;

impl Space {
    /// Hands `found` the solid proxies whose boxes overlap `aabb`, each with a box that also holds its way through the
    /// coming step. It stops when that answers no, and then says no itself. The order means nothing.
    ///
    /// A [hasty](Space::list_hasty) proxy can be missed.
    pub fn solids_in(
        &self,
        aabb: &Aabb,
        filter: Filter,
        moving_only: bool,
        found: &mut dyn FnMut(u32, Aabb) -> bool,
    ) -> bool {
        let mut goes_on = true;
        self.around(&self.trees[usize::from(moving_only)..], aabb, 0.0, &mut |proxy| {
            goes_on = self.solid_way(proxy, filter).is_none_or(|way| found(proxy, way));
            if goes_on { 0.0 } else { -1.0 }
        });
        goes_on
    }

    /// Hands `found` the proxies that only note overlaps with this filter, and may be in a box during the coming step, and
    /// whether each is a sensor's. One may come twice.
    pub fn sensors_in(
        &self,
        aabb: &Aabb,
        filter: Filter,
        hasty: &[(u32, [Aabb; 2])],
        found: &mut dyn FnMut(u32, bool),
    ) {
        let mut visit = |proxy: u32| {
            let traits = self.bounds[proxy as usize].traits;
            let senses = traits.intersects(Traits::SENSING) && !traits.contains(Traits::INTERIOR);
            if senses && filter.collides_with(self.filter_of(proxy)) {
                found(proxy, traits.contains(Traits::SENSOR));
            }
            0.0
        };
        if self.sensing_pieces > 0 {
            self.around(&self.trees, aabb, 0.0, &mut visit);
            hasty.iter().filter(|(_, [_, way])| way.overlaps(aabb)).for_each(|&(proxy, _)| _ = visit(proxy));
        }
    }

    /// A box that holds a proxy throughout the coming step, if it is solid to this filter.
    pub fn solid_way(&self, proxy: u32, filter: Filter) -> Option<Aabb> {
        let bounds = &self.bounds[proxy as usize];
        let is_solid = !bounds.traits.intersects(Traits::HOLLOW) && filter.collides_with(self.filter_of(proxy));
        is_solid.then(|| if tree_of(bounds.mobility) == 0 { bounds.padded } else { bounds.padded.union(&bounds.swept) })
    }

    /// Appends the proxies that may leave their boxes in the coming step, with those boxes and their ways.
    pub fn list_hasty(&self, hasty: &mut Vec<(u32, [Aabb; 2])>) {
        let fast = self.awake.iter().filter(|&owner| {
            let frame = &self.frames[owner as usize];
            frame.slack < frame.travel
        });
        for proxy in fast.flat_map(|owner| self.proxies_of(owner)) {
            let bounds = &self.bounds[proxy as usize];
            hasty.extend((!bounds.padded.contains(&bounds.swept)).then_some((proxy, [bounds.padded, bounds.swept])));
        }
    }

    /// A proxy's piece, and its owner.
    #[inline]
    pub fn piece_of(&self, proxy: u32) -> (&Piece, u32) {
        (&self.proxies[proxy].piece, self.bounds[proxy as usize].owner)
    }

    /// A proxy's shape, and if it is one-way, the side that it blocks from.
    pub fn shape_of(&self, proxy: u32) -> (u32, Option<Vector>) {
        let is_one_way = self.bounds[proxy as usize].traits.contains(Traits::ONE_WAY);
        (self.proxies[proxy].shape, is_one_way.then_some(self.quirks[proxy].blocked_side))
    }

    /// A box round all of an owner's pieces.
    pub fn bounds_of(&self, owner: u32) -> Aabb {
        self.proxies_of(owner).fold(Aabb::EMPTY, |all, proxy| all.union(&self.bounds[proxy as usize].padded))
    }
}
