//! Gauss-Seidel on SPOOK equations, as in p2. It is short and plain: read it first if you mean to write a solver.
//!
//! A step makes one *demand* of each Jacobian row, by Claude Lacoursière's SPOOK scheme. It then goes over the demands
//! again and again, each time meeting one exactly and disturbing its neighbours a little less.
//!
//! Unlike p2's, it starts from a share of last step's impulses, bounds friction by the load that a contact really
//! carries, solves each joint as a block, and heeds geometric stiffness.
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod block;
mod demand;
mod law;
mod rows;
mod stiffness;
mod warm_start;

use jostle2d_base::{Result, copied, non_negative, require};
use jostle2d_dynamics::{ContactForces, Link, Motion, Persist, Problem, RigidBody, Solver, SolverStats, persist};
use jostle2d_math::{Real, Vector, exp};

use crate::block::Elimination;
use crate::demand::Demand;
use crate::stiffness::Geometric;

/// Enough for a hinged arm or a low stack.
const DEFAULT_ITERATIONS: u32 = 20;

/// In m/s or rad/s: a drift of 0.6 mm in a minute.
const DEFAULT_TOLERANCE: Real = 1e-5;

/// Keeps a mistyped count from freezing the game.
const MOST_ITERATIONS: u32 = 10_000;

/// The SPOOK solver. See the [crate's documentation](crate) for how it works.
///
/// ```
/// # use jostle2d::solvers::*;
/// # use jostle2d::World;
/// let mut world = World::builder(Spook::default().with_iterations(40)?).build()?;
/// world.step();
/// assert_eq!(world.solver_name(), "spook");
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Debug)]
pub struct Spook {
    iterations: u32,
    tolerance: Real,
    splits_islands: bool,
    /// Last step's forces, by slot.
    contact_forces: Vec<ContactForces>,
    /// For each equation: its force, and the load that the next step starts from.
    joint_forces: Vec<Vec<(Vector, Vector)>>,
    stats: SolverStats,
    /// Working copies, by slot, whose velocities the demands change.
    bodies: Vec<RigidBody>,
    /// By slot, and zero outside [`Spook::stiffen`].
    geometric: Vec<Geometric>,
    /// Each contact and joint, with its island.
    order: Vec<(u32, Link)>,
    demands: Vec<Demand>,
    eliminations: Vec<Elimination>,
}

copied!(Spook { iterations, tolerance, splits_islands, contact_forces, joint_forces, stats, ..bodies, geometric, order, demands, eliminations });

persist!(Spook { iterations, tolerance, splits_islands, ..contact_forces, joint_forces, stats, bodies, geometric, order, demands, eliminations });

impl Default for Spook {
    /// Up to 20 iterations for each island, to a tolerance of 1e-5 m/s.
    fn default() -> Self {
        let (contact_forces, joint_forces, stats, bodies, geometric, order, demands, eliminations) = Default::default();
        let (iterations, tolerance, splits_islands) = (DEFAULT_ITERATIONS, DEFAULT_TOLERANCE, true);
        Self {
            iterations,
            tolerance,
            splits_islands,
            contact_forces,
            joint_forces,
            stats,
            bodies,
            geometric,
            order,
            demands,
            eliminations,
        }
    }
}

impl Spook {
    /// This solver with at most `count` iterations.
    ///
    /// # Errors
    ///
    /// If the count is not from 1 to 10,000.
    pub fn with_iterations(self, count: u32) -> Result<Self> {
        require((1..=MOST_ITERATIONS).contains(&count), "iterations", "must be from 1 to 10000")?;
        Ok(Self { iterations: count, ..self })
    }

    /// This solver stopping early once an iteration changes no row's rate by `tolerance` or more. Zero never stops.
    ///
    /// # Errors
    ///
    /// If the tolerance is negative, or is not finite.
    pub fn with_tolerance(self, tolerance: Real) -> Result<Self> {
        Ok(Self { tolerance: non_negative("tolerance", tolerance)?, ..self })
    }

    /// This solver iterating each island by itself, so that an easy one stops early, or all as one.
    #[must_use]
    pub fn with_island_splitting(self, splits_islands: bool) -> Self {
        Self { splits_islands, ..self }
    }

    /// The most iterations in a pass, of which an island with motors may take two in a step. Those used are in [`SolverStats::iterations`].
    pub fn iterations(&self) -> u32 {
        self.iterations.min(MOST_ITERATIONS)
    }

    /// See [`Spook::with_tolerance`].
    pub fn tolerance(&self) -> Real {
        self.tolerance
    }

    /// See [`Spook::with_island_splitting`].
    pub fn splits_islands(&self) -> bool {
        self.splits_islands
    }

    /// Forgets the forces of what is gone, and takes the given ones for what is new.
    fn take_up_changes(&mut self, problem: &Problem<'_>) {
        let (contacts, joints) = (problem.contacts, problem.joints);
        if problem.is_fresh {
            self.contact_forces.clear();
            self.joint_forces.clear();
        }
        self.contact_forces.resize(contacts.all.len(), ContactForces::default());
        self.joint_forces.resize(joints.all.len(), Vec::new());
        contacts.removed.iter().for_each(|&slot| self.contact_forces[slot as usize] = ContactForces::default());
        joints.removed.iter().for_each(|&slot| self.joint_forces[slot as usize].clear());
        for &slot in if problem.is_fresh { contacts.active } else { contacts.added } {
            self.contact_forces[slot as usize] = problem.start_forces(slot);
        }
        for &slot in if problem.is_fresh { joints.active } else { joints.added } {
            self.joint_forces[slot as usize]
                .extend(joints[slot].equations().iter().map(|equation| (equation.start_force, equation.start_force)));
        }
    }

    /// Gives each body the velocity that it would have with nothing in its way, and sorts the rest by island.
    fn prepare(&mut self, problem: &Problem<'_>) {
        self.bodies.resize(problem.bodies.all.len(), RigidBody::default());
        self.order.clear();
        let joints = problem.joints.active.iter().copied().map(Link::Joint);
        for link in joints.chain(problem.contacts.active.iter().copied().map(Link::Contact)) {
            link.bodies(problem).into_iter().for_each(|end| self.bodies[end as usize] = problem.bodies[end]);
            self.order.push((if self.splits_islands { link.island(problem) } else { 0 }, link));
        }
        self.order.sort_unstable();
        for (slot, body) in problem.bodies.iter() {
            let (free, h) = (&mut self.bodies[slot as usize], problem.dt);
            *free = *body;
            free.velocity = body.velocity * exp(-body.linear_damping * h) + body.acceleration * h;
            free.angular_velocity =
                body.angular_velocity * exp(-body.angular_damping * h) + body.angular_acceleration * h;
        }
    }
}

impl Solver for Spook {
    fn name(&self) -> &'static str {
        "spook"
    }

    fn solve(&mut self, problem: &Problem<'_>, motions: &mut [Motion]) {
        debug_assert_eq!(problem.check(), Ok(()));
        self.take_up_changes(problem);
        self.prepare(problem);
        self.stiffen(problem);
        self.stats = SolverStats::default();
        let order = std::mem::take(&mut self.order);
        for island in order.chunk_by(|a, b| a.0 == b.0) {
            self.demands.clear();
            for &(_, source) in island {
                match source {
                    Link::Joint(slot) => self.add_joint(slot, problem),
                    Link::Contact(slot) => self.add_contact(slot, problem),
                }
            }
            let (limit, tolerance) = (self.iterations(), self.tolerance * problem.units_per_meter);
            let used = warm_start::solve(&mut self.demands, &mut self.bodies, problem.dt, limit, tolerance);
            block::substitute(&mut self.demands, &mut self.eliminations);
            self.keep_forces(problem.dt);
            self.stats.iterations = self.stats.iterations.max(used);
            self.stats.groups += 1;
        }
        self.order = order;
        for &slot in problem.bodies.active {
            let body = &self.bodies[slot as usize];
            motions[slot as usize] = Motion::steady(body.velocity, body.angular_velocity, problem.dt);
        }
    }

    fn contact_forces(&self, contact: u32) -> ContactForces {
        self.contact_forces.get(contact as usize).copied().unwrap_or_default()
    }

    fn equation_force(&self, joint: u32, equation: usize) -> Vector {
        self.joint_forces.get(joint as usize).and_then(|forces| forces.get(equation)).copied().unwrap_or_default().0
    }

    fn save_cache(&self, bytes: &mut Vec<u8>) {
        self.contact_forces.save(bytes);
        self.joint_forces.save(bytes);
        self.stats.save(bytes);
    }

    fn load_cache(&mut self, mut bytes: &[u8]) -> bool {
        Persist::load(&mut bytes).map(|cache| (self.contact_forces, self.joint_forces, self.stats) = cache).is_ok()
    }

    /// Each step fits the lists to its problem, so they may have any length.
    fn check_cache(&self, _: &Problem<'_>) -> Result<()> {
        // A solver that wraps this one takes as many sub-steps as the figures say.
        require(self.stats.substeps == 0, "a solver's figures", "must be those of a step")
    }

    fn stats(&self) -> SolverStats {
        self.stats
    }
}
