//! The collision pipeline, under both the collision-only world and the physical one.
//!
//! An *owner* is a rigid frame, in a slot that the caller picks. It carries *proxies*, one for each convex piece.
//! Two proxies whose boxes overlap form a *pair*. A pair with an awake owner is an *awake pair*, and is tested on each step.

mod boxes;
mod broad;
mod check;
mod continuous;
mod crowds;
mod ghosts;
mod leeway;
mod narrow;
mod neighbors;
mod owners;
mod pairs;
mod passing;
mod recycling;
mod search;
mod sensed;
mod sensing;
mod solids;

use bitflags::bitflags;
use jostle2d_base::{
    BitSet, FlatMap, NONE, Pool, Sparse, Tracked, cached, copied, persist, persist_flags, persist_variants,
};
use jostle2d_geometry::internal::{Path, Piece};
use jostle2d_math::{Aabb, Pose, Position, Real, Rotation, Vector};
use jostle2d_parallel::Executor;
use smallvec::SmallVec;

pub use self::check::PairContact;
pub use self::continuous::{Meeting, Sought};
pub use self::leeway::Risk;
pub use self::narrow::Change;
pub(crate) use self::search::{Found, Sieve};
pub use self::sensed::Sensed;
use crate::Filter;
use crate::rules::Traits;
use crate::tolerances::Tolerances;
use crate::tree::Tree;

/// How an owner moves. A pair needs one that is pushed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mobility {
    /// Never, or only by teleport.
    #[default]
    Fixed,
    /// On its own course.
    Driven,
    /// As contacts push it.
    Pushed,
    /// As contacts push it, and with as little leeway as against a wall.
    Bullet,
}

persist_variants!(Mobility { Fixed, Driven, Pushed, Bullet });

impl Mobility {
    #[inline]
    fn is_pushed(self) -> bool {
        self >= Self::Pushed
    }
}

/// An owner's place and expected motion. It fills one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Frame {
    position: Position,
    rotation: Rotation,
    /// A pair is not swept while it moves by less than both its owners' leeway in a step, and may overlap by that much.
    leeway: Real,
    /// The farthest that the expected motion takes any part of the outline.
    travel: Real,
    /// The motion expected in the coming step.
    shift: Vector,
    turn: Real,
    /// The largest [`Piece::reach`].
    reach: Real,
    /// How far the outline can still move before a piece might leave its box.
    slack: Real,
    /// The least [`Piece::inner_radius`].
    inner_radius: Real,
    first_proxy: u32,
    /// How many its pieces have with other pushed owners, wrapping round.
    contacts: u16,
    mobility: Mobility,
    marks: Marks,
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default)]
    struct Marks: u8 {
        const HAS_EXCLUSIONS = 1;
        /// It has, or has had, more than one piece.
        const IS_COMPOUND = 2;
        /// In this step, a piece of it has been found deep in a fixed one.
        const IS_PRESSED = 4;
    }
}

persist_flags!(Marks);

persist! { Frame {
    position, rotation, leeway, travel, slack, shift, turn, reach, inner_radius, first_proxy, contacts, mobility, marks
} }

impl Frame {
    /// Takes the pose that a step's `shift` and `turn` have led to.
    #[inline]
    pub fn advance(&mut self, position: Position, rotation: Rotation, shift: Vector, turn: Real) {
        (self.position, self.rotation) = (position, rotation);
        self.marks.remove(Marks::IS_PRESSED);
        self.slack -= self.travel_of(shift, turn);
    }

    /// Sets the motion expected in the coming step.
    #[inline]
    pub fn expect(&mut self, shift: Vector, turn: Real) {
        (self.shift, self.turn, self.travel) = (shift, turn, self.travel_of(shift, turn));
    }

    #[inline]
    fn pose(&self) -> Pose {
        Pose { position: self.position.rounded(), rotation: self.rotation }
    }

    /// `other`, as seen from this frame.
    #[inline]
    fn view_of(&self, other: &Self) -> Pose {
        let back = self.rotation.inverse();
        Pose { position: back * (other.position - self.position), rotation: back * other.rotation }
    }

    /// The expected motion, measured from `origin` so that it stays exact far out in the world.
    #[inline]
    fn path(&self, origin: Position) -> Path {
        Path {
            start: Pose { position: self.position - origin, rotation: self.rotation },
            shift: self.shift,
            turn: self.turn,
            bend: Vector::zeros(),
        }
    }
}

#[derive(Clone, Debug)]
struct Proxy {
    piece: Piece,
    /// The caller's name for the shape that this is a piece of.
    shape: u32,
    /// Of the same owner.
    next: u32,
    previous: u32,
    first_pair: u32,
}

persist!(Proxy { piece, shape, next, previous, first_pair });

/// The parts of a [`CollisionRules`](crate::rules::CollisionRules) that few proxies have.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Quirks {
    team: i32,
    blocked_side: Vector,
}

persist!(Quirks { team, blocked_side });

bitflags! {
    /// The trees in which a proxy has yet to look for new neighbours.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    struct Searches: u8 {
        const MOVING = 1;
        const FIXED = 2;
    }
}

persist_flags!(Searches);

/// What the broad phase needs of a proxy, in one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Bounds {
    /// The box in the tree.
    padded: Aabb,
    /// `padded` at the last search. Proxies whose boxes overlapped then have their pair already.
    searched: Aabb,
    /// `padded` and the way ahead: the box that is held against fixed proxies.
    swept: Aabb,
    group: u32,
    mask: u32,
    owner: u32,
    mobility: Mobility,
    searches: Searches,
    traits: Traits,
    /// How many of its pairs are [crowding](crowds).
    crowd: u8,
}

persist!(Bounds { padded, searched, swept, group, mask, owner, mobility, searches, traits, crowd });

impl Bounds {
    /// Whether two proxies still need their pair.
    #[inline(always)]
    fn is_near(&self, other: &Self) -> bool {
        match self.mobility.min(other.mobility) {
            Mobility::Fixed => self.swept.overlaps(&other.swept),
            _ => self.padded.overlaps(&other.padded),
        }
    }
}

/// The output of one parallel task.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
struct Outbox {
    boxes: Vec<boxes::Renewal>,
    pairs: Vec<u64>,
    queue: Vec<u64>,
    visits: [usize; 2],
    changes: Vec<narrow::Outcome>,
    /// Pairs whose boxes no longer overlap.
    lost: Vec<u32>,
    /// A bit for each of the task's awake pairs that it measured.
    measured: [u64; narrow::PAIRS_PER_TASK / 64],
}

/// Owners, proxies and pairs.
#[derive(Debug)]
pub struct Space {
    tolerances: Tolerances,
    executor: Executor,
    frames: Tracked<Frame>,
    /// For each owner, the owners that it must not collide with: once for each reason.
    exclusions: Sparse<SmallVec<[u32; 4]>>,
    awake: BitSet,
    /// The least inner radius that a pushed owner has had.
    thinnest: Real,
    proxies: Pool<Proxy>,
    bounds: Tracked<Bounds>,
    /// Those in the bounds once more, where far more of them stay in the cache.
    owners: Tracked<u32>,
    quirks: Sparse<Quirks>,
    /// Of fixed proxies, and of the rest.
    trees: [Tree; 2],
    searching: BitSet,
    pairs: Pool<pairs::Pair>,
    awake_pairs: Tracked<recycling::AwakePair>,
    /// The awake pairs of hooked pieces.
    hooked: BitSet,
    /// The sensing pairs that have an awake owner, or have been edited.
    sensing: BitSet,
    sensing_pieces: usize,
    /// For a sensor and a shape, or for two other shapes in rising order: how many pairs of their pieces overlap.
    overlaps: FlatMap<[u32; 2], u32>,
    sensed: Vec<Sensed>,
    outboxes: Vec<Outbox>,
    slots: Vec<u32>,
}

cached!(Space { frames, exclusions, awake, thinnest, proxies, bounds, owners, quirks, trees, searching, pairs, awake_pairs, hooked, sensing, sensing_pieces, overlaps, ..tolerances, executor, sensed, outboxes, slots });

copied!(Space { tolerances, executor, frames, exclusions, awake, thinnest, proxies, bounds, owners, quirks, trees, searching, pairs, awake_pairs, hooked, sensing, sensing_pieces, overlaps, ..sensed, outboxes, slots });

impl Space {
    /// An empty space.
    pub fn new(tolerances: Tolerances, executor: Executor) -> Self {
        Self {
            tolerances,
            executor,
            frames: Tracked::default(),
            exclusions: Sparse::default(),
            awake: BitSet::default(),
            thinnest: Real::MAX,
            proxies: Pool::default(),
            bounds: Tracked::default(),
            owners: Tracked::default(),
            quirks: Sparse::default(),
            trees: Default::default(),
            searching: BitSet::default(),
            pairs: Pool::default(),
            awake_pairs: Tracked::default(),
            hooked: BitSet::default(),
            sensing: BitSet::default(),
            sensing_pieces: 0,
            overlaps: FlatMap::default(),
            sensed: Vec::new(),
            outboxes: Vec::new(),
            slots: Vec::new(),
        }
    }

    /// The lengths in use.
    #[inline]
    pub fn tolerances(&self) -> &Tolerances {
        &self.tolerances
    }

    /// The threads and instructions in use.
    #[inline]
    pub fn executor(&self) -> &Executor {
        &self.executor
    }

    /// Replaces the threads and instructions.
    pub fn set_executor(&mut self, executor: Executor) {
        self.executor = executor;
    }

    /// The owners' frames, for a step to advance those that are awake. Follow with [`Space::renew_boxes`].
    #[inline]
    pub fn frames_mut(&mut self) -> &mut [Frame] {
        self.frames.some_mut(self.awake.words())
    }

    /// How many pairs there are.
    pub fn pair_count(&self) -> usize {
        self.pairs.count()
    }

    #[inline]
    fn filter_of(&self, proxy: u32) -> Filter {
        let bounds = &self.bounds[proxy as usize];
        Filter::new(bounds.group, bounds.mask).with_team(self.quirks[proxy].team)
    }

    fn proxies_of(&self, owner: u32) -> impl Iterator<Item = u32> + '_ {
        chain(self.frames[owner as usize].first_proxy, |proxy| self.proxies[proxy].next)
    }
}

fn tree_of(mobility: Mobility) -> usize {
    usize::from(mobility != Mobility::Fixed)
}

/// The slots of a linked list.
#[inline]
fn chain(first: u32, next: impl Fn(u32) -> u32) -> impl Iterator<Item = u32> {
    std::iter::successors((first != NONE).then_some(first), move |&slot| Some(next(slot)).filter(|&slot| slot != NONE))
}

/// The first `count` outboxes, made if need be.
fn outboxes(all: &mut Vec<Outbox>, count: usize) -> &mut [Outbox] {
    if all.len() < count {
        all.resize_with(count, Outbox::default);
    }
    &mut all[..count]
}
