//! The pair cache. Each pair is in a doubly linked list at each of its two proxies.

use jostle2d_base::{NONE, persist};
use jostle2d_geometry::internal::{Margins, Proximity, collide};
use jostle2d_math::Real;

use super::recycling::{AwakePair, Flags};
use super::{Space, chain};
use crate::rules::Traits;

#[derive(Clone, Copy, Debug)]
pub(super) struct Pair {
    pub(super) proxies: [u32; 2],
    /// A link is a pair's slot times two, plus the side on which that pair has the list's proxy.
    pub(super) next: [u32; 2],
    pub(super) previous: [u32; 2],
    /// Its place among the awake pairs, or [`NONE`].
    pub(super) awake_index: u32,
    /// The caller's name for the pair's contact, or [`NONE`] while it has none.
    pub(super) tag: u32,
    /// Those of either piece.
    pub(super) traits: Traits,
    pub(super) is_vetoed: bool,
    pub(super) is_crowding: bool,
    /// For a sensing pair.
    pub(super) is_overlapping: bool,
}

persist!(Pair { proxies, next, previous, awake_index, tag, traits, is_vetoed, is_crowding, is_overlapping });

impl Space {
    pub(super) fn add_pair(&mut self, proxies: [u32; 2]) {
        // The first piece is preferred as a manifold's reference, and recycling looks from its frame.
        // Both go best with the one that is fixed, or else the larger. A sensor that sees the other is always first.
        let rank = |proxy: u32| {
            let bounds = &self.bounds[proxy as usize];
            ((bounds.traits & Traits::SIGHT).bits(), !bounds.mobility.is_pushed(), self.proxies[proxy].piece.reach())
        };
        let proxies = if rank(proxies[1]) > rank(proxies[0]) { [proxies[1], proxies[0]] } else { proxies };
        let next = proxies.map(|proxy| self.proxies[proxy].first_pair);
        let pair = self.pairs.insert(Pair {
            proxies,
            next,
            previous: [NONE; 2],
            awake_index: NONE,
            tag: NONE,
            traits: self.traits_of(proxies),
            is_vetoed: false,
            is_crowding: false,
            is_overlapping: false,
        });
        for side in 0..2 {
            let link = 2 * pair + side as u32;
            let proxy = &mut self.proxies[proxies[side]];
            proxy.first_pair = link;
            if next[side] != NONE {
                self.pairs[next[side] / 2].previous[next[side] as usize % 2] = link;
            }
        }
        self.update_awake_list(pair);
    }

    pub(super) fn remove_pair(&mut self, pair: u32) {
        self.remove_from_awake_list(pair);
        self.set_crowding(pair, false);
        if self.pairs[pair].tag != NONE {
            self.retag(pair, self.owners_of(pair), NONE);
        }
        if self.pairs[pair].traits.intersects(Traits::SENSING) {
            self.set_overlapping(pair, false);
            self.sensing.remove(pair);
        }
        let Pair { proxies, next, previous, .. } = self.pairs[pair];
        for side in 0..2 {
            let proxy = &mut self.proxies[proxies[side]];
            match previous[side] {
                NONE => proxy.first_pair = next[side],
                link => self.pairs[link / 2].next[link as usize % 2] = next[side],
            }
            if next[side] != NONE {
                self.pairs[next[side] / 2].previous[next[side] as usize % 2] = previous[side];
            }
        }
        self.pairs.free(pair);
    }

    /// Removes the proxy's pairs that are `doomed`.
    pub(super) fn remove_pairs_of(
        &mut self,
        proxy: u32,
        doomed: impl Fn(&Self, u32) -> bool,
        mut ended: impl FnMut(u32),
    ) {
        self.each_link(proxy, |space, link| {
            let tag = space.pairs[link / 2].tag;
            if doomed(space, link / 2) {
                space.remove_pair(link / 2);
                if tag != NONE {
                    ended(tag);
                }
            }
        });
    }

    /// It walks the pairs of `proxy`, which should be the one that has fewer.
    pub(super) fn find_pair(&self, proxy: u32, other: u32) -> Option<u32> {
        self.links(proxy).find(|&link| self.across(link) == other).map(|link| link / 2)
    }

    #[inline]
    pub(super) fn traits_of(&self, [a, b]: [u32; 2]) -> Traits {
        let [a, b] = [a, b].map(|proxy| self.bounds[proxy as usize].traits);
        ((a | b) - Traits::SEES_SENSORS) | (a & b)
    }

    /// Gives an owner's pairs the traits that their pieces now have, and has them measured afresh.
    pub(super) fn renew_traits(&mut self, owner: u32) {
        self.each_proxy(owner, |space, proxy| {
            space.each_link(proxy, |space, link| {
                let (slot, traits) = (link / 2, space.traits_of(space.pairs[link / 2].proxies));
                let pair = &mut space.pairs[slot];
                (pair.traits, pair.is_vetoed) = (traits, pair.is_vetoed && traits.contains(Traits::HOOKED));
                space.reset_awake_pair(slot);
            });
        });
    }

    /// The shapes that a pair's first and second piece belong to.
    #[inline]
    pub fn shapes_of(&self, pair: u32) -> [u32; 2] {
        self.pairs[pair].proxies.map(|proxy| self.proxies[proxy].shape)
    }

    /// The owners of a pair's first and second piece.
    #[inline]
    pub fn owners_of(&self, pair: u32) -> [u32; 2] {
        self.pairs[pair].proxies.map(|proxy| self.owners[proxy as usize])
    }

    /// An owner's pairs that may have a contact.
    pub fn solid_pairs(&self, owner: u32) -> impl Iterator<Item = u32> + '_ {
        let pairs = self.proxies_of(owner).flat_map(|proxy| self.links(proxy)).map(|link| link / 2);
        pairs.filter(|&pair| !self.pairs[pair].traits.intersects(Traits::SENSING))
    }

    /// The tags of an owner's contacts.
    pub fn tags(&self, owner: u32) -> impl Iterator<Item = u32> + '_ {
        let links = self.proxies_of(owner).flat_map(|proxy| self.links(proxy));
        links.map(|link| self.pairs[link / 2].tag).filter(|&tag| tag != NONE)
    }

    /// Whether the pieces of a contact of two owners are now within `gap`, whichever of their faces that is by.
    pub fn is_within(&self, owners: [u32; 2], tag: u32, gap: Real) -> bool {
        // The pair is in both owners' lists. Walking them side by side costs only as much as the shorter.
        let [own, theirs] = owners.map(|owner| self.proxies_of(owner).flat_map(|proxy| self.links(proxy)));
        let mut links = own.zip(theirs).flat_map(<[u32; 2]>::from);
        links.find(|link| self.pairs[link / 2].tag == tag).is_some_and(|link| {
            let [a, b] = self.pairs[link / 2].proxies.map(|proxy| &self.proxies[proxy].piece);
            let [first, second] = self.owners_of(link / 2).map(|owner| &self.frames[owner as usize]);
            let margins = Margins { contact: gap, second_point: 0.0, graze: self.tolerances.graze };
            matches!(collide(a, b, &first.view_of(second), &margins), Proximity::Near(found) if found.gap() <= gap)
        })
    }

    /// Counts each of an owner's contacts so many times more.
    pub(super) fn recount_contacts(&mut self, owner: u32, change: i16) {
        self.each_proxy(owner, |space, proxy| {
            space.each_link(proxy, |space, link| {
                if space.pairs[link / 2].tag != NONE {
                    space.count_contacts(space.owners_of(link / 2), change);
                }
            });
        });
    }

    /// Wakes an owner's pairs, or puts them to sleep. Those with another awake owner stay awake.
    pub fn set_awake(&mut self, owner: u32, is_awake: bool) {
        self.awake.set(owner, is_awake);
        if !is_awake {
            self.frames[owner as usize].expect([0.0; 2].into(), 0.0);
        }
        self.each_proxy(owner, |space, proxy| space.each_link(proxy, |space, link| space.update_awake_list(link / 2)));
    }

    /// Has the owner's awake pairs measured afresh in the next step.
    pub fn expire_pairs(&mut self, owner: u32) {
        self.each_proxy(owner, Self::expire_pairs_of);
    }

    /// As [`Space::expire_pairs`], for one piece.
    pub fn expire_pairs_of(&mut self, proxy: u32) {
        self.each_link(proxy, |space, link| space.reset_awake_pair(link / 2));
    }

    fn reset_awake_pair(&mut self, slot: u32) {
        let was_passing = self
            .awake_pairs
            .get(self.pairs[slot].awake_index as usize)
            .is_some_and(|awake_pair| awake_pair.has(Flags::IS_PASSING));
        self.remove_from_awake_list(slot);
        self.update_awake_list(slot);
        let Pair { awake_index, traits, .. } = self.pairs[slot];
        if was_passing && awake_index != NONE {
            self.awake_pairs[awake_index as usize].set(Flags::IS_PASSING, traits.contains(Traits::ONE_WAY));
        }
    }

    fn update_awake_list(&mut self, slot: u32) {
        let (owners, pair) = (self.owners_of(slot), &mut self.pairs[slot]);
        if pair.traits.intersects(Traits::SENSING) {
            self.sensing.insert(slot);
        } else if !owners.iter().any(|&owner| self.awake.contains(owner)) {
            self.remove_from_awake_list(slot);
        } else if pair.awake_index == NONE {
            pair.awake_index = self.awake_pairs.len() as u32;
            self.awake_pairs.push(AwakePair::new(slot, pair.tag != NONE, owners));
            if pair.traits.contains(Traits::HOOKED) {
                self.hooked.insert(slot);
            }
        }
    }

    fn remove_from_awake_list(&mut self, pair: u32) {
        let index = std::mem::replace(&mut self.pairs[pair].awake_index, NONE);
        if index != NONE {
            self.hooked.remove(pair);
            self.awake_pairs.swap_remove(index as usize);
            if let Some(moved) = self.awake_pairs.get(index as usize) {
                self.pairs[moved.pair()].awake_index = index;
            }
        }
    }

    #[inline]
    fn links(&self, proxy: u32) -> impl Iterator<Item = u32> + '_ {
        chain(self.proxies[proxy].first_pair, |link| self.pairs[link / 2].next[link as usize % 2])
    }

    /// `visit` may remove the pair that it is given.
    fn each_link(&mut self, proxy: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut link = self.proxies[proxy].first_pair;
        while link != NONE {
            let next = self.pairs[link / 2].next[link as usize % 2];
            visit(self, link);
            link = next;
        }
    }

    #[inline]
    fn across(&self, link: u32) -> u32 {
        self.pairs[link / 2].proxies[1 - link as usize % 2]
    }
}
