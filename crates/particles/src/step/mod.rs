//! One step of a *party*: the systems that may touch each other or the same body.

mod motes;
mod seats;
mod store;

use jostle2d_math::internal::{max, min};
use jostle2d_math::{Real, Vector};
use jostle2d_parallel::Executor;
use jostle2d_parallel::internal::backend;

pub(crate) use self::motes::{Motes, largest, position, push, scattered_directions, spread, velocity};
pub(crate) use self::seats::{Member, Seats, seat_of};
use crate::Particles;
use crate::bodies::{Coupling, Reaction, Surroundings};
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
}

impl<'a> Conditions<'a> {
    pub(crate) fn alone(dt: Real, gravity: Vector, executor: &'a Executor) -> Self {
        Self { dt, gravity, units_per_meter: 1.0, max_speed: 1e18, sleep_speed: 0.0, banked_share: 0.0, executor }
    }

    /// Slower meetings do not bounce, or a point at rest would never stop. Without gravity all do.
    pub(crate) fn bounce_speed(&self) -> Real {
        2.0 * self.gravity.norm() * self.dt
    }
}

/// The memory that a step works in. It carries nothing from one step to the next.
#[derive(Debug, Default)]
pub struct Stage {
    seats: Seats,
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
    /// Steps the `party` of systems with these indices. The first keeps the pairs of all, so it should be the largest.
    pub fn step(
        &mut self,
        systems: &mut [Particles],
        party: &[u32],
        conditions: &Conditions<'_>,
        surroundings: Option<&dyn Surroundings>,
    ) {
        let members = party.iter().map(|&index| &systems[index as usize]);
        let points: usize = members.clone().map(Particles::point_count).sum();
        let most = min(MOST_SUBSTEPS, MOST_WORK / points.max(1) as Real);
        let wishes = members
            .map(|system| system.settings.substeps.max(max(min(firmness(system), most), system.pairs.substeps) as u32));
        let substeps = wishes.max().unwrap_or(1);
        let h = conditions.dt / substeps as Real;

        party.iter().for_each(|&index| self.planner.renew(&mut systems[index as usize], h));
        self.seats.load(systems, party, conditions, h);
        self.grains.prepare(systems, &self.seats, conditions, surroundings);
        self.coupling.prepare(systems, &self.seats, conditions, surroundings);
        self.strains.clear();
        self.strains.resize(party.len(), 0.0);
        for substep in 0..substeps {
            self.substep(systems, conditions, surroundings, substep);
        }
        self.seats.store(systems, conditions);
        self.grains.review(&mut systems[party[0] as usize].pairs);
        self.coupling.remember(systems, &self.seats);
        for (&index, &strain) in party.iter().zip(&self.strains) {
            let system = &mut systems[index as usize];
            let factor = FIRMING.iter().find(|(least, _)| strain >= *least).map_or(1.0, |(_, factor)| *factor);
            system.firmness = min(max(firmness(system), system.settings.substeps as Real) * factor, most);
            system.tear_links();
        }
    }

    fn substep(
        &mut self,
        systems: &mut [Particles],
        conditions: &Conditions<'_>,
        surroundings: Option<&dyn Surroundings>,
        substep: u32,
    ) {
        let (seats, backend) = (&mut self.seats, backend(conditions.executor));
        if let Some(surroundings) = surroundings {
            self.coupling.begin(seats, surroundings);
        }
        for (member, strain) in seats.members.iter().zip(&mut self.strains) {
            let (system, state) = (&systems[member.system as usize], &mut seats.state[member.range()]);
            system.plan.damp_springs(backend, state);
            member.kick(state, &seats.gains[member.range()], &seats.inverse_masses[member.range()]);
            system.plan.pull_springs(backend, state);
            *strain = max(*strain, system.areas.solve(state, &seats.inverse_masses[member.range()], seats.h));
        }
        if let Some(surroundings) = surroundings {
            self.coupling.take_grip(seats, surroundings);
        }
        for (member, strain) in seats.members.iter().zip(&mut self.strains) {
            let (state, (mobilities, damping)) = (&mut seats.state[member.range()], self.coupling.hold_on(member));
            let (plan, points) =
                (&mut systems[member.system as usize].plan, Strands { state, mobilities, damping, h: seats.h });
            *strain = max(*strain, plan.solve_strands(backend, points, &mut self.strands));
        }
        self.coupling.release_grip(seats);
        self.grains.solve(&mut systems[seats.members[0].system as usize].pairs, seats, conditions, substep == 0);
        if let Some(surroundings) = surroundings {
            self.coupling.finish(backend, systems, seats, surroundings, substep);
        }
        seats.drift();
    }

    /// What the last step did to bodies.
    pub fn reactions(&self) -> impl Iterator<Item = Reaction> + '_ {
        self.coupling.reactions()
    }
}
