//! One step of an *island*: the systems that may touch each other or the same body.

mod laden_links;
mod load;
mod looks;
mod store;

use jostle2d_base::{Result, lengthen, positive, refill, require};
use jostle2d_math::{Aabb, Real, max, min};

use self::laden_links::LadenLinks;
use crate::bodies::{Coupling, Outlook};
use crate::fluid::pool::Pool;
use crate::grains::GrainScratch;
use crate::link_contacts::LinkContacts;
use crate::links::planner::Planner;
use crate::links::{StrandScratch, Strands};
use crate::solver::{Conditions, MOST_SUBSTEPS, Member, Reaction, SolverPoints};
use crate::system::Particles;

/// Where strands cross or an area is squeezed, stiffness grows with the square of the number of sub-steps. So that
/// number follows the worst strain: from each of these on, it changes by the factor in a step. A sudden rise would
/// turn the strain into speed.
const FIRMING: [(Real, Real); 4] = [(0.01, 1.1), (0.003, 1.0), (0.001, 0.99), (0.0, 0.9)];

/// A new mesh of rigid links starts from this number times the root of the points that each pin holds. Starting soft, it
/// would tangle before it had firmed up.
const MESH_SUBSTEPS: Real = 0.4;

/// A system with areas starts from this number, so that it is firm before a load lands on it.
const AREA_SUBSTEPS: Real = 12.0;

/// The memory that a step works in. It carries nothing from one step to the next.
#[derive(Debug, Default)]
pub struct Stage {
    points: SolverPoints,
    planner: Planner,
    strands: StrandScratch,
    grains: GrainScratch,
    link_contacts: LinkContacts,
    pool: Pool,
    laden_links: LadenLinks,
    coupling: Coupling,
    pieces: Vec<(u32, Aabb)>,
    /// By member: the worst strain of the step.
    strains: Vec<Real>,
    /// By member: the systems as they were before it.
    backups: Vec<Particles>,
}

fn firmness(system: &Particles) -> Real {
    let least = if system.areas.is_empty() { 0.0 } else { AREA_SUBSTEPS };
    let rods = || system.links.live().filter(|&slot| system.links[slot].stiffness.is_infinite()).count();
    if system.firmness == 0.0 && rods() > system.point_count() {
        let holds = system.points().filter(|(_, point)| point.pinned).count() + system.attachments.len();
        let burden = system.point_count().checked_div(holds).unwrap_or(0) as Real;
        return min(max(MESH_SUBSTEPS * burden.sqrt(), least), MOST_SUBSTEPS);
    }
    max(system.firmness, least)
}

impl Stage {
    /// Steps the `island` of systems with these indices. The first keeps the pairs of all, so it should be the largest.
    pub fn step(&mut self, systems: &mut [Particles], island: &[u32], conditions: &Conditions<'_>) {
        // Only a fluid rejects a step.
        if island.iter().any(|&index| systems[index as usize].settings.fluid.is_some()) {
            lengthen(&mut self.backups, island.len());
            self.backups
                .iter_mut()
                .zip(island)
                .for_each(|(backup, &index)| backup.clone_from(&systems[index as usize]));
        }
        while !self.attempt(systems, island, conditions) {
            for (backup, &index) in self.backups.iter_mut().zip(island) {
                backup.flow.next_modulus = self.pool.next_modulus;
                systems[index as usize].clone_from(backup);
            }
        }
        self.accept(systems, island, conditions);
    }

    /// Takes the sub-steps, and says whether they stand.
    fn attempt(&mut self, systems: &mut [Particles], island: &[u32], conditions: &Conditions<'_>) -> bool {
        let members = island.iter().map(|&index| &systems[index as usize]);
        let looks = looks::looks(members.clone(), conditions.dt).max(1);
        let wishes =
            members.map(|system| system.settings.substeps.max(max(firmness(system), system.pairs.substeps) as u32));
        let substeps = wishes.fold(looks, u32::max).max(self.pool.plan(systems, island, conditions.dt));
        let h = conditions.dt / substeps as Real;

        for &index in island {
            systems[index as usize].take_on_added_masses(conditions.gravity);
            self.planner.renew(&mut systems[index as usize], h);
        }
        self.points.load(systems, island, conditions, h);
        self.pool.prepare(systems, &self.points, conditions);
        self.weigh_down_links(systems, island, conditions);
        self.coupling.prepare(systems, &self.points, conditions);
        refill(&mut self.strains, island.len(), 0.0);
        for look in 0..looks {
            let (first, end) = (look * substeps / looks, (look + 1) * substeps / looks);
            let time = conditions.dt * ((end - first) as Real / substeps as Real);
            self.grains.prepare(systems, &self.points, conditions, time);
            self.link_contacts.find(systems, &self.points, conditions, time);
            (first..end).for_each(|substep| self.substep(systems, conditions, substep, substep == first));
            self.link_contacts.remember(systems, &self.points);
        }
        self.laden_links.refund(&mut self.points);
        let window = self.coupling.window(&self.points, &self.pool);
        self.pool.review(&self.points, &window, conditions.dt)
    }

    fn accept(&mut self, systems: &mut [Particles], island: &[u32], conditions: &Conditions<'_>) {
        self.pool.store(systems, &self.points);
        for member in &self.points.members {
            let system = &mut systems[member.system as usize];
            let shift = self.points.store(member, system, conditions);
            let is_still = self.is_still(member, system, shift, conditions);
            system.presence.still_time = if is_still { system.presence.still_time + conditions.dt } else { 0.0 };
        }
        let is_stirred = self.coupling.is_stirring(&self.points, conditions.sleep_speed);
        let Particles { pairs, settings, .. } = &mut systems[island[0] as usize];
        self.grains.review(pairs, settings.friction, is_stirred);
        let has_creeper = self.coupling.has_creeper(conditions.sleep_speed);
        self.coupling.note_company(&self.points);
        self.coupling.remember(systems, &self.points);
        for (&index, &strain) in island.iter().zip(&self.strains) {
            let system = &mut systems[index as usize];
            let factor = FIRMING.iter().find(|(least, _)| strain >= *least).map_or(1.0, |(_, factor)| *factor);
            system.firmness = min(max(firmness(system), system.settings.substeps as Real) * factor, MOST_SUBSTEPS);
            if has_creeper {
                system.presence.wake();
            }
            system.tear_links();
            system.shed_added_masses();
            system.drain();
            system.emit(conditions, self.pool.softness, &mut self.pieces);
        }
    }

    /// After a step in which none of its points went farther than `shift`.
    fn is_still(&self, member: &Member, system: &Particles, shift: Real, conditions: &Conditions<'_>) -> bool {
        let is_slow = |speed: Real| speed <= conditions.sleep_speed;
        // The points that calm bodies trap make a fluid buzz on the spot, which is no flow.
        let may_buzz = system.settings.fluid.is_some() && self.coupling.has_calm();
        let flow = || self.pool.lasting_speed(&self.points, member.start + 1..member.end, conditions.dt);
        // A point that is being pushed out of an overlap moves without having a velocity.
        is_slow(0.5 * shift / conditions.dt) && (is_slow(system.presence.top_speed) || (may_buzz && is_slow(flow())))
    }

    /// Only loose points that meet links can outweigh them.
    fn weigh_down_links(&mut self, systems: &mut [Particles], island: &[u32], conditions: &Conditions<'_>) {
        let mut members = island.iter().map(|&index| &systems[index as usize]);
        let has_links = members.any(|system| system.link_count() > 0 && system.settings.meets_particles());
        if has_links && (0..self.points.state.len() as u32).any(|id| self.points.is_loose(id)) {
            self.link_contacts.find(systems, &self.points, conditions, conditions.dt);
            self.laden_links.take_on_masses(systems, &mut self.points, &self.link_contacts, conditions.dt);
            island.iter().for_each(|&index| self.planner.renew(&mut systems[index as usize], self.points.h));
        }
    }

    /// The pairs of points are new if it `has_looked`.
    fn substep(&mut self, systems: &mut [Particles], conditions: &Conditions<'_>, substep: u32, has_looked: bool) {
        let (points, backend) = (&mut self.points, conditions.executor.backend());
        if let Some(surroundings) = conditions.surroundings {
            self.coupling.measure(points, surroundings);
        }
        if !self.pool.is_empty() {
            self.pool.begin(points, conditions.executor);
            if let Some(surroundings) = conditions.surroundings {
                self.coupling.wet(points, &mut self.pool, surroundings);
            }
            self.pool.squeeze(points, conditions.executor);
            if let Some(surroundings) = conditions.surroundings.filter(|_| substep == 0) {
                self.coupling.find_calm(systems, points, &self.pool, surroundings);
            }
        }
        self.coupling.take_on_masses(points, &self.pool);
        if !self.pool.is_empty() {
            self.coupling.cling(points, &self.pool);
            self.pool.solve(points, conditions.executor);
            if let Some(surroundings) = conditions.surroundings {
                self.coupling.press(points, &self.pool, surroundings);
            }
        }
        self.coupling.warm_start(points);
        self.coupling.carry_debris(points, &self.pool);
        if let Some(surroundings) = conditions.surroundings.filter(|_| substep == 0) {
            self.coupling.find_films(systems, points, surroundings);
        }
        self.coupling.buoy(points.h);
        for (member, strain) in points.members.iter().zip(&mut self.strains) {
            let (system, state) = (&systems[member.system as usize], &mut points.state[member.range()]);
            system.plan.damp_springs(backend, state);
            member.kick(state, &points.gains[member.range()], &points.inverse_masses[member.range()]);
            system.plan.pull_springs(backend, state);
            *strain = max(*strain, system.areas.solve(state, &points.inverse_masses[member.range()], points.h));
        }
        self.coupling.carry_masses(points);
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
        self.grains.solve(&mut systems[points.members[0].system as usize].pairs, points, conditions, has_looked);
        let overlap = self.link_contacts.solve(points, conditions.dt);
        self.strains[0] = max(self.strains[0], overlap);
        if let Some(surroundings) = conditions.surroundings {
            let time = conditions.dt - substep as Real * points.h;
            self.coupling.finish(Outlook { backend, systems, surroundings, time }, points);
        }
        points.drift();
        self.coupling.shed_masses(points);
    }

    /// What the last step did to bodies.
    pub fn reactions(&self) -> impl Iterator<Item = Reaction> + '_ {
        self.coupling.reactions()
    }
}

impl Particles {
    /// Lets `dt` pass, in any unit of time. A system in a world is stepped by the world instead.
    ///
    /// # Errors
    ///
    /// If `dt` is not from 1e-9 to 1e6.
    pub fn step(&mut self, dt: Real) -> Result<()> {
        require((1e-9..=1e6).contains(&positive("dt", dt)?), "dt", "must be from 1e-9 to 1e6")?;
        let mut stage: Box<Stage> = self.stage.take().and_then(|stage| stage.downcast().ok()).unwrap_or_default();
        let executor = self.executor.clone();
        let conditions = Conditions::alone(dt, self.settings.gravity, &executor);
        stage.step(std::slice::from_mut(self), &[0], &conditions);
        self.stage = Some(stage);
        Ok(())
    }
}
