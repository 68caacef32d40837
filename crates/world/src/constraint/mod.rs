//! Constraints in a world, and the joints that the solver gets for them.

mod check;
mod connection;
mod edit;
mod view;
mod winding;

use std::any::Any;
use std::sync::Arc;

use jostle2d_base::{Arena, BitSet, BodyId, ConstraintId, Error, FlatMap, Key, Result, Tracked, cached, copied};
use jostle2d_constraints::{Constraint, Ends};
use jostle2d_dynamics::{ActiveList, Equation, Goal, Joint, Measure, Softness};
use jostle2d_math::{Real, Vector};

pub(crate) use self::connection::Options;
pub use self::connection::{Connect, Connection};
pub use self::edit::ConstraintMut;
pub use self::view::ConstraintRef;
use crate::World;
use crate::body::{Bodies, GROUND};
use crate::cable::{self, Span};
use crate::erased::{AnyConstraint, AnySolver};

/// In m/s or rad/s. A motor set to more than this keeps its bodies awake.
const IDLE_SPEED: Real = 1e-4;

#[derive(Debug, Default)]
pub(crate) struct Constraints {
    pub(crate) records: Arena<ConstraintId, ConstraintRecord>,
    pub(crate) joints: Tracked<Joint>,
    pub(crate) active_list: ActiveList,
    /// Of the active joints: those with a running motor, those that can break, and those renewed on each step.
    pub(crate) driven: BitSet,
    pub(crate) breakable: BitSet,
    pub(crate) renewed: BitSet,
    /// Awake or not.
    pub(crate) cables: BitSet,
    /// By slot and equation: the goals that have been edited lately.
    windings: FlatMap<[u32; 2], winding::Winding>,
    /// By slot and equation: the impulses that the last step's impacts have added to the solver's.
    pub(crate) blows: FlatMap<[u32; 2], Vector>,
}

copied!(Constraints { records, joints, active_list, driven, breakable, renewed, cables, windings, blows });

cached!(Constraints { active_list, driven, breakable, renewed, windings, blows, ..records, joints, cables });

#[derive(Debug)]
pub(crate) struct ConstraintRecord {
    /// Shared with clones of the world, and replaced whole by an edit.
    pub(crate) constraint: Arc<dyn AnyConstraint>,
    pub(crate) options: Options,
    pub(crate) tweaks: Vec<Tweak>,
    /// θ_b − θ_a when the constraint was added.
    pub(crate) zero_angle: f64,
}

copied!(ConstraintRecord { constraint, options, tweaks, zero_angle });

/// What the user has changed in one equation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tweak {
    pub(crate) name: &'static str,
    pub(crate) is_enabled: bool,
    pub(crate) softness: Option<Softness>,
}

impl ConstraintRecord {
    pub(crate) fn get<C: Constraint>(&self) -> Option<&C> {
        (&*self.constraint as &dyn Any).downcast_ref()
    }

    pub(crate) fn to_joint(&self, bodies: [u32; 2], ends: &Ends<'_>) -> Result<Joint> {
        self.options.check()?;
        let adjusted = self.constraint.list(ends).into_iter().map(|mut equation: Equation| {
            equation.measure = ends.centered(equation.measure);
            let [least, greatest] = &mut equation.force_bounds;
            // A comparison, where `max` would drop a NaN before the equation is checked.
            for (bound, sign) in [(least, -1.0), (greatest, 1.0)] {
                if *bound * sign > self.options.max_force {
                    *bound = self.options.max_force * sign;
                }
            }
            if equation.softness.is_rigid() && !matches!(equation.goal, Goal::Speed(_)) {
                equation.softness = self.options.softness;
            }
            if let Some(tweak) = self.tweaks.iter().find(|tweak| tweak.name == equation.name) {
                equation.enabled &= tweak.is_enabled;
                equation.softness = tweak.softness.unwrap_or(equation.softness);
            }
            equation
        });
        Ok(Joint::new(bodies, adjusted)?.breakable(self.options.is_breakable()))
    }
}

impl World {
    /// Adds a constraint or a spring, or says what is wrong with it. See [`Connect`].
    ///
    /// # Errors
    ///
    /// If a body is gone, both are the same, or a number is out of range.
    pub fn add_constraint<C: Constraint>(&mut self, connection: Connection<C>) -> Result<ConstraintId> {
        let Connection { mut constraint, body_a, body_b, options, reference_angle } = connection;
        let bodies = [body_a.map_or(Ok(GROUND), |id| self.bodies.find(id))?, self.bodies.find(body_b)?];
        let ends = self.bodies.ends(bodies, self.settings.dt);
        constraint.attach(&ends)?;
        jostle2d_base::finite("reference angle", reference_angle.unwrap_or_default() as Real)?;
        let zero_angle = reference_angle.unwrap_or(ends.angle());
        let record = ConstraintRecord { constraint: Arc::new(constraint), options, tweaks: Vec::new(), zero_angle };
        self.insert_constraint(record, bodies)
    }

    /// Adds a copy of a constraint, with all its settings, in which body `to` takes the place of body `from`. The anchors
    /// stay the same in the bodies' frames.
    ///
    /// # Errors
    ///
    /// If an id is stale, or the copy would join a body to itself.
    pub fn copy_constraint(&mut self, id: ConstraintId, from: BodyId, to: BodyId) -> Result<ConstraintId> {
        let (slot, from, to) = (self.constraints.find(id)?, self.bodies.find(from)?, self.bodies.find(to)?);
        let bodies = self.constraints.joints[slot as usize].bodies().map(|body| if body == from { to } else { body });
        self.insert_constraint(self.constraints.records[slot].clone(), bodies)
    }

    pub(crate) fn insert_constraint(&mut self, record: ConstraintRecord, bodies: [u32; 2]) -> Result<ConstraintId> {
        let id = self.graph().add_constraint(record, bodies)?;
        if self.constraints.cables.contains(id.slot()) {
            cable::lay(&mut self.graph(), id.slot());
        }
        Ok(id)
    }

    /// Removes a constraint, and says whether it was there.
    pub fn remove_constraint(&mut self, id: ConstraintId) -> bool {
        self.constraints.records.find(id).map(|slot| self.graph().drop_constraint(slot)).is_some()
    }

    /// A constraint to read, unless the id is stale.
    pub fn constraint(&self, id: ConstraintId) -> Option<ConstraintRef<'_>> {
        self.constraints.records.find(id).map(|slot| ConstraintRef::new(self, slot))
    }

    /// A constraint to edit, unless the id is stale.
    pub fn constraint_mut(&mut self, id: ConstraintId) -> Result<ConstraintMut<'_>> {
        self.constraints.find(id).map(|slot| ConstraintMut::new(self, slot))
    }

    /// Every constraint and spring.
    pub fn constraints(&self) -> impl Iterator<Item = ConstraintRef<'_>> {
        self.shown_constraints(self.constraints.records.live())
    }

    /// All of these but the spans of cables.
    pub(crate) fn shown_constraints(
        &self,
        slots: impl Iterator<Item = u32>,
    ) -> impl Iterator<Item = ConstraintRef<'_>> {
        slots.map(|slot| ConstraintRef::new(self, slot)).filter(|shown| shown.get::<Span>().is_none())
    }
}

impl Constraints {
    fn find(&self, id: ConstraintId) -> Result<u32> {
        self.records.find(id).ok_or(Error::not_found("constraint"))
    }

    /// An equation's mean force in the last step in which it was awake.
    pub(crate) fn equation_force(&self, slot: u32, index: usize, solver: &dyn AnySolver, dt: Real) -> Vector {
        let steady = if self.active_list.is_solved(slot) {
            solver.equation(slot, index)
        } else {
            let equation = self.joints[slot as usize].equations().get(index);
            equation.map_or_else(Vector::zeros, |equation| equation.start_force)
        };
        self.blows.get([slot, index as u32]).map_or(steady, |blow| steady + blow / dt)
    }

    /// The force and the torque on body B, over the last step in which the joint was awake.
    pub(crate) fn reaction(&self, slot: u32, bodies: &Bodies, solver: &dyn AnySolver, dt: Real) -> (Vector, Real) {
        self.wrench(self.bearer(slot), 1, bodies, solver, dt)
    }

    /// Those of one joint, on its body A for `side` 0 and on B for 1.
    fn wrench(&self, slot: u32, side: usize, bodies: &Bodies, solver: &dyn AnySolver, dt: Real) -> (Vector, Real) {
        let (joint, mut force, mut torque) = (&self.joints[slot as usize], Vector::zeros(), 0.0);
        let [a, b] = joint.bodies().map(|body| &bodies.states[body as usize]);
        for (index, equation) in joint.equations().iter().enumerate() {
            let is_couple = matches!(equation.measure, Measure::Angle { .. } | Measure::Raw(_));
            for (row, size) in equation.measure.rows(a, b).zip(self.equation_force(slot, index, solver, dt).iter()) {
                force += row.linear[side] * *size;
                torque += if is_couple { row.angular[side] * size } else { 0.0 };
            }
        }
        (force, torque)
    }

    pub(crate) fn is_driven(&self, slot: u32) -> bool {
        let is_running = |equation: &Equation| {
            let has_power = equation.enabled && equation.force_bounds != [0.0; 2];
            has_power && matches!(equation.goal, Goal::Speed(speed) if speed.abs() > IDLE_SPEED)
        };
        self.joints[slot as usize].equations().iter().any(is_running)
    }
}
