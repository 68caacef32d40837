//! Checks a space's structures against each other.

use jostle2d_base::{BitSet, NONE, Result, is_finite, is_numeric, require};
use jostle2d_math::{Real, Vector, length};

use super::pairs::Pair;
use super::recycling::Flags;
use super::{Bounds, Frame, Marks, Proxy, Sensed, Space, chain, tree_of};
use crate::rules::Traits;

/// The tag of a pair's contact, with its owners and its shapes.
pub type PairContact = (u32, [u32; 2], [u32; 2]);

impl Space {
    /// Says whether this is whole, and has the same owners and pieces as a space that was `built` by calls.
    /// Returns the contacts, for the caller to hold against its own.
    pub fn check(&self, built: &Self, owners: &BitSet, awake_owners: &BitSet) -> Result<Vec<PairContact>> {
        let Self {
            frames,
            exclusions,
            awake,
            thinnest,
            proxies,
            bounds,
            trees,
            searching,
            sensing_pieces,
            // With each proxy.
            owners: _,
            quirks: _,
            // With each pair.
            pairs: _,
            awake_pairs: _,
            hooked: _,
            sensing: _,
            overlaps: _,
            // Not from the file.
            tolerances: _,
            executor: _,
            sensed: _,
            outboxes: _,
            slots: _,
        } = self;
        let has_frames = frames.len() >= built.frames.len() && awake.words().len() <= frames.len().div_ceil(64);
        require(has_frames && awake == awake_owners, "the frames", "must be those of the bodies")?;
        let excluded = |space: &Self, owner: usize| {
            let mut others = space.exclusions[owner as u32].clone();
            others.sort_unstable();
            others
        };
        let mut excluding = 0..exclusions.written().len().max(built.exclusions.written().len());
        require(excluding.all(|owner| excluded(self, owner) == excluded(built, owner)), "exclusions", "must be due")?;

        let live = proxies.live();
        let is_counted = [bounds.len(), self.owners.len()] == [proxies.slots().len(); 2]
            && *thinnest >= 0.0
            && live.count() == built.proxies.count()
            && *sensing_pieces == built.sensing_pieces
            && searching.is_within(&live);
        require(is_counted, "the proxies", "must be counted")?;
        for owner in owners.iter() {
            self.check_frame(owner, &built.frames[owner as usize])?;
            self.check_proxies(owner, &live, built)?;
        }
        for (index, tree) in trees.iter().enumerate() {
            let items = live.iter().filter(|&proxy| tree_of(bounds[proxy as usize].mobility) == index).collect();
            tree.check(&items, &|proxy| bounds[proxy as usize].padded)?;
        }
        self.check_pair_lists(&live)?;
        self.check_pairs()
    }

    fn check_frame(&self, owner: u32, built: &Frame) -> Result<()> {
        let Frame {
            position,
            rotation,
            mobility,
            marks,
            shift,
            turn,
            reach,
            inner_radius,
            leeway,
            // These only choose between ways that are both safe.
            travel: _,
            slack: _,
            contacts: _,
            // With the proxies.
            first_proxy: _,
        } = self.frames[owner as usize];
        let farthest = if built.first_proxy == NONE { Real::MAX } else { self.tolerances.touch };
        let is_placed =
            (rotation, mobility) == (built.rotation, built.mobility) && length(position - built.position) <= farthest;
        require(
            is_placed && marks.contains(built.marks & Marks::HAS_EXCLUSIONS),
            "a frame",
            "must be that of its body",
        )?;
        let is_still = shift == Vector::zeros() && turn == 0.0;
        let may_move = self.awake.contains(owner) && is_numeric(&(shift, turn));
        // Taking out one piece leaves the sizes as they were.
        let holds_pieces = reach >= built.reach && (0.0..=built.inner_radius).contains(&inner_radius);
        require(
            (is_still || may_move) && holds_pieces && (0.0..Real::MAX).contains(&leeway),
            "a frame",
            "must have its size and motion",
        )
    }

    fn check_proxies(&self, owner: u32, live: &BitSet, built: &Self) -> Result<()> {
        let mut last = NONE;
        let next = |slot: u32| if live.contains(slot) { self.proxies[slot].next } else { NONE };
        for slot in chain(self.frames[owner as usize].first_proxy, next) {
            // A list that comes round again meets a proxy from another side than before.
            require(
                live.contains(slot) && self.proxies[slot].previous == last,
                "an owner's proxies",
                "must be a list",
            )?;
            last = slot;
        }
        // Edits leave a grid's pieces in any order. The sort is stable, since other shapes may repeat a centre.
        let [own, theirs] = [self, built].map(|space| {
            let mut slots: Vec<u32> = space.proxies_of(owner).collect();
            slots.sort_by_key(|&slot| {
                let Proxy { shape, piece, .. } = &space.proxies[slot];
                // Adding zero gives both zeros the same bits.
                (*shape, piece.is_interior(), [0, 1].map(|axis| (piece.center()[axis] + 0.0).to_bits()))
            });
            slots
        });
        let are_alike = own.len() == theirs.len()
            && own.iter().zip(theirs).all(|(&own, theirs)| self.make_of(own) == built.make_of(theirs));
        require(are_alike, "an owner's pieces", "must be those of its shapes")?;
        require(own.iter().all(|&slot| is_numeric(&self.bounds[slot as usize])), "a piece's boxes", "must be numbers")
    }

    /// All of a proxy that follows from its shape.
    fn make_of(&self, slot: u32) -> impl PartialEq {
        let Proxy { piece, shape, next: _, previous: _, first_pair: _ } = &self.proxies[slot];
        let Bounds { group, mask, owner, mobility, traits, padded: _, searched: _, swept: _, searches: _, crowd: _ } =
            self.bounds[slot as usize];
        (piece, shape, group, mask, [owner, self.owners[slot as usize]], mobility, traits, self.quirks[slot])
    }

    /// Each pair must be in the lists of both its proxies, and so has two live ones.
    fn check_pair_lists(&self, proxies: &BitSet) -> Result<()> {
        let (pairs, mut count, mut partners) = (self.pairs.live(), 0, Vec::new());
        for proxy in proxies.iter() {
            let (mut last, mut link) = (NONE, self.proxies[proxy].first_pair);
            partners.clear();
            while link != NONE {
                require(pairs.contains(link / 2), "a proxy's pairs", "must exist")?;
                let (pair, side) = (&self.pairs[link / 2], link as usize % 2);
                require(
                    pair.proxies[side] == proxy && pair.previous[side] == last,
                    "a proxy's pairs",
                    "must be a list",
                )?;
                partners.push(pair.proxies[1 - side]);
                (last, link, count) = (link, pair.next[side], count + 1);
            }
            partners.sort_unstable();
            require(partners.is_sorted_by(|a, b| a < b), "two proxies", "must have no more than one pair")?;
        }
        require(count == 2 * pairs.count(), "a pair", "must be listed by both its proxies")
    }

    fn check_pairs(&self) -> Result<Vec<PairContact>> {
        let (mut contacts, mut overlaps, mut awake_count) = (Vec::new(), Vec::new(), 0);
        let (mut hooked, mut sensing) = (BitSet::default(), BitSet::default());
        for slot in self.pairs.live().iter() {
            let Pair {
                proxies,
                awake_index,
                tag,
                traits,
                is_overlapping,
                next: _,
                previous: _,
                is_vetoed: _,
                is_crowding: _,
            } = self.pairs[slot];
            let (owners, shapes) = (self.owners_of(slot), self.shapes_of(slot));
            let is_sensing = traits.intersects(Traits::SENSING);
            let is_due = self.may_pair(proxies[0], proxies[1])
                && traits == self.traits_of(proxies)
                && proxies
                    .map(|proxy| (self.bounds[proxy as usize].traits & Traits::SIGHT).bits())
                    .is_sorted_by(|a, b| a >= b)
                && if is_sensing { tag == NONE } else { !is_overlapping };
            require(is_due, "a pair", "must be of pieces that may meet")?;

            let is_awake = !is_sensing && owners.iter().any(|&owner| self.awake.contains(owner));
            let is_its_entry = self.awake_pairs.get(awake_index as usize).is_some_and(|awake_pair| {
                awake_pair.pair() == slot
                    && awake_pair.owners == owners
                    && awake_pair.has(Flags::HAS_CONTACT) == (tag != NONE)
            });
            require(if is_awake { is_its_entry } else { awake_index == NONE }, "a pair", "must be listed while awake")?;
            awake_count += usize::from(is_awake);
            hooked.set(slot, is_awake && traits.contains(Traits::HOOKED));
            sensing.set(slot, is_sensing);
            contacts.extend((tag != NONE).then_some((tag, owners, shapes)));
            overlaps.extend(self.sightings(slot, true).filter(|_| is_overlapping).map(Sensed::key));
        }
        require(self.overlaps.counts(overlaps), "the pieces that overlap", "must be counted")?;
        let are_listed =
            awake_count == self.awake_pairs.len() && self.hooked == hooked && self.sensing.is_within(&sensing);
        require(are_listed && is_finite(&self.awake_pairs), "the awake pairs", "must all be pairs").map(|()| contacts)
    }
}
