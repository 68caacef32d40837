//! Sorts links into soft springs and stiff ones, and strings the stiff ones into strands.

use std::cmp::Reverse;

use jostle2d_base::{NONE, refill};
use jostle2d_math::{Real, max};
use jostle2d_parallel::lanes::LANES;

use super::springs::SpringBlock;
use super::strands::Rung;
use super::{Bundle, Plan};
use crate::colors::Dealer;
use crate::parts::Traits;
use crate::solver::solver_id;
use crate::system::Particles;

/// The largest (hω)² that is left to plain forces. Undamped they are stable to 4, and fully damped to 2.
const SOFT_LIMIT: Real = 1.5;

/// The cosine of 60°. Where strands meet, one goes on along the straightest link, unless that turns by more.
const STRAIGHT: Real = 0.5;

/// A point is a hub if it has more stiff links than this. Strands end there, as pairing them off takes quadratic time.
const MOST_TO_PAIR: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct Planner {
    /// By point.
    nodes: Vec<Node>,
    /// By link: whether it is stiff and on no strand yet, and the link that follows it at each end.
    is_loose: Vec<bool>,
    onward: Vec<[u32; 2]>,
    /// Of all strands, one after the other: a point, and the link that leads to it.
    stops: Vec<[u32; 2]>,
    strands: Vec<Strand>,
    open_links: Vec<u32>,
    pairs: Vec<[u32; 2]>,
    dealer: Dealer,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    springs: Real,
    stiff_links: u32,
    /// The number, from 1, of the last strand that came by.
    visitor: u32,
    /// A bit for each colour of strand that passes through.
    colors: u64,
}

/// Strands of one colour share no point. Sorting puts those of like length together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Strand {
    color: u32,
    stops: Reverse<u32>,
    start: u32,
}

impl Planner {
    /// Brings a system's plan up to date for sub-steps of length `h`.
    pub(crate) fn renew(&mut self, system: &mut Particles, h: Real) {
        if !system.plan.is_stale && system.plan.h.is_none_or(|planned| planned == h) {
            return;
        }
        let mut plan = std::mem::take(&mut system.plan);
        for (rung, links) in plan.rungs.iter().zip(&plan.rung_links) {
            let lanes = links.iter().zip(rung.tension.0).filter(|(link, _)| **link != NONE);
            lanes.for_each(|(&link, tension)| system.links[link].tension = tension);
        }
        self.classify(system, &mut plan, h);
        self.lay_out_springs(system, &mut plan, h);
        (0..self.nodes.len() as u32).for_each(|point| self.pair_off(system, point));
        self.walk_strands(system);
        self.lay_out_strands(system, &mut plan, h);
        for (slot, node) in self.nodes.iter().enumerate() {
            system.points[slot as u32].traits.set(Traits::STRUNG, node.stiff_links > 0);
        }
        system.plan = Plan { is_stale: false, ..plan };
    }

    fn classify(&mut self, system: &Particles, plan: &mut Plan, h: Real) {
        let (points, links) = (&system.points, &system.links);
        refill(&mut self.nodes, points.slots().len(), Node::default());
        refill(&mut self.is_loose, links.slots().len(), false);
        refill(&mut self.onward, links.slots().len(), [NONE; 2]);
        (plan.h, plan.can_tear, plan.longest) = (None, false, 0.0);
        plan.spring_links.clear();
        for link in links.live().map(|slot| &links[slot]) {
            plan.can_tear |= link.tear_strain.is_finite() || link.tear_force.is_finite();
            plan.longest = max(plan.longest, if link.collides { link.length } else { 0.0 });
            if link.stiffness.is_finite() {
                plan.h = Some(h);
                link.ends.iter().for_each(|&end| self.nodes[end as usize].springs += 1.0);
            }
        }
        for slot in links.live() {
            let link = &links[slot];
            let [a, b] = link.ends.map(|end| (points[end].inverse_mass, self.nodes[end as usize].springs));
            // Springs on one point add up. This bounds the highest frequency of any net of them.
            let is_soft = h * h * link.stiffness * (a.0 * a.1 + b.0 * b.1) <= SOFT_LIMIT;
            if a.0 + b.0 == 0.0 || (is_soft && h * link.damping * (a.0 + b.0) <= 1.0) {
                plan.spring_links.push(slot);
            } else {
                self.is_loose[slot as usize] = true;
                link.ends.iter().for_each(|&end| self.nodes[end as usize].stiff_links += 1);
            }
        }
    }

    fn lay_out_springs(&mut self, system: &Particles, plan: &mut Plan, h: Real) {
        let weights = |slot: u32| system.links[slot].ends.map(|end| system.points[end].inverse_mass);
        let moving = plan.spring_links.iter().copied().filter(|&slot| weights(slot) != [0.0; 2]);
        self.pairs.clear();
        self.pairs.extend(moving.clone().map(|slot| system.links[slot].ends));
        let (count, lanes) = self.dealer.deal(&self.pairs, self.nodes.len());
        refill(&mut plan.springs, count, SpringBlock::default());
        plan.is_damped = moving.clone().any(|slot| system.links[slot].damping > 0.0);
        for (slot, (block, lane)) in moving.zip(lanes) {
            plan.springs[block].set(lane, &system.links[slot], weights(slot), h);
        }
    }

    /// Says which of a point's stiff links follow each other.
    fn pair_off(&mut self, system: &Particles, point: u32) {
        let count = self.nodes[point as usize].stiff_links as usize;
        if !(2..=MOST_TO_PAIR).contains(&count) {
            return;
        }
        let (links, open) = (&system.links, &mut self.open_links);
        open.clear();
        open.extend(system.links_of(point).filter(|&link| self.is_loose[link as usize]));
        let outward = |link: u32| links[link].direction * if links[link].ends[0] == point { 1.0 } else { -1.0 };
        // A rope may bend as it likes. Round the corner of a cloth, a strand would cross all the others.
        let is_on_rope = |link: &u32| links[*link].ends.iter().all(|&end| self.nodes[end as usize].stiff_links <= 2);
        let least = if open.iter().any(is_on_rope) { Real::MIN } else { STRAIGHT };
        loop {
            let choices = (0..open.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
            let rated = choices.map(|pair| (-outward(open[pair[0]]).dot(&outward(open[pair[1]])), pair));
            let best = rated.filter(|(cosine, _)| *cosine >= least).max_by(|a, b| a.0.total_cmp(&b.0));
            let Some((_, [first, second])) = best else { return };
            let (second, first) = (open.swap_remove(second), open.swap_remove(first));
            self.onward[first as usize][links[first].side_of(point)] = second;
            self.onward[second as usize][links[second].side_of(point)] = first;
        }
    }

    fn walk_strands(&mut self, system: &Particles) {
        self.stops.clear();
        self.strands.clear();
        // Strands start from open ends. What is left after those is rings.
        for is_ring in [false, true] {
            for link in 0..self.is_loose.len() as u32 {
                let open_end = self.onward[link as usize].iter().position(|&next| next == NONE);
                let Some(side) = open_end.or(is_ring.then_some(0)) else { continue };
                let mut next = [system.links[link].ends[side], link];
                while next[1] != NONE && self.is_loose[next[1] as usize] {
                    next = self.walk(system, next);
                }
            }
        }
        self.strands.sort_unstable();
    }

    /// Makes a strand from `point` along `link`, until it ends or would meet itself. Returns where to go on from.
    fn walk(&mut self, system: &Particles, [mut point, mut link]: [u32; 2]) -> [u32; 2] {
        let (start, number) = (self.stops.len(), self.strands.len() as u32 + 1);
        self.stops.push([point, NONE]);
        self.nodes[point as usize].visitor = number;
        while link != NONE && self.is_loose[link as usize] {
            let far_side = 1 - system.links[link].side_of(point);
            let far = system.links[link].ends[far_side];
            if std::mem::replace(&mut self.nodes[far as usize].visitor, number) == number {
                break;
            }
            self.stops.push([far, link]);
            self.is_loose[link as usize] = false;
            (point, link) = (far, self.onward[link as usize][far_side]);
        }
        // Nothing writes to a pinned point, so any number of lanes may share it.
        let points = self.stops[start..].iter().map(|stop| stop[0]).filter(|&at| system.points[at].inverse_mass > 0.0);
        let used = points.clone().fold(0, |used, at| used | self.nodes[at as usize].colors);
        points.for_each(|at| self.nodes[at as usize].colors |= !used & used.wrapping_add(1));
        let color = if used == u64::MAX { u64::BITS + number } else { used.trailing_ones() };
        self.strands.push(Strand { color, stops: Reverse((self.stops.len() - start) as u32), start: start as u32 });
        [point, link]
    }

    fn lay_out_strands(&self, system: &Particles, plan: &mut Plan, h: Real) {
        plan.rungs.clear();
        plan.rung_links.clear();
        plan.bundles.clear();
        let last_color = self.strands.last().map_or(0, |strand| strand.color);
        for strands in self.strands.chunk_by(|a, b| a.color == b.color).flat_map(|color| color.chunks(LANES)) {
            let (start, end) = (plan.rungs.len(), plan.rungs.len() + strands[0].stops.0 as usize);
            plan.rungs.resize(end, Rung::EMPTY);
            plan.rung_links.resize(end, [NONE; LANES]);
            let is_solved_twice = last_color > 1 && strands[0].color < last_color;
            plan.bundles.push(Bundle { start: start as u32, end: end as u32, is_taut: true, is_solved_twice });
            for (lane, strand) in strands.iter().enumerate() {
                let stops = &self.stops[strand.start as usize..][..strand.stops.0 as usize];
                for (index, &[point, link]) in (start..).zip(stops) {
                    let rung = &mut plan.rungs[index];
                    (rung.ids[lane], rung.inverse_mass[lane]) =
                        (solver_id(point) as u32, system.points[point].inverse_mass);
                    plan.rung_links[index][lane] = link;
                    if link != NONE {
                        rung.set_link(lane, &system.links[link], h);
                    }
                }
            }
        }
    }
}
