//! The load path: the links that are solved exactly, because an iterative solver would visibly give under their loads.

mod check;
pub(crate) mod crowding;
pub(crate) mod need;
mod search;
pub(crate) mod symptoms;

use jostle2d_base::{BitSet, state, trim};
use jostle2d_dynamics::{Link, Problem};
use jostle2d_math::{Real, exp, length, max, min};

use self::need::{Gauge, Strain, need_of};
use self::search::Search;
use self::symptoms::Outcome;
use crate::link_set::{LinkSet, links};
use crate::record::{Forces, Record};

/// A link is taken at a need of one, and given back below this.
const RELEASE: Real = 0.7;

/// That of a link which is taken before it has shown any. It is the least at which a link keeps no error.
const PRESUMED_NEED: Real = 2.0;

/// In metres: how far the contacts of a heap give when every link is taken. With no give, nothing decides how they share
/// their load, so it wanders from one to the next until one slips.
const HEAP_GIVE: Real = 5e-4;

/// As a share of its thinner body: the most error that a contact keeps. Under a blow it gives several times as much.
/// A track or a rag doll needs more room.
const MOST_SLOP: Real = 0.02;

/// No greater need is remembered, so that a blow is soon forgotten.
const GREATEST_NEED: Real = 30.0;

/// In seconds: the time in which a remembered need falls by a factor of e. A chain that goes slack is soon taut again.
const CONTACT_MEMORY: Real = 0.1;
const JOINT_MEMORY: Real = 0.5;

/// In m/s. A figure's joint that moves twice as fast has only had a blow, and forgets it as soon as a contact. At rest, that
/// would have it change hands over and over, and tremble.
const TUMBLING_SPEED: Real = 0.2;

/// Steps between two reviews of the links that are taken.
const REVIEW_INTERVAL: u64 = 4;

/// No island with more closed loops than this is taken whole. Factorising that many takes about half a millisecond.
const MOST_LOOPS: u32 = 600;

/// How much of an island is taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Extent {
    /// Its needy links.
    Links,
    /// All of it, if it has a needy link.
    NeedyIslands,
    /// All of it, or if it has too many loops and the wrapped solver takes turns, its needy links.
    AllIslands { takes_turns: bool },
}

#[derive(Debug, Default)]
pub(crate) struct LoadPath {
    /// In the order of their links.
    pub(crate) records: Vec<Record>,
    pub(crate) taken: LinkSet,
    step: u64,
    search: Search,
    /// Given back in this step.
    pub(crate) released: Vec<Record>,
    /// By name: the islands that are to be taken whole, and those that would have been but for their loops.
    pub(crate) whole: BitSet,
    pub(crate) refused: BitSet,
}

state!(LoadPath { records, taken, step, search, .. released, whole, refused });

impl LoadPath {
    pub(crate) fn record(&self, link: Link) -> Option<&Record> {
        let index =
            self.taken.contains(link).then(|| self.records.binary_search_by_key(&link, |record| record.link))?;
        self.records.get(index.ok()?)
    }

    /// Before a step: follows the problem's changes, and gives back what is no longer needed.
    pub(crate) fn update(&mut self, gauge: Gauge<'_>, extent: Extent, solved: &impl Forces) {
        let Problem { joints, contacts, is_fresh, .. } = *gauge.problem;
        self.released.clear();
        self.refused.clear();
        self.whole.clear();
        if is_fresh {
            *self = Self::default();
        }
        self.step += 1;
        self.search.forget(links(joints.removed, contacts.removed));
        if !self.records.is_empty() {
            links(joints.removed, contacts.removed).for_each(|link| self.taken.set(link, false));
            self.records.retain(|record| self.taken.contains(record.link));
        }
        for link in new_links(gauge.problem) {
            // Links that wake bring their forces with them.
            let is_loaded = !matches!(link, Link::Contact(slot) if gauge.problem.start_forces(slot).impulse == 0.0);
            let shown = if is_loaded { need_of(&gauge.strains(link, gauge.problem)) } else { 0.0 };
            // A new bridge would fall some way before its need showed, and then ring.
            let is_presumed = gauge.crowding.is_span(link, gauge.problem) || could_break_a_joint(link, gauge);
            let need = max(shown, if is_presumed { PRESUMED_NEED } else { 0.0 });
            if need >= 1.0 {
                self.take(link, gauge, gauge.problem, need);
            }
        }
        // A joint may have become breakable, or been added to a linkage.
        for link in links(joints.active, contacts.active).take_while(|_| gauge.crowding.has_brittle()) {
            if gauge.crowding.is_brittle(link, gauge.problem) && !self.taken.contains(link) {
                self.take(link, gauge, solved, PRESUMED_NEED);
            }
        }

        if extent != Extent::Links {
            self.choose_whole_islands(gauge.problem, extent);
            self.take_whole_islands(gauge, new_links(gauge.problem), gauge.problem, 0.0);
            self.take_whole_islands(gauge, links(joints.active, contacts.active), solved, 0.0);
        }
        let takes_turns = matches!(extent, Extent::Links | Extent::AllIslands { takes_turns: true });
        if self.step % REVIEW_INTERVAL == 1 || !takes_turns {
            let whole = std::mem::take(&mut self.whole);
            let is_in_whole = |link: Link| whole.count() > 0 && whole.contains(link.island(gauge.problem));
            self.release(|record| !(is_in_whole(record.link) || (takes_turns && record.greater_need() >= RELEASE)));
            self.whole = whole;
        }
        if let Extent::AllIslands { .. } = extent {
            for Record { link, slackness, rows, .. } in &mut self.records {
                let most = if let Link::Contact(_) = link { HEAP_GIVE * gauge.problem.units_per_meter } else { 0.0 };
                rows.iter_mut().for_each(|row| row.slop = min(row.slop, most * *slackness));
            }
        }
        self.sort();
    }

    /// Frees the memory of a load path that was once far longer.
    pub(crate) fn trim(&mut self) {
        let count = self.records.len();
        [&mut self.records, &mut self.released].into_iter().for_each(|records| trim(records, count));
    }

    /// Gives back the links that pass a test.
    pub(crate) fn release(&mut self, mut passes: impl FnMut(&Record) -> bool) {
        let first = self.released.len();
        self.released.extend(self.records.extract_if(.., |record| passes(record)));
        self.released[first..].iter().for_each(|record| self.taken.set(record.link, false));
    }

    fn take(&mut self, link: Link, gauge: Gauge<'_>, forces: &impl Forces, need: Real) {
        let mut record = Record::new(link, gauge.problem, forces);
        (record.need, record.last_need) = (min(need, GREATEST_NEED), min(need, GREATEST_NEED));
        renew_need(&mut record, gauge, &gauge.strains(link, forces));
        self.taken.set(link, true);
        self.records.push(record);
    }

    fn sort(&mut self) {
        self.records.sort_unstable_by_key(|record| record.link);
    }

    /// After a step, now and then: renews the needs of the links that are taken.
    pub(crate) fn review(&mut self, gauge: Gauge<'_>, outcome: Outcome<'_>) {
        if !self.step.is_multiple_of(REVIEW_INTERVAL) {
            return;
        }
        let kept = |memory: Real| exp(-(REVIEW_INTERVAL as Real) * gauge.problem.dt / memory);
        let [of_contacts, of_joints] = [CONTACT_MEMORY, JOINT_MEMORY].map(kept);
        for record in &mut self.records {
            record.need *= of_joints + forgetfulness(record.link, gauge) * (of_contacts - of_joints);
            let strains = outcome.strains(gauge, record.link, &(&*record, gauge.problem.dt));
            renew_need(record, gauge, &strains);
        }
    }

    fn choose_whole_islands(&mut self, problem: &Problem<'_>, extent: Extent) {
        let mut choose = |link: Link| {
            let island = link.island(problem);
            if problem.island_loops(island) <= MOST_LOOPS { &mut self.whole } else { &mut self.refused }.insert(island);
        };
        if extent == Extent::NeedyIslands {
            self.records
                .iter()
                .filter(|record| record.greater_need() >= RELEASE)
                .for_each(|record| choose(record.link));
        } else {
            links(problem.joints.active, problem.contacts.active).for_each(choose);
        }
    }

    fn take_whole_islands(
        &mut self,
        gauge: Gauge<'_>,
        among: impl Iterator<Item = Link>,
        forces: &impl Forces,
        need: Real,
    ) {
        if self.whole.count() == 0 {
            return;
        }
        for link in among {
            if !self.taken.contains(link) && self.whole.contains(link.island(gauge.problem)) {
                self.take(link, gauge, forces, need);
            }
        }
    }
}

fn new_links<'a>(problem: &Problem<'a>) -> impl Iterator<Item = Link> + use<'a> {
    let Problem { joints, contacts, is_fresh, .. } = *problem;
    if is_fresh { links(joints.active, contacts.active) } else { links(joints.added, contacts.added) }
}

/// A link that gives lets its load gather speed, and must then stop it with up to twice the force. By the time that shows, a
/// joint may have broken. So it goes for a linkage that may break, what presses on it, and what has been laid on that.
fn could_break_a_joint(link: Link, Gauge { problem, crowding, .. }: Gauge<'_>) -> bool {
    let is_at_rest = || {
        let [a, b] = link.bodies(problem).map(|body| problem.bodies[body].velocity);
        length(b - a) < TUMBLING_SPEED * problem.units_per_meter
    };
    crowding.has_brittle()
        && (crowding.is_brittle(link, problem) || (crowding.is_on_brittle_island(link, problem) && is_at_rest()))
}

/// From zero, for the memory of a joint, to one, for that of a contact.
fn forgetfulness(link: Link, Gauge { problem, crowding, .. }: Gauge<'_>) -> Real {
    if let Link::Contact(_) = link {
        return 1.0;
    }
    let [a, b] = link.bodies(problem).map(|body| length(problem.bodies[body].velocity));
    crowding.looseness(link, problem) * (max(a, b) / (TUMBLING_SPEED * problem.units_per_meter) - 1.0).clamp(0.0, 1.0)
}

/// Raises a record's need to what its forces call for, and sets the error that it may keep.
///
/// At a need of one that is the error which it would have in the iterative solver, so nothing jumps as it changes hands.
/// From a need of two on, it is only what crowding adds to the tolerance: none, for a chain or a tower.
fn renew_need(record: &mut Record, gauge: Gauge<'_>, strains: &[Strain]) {
    // The iterative solver would fight a misfit with all its stiffness.
    let misfit = |strain: &Strain| record.rows_of(strain.equation).map(|row| record.rows[row].misfit).fold(0.0, max);
    let need = strains.iter().map(|strain| max(strain.sag, misfit(strain)) / strain.tolerance).fold(0.0, max);
    let least = if could_break_a_joint(record.link, gauge) { PRESUMED_NEED } else { 0.0 };
    record.need = max(max(record.need, least), min(need, record.last_need));
    record.last_need = min(need, GREATEST_NEED);
    let most = if gauge.crowding.has_figure(record.link.bodies(gauge.problem)) { 1.0 } else { MOST_SLOP };
    for &Strain { equation, tolerance, heaped, crowd, .. } in strains {
        record.slackness = crowd.looseness * heaped;
        let share = 1.0 - (record.greater_need() - 1.0).clamp(0.0, 1.0) * (1.0 - record.slackness);
        record.rows_of(equation).for_each(|row| record.rows[row].slop = min(share * tolerance, most * crowd.thickness));
    }
}
