//! A bounding volume hierarchy (BVH) with eight children to a node, so that one vector comparison tests them all.
//!
//! Moving an item only refits the boxes above it, and the tree is built anew once searching it has cost several
//! times as much as building. Its shape is only a cache: callers sort what they find.

mod batch;
mod build;
mod check;
mod edit;
pub(crate) mod plain;
mod walk;

use jostle2d_base::{NONE, Pool, Tracked, persist, state};
use jostle2d_math::{Aabb, Real, max, min};
use jostle2d_parallel::lanes::{LANES, Simd, VectorLanes, Wide};
use smallvec::SmallVec;

pub(crate) use self::walk::{Along, Around, Gauge, walk};

/// Nodes that searches may visit, for each item, between two builds. A build costs about six visits an item.
const VISITS_PER_BUILD: usize = 48;

/// The least gain in [sprawl](Tree::sprawl) that is worth a build: boxes that have grown by some 4%.
const SPRAWL_PER_BUILD: u32 = 1 << 19;

/// Gives the box that an item was last given.
type AabbOf<'a> = &'a dyn Fn(u32) -> Aabb;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    /// Unused lanes hold [`Aabb::EMPTY`], which overlaps no finite box.
    low: VectorLanes,
    high: VectorLanes,
    /// Items in a leaf, and nodes otherwise.
    children: [u32; LANES],
    /// Its lane in the node above.
    place: NodeLane,
    count: u8,
    is_leaf: bool,
    is_stale: bool,
}

persist!(Node { low, high, children, place, count, is_leaf, is_stale });

/// A lane of a node: the node's slot times eight, plus the lane.
#[derive(Clone, Copy, Debug, PartialEq)]
struct NodeLane {
    number: u32,
}

persist!(NodeLane { number });

impl NodeLane {
    const NOWHERE: Self = Self { number: NONE };

    fn new(node: u32, lane: usize) -> Self {
        Self { number: node * LANES as u32 + lane as u32 }
    }

    fn node(self) -> u32 {
        self.number / LANES as u32
    }

    fn lane(self) -> usize {
        self.number as usize % LANES
    }
}

impl Node {
    fn new(is_leaf: bool) -> Self {
        let (low, high) = (VectorLanes::default(), VectorLanes::default());
        let children = [NONE; LANES];
        let mut node = Self { low, high, children, place: NodeLane::NOWHERE, count: 0, is_leaf, is_stale: false };
        (0..LANES).for_each(|lane| node.set_aabb(lane, &Aabb::EMPTY));
        node
    }

    #[inline]
    fn aabb(&self, lane: usize) -> Aabb {
        Aabb { min: self.low.get(lane), max: self.high.get(lane) }
    }

    #[inline]
    fn set_aabb(&mut self, lane: usize, aabb: &Aabb) {
        self.low.set(lane, aabb.min);
        self.high.set(lane, aabb.max);
    }

    /// A bit for each child whose box overlaps `aabb`.
    #[inline(always)]
    fn overlapping<S: Simd>(&self, simd: S, aabb: &Aabb) -> u32 {
        let (low_x, low_y) = (Wide::splat(simd, aabb.min.x), Wide::splat(simd, aabb.min.y));
        let (high_x, high_y) = (Wide::splat(simd, aabb.max.x), Wide::splat(simd, aabb.max.y));
        let (low, high) = (self.low.load(simd), self.high.load(simd));
        let hits = (low.x.le(high_x) & low.y.le(high_y) & low_x.le(high.x) & low_y.le(high.y)).bits();
        // A box that is endless on every side overlaps the empty lanes too.
        hits & ((1 << self.count) - 1)
    }

    #[inline]
    fn bounds(&self) -> Aabb {
        #[inline]
        fn reduce(lanes: &[Real; LANES], pick: impl Fn(Real, Real) -> Real) -> Real {
            let half = [0, 1, 2, 3].map(|lane| pick(lanes[lane], lanes[lane + 4]));
            pick(pick(half[0], half[2]), pick(half[1], half[3]))
        }
        Aabb {
            min: [reduce(&self.low.x.0, min), reduce(&self.low.y.0, min)].into(),
            max: [reduce(&self.high.x.0, max), reduce(&self.high.y.0, max)].into(),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Tree {
    nodes: Pool<Node>,
    root: u32,
    /// Of each item.
    item_lanes: Tracked<NodeLane>,
    count: usize,
    stale: Vec<u32>,
    inserts_since_build: usize,
    visits_since_build: usize,
    sprawl_when_built: u32,
    scratch: Vec<build::Entry>,
}

state!(Tree { nodes, root, item_lanes, count, inserts_since_build, visits_since_build, sprawl_when_built, ..stale, scratch });

impl Default for Tree {
    fn default() -> Self {
        let mut nodes = Pool::default();
        let root = nodes.insert(Node::new(true));
        let (item_lanes, stale, scratch) = Default::default();
        Self {
            nodes,
            root,
            item_lanes,
            count: 0,
            stale,
            inserts_since_build: 0,
            visits_since_build: 0,
            sprawl_when_built: 0,
            scratch,
        }
    }
}

impl Tree {
    /// Hands `found` each item whose box overlaps `aabb`. Returns how many nodes that took.
    #[inline(always)]
    pub(crate) fn search<S: Simd>(&self, simd: S, aabb: &Aabb, mut found: impl FnMut(u32)) -> usize {
        debug_assert!(self.stale.is_empty());
        let mut pending = SmallVec::<[u32; 128]>::new();
        let (mut next, mut visits) = (Some(self.root), 0);
        while let Some(slot) = next {
            let node = &self.nodes[slot];
            let mut hits = node.overlapping(simd, aabb);
            while hits != 0 {
                let child = node.children[hits.trailing_zeros() as usize % LANES];
                hits &= hits - 1;
                if node.is_leaf { found(child) } else { pending.push(child) }
            }
            visits += 1;
            next = pending.pop();
        }
        visits
    }

    pub(crate) fn charge(&mut self, visits: usize) {
        self.visits_since_build += visits;
    }

    /// Builds the tree anew if that would pay.
    pub(crate) fn tend(&mut self, aabb_of: AabbOf<'_>) {
        if 2 * self.inserts_since_build > self.count {
            self.rebuild(aabb_of);
        } else if self.visits_since_build > VISITS_PER_BUILD * self.count {
            // Where little has moved, a new tree would be no better, and building it would be the slowest step by far.
            self.visits_since_build = 0;
            if self.sprawl() > self.sprawl_when_built + SPRAWL_PER_BUILD {
                self.rebuild(aabb_of);
            }
        }
    }

    /// Puts `child` in the first free lane of `node`.
    fn push(&mut self, node: u32, child: u32, aabb: &Aabb) {
        let lane = usize::from(self.nodes[node].count);
        self.nodes[node].count += 1;
        self.set_child(NodeLane::new(node, lane), child, aabb);
    }

    fn set_child(&mut self, place: NodeLane, child: u32, aabb: &Aabb) {
        let node = &mut self.nodes[place.node()];
        node.children[place.lane()] = child;
        node.set_aabb(place.lane(), aabb);
        if node.is_leaf { self.item_lanes[child as usize] = place } else { self.nodes[child].place = place }
    }
}

#[cfg(test)]
mod tests {
    use jostle2d_parallel::{Executor, dispatch};

    use super::*;

    #[test]
    fn finds_what_brute_force_finds_through_random_edits() {
        let mut random = fastrand::Rng::with_seed(1);
        let some_box = |random: &mut fastrand::Rng| {
            let corner = [100.0 * random.f32(), 100.0 * random.f32()];
            Aabb::new(corner, corner).padded(8.0 * random.f32().powi(3))
        };
        let (mut tree, mut boxes) = (Tree::default(), [None; 700]);
        for round in 0..20_000 {
            let (item, aabb) = (random.usize(..boxes.len()), some_box(&mut random));
            let is_emptying = round / 5000 % 2 == 1;
            boxes[item] = match boxes[item] {
                None if is_emptying => continue,
                None => Some(aabb).inspect(|aabb| tree.insert(item as u32, aabb)),
                Some(_) if random.bool() => Some(aabb).inspect(|aabb| tree.relocate(item as u32, aabb)),
                Some(_) => {
                    tree.remove(item as u32);
                    None
                }
            };
            tree.refit();
            if round % 3000 == 0 {
                tree.rebuild(&|item| boxes[item as usize].unwrap());
            }
            let (probe, mut found) = (some_box(&mut random), Vec::new());
            dispatch!(Executor::serial().backend(), simd => tree.search(simd, &probe, |item| found.push(item as usize)));
            found.sort_unstable();
            assert!((0..boxes.len()).filter(|&i| boxes[i].is_some_and(|aabb| aabb.overlaps(&probe))).eq(found.clone()));

            let (probes, mut pairs) = ([probe, Aabb::new([-9.0; 2], [-9.0; 2]), probe], Vec::new());
            dispatch!(Executor::serial().backend(), simd => {
                let aabb_of = |name: u32| probes[name as usize];
                tree.search_many(simd, 0..3, aabb_of, &mut Vec::new(), |name, item| pairs.push((name, item as usize)))
            });
            assert!(pairs.is_sorted_by_key(|pair| pair.0));
            pairs.sort_unstable();
            assert!([0, 2].into_iter().flat_map(|name| found.iter().map(move |&item| (name, item))).eq(pairs));
        }
    }

    #[test]
    fn an_endless_box_finds_each_item_once() {
        let (mut tree, mut found) = (Tree::default(), Vec::new());
        (0..20).for_each(|item| tree.insert(item, &Aabb::new([item as Real; 2], [item as Real + 1.0; 2])));
        tree.refit();
        let endless = Aabb { min: [Real::NEG_INFINITY; 2].into(), max: [Real::INFINITY; 2].into() };
        dispatch!(Executor::serial().backend(), simd => tree.search(simd, &endless, |item| found.push(item)));
        found.sort_unstable();
        assert!(found.into_iter().eq(0..20));
    }

    #[test]
    fn a_much_searched_tree_is_rebuilt_only_if_its_items_have_scattered() {
        for (moved, is_rebuilt) in [(2, false), (500, true)] {
            let (mut tree, mut places) = (Tree::default(), Vec::from_iter(0..1000));
            let aabb = |place: u32| Aabb::new([place as Real, 0.0], [place as Real + 1.0, 1.0]);
            (0..1000).for_each(|item| tree.insert(item, &aabb(item)));
            tree.tend(&aabb);
            for item in 0..moved {
                places[item as usize] = item * 37 % 1000;
                tree.relocate(item, &aabb(places[item as usize]));
            }
            tree.refit();
            let before = tree.sprawl();
            tree.charge(VISITS_PER_BUILD * 1001);
            tree.tend(&|item| aabb(places[item as usize]));
            assert_eq!(tree.sprawl() < before, is_rebuilt);
        }
    }
}
