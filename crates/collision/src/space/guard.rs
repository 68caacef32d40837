//! Looks at one owner against the trees directly, for what its pairs cannot tell.

use jostle2d_geometry::internal::{Margins, Path, Piece, Proximity, collide, time_of_impact};
use jostle2d_math::internal::{NONE, length, max, min};
use jostle2d_math::{Aabb, Real, Vector};
use jostle2d_parallel::dispatch;
use jostle2d_parallel::internal::backend;

use super::watch::Flags;
use super::{Frame, Space, tree_of};
use crate::conduct::Traits;

/// As a share of a piece's inner radius: how near its centre may come to a fixed piece. Contacts stop it long before,
/// unless something far heavier is pushing.
const CORE_SHARE: Real = 0.25;

impl Frame {
    /// Whether this motion is long enough to carry the centre of a piece into something that it did not touch, or is
    /// so far from what was expected that the owner is being crushed.
    #[inline]
    pub fn could_tunnel(&self, shift: Vector, turn: Real) -> bool {
        let limit = max(2.0 * CORE_SHARE * self.inner_radius - self.reach * turn.abs(), 0.0);
        let leeway = max(CORE_SHARE * self.inner_radius - self.reach * (turn - self.turn).abs(), 0.0);
        let is_long = shift.norm_squared() > limit * limit || (limit == 0.0 && turn != 0.0);
        self.mobility.is_pushed() & (is_long | ((shift - self.shift).norm_squared() > leeway * leeway))
    }
}

impl Space {
    /// The share of this motion that an owner can make before the centre of one of its pieces enters a fixed piece.
    ///
    /// Sweeps before the solver go by the expected motion. This is the last word on the motion that came out.
    pub fn safe_share(&self, owner: u32, shift: Vector, turn: Real) -> Real {
        let frame = &self.frames[owner as usize];
        let surprise = length(shift - frame.shift) + frame.reach * (turn - frame.turn).abs();
        let is_as_expected = surprise < CORE_SHARE * frame.inner_radius;
        let path = Path { shift, turn, ..frame.path(frame.position) };
        let mut share = 1.0;
        for proxy in self.proxies_of(owner) {
            let piece = &self.proxies[proxy].piece;
            if is_as_expected && self.proxies[proxy].first_pair == NONE {
                continue;
            }
            let (center, start) = (Piece::disc(piece.center(), 0.0), frame.pose().to_world(piece.center()));
            let arc = center.reach() * min(turn.abs(), 2.0);
            let way = Aabb::new(start, start + shift).padded(arc + self.tolerances.contact);
            self.candidates(0, proxy, &way, &mut |other| {
                let (wall, wall_frame) =
                    (&self.proxies[other].piece, &self.frames[self.bounds[other as usize].owner as usize]);
                if self.lets_pass([other, proxy]) {
                    return;
                }
                let wall_path = wall_frame.path(frame.position);
                let time = |piece: &Piece| time_of_impact(wall, &wall_path, piece, &path, self.tolerances.touch);
                // A plane has no far side.
                match if wall.is_plane() { None } else { time(&center) } {
                    None => {}
                    Some(entry) if entry > 0.0 => {
                        let clearance = max(CORE_SHARE * piece.inner_radius(), self.tolerances.touch);
                        let short_of_entry = max(entry - clearance / (length(shift) + arc), 0.0);
                        let first_touch = time(piece).filter(|&touch| touch > 0.0);
                        share = min(share, min(first_touch.unwrap_or(1.0), short_of_entry));
                    }
                    // A centre that is inside already is the solver's to push out. One on the threshold goes no farther.
                    Some(_) => {
                        let (view, step) = (
                            wall_frame.view_of(frame),
                            path.at(1.0).to_world(piece.center()) - path.start.to_world(piece.center()),
                        );
                        let margins = Margins { contact: Real::MAX, second_point: 0.0, graze: 0.0 };
                        if let Proximity::Near(manifold) = collide(wall, &center, &view, &margins)
                            && manifold.gap() > 0.0
                            && (wall_frame.rotation * manifold.normal).dot(&step) < 0.0
                        {
                            share = 0.0;
                        }
                    }
                }
            });
        }
        share
    }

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

    /// Whether two pieces are to pass through each other in this step, by a veto or because one is one-way.
    fn lets_pass(&self, proxies @ [wall, proxy]: [u32; 2]) -> bool {
        let [a, b] = proxies.map(|proxy| &self.bounds[proxy as usize]);
        if !(a.traits | b.traits).intersects(Traits::ONE_WAY | Traits::HOOKED) {
            return false;
        }
        let pair = self.find_pair(proxy, wall).map(|pair| &self.pairs[pair]);
        let is_passing =
            |watch: u32| self.watches.get(watch as usize).is_some_and(|watch| watch.has(Flags::IS_PASSING));
        if pair.is_some_and(|pair| pair.is_vetoed || is_passing(pair.watch)) {
            return true;
        }
        let view = self.frames[a.owner as usize].view_of(&self.frames[b.owner as usize]);
        let margins = Margins { contact: Real::MAX, second_point: 0.0, graze: 0.0 };
        (a.traits | b.traits).contains(Traits::ONE_WAY)
            && pair.is_none_or(|pair| pair.tag == NONE)
            && !matches!(collide(&self.proxies[wall].piece, &self.proxies[proxy].piece, &view, &margins),
                Proximity::Near(manifold) if self.blocks(proxies, &manifold, &view, 0.0))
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
        dispatch!(backend(&self.executor), simd => self.trees[tree].search(simd, aabb, &mut *found));
    }
}
