//! Changes of one item at a time, as in an R-tree.

use jostle2d_math::Aabb;
use jostle2d_parallel::lanes::LANES;

use super::{Node, NodeLane, Tree};

impl Tree {
    pub(crate) fn insert(&mut self, item: u32, aabb: &Aabb) {
        self.item_lanes.grow_with(item as usize + 1, || NodeLane::NOWHERE);
        let mut slot = self.root;
        while !self.nodes[slot].is_leaf {
            let node = &mut self.nodes[slot];
            let cost = |lane: usize| {
                let (before, after) = (node.aabb(lane).size().sum(), node.aabb(lane).union(aabb).size().sum());
                // Mostly the growth; the size settles it among children that need not grow.
                after - 0.99 * before
            };
            let costs = (0..usize::from(node.count)).map(|lane| (lane, cost(lane)));
            let lane = costs.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |cheapest| cheapest.0);
            node.set_aabb(lane, &node.aabb(lane).union(aabb));
            slot = node.children[lane];
        }
        self.adopt(slot, item, aabb);
        self.count += 1;
        self.inserts_since_build += 1;
    }

    /// Adds a child to a node, and splits the node in two if it is full.
    fn adopt(&mut self, slot: u32, child: u32, aabb: &Aabb) {
        let node = &self.nodes[slot];
        if usize::from(node.count) < LANES {
            return self.push(slot, child, aabb);
        }
        let mut all = [(child, *aabb); LANES + 1];
        (0..LANES).for_each(|lane| all[lane] = (node.children[lane], node.aabb(lane)));
        let size = node.bounds().size();
        let axis = usize::from(size.y > size.x);
        all.sort_unstable_by(|a, b| a.1.center()[axis].total_cmp(&b.1.center()[axis]));

        let (place, emptied) = (node.place, Node::new(node.is_leaf));
        self.nodes[slot] = Node { place, ..emptied };
        let sibling = self.nodes.insert(emptied);
        for (rank, (child, aabb)) in all.iter().enumerate() {
            self.push(if rank <= LANES / 2 { slot } else { sibling }, *child, aabb);
        }
        let bounds = self.nodes[slot].bounds();
        if place == NodeLane::NOWHERE {
            self.root = self.nodes.insert(Node::new(false));
            self.push(self.root, slot, &bounds);
        } else {
            self.nodes[place.node()].set_aabb(place.lane(), &bounds);
        }
        self.adopt(self.nodes[slot].place.node(), sibling, &self.nodes[sibling].bounds());
    }

    pub(crate) fn remove(&mut self, item: u32) {
        self.count -= 1;
        let mut place = std::mem::replace(&mut self.item_lanes[item as usize], NodeLane::NOWHERE);
        loop {
            let node = &mut self.nodes[place.node()];
            node.count -= 1;
            let last = usize::from(node.count);
            let (child, aabb, above) = (node.children[last], node.aabb(last), node.place);
            node.set_aabb(last, &Aabb::EMPTY);
            if place.lane() != last {
                self.set_child(place, child, &aabb);
            }
            if last > 0 {
                break;
            }
            if above == NodeLane::NOWHERE {
                self.nodes[self.root].is_leaf = true;
                break;
            }
            self.nodes.free(place.node());
            place = above;
        }
        self.mark_stale(place.node());
        self.refit();
    }

    /// Gives an item a new box. Call [`Tree::refit`] before anything but another such move.
    #[inline]
    pub(crate) fn relocate(&mut self, item: u32, aabb: &Aabb) {
        let place = self.item_lanes[item as usize];
        self.nodes[place.node()].set_aabb(place.lane(), aabb);
        self.mark_stale(place.node());
    }

    /// Makes the boxes above moved items tight. All leaves are equally deep, so each node is done once.
    pub(crate) fn refit(&mut self) {
        let mut next = 0;
        while let Some(&slot) = self.stale.get(next) {
            next += 1;
            let node = &mut self.nodes[slot];
            node.is_stale = false;
            let (place, bounds) = (node.place, node.bounds());
            if place != NodeLane::NOWHERE && self.nodes[place.node()].aabb(place.lane()) != bounds {
                self.nodes[place.node()].set_aabb(place.lane(), &bounds);
                self.mark_stale(place.node());
            }
        }
        self.stale.clear();
    }

    #[inline]
    fn mark_stale(&mut self, slot: u32) {
        if !std::mem::replace(&mut self.nodes[slot].is_stale, true) {
            self.stale.push(slot);
        }
    }
}
