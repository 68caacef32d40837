//! Chains that do not stretch, and stacks that do not sink: a solver that finds the links on which an iterative one
//! would visibly give, solves them exactly, and leaves it the rest.
//!
//! An iterative solver passes a load along one link at a time, so a heavy ball on light links stretches its chain
//! severalfold. This one finds the velocities of a whole load path at once, by a sparse Cholesky factorisation with a
//! 3 × 3 block for each body. That takes linear time for chains and trees. The two take turns in every sub-step.
//!
//! ```text
//! minimise   ½ |v − v_free|²_M  +  Σ over rows of a penalty on (J v − target)
//! ```
//!
//! Each row is a very stiff damper about the force that it had in the last sub-step, an augmented Lagrangian. So the
//! matrix M + Jᵀ W J is positive definite whatever the joints, redundant and contradictory ones too. Limits, motors,
//! ropes and contacts bound their forces; an active-set method finds which of them are at their bounds.
//!
//! A taut chain vibrates sideways faster than any step. Geometric stiffness tames that, after Tournier, Nesme, Gilles
//! and Faure, "Stable constrained dynamics" (2015).
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod check;
mod factor;
mod handover;
mod link_set;
mod load_path;
mod ordering;
mod record;
mod system;
mod systems;

use jostle2d_base::{BitSet, Result, copied, require, state, trim};
use jostle2d_dynamics::{ContactForces, Link, Motion, Overload, Persist, Problem, Solver, SolverStats};
use jostle2d_math::{Real, Vector};

use crate::handover::Handover;
use crate::load_path::crowding::Crowding;
use crate::load_path::need::Gauge;
use crate::load_path::symptoms::Outcome;
use crate::load_path::{Extent, LoadPath};
use crate::record::{Forces, FoundBy};
use crate::systems::{Systems, Turns};

/// An island that is solved alone takes at least this many sub-steps, as the soft solver does by default.
const FEWEST_SUBSTEPS: u32 = 4;

/// The direct solver, around another that gets the links which it does not take.
///
/// ```
/// # use jostle2d::solvers::*;
/// # use jostle2d::World;
/// let mut world = World::builder(Direct::around(Soft::default()).taking_all()).build()?;
/// world.step();
/// assert_eq!(world.solver_name(), "direct");
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Direct<S> {
    inner: S,
    takes_all: bool,
    cache: Cache,
}

copied!(Direct<S> where [S: Clone] { inner, takes_all, cache });

#[derive(Debug, Default)]
struct Cache {
    crowding: Crowding,
    path: LoadPath,
    handover: Handover,
    /// The length of the last step, and the figures on it.
    dt: Real,
    stats: SolverStats,
    systems: Systems,
    /// Those of the islands whose step is taken again.
    retaken: Systems,
    overloads: Vec<Overload>,
    islands: BitSet,
}

state!(Cache { crowding, path, handover, dt, stats, ..systems, retaken, overloads, islands });

impl<S: Solver> Direct<S> {
    /// Takes the links that carry more than `inner` can hold. Around a solver that does not
    /// [take turns](Solver::takes_turns), it takes their whole islands.
    pub fn around(inner: S) -> Self {
        Self { inner, takes_all: false, cache: Cache::default() }
    }

    /// This solver taking every island that it can afford, needy or not.
    #[must_use]
    pub fn taking_all(self) -> Self {
        Self { takes_all: true, ..self }
    }

    /// The solver that gets the other islands.
    pub fn inner(&self) -> &S {
        &self.inner
    }
}

impl<S: Solver> Persist for Direct<S> {
    fn save(&self, bytes: &mut Vec<u8>) {
        (self.takes_all, self.inner.name().to_owned()).save(bytes);
        self.inner.save(bytes);
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        let (takes_all, name, inner) = <(bool, String, S)>::load(bytes)?;
        require(name == inner.name(), "the wrapped solver", "must be the one that was saved")?;
        Ok(Self { takes_all, ..Self::around(inner) })
    }
}

impl<S: Solver> Solver for Direct<S> {
    fn name(&self) -> &'static str {
        if self.takes_all { "direct" } else { "auto" }
    }

    fn solve(&mut self, problem: &Problem<'_>, motions: &mut [Motion]) {
        debug_assert_eq!(problem.check(), Ok(()));
        let (inner, Cache { crowding, path, handover, systems, retaken, overloads, .. }) =
            (&mut self.inner, &mut self.cache);
        let (takes_turns, substeps) = (inner.takes_turns(), inner.stats().substeps.max(1));
        crowding.update(problem);
        let gauge = Gauge { problem, crowding, h: problem.dt / substeps as Real };
        let extent = match (self.takes_all, takes_turns) {
            (true, _) => Extent::AllIslands { takes_turns },
            (false, true) => Extent::Links,
            (false, false) => Extent::NeedyIslands,
        };
        path.update(gauge, extent, &FoundBy(inner));
        path.trim();
        systems.trim(path.records.len());
        systems.limit_loops(problem, path);

        let (rest, alone) = (handover.rest_of(problem, path), substeps.max(FEWEST_SUBSTEPS));
        systems.gather(problem, &path.records, if takes_turns { substeps } else { alone }, |_| true);
        let noted = overloads.len();
        overloads.clear();
        trim(overloads, noted);
        if takes_turns {
            inner.solve_with(&rest, motions, &mut Turns { systems, problem, records: &path.records, overloads });
        } else {
            inner.solve(&rest, motions);
            systems.run_alone(problem, &path.records, alone, motions);
        }
        systems.finish(&mut path.records);

        let outcome = Outcome { problem, motions, systems };
        path.review(gauge, outcome);
        let finer = alone * path.examine(gauge, outcome, takes_turns.then_some(overloads), &FoundBy(inner));
        retaken.trim(path.records.len());
        if path.whole.count() > 0 {
            retaken.gather(problem, &path.records, finer, |link| path.whole.contains(link.island(problem)));
            retaken.run_alone(problem, &path.records, finer, motions);
            retaken.finish(&mut path.records);
        }
        self.cache.count(problem);
    }

    fn contact_forces(&self, contact: u32) -> ContactForces {
        match self.cache.path.record(Link::Contact(contact)) {
            Some(record) => (record, self.cache.dt).of_contact(contact),
            None => self.inner.contact_forces(contact),
        }
    }

    fn equation_force(&self, joint: u32, equation: usize) -> Vector {
        match self.cache.path.record(Link::Joint(joint)) {
            Some(record) => (record, self.cache.dt).of_equation(joint, equation),
            None => self.inner.equation_force(joint, equation),
        }
    }

    fn save_cache(&self, bytes: &mut Vec<u8>) {
        self.cache.save(bytes);
        self.inner.save_cache(bytes);
    }

    fn load_cache(&mut self, mut bytes: &[u8]) -> bool {
        Cache::load(&mut bytes).map(|cache| self.cache = cache).is_ok() && self.inner.load_cache(bytes)
    }

    fn check_cache(&self, next: &Problem<'_>) -> Result<()> {
        self.cache.check(&self.inner, next)
    }

    fn stats(&self) -> SolverStats {
        let (mut stats, own) = (self.inner.stats(), self.cache.stats);
        (stats.direct_islands, stats.direct_bodies) = (own.direct_islands, own.direct_bodies);
        (stats.iterative_islands, stats.refused_islands) = (own.iterative_islands, own.refused_islands);
        stats
    }
}

impl Cache {
    /// Notes the figures on the step that was just taken.
    fn count(&mut self, problem: &Problem<'_>) {
        let retaken = &self.retaken.bodies[..if self.path.whole.count() > 0 { self.retaken.bodies.len() } else { 0 }];
        let others = self.systems.bodies.iter().filter(|&&body| !self.path.whole.contains(problem.island(body)));
        self.islands.clear();
        let bodies = others.chain(retaken).inspect(|&&body| self.islands.set(problem.island(body), true)).count();
        (self.stats.direct_bodies, self.stats.direct_islands) = (bodies as u32, self.islands.count() as u32);
        self.stats.iterative_islands = problem.island_count().saturating_sub(self.islands.count()) as u32;
        self.stats.refused_islands = self.path.refused.count() as u32;
        self.dt = problem.dt;
    }
}
