//! Builds a whole tree from the top down, by halving along the longer axis.

use jostle2d_math::internal::{Pool, make_room};
use jostle2d_math::{Aabb, Real};
use jostle2d_parallel::internal::LANES;

use super::{Node, Tree};

/// Items in a tree whose spare nodes would matter.
const LARGE: usize = 1000;

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    aabb: Aabb,
    item: u32,
}

impl Entry {
    /// Twice the centre, along an axis.
    #[inline]
    fn place(&self, axis: usize) -> Real {
        self.aabb.min[axis] + self.aabb.max[axis]
    }
}

impl Tree {
    pub(super) fn rebuild(&mut self) {
        let mut entries = std::mem::take(&mut self.scratch);
        make_room(&mut entries, self.count);
        // A freed node is empty, so there is no need to walk down from the root.
        for leaf in self.nodes.slots().iter().filter(|node| node.is_leaf) {
            entries.extend(
                (0..usize::from(leaf.count)).map(|lane| Entry { aabb: leaf.aabb(lane), item: leaf.children[lane] }),
            );
        }
        // Insertions leave nodes half full. Few trees are filled that way twice, so the spare memory is given back.
        if self.inserts_since_build >= self.count.max(LARGE) {
            self.nodes = Pool::default()
        } else {
            self.nodes.clear()
        }
        let mut per_child = 1;
        while per_child * LANES < entries.len() {
            per_child *= LANES;
        }
        self.root = self.build_node(&mut entries, per_child);
        entries.clear();
        self.scratch = entries;
        (self.inserts_since_build, self.visits_since_build) = (0, 0);
    }

    /// A node over `entries`, each of whose children holds up to `per_child` of them.
    fn build_node(&mut self, entries: &mut [Entry], per_child: usize) -> u32 {
        let node = self.nodes.insert(Node::new(per_child == 1));
        if per_child == 1 {
            entries.iter().for_each(|entry| self.push(node, entry.item, &entry.aabb));
        } else {
            self.build_children(node, entries, per_child);
        }
        node
    }

    fn build_children(&mut self, node: u32, entries: &mut [Entry], per_child: usize) {
        let children = entries.len().div_ceil(per_child);
        if children == 1 {
            let child = self.build_node(entries, per_child / LANES);
            return self.push(node, child, &self.nodes[child].bounds());
        }
        let centers = entries.iter().map(|entry| Aabb { min: entry.aabb.center(), max: entry.aabb.center() });
        let spread = centers.fold(Aabb::EMPTY, |all, one| all.union(&one)).size();
        let (axis, half) = (usize::from(spread.y > spread.x), children / 2 * per_child);
        entries.select_nth_unstable_by(half, |a, b| a.place(axis).total_cmp(&b.place(axis)));
        let (low, high) = entries.split_at_mut(half);
        self.build_children(node, low, per_child);
        self.build_children(node, high, per_child);
    }
}
