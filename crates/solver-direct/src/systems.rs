//! Cuts the load path into connected systems, and takes them through a step.

use jostle2d_base::{BitSet, NONE, lengthen, refill};
use jostle2d_dynamics::{Islands, Link, Motion, Overload, Partner, Problem};
use jostle2d_math::Real;

use crate::link_set::LinkSet;
use crate::load_path::LoadPath;
use crate::ordering::Orderer;
use crate::record::Record;
use crate::system::{Bulk, Purpose, System};

/// No more closed loops than this are solved as one system. Factorising that many takes several milliseconds.
const MOST_LOOPS: u32 = 3000;

/// A turn for fewer links than this is over before a second thread could be of help.
const FEWEST_TO_SHARE: usize = 100;

/// Room for so many links, and for so many times as many as there are, is given back.
const FEWEST_TO_TRIM: usize = 256;
const IDLE: usize = 4;

/// Nothing here lasts from step to step, but for memory and for plans that are checked before they are used.
#[derive(Debug, Default)]
pub(crate) struct Systems {
    /// The first `count` are in use.
    all: Vec<System>,
    count: usize,
    /// The dynamic bodies of all systems, in rising order.
    pub(crate) bodies: Vec<u32>,
    members: BitSet,
    /// The indices of the records in use.
    chosen: Vec<u32>,
    sets: Islands,
    /// By set.
    system_of: Vec<u32>,
    surplus: LinkSet,
    orderer: Orderer,
}

impl Systems {
    /// Frees the memory that has served for far more than so many links.
    pub(crate) fn trim(&mut self, links: usize) {
        if self.chosen.capacity() > FEWEST_TO_TRIM.max(IDLE * links) {
            *self = Self::default();
        }
    }

    /// Gives back the least needy links of any system that would have too many loops.
    pub(crate) fn limit_loops(&mut self, problem: &Problem<'_>, path: &mut LoadPath) {
        if path.records.len() <= MOST_LOOPS as usize {
            return;
        }
        self.choose(problem, &path.records, |_| true);
        let need = |index: &u32| path.records[*index as usize].need + path.records[*index as usize].last_need;
        self.chosen.sort_unstable_by(|a, b| need(b).total_cmp(&need(a)).then(a.cmp(b)));
        for link in self.chosen.iter().map(|&index| path.records[index as usize].link) {
            let Some(bodies) = between_members(link, problem) else { continue };
            let [a, b] = bodies.map(|body| self.sets.of(body));
            if self.sets.loops(a) + if a == b { 1 } else { self.sets.loops(b) } > MOST_LOOPS {
                self.surplus.set(link, true);
                path.refused.insert(link.island(problem));
            } else {
                self.sets.join(bodies);
            }
        }
        path.release(|record| self.surplus.contains(record.link));
        self.surplus.joints.clear();
        self.surplus.contacts.clear();
    }

    /// Makes systems of the records that pass a test, ready for the first of some sub-steps.
    pub(crate) fn gather(
        &mut self,
        problem: &Problem<'_>,
        records: &[Record],
        substeps: u32,
        passes: impl Fn(Link) -> bool,
    ) {
        self.choose(problem, records, passes);
        let links = || self.chosen.iter().map(|&index| (index, records[index as usize].link));
        links().filter_map(|(_, link)| between_members(link, problem)).for_each(|bodies| self.sets.join(bodies));
        refill(&mut self.system_of, self.sets.bound(), NONE);
        self.count = 0;
        for &body in &self.bodies {
            let system = &mut self.system_of[self.sets.of(body) as usize];
            if *system == NONE {
                *system = self.count as u32;
                self.count += 1;
                lengthen(&mut self.all, self.count);
                self.all[self.count - 1].clear();
            }
            self.all[*system as usize].members.push(body);
        }
        for (index, link) in links() {
            let [a, b] = link.bodies(problem);
            let set = self.sets.of(if self.members.contains(a) { a } else { b });
            self.all[self.system_of[set as usize] as usize].records.push(index);
        }
        for system in &mut self.all[..self.count] {
            system.analyse(problem, records, &mut self.orderer);
            system.begin(problem, records, problem.dt / substeps as Real);
        }
    }

    /// Lists the records that pass and their bodies, and puts each body in a set of its own.
    fn choose(&mut self, problem: &Problem<'_>, records: &[Record], passes: impl Fn(Link) -> bool) {
        self.members.clear();
        self.chosen.clear();
        for (index, record) in (0..).zip(records).filter(|(_, record)| passes(record.link)) {
            self.chosen.push(index);
            let bodies = record.link.bodies(problem).into_iter();
            bodies.filter(|&body| problem.bodies[body].is_dynamic()).for_each(|body| self.members.set(body, true));
        }
        self.members.list_into(&mut self.bodies);
        self.sets.split(&self.bodies, std::iter::empty());
    }

    /// That of a body's system, if it is in one.
    pub(crate) fn bulk(&self, body: u32) -> Option<Bulk> {
        self.members.contains(body).then(|| self.all[self.system_of[self.sets.of(body) as usize] as usize].bulk)
    }

    /// Takes systems that are whole islands through the step, with no other solver.
    pub(crate) fn run_alone(
        &mut self,
        problem: &Problem<'_>,
        records: &[Record],
        substeps: u32,
        motions: &mut [Motion],
    ) {
        self.each(problem, |system| system.run_alone(problem, records, substeps));
        self.all[..self.count].iter().for_each(|system| system.write_motions(motions));
    }

    /// Stores the forces that the step has found.
    pub(crate) fn finish(&mut self, records: &mut [Record]) {
        self.all[..self.count].iter_mut().for_each(|system| system.finish(records));
    }

    fn each(&mut self, problem: &Problem<'_>, work: impl Fn(&mut System) + Sync) {
        problem.executor.for_each_if(self.chosen.len() >= FEWEST_TO_SHARE, self.all[..self.count].iter_mut(), work);
    }
}

fn between_members(link: Link, problem: &Problem<'_>) -> Option<[u32; 2]> {
    Some(link.bodies(problem)).filter(|bodies| bodies.iter().all(|&body| problem.bodies[body].is_dynamic()))
}

/// The systems, taking turns with the wrapped solver.
pub(crate) struct Turns<'a> {
    pub(crate) systems: &'a mut Systems,
    pub(crate) problem: &'a Problem<'a>,
    pub(crate) records: &'a [Record],
    pub(crate) overloads: &'a mut Vec<Overload>,
}

impl Turns<'_> {
    fn turn(&mut self, motions: &mut [Motion], work: impl Fn(&mut System, &Problem<'_>, &[Record]) + Sync) {
        let (problem, records, shown) = (self.problem, self.records, &*motions);
        self.systems.each(problem, |system| {
            system.read_motions(shown);
            work(system, problem, records);
        });
        self.systems.all[..self.systems.count].iter().for_each(|system| system.write_motions(motions));
    }
}

impl Partner for Turns<'_> {
    fn bodies(&self) -> &[u32] {
        &self.systems.bodies
    }

    fn warm_start(&mut self, motions: &mut [Motion]) {
        self.turn(motions, |system, problem, records| system.solve_velocities(problem, records, Purpose::WarmStart));
    }

    fn take_turn(&mut self, motions: &mut [Motion]) {
        self.turn(motions, System::take_substep);
    }

    fn note(&mut self, overloads: &[Overload]) {
        self.overloads.extend_from_slice(overloads);
    }
}
