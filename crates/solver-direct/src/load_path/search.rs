//! Finds the links that have become needy in a step, without looking at them all.

use jostle2d_base::state;
use jostle2d_dynamics::{Link, Overload, Problem};
use jostle2d_math::{Real, max, min};

use super::crowding::loops;
use super::need::{Crowd, Gauge};
use super::symptoms::{Outcome, Symptoms};
use super::{LoadPath, MOST_LOOPS, RELEASE, new_links};
use crate::link_set::links;
use crate::record::{Forces, Record};

/// What tumbles about is often a little needy for a moment. It takes this much more to spoil its step.
const SPOILT: Real = 3.0;

/// A contact of the load path that sinks by this share of its thinner body in a step spoils that too. Among so many bodies,
/// where taking it again is dear, it takes twice as much.
const CRUSHED: Real = 0.03;
const CRUSHED_BODIES: Real = 30.0;

/// A pile that jams is too much for one sub-step's tries. Its step is taken again with one more time the sub-steps for each
/// such share, up to so many times.
const CRUSH_PER_REFINEMENT: Real = 0.03;
const MOST_REFINEMENT: Real = 16.0;

/// A load that lasts for more steps than this is no blow.
const LONGEST_BLOW: u8 = 3;

/// A link's load grows along with another's if it gives at least this share as much.
const ALONG_WITH: Real = 0.25;

/// Each unit of need that is coming is worth taking this many such links for.
const LINKS_PER_NEED: Real = 10.0;

/// The other links are looked at in turn, at least so many in a step, and each within so many steps.
const PATROL_LINKS: usize = 8;
const PATROL_STEPS: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Search {
    /// In the order of their links: those that were needy in the last steps but for a blow, and in how many steps.
    pub(super) excused: Vec<(Link, u8)>,
    suspects: Vec<Suspect>,
    /// By island, if there are any: the load that has been seen coming.
    surges: Vec<Surge>,
}

state!(Search { excused, ..suspects, surges });

#[derive(Clone, Copy, Debug)]
struct Suspect {
    link: Link,
    /// In how many steps on end a blow has excused it.
    excused: u8,
    /// See [`Overload::give`].
    give: Real,
}

#[derive(Clone, Copy, Debug)]
struct Surge {
    /// The give from which a link grows along with it, and how many such links it is worth.
    give: Real,
    quota: Real,
}

impl Search {
    pub(super) fn forget(&mut self, gone: impl Iterator<Item = Link>) {
        for link in gone.take(if self.excused.is_empty() { 0 } else { usize::MAX }) {
            if let Ok(index) = self.excused.binary_search_by_key(&link, |excused| excused.0) {
                self.excused[index].1 = 0;
            }
        }
        self.excused.retain(|excused| excused.1 > 0);
    }
}

impl LoadPath {
    /// After a step: takes the links that have turned out needy. Without `overloads` to go by, it looks at them all.
    ///
    /// If a load is still coming, the rest of its path has had no chance to show its need, and left to the iterative
    /// solver it would have to take up all the motion. So the links whose loads grow along with it are taken too, or
    /// if it is worth the cost, the [whole](Self::whole) island, whose step can then be taken again. Returns how many times
    /// the sub-steps that needs.
    pub(crate) fn examine(
        &mut self,
        gauge: Gauge<'_>,
        outcome: Outcome<'_>,
        overloads: Option<&[Overload]>,
        solved: &impl Forces,
    ) -> u32 {
        let problem = gauge.problem;
        self.list_suspects(gauge, outcome, overloads);
        self.whole.clear();
        self.search.surges.clear();
        for index in 0..self.search.suspects.len() {
            let Suspect { link, excused, give } = self.search.suspects[index];
            let strains = outcome.strains(gauge, link, solved);
            let Symptoms { need, unexcused, coming } = outcome.symptoms(link, &strains);
            let pressing = if excused < LONGEST_BLOW { unexcused } else { need };
            if pressing < 1.0 {
                self.search.excused.extend((need >= 1.0).then_some((link, excused + 1)));
                continue;
            }
            self.take(link, gauge, solved, pressing);
            let island = link.island(problem);
            let Crowd { loops, looseness, .. } = strains[0].crowd;
            if pressing > loops + SPOILT * looseness && problem.island_loops(island) <= MOST_LOOPS {
                self.whole.insert(island);
            } else if coming >= 1.0 && give > 0.0 {
                self.search.surges.resize(problem.island_bound(), Surge { give: Real::INFINITY, quota: 0.0 });
                let surge = &mut self.search.surges[island as usize];
                *surge = Surge {
                    give: min(surge.give, ALONG_WITH * give),
                    quota: max(surge.quota, LINKS_PER_NEED * coming),
                };
            }
        }
        if let Some(overloads) = overloads.filter(|_| !self.search.surges.is_empty()) {
            self.follow_surges(gauge, overloads, solved);
        }
        let crush = self.find_crushed(gauge, outcome);
        if self.whole.count() > 0 {
            // The step that is taken again may load any of them, and the iterative solver could not start from such a force.
            let again = self.records.iter_mut().filter(|record| self.whole.contains(record.link.island(problem)));
            again.for_each(|record| record.need = max(record.need, RELEASE));
        }
        self.take_whole_islands(gauge, links(problem.joints.active, problem.contacts.active), solved, RELEASE);
        self.sort();
        min(1.0 + crush / CRUSH_PER_REFINEMENT, MOST_REFINEMENT) as u32
    }

    /// Notes the islands in which a contact has been crushed, and returns by how much at most.
    fn find_crushed(&mut self, Gauge { problem, crowding, .. }: Gauge<'_>, outcome: Outcome<'_>) -> Real {
        let mut worst = 0.0;
        for &Record { link, .. } in &self.records {
            let (Link::Contact(slot), island) = (link, link.island(problem)) else { continue };
            let size = problem.island_size(island) as Real / CRUSHED_BODIES;
            let least = CRUSHED * (1.0 + size * size);
            if least < 1.0 && problem.island_loops(island) <= MOST_LOOPS && !crowding.has_figure(link.bodies(problem)) {
                let crush = min(outcome.crush(slot), 1.0);
                if crush > least {
                    worst = max(worst, crush - least);
                    self.whole.insert(island);
                }
            }
        }
        worst
    }

    fn follow_surges(&mut self, gauge: Gauge<'_>, overloads: &[Overload], solved: &impl Forces) {
        self.search.suspects.clear();
        for &Overload { link, give, .. } in overloads {
            if give >= self.search.surges[link.island(gauge.problem) as usize].give && !self.taken.contains(link) {
                self.search.suspects.push(Suspect { link, excused: 0, give });
            }
        }
        self.search.suspects.sort_unstable_by(|a, b| b.give.total_cmp(&a.give).then(a.link.cmp(&b.link)));
        for index in 0..self.search.suspects.len() {
            let link = self.search.suspects[index].link;
            let surge = &mut self.search.surges[link.island(gauge.problem) as usize];
            surge.quota -= 1.0;
            if surge.quota >= 0.0 {
                self.take(link, gauge, solved, RELEASE);
            }
        }
    }

    /// Those that were excused, those whose load grows fast, those that are new, and a few of the rest in turn.
    fn list_suspects(&mut self, gauge: Gauge<'_>, outcome: Outcome<'_>, overloads: Option<&[Overload]>) {
        let (problem @ Problem { joints, contacts, .. }, step) = (gauge.problem, self.step as usize);
        let patrolled = |active: &[u32]| {
            let count = active.len().div_ceil(PATROL_STEPS).max(PATROL_LINKS);
            let first = step % active.len().div_ceil(count).max(1) * count;
            if overloads.is_some() { first..active.len().min(first + count) } else { 0..active.len() }
        };
        let patrol = links(&joints.active[patrolled(joints.active)], &contacts.active[patrolled(contacts.active)]);
        let new = new_links(problem);
        let stands_out = |&&Overload { link, bodies, inverse_masses, give, .. }: &&Overload| {
            let moving = [usize::from(inverse_masses[0] == 0.0), usize::from(inverse_masses[1] > 0.0)];
            let ends =
                if inverse_masses == [0.0; 2] { link.dynamic_ends(problem) } else { moving.map(|side| bodies[side]) };
            let crowding = gauge.crowding.of(link, ends, loops(ends[0], Real::MAX, problem), problem);
            give * outcome.foresight(bodies, inverse_masses) >= Overload::LEAST * crowding
        };
        let suspects = &mut self.search.suspects;
        suspects.clear();
        suspects.extend(self.search.excused.drain(..).map(|(link, excused)| Suspect { link, excused, give: 0.0 }));
        suspects.extend(patrol.chain(new).map(|link| Suspect { link, excused: 0, give: 0.0 }));
        let overloads = overloads.into_iter().flatten().filter(stands_out);
        suspects.extend(overloads.map(|&Overload { link, give, .. }| Suspect { link, excused: 0, give }));
        suspects.retain(|suspect| !self.taken.contains(suspect.link));
        suspects.sort_unstable_by_key(|suspect| suspect.link);
        suspects.dedup_by(|other, kept| {
            let is_same = other.link == kept.link;
            if is_same {
                (kept.excused, kept.give) = (kept.excused.max(other.excused), max(kept.give, other.give));
            }
            is_same
        });
    }
}
