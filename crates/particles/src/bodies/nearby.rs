//! Finds the pieces that each point may meet.
//!
//! A point's touches are found for a box round its expected way: its *fat box*. One that is about to leave that, after a
//! blow or on the end of a whip, gets a new one first. So no point moves where nobody has looked.

use std::ops::Range;

use jostle2d_base::{NONE, refill};
use jostle2d_collision::Filter;
use jostle2d_math::{Aabb, Real, Vector, length, max};
use jostle2d_parallel::dispatch;
use jostle2d_parallel::lanes::Backend;

use super::snags::Snag;
use super::touch::{self, SolverPoint, Touch};
use super::{Coupling, Group};
use crate::fluid::kernel::WALL_RANGE;
use crate::parts::Traits;
use crate::solver::{Member, SolverPoints, Surroundings, largest, position, solver_id, spread, velocity};
use crate::system::Particles;

/// In metres, and as a share of the way: the room on each side of a point's expected way.
const SLACK: [Real; 2] = [0.02, 0.25];

/// Points are looked up in runs of this many, and one by one only if that finds more pieces than the second number.
const RUN: usize = 64;
const MOST_FOR_A_RUN: usize = 12;

/// How often in a sub-step a point may be turned toward new surroundings. After that it waits for the next.
const MOST_DETOURS: usize = 3;

/// A link is taken to grow no longer than this many times its length in a step, besides what a spring's ends move.
const LONGEST_STRETCH: Real = 1.25;

const EVERYWHERE: Aabb = Aabb { min: Aabb::EMPTY.max, max: Aabb::EMPTY.min };

/// Some points in a row. If no piece is near any of them, they share one fat box.
#[derive(Clone, Debug)]
pub(super) struct Run {
    ids: Range<usize>,
    /// No point of its system, or link, feels a piece from farther away.
    extent: Real,
    fat_box: Option<Aabb>,
}

/// What to look at, and the time for which to look ahead.
#[derive(Clone, Copy)]
pub(crate) struct Outlook<'a> {
    pub(crate) backend: Backend,
    pub(crate) systems: &'a [Particles],
    pub(crate) surroundings: &'a dyn Surroundings,
    pub(crate) time: Real,
}

/// A system, and the time for which to look ahead.
#[derive(Clone, Copy)]
struct Lookout<'a> {
    system: &'a Particles,
    member: Member,
    points: &'a SolverPoints,
    surroundings: &'a dyn Surroundings,
    time: Real,
}

impl<'a> Lookout<'a> {
    fn new(Outlook { systems, surroundings, time, .. }: Outlook<'a>, member: Member, points: &'a SolverPoints) -> Self {
        Self { system: &systems[member.system as usize], member, points, surroundings, time }
    }

    /// The links that start from a point and collide, with the ids of their other ends.
    fn links_from(&self, id: u32) -> impl Iterator<Item = (u32, u32)> + use<'a> {
        let (system, start) = (self.system, self.member.start);
        let own = system.links_of(id - start - 1).filter(move |&link| system.links[link].ends[0] == id - start - 1);
        own.filter(|&link| system.is_solid(link))
            .map(move |link| (link, start + solver_id(system.links[link].ends[1]) as u32))
    }

    fn link_extent(&self, ends: [u32; 2]) -> Real {
        let [a, b] = ends.map(|id| &self.points.state[id as usize]);
        let span = position(b) - position(a);
        let growth = span.dot(&(velocity(b) - velocity(a))) * self.time / max(length(span), Real::MIN_POSITIVE);
        LONGEST_STRETCH * length(span) + max(growth, 0.0)
    }

    /// How much farther than its radius a fluid feels a piece.
    fn fluid_extent(&self) -> Real {
        self.system.settings.fluid.map_or(0.0, |fluid| WALL_RANGE * fluid.spacing() - fluid.radius)
    }

    /// How much farther than its radius any of the system's points or links feels a piece.
    fn extent(&self) -> Real {
        let Particles { plan, links, .. } = self.system;
        let springs = links.slots().iter().take(if plan.has_springs() { usize::MAX } else { 0 });
        let ends = springs
            .filter(|link| link.collides)
            .map(|link| link.ends.map(|end| self.member.start + solver_id(end) as u32));
        ends.map(|ends| self.link_extent(ends)).fold(max(self.fluid_extent(), LONGEST_STRETCH * plan.longest), max)
    }

    fn pieces_in(&self, bounds: &Aabb, most: usize, found: &mut Vec<(u32, Aabb)>) -> bool {
        pieces_in(self.surroundings, self.system.settings.filter, self.points, bounds, most, found)
    }
}

/// Fills `found` with the pieces near this box of the points' frame, in that frame and in a fixed order.
pub(super) fn pieces_in(
    surroundings: &dyn Surroundings,
    filter: Filter,
    points: &SolverPoints,
    bounds: &Aabb,
    most: usize,
    found: &mut Vec<(u32, Aabb)>,
) -> bool {
    let origin = points.origin.rounded();
    let rounding = 4.0 * Real::EPSILON * origin.amax();
    let moved = |bounds: &Aabb, by: Vector| Aabb { min: bounds.min + by, max: bounds.max + by }.padded(rounding);
    found.clear();
    let is_all = surroundings.pieces_in(filter, &moved(bounds, origin), most, found);
    found.sort_unstable_by_key(|(piece, _)| *piece);
    found.iter_mut().for_each(|(_, bounds)| *bounds = moved(bounds, -origin));
    is_all
}

#[inline]
fn destination(points: &SolverPoints, id: usize) -> Vector {
    position(&points.state[id]) + velocity(&points.state[id]) * points.h + points.nudges[id]
}

/// A point that is not a number is within any box, and so starts no search.
#[inline]
fn is_outside(bounds: &Aabb, point: Vector) -> bool {
    (point.x < bounds.min.x) | (point.y < bounds.min.y) | (point.x > bounds.max.x) | (point.y > bounds.max.y)
}

impl Coupling {
    pub(super) fn look_around(&mut self, outlook: Outlook<'_>, points: &SolverPoints) {
        self.fat_boxes.resize(points.state.len(), EVERYWHERE);
        self.extents.resize(points.state.len(), 0.0);
        refill(&mut self.group_of, points.state.len(), NONE);
        self.runs.clear();
        for &member in &points.members {
            let lookout = Lookout::new(outlook, member, points);
            let extent = lookout.extent();
            for start in member.range().skip(1).step_by(RUN) {
                let run =
                    self.enclose_run(outlook.backend, &lookout, start..(start + RUN).min(member.end as usize), extent);
                self.runs.push(run);
            }
        }
    }

    fn enclose_run(&mut self, backend: Backend, lookout: &Lookout<'_>, run: Range<usize>, extent: Real) -> Run {
        let (points, time) = (lookout.points, lookout.time);
        let (places, speeds) = dispatch!(backend, simd => spread(simd, &points.state[run.clone()]));
        let ways = Aabb { min: speeds.min * time, max: speeds.max * time }
            .swept(points.gains[run.start] * (time * time / points.h));
        let slack = 2.0 * SLACK[0] * self.tuning.units_per_meter + SLACK[1] * max(ways.min.amax(), ways.max.amax());
        let fat_box = places.union(&Aabb { min: places.min + ways.min, max: places.max + ways.max });
        let fat_box = fat_box.padded(slack + points.longest_nudge(run.clone()));
        let widest = largest(&points.radii[run.clone()]) + extent;
        let [mut near_run, mut near_point] = std::mem::take(&mut self.found);
        let is_clear = lookout.pieces_in(&fat_box.padded(widest + 3.0 * self.tuning.tolerance), 0, &mut near_run);
        if !is_clear {
            let solid = run.clone().filter(|&id| !points.traits[id].contains(Traits::GHOST));
            self.fat_boxes[run.clone()].fill(EVERYWHERE);
            let bounds = solid.clone().fold(Aabb::EMPTY, |bounds, id| bounds.union(&self.fat_box(lookout, id)));
            let is_all = lookout.pieces_in(&bounds, MOST_FOR_A_RUN, &mut near_run);
            for id in solid {
                let reach = self.reach(id);
                if !is_all {
                    lookout.pieces_in(&reach, usize::MAX, &mut near_point);
                    self.add_group(lookout, id as u32, &near_point);
                } else if near_run.iter().fold(false, |is_near, (_, bounds)| is_near | bounds.overlaps(&reach)) {
                    self.add_group(lookout, id as u32, &near_run);
                }
            }
        }
        self.found = [near_run, near_point];
        Run { ids: run, extent, fat_box: is_clear.then_some(fat_box) }
    }

    /// Gives a point a new fat box, and returns its reach.
    #[inline]
    fn fat_box(&mut self, lookout: &Lookout<'_>, id: usize) -> Aabb {
        let Lookout { points, time, .. } = *lookout;
        let mut extent = lookout.fluid_extent();
        if points.traits[id].contains(Traits::HELD) {
            extent =
                lookout.links_from(id as u32).map(|(_, end)| lookout.link_extent([id as u32, end])).fold(extent, max);
        }
        self.extents[id] = points.radii[id] + extent + 3.0 * self.tuning.tolerance;
        let (start, substeps) = (position(&points.state[id]), time / points.h);
        let way = (velocity(&points.state[id]) + points.gains[id] * (0.5 * substeps)) * time + points.nudges[id];
        let slack = SLACK[0] * self.tuning.units_per_meter + SLACK[1] * max(way.x.abs(), way.y.abs());
        self.fat_boxes[id] = Aabb { min: start, max: start }.swept(way).padded(slack);
        self.reach(id)
    }

    /// The box that a point and its links stay in while its centre is in its fat box.
    #[inline]
    fn reach(&self, id: usize) -> Aabb {
        self.fat_boxes[id].padded(self.extents[id])
    }

    /// Gives a point touches and snags with those of these pieces that it may meet, beside those that it has. Returns the
    /// new ones.
    fn add_group(&mut self, lookout: &Lookout<'_>, id: u32, pieces: &[(u32, Aabb)]) -> Group {
        let Lookout { system, member, points, surroundings, time } = *lookout;
        let (start, first_snag) = (self.touches.len(), self.snags.len());
        let old = self.groups.get(self.group_of[id as usize] as usize).copied();
        self.touches.extend_from_within(old.map_or(0..0, |old| old.range()));
        self.snags.extend_from_within(old.map_or(0..0, |old| old.snags()));
        let (first_new, first_new_snag) = (self.touches.len(), self.snags.len());
        let (reach, fat_box, extent) =
            (self.reach(id as usize), self.fat_boxes[id as usize], self.extents[id as usize]);
        let stray = 0.5 * length(fat_box.size());
        let own_extent = points.radii[id as usize] + lookout.fluid_extent() + 3.0 * self.tuning.tolerance;
        let welds = &self.welds[self.welds.partition_point(|weld| weld.id < member.start)..];
        let welds = &welds[..welds.partition_point(|weld| weld.id < member.end)];
        for &(key, _) in pieces.iter().filter(|(_, bounds)| bounds.overlaps(&reach)) {
            let (piece, body) = surroundings.piece(key);
            let state = surroundings.body(body);
            let arm = fat_box.center() - (state.center - points.origin);
            let speed = length(state.velocity) + state.angular_velocity.abs() * (length(arm) + stray + extent);
            let range = stray + (speed + length(state.acceleration) * time) * self.tuning.dt;
            let local = state.rotation().inverse() * arm;
            let mut touch_of = |ends: [u32; 2], [link, corner]: [u32; 2]| {
                if !state.is_dynamic() && ends.iter().all(|&id| points.inverse_masses[id as usize] == 0.0) {
                    return None;
                }
                let proxy = self.proxies.open(body, surroundings);
                let mut attached = welds.iter().filter(|weld| weld.proxy == proxy).peekable();
                let is_lenient = attached.peek().is_some();
                attached.all(|weld| !ends.contains(&weld.id)).then(|| {
                    let wanted = [id - member.start - 1, key, link, corner];
                    let memory = system.memories.binary_search_by_key(&wanted, |memory| memory.key).ok();
                    self.proxies[proxy].is_struck |= memory.is_some();
                    let force = memory.map_or([0.0; 2], |index| system.memories[index].force);
                    let obstacle = surroundings.obstacle(member.system, key);
                    Touch::new(key, proxy, obstacle, is_lenient, force.map(|force| force * points.h))
                })
            };
            let is_near = piece.clearance(local).0 <= range + own_extent
                || piece.sided_clearance(local).is_some_and(|(gap, _)| gap < 0.0);
            if is_near && self.touches[start..first_new].iter().all(|touch| touch.piece != key) {
                self.touches.extend(touch_of([id; 2], [NONE; 2]));
            }
            let (corners, radius) = piece.corners();
            for (index, corner) in (0..).zip(corners).take_while(|_| points.traits[id as usize].contains(Traits::HELD))
            {
                for (link, end) in lookout.links_from(id).filter(|_| length(corner - local) <= range + extent + radius)
                {
                    let is_same = |snag: &Snag| (snag.touch.piece, snag.key) == (key, [link, index]);
                    if !self.snags[first_snag..first_new_snag].iter().any(is_same) {
                        let touch = touch_of([id, end], [link, index]);
                        self.snags
                            .extend(touch.map(|touch| Snag::new([id, end], [link, index], (corner, radius), touch)));
                    }
                }
            }
        }
        let [start, first_new, end, first_snag, first_new_snag, last] =
            [start, first_new, self.touches.len(), first_snag, first_new_snag, self.snags.len()]
                .map(|index| index as u32);
        let group = Group { id, start, end, snags: [first_snag, last] };
        if old.is_some() {
            self.groups[self.group_of[id as usize] as usize] = group;
        } else if end > start || last > first_snag {
            self.group_of[id as usize] = self.groups.len() as u32;
            self.groups.push(group);
        }
        Group { id, start: first_new, end, snags: [first_new_snag, last] }
    }

    /// Looks ahead for the points that are about to leave their fat boxes.
    pub(super) fn follow_strays(&mut self, outlook: Outlook<'_>, points: &SolverPoints) {
        let Outlook { backend, surroundings, .. } = outlook;
        for index in 0..self.runs.len() {
            let Run { ids: run, extent, fat_box } = self.runs[index].clone();
            let Some(fat_box) = fat_box else {
                for id in run {
                    if is_outside(&self.fat_boxes[id], destination(points, id)) {
                        self.follow(id as u32, outlook, points);
                    }
                }
                continue;
            };
            let (places, speeds) = dispatch!(backend, simd => spread(simd, &points.state[run.clone()]));
            let ends = Aabb { min: places.min + speeds.min * points.h, max: places.max + speeds.max * points.h };
            if !fat_box.contains(&ends.padded(points.longest_nudge(run.clone()))) {
                let (member, first_new) = (points.members[points.member_index(run.start as u32)], self.groups.len());
                self.runs[index] = self.enclose_run(backend, &Lookout::new(outlook, member, points), run, extent);
                for index in first_new..self.groups.len() {
                    self.start_late(self.groups[index], points, surroundings);
                }
            }
        }
    }

    /// Measures touches that were found in the course of a sub-step. They have given no impulse in it.
    fn start_late(&mut self, group: Group, points: &SolverPoints, surroundings: &dyn Surroundings) {
        self.touches[group.range()].iter_mut().for_each(Touch::forget);
        self.snags[group.snags()].iter_mut().for_each(|snag| snag.touch.forget());
        self.measure_group(group, points, surroundings);
    }

    fn follow(&mut self, id: u32, outlook: Outlook<'_>, points: &SolverPoints) {
        let member = points.members[points.member_index(id)];
        let lookout = Lookout::new(outlook, member, points);
        let mut found = std::mem::take(&mut self.found[1]);
        lookout.pieces_in(&self.fat_box(&lookout, id as usize), usize::MAX, &mut found);
        let fresh = self.add_group(&lookout, id, &found);
        self.start_late(fresh, points, outlook.surroundings);
        self.found[1] = found;
    }

    pub(super) fn solve_group(&mut self, index: usize, outlook: Outlook<'_>, points: &mut SolverPoints) {
        let id = self.groups[index].id;
        for detour in 0..=MOST_DETOURS {
            let mut point = SolverPoint::at(points, id, &self.tuning);
            let touches = &mut self.touches[self.groups[index].range()];
            touch::solve(touches, &mut point, &mut self.proxies, outlook.surroundings);
            point.put(points, id);
            if !is_outside(&self.fat_boxes[id as usize], destination(points, id as usize)) {
                return;
            } else if detour < MOST_DETOURS {
                self.follow(id, outlook, points);
            } else {
                point.halt();
                point.put(points, id);
            }
        }
    }
}
