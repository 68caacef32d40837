//! How many times the usual error a link is allowed, for the company that it is in.
//!
//! Closed loops are what makes an exact solve dear, and what hides an error: in a pile no one link shows. A pile with L
//! loops is about √L bodies deep, and factorising it costs about √L for each link. So the tolerance grows as √L. A pile
//! of like bodies is then left alone at any size, and only the links that stand out of it are taken.
//!
//! A machine's joints go by its own loops alone, so a chain stays exact when its ball hits a wall. A *figure* is a small
//! linkage that is tied to nothing, such as a rag doll or a car. In a heap of figures, each adds to the tolerance.

use jostle2d_base::{BitSet, Tracked, copied, persist, refill};
use jostle2d_dynamics::{Islands, Link, Problem};
use jostle2d_math::{Real, max, min};

/// So many loops of joints count as one of contacts. They do not come and go, and a net's errors add up along it.
const JOINT_LOOPS_PER_LOOP: Real = 30.0;

/// A mesh with this many loops takes milliseconds to factorise, and is allowed twice as much again.
const MESH_LOOPS: Real = 3000.0;

/// What is left to a chain between two anchors, such as a bridge: it sags by many times as much as it stretches.
const SPAN_CROWDING: Real = 0.2;

/// A linkage is wholly a figure up to this many joints, and less so beyond, as its errors add up. One that is closed,
/// such as a track or a belt, is one at any size: it must give a little to turn.
const FIGURE_JOINTS: Real = 12.0;

/// What each figure in a heap adds. Twenty dolls lie on forearms that weigh a thousandth of them, and nobody sees it.
const PER_FIGURE: Real = 4.0;

/// With this many loops a heap is half formed. A car on its two wheels is no heap.
const HEAP_LOOPS: Real = 5.0;

/// In metres: the gap from which a world makes a contact.
const CONTACT_REACH: Real = 0.02;

/// The closed loops of a body's island, if its bodies are about this thick.
///
/// A contact exists a little before its bodies touch. So each of a stack of coins has contacts with a dozen others, and
/// most of the loops that they make carry nothing.
#[inline]
pub(crate) fn loops(body: u32, thickness: Real, problem: &Problem<'_>) -> Real {
    let island = problem.island(body);
    let (loops, share) = (problem.island_loops(island) as Real, thickness / (CONTACT_REACH * problem.units_per_meter));
    if share < 1.0 { max(share * loops - (1.0 - share) * problem.island_size(island) as Real, 0.0) } else { loops }
}

#[derive(Debug, Default)]
pub(crate) struct Crowding {
    /// The bodies that have a joint, and by slot their linkages.
    jointed: BitSet,
    linkages: Tracked<Linkage>,
    /// One body of each figure.
    figures: Vec<u32>,
    /// The joints that may break, and the bodies of their linkages.
    breakable: BitSet,
    brittle: BitSet,
    /// All those have been found. They follow from the joints, so no file holds them.
    is_known: bool,
    /// By island, if there are any figures: how many it holds.
    heaps: Vec<Real>,
    /// By name: the islands that hold a joint which may break.
    brittle_islands: BitSet,
    bodies: Vec<u32>,
    sets: Islands,
    /// By set.
    tallies: Vec<Tally>,
}

copied!(Crowding { jointed, linkages, figures, breakable, brittle, is_known, ..heaps, brittle_islands, bodies, sets, tallies });

persist!(Crowding { ..jointed, linkages, figures, breakable, brittle, is_known, heaps, brittle_islands, bodies, sets, tallies });

/// The bodies that hang together by joints alone.
#[derive(Clone, Copy, Debug, Default)]
struct Linkage {
    /// By its own loops.
    crowding: Real,
    /// How far it is a figure, from zero to one.
    looseness: Real,
}

/// Of a linkage's joints: their count, and whether one is to the ground, or may break.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    count: u32,
    is_anchored: bool,
    is_brittle: bool,
}

impl Crowding {
    pub(crate) fn update(&mut self, problem: &Problem<'_>) {
        let (was_known, joints) = (std::mem::replace(&mut self.is_known, true), problem.joints);
        let is_as_noted = |&slot: &u32| joints[slot].is_breakable() == self.breakable.contains(slot);
        let are_same = joints.added.is_empty() && joints.removed.is_empty() && joints.changed.iter().all(is_as_noted);
        if problem.is_fresh || !(was_known && are_same) {
            self.find_linkages(problem);
        }
        refill(&mut self.heaps, if self.figures.is_empty() { 0 } else { problem.island_bound() }, 0.0);
        for &body in &self.figures {
            self.heaps[problem.island(body) as usize] += 1.0;
        }
        self.brittle_islands.clear();
        self.breakable.iter().for_each(|slot| self.brittle_islands.set(Link::Joint(slot).island(problem), true));
    }

    fn find_linkages(&mut self, problem: &Problem<'_>) {
        let joints = || problem.joints.active.iter().map(|&slot| Link::Joint(slot).dynamic_ends(problem));
        self.jointed.clear();
        joints().flatten().for_each(|body| self.jointed.set(body, true));
        self.jointed.list_into(&mut self.bodies);
        self.sets.split(&self.bodies, joints());
        refill(&mut self.tallies, self.sets.bound(), Tally::default());
        self.breakable.clear();
        for (&slot, [a, b]) in problem.joints.active.iter().zip(joints()) {
            let (tally, is_breakable) =
                (&mut self.tallies[self.sets.of(a) as usize], problem.joints[slot].is_breakable());
            tally.count += 1;
            tally.is_anchored |= a == b;
            tally.is_brittle |= is_breakable;
            self.breakable.set(slot, is_breakable);
        }
        self.brittle.clear();
        self.figures.clear();
        self.linkages.grow_with(self.bodies.last().map_or(0, |&last| last as usize + 1), Linkage::default);
        for (node, &body) in (0..).zip(&self.bodies) {
            let set = self.sets.of(body);
            let (Tally { count, is_anchored, is_brittle }, bodies) = (self.tallies[set as usize], self.sets.size(set));
            self.brittle.set(body, is_brittle);
            let is_closed = count >= bodies;
            let looseness = if is_anchored {
                0.0
            } else if is_closed {
                1.0
            } else {
                min(FIGURE_JOINTS / count as Real, 1.0)
            };
            let loops = self.sets.loops(set) as Real;
            let span = if is_anchored && loops > 0.0 { 1.0 - (1.0 - SPAN_CROWDING) / loops } else { 1.0 };
            let crowding = span
                * (1.0 + loops / JOINT_LOOPS_PER_LOOP).sqrt()
                * (1.0 + (loops / MESH_LOOPS) * (loops / MESH_LOOPS));
            self.linkages[body as usize] = Linkage { crowding, looseness };
            self.figures.extend((node == set && !is_anchored).then_some(body));
        }
    }

    #[inline]
    fn linkage(&self, body: u32) -> Linkage {
        if self.jointed.contains(body) { self.linkages[body as usize] } else { Linkage::default() }
    }

    /// That of a link with these [`Link::dynamic_ends`], on an island with so many [`loops`].
    #[inline]
    pub(crate) fn of(&self, link: Link, bodies: [u32; 2], loops: Real, problem: &Problem<'_>) -> Real {
        let [first, second] = bodies.map(|body| self.linkage(body));
        let looseness = max(first.looseness, second.looseness);
        if matches!(link, Link::Joint(_)) && looseness == 0.0 {
            return first.crowding;
        }
        let figures = if looseness > 0.0 { self.heaps[problem.island(bodies[0]) as usize] } else { 0.0 };
        let own = if let Link::Joint(_) = link { first.crowding } else { (1.0 + loops).sqrt() };
        own + looseness * PER_FIGURE * figures * loops / (loops + HEAP_LOOPS)
    }

    pub(crate) fn has_figure(&self, bodies: [u32; 2]) -> bool {
        bodies.iter().any(|&body| self.linkage(body).looseness > 0.0)
    }

    /// Whether a link is a joint of a single chain between two anchors.
    pub(crate) fn is_span(&self, link: Link, problem: &Problem<'_>) -> bool {
        matches!(link, Link::Joint(_)) && self.linkage(link.dynamic_ends(problem)[0]).crowding < 2.0 * SPAN_CROWDING
    }

    pub(crate) fn has_brittle(&self) -> bool {
        self.brittle.count() > 0
    }

    /// Whether a link is part of a linkage with a joint that may break, or presses on one.
    pub(crate) fn is_brittle(&self, link: Link, problem: &Problem<'_>) -> bool {
        link.bodies(problem).iter().any(|&body| self.brittle.contains(body))
    }

    pub(crate) fn is_on_brittle_island(&self, link: Link, problem: &Problem<'_>) -> bool {
        self.brittle_islands.contains(link.island(problem))
    }

    /// How far a link is part of what tumbles about: one for a contact or a figure's joint, and zero for a machine's.
    #[inline]
    pub(crate) fn looseness(&self, link: Link, problem: &Problem<'_>) -> Real {
        if let Link::Joint(_) = link { self.linkage(link.dynamic_ends(problem)[0]).looseness } else { 1.0 }
    }
}
