//! The fast solver: soft constraints in sub-steps, eight at a time.
//!
//! The method is Erin Catto's "soft step". Each sub-step applies gravity and last sub-step's impulses, solves every
//! constraint once as a stiff, damped spring, moves the bodies, and then solves once more with no spring. That second
//! pass, the relaxation, takes back the speed that was only meant to mend an error.
//!
//! The speed comes from the layout:
//!
//! - Bodies are dealt into *groups* of a few hundred neighbours. A group that no constraint ties to another runs all
//!   its sub-steps while it is in the cache, on any thread.
//! - A large island spans several groups. The few constraints between them form the *boundary*, and the groups take turns
//!   with it, so threads meet twice in a sub-step and hardly share any memory.
//! - Within a group, constraints are *coloured* so that no two of a colour move one body, and packed by kind into
//!   blocks of eight lanes. They stay in their lanes from step to step.
//!
//! None of this depends on the number of threads or the width of the processor's vectors, so neither do the results.
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod ballast;
mod bodies;
mod contacts;
mod joints;
mod layout;
mod overloads;
mod packing;
mod refinement;
mod schedule;
mod trim;
mod tuning;

use jostle2d_base::{Result, copied, require};
use jostle2d_dynamics::{ContactForces, Motion, Partner, Persist, Problem, Solver, SolverStats, persist};
use jostle2d_math::Vector;

use crate::ballast::Ballast;
use crate::layout::Layout;
use crate::refinement::Refinement;
use crate::schedule::Scratch;
use crate::tuning::Tuning;

/// Enough for tall stacks at 60 steps a second.
const DEFAULT_SUBSTEPS: u32 = 4;

/// Beyond this, a sub-step's changes are lost in rounding.
const MOST_SUBSTEPS: u32 = 256;

/// The sub-stepping solver. See the [crate's documentation](crate) for how it works.
///
/// ```
/// # use jostle2d::solvers::*;
/// # use jostle2d::World;
/// let mut world = World::builder(Soft::default().with_substeps(8)?).build()?;
/// world.step();
/// assert_eq!(world.solver_name(), "soft");
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Debug)]
pub struct Soft {
    substeps: u32,
    refinement: Refinement,
    layout: Layout,
    ballast: Ballast,
    scratch: Scratch,
}

copied!(Soft { substeps, refinement, layout, ballast, ..scratch });

persist!(Soft { substeps, ..refinement, layout, ballast, scratch });

impl Default for Soft {
    /// Four sub-steps.
    fn default() -> Self {
        Self {
            substeps: DEFAULT_SUBSTEPS,
            refinement: Refinement::default(),
            layout: Layout::default(),
            ballast: Ballast::default(),
            scratch: Scratch::default(),
        }
    }
}

impl Soft {
    /// This solver with `count` sub-steps to a step. Twice as many cost twice the time, and make contacts and joints
    /// four times as stiff. It takes up to eight times as many by itself while a pile would be squashed.
    ///
    /// # Errors
    ///
    /// If the count is not from 1 to 256.
    pub fn with_substeps(self, count: u32) -> Result<Self> {
        require((1..=MOST_SUBSTEPS).contains(&count), "substeps", "must be from 1 to 256")?;
        Ok(Self { substeps: count, ..self })
    }

    /// How many sub-steps make a step, at the least.
    pub fn substeps(&self) -> u32 {
        self.substeps.clamp(1, MOST_SUBSTEPS)
    }

    fn next_substeps(&self) -> u32 {
        self.refinement.substeps(self.substeps()).min(MOST_SUBSTEPS)
    }

    fn run(&mut self, problem: &Problem<'_>, motions: &mut [Motion], partner: Option<&mut dyn Partner>) {
        debug_assert_eq!(problem.check(), Ok(()));
        let tuning = Tuning::new(problem, self.next_substeps(), partner.is_some());
        self.layout.update(problem, &tuning, &mut self.scratch.quads);
        let Self { layout, ballast, scratch, .. } = self;
        if partner.is_some() {
            ballast.clear(&mut scratch.tally);
        } else {
            ballast.update(&mut scratch.tally, layout, problem, tuning.h);
        }
        let squash = schedule::run(layout, scratch, problem, &tuning, motions, &mut ballast.candidates, partner);
        ballast.finish(motions);
        self.refinement.update(squash, problem);
    }
}

impl Solver for Soft {
    fn name(&self) -> &'static str {
        "soft"
    }

    fn solve(&mut self, problem: &Problem<'_>, motions: &mut [Motion]) {
        self.run(problem, motions, None);
    }

    fn takes_turns(&self) -> bool {
        true
    }

    fn solve_with(&mut self, problem: &Problem<'_>, motions: &mut [Motion], partner: &mut dyn Partner) {
        self.run(problem, motions, Some(partner));
    }

    fn contact_forces(&self, contact: u32) -> ContactForces {
        self.layout.contact_forces(contact)
    }

    fn equation_force(&self, joint: u32, equation: usize) -> Vector {
        self.layout.equation_force(joint, equation)
    }

    fn save_cache(&self, bytes: &mut Vec<u8>) {
        self.layout.save(bytes);
        self.ballast.save(bytes);
        self.refinement.save(bytes);
    }

    fn load_cache(&mut self, mut bytes: &[u8]) -> bool {
        Persist::load(&mut bytes).map(|cache| (self.layout, self.ballast, self.refinement) = cache).is_ok()
    }

    fn check_cache(&self, next: &Problem<'_>) -> Result<()> {
        require(self.ballast.is_sound(next), "ballast", "must be on bodies that exist").and(self.layout.check(next))
    }

    fn stats(&self) -> SolverStats {
        let mut stats = SolverStats::default();
        stats.substeps = self.next_substeps();
        stats.iterations = 2 * stats.substeps;
        stats.groups = self.layout.groups.iter().filter(|group| !group.is_empty()).count() as u32;
        stats
    }
}
