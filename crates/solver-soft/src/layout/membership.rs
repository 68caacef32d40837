//! Puts bodies into groups, one at a time.

use jostle2d_base::NONE;
use jostle2d_dynamics::Problem;

use super::strips::{Strip, strip_of};
use super::{GROUP_CAPACITY, Group, Layout};

/// A group takes new islands up to this many bodies. The rest of its room is for those that run into them.
const OPEN_BELOW: usize = 512;

impl Group {
    pub(crate) fn population(&self) -> usize {
        self.members.len().saturating_sub(1) - self.vacancies.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.population() == 0
    }

    fn has_room(&self) -> bool {
        self.population() < GROUP_CAPACITY - 1
    }
}

impl Layout {
    /// Keeps each waking island together, as far as it fits.
    pub(super) fn add_newcomers(&mut self, problem: &Problem<'_>) {
        let (mut last_island, mut group) = (NONE, 0);
        for &body in problem.bodies.added {
            let island = problem.island(body);
            let is_same_island = std::mem::replace(&mut last_island, island) == island;
            if !(is_same_island && self.groups[group].has_room()) {
                while self.groups.get(group).is_some_and(|group| group.population() >= OPEN_BELOW) {
                    group += 1;
                }
            }
            self.join_group(body, group);
        }
    }

    pub(super) fn join_group(&mut self, body: u32, index: usize) {
        if index == self.groups.len() {
            self.groups.push(&Group::default());
            if strip_of(index) == self.strips.len() {
                self.strips.push(&Strip::default());
            }
        }
        let group = &mut self.groups[index];
        let id = group.vacancies.pop().map_or(group.members.len().max(1), usize::from);
        group.members.resize(group.members.len().max(id + 1), NONE);
        group.members[id] = body;
        self.solver_bodies[body as usize].global_id = (index * GROUP_CAPACITY + id) as u32;
    }

    pub(super) fn leave_group(&mut self, body: u32) {
        let global_id = std::mem::replace(&mut self.solver_bodies[body as usize].global_id, NONE);
        if global_id == NONE {
            return;
        }
        let (group, id) = (&mut self.groups[global_id as usize / GROUP_CAPACITY], global_id as usize % GROUP_CAPACITY);
        group.members[id] = NONE;
        group.vacancies.push(id as u16);
        if group.is_empty() {
            group.members.clear();
            group.vacancies.clear();
        }
    }

    /// Before two bodies are tied together: one that is tied to nothing yet moves to the other's group, if it can.
    #[inline]
    pub(super) fn bring_together(&mut self, [a, b]: [u32; 2]) {
        for (guest, host) in [(b, a), (a, b)] {
            let (own, hosts) = (&self.solver_bodies[guest as usize], &self.solver_bodies[host as usize]);
            if let (Some(from), Some(to)) = (own.group(), hosts.group())
                && from != to
                && own.constraints == 0
                && self.groups[to].has_room()
            {
                self.leave_group(guest);
                self.join_group(guest, to);
            }
        }
    }
}
