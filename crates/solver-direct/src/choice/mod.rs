//! Which islands are solved directly: those that need it, and can be afforded.

mod need;

use jostle2d_dynamics::{Problem, Slots};
use jostle2d_math::internal::{BitSet, NONE, Reused};
use jostle2d_math::{persist, state};

pub(crate) use self::need::inverse_mass;
use self::need::{MOST_LOOPS, Need};
use crate::ordering::Orderer;
use crate::system::System;

/// For how many steps a decision stands. A box that hops keeps its island taken, and a heap that proved too dense is
/// not analysed again on every step.
const PATIENCE: u64 = 30;

/// The block operations that a factorisation may take: some 0.3 ms, and for each body several times what a chain needs.
const BUDGET: usize = 20_000;
const BUDGET_PER_BODY: usize = 12;

#[derive(Debug, Default)]
pub(crate) struct Choice {
    need: Need,
    step: u64,
    /// The bodies whose islands are wanted, each with the step until which that holds. Sorted.
    seeds: Vec<(u32, u64)>,
    /// Likewise for bodies whose islands were too costly.
    refusals: Vec<(u32, u64)>,
    /// The first `taken` are in use. The others are kept for their memory.
    systems: Reused<System>,
    taken: usize,
    counts: Counts,
    tallies: Vec<Tally>,
    /// The bodies of the systems in use.
    members: BitSet,
    /// How many islands the last step had.
    islands: usize,
    /// Contacts or islands have changed since the last revision.
    is_outdated: bool,
    orderer: Orderer,
}

state!(Choice { need, step, seeds, refusals, systems, taken, counts, members, islands, is_outdated, ..tallies, orderer });

#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    refused: u32,
    others: u32,
}

persist!(Counts { refused, others });

/// An island, while the choice is revised.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    is_wanted: bool,
    is_refused: bool,
    was_taken: bool,
    bodies: u32,
    /// Contacts and joints in all, and those between two dynamic bodies.
    links: u32,
    inner_links: u32,
    system: u32,
}

fn has_turnover<T>(slots: &Slots<'_, T>) -> bool {
    !(slots.added.is_empty() && slots.removed.is_empty())
}

fn is_listed(list: &[(u32, u64)], body: u32) -> bool {
    list.binary_search_by_key(&body, |entry| entry.0).is_ok()
}

impl Choice {
    pub(crate) fn systems(&self) -> &[System] {
        &self.systems[..self.taken]
    }

    pub(crate) fn systems_mut(&mut self) -> &mut [System] {
        &mut self.systems[..self.taken]
    }

    pub(crate) fn refused_islands(&self) -> u32 {
        // A mesh may share its island with another linkage that was refused.
        (self.counts.refused + self.need.meshes).min(self.counts.others)
    }

    pub(crate) fn other_islands(&self) -> u32 {
        self.counts.others
    }

    /// Returns whether the systems may now hold other bodies, contacts or joints.
    pub(crate) fn update(&mut self, problem: &Problem<'_>, takes_all: bool, has_lost_contact: bool) -> bool {
        if problem.is_fresh {
            *self = Self::default();
        }
        self.step += 1;
        let is_check_due = self.step.is_multiple_of(PATIENCE);
        if !takes_all {
            self.need.update(problem, problem.is_fresh || has_turnover(&problem.joints), is_check_due);
        }
        let have_seeds_changed = self.update_seeds(problem);
        let is_reshaped = problem.is_fresh || has_turnover(&problem.bodies) || has_turnover(&problem.joints);
        // An island is found to have come apart some steps after it lost its link, with nothing else to show for it.
        self.is_outdated |= has_turnover(&problem.contacts) || problem.island_count() != self.islands;
        self.islands = problem.island_count();

        let mut candidates = self.seeds.iter().map(|seed| seed.0).filter(|&body| !is_listed(&self.refusals, body));
        let has_candidates = takes_all || self.taken > 0 || candidates.clone().next().is_some();
        // Revising is a pass over all that is awake. Contacts that come and go elsewhere are no reason for that.
        let is_pressing = takes_all
            || is_check_due
            || candidates.any(|body| !self.members.contains(body))
            || (self.taken > 0 && self.has_gained_contact(problem));
        let is_revised = has_candidates
            && (is_reshaped || have_seeds_changed || has_lost_contact || (self.is_outdated && is_pressing));
        if is_revised {
            self.revise(problem, takes_all);
        } else if !has_candidates {
            self.counts.refused = self.counts.refused.min(self.seeds.len() as u32);
        }
        self.counts.others = problem.island_count().saturating_sub(self.taken) as u32;
        is_revised
    }

    fn has_gained_contact(&self, problem: &Problem<'_>) -> bool {
        let mut touched = problem.contacts.added.iter().flat_map(|&slot| problem.contacts[slot].bodies);
        touched.any(|body| self.members.contains(body))
    }

    fn update_seeds(&mut self, problem: &Problem<'_>) -> bool {
        let (step, before) = (self.step, self.seeds.len());
        for body in self.need.linkages.iter().copied().chain(self.need.pressing(problem)) {
            match self.seeds[..before].binary_search_by_key(&body, |seed| seed.0) {
                Ok(index) => self.seeds[index].1 = step + PATIENCE,
                Err(_) => self.seeds.push((body, step + PATIENCE)),
            }
        }
        let has_new = self.seeds.len() > before;
        if has_new {
            self.seeds.sort_unstable();
            self.seeds.dedup_by_key(|seed| seed.0);
        }
        let count = self.seeds.len() + self.refusals.len();
        for list in [&mut self.seeds, &mut self.refusals] {
            for body in problem.bodies.removed.iter().take(if list.is_empty() { 0 } else { usize::MAX }) {
                // One that has started afresh is in both lists of changes, and stays.
                if let Ok(index) = list.binary_search_by_key(body, |entry| entry.0)
                    && list[index].1 < step + PATIENCE
                {
                    list[index].1 = 0;
                }
            }
            list.retain(|entry| entry.1 > step);
        }
        has_new || count != self.seeds.len() + self.refusals.len()
    }

    fn revise(&mut self, problem: &Problem<'_>, takes_all: bool) {
        self.tally(problem, takes_all);
        let mut wanted = 0;
        for &body in problem.bodies.active {
            let tally = &mut self.tallies[problem.island(body) as usize];
            let is_dense = tally.inner_links > tally.bodies + MOST_LOOPS * if tally.was_taken { 2 } else { 1 };
            tally.is_refused |= tally.is_wanted && is_dense;
            if !tally.is_wanted || tally.is_refused || tally.links == 0 || !problem.bodies[body].is_dynamic() {
                continue;
            }
            if tally.system == NONE {
                tally.system = wanted as u32;
                wanted += 1;
                if self.systems.len() < wanted {
                    self.systems.push(&System::default());
                }
                self.systems[wanted - 1].clear();
            }
            self.systems[tally.system as usize].members.push(body);
        }
        if wanted > 0 {
            for (slot, contact) in problem.contacts.iter() {
                let system = self.tallies[island_of_link(contact.bodies, problem)].system;
                self.systems.get_mut(system as usize).into_iter().for_each(|system| system.contacts.push(slot));
            }
            for (slot, joint) in problem.joints.iter() {
                let system = self.tallies[island_of_link(joint.bodies(), problem)].system;
                self.systems.get_mut(system as usize).into_iter().for_each(|system| system.joints.push(slot));
            }
        }
        self.taken = 0;
        for index in 0..wanted {
            let system = &mut self.systems[index];
            let tally = &mut self.tallies[problem.island(system.members[0]) as usize];
            // Twice the budget to stay as to be taken, so that an island near the limit does not flicker.
            let budget = (BUDGET + BUDGET_PER_BODY * system.members.len()) * if tally.was_taken { 2 } else { 1 };
            if system.analyse(problem, &mut self.orderer, budget) {
                self.systems.swap(self.taken, index);
                self.taken += 1;
            } else {
                tally.is_refused = true;
            }
        }
        self.members.clear();
        let members = self.systems[..self.taken].iter().flat_map(|system| &system.members);
        members.for_each(|&body| self.members.set(body, true));
        self.is_outdated = false;
        self.note_refusals(problem, takes_all);
    }

    fn tally(&mut self, problem: &Problem<'_>, takes_all: bool) {
        self.tallies.clear();
        self.tallies.resize(problem.island_bound(), Tally { is_wanted: takes_all, system: NONE, ..Tally::default() });
        for &body in problem.bodies.active {
            let tally = &mut self.tallies[problem.island(body) as usize];
            tally.bodies += 1;
            tally.is_wanted |= is_listed(&self.seeds, body);
            tally.is_refused |= is_listed(&self.refusals, body);
            tally.was_taken |= self.members.contains(body);
        }
        let links = problem
            .contacts
            .iter()
            .map(|(_, contact)| contact.bodies)
            .chain(problem.joints.iter().map(|(_, joint)| joint.bodies()));
        for bodies in links {
            let tally = &mut self.tallies[island_of_link(bodies, problem)];
            tally.links += 1;
            tally.inner_links += u32::from(bodies.iter().all(|&body| problem.bodies[body].is_dynamic()));
        }
    }

    /// Remembers a refused island by its seeds, or when there are none by its first body.
    fn note_refusals(&mut self, problem: &Problem<'_>, takes_all: bool) {
        self.counts.refused = self.tallies.iter().filter(|tally| tally.is_wanted && tally.is_refused).count() as u32;
        // Seeds that join a refused island later must not put off its next hearing.
        let (before, until) =
            (self.refusals.len(), self.refusals.iter().map(|entry| entry.1).min().unwrap_or(self.step + PATIENCE - 1));
        for &body in problem.bodies.active.iter().take(if self.counts.refused > 0 { usize::MAX } else { 0 }) {
            let tally = &mut self.tallies[problem.island(body) as usize];
            let is_seed = if takes_all { std::mem::take(&mut tally.is_wanted) } else { is_listed(&self.seeds, body) };
            if tally.is_refused && is_seed && !is_listed(&self.refusals[..before], body) {
                self.refusals.push((body, until));
            }
        }
        self.refusals.sort_unstable();
    }
}

fn island_of_link([a, b]: [u32; 2], problem: &Problem<'_>) -> usize {
    problem.island(if problem.bodies[a].is_dynamic() { a } else { b }) as usize
}
