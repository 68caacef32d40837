//! Spatial queries. They read only the trees and the pieces, which every edit keeps up to date.

use jostle2d_base::NONE;
use jostle2d_geometry::Spot;
use jostle2d_geometry::internal::{Course, Manifold, Margins, Piece, Proximity, collide, placed};
use jostle2d_math::{Aabb, Pose, Position, Real, Vector, max, min};
use jostle2d_parallel::dispatch;
use jostle2d_parallel::lanes::Simd;

use super::sensing::Cells;
use super::{Frame, Space, tree_of};
use crate::Filter;
use crate::rules::Traits;
use crate::tree::{Along, Around, Gauge, Tree, walk};

/// Which pieces a query looks at.
#[derive(Clone, Copy)]
pub(crate) struct Sieve<'a> {
    pub(crate) mask: Option<u32>,
    pub(crate) filter: Option<Filter>,
    pub(crate) has_sensors: bool,
    pub(crate) excluded_owners: &'a [u32],
    pub(crate) accepts: Option<&'a dyn Fn(u32) -> bool>,
    pub(crate) cells: Cells<'a>,
}

/// Takes a shape with its owner, and a spot on it in the world, and answers how far the search should still look.
pub(crate) type Found<'a> = &'a mut dyn FnMut([u32; 2], Spot) -> Real;

impl Frame {
    /// A frame of the world, as seen from this one.
    #[inline]
    fn view_of_pose(&self, pose: &Pose) -> Pose {
        let back = self.rotation.inverse();
        Pose { position: back * (Position::from(pose.position) - self.position), rotation: back * pose.rotation }
    }
}

impl Space {
    /// The piece, its shape and owner, and that one's frame, if the query is to look at it.
    #[inline(always)]
    fn sifted(&self, proxy: u32, sieve: &Sieve<'_>) -> Option<(&Piece, [u32; 2], &Frame)> {
        // Most queries need nothing of the bounds, and are spared the wait for them.
        let (bounds, own, owner) = (|| &self.bounds[proxy as usize], &self.proxies[proxy], self.owners[proxy as usize]);
        let passes = sieve.mask.is_none_or(|mask| bounds().group & mask != 0)
            && sieve.filter.is_none_or(|filter| filter.collides_with(self.filter_of(proxy)))
            && (sieve.has_sensors || self.sensing_pieces == 0 || !bounds().traits.intersects(Traits::SENSING))
            && !sieve.excluded_owners.contains(&owner)
            && sieve.accepts.is_none_or(|accepts| accepts(own.shape));
        passes.then(|| (&own.piece, [own.shape, owner], &self.frames[owner as usize]))
    }

    pub(crate) fn cast_ray(&self, ray: &Course, sieve: &Sieve<'_>, found: Found<'_>) {
        let mut limit = ray.length;
        self.along(ray, Vector::zeros(), &mut |proxy| {
            if let Some((piece, shape, frame)) = self.sifted(proxy, sieve).filter(|(piece, ..)| !piece.is_interior()) {
                let back = frame.rotation.inverse();
                let origin = back * (Position::from(ray.origin) - frame.position);
                let seen = Course { origin, direction: back * ray.direction, length: limit, ..*ray };
                piece.cross(&seen, &|middle, normal| self.is_inner(proxy, middle, normal, sieve.cells), |spot| {
                    let point = ray.origin + ray.direction * spot.distance;
                    let mut spot = placed(spot, &frame.pose());
                    spot.point = point;
                    limit = min(found(shape, spot), limit);
                });
            }
            limit
        });
    }

    /// `way` starts from the origin, and `moving` from `pose`.
    pub(crate) fn cast_piece(&self, moving: &Piece, pose: &Pose, way: &Course, sieve: &Sieve<'_>, found: Found<'_>) {
        let (bounds, mut limit) = (moving.aabb(pose), way.length);
        self.along(&Course { origin: bounds.center(), ..*way }, bounds.size() * 0.5, &mut |proxy| {
            if let Some((piece, shape, frame)) = self.sifted(proxy, sieve).filter(|(piece, ..)| !piece.is_interior()) {
                let seen = Course { direction: frame.rotation.inverse() * way.direction, length: limit, ..*way };
                let is_inner = |middle, normal| self.is_inner(proxy, middle, normal, sieve.cells);
                if let Some(spot) = piece.catch(moving, &frame.view_of_pose(pose), &seen, &is_inner) {
                    limit = min(found(shape, placed(spot, &frame.pose())), limit);
                }
            }
            limit
        });
    }

    /// Finds the pieces whose gap to `probe` is at most `limit`.
    pub(crate) fn near_piece(&self, probe: &Piece, pose: &Pose, mut limit: Real, sieve: &Sieve<'_>, found: Found<'_>) {
        let (bounds, reach) = (probe.aabb(pose), limit);
        let mut visit = |proxy: u32| {
            if let Some((piece, shape, frame)) = self.sifted(proxy, sieve) {
                let view = frame.view_of_pose(pose);
                let center = view.to_world(probe.center());
                let spot = match piece.is_interior() {
                    false => Some(piece.separation(probe, &view)),
                    true => ((sieve.cells)(shape[0], center) && self.piece_at(proxy, center).is_none())
                        .then(|| piece.buried(center)),
                };
                if let Some(spot) = spot.filter(|spot| spot.distance <= limit) {
                    limit = min(found(shape, placed(spot, &frame.pose())), limit);
                }
            }
            // Boxes say nothing of how deep an overlap is.
            max(limit, 0.0)
        };
        self.around(&self.trees, &bounds, reach, &mut visit);
    }

    /// Hands `visit` the proxies within `reach` of a box, the nearest first. It answers how far to go on looking.
    pub(super) fn around(&self, trees: &[Tree], aabb: &Aabb, reach: Real, visit: &mut dyn FnMut(u32) -> Real) {
        dispatch!(self.executor.backend(), simd => self.walk(simd, trees, &Around::new(simd, aabb), reach, visit));
    }

    /// Likewise for those that a box of this half size may meet along a ray.
    fn along(&self, ray: &Course, half_size: Vector, visit: &mut dyn FnMut(u32) -> Real) {
        dispatch!(self.executor.backend(), simd => self.walk(simd, &self.trees, &Along::new(simd, ray, half_size), ray.length, visit));
    }

    #[inline(always)]
    fn walk<S: Simd>(
        &self,
        simd: S,
        trees: &[Tree],
        gauge: &impl Gauge<S>,
        limit: Real,
        visit: &mut dyn FnMut(u32) -> Real,
    ) {
        walk(
            trees,
            gauge,
            limit,
            #[inline(always)]
            |proxy| {
                simd.prefetch(self.proxies.slots().as_ptr().wrapping_add(proxy as usize));
                simd.prefetch(self.frames.as_ptr().wrapping_add(self.owners[proxy as usize] as usize));
            },
            visit,
        );
    }

    fn is_inner(&self, proxy: u32, middle: Vector, normal: Vector, cells: Cells<'_>) -> bool {
        let own = &self.proxies[proxy];
        own.piece.is_part() && {
            let probe = middle + normal * (0.1 * self.tolerances.touch + 4.0 * Real::EPSILON * middle.amax());
            cells(own.shape, probe) || self.piece_at(proxy, probe).is_some()
        }
    }

    /// Another piece of the same shape that holds this point of their frame.
    fn piece_at(&self, proxy: u32, point: Vector) -> Option<u32> {
        let (frame, mut found) = (&self.frames[self.bounds[proxy as usize].owner as usize], None);
        let place = frame.pose().to_world(point);
        self.each_in_tree(tree_of(frame.mobility), &Aabb::new(place, place), &mut |other| {
            let theirs = &self.proxies[other];
            if other != proxy
                && theirs.shape == self.proxies[proxy].shape
                && !theirs.piece.is_interior()
                && theirs.piece.separation(&Piece::disc(point, 0.0), &Pose::IDENTITY).distance <= 0.0
            {
                found = Some(other);
            }
        });
        found
    }

    /// Hands `found` each place where an owner now touches what it could collide with: the other shape and its own, the
    /// manifold with the pieces in that order, and the tag of their contact or [`NONE`].
    pub fn touches(&self, owner: u32, mut found: impl FnMut([u32; 2], &Manifold, u32)) {
        let graze = self.tolerances.graze;
        let margins = Margins { contact: graze, second_point: graze, graze };
        for proxy in self.proxies_of(owner) {
            let (own, mut others) = (&self.bounds[proxy as usize], Vec::new());
            (0..2).for_each(|tree| self.each_in_tree(tree, &own.padded, &mut |other| others.push(other)));
            others.sort_unstable();
            for other in others {
                let (theirs, proxies) = (&self.bounds[other as usize], [other, proxy]);
                if (own.traits | theirs.traits).intersects(Traits::SENSOR | Traits::INTERIOR)
                    || !self.may_pair(proxy, other)
                {
                    continue;
                }
                let view = self.frames[theirs.owner as usize].view_of(&self.frames[owner as usize]);
                let [a, b] = proxies.map(|proxy| &self.proxies[proxy]);
                let Proximity::Near(manifold) = collide(&a.piece, &b.piece, &view, &margins) else { continue };
                let pair = self.find_pair(proxy, other).map(|pair| &self.pairs[pair]);
                let tag = pair.map_or(NONE, |pair| pair.tag);
                if !pair.is_some_and(|pair| pair.is_vetoed)
                    && self.blocks(proxies, &manifold, &view, if tag == NONE { 0.0 } else { Real::MAX })
                    && !self.is_ghost(proxies, [theirs.owner, owner], &manifold, &view)
                {
                    found([a.shape, b.shape], &manifold, tag);
                }
            }
        }
    }
}
