//! Keeps the list of pairs up to date, and hands impulses on from the old list to the new.

use jostle2d_base::{NONE, refill};
use jostle2d_math::{Real, Vector};
use jostle2d_parallel::dispatch;
use jostle2d_parallel::lanes::{LANES, VectorLanes};

use super::GrainScratch;
use super::grid::{Means, SKIN};
use super::pairs::{CHUNK, PairBlock, PairKinds, Pairs, RANKS, SPARES, place_of};
use crate::colors::Dealer;
use crate::solver::{Conditions, SolverPoints, position, velocity};
use crate::system::Particles;

const UNUSED: PairBlock = {
    let zero = jostle2d_parallel::lanes::Lanes([0.0; LANES]);
    PairBlock { places: [[0; LANES], [1; LANES]], impulse: VectorLanes { x: zero, y: zero } }
};

/// The output of one task: a chunk, or the boundary.
#[derive(Debug, Default)]
pub(super) struct Outbox {
    pairs: Vec<[u32; 2]>,
    crossing: Vec<[u32; 2]>,
    dealer: Dealer,
    blocks: Vec<PairBlock>,
    kinds: Vec<PairKinds>,
}

/// The old impulses, in a list for each pair's lower id.
#[derive(Debug, Default)]
pub(super) struct Recall {
    firsts: Vec<u32>,
    /// The higher id, the next entry, and the impulse on the higher id.
    entries: Vec<(u32, u32, Vector)>,
}

impl Recall {
    /// Takes in the pairs whose ids are below `bound`.
    fn fill(&mut self, pairs: &Pairs, count: usize, bound: u32) {
        refill(&mut self.firsts, count, NONE);
        self.entries.clear();
        let mut start = 0;
        for (chunk, end) in pairs.ends.iter().map(|&end| end as usize).chain([pairs.blocks.len()]).enumerate() {
            let ids = &pairs.ids[if chunk < pairs.ends.len() { chunk * CHUNK } else { 0 }..];
            for block in &pairs.blocks[start..end] {
                let is_loaded = |lane: usize| u32::from(block.impulse.get(lane) != Vector::zeros()) << lane;
                let mut loaded: u32 = (0..LANES).map(is_loaded).sum();
                while loaded != 0 {
                    let lane = loaded.trailing_zeros() as usize;
                    loaded &= loaded - 1;
                    let [a, b] = [ids[block.places[0][lane] as usize], ids[block.places[1][lane] as usize]];
                    if a.max(b) < bound {
                        let next = std::mem::replace(&mut self.firsts[a.min(b) as usize], self.entries.len() as u32);
                        self.entries.push((a.max(b), next, block.impulse.get(lane) * if a < b { 1.0 } else { -1.0 }));
                    }
                }
            }
            start = end;
        }
    }

    #[inline]
    fn impulse(&self, [a, b]: [u32; 2]) -> Vector {
        let mut next = self.firsts[a.min(b) as usize];
        while let Some(&(other, after, impulse)) = self.entries.get(next as usize) {
            if other == a.max(b) {
                return impulse * if a < b { 1.0 } else { -1.0 };
            }
            next = after;
        }
        Vector::zeros()
    }
}

impl Pairs {
    fn forget(&mut self) {
        self.ids.clear();
        self.blocks.clear();
        self.ends.clear();
        self.anchors.clear();
        (self.substeps, self.boiling) = (0.0, 0.0);
    }

    /// Whether no point strays, within the step, by more than the room that its pairs have. That counts on neighbours
    /// not straying toward it too. If they do, they meet a little late, and the overlap is mended like any other.
    fn are_good_for(&self, points: &SolverPoints, solid: &[u32], means: &Means, dt: Real) -> bool {
        solid.iter().all(|&id| {
            let (quad, skin) = (&points.state[id as usize], 2.0 * SKIN * points.radii[id as usize]);
            let now = position(quad) - means.position - self.anchors[id as usize];
            let then = now + (velocity(quad) - means.velocity) * dt;
            (now.norm_squared() <= skin * skin) & (then.norm_squared() <= skin * skin)
        })
    }
}

impl GrainScratch {
    /// Has the pairs of points that may meet within `time`.
    pub(crate) fn prepare(
        &mut self,
        systems: &mut [Particles],
        points: &SolverPoints,
        conditions: &Conditions<'_>,
        time: Real,
    ) {
        let means = self.rules.list_solid(systems, points);
        self.is_active = means.count > 1 && means.radius > 0.0;
        (self.diameter, self.center) = (2.0 * means.radius, (points.origin + means.position).rounded());
        let followers = &points.members[usize::from(self.is_active)..];
        followers.iter().for_each(|member| systems[member.system as usize].pairs.forget());
        if !self.is_active {
            return;
        }
        let mix = |hash: u64, word: u32| (hash.rotate_left(23) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let layout = points.members.iter().flat_map(|member| [member.system, member.start]).fold(0, mix);
        let revisions = points.members.iter().map(|member| systems[member.system as usize].presence.revision);
        let (revision, leader) = (revisions.fold(layout, mix), points.members[0]);
        let mut pairs = std::mem::take(&mut systems[leader.system as usize].pairs);
        if pairs.h != points.h {
            let impulses = pairs.blocks.iter_mut().flat_map(|block| [&mut block.impulse.x, &mut block.impulse.y]);
            impulses.flat_map(|lanes| &mut lanes.0).for_each(|impulse| *impulse *= points.h / pairs.h);
        }
        let is_same = pairs.revision == revision && pairs.anchors.len() == points.state.len();
        if !(is_same && pairs.are_good_for(points, &self.rules.solid, &means, time)) {
            // The first system's ids stay the same whoever joins the island.
            let bound = if pairs.layout == layout { points.state.len() as u32 } else { leader.end };
            self.recall.fill(&pairs, points.state.len(), bound);
            self.rules.renew(systems, points, conditions.surroundings);
            pairs.anchors.resize(points.state.len(), Vector::zeros());
            self.grid.fill(points, &self.rules.solid, &means, time, &mut pairs.anchors);
            self.find(&mut pairs, systems, points, conditions);
        }
        pairs.boiling = if is_same { pairs.boiling } else { 0.0 };
        (pairs.revision, pairs.layout, pairs.h) = (revision, layout, points.h);
        systems[leader.system as usize].pairs = pairs;
    }

    fn find(&mut self, pairs: &mut Pairs, systems: &[Particles], points: &SolverPoints, conditions: &Conditions<'_>) {
        let (grid, rules, recall) = (&self.grid, &self.rules, &self.recall);
        let (count, chunks) = (grid.ids.len(), grid.ids.len().div_ceil(RANKS));
        pairs.ids.clear();
        for ranks in grid.ids.chunks(RANKS) {
            pairs.ids.extend_from_slice(&[0; SPARES]);
            pairs.ids.extend_from_slice(ranks);
        }
        let pack = |outbox: &mut Outbox, ids_by_place: &[u32]| {
            let (blocks, lanes) = outbox.dealer.deal(&outbox.pairs, ids_by_place.len());
            refill(&mut outbox.blocks, blocks, UNUSED);
            refill(&mut outbox.kinds, if rules.are_alike { 0 } else { blocks }, PairKinds::default());
            for (&[a, b], (index, lane)) in outbox.pairs.iter().zip(lanes) {
                let (block, pair) = (&mut outbox.blocks[index], [ids_by_place[a as usize], ids_by_place[b as usize]]);
                (block.places[0][lane], block.places[1][lane]) = (a, b);
                block.impulse.set(lane, recall.impulse(pair));
                if let Some(kinds) = outbox.kinds.get_mut(index) {
                    rules.describe(points, pair, kinds, lane);
                }
            }
        };
        if self.outboxes.len() <= chunks {
            self.outboxes.resize_with(chunks + 1, Outbox::default);
        }
        let (outboxes, rest) = self.outboxes.split_at_mut(chunks);
        let tasks = outboxes.iter_mut().zip(pairs.ids.chunks(CHUNK)).enumerate();
        conditions.executor.for_each(tasks, |(chunk, (outbox, ids_by_place))| {
            let (ranks, Outbox { pairs: found, crossing, .. }) =
                (chunk * RANKS..count.min((chunk + 1) * RANKS), &mut *outbox);
            found.clear();
            crossing.clear();
            dispatch!(conditions.executor.backend(), simd => for rank in ranks.clone() {
                grid.search(simd, rank, found);
            });
            if !rules.are_alike {
                found.retain(|pair| rules.collide(systems, points, pair.map(|rank| grid.ids[rank as usize])));
            }
            found.retain_mut(|pair| {
                let is_within = ranks.contains(&(pair[1] as usize));
                if is_within {
                    *pair = pair.map(|rank| rank - ranks.start as u32 + SPARES as u32);
                } else {
                    crossing.push(pair.map(|rank| place_of(rank as usize) as u32));
                }
                is_within
            });
            pack(outbox, ids_by_place);
        });
        let boundary = &mut rest[0];
        boundary.pairs.clear();
        outboxes.iter().for_each(|outbox| boundary.pairs.extend_from_slice(&outbox.crossing));
        pack(boundary, &pairs.ids);

        pairs.blocks.clear();
        pairs.kinds.clear();
        pairs.ends.clear();
        for outbox in &self.outboxes[..=chunks] {
            pairs.blocks.extend_from_slice(&outbox.blocks);
            pairs.kinds.extend_from_slice(&outbox.kinds);
            pairs.ends.push(pairs.blocks.len() as u32);
        }
        pairs.ends.pop();
        pairs.has_fleeting = rules.has_fleeting;
        if rules.are_alike {
            let mut kinds = PairKinds::default();
            (0..LANES).for_each(|lane| rules.describe(points, [rules.solid[0]; 2], &mut kinds, lane));
            pairs.kinds.push(kinds);
        }
    }
}
