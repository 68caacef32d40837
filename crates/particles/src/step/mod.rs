//! One step of an *island*: the systems that may touch each other or the same body.

mod points;
mod quads;
mod store;

use jostle2d_base::refill;
use jostle2d_math::{Real, Vector, max, min};
use jostle2d_parallel::Executor;

pub(crate) use self::points::{Member, SolverPoints, solver_id};
pub(crate) use self::quads::{WidePoints, largest, position, push, scattered_directions, spread, velocity};
use crate::Particles;
use crate::bodies::{Coupling, Outlook, Reaction, Surroundings};
use crate::grains::GrainScratch;
use crate::links::{Planner, StrandScratch, Strands};

/// Where strands cross or an area is squeezed, stiffness grows with the square of the number of sub-steps. So that
/// number follows the worst strain: from each of these on, it changes by the factor in a step. A sudden rise would
/// turn the strain into speed.
const FIRMING: [(Real, Real); 4] = [(0.01, 1.1), (0.003, 1.0), (0.001, 0.99), (0.0, 0.9)];

/// It rises no further than this, nor than makes this many sub-steps of points in a step.
pub(crate) const MOST_SUBSTEPS: Real = 64.0;
const MOST_WORK: Real = 80_000.0;

/// A system with areas starts from this number, so that it is firm before a load lands on it.
const AREA_SUBSTEPS: Real = 12.0;

/// What holds for every system in a step.
#[derive(Clone, Copy, Debug)]
pub struct Conditions<'a> {
    /// The length of the step.
    pub dt: Real,
    /// The acceleration of every free point.
    pub gravity: Vector,
    /// What the tolerances against shapes are to be multiplied by.
    pub units_per_meter: Real,
    /// No point ends the step faster.
    pub max_speed: Real,
    /// A system is at rest while no point is faster.
    pub sleep_speed: Real,
    /// The share of the banked forces that this step uses up.
    pub banked_share: Real,
    /// The threads and instructions to use.
    pub executor: &'a Executor,
    /// The world that the systems are in, if they are in one.
    pub surroundings: Option<&'a dyn Surroundings>,
}

impl<'a> Conditions<'a> {
    pub(crate) fn alone(dt: Real, gravity: Vector, executor: &'a Executor) -> Self {
        let (units_per_meter, max_speed, surroundings) = (1.0, 1e18, None);
        Self { dt, gravity, units_per_meter, max_speed, sleep_speed: 0.0, banked_share: 0.0, executor, surroundings }
    }

    /// Slower meetings do not bounce, or a point at rest would never stop. Without gravity all do.
    pub(crate) fn bounce_speed(&self) -> Real {
        2.0 * self.gravity.norm() * self.dt
    }
}

/// The memory that a step works in. It carries nothing from one step to the next.
#[derive(Debug, Default)]
pub struct Stage {
    points: SolverPoints,
    planner: Planner,
    strands: StrandScratch,
    grains: GrainScratch,
    coupling: Coupling,
    /// By member: the worst strain of the step.
    strains: Vec<Real>,
}

fn firmness(system: &Particles) -> Real {
    if system.areas.is_empty() { system.firmness } else { max(system.firmness, AREA_SUBSTEPS) }
}

impl Stage {
    /// Steps the `island` of systems with these indices. The first keeps the pairs of all, so it should be the largest.
    pub fn step(&mut self, systems: &mut [Particles], island: &[u32], conditions: &Conditions<'_>) {
        let members = island.iter().map(|&index| &systems[index as usize]);
        let points: usize = members.clone().map(Particles::point_count).sum();
        let most = min(MOST_SUBSTEPS, MOST_WORK / points.max(1) as Real);
        let wishes = members
            .map(|system| system.settings.substeps.max(max(min(firmness(system), most), system.pairs.substeps) as u32));
        let substeps = wishes.max().unwrap_or(1);
        let h = conditions.dt / substeps as Real;

        island.iter().for_each(|&index| self.planner.renew(&mut systems[index as usize], h));
        self.points.load(systems, island, conditions, h);
        self.grains.prepare(systems, &self.points, conditions);
        self.coupling.prepare(systems, &self.points, conditions);
        refill(&mut self.strains, island.len(), 0.0);
        for substep in 0..substeps {
            self.substep(systems, conditions, substep);
        }
        self.points.store(systems, conditions);
        self.grains.review(&mut systems[island[0] as usize].pairs);
        self.coupling.remember(systems, &self.points);
        for (&index, &strain) in island.iter().zip(&self.strains) {
            let system = &mut systems[index as usize];
            let factor = FIRMING.iter().find(|(least, _)| strain >= *least).map_or(1.0, |(_, factor)| *factor);
            system.firmness = min(max(firmness(system), system.settings.substeps as Real) * factor, most);
            system.tear_links();
        }
    }

    fn substep(&mut self, systems: &mut [Particles], conditions: &Conditions<'_>, substep: u32) {
        let (points, backend) = (&mut self.points, conditions.executor.backend());
        if let Some(surroundings) = conditions.surroundings {
            self.coupling.begin(points, surroundings);
        }
        for (member, strain) in points.members.iter().zip(&mut self.strains) {
            let (system, state) = (&systems[member.system as usize], &mut points.state[member.range()]);
            system.plan.damp_springs(backend, state);
            member.kick(state, &points.gains[member.range()], &points.inverse_masses[member.range()]);
            system.plan.pull_springs(backend, state);
            *strain = max(*strain, system.areas.solve(state, &points.inverse_masses[member.range()], points.h));
        }
        if let Some(surroundings) = conditions.surroundings {
            self.coupling.take_grip(points, surroundings);
        }
        for (member, strain) in points.members.iter().zip(&mut self.strains) {
            let (state, (mobilities, damping)) = (&mut points.state[member.range()], self.coupling.hold_on(member));
            let (plan, strands) =
                (&mut systems[member.system as usize].plan, Strands { state, mobilities, damping, h: points.h });
            *strain = max(*strain, plan.solve_strands(backend, strands, &mut self.strands));
        }
        self.coupling.release_grip(points);
        self.grains.solve(&mut systems[points.members[0].system as usize].pairs, points, conditions, substep == 0);
        if let Some(surroundings) = conditions.surroundings {
            let time = conditions.dt - substep as Real * points.h;
            self.coupling.finish(Outlook { backend, systems, surroundings, time }, points);
        }
        points.drift();
    }

    /// What the last step did to bodies.
    pub fn reactions(&self) -> impl Iterator<Item = Reaction> + '_ {
        self.coupling.reactions()
    }
}
