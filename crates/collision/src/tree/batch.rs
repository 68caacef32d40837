//! Searches for many boxes at once, one level of the tree after the other.
//!
//! A single search is a few nodes long, and the processor guesses wrong at nearly each of them which way it will go. Here
//! nothing branches on what a node holds.

use jostle2d_math::Aabb;
use jostle2d_parallel::lanes::{LANES, Simd};

use super::{NodeLane, Tree};

/// For each set of lanes: its members, in rising order.
static MEMBERS: [[u8; LANES]; 1 << LANES] = {
    let (mut table, mut index) = ([[0; LANES]; 1 << LANES], 0);
    while index < LANES << LANES {
        let (set, lane) = (index / LANES, index % LANES);
        table[set][(set & ((1 << lane) - 1)).count_ones() as usize] = lane as u8;
        index += 1;
    }
    table
};

impl Tree {
    /// Hands `found` the name of a box and an item, for each two that overlap, in the order of the `names`. Returns how
    /// many nodes that took. `queue` is scratch memory.
    #[inline(always)]
    pub(crate) fn search_many<S: Simd>(
        &self,
        simd: S,
        names: impl Iterator<Item = u32>,
        aabb_of: impl Fn(u32) -> Aabb,
        queue: &mut Vec<u64>,
        mut found: impl FnMut(u32, u32),
    ) -> usize {
        debug_assert!(self.stale.is_empty());
        queue.clear();
        let mut roots = 0;
        for name in names {
            self.visit(simd, name, &aabb_of(name), self.root, queue);
            roots += 1;
        }
        let mut next = 0;
        while let Some(&entry) = queue.get(next) {
            let (name, child, is_item) = self.read(entry);
            // All leaves are equally deep, so the items come last.
            if is_item {
                break;
            }
            self.visit(simd, name, &aabb_of(name), child, queue);
            next += 1;
        }
        for &entry in &queue[next..] {
            let (name, item, _) = self.read(entry);
            found(name, item);
        }
        roots + next
    }

    /// Queues the lanes of a node that overlap a box, each with the name of that.
    #[inline(always)]
    fn visit<S: Simd>(&self, simd: S, name: u32, aabb: &Aabb, slot: u32, queue: &mut Vec<u64>) {
        let (hits, length) = (self.nodes[slot].overlapping(simd, aabb) as u8, queue.len());
        let (first, mut entries) = (u64::from(name) << 32 | u64::from(NodeLane::new(slot, 0).number), [0; LANES]);
        for (entry, lane) in entries.iter_mut().zip(MEMBERS[usize::from(hits)]) {
            *entry = first + u64::from(lane);
        }
        queue.extend_from_slice(&entries);
        queue.truncate(length + hits.count_ones() as usize);
    }

    /// An entry's name and child, and whether that is an item.
    #[inline(always)]
    fn read(&self, entry: u64) -> (u32, u32, bool) {
        let place = NodeLane { number: entry as u32 };
        let node = &self.nodes[place.node()];
        ((entry >> 32) as u32, node.children[place.lane()], node.is_leaf)
    }
}
