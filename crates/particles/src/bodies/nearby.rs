//! Finds the pieces that each point may meet.
//!
//! A point's touches are found for a box round its expected way: its *leash*. One that is about to leave that, after a
//! blow or on the end of a whip, gets a new one first. So no point moves where nobody has looked.

use jostle2d_math::internal::{NONE, length, max};
use jostle2d_math::{Aabb, Real, Vector};

use super::touch::{self, Mote, Touch};
use super::{Coupling, Group, Surroundings};
use crate::Particles;
use crate::point::Traits;
use crate::step::{Member, Seats, position, velocity};

/// In metres, and as a share of the way: the room on each side of a point's expected way.
const SLACK: [Real; 2] = [0.02, 0.25];

/// Points are looked up in runs of this many, and one by one only if that finds more pieces than the second number.
const RUN: usize = 64;
const MOST_FOR_A_RUN: usize = 12;

/// How often in a sub-step a point may be turned toward new surroundings. After that it waits for the next.
const MOST_DETOURS: usize = 3;

const EVERYWHERE: Aabb = Aabb { min: Aabb::EMPTY.max, max: Aabb::EMPTY.min };

/// A point, and the time for which to look ahead.
#[derive(Clone, Copy)]
struct Lookout<'a> {
    system: &'a Particles,
    member: Member,
    seats: &'a Seats,
    surroundings: &'a dyn Surroundings,
    time: Real,
}

impl Lookout<'_> {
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
    pub(super) fn look_around(&mut self, systems: &[Particles], seats: &Seats, surroundings: &dyn Surroundings) {
        let (time, origin) = (self.tuning.dt, seats.origin.rounded());
        let presences = seats.members.iter().map(|member| &systems[member.system as usize].presence);
        let room = |speed: Real| 2.0 * speed * time + 4.0 * SLACK[0] * self.tuning.units_per_meter;
        let all =
            presences.fold(Aabb::EMPTY, |all, presence| all.union(&presence.bounds.padded(room(presence.top_speed))));
        let all = Aabb { min: all.min - origin, max: all.max - origin };
        let is_clear = seats.members.iter().all(|&member| {
            let lookout = Lookout { system: &systems[member.system as usize], member, seats, surroundings, time };
            lookout.pieces_in(&all, 0, &mut self.found[0]) && self.found[0].is_empty()
        });
        let widest = || seats.radii.iter().fold(2.0 * self.tuning.tolerance, |widest, &radius| max(widest, radius));
        self.open_space = is_clear.then(|| all.padded(-widest()));
        if !is_clear {
            self.leash_all(systems, seats, surroundings, time);
        }
    }

    fn leash_all(&mut self, systems: &[Particles], seats: &Seats, surroundings: &dyn Surroundings, time: Real) {
        self.leashes.resize(seats.state.len(), EVERYWHERE);
        self.group_of.clear();
        self.group_of.resize(seats.state.len(), NONE);
        let [mut near_run, mut near_point] = std::mem::take(&mut self.found);
        for &member in &seats.members {
            let lookout = Lookout { system: &systems[member.system as usize], member, seats, surroundings, time };
            for first in member.range().step_by(RUN) {
                let (run, mut bounds) = (first..(first + RUN).min(member.end as usize), Aabb::EMPTY);
                for seat in run.clone() {
                    self.leashes[seat] = EVERYWHERE;
                    if !seats.traits[seat].contains(Traits::GHOST) {
                        bounds = bounds.union(&self.leash(seats, seat, time));
                    }
                }
                let is_all = lookout.pieces_in(&bounds, MOST_FOR_A_RUN, &mut near_run);
                if is_all && near_run.is_empty() {
                    continue;
                }
                for seat in run.filter(|&seat| !seats.traits[seat].contains(Traits::GHOST)) {
                    let reach = self.reach(seats, seat);
                    if !is_all {
                        lookout.pieces_in(&reach, usize::MAX, &mut near_point);
                        self.add_group(&lookout, seat as u32, &near_point);
                    } else if near_run.iter().fold(false, |is_near, (_, bounds)| is_near | bounds.overlaps(&reach)) {
                        self.add_group(&lookout, seat as u32, &near_run);
                    }
                }
            }
        }
        self.found = [near_run, near_point];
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
    fn add_group(&mut self, lookout: &Lookout<'_>, seat: u32, pieces: &[(u32, Aabb)]) -> std::ops::Range<usize> {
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
        systems: &[Particles],
        seats: &Seats,
        surroundings: &dyn Surroundings,
        time: Real,
    ) {
        if let Some(open_space) = &self.open_space {
            let is_solid = |seat: usize| !seats.traits[seat].contains(Traits::GHOST);
            if !(0..seats.state.len()).any(|seat| is_outside(open_space, destination(seats, seat)) && is_solid(seat)) {
                return;
            }
            self.open_space = None;
            self.leash_all(systems, seats, surroundings, time);
            self.groups.iter().for_each(|group| {
                start_late(
                    &mut self.touches[group.range()],
                    group.seat,
                    seats,
                    (&self.proxies, &self.tuning),
                    surroundings,
                )
            });
        }
        let mut first = 0;
        while let Some(seat) =
            (first..seats.state.len()).find(|&seat| is_outside(&self.leashes[seat], destination(seats, seat)))
        {
            self.follow(seat as u32, systems, seats, surroundings, time);
            first = seat + 1;
        }
    }

    fn follow(&mut self, seat: u32, systems: &[Particles], seats: &Seats, surroundings: &dyn Surroundings, time: Real) {
        let member = seats.members[seats.member_index(seat)];
        let lookout = Lookout { system: &systems[member.system as usize], member, seats, surroundings, time };
        let mut found = std::mem::take(&mut self.found[1]);
        lookout.pieces_in(&self.leash(seats, seat as usize, time), usize::MAX, &mut found);
        let fresh = self.add_group(&lookout, seat, &found);
        start_late(&mut self.touches[fresh], seat, seats, (&self.proxies, &self.tuning), surroundings);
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

/// Measures touches that were found in the course of a sub-step. They have given no impulse in it.
fn start_late(
    touches: &mut [Touch],
    seat: u32,
    seats: &Seats,
    (proxies, tuning): (&super::Proxies, &super::Tuning),
    surroundings: &dyn Surroundings,
) {
    for touch in touches {
        touch.forget();
        touch.measure(&Mote::at(seats, seat, tuning), proxies, surroundings);
    }
}
