//! Gives bodies their seats, one at a time.

use jostle2d_dynamics::Problem;
use jostle2d_math::internal::NONE;

use super::bands::{Band, band_of};
use super::{GROUP_SEATS, Group, Layout};

/// A group takes new islands up to this many bodies. The rest of its seats are for those that run into them.
const OPEN_BELOW: usize = 512;

impl Group {
    pub(crate) fn population(&self) -> usize {
        self.members.len().saturating_sub(1) - self.vacancies.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.population() == 0
    }

    fn has_room(&self) -> bool {
        self.population() < GROUP_SEATS - 1
    }
}

impl Layout {
    /// Keeps each waking island together, as far as it fits.
    pub(super) fn seat_newcomers(&mut self, problem: &Problem<'_>) {
        let (mut last_island, mut group) = (NONE, 0);
        for &body in problem.bodies.added {
            let island = problem.island(body);
            let is_same_island = std::mem::replace(&mut last_island, island) == island;
            if !(is_same_island && self.groups[group].has_room()) {
                while self.groups.get(group).is_some_and(|group| group.population() >= OPEN_BELOW) {
                    group += 1;
                }
            }
            self.seat(body, group);
        }
    }

    pub(super) fn seat(&mut self, body: u32, index: usize) {
        if index == self.groups.len() {
            self.groups.push(&Group::default());
            if band_of(index) == self.bands.len() {
                self.bands.push(&Band::default());
            }
        }
        let group = &mut self.groups[index];
        let seat = group.vacancies.pop().map_or(group.members.len().max(1), usize::from);
        group.members.resize(group.members.len().max(seat + 1), NONE);
        group.members[seat] = body;
        self.seats[body as usize].number = (index * GROUP_SEATS + seat) as u32;
    }

    pub(super) fn unseat(&mut self, body: u32) {
        let number = std::mem::replace(&mut self.seats[body as usize].number, NONE);
        if number == NONE {
            return;
        }
        let (group, seat) = (&mut self.groups[number as usize / GROUP_SEATS], number as usize % GROUP_SEATS);
        group.members[seat] = NONE;
        group.vacancies.push(seat as u16);
        if group.is_empty() {
            group.members.clear();
            group.vacancies.clear();
        }
    }

    /// Before two bodies are tied together: one that is tied to nothing yet moves to the other's group, if it can.
    #[inline]
    pub(super) fn bring_together(&mut self, [a, b]: [u32; 2]) {
        for (guest, host) in [(b, a), (a, b)] {
            let (seat, host_seat) = (&self.seats[guest as usize], &self.seats[host as usize]);
            if let (Some(from), Some(to)) = (seat.group(), host_seat.group())
                && from != to
                && seat.constraints == 0
                && self.groups[to].has_room()
            {
                self.unseat(guest);
                self.seat(guest, to);
            }
        }
    }
}
