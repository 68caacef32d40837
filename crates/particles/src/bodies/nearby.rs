//! Finds the pieces that each point may meet.
//!
//! A point's touches are found for a box round its expected way: its *leash*. One that is about to leave that, after a
//! blow or on the end of a whip, gets a new one first. So no point moves where nobody has looked.

use std::ops::Range;

use jostle2d_math::internal::{NONE, length, max};
use jostle2d_math::{Aabb, Real, Vector};
use jostle2d_parallel::dispatch;
use jostle2d_parallel::internal::Backend;

use super::touch::{self, Mote, Touch};
use super::{Coupling, Group, Surroundings};
use crate::Particles;
use crate::point::Traits;
use crate::step::{Member, Seats, largest, position, spread, velocity};

/// In metres, and as a share of the way: the room on each side of a point's expected way.
const SLACK: [Real; 2] = [0.02, 0.25];

/// Points are looked up in runs of this many, and one by one only if that finds more pieces than the second number.
const RUN: usize = 64;
const MOST_FOR_A_RUN: usize = 12;

/// How often in a sub-step a point may be turned toward new surroundings. After that it waits for the next.
const MOST_DETOURS: usize = 3;

const EVERYWHERE: Aabb = Aabb { min: Aabb::EMPTY.max, max: Aabb::EMPTY.min };

/// Some seats in a row. If no piece is near any of them, they share one leash.
#[derive(Clone, Debug)]
pub(super) struct Run {
    seats: Range<usize>,
    leash: Option<Aabb>,
}

/// A system, and the time for which to look ahead.
#[derive(Clone, Copy)]
struct Lookout<'a> {
    system: &'a Particles,
    member: Member,
    seats: &'a Seats,
    surroundings: &'a dyn Surroundings,
    time: Real,
}

impl<'a> Lookout<'a> {
    fn new(
        systems: &'a [Particles],
        member: Member,
        seats: &'a Seats,
        surroundings: &'a dyn Surroundings,
        time: Real,
    ) -> Self {
        Self { system: &systems[member.system as usize], member, seats, surroundings, time }
    }

    /// Fills `found` with the pieces near this box of the seats' frame, in that frame and in a fixed order.
    fn pieces_in(&self, bounds: &Aabb, most: usize, found: &mut Vec<(u32, Aabb)>) -> bool {
        let origin = self.seats.origin.rounded();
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
fn destination(seats: &Seats, seat: usize) -> Vector {
    position(&seats.state[seat]) + velocity(&seats.state[seat]) * seats.h + seats.nudges[seat]
}

/// A point that is not a number is within any box, and so starts no search.
#[inline]
fn is_outside(bounds: &Aabb, point: Vector) -> bool {
    (point.x < bounds.min.x) | (point.y < bounds.min.y) | (point.x > bounds.max.x) | (point.y > bounds.max.y)
}

impl Coupling {
    pub(super) fn look_around(
        &mut self,
        backend: Backend,
        systems: &[Particles],
        seats: &Seats,
        surroundings: &dyn Surroundings,
    ) {
        self.leashes.resize(seats.state.len(), EVERYWHERE);
        self.group_of.clear();
        self.group_of.resize(seats.state.len(), NONE);
        self.runs.clear();
        for &member in &seats.members {
            let lookout = Lookout::new(systems, member, seats, surroundings, self.tuning.dt);
            for start in member.range().skip(1).step_by(RUN) {
                let run = self.leash_run(backend, &lookout, start..(start + RUN).min(member.end as usize));
                self.runs.push(run);
            }
        }
    }

    fn leash_run(&mut self, backend: Backend, lookout: &Lookout<'_>, run: Range<usize>) -> Run {
        let (seats, time) = (lookout.seats, lookout.time);
        let (places, speeds) = dispatch!(backend, simd => spread(simd, &seats.state[run.clone()]));
        let ways = Aabb { min: speeds.min * time, max: speeds.max * time }
            .swept(seats.gains[run.start] * (time * time / seats.h));
        let slack = 2.0 * SLACK[0] * self.tuning.units_per_meter + SLACK[1] * max(ways.min.amax(), ways.max.amax());
        let leash = places.union(&Aabb { min: places.min + ways.min, max: places.max + ways.max });
        let leash = leash.padded(slack + seats.longest_nudge(run.clone()));
        let widest = largest(&seats.radii[run.clone()]);
        let [mut near_run, mut near_point] = std::mem::take(&mut self.found);
        let is_clear = lookout.pieces_in(&leash.padded(widest + 3.0 * self.tuning.tolerance), 0, &mut near_run);
        if !is_clear {
            let solid = run.clone().filter(|&seat| !seats.traits[seat].contains(Traits::GHOST));
            self.leashes[run.clone()].fill(EVERYWHERE);
            let bounds = solid.clone().fold(Aabb::EMPTY, |bounds, seat| bounds.union(&self.leash(seats, seat, time)));
            let is_all = lookout.pieces_in(&bounds, MOST_FOR_A_RUN, &mut near_run);
            for seat in solid {
                let reach = self.reach(seats, seat);
                if !is_all {
                    lookout.pieces_in(&reach, usize::MAX, &mut near_point);
                    self.add_group(lookout, seat as u32, &near_point);
                } else if near_run.iter().fold(false, |is_near, (_, bounds)| is_near | bounds.overlaps(&reach)) {
                    self.add_group(lookout, seat as u32, &near_run);
                }
            }
        }
        self.found = [near_run, near_point];
        Run { seats: run, leash: is_clear.then_some(leash) }
    }

    /// Gives a point a new leash, and returns its reach.
    #[inline]
    fn leash(&mut self, seats: &Seats, seat: usize, time: Real) -> Aabb {
        let (start, substeps) = (position(&seats.state[seat]), time / seats.h);
        let way = (velocity(&seats.state[seat]) + seats.gains[seat] * (0.5 * substeps)) * time + seats.nudges[seat];
        let slack = SLACK[0] * self.tuning.units_per_meter + SLACK[1] * max(way.x.abs(), way.y.abs());
        self.leashes[seat] = Aabb { min: start, max: start }.swept(way).padded(slack);
        self.reach(seats, seat)
    }

    /// The box that a point's disc stays in while it is on its leash.
    #[inline]
    fn reach(&self, seats: &Seats, seat: usize) -> Aabb {
        self.leashes[seat].padded(seats.radii[seat] + 3.0 * self.tuning.tolerance)
    }

    /// Gives a point touches with those of these pieces that it may meet, beside those that it has. Returns the new ones.
    fn add_group(&mut self, lookout: &Lookout<'_>, seat: u32, pieces: &[(u32, Aabb)]) -> Range<usize> {
        let Lookout { system, member, seats, surroundings, time } = *lookout;
        let (start, old) = (self.touches.len(), self.groups.get(self.group_of[seat as usize] as usize).copied());
        self.touches.extend_from_within(old.map_or(0..0, |old| old.range()));
        let (first_new, reach, leash) =
            (self.touches.len(), self.reach(seats, seat as usize), self.leashes[seat as usize]);
        let range = 0.5 * length(leash.size()) + (leash.min.x - reach.min.x);
        let welds = &self.welds[self.welds.partition_point(|weld| weld.seat < member.start)..];
        let welds = &welds[..welds.partition_point(|weld| weld.seat < member.end)];
        for &(key, _) in pieces.iter().filter(|(_, bounds)| bounds.overlaps(&reach)) {
            let (piece, body) = surroundings.piece(key);
            let state = surroundings.body(body);
            let arm = leash.center() - (state.center - seats.origin);
            let mut travel =
                (length(state.velocity) + state.angular_velocity.abs() * (length(arm) + range)) * self.tuning.dt;
            travel += length(state.acceleration) * self.tuning.dt * time;
            let local = state.rotation().inverse() * arm;
            let is_near = piece.clearance(local).0 <= range + travel
                || piece.sided_clearance(local).is_some_and(|(gap, _)| gap < 0.0);
            let is_futile = seats.inverse_masses[seat as usize] == 0.0 && !state.is_dynamic();
            if !is_near || is_futile || self.touches[start..first_new].iter().any(|touch| touch.piece == key) {
                continue;
            }
            let proxy = self.proxies.open(body, surroundings);
            let mut attached = welds.iter().filter(|weld| weld.proxy == proxy).peekable();
            let is_lenient = attached.peek().is_some();
            if attached.all(|weld| weld.seat != seat) {
                let wanted = (seat - member.start - 1, key);
                let memory = system.memories.binary_search_by_key(&wanted, |memory| (memory.slot, memory.piece)).ok();
                let force = memory.map_or([0.0; 2], |index| system.memories[index].force);
                let obstacle = surroundings.obstacle(member.system, key);
                self.touches.push(Touch::new(key, proxy, obstacle, is_lenient, force.map(|force| force * seats.h)));
            }
        }
        let group = Group { seat, start: start as u32, end: self.touches.len() as u32 };
        if old.is_some() {
            self.groups[self.group_of[seat as usize] as usize] = group;
        } else if group.end > group.start {
            self.group_of[seat as usize] = self.groups.len() as u32;
            self.groups.push(group);
        }
        first_new..self.touches.len()
    }

    /// Looks ahead for the points that are about to leave their leashes.
    pub(super) fn follow_strays(
        &mut self,
        backend: Backend,
        systems: &[Particles],
        seats: &Seats,
        surroundings: &dyn Surroundings,
        time: Real,
    ) {
        for index in 0..self.runs.len() {
            let Run { seats: run, leash } = self.runs[index].clone();
            let Some(leash) = leash else {
                for seat in run {
                    if is_outside(&self.leashes[seat], destination(seats, seat)) {
                        self.follow(seat as u32, systems, seats, surroundings, time);
                    }
                }
                continue;
            };
            let (places, speeds) = dispatch!(backend, simd => spread(simd, &seats.state[run.clone()]));
            let ends = Aabb { min: places.min + speeds.min * seats.h, max: places.max + speeds.max * seats.h };
            if !leash.contains(&ends.padded(seats.longest_nudge(run.clone()))) {
                let (member, first_new) = (seats.members[seats.member_index(run.start as u32)], self.groups.len());
                self.runs[index] =
                    self.leash_run(backend, &Lookout::new(systems, member, seats, surroundings, time), run);
                for index in first_new..self.groups.len() {
                    self.start_late(self.groups[index].range(), self.groups[index].seat, seats, surroundings);
                }
            }
        }
    }

    /// Measures touches that were found in the course of a sub-step. They have given no impulse in it.
    fn start_late(&mut self, touches: Range<usize>, seat: u32, seats: &Seats, surroundings: &dyn Surroundings) {
        for touch in &mut self.touches[touches] {
            touch.forget();
            touch.measure(&Mote::at(seats, seat, &self.tuning), &self.proxies, surroundings);
        }
    }

    fn follow(&mut self, seat: u32, systems: &[Particles], seats: &Seats, surroundings: &dyn Surroundings, time: Real) {
        let member = seats.members[seats.member_index(seat)];
        let lookout = Lookout::new(systems, member, seats, surroundings, time);
        let mut found = std::mem::take(&mut self.found[1]);
        lookout.pieces_in(&self.leash(seats, seat as usize, time), usize::MAX, &mut found);
        let fresh = self.add_group(&lookout, seat, &found);
        self.start_late(fresh, seat, seats, surroundings);
        self.found[1] = found;
    }

    pub(super) fn solve_group(
        &mut self,
        index: usize,
        systems: &[Particles],
        seats: &mut Seats,
        surroundings: &dyn Surroundings,
        time: Real,
    ) {
        let seat = self.groups[index].seat;
        for detour in 0..=MOST_DETOURS {
            let mut mote = Mote::at(seats, seat, &self.tuning);
            touch::solve(&mut self.touches[self.groups[index].range()], &mut mote, &mut self.proxies, surroundings);
            mote.put(seats, seat);
            if !is_outside(&self.leashes[seat as usize], destination(seats, seat as usize)) {
                return;
            } else if detour < MOST_DETOURS {
                self.follow(seat, systems, seats, surroundings, time);
            } else {
                mote.halt();
                mote.put(seats, seat);
            }
        }
    }
}
