//! Changes of one item at a time, as in an R-tree.

use jostle2d_math::Aabb;
use jostle2d_parallel::internal::LANES;

use super::{Node, Seat, Tree};

impl Tree {
    pub(crate) fn insert(&mut self, item: u32, aabb: &Aabb) {
        self.seats.grow_with(item as usize + 1, || Seat::NOWHERE);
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

        let (seat, emptied) = (node.seat, Node::new(node.is_leaf));
        self.nodes[slot] = Node { seat, ..emptied };
        let sibling = self.nodes.insert(emptied);
        for (rank, (child, aabb)) in all.iter().enumerate() {
            self.push(if rank <= LANES / 2 { slot } else { sibling }, *child, aabb);
        }
        let bounds = self.nodes[slot].bounds();
        if seat == Seat::NOWHERE {
            self.root = self.nodes.insert(Node::new(false));
            self.push(self.root, slot, &bounds);
        } else {
            self.nodes[seat.node()].set_aabb(seat.lane(), &bounds);
        }
        self.adopt(self.nodes[slot].seat.node(), sibling, &self.nodes[sibling].bounds());
    }

    pub(crate) fn remove(&mut self, item: u32) {
        self.count -= 1;
        let mut seat = std::mem::replace(&mut self.seats[item as usize], Seat::NOWHERE);
        loop {
            let node = &mut self.nodes[seat.node()];
            node.count -= 1;
            let last = usize::from(node.count);
            let (child, aabb, above) = (node.children[last], node.aabb(last), node.seat);
            node.set_aabb(last, &Aabb::EMPTY);
            if seat.lane() != last {
                self.seat(seat, child, &aabb);
            }
            if last > 0 {
                break;
            }
            if above == Seat::NOWHERE {
                self.nodes[self.root].is_leaf = true;
                break;
            }
            self.nodes.free(seat.node());
            seat = above;
        }
        self.mark_stale(seat.node());
        self.refit();
    }

    /// Gives an item a new box. Call [`Tree::refit`] before anything but another such move.
    #[inline]
    pub(crate) fn relocate(&mut self, item: u32, aabb: &Aabb) {
        let seat = self.seats[item as usize];
        self.nodes[seat.node()].set_aabb(seat.lane(), aabb);
        self.mark_stale(seat.node());
    }

    /// Makes the boxes above moved items tight. All leaves are equally deep, so each node is done once.
    pub(crate) fn refit(&mut self) {
        let mut next = 0;
        while let Some(&slot) = self.stale.get(next) {
            next += 1;
            let node = &mut self.nodes[slot];
            node.is_stale = false;
            let (seat, bounds) = (node.seat, node.bounds());
            if seat != Seat::NOWHERE && self.nodes[seat.node()].aabb(seat.lane()) != bounds {
                self.nodes[seat.node()].set_aabb(seat.lane(), &bounds);
                self.mark_stale(seat.node());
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
