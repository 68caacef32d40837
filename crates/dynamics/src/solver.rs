use std::fmt::Debug;

use jostle2d_base::{Result, persist};
use jostle2d_math::Vector;

use crate::{ContactForces, Motion, Partner, Persist, Problem};

/// Finds how bodies move through one step, given their contacts and joints.
///
/// A solver owns whatever it keeps between steps, such as impulses to start from. A clone must go on exactly as the
/// original would. Rollback copies with `clone_from`, so one that reuses its memory makes that cheaper. [`Persist`] is for the
/// settings: a loaded solver is next given a [fresh](Problem::is_fresh) problem, unless it takes its
/// [cache](Solver::load_cache) too.
///
/// ```
/// use jostle2d_dynamics::{ContactForces, Motion, Problem, Solver, persist};
/// use jostle2d_math::Vector;
///
/// /// Everything falls freely, through everything else.
/// #[derive(Clone, Debug)]
/// struct Ghostly {}
/// persist!(Ghostly {});
///
/// impl Solver for Ghostly {
///     fn name(&self) -> &'static str {
///         "ghostly"
///     }
///
///     fn solve(&mut self, problem: &Problem<'_>, motions: &mut [Motion]) {
///         for (slot, body) in problem.bodies.iter() {
///             let velocity = body.velocity + body.acceleration * problem.dt;
///             motions[slot as usize] = Motion::steady(velocity, body.angular_velocity, problem.dt);
///         }
///     }
///
///     fn contact_forces(&self, _: u32) -> ContactForces {
///         ContactForces::default()
///     }
///
///     fn equation_force(&self, _: u32, _: usize) -> Vector {
///         Vector::zeros()
///     }
/// }
/// ```
pub trait Solver: Clone + Debug + Persist + Send + Sync + 'static {
    /// A short name for reports and saved worlds, such as `"soft"`.
    fn name(&self) -> &'static str;

    /// Sets `motions[slot]` for every active body, kinematic ones too. `motions` is as long as the list of bodies.
    ///
    /// The motion includes the body's acceleration and damping.
    fn solve(&mut self, problem: &Problem<'_>, motions: &mut [Motion]);

    /// Whether [`Solver::solve_with`] gives a partner its turns, in as many sub-steps as [`Solver::stats`] reports.
    fn takes_turns(&self) -> bool {
        false
    }

    /// As [`Solver::solve`], taking turns with a partner that solves further links on the same bodies.
    fn solve_with(&mut self, problem: &Problem<'_>, motions: &mut [Motion], partner: &mut dyn Partner) {
        let _ = partner;
        self.solve(problem, motions);
    }

    /// What a contact did in the last step. Zero for a slot that was not active.
    fn contact_forces(&self, contact: u32) -> ContactForces;

    /// The mean force of a joint's equation over the last step: `x` along its first row, and `y` along its second.
    /// Zero for one that was not active.
    fn equation_force(&self, joint: u32, equation: usize) -> Vector;

    /// Appends what the solver keeps between steps, so that a saved world can go on bit for bit.
    fn save_cache(&self, bytes: &mut Vec<u8>) {
        let _ = bytes;
    }

    /// Takes in what [`Solver::save_cache`] wrote, and says whether it could. If not, this solver is dropped, and one
    /// with only the settings starts afresh.
    fn load_cache(&mut self, bytes: &[u8]) -> bool {
        let _ = bytes;
        false
    }

    /// Says what is wrong with the cache that was just loaded, if anything: a file can hold any bytes. After an error
    /// the world starts afresh, as when [`Solver::load_cache`] fails.
    ///
    /// `next` has been checked, and is what the solver would be given if the world stepped without another change. It
    /// is never fresh. A solver that wraps another must pass the call on.
    fn check_cache(&self, next: &Problem<'_>) -> Result<()> {
        let _ = next;
        Ok(())
    }

    /// Figures on the last step.
    fn stats(&self) -> SolverStats {
        SolverStats::default()
    }
}

/// What a solver says of its last step. Figures that mean nothing to it stay zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SolverStats {
    /// Into how many equal parts a step is cut. Zero counts as one. If a solver varies that, this is for its next step.
    pub substeps: u32,
    /// The most passes that any contact or equation got.
    pub iterations: u32,
    /// Into how many parts the work was cut.
    pub groups: u32,
    /// In how many islands some links were solved exactly, by a solver that wraps another.
    pub direct_islands: u32,
    /// How many bodies those links had.
    pub direct_bodies: u32,
    /// How many islands it left wholly to the wrapped solver.
    pub iterative_islands: u32,
    /// In how many islands it would have taken more links, had they not been too costly.
    pub refused_islands: u32,
}

persist! { SolverStats {
    substeps, iterations, groups, direct_islands, direct_bodies, iterative_islands, refused_islands
} }
