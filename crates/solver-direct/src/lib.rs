//! Chains that do not stretch: a solver that takes the islands on which an iterative one would visibly fail, solves
//! them exactly, and hands over the rest.
//!
//! An iterative solver passes a load along one joint at a time, so a heavy ball on light links stretches its chain
//! severalfold. This one finds all of an island's velocities at once, by a sparse Cholesky factorisation with a 3 × 3
//! block for each body. That takes linear time for chains and trees.
//!
//! ```text
//! minimise   ½ |v − v_free|²_M  +  Σ over rows of a penalty on (J v − target)
//! ```
//!
//! Each row is a very stiff damper about the force that it had in the last step, an augmented Lagrangian. So the
//! matrix M + Jᵀ W J is positive definite whatever the joints, redundant and contradictory ones too. Limits, motors,
//! ropes and contacts bound their forces; an active-set method finds which of them are at their bounds.
//!
//! A taut chain vibrates sideways faster than any step. Geometric stiffness tames that, after Tournier, Nesme, Gilles
//! and Faure, "Stable constrained dynamics" (2015).

mod choice;
mod factor;
mod forces;
mod handover;
mod ordering;
mod system;

use jostle2d_dynamics::{ContactForces, Motion, Persist, Problem, Solver, SolverStats};
use jostle2d_math::internal::require;
use jostle2d_math::{Result, Vector, copied};

use crate::choice::Choice;
use crate::forces::Forces;
use crate::handover::Handover;

/// The direct solver, around another that gets the islands which it does not take.
#[derive(Debug, Default)]
pub struct Direct<S> {
    inner: S,
    takes_all: bool,
    choice: Choice,
    forces: Forces,
    handover: Handover,
}

copied!(Direct<S> where [S: Clone] { inner, takes_all, choice, forces, handover });

impl<S: Solver> Direct<S> {
    /// Takes the islands that have long or heavily loaded chains of joints, or a heavy body lying on a light one.
    pub fn around(inner: S) -> Self {
        Self {
            inner,
            takes_all: false,
            choice: Choice::default(),
            forces: Forces::default(),
            handover: Handover::default(),
        }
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
        let has_lost_contact = problem.contacts.removed.iter().any(|&slot| self.handover.has_contact(slot));
        let is_revised = self.choice.update(problem, self.takes_all, has_lost_contact);
        self.handover.update(problem, is_revised.then_some(&self.choice), &mut self.forces, &self.inner);
        self.inner.solve(&self.handover.rest_of(problem), motions);

        let systems = self.choice.systems_mut();
        problem.executor.for_each(systems.iter_mut(), |system| system.step(problem, &self.forces));
        systems.iter().for_each(|system| system.report(problem.dt, &mut self.forces, motions));
    }

    fn contact_forces(&self, contact: u32) -> ContactForces {
        if self.handover.has_contact(contact) {
            self.forces.contacts[contact as usize]
        } else {
            self.inner.contact_forces(contact)
        }
    }

    fn equation_force(&self, joint: u32, equation: usize) -> Vector {
        if self.handover.has_joint(joint) {
            self.forces.of_equation(joint, equation)
        } else {
            self.inner.equation_force(joint, equation)
        }
    }

    fn save_cache(&self, bytes: &mut Vec<u8>) {
        self.choice.save(bytes);
        self.forces.save(bytes);
        self.handover.save(bytes);
        self.inner.save_cache(bytes);
    }

    fn load_cache(&mut self, mut bytes: &[u8]) -> bool {
        let own = Persist::load(&mut bytes).map(|own| (self.choice, self.forces, self.handover) = own);
        own.is_ok() && self.inner.load_cache(bytes)
    }

    fn stats(&self) -> SolverStats {
        let mut stats = self.inner.stats();
        stats.direct_islands = self.choice.systems().len() as u32;
        stats.direct_bodies = self.choice.systems().iter().map(|system| system.members.len() as u32).sum();
        stats.refused_islands = self.choice.refused_islands();
        stats.iterative_islands = self.choice.other_islands();
        stats
    }
}
