//! Solvers, constraints and controllers behind pointers, so that their traits can ask for `Clone` and return `impl Trait`.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use jostle2d_base::Result;
use jostle2d_constraints::{Constraint, Ends, Similarity, Transform};
use jostle2d_dynamics::{ContactForces, Equation, Motion, Problem, Solver, SolverStats};
use jostle2d_math::{Real, Vector};
use smallvec::SmallVec;

use crate::{ContactEdit, Control, Controller};

/// Any [`Solver`], for a program that chooses one as it runs.
///
/// ```
/// use jostle2d::solvers::{Soft, Spook};
/// use jostle2d::{BoxedSolver, World};
///
/// let wants_p2 = true;
/// let solver: BoxedSolver = if wants_p2 { Spook::default().into() } else { Soft::default().into() };
/// assert_eq!(World::builder(solver).build()?.solver_name(), "spook");
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BoxedSolver(pub(crate) Box<dyn AnySolver>);

impl<S: Solver> From<S> for BoxedSolver {
    fn from(solver: S) -> Self {
        Self(Box::new(solver))
    }
}

pub(crate) trait AnySolver: Any + Debug + Send + Sync {
    fn boxed(&self) -> Box<dyn AnySolver>;
    fn label(&self) -> &'static str;
    fn run(&mut self, problem: &Problem<'_>, motions: &mut [Motion]);
    fn contact(&self, contact: u32) -> ContactForces;
    fn equation(&self, joint: u32, equation: usize) -> Vector;
    fn figures(&self) -> SolverStats;
    /// Says whether the source is of the same type, and so could be copied.
    fn copy_from(&mut self, source: &dyn Any) -> bool;
    fn save_settings(&self, bytes: &mut Vec<u8>);
    fn save_kept(&self, bytes: &mut Vec<u8>);
    fn load_kept(&mut self, bytes: &[u8]) -> bool;
    fn check_kept(&self, next: &Problem<'_>) -> Result<()>;
}

impl<S: Solver> AnySolver for S {
    fn boxed(&self) -> Box<dyn AnySolver> {
        Box::new(self.clone())
    }

    fn label(&self) -> &'static str {
        self.name()
    }

    fn run(&mut self, problem: &Problem<'_>, motions: &mut [Motion]) {
        self.solve(problem, motions);
    }

    fn contact(&self, contact: u32) -> ContactForces {
        self.contact_forces(contact)
    }

    fn equation(&self, joint: u32, equation: usize) -> Vector {
        self.equation_force(joint, equation)
    }

    fn figures(&self) -> SolverStats {
        self.stats()
    }

    fn copy_from(&mut self, source: &dyn Any) -> bool {
        source.downcast_ref().map(|source| self.clone_from(source)).is_some()
    }

    fn save_settings(&self, bytes: &mut Vec<u8>) {
        self.save(bytes);
    }

    fn save_kept(&self, bytes: &mut Vec<u8>) {
        self.save_cache(bytes);
    }

    fn load_kept(&mut self, bytes: &[u8]) -> bool {
        self.load_cache(bytes)
    }

    fn check_kept(&self, next: &Problem<'_>) -> Result<()> {
        self.check_cache(next)
    }
}

impl Clone for Box<dyn AnySolver> {
    fn clone(&self) -> Self {
        self.boxed()
    }

    fn clone_from(&mut self, source: &Self) {
        if !self.copy_from(&**source) {
            *self = source.boxed();
        }
    }
}

pub(crate) trait AnyConstraint: Any + Debug + Send + Sync {
    fn label(&self) -> &'static str;
    fn list(&self, ends: &Ends<'_>) -> SmallVec<[Equation; 6]>;
    fn is_renewed(&self) -> bool;
    fn travel(&self, ends: &Ends<'_>) -> Option<Real>;
    fn transformed(&self, change: &Transform, ends: &Ends<'_>) -> Result<Arc<dyn AnyConstraint>>;
    fn mirrored(&self) -> Result<Arc<dyn AnyConstraint>>;
    fn save_settings(&self, bytes: &mut Vec<u8>);
}

impl<C: Constraint> AnyConstraint for C {
    fn label(&self) -> &'static str {
        C::NAME
    }

    fn list(&self, ends: &Ends<'_>) -> SmallVec<[Equation; 6]> {
        self.equations(ends).into_iter().collect()
    }

    fn is_renewed(&self) -> bool {
        self.is_renewed_each_step()
    }

    fn travel(&self, ends: &Ends<'_>) -> Option<Real> {
        self.translation(ends)
    }

    fn transformed(&self, change: &Transform, ends: &Ends<'_>) -> Result<Arc<dyn AnyConstraint>> {
        let mut constraint = self.clone();
        constraint.transform(change);
        constraint.attach(ends)?;
        Ok(Arc::new(constraint))
    }

    fn mirrored(&self) -> Result<Arc<dyn AnyConstraint>> {
        let mut constraint = self.clone();
        constraint.mirror()?;
        Ok(Arc::new(constraint))
    }

    fn save_settings(&self, bytes: &mut Vec<u8>) {
        self.save(bytes);
    }
}

pub(crate) trait AnyController: Any + Debug + Send + Sync {
    fn boxed(&self) -> Box<dyn AnyController>;
    /// Says whether the source is of the same type, and so could be copied.
    fn copy_from(&mut self, source: &dyn Any) -> bool;
    fn label(&self) -> &'static str;
    fn before_step(&mut self, control: Control<'_>);
    fn within_step(&self, contact: &mut ContactEdit<'_>);
    fn after_step(&mut self, control: Control<'_>);
    fn after_removal(&self, control: Control<'_>);
    fn transformed(&self, change: &Similarity) -> Result<Box<dyn AnyController>>;
    fn mirrored(&self) -> Box<dyn AnyController>;
    fn save_all(&self, bytes: &mut Vec<u8>);
    fn save_hashed(&self, bytes: &mut Vec<u8>);
}

impl<C: Controller> AnyController for C {
    fn boxed(&self) -> Box<dyn AnyController> {
        Box::new(self.clone())
    }

    fn copy_from(&mut self, source: &dyn Any) -> bool {
        source.downcast_ref().map(|source| self.clone_from(source)).is_some()
    }

    fn label(&self) -> &'static str {
        C::NAME
    }

    fn before_step(&mut self, control: Control<'_>) {
        self.act(control);
    }

    fn within_step(&self, contact: &mut ContactEdit<'_>) {
        self.review_contact(contact);
    }

    fn after_step(&mut self, control: Control<'_>) {
        self.react(control);
    }

    fn after_removal(&self, control: Control<'_>) {
        self.retire(control);
    }

    fn transformed(&self, change: &Similarity) -> Result<Box<dyn AnyController>> {
        let mut controller = self.clone();
        controller.transform(change);
        controller.check()?;
        Ok(Box::new(controller))
    }

    fn mirrored(&self) -> Box<dyn AnyController> {
        let mut controller = self.clone();
        controller.mirror();
        Box::new(controller)
    }

    fn save_all(&self, bytes: &mut Vec<u8>) {
        self.save(bytes);
    }

    fn save_hashed(&self, bytes: &mut Vec<u8>) {
        self.save_settings(bytes);
    }
}

impl Clone for Box<dyn AnyController> {
    fn clone(&self) -> Self {
        self.boxed()
    }

    fn clone_from(&mut self, source: &Self) {
        if !self.copy_from(&**source) {
            *self = source.boxed();
        }
    }
}
