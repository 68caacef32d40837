//! Drops ghost collisions: the contacts that exist only because a surface is made of several pieces.
//!
//! Where two tiles meet, each has a corner and a side that the ground as a whole does not. A ball or a box that is
//! given a contact with those trips. So a contact is held against the pieces around it: those of the same owner, and
//! for a fixed piece all fixed ones. Nothing is stored, so tiles can come and go.

use jostle2d_geometry::internal::{Manifold, Margins, Piece, Proximity, collide};
use jostle2d_math::{Aabb, Pose, Real, Vector, cross, max, min, perp};

use super::{Marks, Mobility, Space, tree_of};
use crate::rules::Traits;

/// An owner with more pieces than this has its neighbours looked up in the tree.
const MOST_TO_WALK: usize = 8;

/// As a multiple of the graze margin. Anything deeper needs pushing out, whichever way.
const DEEPEST_GHOST: Real = 4.0;

impl Space {
    /// Whether either piece's part in this manifold is covered by a neighbour. `view` places the second frame in the first.
    #[inline(always)]
    pub(super) fn is_ghost(&self, proxies: [u32; 2], owners: [u32; 2], manifold: &Manifold, view: &Pose) -> bool {
        let may_have_neighbors = |side: usize| {
            let frame = &self.frames[owners[side] as usize];
            frame.mobility == Mobility::Fixed || frame.marks.contains(Marks::IS_COMPOUND)
        };
        // With no graze margin, the caller wants every contact as it is.
        self.tolerances.graze > 0.0
            && manifold.gap() > -DEEPEST_GHOST * self.tolerances.graze
            && ((may_have_neighbors(0) && self.is_covered(proxies, !manifold.flipped, manifold, view))
                || (may_have_neighbors(1)
                    && self.is_covered([proxies[1], proxies[0]], manifold.flipped, manifold, &view.inverse())))
    }

    /// `view` places the frame of `visitor` in that of `proxy`.
    #[inline(never)]
    fn is_covered(&self, [proxy, visitor]: [u32; 2], is_reference: bool, manifold: &Manifold, view: &Pose) -> bool {
        if self.proxies[proxy].piece.is_plane() {
            return false;
        }
        let touch = self.tolerances.touch;
        let normal = if is_reference { manifold.normal } else { view.rotation * -manifold.normal };
        let on_outline = |index: usize| match is_reference {
            true => view.to_world(manifold.points[index]) - normal * (manifold.gaps[index] + manifold.radii[1]),
            false => manifold.points[index] + normal * manifold.radii[1],
        };
        let points = [on_outline(0), on_outline(1)];
        if is_reference && !manifold.radial {
            // A face is covered if what lies just before it is solid. At a face's very end, that tells nothing.
            let mut middle = (points[0] + points[1]) * 0.5;
            if let Some(face) = self.proxies[proxy].piece.edge_facing(normal) {
                let [before, after] = face.map(|end| cross(normal, end - middle));
                middle += perp(normal) * min(max(before + 2.0 * touch, 0.0), max(after - 2.0 * touch, before));
            }
            let probe = middle + normal * (2.0 * touch);
            return self.any_neighbor([proxy, visitor], probe, None, |piece, seen| {
                height_above(piece, seen.to_world(probe), 0.0) < -touch
                    || lies_on(piece, seen.to_world(middle), seen.rotation * normal, touch)
            });
        }
        // A corner is covered if a piece that meets it reaches farther along the normal. That piece has the real contact.
        let is_nearest = |&index: &usize| manifold.gaps[index] <= manifold.gap() + touch;
        (0..usize::from(manifold.count)).filter(is_nearest).all(|index| {
            self.any_neighbor([proxy, visitor], points[index], Some(normal), |piece, seen| {
                let (corner, normal) = (seen.to_world(points[index]), seen.rotation * normal);
                piece.reach_along(normal) - normal.dot(&corner) > 0.1 * touch
                    && height_above(piece, corner, touch) <= touch
            })
        })
    }

    /// Whether some other piece near `point` passes. It comes with the frame of `proxy` as seen from its own.
    ///
    /// A one-way piece covers only a corner whose `normal` it pushes along, and one that may be vetoed covers nothing.
    fn any_neighbor(
        &self,
        [proxy, visitor]: [u32; 2],
        point: Vector,
        normal: Option<Vector>,
        passes: impl Fn(&Piece, &Pose) -> bool,
    ) -> bool {
        let passes = |other: u32, seen: &Pose| {
            let traits = self.bounds[other as usize].traits;
            let is_firm = !traits.intersects(Traits::ONE_WAY | Traits::HOOKED | Traits::HOLLOW)
                || (self.proxies[other].shape == self.proxies[proxy].shape && !traits.intersects(Traits::HOLLOW))
                || (!traits.intersects(Traits::HOOKED | Traits::HOLLOW)
                    && !self.is_dropping([other, visitor])
                    && normal.is_some_and(|normal| self.blocks_along(other, seen.rotation * normal)));
            is_firm && passes(&self.proxies[other].piece, seen)
        };
        let own = &self.bounds[proxy as usize];
        let frame = &self.frames[own.owner as usize];
        let place = frame.pose().to_world(point);
        let spot = Aabb { min: place, max: place };
        if own.mobility != Mobility::Fixed && self.proxies_of(own.owner).nth(MOST_TO_WALK).is_none() {
            let filter = self.filter_of(visitor);
            let is_near = |&other: &u32| {
                let bounds = &self.bounds[other as usize];
                other != proxy && bounds.padded.overlaps(&spot) && self.filter_of(other).collides_with(filter)
            };
            return self.proxies_of(own.owner).filter(is_near).any(|other| passes(other, &Pose::IDENTITY));
        }
        let mut has_passed = false;
        self.candidates(tree_of(own.mobility), visitor, &spot, &mut |other| {
            let owner = self.bounds[other as usize].owner;
            if !has_passed && other != proxy && (owner == own.owner || own.mobility == Mobility::Fixed) {
                let seen = if owner == own.owner { Pose::IDENTITY } else { self.frames[owner as usize].view_of(frame) };
                has_passed = passes(other, &seen);
            }
        });
        has_passed
    }
}

/// Whether a piece, however thin, has a face that lies on a surface with this normal, to both sides of this point.
fn lies_on(piece: &Piece, point: Vector, normal: Vector, touch: Real) -> bool {
    piece.edge_facing(-normal).is_some_and(|face| {
        let [start, end] = face.map(|corner| corner - point);
        let is_flush = max(normal.dot(&start).abs(), normal.dot(&end).abs()) <= touch;
        is_flush && piece.inner_radius() > 0.0 && cross(normal, start) > touch && cross(normal, end) < -touch
    })
}

/// How far a point is outside a piece, exactly if that is within `margin`.
fn height_above(piece: &Piece, point: Vector, margin: Real) -> Real {
    let margins = Margins { contact: margin, second_point: 0.0, graze: 0.0 };
    match collide(piece, &Piece::disc(point, 0.0), &Pose::IDENTITY, &margins) {
        Proximity::Near(manifold) => manifold.gap(),
        Proximity::Apart(..) => Real::MAX,
    }
}
