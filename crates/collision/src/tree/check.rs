//! Checks a tree that was read from a file.

use jostle2d_base::{BitSet, Result, require};
use jostle2d_math::Aabb;
use jostle2d_parallel::lanes::LANES;

use super::{AabbOf, Node, NodeLane, Tree};

/// In levels. An insertion recurses once for each, and four billion items in half-full nodes need sixteen.
const DEEPEST: usize = 64;

impl Tree {
    /// Says whether this is a tree of just these items, in these boxes.
    pub(crate) fn check(&self, items: &BitSet, aabb_of: AabbOf<'_>) -> Result<()> {
        let Self {
            nodes,
            root,
            item_lanes,
            count,
            inserts_since_build,
            visits_since_build,
            sprawl_when_built,
            stale: _,
            scratch: _,
        } = self;
        let can_count_on =
            *inserts_since_build.max(visits_since_build) < usize::MAX / 4 && *sprawl_when_built <= u32::MAX / 2;
        require(can_count_on, "a tree's counters", "must have room to grow")?;

        let (mut unseen, mut found) = (nodes.live(), 0);
        let mut pending = vec![(*root, NodeLane::NOWHERE, 0)];
        while let Some((slot, expected_place, depth)) = pending.pop() {
            require(unseen.remove(slot) && depth < DEEPEST, "a tree's node", "must have one parent")?;
            let node @ &Node { children, place, count, is_leaf, is_stale, low: _, high: _ } = &nodes[slot];
            let (count, fewest) = (usize::from(count), usize::from(!(is_leaf && slot == *root)));
            let is_sound = place == expected_place
                && !is_stale
                && (fewest..=LANES).contains(&count)
                && (count..LANES).all(|lane| node.aabb(lane) == Aabb::EMPTY)
                && (slot == *root || nodes[place.node()].aabb(place.lane()).contains(&node.bounds()));
            require(is_sound, "a tree's node", "must lie within its parent")?;
            for (lane, &child) in children[..count].iter().enumerate() {
                let place = NodeLane::new(slot, lane);
                if is_leaf {
                    let is_in_place = items.contains(child) && item_lanes.get(child as usize) == Some(&place);
                    require(is_in_place && node.aabb(lane) == aabb_of(child), "a tree's item", "must be in its lane")?;
                    found += 1;
                } else {
                    pending.push((child, place, depth + 1));
                }
            }
        }
        // A rebuild takes its items from every node, the free ones too.
        let in_leaves: usize = nodes.slots().iter().filter(|node| node.is_leaf).map(|node| node.count as usize).sum();
        let lanes_exist = nodes.slots().iter().all(|node| usize::from(node.count) <= LANES);
        let is_whole = unseen.count() == 0 && lanes_exist && [found, in_leaves, *count] == [items.count(); 3];
        require(is_whole, "a tree", "must hold each item once")
    }
}
