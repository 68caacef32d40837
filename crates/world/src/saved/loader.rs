use std::sync::Arc;

use jostle2d_base::{Error, Result};
use jostle2d_constraints::{Constraint, Ends, ForEachKind, for_each_kind};
use jostle2d_dynamics::Solver;

use super::{load_whole, sections};
use crate::cable::Span;
use crate::erased::{AnyConstraint, AnyController, AnySolver};
use crate::{Cable, Controller, World};

type LoadSolver = fn(&[u8]) -> Result<Box<dyn AnySolver>>;
type LoadController = fn(&[u8]) -> Result<Box<dyn AnyController>>;
type LoadConstraint = fn(&[u8], &Ends<'_>) -> Result<Arc<dyn AnyConstraint>>;

/// Reads what [`World::to_bytes`] wrote. It must be told of the solver, and of any constraints and controllers of your own.
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let ball = world.add_body(Body::dynamic().mass(1.0).position([0.0, 1.0]).shape(Shape::circle(0.2)))?;
/// let opened = jostle2d::loader().load(&world.to_bytes())?;
/// assert_eq!(opened.body(ball).unwrap().position().y, 1.0);
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Loader {
    solvers: Vec<LoadSolver>,
    constraints: Vec<(&'static str, LoadConstraint)>,
    controllers: Vec<(&'static str, LoadController)>,
    uses_cache: bool,
}

impl Default for Loader {
    fn default() -> Self {
        Self::new()
    }
}

impl ForEachKind for Loader {
    fn with<C: Constraint>(self) -> Self {
        self.constraint::<C>()
    }
}

impl Loader {
    /// One that knows the engine's constraints, and no solver.
    pub fn new() -> Self {
        let blank = Self { solvers: Vec::new(), constraints: Vec::new(), controllers: Vec::new(), uses_cache: true };
        for_each_kind(blank).constraint::<Cable>().constraint::<Span>()
    }

    /// Lets the loader open worlds that were saved with this solver.
    pub fn solver<S: Solver>(mut self) -> Self {
        self.solvers.push(|bytes| Ok(Box::new(load_whole::<S>(bytes)?)));
        self
    }

    /// Lets the loader open worlds that hold this kind of constraint.
    pub fn constraint<C: Constraint>(mut self) -> Self {
        self.constraints.push((C::NAME, |bytes, ends| {
            let mut constraint = load_whole::<C>(bytes)?;
            constraint.attach(ends)?;
            Ok(Arc::new(constraint))
        }));
        self
    }

    /// Lets the loader open worlds that hold this kind of controller.
    pub fn controller<C: Controller>(mut self) -> Self {
        self.controllers.push((C::NAME, |bytes| {
            let controller = load_whole::<C>(bytes)?;
            controller.check()?;
            Ok(Box::new(controller))
        }));
        self
    }

    /// Whether to use the file's cache if this release can, and so go on bit for bit. By default it does.
    ///
    /// Either way is safe for any bytes: a cache that does not pass its [check](Loader::check_cache) is worked out again.
    pub fn use_cache(self, uses_cache: bool) -> Self {
        Self { uses_cache, ..self }
    }

    /// The world, with its ids as they were, on one thread. Any bytes give an error or a sound world.
    ///
    /// # Errors
    ///
    /// If the bytes are damaged or of a later format, or hold a solver, or a kind of constraint or controller, that this loader does
    /// not know.
    pub fn load(&self, bytes: &[u8]) -> Result<World> {
        let [description, cache] = sections(bytes)?;
        let (mut world, moment) = World::load_description(description, self, bytes.len())?;
        if self.uses_cache
            && let Ok(exact) = world.with_cache(description, cache, &moment)
        {
            return Ok(exact);
        }
        world.rebuild(moment);
        Ok(world)
    }

    /// Says why a file would not go on bit for bit, if it would not: it does not open, or its cache is of another
    /// release or does not hold. [`Loader::load`] makes the same check, and does without such a cache.
    pub fn check_cache(&self, bytes: &[u8]) -> Result<()> {
        let [description, cache] = sections(bytes)?;
        let (world, moment) = World::load_description(description, self, bytes.len())?;
        world.with_cache(description, cache, &moment).map(drop)
    }

    pub(super) fn load_solver(&self, name: &str, bytes: &[u8]) -> Result<Box<dyn AnySolver>> {
        let found = self.solvers.iter().rev().filter_map(|load| load(bytes).ok()).find(|solver| solver.label() == name);
        found.ok_or(Error::invalid("the solver of a saved world", "must be one that the loader was told of"))
    }

    pub(crate) fn load_controller(&self, name: &str, bytes: &[u8]) -> Result<Box<dyn AnyController>> {
        let unknown =
            Error::invalid("each controller of a saved world", "must be of a kind that the loader was told of");
        self.controllers.iter().rfind(|(own, _)| *own == name).ok_or(unknown)?.1(bytes)
    }

    pub(super) fn load_constraint(&self, name: &str, bytes: &[u8], ends: &Ends<'_>) -> Result<Arc<dyn AnyConstraint>> {
        let unknown =
            Error::invalid("each constraint of a saved world", "must be of a kind that the loader was told of");
        self.constraints.iter().rfind(|(own, _)| *own == name).ok_or(unknown)?.1(bytes, ends)
    }
}
