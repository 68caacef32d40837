//! Which bodies hang together.
//!
//! Awake islands are sets in a union-find forest that lasts from step to step. Joining two is immediate. Finding that
//! one has come apart takes a pass over all links, so it is done only now and then. A sleeping island is a ring of
//! bodies, and costs nothing until it is woken.

mod check;

use jostle2d_base::{NONE, Tracked, append, persist, state};

/// The islands of awake and of sleeping bodies.
///
/// ```
/// use jostle2d_dynamics::Islands;
///
/// let mut islands = Islands::default();
/// islands.reset(3);
/// islands.join([0, 2]);
/// assert!(islands.of(0) == islands.of(2) && islands.count() == 2);
/// ```
#[derive(Debug, Default)]
pub struct Islands {
    /// By body: its node while awake, and the next body of its ring while asleep.
    links: Tracked<u32>,
    nodes: Vec<Node>,
    count: usize,
    may_have_split: bool,
}

state!(Islands { links, nodes, count, may_have_split });

#[derive(Clone, Copy, Debug)]
struct Node {
    parent: u32,
    size: u32,
    /// The contacts and joints on its bodies.
    edges: u32,
    /// While islands are put to sleep: a body of this one's ring, [`NONE`], or [`RESTLESS`].
    ring: u32,
}

persist!(Node { parent, size, edges, ring });

/// In place of the ring of an island that stays awake.
const RESTLESS: u32 = NONE - 1;

impl Islands {
    /// Forgets all, and puts each of the first `count` bodies on an awake island of its own, whose name is its slot.
    pub fn reset(&mut self, count: usize) {
        self.split(&[], std::iter::empty());
        (0..count as u32).for_each(|body| self.add_awake(body));
    }

    /// Puts an awake body on an island of its own.
    #[inline]
    pub fn add_awake(&mut self, body: u32) {
        let node = self.nodes.len() as u32;
        append(&mut self.nodes, Node { parent: node, size: 1, edges: 0, ring: NONE });
        self.count += 1;
        self.set_link(body, node);
    }

    /// Puts a sleeping body on an island of its own.
    pub fn add_asleep(&mut self, body: u32) {
        self.set_link(body, body);
    }

    #[inline]
    fn set_link(&mut self, body: u32, link: u32) {
        self.links.grow_with(body as usize + 1, || NONE);
        self.links[body as usize] = link;
    }

    /// The name of an awake body's island.
    #[inline]
    pub fn of(&self, body: u32) -> u32 {
        let mut node = self.links[body as usize];
        while self.nodes[node as usize].parent != node {
            node = self.nodes[node as usize].parent;
        }
        node
    }

    /// A number above every name.
    pub fn bound(&self) -> usize {
        self.nodes.len()
    }

    /// How many awake islands there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// How many bodies an island has.
    #[inline]
    pub fn size(&self, island: u32) -> u32 {
        self.nodes[island as usize].size
    }

    /// How many closed loops the links of an island make, counting those through the ground: none for a chain or a tower,
    /// and many for a pile or a net.
    #[inline]
    pub fn loops(&self, island: u32) -> u32 {
        let Node { size, edges, .. } = self.nodes[island as usize];
        edges.saturating_sub(size)
    }

    /// Merges the islands of two awake bodies, for a new link between them. For one to the ground, they are the same.
    #[inline]
    pub fn join(&mut self, bodies: [u32; 2]) {
        let [a, b] = bodies.map(|body| self.of(body));
        let (small, large) = if self.nodes[a as usize].size < self.nodes[b as usize].size { (a, b) } else { (b, a) };
        if small != large {
            self.count -= 1;
            self.nodes[small as usize].parent = large;
            self.nodes[large as usize].size += self.nodes[small as usize].size;
            self.nodes[large as usize].edges += self.nodes[small as usize].edges;
        }
        self.nodes[large as usize].edges += 1;
        bodies.into_iter().for_each(|body| self.links[body as usize] = large);
    }

    /// Stops counting a link of an awake body.
    #[inline]
    pub fn forget_link(&mut self, body: u32) {
        let island = self.of(body) as usize;
        self.nodes[island].edges = self.nodes[island].edges.saturating_sub(1);
    }

    /// Notes that a link or a body is gone.
    #[inline]
    pub fn loosen(&mut self) {
        self.may_have_split = true;
    }

    /// Whether [`Islands::split`] could change anything.
    pub fn may_have_split(&self) -> bool {
        self.may_have_split
    }

    /// Finds the islands anew from the `links` between `awake` bodies.
    pub fn split(&mut self, awake: &[u32], links: impl Iterator<Item = [u32; 2]>) {
        self.nodes.clear();
        self.count = 0;
        awake.iter().for_each(|&body| self.add_awake(body));
        links.for_each(|bodies| self.join(bodies));
        self.may_have_split = false;
    }

    /// Makes a sleeping ring of every island that holds no `restless` body, and appends their bodies to `sleepers`.
    pub fn put_to_sleep(&mut self, awake: &[u32], restless: impl Iterator<Item = u32>, sleepers: &mut Vec<u32>) {
        self.nodes.iter_mut().for_each(|node| node.ring = NONE);
        for body in restless {
            let island = self.of(body);
            self.nodes[island as usize].ring = RESTLESS;
        }
        for &body in awake {
            let island = self.of(body);
            let ring = self.nodes[island as usize].ring;
            self.links[body as usize] = match ring {
                RESTLESS => continue,
                NONE => body,
                _ => std::mem::replace(&mut self.links[ring as usize], body),
            };
            self.count -= usize::from(ring == NONE);
            self.nodes[island as usize].ring = body;
            sleepers.push(body);
            // The island's nodes are garbage now, and splitting is what clears them away.
            self.may_have_split = true;
        }
    }

    /// Makes an awake island of a sleeping body's ring, and appends its bodies to `woken`.
    pub fn rouse(&mut self, body: u32, woken: &mut Vec<u32>) {
        let mut member = self.links[body as usize];
        self.add_awake(body);
        woken.push(body);
        let node = self.links[body as usize];
        while member != body {
            woken.push(member);
            member = std::mem::replace(&mut self.links[member as usize], node);
            self.nodes[node as usize].size += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_calm_part_of_a_broken_island_sleeps_and_wakes_as_one() {
        let (mut islands, all) = (Islands::default(), [0, 1, 2, 3, 4]);
        islands.split(&all, [[0, 1], [1, 2], [2, 3], [3, 4]].into_iter());
        assert_eq!(islands.of(0), islands.of(4));
        assert_eq!(islands.loops(islands.of(0)), 0);
        islands.join([0, 0]);
        islands.join([1, 3]);
        assert_eq!(islands.loops(islands.of(0)), 1);
        islands.forget_link(3);
        assert_eq!(islands.loops(islands.of(0)), 0);
        islands.split(&all, [[0, 1], [2, 3], [3, 4]].into_iter());
        let (mut sleepers, mut woken) = (Vec::new(), Vec::new());
        islands.put_to_sleep(&all, [1].into_iter(), &mut sleepers);
        islands.rouse(3, &mut woken);
        assert_eq!((sleepers, woken), (vec![2, 3, 4], vec![3, 4, 2]));
        assert!(islands.of(2) == islands.of(4) && islands.of(2) != islands.of(0));
    }
}
