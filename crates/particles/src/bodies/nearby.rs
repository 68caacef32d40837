//! Finds the pieces that each point may meet.
//!
//! A point's touches are found for a box round its expected way: its *fat box*. One that is about to leave that, after a
//! blow or on the end of a whip, gets a new one first. So no point moves where nobody has looked.

use std::ops::Range;

use jostle2d_base::{NONE, refill};
use jostle2d_math::{Aabb, Real, Vector, length, max};
use jostle2d_parallel::dispatch;
use jostle2d_parallel::lanes::Backend;

use super::touch::{self, SolverPoint, Touch};
use super::{Coupling, Group, Surroundings};
use crate::Particles;
use crate::point::Traits;
use crate::step::{Member, SolverPoints, largest, position, spread, velocity};

/// In metres, and as a share of the way: the room on each side of a point's expected way.
const SLACK: [Real; 2] = [0.02, 0.25];

/// Points are looked up in runs of this many, and one by one only if that finds more pieces than the second number.
const RUN: usize = 64;
const MOST_FOR_A_RUN: usize = 12;

/// How often in a sub-step a point may be turned toward new surroundings. After that it waits for the next.
const MOST_DETOURS: usize = 3;

const EVERYWHERE: Aabb = Aabb { min: Aabb::EMPTY.max, max: Aabb::EMPTY.min };

/// Some points in a row. If no piece is near any of them, they share one fat box.
#[derive(Clone, Debug)]
pub(super) struct Run {
    ids: Range<usize>,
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

    /// Fills `found` with the pieces near this box of the points' frame, in that frame and in a fixed order.
    fn pieces_in(&self, bounds: &Aabb, most: usize, found: &mut Vec<(u32, Aabb)>) -> bool {
        let origin = self.points.origin.rounded();
        let rounding = 4.0 * Real::EPSILON * origin.amax();
        let moved = |bounds: &Aabb, by: Vector| Aabb { min: bounds.min + by, max: bounds.max + by }.padded(rounding);
        found.clear();
        let is_all = self.surroundings.pieces_in(self.system.settings.filter, &moved(bounds, origin), most, found);
        found.sort_unstable_by_key(|(piece, _)| *piece);
        found.iter_mut().for_each(|(_, bounds)| *bounds = moved(bounds, -origin));
        is_all
    }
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
        refill(&mut self.group_of, points.state.len(), NONE);
        self.runs.clear();
        for &member in &points.members {
            let lookout = Lookout::new(outlook, member, points);
            for start in member.range().skip(1).step_by(RUN) {
                let run = self.enclose_run(outlook.backend, &lookout, start..(start + RUN).min(member.end as usize));
                self.runs.push(run);
            }
        }
    }

    fn enclose_run(&mut self, backend: Backend, lookout: &Lookout<'_>, run: Range<usize>) -> Run {
        let (points, time) = (lookout.points, lookout.time);
        let (places, speeds) = dispatch!(backend, simd => spread(simd, &points.state[run.clone()]));
        let ways = Aabb { min: speeds.min * time, max: speeds.max * time }
            .swept(points.gains[run.start] * (time * time / points.h));
        let slack = 2.0 * SLACK[0] * self.tuning.units_per_meter + SLACK[1] * max(ways.min.amax(), ways.max.amax());
        let fat_box = places.union(&Aabb { min: places.min + ways.min, max: places.max + ways.max });
        let fat_box = fat_box.padded(slack + points.longest_nudge(run.clone()));
        let widest = largest(&points.radii[run.clone()]);
        let [mut near_run, mut near_point] = std::mem::take(&mut self.found);
        let is_clear = lookout.pieces_in(&fat_box.padded(widest + 3.0 * self.tuning.tolerance), 0, &mut near_run);
        if !is_clear {
            let solid = run.clone().filter(|&id| !points.traits[id].contains(Traits::GHOST));
            self.fat_boxes[run.clone()].fill(EVERYWHERE);
            let bounds = solid.clone().fold(Aabb::EMPTY, |bounds, id| bounds.union(&self.fat_box(points, id, time)));
            let is_all = lookout.pieces_in(&bounds, MOST_FOR_A_RUN, &mut near_run);
            for id in solid {
                let reach = self.reach(points, id);
                if !is_all {
                    lookout.pieces_in(&reach, usize::MAX, &mut near_point);
                    self.add_group(lookout, id as u32, &near_point);
                } else if near_run.iter().fold(false, |is_near, (_, bounds)| is_near | bounds.overlaps(&reach)) {
                    self.add_group(lookout, id as u32, &near_run);
                }
            }
        }
        self.found = [near_run, near_point];
        Run { ids: run, fat_box: is_clear.then_some(fat_box) }
    }

    /// Gives a point a new fat box, and returns its reach.
    #[inline]
    fn fat_box(&mut self, points: &SolverPoints, id: usize, time: Real) -> Aabb {
        let (start, substeps) = (position(&points.state[id]), time / points.h);
        let way = (velocity(&points.state[id]) + points.gains[id] * (0.5 * substeps)) * time + points.nudges[id];
        let slack = SLACK[0] * self.tuning.units_per_meter + SLACK[1] * max(way.x.abs(), way.y.abs());
        self.fat_boxes[id] = Aabb { min: start, max: start }.swept(way).padded(slack);
        self.reach(points, id)
    }

    /// The box that a point's disc stays in while its centre is in its fat box.
    #[inline]
    fn reach(&self, points: &SolverPoints, id: usize) -> Aabb {
        self.fat_boxes[id].padded(points.radii[id] + 3.0 * self.tuning.tolerance)
    }

    /// Gives a point touches with those of these pieces that it may meet, beside those that it has. Returns the new ones.
    fn add_group(&mut self, lookout: &Lookout<'_>, id: u32, pieces: &[(u32, Aabb)]) -> Range<usize> {
        let Lookout { system, member, points, surroundings, time } = *lookout;
        let (start, old) = (self.touches.len(), self.groups.get(self.group_of[id as usize] as usize).copied());
        self.touches.extend_from_within(old.map_or(0..0, |old| old.range()));
        let (first_new, reach, fat_box) =
            (self.touches.len(), self.reach(points, id as usize), self.fat_boxes[id as usize]);
        let range = 0.5 * length(fat_box.size()) + (fat_box.min.x - reach.min.x);
        let welds = &self.welds[self.welds.partition_point(|weld| weld.id < member.start)..];
        let welds = &welds[..welds.partition_point(|weld| weld.id < member.end)];
        for &(key, _) in pieces.iter().filter(|(_, bounds)| bounds.overlaps(&reach)) {
            let (piece, body) = surroundings.piece(key);
            let state = surroundings.body(body);
            let arm = fat_box.center() - (state.center - points.origin);
            let mut travel =
                (length(state.velocity) + state.angular_velocity.abs() * (length(arm) + range)) * self.tuning.dt;
            travel += length(state.acceleration) * self.tuning.dt * time;
            let local = state.rotation().inverse() * arm;
            let is_near = piece.clearance(local).0 <= range + travel
                || piece.sided_clearance(local).is_some_and(|(gap, _)| gap < 0.0);
            let is_futile = points.inverse_masses[id as usize] == 0.0 && !state.is_dynamic();
            if !is_near || is_futile || self.touches[start..first_new].iter().any(|touch| touch.piece == key) {
                continue;
            }
            let proxy = self.proxies.open(body, surroundings);
            let mut attached = welds.iter().filter(|weld| weld.proxy == proxy).peekable();
            let is_lenient = attached.peek().is_some();
            if attached.all(|weld| weld.id != id) {
                let wanted = (id - member.start - 1, key);
                let memory = system.memories.binary_search_by_key(&wanted, |memory| (memory.slot, memory.piece)).ok();
                let force = memory.map_or([0.0; 2], |index| system.memories[index].force);
                let obstacle = surroundings.obstacle(member.system, key);
                self.touches.push(Touch::new(key, proxy, obstacle, is_lenient, force.map(|force| force * points.h)));
            }
        }
        let group = Group { id, start: start as u32, end: self.touches.len() as u32 };
        if old.is_some() {
            self.groups[self.group_of[id as usize] as usize] = group;
        } else if group.end > group.start {
            self.group_of[id as usize] = self.groups.len() as u32;
            self.groups.push(group);
        }
        first_new..self.touches.len()
    }

    /// Looks ahead for the points that are about to leave their fat boxes.
    pub(super) fn follow_strays(&mut self, outlook: Outlook<'_>, points: &SolverPoints) {
        let Outlook { backend, surroundings, .. } = outlook;
        for index in 0..self.runs.len() {
            let Run { ids: run, fat_box } = self.runs[index].clone();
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
                self.runs[index] = self.enclose_run(backend, &Lookout::new(outlook, member, points), run);
                for index in first_new..self.groups.len() {
                    self.start_late(self.groups[index].range(), self.groups[index].id, points, surroundings);
                }
            }
        }
    }

    /// Measures touches that were found in the course of a sub-step. They have given no impulse in it.
    fn start_late(&mut self, touches: Range<usize>, id: u32, points: &SolverPoints, surroundings: &dyn Surroundings) {
        for touch in &mut self.touches[touches] {
            touch.forget();
            touch.measure(&SolverPoint::at(points, id, &self.tuning), &self.proxies, surroundings);
        }
    }

    fn follow(&mut self, id: u32, outlook: Outlook<'_>, points: &SolverPoints) {
        let member = points.members[points.member_index(id)];
        let lookout = Lookout::new(outlook, member, points);
        let mut found = std::mem::take(&mut self.found[1]);
        lookout.pieces_in(&self.fat_box(points, id as usize, outlook.time), usize::MAX, &mut found);
        let fresh = self.add_group(&lookout, id, &found);
        self.start_late(fresh, id, points, outlook.surroundings);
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
