use std::any::Any;

use jostle2d_base::{Result, cached, copied, finite_vector};
use jostle2d_collision::internal::{Space, Tolerances};
use jostle2d_dynamics::{ContactMaterial, Islands, Solver};
use jostle2d_math::{Real, Vector};
use jostle2d_parallel::Executor;

use crate::body::Bodies;
use crate::breakage::Breakage;
use crate::builder::{Settings, checked_dt};
use crate::clock::Clock;
use crate::constraint::Constraints;
use crate::contacts::Contacts;
use crate::controller::Controllers;
use crate::erased::{AnySolver, BoxedSolver};
use crate::events::EventQueue;
use crate::graph::{Graph, graph_of};
use crate::material_table::MaterialTable;
use crate::particles::Systems;
use crate::shape::Shapes;
use crate::spare_lists::SpareLists;
use crate::step::Impacts;
use crate::{BodyRef, EventKinds, ShapeRef, Timings};

/// Bodies, and all that acts between them.
///
/// A clone goes on exactly as the original does. See [`World::snapshot`] for rollback, and [`World::to_bytes`] for files.
///
/// ```
/// # use jostle2d::prelude::*;
/// let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// world.add_body(Body::fixed().shape(Shape::plane()))?;
/// let ball = world.add_body(Body::dynamic().mass(1.0).position([0.0, 3.0]).shape(Shape::circle(0.2)))?;
/// for _ in 0..120 {
///     world.step();
/// }
/// assert!((world.body(ball).unwrap().position().y - 0.2).abs() < 0.01);
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Debug)]
pub struct World {
    pub(crate) settings: Settings,
    pub(crate) bodies: Bodies,
    pub(crate) shapes: Shapes,
    pub(crate) contacts: Contacts,
    pub(crate) constraints: Constraints,
    pub(crate) particles: Systems,
    pub(crate) controllers: Controllers,
    pub(crate) breakage: Breakage,
    pub(crate) materials: MaterialTable,
    pub(crate) islands: Islands,
    pub(crate) space: Space,
    pub(crate) solver: Box<dyn AnySolver>,
    /// The solver has not run yet.
    pub(crate) is_solver_fresh: bool,
    pub(crate) events: EventQueue,
    pub(crate) clock: Clock,
    pub(crate) timings: Timings,
    pub(crate) impacts: Impacts,
    pub(crate) spare_lists: SpareLists,
}

copied!(World { settings, bodies, shapes, contacts, constraints, particles, controllers, breakage, materials, islands, space, solver, is_solver_fresh, events, clock, ..timings, impacts, spare_lists });

cached!(World { contacts, islands, is_solver_fresh, ..settings, bodies, shapes, constraints, particles, controllers, breakage, materials, space, solver, events, clock, timings, impacts, spare_lists });

impl World {
    pub(crate) fn new(settings: Settings, solver: Box<dyn AnySolver>, executor: Executor, events: EventKinds) -> Self {
        let mut world = Self {
            settings,
            bodies: Bodies::default(),
            shapes: Shapes::default(),
            contacts: Contacts::default(),
            constraints: Constraints::default(),
            particles: Systems::default(),
            controllers: Controllers::default(),
            breakage: Breakage::default(),
            materials: MaterialTable::default(),
            islands: Islands::default(),
            space: Space::new(Tolerances::new(settings.units_per_meter), executor),
            solver,
            is_solver_fresh: true,
            events: EventQueue::new(events),
            clock: Clock::default(),
            timings: Timings::default(),
            impacts: Impacts::default(),
            spare_lists: SpareLists::default(),
        };
        world.add_ground();
        world
    }

    /// The acceleration of every dynamic body.
    pub fn gravity(&self) -> Vector {
        self.settings.gravity
    }

    /// Changes gravity. A new value wakes every body.
    ///
    /// # Errors
    ///
    /// If the gravity is not finite.
    pub fn set_gravity(&mut self, gravity: impl Into<Vector>) -> Result<()> {
        self.change_gravity(finite_vector("gravity", gravity)?, self.settings.has_gravity);
        Ok(())
    }

    /// Whether [gravity](World::gravity) acts.
    pub fn is_gravity_enabled(&self) -> bool {
        self.settings.has_gravity
    }

    /// Switches gravity off, or back on at the value that it had.
    pub fn set_gravity_enabled(&mut self, is_enabled: bool) {
        self.change_gravity(self.settings.gravity, is_enabled);
    }

    fn change_gravity(&mut self, gravity: Vector, has_gravity: bool) {
        let before = self.settings.pull();
        (self.settings.gravity, self.settings.has_gravity) = (gravity, has_gravity);
        if self.settings.pull() != before {
            self.particles.wake_all();
            self.each_body(|world, body| {
                world.bodies.reset_acceleration(body, &world.settings);
                world.graph().wake(body);
                world.graph().expect_motion(body);
            });
        }
    }

    /// Removes every body, constraint, controller and system of particles. Their ids go stale, and their contacts and overlaps report their ends.
    /// The settings, the contact materials and the clock stay.
    pub fn clear(&mut self) {
        self.particles.clear();
        self.controllers.clear();
        self.each_body(|world, body| {
            world.remove_body(world.bodies.records.id(body));
        });
    }

    /// The length of a step, in seconds.
    pub fn dt(&self) -> Real {
        self.settings.dt
    }

    /// Changes the length of a step. This is for a setting, not for following the frame rate: see [`World::advance`].
    ///
    /// # Errors
    ///
    /// If it is out of range; see [`WorldBuilder::dt`](crate::WorldBuilder::dt).
    pub fn set_dt(&mut self, dt: Real) -> Result<()> {
        // The backlog stays the same share of a step. As a time, it could be many of the new steps.
        self.clock.backlog *= f64::from(checked_dt(dt)?) / f64::from(self.settings.dt);
        self.settings.dt = dt;
        self.each_body(|world, body| world.graph().expect_motion(body));
        Ok(())
    }

    /// How many of the world's units make a metre.
    pub fn units_per_meter(&self) -> Real {
        self.settings.units_per_meter
    }

    /// Whether islands at rest fall asleep.
    pub fn allows_sleep(&self) -> bool {
        self.settings.allows_sleep
    }

    /// Switches sleep on or off. Switching it off wakes every body.
    pub fn set_allow_sleep(&mut self, allows_sleep: bool) {
        self.settings.allows_sleep = allows_sleep;
        if !allows_sleep {
            self.particles.wake_all();
            self.each_body(|world, body| world.graph().wake(body));
        }
    }

    /// The threads and vector instructions in use.
    pub fn executor(&self) -> &Executor {
        self.space.executor()
    }

    /// Replaces the threads and vector instructions. The motion does not depend on them.
    pub fn set_executor(&mut self, executor: Executor) {
        self.space.set_executor(executor);
    }

    /// The solver's [name](Solver::name).
    pub fn solver_name(&self) -> &'static str {
        self.solver.label()
    }

    /// The solver, if it is of this type.
    pub fn solver<S: Solver>(&self) -> Option<&S> {
        (&*self.solver as &dyn Any).downcast_ref()
    }

    /// Replaces the solver. The new one starts from the forces that the old one found, so nothing jumps.
    pub fn set_solver(&mut self, solver: impl Into<BoxedSolver>) {
        self.with_list(|world, slots| {
            slots.extend(world.contacts.active_list.active());
            for slot in slots.drain(..) {
                world.graph().keep_contact_forces(slot);
                world.contacts.active_list.restart(slot);
            }
            slots.extend(world.constraints.active_list.active());
            for slot in slots.drain(..) {
                world.graph().keep_joint_forces(slot);
                world.constraints.active_list.restart(slot);
            }
        });
        (self.solver, self.is_solver_fresh) = (solver.into().0, true);
    }

    /// What is set for shapes of these two [materials](crate::Shape::material), in either order.
    pub fn contact_material(&self, a: &str, b: &str) -> Option<ContactMaterial> {
        self.materials.get(Some([a, b]))
    }

    /// Sets what happens where shapes of these two [materials](crate::Shape::material) meet, now and later.
    ///
    /// # Errors
    ///
    /// If a value is out of range, or there would be over 65,000 pairs.
    pub fn set_contact_material(&mut self, a: &str, b: &str, material: ContactMaterial) -> Result<()> {
        self.set_material_entry(Some([a, b]), material)
    }

    /// Every pair of materials for which something is set.
    pub fn contact_materials(&self) -> impl Iterator<Item = ([&str; 2], ContactMaterial)> {
        self.materials.pairs()
    }

    /// What is set for all pairs of shapes.
    pub fn default_contact_material(&self) -> ContactMaterial {
        self.materials.get(None).unwrap_or_default()
    }

    /// Sets values for all pairs of shapes. They give way to a pair's own contact material, and replace the mixing of
    /// the shapes' values. At first none are set.
    ///
    /// # Errors
    ///
    /// If a value is out of range.
    pub fn set_default_contact_material(&mut self, material: ContactMaterial) -> Result<()> {
        self.set_material_entry(None, material)
    }

    fn set_material_entry(&mut self, names: Option<[&str; 2]>, material: ContactMaterial) -> Result<()> {
        if self.materials.get(names) == Some(material) {
            return Ok(());
        }
        self.materials.set(names, material)?;
        self.particles.wake_all();
        self.each_body(|world, body| world.graph().remix_contacts(body));
        // A body that was added asleep has no contacts to show whether this affects it, so its materials decide.
        // A level that is still being put together stays asleep.
        if self.clock.steps > 0 {
            self.each_body(|world, body| {
                let is_named = |shape: ShapeRef<'_>| {
                    names.is_none_or(|names| shape.material().is_some_and(|own| names.contains(&own)))
                };
                if world.space.tags(body).next().is_none() && BodyRef::new(world, body).shapes().any(is_named) {
                    world.graph().wake_if_dynamic(body);
                }
            });
        }
        Ok(())
    }

    pub(crate) fn each_body(&mut self, mut visit: impl FnMut(&mut Self, u32)) {
        self.with_list(|world, slots| {
            slots.extend(world.bodies.slots());
            slots.iter().for_each(|&slot| visit(world, slot));
        });
    }

    #[inline]
    pub(crate) fn graph(&mut self) -> Graph<'_> {
        graph_of!(self)
    }

    pub(crate) fn with_list<T>(&mut self, work: impl FnOnce(&mut Self, &mut Vec<u32>) -> T) -> T {
        let mut list = self.spare_lists.take();
        let result = work(self, &mut list);
        self.spare_lists.put_back(list);
        result
    }
}
