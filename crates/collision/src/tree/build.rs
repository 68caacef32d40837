//! Builds a whole tree from the top down, by halving along the longer axis.

use jostle2d_base::{Pool, make_room};
use jostle2d_math::{Aabb, Vector};
use jostle2d_parallel::lanes::LANES;

use super::{AabbOf, Node, NodeLane, Tree};

/// Items in a tree whose spare nodes would matter.
const LARGE: usize = 1000;

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    center: Vector,
    item: u32,
}

impl Tree {
    pub(super) fn rebuild(&mut self, aabb_of: AabbOf<'_>) {
        let mut entries = std::mem::take(&mut self.scratch);
        make_room(&mut entries, self.count);
        // A freed node is empty, so there is no need to walk down from the root.
        for leaf in self.nodes.slots().iter().filter(|node| node.is_leaf) {
            entries.extend(
                (0..usize::from(leaf.count))
                    .map(|lane| Entry { center: leaf.aabb(lane).center(), item: leaf.children[lane] }),
            );
        }
        // Insertions leave nodes half full. Few trees are filled that way twice, so the spare memory is given back.
        if self.inserts_since_build >= self.count.max(LARGE) {
            self.nodes = Pool::default()
        } else {
            self.nodes.clear()
        }
        self.build(entries, aabb_of);
    }

    /// Replaces all items by those below `count`.
    pub(super) fn fill(&mut self, count: usize, aabb_of: AabbOf<'_>) {
        let mut entries = std::mem::take(&mut self.scratch);
        entries.extend((0..count as u32).map(|item| Entry { center: aabb_of(item).center(), item }));
        self.item_lanes.grow_with(count, || NodeLane::NOWHERE);
        self.nodes.clear();
        self.count = count;
        self.build(entries, aabb_of);
    }

    fn build(&mut self, mut entries: Vec<Entry>, aabb_of: AabbOf<'_>) {
        let mut per_child = 1;
        while per_child * LANES < entries.len() {
            per_child *= LANES;
        }
        self.root = self.build_node(&mut entries, per_child, aabb_of);
        entries.clear();
        self.scratch = entries;
        (self.inserts_since_build, self.visits_since_build, self.sprawl_when_built) = (0, 0, self.sprawl());
    }

    /// The mean logarithm of the nodes' sizes, so that one huge item hides nothing. A float's bits serve as its
    /// logarithm, with 2²³ to a doubling.
    pub(super) fn sprawl(&self) -> u32 {
        let parents = self.nodes.slots().iter().filter(|node| !node.is_leaf);
        let sizes = parents.flat_map(|node| (0..node.count.into()).map(|lane| node.aabb(lane).size().sum().abs()));
        let (sum, count) = sizes.fold((0, 0), |(sum, count), size| (sum + u64::from(size.to_bits()), count + 1));
        (sum / count.max(1)) as u32
    }

    /// A node over `entries`, each of whose children holds up to `per_child` of them.
    fn build_node(&mut self, entries: &mut [Entry], per_child: usize, aabb_of: AabbOf<'_>) -> u32 {
        let node = self.nodes.insert(Node::new(per_child == 1));
        if per_child == 1 {
            entries.iter().for_each(|entry| self.push(node, entry.item, &aabb_of(entry.item)));
        } else {
            self.build_children(node, entries, per_child, aabb_of);
        }
        node
    }

    fn build_children(&mut self, node: u32, entries: &mut [Entry], per_child: usize, aabb_of: AabbOf<'_>) {
        let children = entries.len().div_ceil(per_child);
        if children == 1 {
            let child = self.build_node(entries, per_child / LANES, aabb_of);
            return self.push(node, child, &self.nodes[child].bounds());
        }
        let centers = entries.iter().map(|entry| Aabb { min: entry.center, max: entry.center });
        let spread = centers.fold(Aabb::EMPTY, |all, one| all.union(&one)).size();
        let (axis, half) = (usize::from(spread.y > spread.x), children / 2 * per_child);
        entries.select_nth_unstable_by(half, |a, b| a.center[axis].total_cmp(&b.center[axis]));
        let (low, high) = entries.split_at_mut(half);
        self.build_children(node, low, per_child, aabb_of);
        self.build_children(node, high, per_child, aabb_of);
    }
}
