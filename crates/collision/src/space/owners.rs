//! Edits to owners and their proxies. Whatever removes a pair hands its tag to `ended`, if it has one.

use jostle2d_base::NONE;
use jostle2d_geometry::internal::Piece;
use jostle2d_math::{Aabb, Position, Real, Rotation, Vector, max, min};

use super::{Bounds, Frame, Marks, Mobility, Proxy, Quirks, Searches, Space, tree_of};
use crate::rules::{CollisionRules, Traits};

impl Space {
    /// Starts a sleeping owner with no pieces, in a slot that is new or whose last owner was cleared away.
    pub fn add_owner(&mut self, owner: u32, mobility: Mobility, position: Position, rotation: Rotation) {
        self.frames.grow_with(owner as usize + 1, Frame::default);
        self.frames[owner as usize] =
            Frame { position, rotation, mobility, first_proxy: NONE, inner_radius: Real::MAX, ..Frame::default() };
    }

    /// Removes an owner's pieces and exclusions.
    pub fn clear_owner(&mut self, owner: u32, ended: impl FnMut(u32)) {
        self.remove_pieces(owner, ended);
        self.awake.remove(owner);
        for other in self.exclusions.take(owner) {
            self.exclusions[other].retain(|excluded| *excluded != owner);
        }
    }

    /// Adds a piece of the caller's `shape`.
    pub fn add_piece(&mut self, owner: u32, shape: u32, piece: Piece, rules: &CollisionRules) {
        let Frame { reach, inner_radius, .. } = self.frames[owner as usize];
        self.size_owner(owner, (max(reach, piece.reach()), min(inner_radius, piece.inner_radius())));
        let frame = &mut self.frames[owner as usize];
        let (searches, mobility, empty) = (Searches::empty(), frame.mobility, Aabb::EMPTY);
        let mut bounds = Bounds {
            padded: empty,
            searched: empty,
            swept: empty,
            group: 0,
            mask: 0,
            owner,
            mobility,
            searches,
            traits: Traits::empty(),
            crowd: 0,
        };
        let (slack, renewal) = bounds.review(&piece, frame, &self.tolerances, self.thinnest);
        frame.slack = if frame.first_proxy == NONE { slack } else { min(frame.slack, slack) };
        let proxy =
            self.proxies.insert(Proxy { piece, shape, next: frame.first_proxy, previous: NONE, first_pair: NONE });
        if frame.first_proxy != NONE {
            self.proxies[frame.first_proxy].previous = proxy;
            frame.marks.insert(Marks::IS_COMPOUND);
        }
        frame.first_proxy = proxy;
        bounds.renew(renewal);
        self.bounds.grow_with(proxy as usize + 1, || bounds);
        self.bounds[proxy as usize] = bounds;
        self.owners.grow_with(proxy as usize + 1, || owner);
        self.owners[proxy as usize] = owner;
        self.give_rules(proxy, rules);
        self.trees[tree_of(mobility)].insert(proxy, &bounds.padded);
        self.searching.insert(proxy);
    }

    fn give_rules(&mut self, slot: u32, &CollisionRules { filter, mut traits, blocked_side }: &CollisionRules) {
        let (proxy, bounds) = (&self.proxies[slot], &mut self.bounds[slot as usize]);
        traits.set(Traits::TEAMED, filter.team() != 0);
        traits.set(Traits::INTERIOR, proxy.piece.is_interior());
        self.sensing_pieces += usize::from(traits.intersects(Traits::SENSING));
        self.sensing_pieces -= usize::from(bounds.traits.intersects(Traits::SENSING));
        (bounds.group, bounds.mask, bounds.traits) = (filter.group(), filter.mask(), traits);
        self.quirks.set(slot, Quirks { team: filter.team(), blocked_side });
    }

    /// Removes all of an owner's pieces.
    pub fn remove_pieces(&mut self, owner: u32, mut ended: impl FnMut(u32)) {
        self.each_proxy(owner, |space, proxy| space.remove_piece(proxy, &mut ended));
        self.measure_owner(owner);
    }

    /// Removes some of an owner's pieces. A fixed owner may be a whole level, so its others are not looked at.
    pub fn remove_listed_pieces(&mut self, owner: u32, proxies: &[u32], mut ended: impl FnMut(u32)) {
        proxies.iter().for_each(|&proxy| self.remove_piece(proxy, &mut ended));
        if self.frames[owner as usize].mobility != Mobility::Fixed {
            self.measure_owner(owner);
        }
    }

    /// Removes one piece, without a look at its owner's others.
    pub fn remove_piece(&mut self, proxy: u32, ended: impl FnMut(u32)) {
        let (Proxy { next, previous, .. }, Bounds { owner, mobility, .. }) =
            (&self.proxies[proxy], self.bounds[proxy as usize]);
        let (next, previous) = (*next, *previous);
        self.remove_pairs_of(proxy, |_, _| true, ended);
        self.trees[tree_of(mobility)].remove(proxy);
        self.searching.remove(proxy);
        self.give_rules(proxy, &CollisionRules::default());
        self.proxies.free(proxy);
        match previous {
            NONE => self.frames[owner as usize].first_proxy = next,
            _ => self.proxies[previous].next = next,
        }
        if next != NONE {
            self.proxies[next].previous = previous;
        }
    }

    /// Replaces the owner's pieces, newest first, keeping their pairs. Follow with [`Space::place`].
    pub fn replace_pieces(&mut self, owner: u32, mut replacement: impl FnMut(u32) -> Option<Piece>) {
        self.each_proxy(owner, |space, proxy| {
            if let Some(piece) = replacement(space.proxies[proxy].shape) {
                space.proxies[proxy].piece = piece;
            }
        });
        self.measure_owner(owner);
        self.expire_pairs(owner);
    }

    fn measure_owner(&mut self, owner: u32) {
        let pieces = self.proxies_of(owner).map(|proxy| &self.proxies[proxy].piece);
        let sizes =
            pieces.fold((0.0, Real::MAX), |all, piece| (max(all.0, piece.reach()), min(all.1, piece.inner_radius())));
        self.size_owner(owner, sizes);
    }

    fn size_owner(&mut self, owner: u32, (reach, inner_radius): (Real, Real)) {
        let frame = &mut self.frames[owner as usize];
        (frame.reach, frame.inner_radius) = (reach, inner_radius);
        frame.fit_leeway(&self.tolerances);
        self.thinnest = min(self.thinnest, if frame.mobility.is_pushed() { inner_radius } else { Real::MAX });
        frame.expect(frame.shift, frame.turn);
    }

    /// Teleports an owner.
    pub fn place(&mut self, owner: u32, position: Position, rotation: Rotation) {
        let frame = &mut self.frames[owner as usize];
        (frame.position, frame.rotation, frame.slack) = (position, rotation, Real::NEG_INFINITY);
        self.renew_boxes_of(owner);
    }

    /// Sets the motion that an owner is expected to make in the coming step.
    pub fn expect(&mut self, owner: u32, shift: Vector, turn: Real) {
        self.frames[owner as usize].expect(shift, turn);
        self.renew_boxes_of(owner);
    }

    /// Changes how an owner moves. Follow with [`Space::place`].
    pub fn set_mobility(&mut self, owner: u32, mobility: Mobility, ended: impl FnMut(u32)) {
        self.recount_contacts(owner, -1);
        let before = std::mem::replace(&mut self.frames[owner as usize].mobility, mobility);
        self.recount_contacts(owner, 1);
        self.each_proxy(owner, |space, proxy| {
            let bounds = &mut space.bounds[proxy as usize];
            bounds.mobility = mobility;
            space.trees[tree_of(before)].remove(proxy);
            space.trees[tree_of(mobility)].insert(proxy, &bounds.padded);
        });
        self.measure_owner(owner);
        self.review_pairs(owner, ended);
        self.expire_pairs(owner);
    }

    /// Changes how a shape's pieces treat others. The contacts that are still possible go on.
    pub fn set_rules(&mut self, owner: u32, shape: u32, rules: &CollisionRules, mut ended: impl FnMut(u32)) {
        self.each_proxy(owner, |space, proxy| {
            if space.proxies[proxy].shape == shape {
                // Which of two sensors sees the other is settled when their pair is made.
                if (space.bounds[proxy as usize].traits ^ rules.traits).intersects(Traits::SIGHT) {
                    let is_with_sensor = |space: &Self, pair: u32| {
                        let mut others = space.pairs[pair].proxies.into_iter().filter(|&other| other != proxy);
                        others.any(|other| space.bounds[other as usize].traits.contains(Traits::SENSOR))
                    };
                    space.remove_pairs_of(proxy, is_with_sensor, &mut ended);
                }
                space.give_rules(proxy, rules);
            }
        });
        self.review_pairs(owner, ended);
        self.renew_traits(owner);
    }

    /// Adds or takes away one reason for two owners not to collide.
    pub fn set_excluded(&mut self, owners: [u32; 2], is_excluded: bool, ended: impl FnMut(u32)) {
        for [owner, other] in [owners, [owners[1], owners[0]]] {
            let list = &mut self.exclusions[owner];
            if is_excluded {
                list.push(other);
            } else if let Some(index) = list.iter().position(|&excluded| excluded == other) {
                list.swap_remove(index);
            }
            self.frames[owner as usize].marks.set(Marks::HAS_EXCLUSIONS, !list.is_empty());
        }
        // Either side has all the pairs in question, and the ground may have thousands of others.
        let [first, second] = owners;
        self.review_pairs(if self.frames[second as usize].mobility.is_pushed() { second } else { first }, ended);
    }

    /// Drops the owner's pairs that may no longer collide, and has it look for any that now may.
    fn review_pairs(&mut self, owner: u32, mut ended: impl FnMut(u32)) {
        self.each_proxy(owner, |space, proxy| {
            let is_barred = |space: &Self, pair: u32| {
                let (pair, kind) = (&space.pairs[pair], |traits: Traits| {
                    (traits.contains(Traits::SENSOR), traits.intersects(Traits::SENSING))
                });
                !space.may_pair(pair.proxies[0], pair.proxies[1])
                    || kind(pair.traits) != kind(space.traits_of(pair.proxies))
            };
            space.remove_pairs_of(proxy, is_barred, &mut ended);
            let bounds = &mut space.bounds[proxy as usize];
            (bounds.searched, bounds.searches) = (Aabb::EMPTY, Searches::all());
            space.searching.insert(proxy);
        });
    }

    /// `visit` may remove the proxy that it is given.
    pub(super) fn each_proxy(&mut self, owner: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut proxy = self.frames[owner as usize].first_proxy;
        while proxy != NONE {
            let next = self.proxies[proxy].next;
            visit(self, proxy);
            proxy = next;
        }
    }
}
