use std::fmt::Debug;

use jostle2d_math::Vector;

use crate::{ContactForces, Motion, Persist, Problem};

/// Finds how bodies move through one step, given their contacts and joints.
///
/// A solver owns whatever it keeps between steps, such as impulses to start from. A clone must go on exactly as the
/// original would. A loaded solver has the saved one's settings, and is next given a [fresh](Problem::is_fresh)
/// problem.
pub trait Solver: Clone + Debug + Persist + Send + Sync + 'static {
    /// A short name for reports and saved worlds, such as `"soft"`.
    fn name(&self) -> &'static str;

    /// Sets `motions[slot]` for every active body, kinematic ones too. `motions` is as long as the list of bodies.
    ///
    /// The motion includes the body's acceleration and damping.
    fn solve(&mut self, problem: &Problem<'_>, motions: &mut [Motion]);

    /// What a contact did in the last step. Zero for a slot that was not active.
    fn contact_forces(&self, contact: u32) -> ContactForces;

    /// The mean force of a joint's equation over the last step: `x` along its first row, and `y` along its second.
    /// Zero for one that was not active.
    fn equation_force(&self, joint: u32, equation: usize) -> Vector;

    /// Figures on the last step.
    fn stats(&self) -> SolverStats {
        SolverStats::default()
    }
}

/// What a solver says of its last step. Figures that mean nothing to it stay zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SolverStats {
    /// Into how many equal parts the step's motion was cut. Zero counts as one.
    pub substeps: u32,
    /// The most passes that any contact or equation got.
    pub iterations: u32,
    /// Into how many parts the work was cut.
    pub groups: u32,
    /// How many islands were solved exactly, by a solver that wraps another.
    pub direct_islands: u32,
    /// How many bodies those had.
    pub direct_bodies: u32,
    /// How many islands it left to the wrapped solver.
    pub iterative_islands: u32,
    /// How many of those it would have taken, had they not been too costly.
    pub refused_islands: u32,
}
